"""Offer search where one number is free, and the other issues can be chosen in few ways.

For each of those ways, the residual is a formula in one unknown. It changes its truth only at a few
thresholds, which are solved for exactly. So no solver is needed.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise, product
from math import inf, prod
from typing import Any, NamedTuple

from negolog.engines.caching import cached_property
from negolog.language.formulas import (
    CONDITIONS,
    RELATIONS,
    Condition,
    Formula,
    Rational,
    any_of,
    compared,
    formulas_in,
    rational,
    substituted,
    substitution,
)
from negolog.offers.options import Goal, Options, Spread, beside
from negolog.offers.residual import OpenOffer, Residual, is_threshold, root_of
from negolog.policy.issues import TOLERANCE, Offer, Value
from negolog.policy.totals import Cases

Places = tuple[int, ...]


class Line(NamedTuple):
    """The issue whose number is free, or None if there is none."""

    name: str | None


class Point(NamedTuple):
    """A value of the free number. It lies a `share` of the way from one option to the next."""

    value: Value
    place: int
    share: float = 0.0
    worth: float = 0.0
    """The value of the objective there, if there is one."""


def line_of(offer: OpenOffer, options: Options, most: int) -> Line | None:
    """The free number for a `LineSearch`, if one can do with `most` ways to choose the rest."""
    spreads = {n: vs for n, vs in options.items() if n in offer.numbers and isinstance(vs, Spread)}
    endless = [name for name, values in spreads.items() if not values.is_finite]
    name = endless[0] if endless else max(spreads, key=lambda n: len(spreads[n]), default=None)
    ways = prod(len(values) for other, values in options.items() if other != name)
    if endless[1:] or ways > most or not all(own.is_settled for own in offer.residuals):
        return None
    if endless and not all(is_linear_in(own, endless[0]) for own in offer.residuals):
        return None
    return Line(name)


def is_linear_in(residual: Residual, name: str) -> bool:
    """Whether a residual is piecewise linear in an issue's number."""
    varies: set[Formula] = set()
    for node in residual.nodes:
        moving = [part for part in node.parts if part in varies]
        if node.kind == "*" and moving[1:]:
            return False
        if node.kind in ("trunc", "/") and node.parts[-1] in varies:
            return False
        if node.kind not in CONDITIONS and (moving or residual.reads[node] == {name}):
            varies.add(node)
    return True


class Slice:
    """A condition on the free number, for one way to choose the other issues."""

    def __init__(self, broken: Condition, worth: Cases, number: Formula | None) -> None:
        """`worth` has the values of the objective."""
        self.broken, self.nodes = broken, formulas_in([broken])
        self.worth = [(value, on) for value, on in worth if on is not False]
        self._worth_nodes = formulas_in(chain(*self.worth))
        self.unknown: Any = None if number is None else number.parts[0]
        self.step = 1 if number is None else number.weights[0]
        self._is_legal: dict[tuple[int, bool], bool] = {}
        self.roots = _roots([broken, *chain(*self.worth)], None, None)
        """The values of the unknown at which the truth may change, in order; None if not linear."""

    def reaching(self, value: float) -> list[Any]:
        """The values of the unknown at which the objective may pass a value."""
        tests = [compared(">=", own, rational(value)) for own, _ in self.worth]
        return _roots(tests, None, None) or []

    def value(self, count: Any) -> float:
        """The value of the objective, for a legal value of the unknown."""
        if self._straight:
            return self._straight[0] + self._straight[1] * float(count)
        made = substitution(self._worth_nodes, {self.unknown: count})
        value = next(value for value, on in self.worth if made.get(on, on))
        return float(made.setdefault(value, value))

    @cached_property
    def _straight(self) -> tuple[float, float] | None:
        """The objective at 0, and its slope, if it is one straight line."""
        match self.worth:
            case [(Formula(parts=(unknown,)) as line, True)] if unknown is self.unknown:
                return float(line.constant), float(line.weights[0])
        return None

    def count(self, value: Value) -> Any:
        """The value of the unknown, for a value of the free number."""
        return rational(value) / Rational(self.step)

    def allows(self, value: Value) -> bool:
        """Whether the rules allow a value of the free number."""
        return self.allows_count(self.count(value))

    def allows_count(self, count: Any) -> bool:
        """Whether the rules allow a value of the unknown."""
        if type(self.broken) is bool:
            return not self.broken
        if self.roots is None:
            return not substitution(self.nodes, {self.unknown: count})[self.broken]
        at = bisect_left(self.roots, count)
        piece = at, at < len(self.roots) and self.roots[at] == count
        if piece not in self._is_legal:
            self._is_legal[piece] = not substitution(self.nodes, {self.unknown: count})[self.broken]
        return self._is_legal[piece]


def _roots(formulas: Sequence[Any], low: Any, high: Any) -> list[Any] | None:
    """Thresholds split a stretch, and within each piece the next ones become plain to see."""
    nodes = [node for node in formulas_in(formulas) if node.kind in RELATIONS]
    tests = list(filter(is_threshold, nodes))
    inner = (root_of(test) for test in tests)
    roots = sorted({x for x in inner if (low is None or x > low) and (high is None or x < high)})
    if len(tests) == len(nodes):
        return roots
    if not tests:
        return None
    found = list(roots)
    for left, right in pairwise([low, *roots, high]):
        truths = substituted(tests, {tests[0].parts[0]: _between(left, right)})
        rest = substituted(formulas, dict(zip(tests, truths, strict=True)))
        if (more := _roots(rest, left, right)) is None:
            return None
        found += more
    return sorted(found)


def _between(low: Any, high: Any) -> Any:
    if low is None or high is None:
        return 0 if low is high else high - 1 if low is None else low + 1
    return Rational(low + high) / 2


def _if_legal(own: Slice, count: Any, value: Value, place: int, share: float = 0.0) -> list[Point]:
    if not own.allows_count(count):
        return []
    return [Point(value, place, share, own.value(count) if own.worth else 0.0)]


class LineSearch:
    """An `OfferSearch` that tries each way to choose the other issues."""

    def __init__(self, offer: OpenOffer, options: Options, line: Line) -> None:
        self.offer, self.options, self.line = offer, options, line.name
        self.others = [name for name in options if name != line.name]
        self._residuals = tuple(offer.residuals)
        self._wanted: list[list[tuple[Goal, float]]] = []
        """For each requirement, the goals and gains of which one has to be reached."""
        self._excluded: list[Offer] = []
        self._counts: list[Any] = []
        self._levels: list[float] = []
        """The values that requirements ask of the objective."""
        self._legal: list[tuple[Places, Point]] | None = None

    def require(self, goal: Goal, gain: float) -> None:
        self._wanted.append([(goal, gain - TOLERANCE)])
        if goal.objective and gain > -inf:
            self._levels, self._legal = [*self._levels, gain * goal.objective], None

    def require_better(self, goals: Sequence[Goal], gains: Sequence[float]) -> None:
        self._wanted.append([(g, x + TOLERANCE) for g, x in zip(goals, gains, strict=True)])

    def exclude(self, offer: Offer) -> None:
        self._excluded.append(offer)

    def optimum(self, *goals: Goal) -> dict[str, Value] | None:
        return (found := self.ranked_optimum(goals)) and found[1]

    def ranked_optimum(self, goals: Sequence[Goal]) -> tuple[list[float], dict[str, Value]] | None:
        """The gains of the `optimum`, and that offer."""
        while (
            best := max(self._left(), key=lambda c: self._rank(goals, c), default=None)
        ) is not None:
            offer = self._offer(*best)
            if (residual := self.offer.objection(offer)) is None:
                return self._rank(goals, best), offer
            self.exclude(offer)
            if residual not in self._residuals:
                self._residuals, self._legal = (*self._residuals, residual), None
        return None

    def _rank(self, goals: Sequence[Goal], candidate: tuple[Places, Point]) -> list[float]:
        return [round(self._gain(goal, *candidate), 12) for goal in goals]

    def _left(self) -> list[tuple[Places, Point]]:
        """The legal candidates that meet the requirements."""
        if self._legal is None:
            ways = product(*(range(len(self.options[name])) for name in self.others))
            self._legal = [(way, point) for way in ways for point in self._points(way)]
            self._applied = 0, 0
        left = self._legal
        for either in self._wanted[self._applied[0] :]:
            left = [c for c in left if any(self._gain(goal, *c) >= gain for goal, gain in either)]
        if excluded := self._excluded[self._applied[1] :]:
            left = [candidate for candidate in left if self._offer(*candidate) not in excluded]
        self._legal, self._applied = left, (len(self._wanted), len(self._excluded))
        return left

    def _points(self, way: Places) -> Iterator[Point]:
        """The legal options of the free number, and the legal values beside each threshold."""
        if self.line is None:
            yield from _if_legal(self._slice(way, None), 0, None, 0)
            return
        values, present = self.options[self.line], self._slice(way, True)
        self._counts = self._counts or [present.count(value or 0) for value in values]
        for place, (value, count) in enumerate(zip(values, self._counts, strict=True)):
            own = self._slice(way, False) if value is None else present
            yield from _if_legal(own, count, value, place)
        if not isinstance(values, Spread) or values.is_finite:
            return
        numbers = [rational(value) for value in values if value is not None]
        levels = (root for level in self._levels for root in present.reaching(level))
        for root in (*(present.roots or ()), *levels):
            for number in beside(values.issue, root * present.step):
                place, value = bisect_left(numbers, number) - 1, values.issue.typed(number)
                if 0 <= place < len(numbers) - 1:
                    share = (number - numbers[place]) / (numbers[place + 1] - numbers[place])
                    yield from _if_legal(present, present.count(value), value, place, float(share))

    def _slice(self, way: Places, is_present: bool | None) -> Slice:
        chosen = tuple([(n, self.options[n][at]) for n, at in zip(self.others, way, strict=True)])
        key = self._residuals, chosen, is_present
        if key not in self.offer.memo:
            values: dict[Formula, Any] = {}
            for name, value in chosen:
                values |= self.offer.assignment(name, value)
            number = None if self.line is None else self.offer.numbers[self.line]
            for absent in () if self.line is None else self.offer.chosen[self.line].values():
                values[absent] = not is_present
            made = [substitution(residual.nodes, values) for residual in self._residuals]
            pairs = list(zip(made, self._residuals, strict=True))
            broken = any_of(own.get(residual.broken, residual.broken) for own, residual in pairs)
            worth = [(own.get(v, v), own.get(on, on)) for own, r in pairs[:1] for v, on in r.worth]
            self.offer.memo[key] = Slice(broken, worth, number)
        found: Slice = self.offer.memo[key]
        return found

    def _offer(self, way: Places, point: Point) -> dict[str, Value]:
        chosen = {name: self.options[name][at] for name, at in zip(self.others, way, strict=True)}
        if self.line is not None:
            chosen[self.line] = point.value
        return {name: chosen[name] for name in self.options if chosen[name] is not None}

    def _gain(self, goal: Goal, way: Places, point: Point) -> float:
        gains = goal.gains
        total = sum(gains[n][at] for n, at in zip(self.others, way, strict=True) if n in gains)
        if self.line is not None and self.line in gains:
            along = gains[self.line]
            total += along[point.place]
            total += point.share and point.share * (along[point.place + 1] - along[point.place])
        total += goal.objective * point.worth
        if goal.bonuses:
            total += sum(b.worth for b in goal.bonuses if b.applies(self._offer(way, point)))
        return total
