"""A portfolio: several encodings of one problem, which share the processor by taking turns.

A hard search can take a hundred times longer under one encoding than under another, and nothing
tells beforehand which. Only one solver runs at a time, and none between calls, so Ctrl-C leaves
nothing to clean up.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from negolog.engines.clingo.program import Program
from negolog.engines.clingo.solver import Solver
from negolog.engines.clock import processor_time
from negolog.engines.deadline import Deadline
from negolog.errors import LimitError

_SHORTEST_TURN = 0.1
_TURN_SHARE = 0.25
"""Turns grow with the time that a method has had, since each one restarts its search."""


class Method(NamedTuple):
    """A program, which is not made until its first turn, and clingo's options for it."""

    program: Callable[[], Program]
    options: Sequence[str] = ()
    wait: float = 0
    """The seconds that each other method may use before this one gets its first turn."""
    share: float = 1
    """Its processor time from then on, relative to that of the others."""


class Portfolio:
    """Methods whose programs give their atoms the same names. Any of them may give an answer.

    The one that has used the least of its share goes next, and keeps what it has learnt.
    """

    def __init__(self, methods: Sequence[Method], deadline: Deadline) -> None:
        self._entrants = list(map(_Entrant, methods))
        self._deadline = deadline

    def model(
        self, watch: Iterable[str], true: Iterable[str] = (), false: Iterable[str] = ()
    ) -> list[str] | None:
        """The watched atoms of some model in which these atoms are true, and those false."""
        watch, true, false = list(watch), list(true), list(false)
        while True:
            left = self._deadline.check()
            entrant = min(self._entrants, key=lambda entrant: entrant.seconds)
            turn = min(left, max(_SHORTEST_TURN, _TURN_SHARE * entrant.seconds * entrant.share))
            start = processor_time()
            try:
                program, solver = entrant.ready(self._deadline)
            except LimitError:  # Its program is too large to ground, but another may do.
                self._entrants.remove(entrant)
                if self._entrants:
                    continue
                raise
            solver.limits = self._deadline.limits._replace(solving_seconds=turn)
            try:
                with suppress(LimitError):
                    found = solver.model(_literals(program, true, false), _literals(program, watch))
                    return None if found is None else [n for n in watch if program[n] in found]
            finally:
                entrant.seconds += (processor_time() - start) / entrant.share

    def models(self, watch: Iterable[str]) -> Iterator[list[str]]:
        """The watched atoms of every model of the first method, lazily."""
        program, solver = self._entrants[0].ready(self._deadline)
        solver.limits = self._deadline.limits
        names = {program[name]: name for name in watch}
        for found in solver.models((), names):
            yield [names[atom] for atom in found]

    def forbid(self, true: Iterable[str] = (), false: Iterable[str] = ()) -> None:
        """From now on, allow no model in which all these atoms are true, and all those false."""
        constraint = list(true), list(false)
        for entrant in self._entrants:
            entrant.pending.append(constraint)


class _Entrant:
    """A method, with its solver and the time that it has had."""

    def __init__(self, method: Method) -> None:
        self._method, self.seconds, self.share = method, method.wait, method.share
        self._started: tuple[Program, Solver] | None = None
        self.pending: list[tuple[list[str], list[str]]] = []
        """The constraints that have been added since its last turn."""

    def ready(self, deadline: Deadline) -> tuple[Program, Solver]:
        if self._started is None:
            program = self._method.program()
            self._started = program, Solver(program, deadline.limits, self._method.options)
        program, solver = self._started
        for true, false in self.pending:
            solver.forbid(_literals(program, true, false))
        self.pending.clear()
        return self._started


def _literals(program: Program, true: Iterable[str], false: Iterable[str] = ()) -> list[int]:
    return [program[name] for name in true] + [-program[name] for name in false]
