"""Conditions and their ground rules, as a program for clasp.

A comparison that only counts conditions becomes a weight rule. Any other is *opaque*: it gets a
free atom, and a model counts only if that atom has the value which the comparison has in it.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from negolog.engines.clingo.program import FALSE, TRUE, GroundRule, Program
from negolog.engines.clingo.solver import Solver
from negolog.engines.deadline import Deadline
from negolog.language.formulas import (
    ATOM,
    CONDITIONS,
    FLAG,
    Condition,
    Formula,
    Implication,
    formulas_in,
    substituted,
    whole_weights,
)
from negolog.limits import Limits

Weighted = list[tuple[int, int]]
"""Literals, each with its weight."""


class Encoding:
    """A ground program that is being written from formulas."""

    def __init__(self, limits: Limits, implications: Iterable[Implication] = ()) -> None:
        self.limits = limits
        self.unknowns: dict[Formula, int] = {}
        """The literal of each flag and atom."""
        self.opaque: dict[Formula, int] = {}
        self._lines: list[str] = []
        self._last_atom = TRUE
        self._literals: dict[Formula, int] = {}
        self._group_of: dict[Formula, Sequence[Formula]] = {}
        self._solver: tuple[tuple[int, Sequence[str]], Solver] | None = None
        self.include(implications)

    def copy(self) -> "Encoding":
        """A copy that can be added to apart."""
        copy = Encoding(self.limits)
        copy.unknowns, copy.opaque = dict(self.unknowns), dict(self.opaque)
        copy._lines = ["\n".join(self._lines)] if self._lines else []
        copy._last_atom = self._last_atom
        copy._literals, copy._group_of = dict(self._literals), dict(self._group_of)
        return copy

    def include(self, implications: Iterable[Implication]) -> None:
        """Add ground rules."""
        for heads, body, choice in implications:
            self._add(GroundRule(tuple(map(self.literal, heads)), (self.literal(body),), choice))

    def require_one(self, flags: Sequence[Formula]) -> None:
        """Require exactly one of some flags to hold."""
        literals = tuple(map(self.literal, flags))
        self._add(GroundRule((), tuple(-literal for literal in literals)))
        self._add(GroundRule((), literals, weights=(1,) * len(literals), bound=2))
        self._group_of |= dict.fromkeys(flags, flags)

    def forbid(self, condition: Condition) -> None:
        """Allow no model in which a condition holds."""
        for case in _parts(condition, "or"):
            self._add(GroundRule((), tuple(map(self.literal, _parts(case, "and")))))

    def literal(self, condition: Condition) -> int:
        """The literal that holds just when a condition does."""
        if type(condition) is bool:
            return TRUE if condition else FALSE
        if condition not in self._literals:
            for node in formulas_in([condition], besides=self._literals):
                self._literals[node] = self._defined(node) if node.kind in CONDITIONS else FALSE
        return self._literals[condition]

    def weighted(self, weights: Mapping[Condition, int]) -> tuple[Weighted, int]:
        """A sum over conditions as literals with positive weights, and a constant.

        Where exactly one of some flags holds, they get a literal for each step from one weight to
        the next. Ruling out the lighter flags then raises the solver's bound on the sum.
        """
        found, constant = list[tuple[int, int]](), 0
        groups = {id(own): own for c in weights if (own := self._group_of.get(c))}
        for group in groups.values():
            levels: dict[int, list[int]] = defaultdict(list)
            for flag in group:
                levels[weights.get(flag, 0)].append(self.literal(flag))
            constant += min(levels)
            lighter: list[int] = []
            for level, higher in pairwise(sorted(levels)):
                lighter = [self._any([*lighter, *levels[level]])]
                found.append((-lighter[0], higher - level))
        for condition, weight in weights.items():
            if type(condition) is bool:
                constant += condition * weight
            elif condition not in self._group_of:
                literal = self.literal(condition)
                found.append((literal if weight > 0 else self._not(literal), abs(weight)))
                constant += min(weight, 0)
        return found, constant

    def reaches(self, weights: Mapping[Condition, int], bound: int) -> Formula:
        """A condition, for this program alone, that the weights of what holds reach a bound."""
        summands, constant = self.weighted(weights)
        self._literals[condition := Formula(ATOM)] = self._at_least(bound - constant, summands)
        return condition

    # Solving.

    def solver(self, options: Sequence[str] = ()) -> Solver:
        """A solver for the program as it stands."""
        state = len(self._lines), options
        if self._solver is None or self._solver[0] != state:
            program = Program("\n".join(self._lines), {"last": self._last_atom})
            self._solver = state, Solver(program, self.limits, options)
        return self._solver[1]

    def model(
        self,
        conditions: Iterable[Condition] = (),
        costs: Sequence[Weighted] = (),
        options: Sequence[str] = (),
    ) -> dict[Formula, bool] | None:
        """The value of each unknown in an answer set that meets some conditions at least cost."""
        assumed, deadline = list(map(self.literal, conditions)), Deadline(self.limits)
        solver, watched = self.solver(options), [*self.unknowns.values(), *self.opaque.values()]
        while (true := solver.optimum(list(filter(None, costs)), assumed, watched)) is not None:
            values = {unknown: literal in true for unknown, literal in self.unknowns.items()}
            outcomes = zip(self.opaque.items(), substituted([*self.opaque], values), strict=True)
            wrong = [(test, own) for (test, own), holds in outcomes if holds != (own in true)]
            if not wrong:
                return values
            deadline.check()
            for test, own in wrong:
                read = (self.unknowns[n] for n in formulas_in([test]) if n in self.unknowns)
                solver.forbid([on if on in true else -on for on in (own, *read)])
        return None

    # Definitions.

    def _defined(self, node: Formula) -> int:
        parts = [self._literals[part] for part in node.parts]
        match node.kind:
            case "not":
                return self._not(parts[0])
            case "and":
                return self._atom(parts)
            case "or":
                return self._any(parts)
        if node.kind == ATOM:
            self.unknowns[node] = atom = self._atom()
            return atom
        if node.kind == FLAG or (scaled := whole_weights(node)) is None:
            (self.unknowns if node.kind == FLAG else self.opaque)[node] = atom = self._atom()
            self._add(GroundRule((atom,), (), choice=True))
            return atom
        summands, constant = self.weighted(dict(zip(node.parts, scaled[0], strict=True)))
        least = -(constant + scaled[1])
        if node.kind == "=":
            return self._atom(
                [self._at_least(least, summands), -self._at_least(least + 1, summands)]
            )
        return self._at_least(least + (node.kind == ">"), summands)

    def _atom(self, *bodies: Sequence[int]) -> int:
        self._last_atom += 1
        for body in bodies:
            self._add(GroundRule((self._last_atom,), tuple(body)))
        return self._last_atom

    def _not(self, literal: int) -> int:
        return -literal if literal > 0 else -self._atom([literal])

    def _any(self, literals: Iterable[int]) -> int:
        return self._atom(*([literal] for literal in literals))

    def _at_least(self, bound: int, summands: Weighted) -> int:
        body, weights = tuple(on for on, _ in summands), tuple(weight for _, weight in summands)
        within = max(0, min(bound, sum(weights) + 1))
        self._add(GroundRule((atom := self._atom(),), body, False, weights, within))
        return atom

    def _add(self, rule: GroundRule) -> None:
        self._lines.append(rule.aspif())


def _parts(condition: Condition, kind: str) -> list[Condition]:
    """The members of a disjunction or a conjunction; otherwise the condition alone."""
    return list(condition.parts) if getattr(condition, "kind", "") == kind else [condition]
