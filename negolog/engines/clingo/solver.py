"""Solving a ground program many times, under assumptions.

A search that is cut short raises `LimitError`, so `None` and `False` always mean "there is none".
"""

import os
import re
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from negolog.engines.clingo.control import (
    EXTERNAL_VALUES,
    RELEASED,
    Control,
    Costs,
    Statement,
    avoidance,
    external,
    minimizing,
    rule,
)
from negolog.engines.clingo.program import FALSE, TRUE, Program
from negolog.errors import LimitError
from negolog.limits import DEFAULT_LIMITS, Limits

HIGHEST_LEVEL = 32_000
"""clingo keeps a heuristic's level in 16 bits, and gives wrong optima beyond that."""

_UNMERGED = "--eq=0"
"""When clingo 5.8 merges equivalent atoms, it can give a model that is not stable: see
`test_a_long_cycle_of_rules_does_not_support_itself`."""


_REMEMBERED = 8


class _Answer(NamedTuple):
    """What a solve found under some assumptions, while some externals were held true."""

    held: frozenset[int]
    assumed: frozenset[int]
    core: list[int] | None
    """None if there was a model."""


class PreferenceStages(NamedTuple):
    """A ranking of atoms to make false, split into stages that fit clingo's heuristic levels.

    Each stage has the switch that turns its heuristics on, and its atoms, the last-ranked first.
    """

    stages: tuple[tuple[int, tuple[int, ...]], ...]


class Solver:
    """One incremental clingo solver. Threads must share it under `lock`.

    A model is given as the members of `watch` that are true in it, because reading a whole model is
    the costly part of a small solve.

    Whatever is added is also kept as data, and after Ctrl-C or any other exception clingo's state
    is built again from that. So each call is all or nothing. A query of several calls is too, if
    each rule that it adds needs a `switch` of its own, and it sets externals with `hold`.
    """

    def __init__(
        self, program: Program, limits: Limits = DEFAULT_LIMITS, options: Sequence[str] = ()
    ) -> None:
        self.limits = limits
        self.solves = 0
        self.core: list[int] = []
        """Assumptions that sufficed to make the last solve fail."""
        self._program, self._options = program, ["--warn=none", _UNMERGED, *options]
        self._added: dict[int, list[Statement]] = {TRUE: []}
        """The added statements, under the switch that they depend on or else under `TRUE`."""
        self._values: dict[int, int] = {}
        self._held: frozenset[int] = frozenset()
        self._recent: deque[_Answer] = deque(maxlen=_REMEMBERED)
        """The latest answers, since the last change to the program."""
        self._last_atom = TRUE
        self._locks: dict[int, threading.RLock] = {}
        self._control = self._built()

    @property
    def lock(self) -> "threading.RLock":
        """The lock that threads sharing the solver hold for a query. A fork gets a new one."""
        return self._locks.setdefault(os.getpid(), threading.RLock())

    def satisfiable(self, assumptions: Iterable[int] = ()) -> bool:
        """Whether some model holds all the assumptions.

        One move asks much the same again and again, and each solve walks the whole program. So a
        recent answer is used where it decides the question.
        """
        given = list(assumptions)
        asked = frozenset(given)
        for held, assumed, core in self._recent:
            if core is None and asked <= assumed and held == self._held:
                return True
            if core is not None and asked == assumed and held == self._held:
                self.core = core
                return False
        return self.model(given) is not None

    def model(self, assumptions: Iterable[int] = (), watch: Iterable[int] = ()) -> set[int] | None:
        """Some model that holds all the assumptions."""
        found = self._solve(assumptions, watch)
        return found[-1] if found else None

    def some_models(
        self, most: int, assumptions: Iterable[int], watch: Iterable[int]
    ) -> list[set[int]]:
        """Up to `most` models that hold all the assumptions."""
        return self._solve(assumptions, watch, most)

    def consequences(self, assumptions: Iterable[int], watch: Iterable[int]) -> set[int] | None:
        """The members of `watch` that hold in every model, or None if there is no model."""
        given = list(assumptions)
        common = self.model(given, watch)
        while common:
            switch = self.switch()
            self.forbid([switch, *common])
            other = self.model([*given, switch], common)
            self.release(switch)
            if other is None:
                break
            common = other
        return common

    def minimal_core(self, fixed: Sequence[int], suspects: Sequence[int]) -> list[int] | None:
        """A minimal subset of `suspects` that is unsatisfiable together with `fixed`.

        None if some model holds them all. Earlier suspects are dropped first.
        """
        if self.satisfiable([*fixed, *suspects]):
            return None
        needed: list[int] = []
        left = self._in_core(suspects)
        while left:
            suspect, *left = left
            if self.satisfiable([*fixed, *needed, *left]):
                needed.append(suspect)
            else:
                left = self._in_core(left)
        return needed

    def optimum(
        self, costs: Costs, assumptions: Iterable[int] = (), watch: Iterable[int] = ()
    ) -> set[int] | None:
        """A model of least cost, proved so. Each sum of weights must stay within 32 bits."""
        found = self._solve(assumptions, watch, 0 if costs else 1, costs)
        return found[-1] if found else None

    def ranking(self, atoms: Sequence[int]) -> PreferenceStages:
        """Prepare `least` for literals in rank order. The solver needs `--heuristic=Domain`."""
        worst_first = [atom for atom in dict.fromkeys(reversed(atoms)) if abs(atom) != TRUE]
        stages = []
        for start in range(0, len(worst_first), HIGHEST_LEVEL):
            switch, stage = self.switch(), worst_first[start : start + HIGHEST_LEVEL]
            levels = enumerate(reversed(stage), 1)
            self._add(switch, [avoidance(atom, level, switch) for level, atom in levels])
            self.assign(switch, False)
            stages.append((switch, tuple(stage)))
        return PreferenceStages(tuple(stages))

    def least(self, ranking: PreferenceStages, assumptions: Iterable[int] = ()) -> list[int] | None:
        """The lexicographically least model: the last-ranked atom false if possible, and so on.

        The result is each ranked atom or its negation, ready to be assumed.
        """
        given = list(assumptions)
        settled: list[int] = []
        if not ranking.stages and not self.satisfiable(given):
            return None
        for switch, stage in ranking.stages:
            if not (found := self._solve([*given, *settled], stage, heuristic=switch)):
                return None
            settled += [atom if atom in found[0] else -atom for atom in stage]
        return settled

    def most(self, wanted: Sequence[int], assumptions: Sequence[int]) -> list[int] | None:
        """The `wanted` literals that can hold together, chosen greedily in order of priority."""
        possible = [literal for literal in wanted if literal != FALSE]
        if self.satisfiable([*assumptions, *possible]):
            return possible
        ranking = self.ranking([-literal for literal in reversed(possible)])
        settled = self.least(ranking, assumptions)
        for switch, _ in ranking.stages:
            self.release(switch)
        return None if settled is None else sorted({*settled} & {*possible})

    def steer(self, ranking: PreferenceStages) -> None:
        """Make later searches try the ranked atoms as false, the last-ranked first."""
        for switch, _ in ranking.stages[:1]:
            self.assign(switch, True)

    def models(self, assumptions: Iterable[int], watch: Iterable[int]) -> Iterator[set[int]]:
        """Every model, lazily. Using the solver before the iterator ends loads a second one."""
        return self._search(assumptions, watch, 0, (), self._held, self.limits)

    def forbid(self, literals: Sequence[int]) -> None:
        """From now on, allow no model that holds all these literals."""
        switch = literals[0] if literals and literals[0] in self._added else TRUE
        self._add(switch, [rule((), literals)])

    def minimize(self, costs: Costs) -> None:
        """From now on, let each of `models` be better than the one before."""
        self._add(TRUE, minimizing(costs))

    def any_of(self, literals: Iterable[int]) -> int:
        """A new atom that holds when one of the literals does."""
        atom = self._new_atom()
        rules = [rule((atom,), (literal,)) for literal in literals]
        self._add(TRUE, [*rules, _fence(self._new_atom())])
        return atom

    def switch(self) -> int:
        """A new atom that is free, for rules that apply only when it is assumed."""
        atom = self._new_atom()
        self._add(atom, [external(atom, EXTERNAL_VALUES[None])])
        return atom

    def release(self, switch: int) -> None:
        """Make a switch false for good, which drops the rules that need it."""
        self._set(switch, RELEASED)
        self._added.pop(switch, None)

    def assign(self, external: int, value: bool | None) -> None:
        """Set an `#external` atom until further notice; None leaves it to the solver."""
        self._set(external, EXTERNAL_VALUES[value])

    def hold(self, externals: frozenset[int]) -> None:
        """Make these `#external` atoms true, in place of those of the last call."""
        self._held = externals

    def _in_core(self, suspects: Sequence[int]) -> list[int]:
        core = set(self.core)
        return [suspect for suspect in dict.fromkeys(suspects) if suspect in core]

    def _solve(
        self,
        assumptions: Iterable[int],
        watch: Iterable[int],
        most: int = 1,
        costs: Costs = (),
        heuristic: int | None = None,
    ) -> list[set[int]]:
        given, watched = list(assumptions), list(watch)
        if FALSE in given:
            self.core = [FALSE]
            return []
        self.solves += 1
        held = self._held | {heuristic} if heuristic else self._held
        # Try first without a timeout, whose thread would cost as much as six typical solves.
        for limits in (None, self.limits):
            found = list(self._search(given, watched, most, costs, held, limits))
            if self._control.complete:
                if self._control.core is not None:
                    self.core = self._control.core
                answer = _Answer(self._held, frozenset(given), None if found else self.core)
                self._recent.appendleft(answer)
                return found
        raise LimitError("the solver was interrupted before it had an answer.")

    def _search(
        self,
        assumptions: Iterable[int],
        watch: Iterable[int],
        most: int,
        costs: Costs,
        held: frozenset[int],
        limits: Limits | None,
    ) -> Iterator[set[int]]:
        control = self._take()
        control.hold(held)
        control.minimize(costs)
        try:
            yield from control.search(list(assumptions), list(watch), most, limits)
        except LimitError:
            control.in_use = False  # It stopped in good order, and keeps what it has learnt.
            raise
        control.in_use = False

    def _new_atom(self) -> int:
        control = self._take()
        self._last_atom = control.new_atom()
        control.in_use = False
        return self._last_atom

    def _add(self, switch: int, statements: list[Statement]) -> None:
        self._recent.clear()
        control = self._take()
        self._added.setdefault(switch, []).extend(statements)
        control.add(statements)
        control.in_use = False

    def _set(self, atom: int, value: int) -> None:
        if self._values.get(atom) != RELEASED:
            self._recent.clear()
            control = self._take()
            self._values[atom] = value
            control.hold(self._held)  # Or switching a heuristic off would undo this.
            control.add([external(atom, value)])
            control.in_use = False

    def _take(self) -> Control:
        """The control, marked as in use. Unless the caller clears that mark, it is rebuilt."""
        if self._control.in_use or self._control.abandoned:
            self._control = self._built()
        self._control.in_use = True
        return self._control

    def _built(self) -> Control:
        # The constraint forbids nothing. It mentions the last named atom, for `_fence`.
        named = max(self._program.atoms.values(), default=TRUE)
        start = f"asp 1 0 0\n1 0 1 {TRUE} 0 0\n1 0 0 0 2 {named} {-named}"
        aspif = re.sub("\n\n+", "\n", f"{start}\n{self._program.statements}\n0\n")
        control = Control(aspif.encode(), self._options)
        while (fence := control.new_atom()) <= self._last_atom:
            pass
        values = (external(atom, value) for atom, value in self._values.items())
        control.add([*chain.from_iterable(self._added.values()), *values, _fence(fence)])
        return control


def _fence(atom: int) -> Statement:
    """Declare an atom above all others, which makes clingo reserve every number below it.

    clingo drops a rule that cannot apply, and would then reuse the head's number for an atom of its
    own. See `test_the_head_of_a_rule_that_cannot_apply_is_false`.
    """
    return external(atom, RELEASED)
