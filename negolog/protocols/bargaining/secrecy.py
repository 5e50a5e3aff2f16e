"""Which legal offers an agent can make or accept without showing more of a bound than its band.

An offer is *safe* if it would be legal at both edges of the band of each of its numbers. So all
the offers inside one band get the same answer, wherever in it a secret bound lies.
"""

from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import product

from negolog.language import Literal
from negolog.language.exact import Number, number_of
from negolog.offers import Issue, Offer, Terms, Value
from negolog.policy.breaking import findings
from negolog.protocols.bargaining.bands import band

Items = tuple[tuple[str, Value], ...]
_MOST_COMBINED = 3
"""Up to this many numbers are put at their edges in every combination, and more only together."""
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
        numbers = filter(is_number, terms.issues.values())
        self.ranges = {issue.name: _public_range(issue) for issue in numbers}
        """The range of each number, with any secret end moved outwards to the edge of its band."""
        self._public_labels = {statement.tree[0] for statement in terms.spec.section("reasons")}
        self.edges = lru_cache(_REMEMBERED)(self._edges)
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

    def _edges(self, name: str, value: Number) -> tuple[Number, Number]:
        """The edges of the band that a value is in. A value on an edge is a band to itself."""
        low, high = self.ranges[name]
        if not low < value < high:
            return value, value
        below, above = band(value, high - low, self.terms.issues[name].step)
        return max(below, low), min(above, high)

    def is_safe(self, offer: Offer, prices: Collection[str] | None = None) -> bool:
        """Whether an offer is legal and safe. With `prices`, the other prices stay as they are."""
        return self._is_hidden(offer, prices) and self.terms.allows(offer, self.heard)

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
        if len(bands) > _MOST_COMBINED or not self.terms.allows(offer, self.heard):
            return False
        bounded = {name: bands[name] for name in bands if not self._is_isolated(offer, name)}
        return len(bounded) < len(bands) and all(map(self._hides, self._corners(offer, bounded)))

    def _corners(self, offer: Offer, bands: dict[str, tuple[Value, ...]]) -> Iterator[Items]:
        """An offer with its numbers at the edges of their bands. The prices move together."""
        choices = [name for name in bands if name not in self.prices]
        groups = [[name] for name in choices] if len(choices) <= _MOST_COMBINED else [choices]
        if prices := [name for name in bands if name in self.prices]:
            groups.append(prices)
        for sides in product((0, 1), repeat=len(groups)) if groups else ():
            pairs = zip(groups, sides, strict=True)
            moved = {name: bands[name][side] for group, side in pairs for name in group}
            yield tuple({**offer, **moved}.items())

    def _hides_bounds(self, corner: Items) -> bool:
        """Whether an offer breaks no rule but those that have a public reason."""
        return self.terms.allows(dict(corner), self.heard) or self._breaks_only_public(dict(corner))

    def _breaks_only_public(self, offer: Offer) -> bool:
        for world in self.terms.facts.after(self.heard) if self._public_labels else ():
            if (found := findings(self.terms.gate, offer, world)[1]) is None:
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
        return not any(self.terms.allows({**offer, name: one}, self.heard) for one in near)


def _public_range(issue: Issue) -> tuple[Number, Number]:
    """An end that an input sets is a secret, unless the agent opens from it: a list price."""
    low, high = number_of(issue.low), number_of(issue.high)
    opening = None if issue.requested else "high" if issue.rising else "low"
    if issue.is_given("low") and opening != "low" and low:
        low = band(low, max(low, -low), issue.step)[0]
    if issue.is_given("high") and opening != "high" and high:
        high = band(high, max(high, -high), issue.step)[1]
    return low, high
