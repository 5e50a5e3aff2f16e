"""Which legal offers an agent can make or accept without showing more of a bound than its band.

An offer is *safe* if it would be legal at both edges of the band of each of its numbers. So all
the offers inside one band get the same answer, wherever in it a secret bound lies. It must be
legal there with banded costs too, so that many bounds from one secret show no more than one.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import product

from negolog.engines.caching import cached_property
from negolog.language import Literal
from negolog.language.exact import Number, number_of
from negolog.offers import Issue, Offer, Terms, Value
from negolog.offers.explaining import breaches
from negolog.policy.breaking import findings
from negolog.policy.profile import Profile
from negolog.protocols.bargaining.bands import band, week
from negolog.protocols.bargaining.costs import with_banded_costs

Items = tuple[tuple[str, Value], ...]
_MOST_COMBINED = 3
"""Up to this many numbers are put at their edges in every combination, and more only together."""
_FEWEST_DAYS = 12 * 7
"""A range of dates that is shorter has no bands."""
_REMEMBERED = 4096


def is_number(issue: Issue) -> bool:
    """Whether an issue is an amount, and not a date or a name."""
    return issue.kind in ("integer", "decimal", "real")


def prices_of(terms: Terms) -> tuple[str, ...]:
    """The issues that an agent haggles over. It leaves the rest, the *choices*, to its partner.

    Unless the spec names them, they are the numbers that are not `requested`. Beside a decimal
    issue that weighs as much, a whole number is taken for a quantity or a term.
    """
    numbers = [i for i in terms.issues.values() if is_number(i) and not i.requested]
    if named := terms.tactics.haggling.issues:
        return tuple(i.name for i in numbers if i.declared_name in named)
    heaviest = max((i.weight for i in numbers if i.kind != "integer"), default=-1)
    return tuple(i.name for i in numbers if i.kind != "integer" or i.weight > heaviest)


class Secrecy:
    """The test of whether an offer is safe, given what the agent has heard."""

    def __init__(self, terms: Terms, heard: frozenset[Literal]) -> None:
        self.terms, self.heard, self.prices = terms, heard, prices_of(terms)
        self.banded = with_banded_costs(terms, self.prices)
        """The terms by which to weigh offers, which know each cost only by its band."""
        self.judges = tuple(dict.fromkeys((self.banded, terms)))
        """The banded terms, and the real ones if they differ."""
        self.ranges = {i.name: _public_range(i) for i in terms.issues.values() if i.curve}
        """The range of each number or date, with any secret end moved outwards to a band's edge."""
        self._public_labels = {statement.tree[0] for statement in terms.spec.section("reasons")}
        self.has_public_rules = bool(self._public_labels)
        self.edges = lru_cache(_REMEMBERED)(self._edges)
        self._is_safe = lru_cache(_REMEMBERED)(self._is_legal_and_hidden)
        self._hides = lru_cache(_REMEMBERED)(self._hides_bounds)

    def __reduce__(self) -> tuple[object, ...]:
        """Its caches cannot be pickled, so another process finds None and builds its own."""
        return type(None), ()

    @staticmethod
    def of(terms: Terms, heard: frozenset[Literal]) -> "Secrecy":
        """The test for some terms, with all that it has worked out before."""
        if terms.memo.get(key := (Secrecy, heard)) is None:
            terms.memo[key] = Secrecy(terms, heard)
        found: Secrecy = terms.memo[key]
        return found

    def score(self, offer: Offer) -> float:
        """What an offer is worth, with each cost and each secret end known only by its band."""
        if self.terms.profile.objective:
            return self.banded.score(offer, self.heard)
        return self._public_profile.score(offer)

    @cached_property
    def _public_profile(self) -> Profile:
        def widened(issue: Issue) -> Issue:
            if not (issue.curve and (secret := _secret_ends(issue))):
                return issue
            ends = dict(zip(("low", "high"), self.ranges[issue.name], strict=True))
            return issue.having_bounds({end: ends[end] for end in secret})

        return replace(self.terms.profile, issues=tuple(map(widened, self.terms.profile.issues)))

    def _edges(self, name: str, value: Number) -> tuple[Number, Number]:
        """The edges of the band that a value is in. A value on an edge is a band to itself."""
        issue, (low, high) = self.terms.issues[name], self.ranges[name]
        if not low < value < high or (issue.kind == "date" and high - low < _FEWEST_DAYS):
            return value, value
        below, above = week(value) if issue.kind == "date" else band(value, high - low, issue.step)
        return max(below, low), min(above, high)

    def is_safe(self, offer: Offer, prices: Collection[str] | None = None) -> bool:
        """Whether an offer is legal and safe. With `prices`, the other prices stay as they are."""
        moving = None if prices is None or len(prices) == len(self.prices) else tuple(prices)
        return self._is_safe(tuple(offer.items()), moving)

    def is_near_secret_end(self, offer: Offer) -> bool:
        """Whether a number is within its range, but in the band of an end that is secret."""
        for name in self.ranges.keys() & offer.keys():
            issue = self.terms.issues[name]
            if _secret_ends(issue) and issue.holds(offer[name]):
                for edge in map(issue.typed, self.edges(name, number_of(offer[name]))):
                    found = breaches(self.terms, {**offer, name: edge}, self.heard)
                    if any(breach.kind == "domain" for breach in found):
                        return True
        return False

    def _is_legal_and_hidden(self, items: Items, prices: Collection[str] | None) -> bool:
        offer = dict(items)
        return self.terms.allows(offer, self.heard) and self._is_hidden(offer, prices)

    def _is_hidden(self, offer: Offer, prices: Collection[str] | None) -> bool:
        exact = set(self.prices).difference(self.prices if prices is None else prices)
        bands = {}
        for name in (name for name in self.ranges if name in offer and name not in exact):
            below, above = self.edges(name, number_of(offer[name]))
            if below != above:
                issue = self.terms.issues[name]
                worse_first = (below, above) if issue.rising else (above, below)
                bands[name] = tuple(map(issue.typed, worse_first))
        if all(map(self._hides, self._corners(offer, bands))):
            return True
        if not 0 < len(bands) <= _MOST_COMBINED or not self.banded.allows(offer, self.heard):
            return False
        bounded = {name: bands[name] for name in bands if not self._is_isolated(offer, name)}
        corners = self._corners(offer, bounded)
        return len(bounded) < len(bands) and all(map(self._hides, corners))

    def _corners(self, offer: Offer, bands: dict[str, tuple[Value, ...]]) -> Iterator[Items]:
        """An offer with its numbers at the edges of their bands. The prices move together."""
        prices = [name for name in bands if name in self.prices]
        choices = [name for name in bands if name not in self.prices]
        groups = [[name] for name in choices] if len(choices) <= _MOST_COMBINED else [choices]
        groups = [prices, *groups] if prices else groups
        for sides in product((0, 1), repeat=len(groups)):
            pairs = zip(groups, sides, strict=True)
            moved = {name: bands[name][side] for group, side in pairs for name in group}
            yield tuple({**offer, **moved}.items())

    def _hides_bounds(self, corner: Items) -> bool:
        """Whether an offer breaks no rule but those that have a public reason."""
        offer = dict(corner)
        return all(
            judge.allows(offer, self.heard) or self._breaks_only_public(judge, offer)
            for judge in self.judges
        )

    def _breaks_only_public(self, judge: Terms, offer: Offer) -> bool:
        for world in judge.facts.after(self.heard) if self._public_labels else ():
            if (found := findings(judge.gate, offer, world)[1]) is None:
                return False
            for source in (finding.clause.source for finding in found):
                rule = source.statement if source.kind == "rule" else None
                if rule is None or rule.tree.label not in self._public_labels:
                    return False
        return bool(self._public_labels)

    def _is_isolated(self, offer: Offer, name: str) -> bool:
        """Whether both neighbours of a value are illegal, as when goods come by the dozen."""
        issue, value = self.terms.issues[name], number_of(offer[name])
        if issue.step is None:
            return False
        near = (issue.typed(value + way * issue.step) for way in (-1, 1))
        return not any(self.banded.allows({**offer, name: one}, self.heard) for one in near)


def is_ruled_out(
    terms: Terms, offer: Offer, before: frozenset[Literal], after: frozenset[Literal]
) -> bool:
    """Whether an offer would be illegal, or no longer safe, if the agent had heard other claims.

    Legality alone would show exactly where a bound lies under those claims.
    """
    if not terms.allows(offer, after):
        return True
    return Secrecy.of(terms, before).is_safe(offer) and not Secrecy.of(terms, after).is_safe(offer)


def _secret_ends(issue: Issue) -> list[str]:
    """An end that an input sets is a secret, unless the agent opens from it: a list price."""
    opening = None if issue.requested else "high" if issue.rising else "low"
    return [end for end in ("low", "high") if issue.is_given(end) and end != opening]


def _public_range(issue: Issue) -> tuple[Number, Number]:
    low, high, secret = number_of(issue.low), number_of(issue.high), _secret_ends(issue)

    def edges(end: Number) -> tuple[Number, Number]:
        return week(end) if issue.kind == "date" else band(end, max(end, -end), issue.step)

    if "low" in secret and low:
        low = edges(low)[0]
    if "high" in secret and high:
        high = edges(high)[1]
    return low, high
