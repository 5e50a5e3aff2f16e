"""The prices that an agent can quote on a partner's choices, and the least change that allows any.

Prices move together, by one number: the *depth*. It is 0 at the end from which the agent opens, and
1 at the other end of each price's range. For a seller it is the discount off list.
A buyer's ranges may say nothing of what each line is worth, so its prices reach a depth in the
proportions of a *guide*, such as the prices first asked.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from itertools import product
from math import floor, inf, isfinite

from negolog.engines.caching import cached_property
from negolog.language.exact import Number, number_of
from negolog.offers import Issue, Offer, Value
from negolog.offers.alone import rules_alone
from negolog.offers.line_search import Slice
from negolog.policy.issues import as_float
from negolog.protocols.bargaining.bands import WIDTH, band
from negolog.protocols.bargaining.secrecy import Items, Secrecy

LEVELS = 40
"""A bound on several prices together, such as on their total, is shown to one of these depths.

Where prices are small beside their range, there are more depths between: see `Quotes.rung`.
"""
_NARROWEST = Fraction(1, 10**7)
Prices = dict[str, Number]
Test = Callable[[Number], bool]
_FEW_PRICES = 4
"""Beyond this many, the floor of each is first found from the rules that read it alone."""
_FINER = 10
"""A quoted price is a round number: one of about this many in its band."""
_PROBES = 16
"""An amount is sought at up to this many distances, each twice the one before."""
_MONTH = 30
_MOST_OPTIONS, _MOST_HALVINGS, _REMEMBERED = 40, 200, 128


class Quotes:
    """The safe offers that have some choices, at each depth. Get one from `quotes_on`."""

    def __init__(self, secrecy: Secrecy, choices: Offer, guide: Prices | None = None) -> None:
        self.secrecy, self.terms, self.choices = secrecy, secrecy.terms, choices
        self.guide = guide or {}
        """Prices that `line` passes through. Without them, each moves through its range alike."""
        self.top, self.spans = _ends(secrecy)
        self.opening = self.top
        """The best prices that are safe, perhaps under a cap, once `is_open` has found them."""
        self.at = lru_cache(_REMEMBERED)(self._at)
        self._score = lru_cache(_REMEMBERED)(self._score_of)

    @cached_property
    def is_open_at_top(self) -> bool:
        """Whether the prices at depth 0 are safe."""
        return self.secrecy.is_safe(self.offer(self.top))

    @cached_property
    def is_open(self) -> bool:
        """Whether any prices are safe."""
        if self.is_open_at_top:
            return True
        alone = self._rules_alone.items()
        for prices in self._under_caps():
            may_be_legal = all(rules.allows(prices[name]) for name, rules in alone)
            if may_be_legal and self.secrecy.is_safe(self.offer(prices)):
                self.opening = prices
                return True
        return False

    def _under_caps(self) -> list[Prices]:
        """The prices from which the agent might open if the top is not safe, the best first."""
        (name, *others), rules = self.top, self._rules_alone.get(next(iter(self.top)))
        if others or rules is None or rules.roots is None:
            return [self.line(Fraction(level, LEVELS)) for level in range(1, LEVELS + 1)]
        bounds = [Fraction(root * rules.step) for root in rules.roots]
        near = (*bounds, *(self._past(name, bound) for bound in bounds))
        edges = {self.secrecy.edges(name, price)[self.spans[name] > 0] for price in near}
        low, high = sorted((self.top[name], self.top[name] + self.spans[name]))
        ordered = sorted((x for x in edges if low <= x <= high), reverse=self.spans[name] < 0)
        return [{name: edge} for edge in ordered]

    def _past(self, name: str, price: Number) -> Number:
        """A price that is very slightly deeper."""
        return price + Fraction(self.spans[name], 10**12)

    @cached_property
    def _rules_alone(self) -> dict[str, Slice]:
        return rules_alone(self.secrecy.banded, self.choices, self.top, self.secrecy.heard)

    @cached_property
    def slope(self) -> tuple[float, float] | None:
        """The worth at depth 0, and what depth 1 would cost at the rate of its first tenth."""
        prices = _line(self.secrecy, Fraction(1, 10))  # Rounding may leave them short of a tenth.
        best, tenth = self.worth(self.top), self.worth(prices)
        if best is None or tenth is None or best <= tenth:
            return None
        depth = sum(own := self._depths(prices)) / len(own)
        return best, (best - tenth) / depth

    def offer(self, prices: Prices) -> dict[str, Value]:
        """The choices with some prices, in declared order."""
        issues = self.terms.issues
        whole = {**self.choices, **{name: issues[name].typed(p) for name, p in prices.items()}}
        return {name: whole[name] for name in issues if name in whole}

    def prices(self, offer: Offer) -> Prices:
        """An offer's prices, with the top in place of any that is missing."""
        return {n: number_of(offer[n]) if n in offer else top for n, top in self.top.items()}

    def line(self, depth: Number) -> Prices:
        """Round prices at a depth, whether or not they are legal. Rounding favours the agent."""
        if not self._stretches:
            return _line(self.secrecy, depth)
        depth = min(depth, 1)
        return {n: _price_at(self.secrecy, n, depth * own) for n, own in self._stretches.items()}

    @cached_property
    def _stretches(self) -> Prices:
        """How many times as fast as the depth each price moves, to pass through the guide."""
        if not self.guide or not (depth := self.depth(self.guide)):
            return {}
        moved = {name: Fraction(self.guide[name] - top) for name, top in self.top.items()}
        return {name: moved[name] / (span or 1) / depth for name, span in self.spans.items()}

    def guided_by(self, asked: Prices) -> "Quotes":
        """These quotes with some prices as their guide, each stopped at its own floor."""
        if not self.is_open:
            return self
        guide = self._floors(self.shallower(asked, self.line(1)))
        guided = quotes_on(self.secrecy, self.choices, guide)
        return guided if guided.is_open else self

    def depth(self, prices: Prices) -> Number:
        """The depth at which the agent would give away as much as it does with these prices."""
        own = self._depths(prices)
        if len(own) > 1 and len(set(own)) > 1 and self.slope:
            best, rate = self.slope
            if (worth := self.worth(prices)) is not None:
                return Fraction(max(round(1e6 * (best - worth) / rate), 0), 10**6)
        return sum(own, Fraction(0)) / (len(own) or 1)

    def _depths(self, prices: Prices) -> list[Fraction]:
        """The depth of each price that can move."""
        return [
            min(max(Fraction(prices[n] - top) / self.spans[n], Fraction(0)), Fraction(1))
            for n, top in self.top.items()
            if self.spans[n]
        ]

    def worth(self, prices: Prices) -> float | None:
        """The score of some prices with banded costs, or None if they have none."""
        return score if isfinite(score := self._score(tuple(prices.items()))) else None

    def _score_of(self, prices: Items) -> float:
        return self.secrecy.score(self.offer(dict(prices)))

    def _at(self, depth: Number) -> Prices:
        """The prices at a depth, or as near to it as is safe."""
        if not self.is_open:  # Every search below starts from safe prices.
            return self.opening
        if len(self.top) == 1:  # One price has no total to hide, so its own floor is enough.
            ((name, price),) = self.deeper(self.opening, self.line(depth)).items()
            return {name: self._only_price(name, price)}
        level = self._level(min(max(depth, 0), 1))
        floors = self._floors(self.line(level))

        def stopped(depth: Number) -> Prices:
            return self.deeper(self.opening, self.shallower(self.line(depth), floors))

        def passes(level: Number) -> bool:
            return self.secrecy.is_safe(self.offer(stopped(level)), prices=())

        last = level if passes(level) else last_passing(0, level, passes, self.rung)
        candidates = stopped(min(depth, last)), stopped(last)
        safe = (p for p in candidates if self.secrecy.is_safe(self.offer(p), prices=()))
        return next(safe, self.opening)

    def rung(self, depth: Number) -> tuple[Number, Number]:
        """The level at or before a depth, and the next. They are at most a band's width apart."""
        gap, whole = Fraction(1, LEVELS), sum(max(s, -s) for s in self.spans.values())
        while True:
            start = floor(depth / gap) * gap
            middle = (top + (start + gap / 2) * self.spans[n] for n, top in self.top.items())
            if gap < _NARROWEST or gap * whole <= WIDTH * sum(max(p, -p) for p in middle):
                return start, start + gap
            gap /= 2

    def _level(self, depth: Number) -> Number:
        """The first level at or after a depth."""
        start, end = self.rung(depth)
        return start if start == depth else end

    def takes(self, prices: Prices, depth: Number) -> bool:
        """Whether some prices are safe, and as good for the agent as those `at` a depth."""
        is_near = self.depth(prices) <= max(depth, self.depth(self.opening))
        return is_near and self.is_safe(prices)

    def is_safe(self, prices: Prices) -> bool:
        """Whether some prices are safe. A bound on their total shows only between two levels."""
        if len(prices) == 1:
            return self.secrecy.is_safe(self.offer(prices))
        own = self.depth(prices)
        return (
            self.secrecy.is_safe(self.offer(prices), prices=())
            and not self._unsafe(prices, list(prices))
            and self.depth(self.opening)
            <= own
            <= self.depth(self.at(self.rung(self._level(own))[1]))
        )

    def can_concede(self, prices: Prices) -> bool:
        """Whether any safe prices are better for the partner than these."""
        if len(prices) > 1:
            return self.is_open and self.deeper(prices, self.at(1)) != prices
        ((name, price),) = prices.items()
        return (further := self._further(name, price)) != price and self._is_safe_at(name, further)

    def deeper(self, first: Prices, second: Prices) -> Prices:
        """Of each price, the value that is better for the partner."""
        return {n: (min if self.spans[n] < 0 else max)(first[n], second[n]) for n in first}

    def shallower(self, first: Prices, second: Prices) -> Prices:
        """Of each price, the value that is better for the agent."""
        return {n: (max if self.spans[n] < 0 else min)(first[n], second[n]) for n in first}

    def _floors(self, wanted: Prices) -> Prices:
        """Each price as wanted or, if that is unsafe by itself, at the last edge that is safe."""
        found = self.deeper(self.opening, wanted)
        if len(found) > _FEW_PRICES:
            for name, rules in self._rules_alone.items():
                found[name] = self._last_edge(name, found[name], partial(self._clears, rules, name))
        for name in self._unsafe(found, list(found)):
            found[name] = self._last_edge(name, found[name], partial(self._is_safe_at, name))
        return found

    def _only_price(self, name: str, wanted: Number) -> Number:
        """The only price, as near to the wanted one as is safe.

        Legality is quicker to test, so it narrows the search. Only a rule with a public reason
        stops a price between the edges of a band.
        """
        is_safe = partial(self._is_safe_at, name)
        legal = self._last_edge(name, wanted, partial(self._is_legal_at, name))
        edge = self._last_edge(name, legal, is_safe)
        if edge == wanted or not self.secrecy.has_public_rules:
            return edge
        if not is_safe(further := self._further(name, edge)):
            return edge
        beyond = {name: self.secrecy.edges(name, further)[self.spans[name] > 0]}
        end = self.shallower(beyond, {name: wanted})[name]
        return last_passing(further, end, is_safe, partial(_round, self.secrecy, name))

    def _last_edge(self, name: str, wanted: Number, passes: Test) -> Number:
        """A price if it passes, and else the last edge before it that does."""
        if passes(wanted):
            return wanted
        return last_passing(self.opening[name], wanted, passes, partial(self.secrecy.edges, name))

    def _further(self, name: str, price: Number) -> Number:
        """The next round price that is better for the partner, or the end of the range."""
        return _round(self.secrecy, name, self._past(name, price))[self.spans[name] > 0]

    def _is_legal_at(self, name: str, price: Number) -> bool:
        return self.terms.allows(self.offer({name: price}), self.secrecy.heard)

    def _clears(self, rules: Slice, name: str, price: Number) -> bool:
        return all(map(rules.allows, (price, *self.secrecy.edges(name, price))))

    def _is_safe_at(self, name: str, price: Number) -> bool:
        return self._is_safe_alone({name: price})

    def _unsafe(self, prices: Prices, names: Sequence[str]) -> list[str]:
        """The prices that are unsafe by themselves. Halving finds a few among many quickly."""
        if self._is_safe_alone({name: prices[name] for name in names}):
            return []
        if len(names) == 1:
            return list(names)
        half = len(names) // 2
        return self._unsafe(prices, names[:half]) + self._unsafe(prices, names[half:])

    def _is_safe_alone(self, some: Prices) -> bool:
        return self.secrecy.is_safe(self.offer(self.opening | some), prices=some)


def quotes_on(secrecy: Secrecy, choices: Offer, guide: Prices | None = None) -> Quotes:
    """The quotes on some choices, with all that was worked out for them in recent turns."""
    return _quotes_on(secrecy, tuple(choices.items()), tuple((guide or {}).items()))


@lru_cache(_REMEMBERED)
def _quotes_on(secrecy: Secrecy, choices: Items, guide: Items) -> Quotes:
    return Quotes(secrecy, dict(choices), dict(guide))


@lru_cache(_REMEMBERED)
def _ends(secrecy: Secrecy) -> tuple[Prices, Prices]:
    """The prices at depth 0, and how far each has moved at depth 1, with its sign."""
    top, spans = {}, {}
    for name in secrecy.prices:
        issue, (low, high) = secrecy.terms.issues[name], secrecy.ranges[name]
        top[name] = number_of(issue.best if issue.aspiration is None else issue.aspiration)
        end = low if issue.rising else high
        is_nothing = 0 < end * 100 < top[name]  # As in 0.01..list, so that shares come out round.
        spans[name] = (0 if is_nothing else end) - top[name]
    return top, spans


@lru_cache(8 * _REMEMBERED)
def _line(secrecy: Secrecy, depth: Number) -> Prices:
    return {name: _price_at(secrecy, name, depth) for name in secrecy.prices}


def _price_at(secrecy: Secrecy, name: str, share: Number) -> Number:
    """The round price at a share of the way through its range."""
    tops, spans = _ends(secrecy)
    top, span, share = tops[name], spans[name], min(max(share, 0), 1)
    price, step = top + share * span, secrecy.terms.issues[name].step
    below, above = _round(secrecy, name, price)
    if step and not share * 100 % 1 and below < price < above:  # As in "10% off", to the cent.
        below, above = price // step * step, -(-price // step) * step
    return min(above, top) if span < 0 else max(below, top)


def _round(secrecy: Secrecy, name: str, price: Number) -> tuple[Number, Number]:
    """The round prices on either side of one, within the range."""
    (low, high), step = secrecy.ranges[name], secrecy.terms.issues[name].step
    below, above = band(price, high - low or 1, step, _FINER)
    return min(max(below, low), high), min(max(above, low), high)


def last_passing(
    good: Number,
    bad: Number,
    passes: Test,
    near: Callable[[Number], Iterable[Number]],
) -> Number:
    """Bisect from a number that passes to one that fails, trying values `near` the middle.

    >>> last_passing(0, 100, lambda n: n < 37, lambda x: [x // 5 * 5, x // 5 * 5 + 5])
    35
    """
    for _ in range(_MOST_HALVINGS):
        low, high = sorted((good, bad))
        if not (inside := [x for x in near(Fraction(good + bad, 2)) if low < x < high]):
            break
        good, bad = (inside[0], bad) if passes(inside[0]) else (good, inside[0])
    return good


def closest_quotes(secrecy: Secrecy, bid: Offer) -> Quotes | None:
    """The quotes on a bid's choices or, if there are none, on the choices most like them."""
    terms = secrecy.terms
    asked = {n: _in_range(terms.issues[n], v) for n, v in bid.items() if n not in secrecy.prices}
    return _closest_quotes(secrecy, tuple(asked.items()))


@lru_cache(_REMEMBERED)
def _closest_quotes(secrecy: Secrecy, choices: Items) -> Quotes | None:
    terms, asked = secrecy.terms, dict(choices)
    if (quotes := quotes_on(secrecy, asked)).is_open:
        return quotes
    if changed := _least_change(secrecy, asked):
        return changed
    wanted = quotes.offer(quotes.top)
    if (nearest := _nearest(secrecy, wanted)) is None:
        return None
    found = {name: value for name, value in nearest.items() if name not in secrecy.prices}
    bands = {
        name: dict.fromkeys(map(terms.issues[name].typed, secrecy.edges(name, number_of(value))))
        for name, value in found.items()
        if name in secrecy.ranges and value != asked.get(name)
    }
    for _, edges in zip(range(_MOST_OPTIONS), product(*bands.values()), strict=False):
        if (quotes := quotes_on(secrecy, found | dict(zip(bands, edges, strict=True)))).is_open:
            return quotes
    # All that is legal lies inside one band, so there is no hiding it.
    quotes = Quotes(secrecy, found)
    quotes.opening = quotes.prices(nearest)
    return quotes


def _nearest(secrecy: Secrecy, wanted: Offer) -> Offer | None:
    """A legal offer near another: with banded costs, unless they would allow no deal at all."""
    found = (judge.nearest(wanted, secrecy.heard, roughly=True) for judge in secrecy.judges)
    return next((o for o in found if o and secrecy.terms.allows(o, secrecy.heard)), None)


def _least_change(secrecy: Secrecy, asked: Offer) -> Quotes | None:
    """The nearest open choices that differ in at most one listed value and one amount.

    Of two that are as near, one that keeps the `requested` issues is preferred.
    """
    issues = sorted((secrecy.terms.issues[name] for name in asked), key=lambda i: i.requested)
    starts = [(0.0, asked)] + [
        (_distance(issue, asked[issue.name], value), {**asked, issue.name: value})
        for issue in issues
        for value in other_values(issue, asked[issue.name])
    ]
    starts.sort(key=lambda start: start[0])
    least, best = next((s for s in starts if quotes_on(secrecy, s[1]).is_open_at_top), (inf, None))
    for (moved, start), issue in product(starts[:_MOST_OPTIONS], issues):
        if issue.curve and moved < least:
            for value in _nearest_amounts(secrecy, start, issue, least - moved):
                if (whole := moved + _distance(issue, asked[issue.name], value)) < least:
                    least, best = whole, {**start, issue.name: value}
    return None if best is None else quotes_on(secrecy, best)


def _distance(issue: Issue, asked: Value, value: Value) -> float:
    """How far a change takes the partner. Double the amount is 1, as is a month or a name."""
    if issue.curve or all(type(own) is int for own in issue.table):
        return abs(as_float(value) - as_float(asked)) / _unit(issue, asked)
    places = {own: place for place, own in enumerate(issue.table)}
    return abs(places[value] - places.get(asked, 0))


def _unit(issue: Issue, asked: Value) -> float:
    """The change of an amount that is a distance of 1."""
    usual = max(map(abs, issue.table), default=1)  # As for 0 days of credit, among 30 and 60.
    return _MONTH if issue.kind == "date" else abs(float(asked)) or usual or 1


def other_values(issue: Issue, value: Value) -> list[Value]:
    """The other values in an issue's list, the most similar first."""
    listed = list(issue.table)
    place = listed.index(value) if value in listed else 0
    others = sorted(listed, key=lambda other: abs(listed.index(other) - place))
    return [other for other in others if other != value][:_MOST_OPTIONS]


def _nearest_amounts(
    secrecy: Secrecy, asked: Offer, issue: Issue, within: float
) -> Iterator[Value]:
    """The nearest safe amount on each side of the one that was asked for, `within` a distance."""
    start, (low, high) = number_of(asked[issue.name]), secrecy.ranges[issue.name]
    unit = _unit(issue, start)

    def near(amount: Number) -> Iterable[Number]:
        exact = map(number_of, issue.around(amount)) if issue.step else ()
        return (*secrecy.edges(issue.name, amount), *exact)

    def passes(amount: Number) -> bool:
        return quotes_on(secrecy, {**asked, issue.name: issue.typed(amount)}).is_open_at_top

    for way, end in enumerate((low, high)):
        furthest = min(end - start if way else start - end, within * unit)
        # With a distance to beat, only that one is worth trying.
        steps = [Fraction(furthest) / 2**n for n in range(_PROBES * (within == inf), -1, -1)]
        bad = start
        for step in steps:
            amount = min(max(start + step if way else start - step, low), high)
            if issue.step:
                amount = number_of(issue.around(amount)[-way])
            if passes(probe := secrecy.edges(issue.name, amount)[way]):
                yield issue.typed(last_passing(probe, bad, passes, near))
                break
            bad = probe


def _in_range(issue: Issue, value: Value) -> Value:
    """A value that is better for the agent than its range allows is taken as the best one."""
    if issue.curve and not issue.requested and not issue.holds(value):
        is_generous = value > issue.high if issue.rising else value < issue.low
        return issue.best if is_generous else value
    return value
