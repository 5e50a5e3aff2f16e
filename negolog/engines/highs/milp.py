"""Formulas as a mixed-integer linear program.

Each unknown is a column. A condition that need not always hold gets a *switch*: a column of 0 or 1
that, at 1, forces it to hold. That takes bounds on all the unknowns, which are read off the
conditions.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import ceil, floor, gcd, inf, lcm
from typing import Any

import highspy

from negolog.language.formulas import (
    CONDITIONS,
    FLAG,
    INTEGER,
    REAL,
    RELATIONS,
    Condition,
    Formula,
    Quantity,
    Rational,
    formulas_in,
    is_whole,
)

MOST_NODES = 300
"""A limit on branching, and not on time, so that results do not depend on the machine's load."""
_OPTIONS = {
    "output_flag": False,
    "threads": 1,
    "mip_max_nodes": MOST_NODES,
    "mip_abs_gap": 0.0,
    "mip_feasibility_tolerance": 1e-9,
    "mip_heuristic_run_feasibility_jump": False,
}
_SCALE = 1e6
"""The greatest cost, well above the solver's tolerances."""
_ONE = -1
"""In a `Sum`, the key of the constant."""

Solution = dict[Formula, Any]
"""A value for each unknown."""
Sum = dict[int, float]
"""A weight for each column."""


class NotLinear(Exception):
    """A formula multiplies or divides unknown numbers."""


class Milp:
    """The models of some conditions."""

    def __init__(self, conditions: Iterable[Condition], margin: float = 0.0) -> None:
        """Comparisons of several numbers have to hold by a `margin`, a share of their size."""
        self._margin = margin
        self._ranges: list[tuple[float, float]] = []
        self._is_whole: list[bool] = []
        self._rows: list[Sum] = []
        """Sums that have to be at least 0."""
        self._sums: dict[Formula, Sum] = {}
        self._switches: dict[tuple[Formula, bool], Sum] = {}
        self._solution: Sequence[float] = ()
        needs = [need for condition in conditions for need in _conjuncts(condition, True)]
        self._add_unknowns(needs)
        for condition, truth in needs:
            self._force(condition, truth, {_ONE: 1})

    def maximum(self, objective: Quantity, gap: float) -> Solution | None:
        """The best model that was found, or None. Later questions keep to its value."""
        costs = self._sum(objective)
        scale = _SCALE / (self._span(costs)[1] - self._span(costs)[0] or 1)
        solver = highspy.Highs()  # type: ignore[no-untyped-call]
        for name, value in (_OPTIONS | {"mip_rel_gap": gap}).items():
            solver.setOptionValue(name, value)
        solver.passModel(self._model({at: cost * scale for at, cost in costs.items()}))
        if len(self._solution) == len(self._ranges):
            start = highspy.HighsSolution()
            start.col_value = list(self._solution)
            solver.setSolution(start)
        solver.run()
        if solver.getInfo().primal_solution_status != highspy.kSolutionStatusFeasible:
            return None
        columns = zip(solver.getSolution().col_value, self._is_whole, strict=True)
        self._solution = found = [round(value) if whole else value for value, whole in columns]
        reached = sum(weight * (found[at] if at != _ONE else 1) for at, weight in costs.items())
        self._rows.append(_combined((costs, 1), ({_ONE: 1e-6 / scale - reached}, 1)))
        unknowns = (node for node in self._sums if not node.parts)
        values = {node: found[next(iter(self._sums[node]))] for node in unknowns}
        return {node: bool(value) if node.kind == FLAG else value for node, value in values.items()}

    def _model(self, costs: Sum) -> Any:
        model, matrix = highspy.HighsLp(), highspy.HighsSparseMatrix()
        model.num_col_, model.num_row_ = len(self._ranges), len(self._rows)
        model.sense_, model.offset_ = highspy.ObjSense.kMaximize, costs.get(_ONE, 0.0)
        model.col_cost_ = [costs.get(at, 0.0) for at in range(len(self._ranges))]
        model.col_lower_ = [low for low, _ in self._ranges]
        model.col_upper_ = [high for _, high in self._ranges]
        kinds = highspy.HighsVarType
        model.integrality_ = [
            kinds.kInteger if own else kinds.kContinuous for own in self._is_whole
        ]
        model.row_lower_ = [-row.get(_ONE, 0.0) for row in self._rows]
        model.row_upper_ = [inf] * len(self._rows)
        starts, columns, weights = [0], list[int](), list[float]()
        for row in self._rows:
            own = [at for at in row if at != _ONE and row[at]]
            columns += own
            weights += map(row.__getitem__, own)
            starts.append(len(columns))
        matrix.format_ = highspy.MatrixFormat.kRowwise
        matrix.start_, matrix.index_, matrix.value_ = starts, columns, weights
        model.a_matrix_ = matrix
        return model

    # Columns.

    def _column(self, low: float, high: float, is_whole: bool) -> Sum:
        self._ranges.append((low, high))
        self._is_whole.append(is_whole)
        return {len(self._ranges) - 1: 1}

    def _add_unknowns(self, needs: Sequence[tuple[Condition, bool]]) -> None:
        """A column for each number, within the bounds that must always hold."""
        ranges: dict[Formula, list[float]] = defaultdict(lambda: [-inf, inf])
        for test, truth in needs:
            if _is_bound(test):
                (unknown,), ((weight,), constant) = test.parts, _at_least_0(test, truth, 0.0)
                root, ends = -constant / weight, ranges[unknown]
                if unknown.kind == INTEGER:
                    root = ceil(root) if weight > 0 else floor(root)
                ends[weight < 0] = max(ends[0], root) if weight > 0 else min(ends[1], root)
        nodes = formulas_in(condition for condition, _ in needs)
        numbers = [node for node in nodes if node.kind in (INTEGER, REAL)]
        for node in sorted(numbers, key=lambda number: inf in map(abs, ranges[number])):
            low, high = map(float, ranges[node])
            if inf in (-low, high):  # Past this size, none of its comparisons changes.
                size = max(self._reach(test, node) for test in nodes if node in test.parts)
                low, high = max(low, -size), min(high, size)
            self._sums[node] = self._column(low, high, node.kind == INTEGER)

    def _reach(self, test: Formula, unknown: Formula) -> float:
        if test.kind not in RELATIONS:
            raise NotLinear
        weights = dict(zip(test.parts, map(float, test.weights), strict=True))
        own = weights.pop(unknown)
        rest = _combined(
            *((self._sum(p), w) for p, w in weights.items()), ({_ONE: 1}, test.constant)
        )
        return max(map(abs, self._span(rest))) / abs(own) + 1

    def _span(self, total: Sum) -> tuple[float, float]:
        """The least and the greatest value of a sum."""
        least = most = total.get(_ONE, 0.0)
        for at, weight in total.items():
            if at != _ONE:
                low, high = self._ranges[at]
                least += weight * (low if weight > 0 else high)
                most += weight * (high if weight > 0 else low)
        return least, most

    # Quantities.

    def _sum(self, quantity: Quantity) -> Sum:
        """A quantity, or a condition as 0 or 1."""
        if type(quantity) is not Formula:
            return {_ONE: float(quantity)}
        if quantity not in self._sums:
            self._sums[quantity] = self._new_sum(quantity)
        return self._sums[quantity]

    def _new_sum(self, node: Formula) -> Sum:
        if node.kind == FLAG:
            return self._column(0, 1, True)
        if node.kind == "sum":
            return self._weighted(node.parts, node.weights, node.constant)
        if node.kind in CONDITIONS and node.parts:
            holds, fails = self._switch(node, True), self._switch(node, False)
            self._rows.append(_combined((holds, 1), (fails, 1), ({_ONE: -1}, 1)))
            return holds
        factors = sorted(node.parts, key=lambda part: part.kind not in CONDITIONS)
        if node.kind != "*" or factors[0].kind not in CONDITIONS:
            raise NotLinear
        on, amount = map(self._sum, factors)
        low, high = self._span(amount)
        product = self._column(min(low, 0), max(high, 0), False)
        off = _combined(({_ONE: 1}, 1), (on, -1))
        for sign in (1, -1):
            self._when(on, _combined((product, sign), (amount, -sign)))
            self._when(off, _combined((product, sign)))
        return product

    def _weighted(self, parts: Sequence[Any], weights: Sequence[Any], constant: Any) -> Sum:
        return _combined(*zip(map(self._sum, parts), weights, strict=True), ({_ONE: 1}, constant))

    # Conditions.

    def _switch(self, condition: Formula, truth: bool) -> Sum:
        """A sum of 0 or 1 that, at 1, makes a condition have a truth value."""
        if condition.kind == "not":
            return self._switch(condition.parts[0], not truth)
        if not condition.parts:
            flag = self._sum(condition)
            return flag if truth else _combined(({_ONE: 1}, 1), (flag, -1))
        if (condition, truth) not in self._switches:
            self._switches[condition, truth] = on = self._column(0, 1, True)
            for need in _conjuncts(condition, truth):
                self._force(*need, on)
        return self._switches[condition, truth]

    def _force(self, condition: Condition, truth: bool, on: Sum) -> None:
        """Where `on` is 1, make one of the `_conjuncts` of a condition have a truth value."""
        if type(condition) is bool:
            self._when(on, {_ONE: -1.0 * (condition != truth)})
        elif condition.kind in (">=", ">"):
            weights, constant = _at_least_0(condition, truth, self._margin)
            self._when(on, self._weighted(condition.parts, weights, constant))
        else:
            ways = _disjuncts(condition, truth)
            self._rows.append(_combined(*((self._switch(*way), 1) for way in ways), (on, -1)))

    def _when(self, on: Sum, total: Sum) -> None:
        """Where `on` is 1, make a sum at least 0."""
        if (least := self._span(total)[0]) < 0:
            self._rows.append(_combined((total, 1), (on, least), ({_ONE: -least}, 1)))


def _combined(*summands: tuple[Mapping[int, float], Any]) -> Sum:
    found: Sum = defaultdict(float)
    for total, factor in summands:
        for at, weight in total.items():
            found[at] += weight * float(factor)
    return found


def _conjuncts(condition: Condition, truth: bool) -> Iterator[tuple[Condition, bool]]:
    """The conditions, each with a truth value, that together give a condition a truth value."""
    kind = getattr(condition, "kind", None)
    if kind == "not":
        yield from _conjuncts(condition.parts[0], not truth)
    elif kind == ("and" if truth else "or"):
        yield from (need for part in condition.parts for need in _conjuncts(part, truth))
    elif kind == "=" and truth:
        yield from ((_as(">=", condition), True), (_as(">", condition), False))
    else:
        yield condition, truth


def _disjuncts(condition: Formula, truth: bool) -> list[tuple[Formula, bool]]:
    if condition.kind == "=":
        return [(_as(">", condition), True), (_as(">=", condition), False)]
    return [(part, truth) for part in condition.parts or [condition]]


def _as(sign: str, test: Formula) -> Formula:
    return Formula(sign, test.parts, test.weights, test.constant)


def _is_bound(test: Condition) -> bool:
    is_order = type(test) is Formula and test.kind in (">=", ">")
    return is_order and len(test.parts) == 1 and test.parts[0].kind in (INTEGER, REAL)


def _at_least_0(test: Formula, truth: bool, margin: float) -> tuple[list[Any], Any]:
    """The weights and constant of a sum that is at least 0 if a comparison has a truth value."""
    sign, is_strict = 1 if truth else -1, (test.kind == ">") == truth
    weights, constant = [sign * weight for weight in test.weights], sign * test.constant
    if all(map(is_whole, test.parts)):  # The sum moves in steps, so the constant can be rounded.
        numerators, denominators = zip(
            *((w.numerator, w.denominator) for w in weights), strict=True
        )
        step = Rational(gcd(*numerators), lcm(*denominators))
        constant = step * (ceil(constant / step) - 1 if is_strict else floor(constant / step))
    elif is_strict:
        margin = margin or 1e-9
    size = Rational(max(map(abs, weights)))
    slack = margin * (abs(constant) / size + 1) if weights[1:] else 0
    return [weight / size for weight in weights], constant / size - slack
