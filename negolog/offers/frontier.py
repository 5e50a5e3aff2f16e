"""The Pareto frontier of several agents, and the two classic fair points on it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import dist, prod
from typing import ClassVar, overload

from negolog.engines.deadline import Deadline
from negolog.errors import NegologError
from negolog.lines import nested
from negolog.offers.merging import Entry, Merged, merged, offer_of, stages_of, undominated
from negolog.offers.nogoods import Nogoods
from negolog.offers.options import Goal, Options, Spread, goal_of, landmarks, values_of
from negolog.offers.problem import problem_of
from negolog.offers.residual import Judge
from negolog.offers.search import cuts, own_options
from negolog.offers.terms import Terms
from negolog.policy.issues import TOLERANCE, Heard, Offer, Value
from negolog.worded import Worded

LEVELS = 11
MOST_POINTS = 20_000
MOST_INTEGERS = 1_001
MOST_THRESHOLDS = 200
"""A sampled issue is also tried around the rules' thresholds, up to this many values."""


@dataclass(frozen=True)
class Point(Worded):
    """An offer, and its undiscounted utility for each party."""

    topic: ClassVar[str] = "offers"

    utilities: tuple[float, ...]
    offer: dict[str, Value]


@dataclass(frozen=True)
class Distances(Worded):
    """How far a deal's utilities lie from the frontier and its fair points, in a straight line."""

    topic: ClassVar[str] = "offers"

    utilities: tuple[float, ...]
    pareto: float | None
    nash: float | None
    kalai_smorodinsky: float | None


@dataclass(frozen=True)
class Frontier(Worded, Sequence[Point]):
    """The legal offers that no other improves on for everyone, best for the first party first."""

    topic: ClassVar[str] = "offers"

    parties: tuple[str, ...]
    points: tuple[Point, ...]
    nash: Point | None
    """The point with the greatest product of gains over the reservation values."""
    kalai_smorodinsky: Point | None
    """The point that maximises the least share that any party gets of its greatest gain."""
    exact: bool
    sampled: tuple[str, ...]
    """The issues of which only some values were tried."""
    error: float
    """If points were dropped to stay in budget, none beats a kept one by more than this."""
    terms: tuple[Terms, ...] = field(repr=False, compare=False)

    def distances(self, deal: Offer) -> Distances:
        """How far a deal is from the nearest point, and from the two fair ones."""
        if deal is None:
            raise NegologError("there is no deal to measure. Check `dialogue.agreed` first.")
        at = tuple(terms.utility(deal) for terms in self.terms)
        points = (self.nash, self.kalai_smorodinsky)
        fair = (dist(at, point.utilities) if point else None for point in points)
        return Distances(at, min((dist(at, p.utilities) for p in self), default=None), *fair)

    def __len__(self) -> int:
        return len(self.points)

    def __iter__(self) -> Iterator[Point]:
        return iter(self.points)

    @overload
    def __getitem__(self, index: int) -> Point: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Point]: ...
    def __getitem__(self, index: int | slice) -> Point | Sequence[Point]:
        return self.points[index]


def frontier_of(
    parties: Mapping[str, Terms], heard: Mapping[str, Heard], levels: int, most_points: int
) -> Frontier:
    """The frontier within everyone's limits and hard rules, whatever their reservation values."""
    everyone = list(parties.values())
    for terms in everyone:
        terms.profile.require_additive()
    options, sampled = _shared_options(parties, heard, levels)
    entries: list[Entry] = []
    error = 0.0
    willing = all(terms.facts.after(heard.get(name, ())) for name, terms in parties.items())
    if willing and all(options.values()) and all(_may_lack(terms, options) for terms in everyone):
        front, error = _front(parties, heard, options, most_points)
        for _, chain in front:
            offer = offer_of(chain)
            utilities = tuple(terms.score(terms.normalised(offer)) for terms in everyone)
            entries.append((utilities, nested({name: offer[name] for name in options})))
    points = tuple(Point(*entry) for entry in undominated(entries))
    floor = [terms.profile.reservation for terms in everyone]
    return Frontier(
        tuple(parties),
        points,
        nash_point(points, floor),
        kalai_smorodinsky_point(points, floor),
        not sampled and not error,
        sampled,
        error,
        tuple(everyone),
    )


def nash_point(points: Sequence[Point], reservations: Sequence[float]) -> Point | None:
    """The point with the greatest product of gains, among those at which nobody loses."""
    gains = _gains(points, reservations)
    return max(gains, key=lambda found: prod(found[1]))[0] if gains else None


def kalai_smorodinsky_point(points: Sequence[Point], reservations: Sequence[float]) -> Point | None:
    """The point that gives most to the party with the least share of its greatest gain.

    On a continuous frontier of two parties, this is where their shares are equal.
    """
    gains = _gains(points, reservations)
    greatest = [max(column) for column in zip(*(gained for _, gained in gains), strict=True)]

    def shares(found: tuple[Point, list[float]]) -> list[float]:
        pairs = zip(found[1], greatest, strict=True)
        return sorted(round(gain / most, 10) for gain, most in pairs if most > TOLERANCE)

    return max(gains, key=shares)[0] if gains else None


def _gains(points: Sequence[Point], floor: Sequence[float]) -> list[tuple[Point, list[float]]]:
    found = ((p, [u - r for u, r in zip(p.utilities, floor, strict=True)]) for p in points)
    return [(point, gains) for point, gains in found if min(gains) >= -TOLERANCE]


def _shared_options(
    parties: Mapping[str, Terms], heard: Mapping[str, Heard], levels: int
) -> tuple[Options, tuple[str, ...]]:
    """The values to try for the issues that all have, and the issues that this only samples."""
    options, sampled, everyone = dict[str, list[Value]](), [], list(parties.values())
    judged = [(t, heard.get(name, ())) for name, t in parties.items() if t.has_rules]
    edges = [cuts(terms, own_options(terms), told) for terms, told in judged]
    for name in everyone[0].issues:
        if all(name in terms.issues for terms in everyone):
            marks = landmarks((terms.profile for terms in everyone), name)
            ruled = {value for own in edges for value in own.get(name, ())}
            if len(ruled) <= MOST_THRESHOLDS:
                marks |= ruled
            views = [terms.issues[name] for terms in everyone]
            values, complete = values_of(views, marks, levels, MOST_INTEGERS)
            coarsest = max(views, key=lambda view: view.step or 0 if view.curve else 0)
            is_number = all(view.curve for view in views) and values[1:]
            options[name] = Spread(values, coarsest, listed=True) if is_number else values
            if not complete:
                sampled.append(name)
    return options, tuple(sampled)


def _may_lack(terms: Terms, options: Options) -> bool:
    """Whether the agent can do without the issues that some other party does not have."""
    return all(
        name in terms.optional if issue.default is None else issue.meets(issue.default, issue.limit)
        for name, issue in terms.issues.items()
        if name not in options
    )


def _is_linked(everyone: Sequence[Terms], name: str) -> bool:
    """Whether a rule or a bonus ties an issue to others."""
    return any(
        name in terms.ruled
        or any(span[0] == name for bonus in terms.profile.bonuses for span in bonus.ranges)
        for terms in everyone
    )


def _front(
    parties: Mapping[str, Terms], heard: Mapping[str, Heard], options: Options, most: int
) -> Merged:
    """The frontier by merging issue by issue, with nogoods learnt from the hard rules.

    If there are bonuses, or the nogoods link too many issues, a solver handles the linked issues.
    """
    everyone = list(parties.values())
    judges = [one for name, terms in parties.items() for one in terms.judges(heard.get(name, ()))]
    goals = [goal_of(terms.profile, options) for terms in everyone]
    if not any(goal.bonuses for goal in goals):
        if not judges:
            return merged(stages_of(options, goals), len(goals), most)
        nogoods = Nogoods(options, judges)
        while nogoods.suffice:
            front = merged(nogoods.stages(goals), len(goals), most)
            offers = (offer_of(chain) for _, chain in front.entries if nogoods.suffice)
            if not sum(map(nogoods.learn, offers)) and nogoods.suffice:
                return front
    linked = {name: values for name, values in options.items() if _is_linked(everyone, name)}
    apart = {name: values for name, values in options.items() if name not in linked}
    stages = stages_of(apart, [goal_of(terms.profile, apart) for terms in everyone])
    return merged([list(_solved(everyone, judges, linked)), *stages], len(goals), most)


def _solved(
    everyone: Sequence[Terms], judges: Sequence[Judge], options: Options
) -> Iterator[Entry]:
    """The frontier over some issues: repeatedly, the undominated offer with the greatest sum."""
    profiles, limits = [terms.profile for terms in everyone], everyone[0].limits
    problem = problem_of(options, judges, limits)
    goals = [goal_of(profile, options) for profile in profiles]
    together = Goal(
        {
            name: list(map(sum, zip(*(goal.gains[name] for goal in goals), strict=True)))
            for name in options
        },
        tuple(bonus for goal in goals for bonus in goal.bonuses),
    )
    deadline = Deadline(limits)
    while (offer := problem.optimum(together)) is not None:
        deadline.check()
        gains = tuple(
            sum(profile.share(name, value) for name, value in offer.items())
            + sum(bonus.worth for bonus in profile.bonuses if bonus.applies(offer))
            for profile in profiles
        )
        yield gains, offer
        problem.require_better(goals, gains)
