"""A ground program that is put together for one question, from copies of others and new rules."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise

from negolog.engines.caching import cached_property
from negolog.engines.program import TRUE, GroundRule, Program
from negolog.engines.solver import Solver
from negolog.limits import Limits

Weighted = list[tuple[int, int]]
"""Literals, each with its weight."""


class Part:
    """A ground program that can be copied into an `Extension`."""

    def __init__(self, program: Program) -> None:
        self.program = program

    @cached_property
    def rules(self) -> list[GroundRule]:
        """Its rules."""
        return list(self.program.rules())

    @cached_property
    def top(self) -> int:
        """Its greatest atom."""
        return max((abs(a) for rule in self.rules for a in rule.head + rule.body), default=TRUE)


class Extension:
    """Ground rules, written as they come."""

    def __init__(self, top: int = TRUE) -> None:
        """New atoms are numbered from after `top`."""
        self._lines: list[str] = []
        self._top = top

    def add(self, rule: GroundRule) -> None:
        """Add a rule as it is."""
        self._lines.append(rule.aspif())

    def include(self, part: Part) -> Callable[[int], int]:
        """Add a copy of a program on atoms of its own. The result finds a literal in the copy."""
        shift = self._top - TRUE
        self._top += part.top - TRUE

        def moved(literal: int) -> int:
            if abs(literal) == TRUE:
                return literal
            return literal + shift if literal > 0 else literal - shift

        if shift:
            self._lines += [
                rule._replace(
                    head=tuple(map(moved, rule.head)), body=tuple(map(moved, rule.body))
                ).aspif()
                for rule in part.rules
            ]
        else:
            self._lines.append(part.program.statements)
        return moved

    def forbid(self, *body: int) -> None:
        """No model holds all these literals."""
        self._lines.append(f"1 0 0 0 {len(body)} {' '.join(map(str, body))}")

    def one_of(self, count: int) -> list[int]:
        """So many new atoms, exactly one of which holds."""
        atoms = [self._atom() for _ in range(count)]
        self.add(GroundRule(tuple(atoms), (), choice=True))
        self.forbid(*(-atom for atom in atoms))
        self.forbid(self.at_least(2, [(atom, 1) for atom in atoms]))
        return atoms

    def any_of(self, literals: Iterable[int]) -> int:
        """A new atom that holds when one of the literals does."""
        atom = self._atom()
        self._lines += [f"1 0 1 {atom} 0 1 {literal}" for literal in literals]
        return atom

    def at_least(self, bound: int, weighted: Sequence[tuple[int, int]]) -> int:
        """A new atom that holds when the weights, none negative, of true literals reach `bound`."""
        body, weights = tuple(zip(*weighted, strict=True)) or ((), ())
        self.add(GroundRule((self._atom(),), body, False, weights, bound))
        return self._top

    def ladder(self, weights: Mapping[int, int]) -> Weighted:
        """Rungs that add up to the weight of whichever one atom holds, less the least weight.

        Ruling out the lighter atoms then raises the solver's bound.
        """
        levels: dict[int, list[int]] = defaultdict(list)
        for atom, weight in weights.items():
            levels[weight].append(atom)
        rungs: Weighted = []
        lighter: list[int] = []
        for level, higher in pairwise(sorted(levels)):
            lighter = [self.any_of([*lighter, *levels[level]])]
            rungs.append((-lighter[0], higher - level))
        return rungs

    def statements(self) -> str:
        """The rules so far, as lines of aspif."""
        return "\n".join(filter(None, self._lines))

    def solver(
        self, limits: Limits, options: Sequence[str] = (), given: Iterable[int] = ()
    ) -> Solver:
        """A solver for the rules so far, in which the `given` literals always hold."""
        lines = [self.statements(), *(f"1 0 0 0 1 {-literal}" for literal in given)]
        return Solver(Program("\n".join(lines), {}), limits, options)

    def _atom(self) -> int:
        self._top += 1
        return self._top
