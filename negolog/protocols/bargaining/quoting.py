"""The prices that an agent can quote on a partner's choices, and the least change that allows any.

Prices move together, by one number: the *depth*. It is 0 at the end from which the agent opens, and
1 at the other end of each price's range. For a seller it is the discount off list.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from itertools import product
from math import floor, isfinite

from negolog.engines.caching import cached_property
from negolog.language.exact import Number, number_of
from negolog.offers import Issue, Offer, Value
from negolog.offers.alone import rules_alone
from negolog.offers.line_search import Slice
from negolog.offers.search import distance
from negolog.protocols.bargaining.bands import WIDTH, band
from negolog.protocols.bargaining.secrecy import Items, Secrecy

LEVELS = 40
"""A bound on several prices together, such as on their total, is shown to one of these depths.

Where prices are small beside their range, there are more depths between: see `Quotes.rung`.
"""
_NARROWEST = Fraction(1, 10**7)
Prices = dict[str, Number]
_FEW_PRICES = 4
"""Beyond this many, the floor of each is first found from the rules that read it alone."""
_FINER = 10
"""A quoted price is a round number: one of about this many in its band."""
_MOST_OPTIONS, _MOST_HALVINGS, _REMEMBERED = 40, 200, 128


class Quotes:
    """The safe offers that have some choices, at each depth. Get one from `quotes_on`."""

    def __init__(self, secrecy: Secrecy, choices: Offer) -> None:
        self.secrecy, self.terms, self.choices = secrecy, secrecy.terms, choices
        self.top, self.spans = _ends(secrecy)
        self.opening = self.top
        """The best prices that are safe, perhaps under a cap, once `is_open` has found them."""
        self.at = lru_cache(_REMEMBERED)(self._at)

    @cached_property
    def is_open_at_top(self) -> bool:
        """Whether the prices at depth 0 are safe."""
        return self.secrecy.is_safe(self.offer(self.top))

    @cached_property
    def is_open(self) -> bool:
        """Whether any prices are safe."""
        for level in () if self.is_open_at_top else range(1, LEVELS + 1):
            offer = self.offer(prices := self.line(Fraction(level, LEVELS)))
            if self.terms.allows(offer, self.secrecy.heard) and self.secrecy.is_safe(offer):
                self.opening = prices
                return True
        return self.is_open_at_top

    @cached_property
    def slope(self) -> tuple[float, float] | None:
        """The worth at depth 0, and what depth 1 would cost at the rate of its first tenth."""
        best, tenth = self.worth(self.top), self.worth(self.line(Fraction(1, 10)))
        if best is None or tenth is None or best <= tenth:
            return None
        return best, 10 * (best - tenth)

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
        return _line(self.secrecy, depth)

    def banded(self, prices: Prices) -> Prices:
        """Each price at the edge of its band that favours the agent."""
        edges = {n: self.secrecy.edges(n, p)[self.spans[n] < 0] for n, p in prices.items()}
        return self.deeper(self.top, edges)

    def depth(self, prices: Prices) -> Number:
        """The depth at which the agent would give away as much as it does with these prices."""
        own = [
            min(max(Fraction(prices[n] - top) / self.spans[n], Fraction(0)), Fraction(1))
            for n, top in self.top.items()
            if self.spans[n]
        ]
        if len(own) > 1 and len(set(own)) > 1 and self.slope:
            best, rate = self.slope
            if (worth := self.worth(prices)) is not None:
                return Fraction(max(round(1e6 * (best - worth) / rate), 0), 10**6)
        return sum(own, Fraction(0)) / (len(own) or 1)

    def worth(self, prices: Prices) -> float | None:
        """The score of some prices, or None if they are illegal in a way that leaves them none."""
        score = self.terms.score(self.offer(prices), self.secrecy.heard)
        return score if isfinite(score) else None

    def _at(self, depth: Number) -> Prices:
        """The prices at a depth, or as near to it as is safe."""
        if len(self.top) == 1:  # One price has no total to hide, so its own floor is enough.
            wanted = self.deeper(self.opening, self.line(depth))
            if self.secrecy.is_safe(self.offer(wanted)):
                return wanted
            floor = self._only_floor
            if self.shallower(wanted, floor) == floor:
                return floor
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
        own = self.depth(prices)
        return (
            own <= max(depth, self.depth(self.opening))
            and self.secrecy.is_safe(self.offer(prices), prices=())
            and not self._unsafe(prices, list(prices))
            and (len(prices) == 1 or own <= self.depth(self.at(self.rung(self._level(own))[1])))
        )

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
            for name, rules in rules_alone(
                self.terms, self.choices, found, self.secrecy.heard
            ).items():
                found[name] = self._floor(name, found[name], partial(self._clears, rules, name))
        for name in self._unsafe(found, list(found)):
            found[name] = self._floor(name, found[name], partial(self._is_safe_at, name))
        return found

    @cached_property
    def _only_floor(self) -> Prices:
        """The last safe edge of the only price."""
        ((name, top),) = self.top.items()
        return {name: self._floor(name, top + self.spans[name], partial(self._is_safe_at, name))}

    def _floor(self, name: str, wanted: Number, passes: Callable[[Number], bool]) -> Number:
        if passes(wanted):
            return wanted
        return last_passing(self.opening[name], wanted, passes, partial(self.secrecy.edges, name))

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


def quotes_on(secrecy: Secrecy, choices: Offer) -> Quotes:
    """The quotes on some choices, with all that was worked out for them in recent turns."""
    return _quotes_on(secrecy, tuple(choices.items()))


@lru_cache(_REMEMBERED)
def _quotes_on(secrecy: Secrecy, choices: Items) -> Quotes:
    return Quotes(secrecy, dict(choices))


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
    (tops, spans), depth, found = _ends(secrecy), min(max(depth, 0), 1), {}
    for name, top in tops.items():
        (low, high), step = secrecy.ranges[name], secrecy.terms.issues[name].step
        below, above = band(top + depth * spans[name], high - low or 1, step, _FINER)
        found[name] = max(low, min(above, top)) if spans[name] < 0 else min(high, max(below, top))
    return found


def last_passing(
    good: Number,
    bad: Number,
    passes: Callable[[Number], bool],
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
    for changed in single_changes(secrecy, asked):
        return changed
    wanted = quotes.offer(quotes.top)
    if (nearest := terms.nearest(wanted, secrecy.heard, roughly=True)) is None:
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


def single_changes(secrecy: Secrecy, asked: Offer) -> Iterator[Quotes]:
    """The quotes that one change of choice allows. A `requested` issue is changed last."""
    issues = secrecy.terms.issues
    for issue in sorted((issues[name] for name in asked), key=lambda issue: issue.requested):
        if issue.name in secrecy.ranges:
            values = _nearest_amounts(secrecy, asked, issue)
        else:
            values = other_values(issue, asked[issue.name])
        for value in values:
            if (quotes := quotes_on(secrecy, {**asked, issue.name: value})).is_open_at_top:
                yield quotes


def other_values(issue: Issue, value: Value) -> list[Value]:
    """The other values in an issue's list, the most similar first."""
    listed = list(issue.table)
    place = listed.index(value) if value in listed else 0
    others = sorted(listed, key=lambda other: abs(listed.index(other) - place))
    return [other for other in others if other != value][:_MOST_OPTIONS]


def _nearest_amounts(secrecy: Secrecy, asked: Offer, issue: Issue) -> list[Value]:
    """The nearest safe amount on each side of the one that was asked for, the nearer first."""
    start, (low, high) = number_of(asked[issue.name]), secrecy.ranges[issue.name]

    def near(amount: Number) -> Iterable[Number]:
        exact = map(number_of, issue.around(amount)) if issue.step else ()
        return (*secrecy.edges(issue.name, amount), *exact)

    def passes(amount: Number) -> bool:
        return quotes_on(secrecy, {**asked, issue.name: issue.typed(amount)}).is_open_at_top

    found = []
    for end in (low, high):
        shares = (Fraction(1, 2**halvings) for halvings in range(16, -1, -1))
        probes = (
            x for share in shares for x in secrecy.edges(issue.name, start + (end - start) * share)
        )
        if (good := next(filter(passes, dict.fromkeys(probes)), None)) is not None:
            found.append(issue.typed(last_passing(good, start, passes, near)))
    return sorted(found, key=lambda value: distance(issue, asked[issue.name], value))


def _in_range(issue: Issue, value: Value) -> Value:
    """A value that is better for the agent than its range allows is taken as the best one."""
    if issue.curve and not issue.requested and not issue.holds(value):
        is_generous = value > issue.high if issue.rising else value < issue.low
        return issue.best if is_generous else value
    return value
