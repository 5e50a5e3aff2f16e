"""The best, the closest and the nearest offer, without listing the offers.

Additive scores are merged issue by issue, and hard rules are learnt as nogoods when they refuse a
result. Everything else goes to a solver.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from math import inf
from typing import TYPE_CHECKING

from negolog.errors import LimitError
from negolog.language.exact import number_of
from negolog.offers import problem
from negolog.offers.merging import Merged, merged, offer_of, stages_of
from negolog.offers.nogoods import Nogoods
from negolog.offers.options import (
    Goal,
    Options,
    Spread,
    beside,
    every_value,
    goal_of,
    landmarks,
    values_of,
)
from negolog.offers.problem import OfferSearch
from negolog.offers.residual import open_offer
from negolog.policy.issues import TOLERANCE, Heard, Issue, Offer, Value, as_float
from negolog.policy.profile import Bonus, Profile

if TYPE_CHECKING:
    from negolog.offers.terms import Terms

LEVELS = 21
MOST_INTEGERS = 200
MOST_TRADE_OFFS = 20_000
_FEW_ISSUES = 15
"""Up to this many issues, a solver is quicker than learning a dense rule's many nogoods."""
_FINE = 10**7

Found = dict[str, Value] | None


def best_offer(terms: Terms, heard: Heard) -> Found:
    """The offer worth most among those that the limits and hard rules allow."""
    if not terms.facts.after(heard):
        return None
    best = {name: terms.pinned.get(name, issue.best) for name, issue in terms.issues.items()}
    is_additive = not (terms.profile.bonuses or terms.profile.objective)
    if is_additive and terms.allows(best, heard):
        return best
    options = own_options(terms, heard)
    found = problem_of(terms, options, heard).optimum(goal_of(terms.profile, options))
    found = _moved_towards(terms, found, best, heard) if is_additive else found
    return found if found is not None and terms.allows(found, heard) else None


def some_offer(terms: Terms, heard: Heard) -> Found:
    """An offer that the limits and hard rules allow, if there is any."""
    if not (terms.profile.objective and terms.facts.after(heard)):
        return best_offer(terms, heard)
    return problem_of(terms, own_options(terms, heard), heard).optimum()


def nearest(terms: Terms, offer: Offer, heard: Heard, roughly: bool = False) -> Found:
    """The allowed offer at the least distance, and of those the one worth most.

    It keeps the values of requested issues, if any allowed offer does. `roughly` says that one
    nearly as close will do.
    """
    if terms.allows(offer := terms.normalised(offer), heard):
        return dict(offer)
    if not terms.facts.after(heard):
        return None
    if (kept := terms.keeping(offer)) is not terms and (
        found := _nearest(kept, offer, heard, roughly)
    ):
        return found
    return _nearest(terms, offer, heard, roughly)


def _nearest(terms: Terms, offer: Offer, heard: Heard, roughly: bool) -> Found:
    given: Offer = {name: offer.get(name) for name in terms.issues}
    marks = {n: [given[n]] for n, issue in terms.issues.items() if _is_number(issue, given[n])}
    options = own_options(terms, heard, lambda name: marks.get(name, ()), given)
    if not all(options.values()):  # A limit lies beyond the end that a range has for this customer.
        return None

    def resemblance(name: str, value: Value) -> float:
        return -distance(terms.issues[name], given[name], value)

    # The nearest value of each issue is often enough, and needs no search.
    each = {name: max(vs, key=partial(resemblance, name)) for name, vs in options.items()}
    if terms.allows(plain := {n: v for n, v in each.items() if v is not None}, heard):
        return plain
    trade_offs = TradeOffs(
        terms, options, resemblance, heard, most=MOST_TRADE_OFFS // 20, roughly=roughly
    )
    return _moved_towards(terms, trade_offs.closest(-inf), each, heard)


def _moved_towards(terms: Terms, offer: Found, aim: Offer, heard: Heard) -> Found:
    """Move an offer towards `aim`, on the issues whose steps are too fine to change a score."""
    for name, issue in terms.issues.items():
        step = issue.curve and issue.step
        if not (
            offer
            and step
            and issue.width > step * _FINE
            and name in offer
            and aim.get(name) is not None
        ):
            continue
        stride = step
        while stride >= step and (gap := number_of(aim[name]) - number_of(offer[name])):
            moved = number_of(offer[name]) + max(-stride, min(gap, stride))
            if terms.allows(trial := {**offer, name: issue.typed(moved)}, heard):
                offer, stride = trial, stride * 2
            else:
                stride = number_of(Fraction(stride) / 2)
    return offer


def closest(terms: Terms, wanted: Profile, at_least: float, heard: Heard) -> Found:
    """The offer worth most to `wanted`, among the allowed ones that score `at_least` so much."""
    options = own_options(terms, heard, partial(landmarks, [wanted]))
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
    if issue.curve and _is_number(issue, start) and end is not None:
        within = min(max(as_float(start), issue.curve[0][0]), issue.curve[-1][0])
        return abs(within - as_float(end)) / (issue.width or 1.0) + stated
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
    roughly: bool = False
    """Whether a thinned front will do, where a solver could be exact."""
    refines: bool = True
    """Whether a number may lie between two options."""

    def __post_init__(self) -> None:
        self.own = goal_of(self.terms.profile, self.options)
        gains = {name: [self.gain(name, v) for v in vs] for name, vs in self.options.items()}
        self.wanted = Goal(gains, self.bonuses)
        self._nogoods = None
        if self.terms.has_rules and not self.own.objective:
            self._nogoods = Nogoods(self.options, self.terms.judges(self.heard))
        self.front = self._merged()
        """All the trade-offs, or the `most` that are kept, if merging can find them."""

    def closest(self, at_least: float) -> Found:
        """The best offer for the second goal among those that score `at_least` so much."""
        profile = self.terms.profile
        if profile.objective:  # The residual has the reservation value.
            return self._solved(at_least) if self.terms.facts.after(self.heard) else None
        at_least = max(at_least, profile.reservation)
        if at_least > profile.cap + TOLERANCE or not self.terms.facts.after(self.heard):
            return None
        while self.front is not None:
            entries = self.front.entries
            count = bisect_right(entries, TOLERANCE - at_least, key=lambda entry: -entry[0][0])
            offer = offer_of(entries[count - 1][1]) if count else None
            if offer is None or not (self._nogoods and self._nogoods.learn(offer)):
                break
            self.front = self._merged()
        else:
            offer = self._solved(at_least)
        if offer is None:
            return None
        is_close = profile.may_fall_short and at_least < profile.reservation + TOLERANCE * 2
        if is_close and not self.terms.allows(offer, self.heard):  # By less than floats can tell.
            return self.closest(profile.reservation + TOLERANCE * 3)
        return self._refined(offer, at_least) if self.refines and not self.bonuses else offer

    def _merged(self) -> Merged | None:
        """The trade-offs under the nogoods learnt so far, or None if they take a solver."""
        goals, nogoods = [self.own, self.wanted], self._nogoods
        if self.own.objective or self.own.bonuses or self.wanted.bonuses:
            return None
        if nogoods is None:
            return merged(stages_of(self.options, goals), 2, self.most)
        if not nogoods.suffice or (len(self.options) <= _FEW_ISSUES and nogoods.are_dense):
            return None
        front = merged(nogoods.stages(goals), 2, self.most)
        is_good_enough = self.roughly or not front.error
        return front if nogoods.suffice and is_good_enough else None  # Merging may have given up.

    def _solved(self, at_least: float) -> Found:
        search = problem_of(self.terms, self.options, self.heard, self.roughly)
        search.require(self.own, at_least)
        while (offer := search.optimum(self.wanted, self.own)) is not None:
            if self.terms.score(offer, self.heard) >= at_least - TOLERANCE:
                break
            search.exclude(offer)
        return offer

    def _refined(self, offer: dict[str, Value], at_least: float) -> dict[str, Value]:
        """Spend any score above `at_least` by moving one numeric issue off its listed options."""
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
    terms: Terms,
    heard: Heard | None = None,
    marks: Callable[[str], Iterable[Value]] = lambda _: (),
    given: Offer | None = None,
) -> Options:
    """The values to try for each issue, with None where an offer may leave the issue out.

    With `heard`, they include the values around each threshold in the hard rules. Leaving out an
    issue that has a default means the same as giving the default, so it is tried only where the
    offer `given` has None.
    """

    def found(ruled: Mapping[str, Iterable[Value]]) -> Options:
        options: dict[str, list[Value]] = {}
        for name, issue in terms.issues.items():
            points = [*marks(name), *landmarks([terms.profile], name), *ruled.get(name, ())]
            values, _ = values_of([issue], points, LEVELS, MOST_INTEGERS)
            if issue.default is None:
                may_lack = name in terms.optional
            else:
                left_out = given is not None and given[name] is None
                fits = issue.holds(issue.default) and issue.meets(issue.default, issue.limit)
                may_lack = left_out and fits
            spreads = issue.curve and not issue.is_listed and values[1:]
            if may_lack:
                values.append(None)
            options[name] = Spread(values, issue) if spreads else values
        return options | {name: [value] for name, value in terms.pinned.items()}

    options = found({})
    return found(ruled) if heard is not None and (ruled := cuts(terms, options, heard)) else options


def cuts(terms: Terms, options: Options, heard: Heard) -> dict[str, set[Value]]:
    """The values of each numeric issue on either side of what the hard rules compare it with.

    Where rules need an issue's values one by one, they are all its values.
    """
    if not (judges := terms.judges(heard)):
        return {}
    offer, found = open_offer(options, judges), dict[str, set[Value]]()
    for name, thresholds in offer.thresholds().items():
        found[name] = {x for one in thresholds for x in beside(terms.issues[name], one)}
    for name in offer.listed:
        found[name] = set(every_value(terms.issues[name], terms.unit(name)))
    return found


def problem_of(terms: Terms, options: Options, heard: Heard, roughly: bool = False) -> OfferSearch:
    """The search among some options under an agent's hard rules."""
    return problem.problem_of(options, terms.judges(heard), terms.limits, roughly)


def _is_number(issue: Issue, value: Value) -> bool:
    number = None if isinstance(value, str) else issue.number(value)
    return number is not None and -1e300 < number < 1e300
