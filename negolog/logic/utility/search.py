"""The best, the closest and the nearest offer, without listing the offers.

Additive scores without hard rules are merged issue by issue, and everything else goes to clingo.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from negolog.engines.caching import cached_property
from negolog.errors import LimitError
from negolog.logic.utility.issues import TOLERANCE, Heard, Issue, Offer, Value
from negolog.logic.utility.merging import Merged, merged, offer_of, stages_of
from negolog.logic.utility.options import Goal, Options, goal_of, landmarks, values_of
from negolog.logic.utility.profile import Bonus, Profile

if TYPE_CHECKING:
    from negolog.logic.utility.solving import Problem
    from negolog.logic.utility.terms import Terms

LEVELS = 21
MOST_INTEGERS = 200
MOST_TRADE_OFFS = 20_000

Found = dict[str, Value] | None


def best_offer(terms: Terms, heard: Heard) -> Found:
    """The offer worth most among those that the limits and hard rules allow."""
    if not terms.facts.after(heard):
        return None
    if terms.rules is None and not terms.profile.bonuses:
        return {name: issue.best for name, issue in terms.issues.items()}
    problem = problem_of(terms, own_options(terms), heard)
    loss = problem.loss(goal_of(terms.profile, problem.options))
    return problem.optimum([loss.weighted], by_cores=bool(terms.profile.bonuses))


def nearest(terms: Terms, offer: Offer, heard: Heard) -> Found:
    """The allowed offer at the least distance, and of those the one worth most."""
    if terms.allows(offer, heard):
        return dict(offer)
    if not terms.facts.after(heard):
        return None
    given: Offer = {name: offer.get(name) for name in terms.issues}
    options = own_options(terms, lambda name: [given[name]] * _is_number(given[name]), given)

    def resemblance(name: str, value: Value) -> float:
        return -distance(terms.issues[name], given[name], value)

    # The nearest value of each issue is often enough, and needs no search.
    each = {name: max(vs, key=partial(resemblance, name)) for name, vs in options.items()}
    if terms.allows(plain := {n: v for n, v in each.items() if v is not None}, heard):
        return plain
    trade_offs = TradeOffs(terms, options, resemblance, heard, most=MOST_TRADE_OFFS // 20)
    return trade_offs.closest(terms.profile.reservation)


def closest(terms: Terms, wanted: Profile, at_least: float, heard: Heard) -> Found:
    """The offer worth most to `wanted`, among the allowed ones that score `at_least` so much."""
    options = own_options(terms, partial(landmarks, [wanted]))
    trade_offs = TradeOffs(terms, options, wanted.share, heard, wanted.bonuses)
    if trade_offs.front is not None and trade_offs.front.error:
        raise LimitError(
            "there are too many trade-offs between the two scores to search exactly. Round the "
            "weights and worths to fewer digits."
        )
    return trade_offs.closest(at_least)


def distance(issue: Issue, given: Value, value: Value) -> float:
    """How far a value is from the one given: a share of the range, or 1 for any other change.

    A slight extra for the difference in worth makes `red` give way to the value most like it.

    >>> distance(Issue("price", "real", ((80, 0), (120, 1))), 100, 110)
    0.25
    """
    if given is None and value is None:
        return 0.0
    start, end = (issue.default if v is None else v for v in (given, value))
    stated = 1e-6 * ((given is None) != (value is None))
    if issue.kind != "qualitative" and _is_number(start) and end is not None:
        return float(abs(min(max(start, issue.low), issue.high) - end) / _width(issue)) + stated
    if issue.holds(start) and end is not None:
        return float(start != end) + 1e-3 * abs(issue.score(start) - issue.score(end)) + stated
    return 1.0


@dataclass
class TradeOffs:
    """The allowed offers that do most for a second goal, at each level of the agent's own score."""

    terms: Terms
    options: Options
    gain: Callable[[str, Value], float]
    """What a value of an issue gains for the second goal."""
    heard: Heard
    bonuses: tuple[Bonus, ...] = ()
    most: int = MOST_TRADE_OFFS

    def __post_init__(self) -> None:
        self.own = goal_of(self.terms.profile, self.options)
        gains = {name: [self.gain(name, v) for v in vs] for name, vs in self.options.items()}
        self.wanted = Goal(gains, self.bonuses)

    def closest(self, at_least: float) -> Found:
        """The best offer for the second goal among those that score `at_least` so much."""
        profile = self.terms.profile
        at_least = max(at_least, profile.reservation)
        if at_least > profile.cap + TOLERANCE or not self.terms.facts.after(self.heard):
            return None
        if self.front is None:
            offer = self._solved(at_least)
        else:
            entries = self.front.entries
            count = bisect_right(entries, TOLERANCE - at_least, key=lambda entry: -entry[0][0])
            offer = offer_of(entries[count - 1][1]) if count else None
        return self._refined(offer, at_least) if offer and not self.bonuses else offer

    @cached_property
    def front(self) -> Merged | None:
        """All the trade-offs, or the `most` that are kept, if merging can find them."""
        if self.terms.rules or self.own.bonuses or self.wanted.bonuses:
            return None
        return merged(stages_of(self.options, [self.own, self.wanted]), 2, self.most)

    def _solved(self, at_least: float) -> Found:
        problem = problem_of(self.terms, self.options, self.heard)
        own, wanted = problem.loss(self.own), problem.loss(self.wanted)
        problem.require(own, at_least)
        while (offer := problem.optimum([wanted.weighted, own.weighted])) is not None:
            if self.terms.score(offer) >= at_least - TOLERANCE:
                break
            problem.exclude(offer)
        return offer

    def _refined(self, offer: dict[str, Value], at_least: float) -> dict[str, Value]:
        """The offer with its spare score spent between two levels of a numeric issue."""
        terms, best, most = self.terms, offer, TOLERANCE
        for name, value in offer.items():
            issue = terms.issues[name]
            if issue.curve and issue.weight > 0:
                spare = (terms.score(offer) - at_least) / issue.weight
                lower = issue.at_least(issue.score(value) - spare)
                gained, trial = (
                    self.gain(name, lower) - self.gain(name, value),
                    {**offer, name: lower},
                )
                enough = gained > most and terms.score(trial) >= at_least - TOLERANCE
                if enough and terms.allows(trial, self.heard):
                    best, most = trial, gained
        return best


def approach(trade_offs: TradeOffs, start: Offer, at_least: float) -> Offer:
    """An offer moved issue by issue towards the second goal, while it scores `at_least` so much.

    This is for a strategy whose utility has too many bonuses to search exactly in every turn.
    """
    terms, gain, offer = trade_offs.terms, trade_offs.gain, dict(start)
    changes = [(name, value) for name, values in trade_offs.options.items() for value in values]
    for name, value in sorted(changes, key=lambda c: gain(c[0], start.get(c[0])) - gain(*c)):
        if value is not None and gain(name, value) > gain(name, offer.get(name)):
            trial = {**offer, name: value}
            if terms.score(trial) >= at_least and terms.allows(trial, trade_offs.heard):
                offer = trial
    return offer


def own_options(
    terms: Terms, marks: Callable[[str], Iterable[float]] = lambda _: (), given: Offer | None = None
) -> Options:
    """The values to try for each issue, with its absence where an offer may leave it out.

    A default says the same as absence, so that is tried only where the offer `given` has None.
    """
    options = {}
    for name, issue in terms.issues.items():
        points = [*marks(name), *landmarks([terms.profile], name), *units(terms, name)]
        values, _ = values_of([issue], points, LEVELS, MOST_INTEGERS)
        if issue.default is None:
            may_lack = name in terms.optional
        else:
            left_out = given is not None and given[name] is None
            may_lack = left_out and issue.meets(issue.default, issue.limit)
        options[name] = values + [None] * may_lack
    return options


def units(terms: Terms, name: str) -> list[float]:
    """The values of a numeric issue that the hard rules tell apart."""
    slots = terms.rules.book.slots if terms.rules else []
    own = (s for s in slots if s.partner is None and s.issue.name == name and s.issue.curve)
    return [slot.value(number) for slot in own for number in slot.distinct]


def problem_of(terms: Terms, options: Options, heard: Heard) -> Problem:
    """The search among some options under an agent's hard rules."""
    from negolog.logic.utility.solving import Problem

    return Problem(options, terms.judges(heard), terms.limits)


def _is_number(value: Value) -> bool:
    return type(value) is not bool and isinstance(value, int | float) and abs(value) < 1e300


def _width(issue: Issue) -> float:
    return float(issue.high - issue.low) or 1.0
