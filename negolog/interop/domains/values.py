"""Builds issues and profiles from other tools' value functions.

A value function gives the utility, or worth, of each value of one issue. A numeric `Issue` stores
its value function as a piecewise linear curve.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil, floor, inf, nextafter

from negolog.errors import NegologError, excerpt
from negolog.offers import TOLERANCE, Issue, Profile, Value

MOST_STEPS = 10_000

Worth = Callable[[Value], float]


@dataclass(frozen=True)
class Stepped(Issue):
    """A numeric issue that takes only the values at which its curve has a point.

    >>> rate = stepped("rate", [0, 0.5, 1])
    >>> rate.kind, rate.holds(0.5), rate.holds(0.25)
    ('real', True, False)
    """

    is_listed = True

    @cached_property
    def _worths(self) -> dict[Value, float]:
        return dict(self.curve)

    def holds(self, value: object) -> bool:
        return super().holds(value) and value in self._worths

    def score(self, value: Value) -> float:
        return self._worths[value] if value in self._worths else super().score(value)

    def normalised(self, value: Value) -> Value:
        """The step within rounding error of a number or its text; otherwise the value as given."""
        try:
            number = float(value) if isinstance(value, str) else value
            place = bisect_left(self.curve, (number - TOLERANCE,))
            step = self.curve[place][0]
        except (ValueError, TypeError, IndexError):
            return value
        return step if abs(step - number) <= TOLERANCE and type(value) is not bool else value

    def at_least(self, score: float) -> Value:
        allowed = [x for x in self._worths if self.meets(x, self.limit)]
        enough = (x for x in allowed if self._worths[x] >= score - TOLERANCE)
        return min(enough, key=self.score, default=self.best)

    def domain(self) -> str:
        return "one of " + excerpt(", ".join(f"{x:.12g}" for x in self._worths), 200)


def stepped(name: str, numbers: Iterable[float]) -> Issue:
    """An issue whose values are exactly these numbers, each with utility 0."""
    steps = sorted(set(numbers))
    if not all(x == int(x) for x in steps):
        return Stepped(name, "real", tuple((float(x), 0.0) for x in steps))
    if steps[-1] - steps[0] + 1 == len(steps):
        return Issue(name, "integer", ((int(steps[0]), 0.0), (int(steps[-1]), 0.0)))
    return Stepped(name, "integer", tuple((int(x), 0.0) for x in steps))


def with_value_function(issue: Issue, worth: Worth, breakpoints: Iterable[float] = ()) -> Issue:
    """A copy of an issue with the value function `worth`.

    The function must be linear between its `breakpoints`, but may jump at one.

    >>> with_value_function(stepped("n", range(11)), lambda x: min(x / 4, 1), [4, 20]).curve
    ((0, 0.0), (4, 1.0), (10, 1))
    """
    if issue.kind == "qualitative":
        return replace(issue, table={value: worth(value) for value in issue.table})
    if issue.is_listed:
        return replace(issue, curve=tuple((x, worth(x)) for x, _ in issue.curve))
    low, high = issue.low, issue.high
    points = {low, high}
    for point in breakpoints:
        if low <= point <= high:
            beside = (nextafter(point, -inf), nextafter(point, inf))
            points.add(point)
            points.update(
                x for x in beside if low <= x <= high and abs(worth(x) - worth(point)) > TOLERANCE
            )
    return replace(issue, curve=tuple((x, worth(x)) for x in sorted(points)))


def sampled(issue: Issue, worth: Worth, points: Iterable[float]) -> Issue:
    """A copy of an issue whose value function is `worth`, sampled at `points` and at both ends.

    Samples on a straight line between their neighbours are dropped. An issue that lists its values
    is sampled at all of them.

    >>> sampled(stepped("n", range(11)), lambda x: min(x, 4), range(11)).curve
    ((0, 0), (4, 4), (10, 4))
    """
    if is_listed(issue):
        return with_value_function(issue, worth)
    kept: list[tuple[float, float]] = []
    for x in sorted({issue.low, issue.high, *filter(issue.holds, points)}):
        y = worth(x)
        if len(kept) > 1:
            (left, start), (middle, between) = kept[-2:]
            if abs(start + (y - start) * (middle - left) / (x - left) - between) < 1e-13:
                kept.pop()
        kept.append((x, y))
    return replace(issue, curve=tuple(kept))


def additive_profile(issues: Sequence[Issue], bias: float, reservation: float | None) -> Profile:
    """The profile whose score is `bias` plus the sum of the issues' utilities, on any scale.

    An issue's weight is the difference in utility between its best and worst values. If
    `reservation` is None, the reservation value is 0, or the score of the worst offer if lower.
    """
    spans = [(issue.score(issue.worst), issue.score(issue.best)) for issue in issues]
    least = bias + sum(worst for worst, _ in spans)
    weights = [best - worst for worst, best in spans]
    if not any(weights):
        weights = [1 / len(issues)] * len(issues)
    lift = least / sum(weights)

    def scaled(issue: Issue, worst: float, weight: float) -> Issue:
        table = {v: lift + (y - worst) / (weight or 1) for v, y in issue.table.items()}
        curve = tuple((x, lift + (y - worst) / (weight or 1)) for x, y in issue.curve)
        return replace(issue, table=table, curve=curve, weight=weight)

    parts = map(scaled, issues, (worst for worst, _ in spans), weights)
    return Profile(tuple(parts), min(0.0, least) if reservation is None else reservation)


def is_listed(issue: Issue) -> bool:
    """Whether an issue lists its values one by one, so that `corners()` gives them all."""
    return issue.kind == "qualitative" or isinstance(issue, Stepped)


def covers(wide: Issue, issue: Issue) -> bool:
    """Whether every value of `issue` is also a value of `wide`."""
    gapless = not is_listed(wide) and wide.kind in ("real", issue.kind)
    return (gapless or is_listed(issue)) and all(map(wide.holds, issue.corners()))


def narrowed(issue: Issue, other: Issue) -> Issue:
    """A copy of an issue with only the values that meet its limit and that `other` also has.

    >>> narrowed(Issue("n", "real", ((0, 0), (10, 1)), limit=3.5), stepped("n", range(7))).curve
    ((4, 0.4), (6, 0.6))
    """
    unscored = (
        _shared_list(issue, other)
        if is_listed(issue) or is_listed(other)
        else _shared_range(issue, other)
    )
    if unscored is None:
        raise NegologError(
            f"`{issue.name}` takes {other.domain()} here, and the agent may agree to none of that."
        )
    return replace(
        with_value_function(unscored, issue.score, (x for x, _ in issue.curve)),
        weight=issue.weight,
        aspiration=issue.aspiration if unscored.holds(issue.aspiration) else None,
        default=issue.default if unscored.holds(issue.default) else None,
        sources=issue.sources,
    )


def _shared_list(issue: Issue, other: Issue) -> Issue | None:
    listed = issue if is_listed(issue) else other
    shared = (value for value in listed.corners() if issue.holds(value) and other.holds(value))
    values = [value for value in shared if issue.meets(value, issue.limit)]
    if not values:
        return None
    if issue.curve:
        return stepped(issue.name, values)
    return replace(other, table=dict.fromkeys(values, 0.0))


def _shared_range(issue: Issue, other: Issue) -> Issue | None:
    low, high = max(issue.span[0], other.low), min(issue.span[1], other.high)
    is_whole = "integer" in (issue.kind, other.kind)
    if is_whole:
        low, high = ceil(low), floor(high)
    if low > high:
        return None
    return Issue(issue.name, "integer" if is_whole else "real", ((low, 0.0), (high, 0.0)))
