"""The offers that `discreet` may make: round values, none of which sits on a secret bound."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial

from negolog.engines.caching import cached_property
from negolog.language import Literal
from negolog.language.exact import number_of
from negolog.offers import TOLERANCE, Issue, Offer, Terms, Value
from negolog.offers.options import Goal, Options, Spread, goal_of, landmarks
from negolog.offers.search import own_options, problem_of
from negolog.protocols.bargaining.bands import edges

_MOST_DROPPED = 4
Search = Callable[[Options], Offer | None]


class Lattice:
    """A party's round offers, given what it has heard."""

    def __init__(self, terms: Terms, heard: frozenset[Literal]) -> None:
        self.terms, self.heard = terms, heard
        self.ruled = {n for n in terms.ruled - terms.pinned.keys() if terms.issues[n].curve}
        self.guarded = self.ruled | {
            n for n, i in terms.issues.items() if i.curve and i.limit is not None
        }
        """The numeric issues that may have a secret bound."""
        self.options = dict(own_options(terms))
        for name, values in self.options.items():
            if isinstance(values, Spread) or name in self.guarded - terms.pinned.keys():
                issue = terms.issues[name]
                own = self._values(issue)
                has_several = len(own) > 1
                if None in values:
                    own.append(None)
                self.options[name] = Spread(own, issue, listed=True) if has_several else own

    @cached_property
    def best(self) -> Offer | None:
        """The opening offer: the best round one or, if none is legal, the best legal one."""
        terms = self.terms
        plain = None if terms.profile.bonuses else self._issue_by_issue(max)
        if plain is not None and terms.allows(plain, self.heard) and not self._on_edge(plain):
            return plain
        found = self.clear(partial(self._extreme, 1)) if terms.facts.after(self.heard) else None
        if found and terms.allows(found, self.heard):
            return found
        found = terms.best_offer(self.heard)
        return found if found and terms.allows(found, self.heard) else None

    @cached_property
    def worst(self) -> Offer:
        """The round offer that is worth least, whatever the reservation value."""
        plain = self._issue_by_issue(min)
        if plain is not None and (self.terms.profile.bonuses or not self.ruled):
            return plain
        return self.clear(partial(self._extreme, -1)) or self.best or plain or {}

    def _issue_by_issue(self, pick: Callable[..., Value]) -> Offer | None:
        """The best or the worst value of each issue. An objective gives none to a single issue."""
        if (profile := self.terms.profile).objective:
            return None
        each = {n: pick(vs, key=partial(profile.share, n)) for n, vs in self.options.items()}
        return {name: value for name, value in each.items() if value is not None}

    @cached_property
    def least(self) -> float:
        """The score below which the party makes no offer."""
        profile, floor = self.terms.profile, 0.0
        if profile.objective:  # No legal offer is under the reservation value.
            return self.terms.score(self.worst, self.heard)
        if profile.reservation > 0:
            reservation = number_of(profile.reservation)
            above = (edge for edge in edges(0, 1, None, True) if edge > reservation)
            floor = float(next(above, 1))
        if not profile.bonuses:
            floor = max(floor, profile.score(self.worst))
        return min(floor, profile.score(self.best or {}))

    def clear(self, search: Search, options: Options | None = None) -> Offer | None:
        """Run a search, and repeat it without any value of its result that sits on a bound."""
        options, first = options or self.options, None
        for _ in range(_MOST_DROPPED):
            if (offer := search(options)) is None or not (edge := self._on_edge(offer)):
                return offer or first
            first, values = first or offer, options[edge]
            kept = [value for value in values if value != offer[edge]]
            if not kept:
                break
            options = {**options, edge: narrowed(values, kept)}
        return first

    def is_safe(self, offer: Offer) -> bool:
        """Whether an offer would still be legal at the worse edge of each of its bands."""
        terms, rounded = self.terms, dict(offer)
        for name in self.guarded & offer.keys():
            issue, values = terms.issues[name], [v for v in self.options[name] if v is not None]
            if not issue.holds(offer[name]):
                return False
            place = (
                bisect_right(values, offer[name]) - 1
                if issue.rising
                else bisect_left(values, offer[name])
            )
            if not 0 <= place < len(values):
                return False
            rounded[name] = values[place]
        legal = terms.allows(rounded, self.heard) and not self._on_edge(rounded)
        return legal and terms.score(rounded, self.heard) >= self.least - TOLERANCE

    def _values(self, issue: Issue) -> list[Value]:
        if issue.is_listed:
            values = list(issue.corners())
        else:
            marks = edges(
                number_of(issue.low), number_of(issue.high), issue.step, issue.name in self.guarded
            )
            bends = (
                v for x in landmarks([self.terms.profile], issue.name) for v in issue.around(x)
            )
            values = sorted({*map(issue.typed, marks), *filter(issue.holds, bends)})
        values = [v for v in values if issue.meets(v, issue.limit) and v != issue.limit]
        if (hope := issue.aspiration) is not None and values:
            lower = [v for v in values if issue.meets(hope, v)]
            values = sorted({*lower, hope}) if lower else [min(values, key=issue.score)]
        return values or [issue.best]

    def _on_edge(self, offer: Offer) -> str | None:
        """An issue whose value in the offer is the worst that the hard rules allow, if any."""
        terms = self.terms
        for name in sorted(self.ruled & offer.keys()):
            issue, value = terms.issues[name], number_of(offer[name])
            slight = issue.step or Fraction(issue.width) / 10**9
            way = -1 if issue.rising else 1
            worse = [issue.typed(value + way * slight * count) for count in (1, 2)]
            if not issue.requested and all(map(issue.holds, worse[:1])):
                trials = ({**offer, name: v} for v in worse if issue.holds(v))
                judges = terms.judges(self.heard)
                if not any(all(judge.failing(t) is None for judge in judges) for t in trials):
                    return name
        return None

    def _extreme(self, sign: int, options: Options) -> Offer | None:
        own = goal_of(self.terms.profile, options)
        gains = {
            name: [sign * gain - tie_breaker(name, at) for at, gain in enumerate(each)]
            for name, each in own.gains.items()
        }
        search = problem_of(self.terms, options, self.heard, roughly=bool(own.objective))
        return search.optimum(Goal(gains, own.bonuses, sign * own.objective))


def tie_breaker(name: str, place: int) -> float:
    """A tiny penalty that grows with an option's index, so that no solver has to break a tie.

    The rate depends on the issue's name, so that steps on two issues seldom cost the same.
    """
    rate = 7 + sum(map(ord, name)) % 13
    return place * rate * 1e-9


def narrowed(values: Sequence[Value], kept: list[Value]) -> list[Value]:
    """The `kept` options of an issue, as a `Spread` if `values` is one and several remain."""
    if isinstance(values, Spread) and sum(value is not None for value in kept) > 1:
        return Spread(kept, values.issue, listed=True)
    return kept
