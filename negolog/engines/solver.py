"""Solving a ground program many times, under assumptions.

A search that is cut short raises `LimitError`, so `None` and `False` always mean "there is none".
"""

import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import clingo

from negolog.engines.program import FALSE, TRUE, Program
from negolog.errors import LimitError
from negolog.limits import DEFAULT_LIMITS, Limits

HIGHEST_LEVEL = 32_000
"""clingo keeps a heuristic's level in 16 bits, and gives wrong optima beyond that."""

_QUICK_CONFLICTS = "200"
_UNMERGED = "--eq=0"
"""When clingo 5.8 merges equivalent atoms, it can give a model that is not stable: see
`test_a_long_cycle_of_rules_does_not_support_itself`."""

Costs = Sequence[Sequence[tuple[int, int]]]
"""Sums of (literal, weight) to minimise, the most important first."""


class Ranking(NamedTuple):
    """Atoms to do without, as stages: each has its switch and its atoms, the last-ranked first."""

    stages: tuple[tuple[int, tuple[int, ...]], ...]


class Solver:
    """One clingo solver. It keeps what it learns, and is for one thread at a time.

    A model is given as the members of `watch` that are true in it, because reading is the
    dear part of a small solve.
    """

    def __init__(
        self, program: Program, limits: Limits = DEFAULT_LIMITS, options: Sequence[str] = ()
    ) -> None:
        self.limits = limits
        self.solves = 0
        self._control = clingo.Control(["--warn=none", "--models=1", _UNMERGED, *options])
        self._settings: Any = self._control.configuration.solve
        self._control.enable_cleanup = False
        self.core: list[int] = []
        """Assumptions that sufficed to make the last solve fail."""
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "program.aspif")
            # The constraint forbids nothing. It mentions the last named atom, for `_fence`.
            last = max(program.atoms.values(), default=TRUE)
            lines = [
                "asp 1 0 0",
                f"1 0 1 {TRUE} 0 0",
                f"1 0 0 0 2 {last} {-last}",
                program.statements,
            ]
            file.write_bytes(
                "\n".join([*filter(None, lines), "0\n"]).replace("\n\n", "\n").encode()
            )
            self._control.load_aspif([str(file)])
        self._fence()

    def satisfiable(self, assumptions: Iterable[int] = ()) -> bool:
        """Whether some model holds all the assumptions."""
        return self.model(assumptions) is not None

    def model(self, assumptions: Iterable[int] = (), watch: Iterable[int] = ()) -> set[int] | None:
        """Some model that holds all the assumptions."""
        found = self._solve(assumptions, list(watch))
        return found[-1] if found else None

    def some_models(
        self, most: int, assumptions: Iterable[int], watch: Iterable[int]
    ) -> list[set[int]]:
        """Up to `most` models that hold all the assumptions."""
        with self._configured(models=str(most)):
            return self._solve(assumptions, list(watch))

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
        """Suspects that no model holds together with `fixed`, none of which can be left out.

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
        with self._control.backend() as backend:
            for rank, level in enumerate(costs):
                backend.add_minimize(-rank, level)
        try:
            with self._configured(models="0" if costs else "1"):
                found = self._solve(assumptions, list(watch), last_only=True)
        finally:
            self._control.remove_minimize()
        return found[-1] if found else None

    def ranking(self, atoms: Sequence[int]) -> Ranking:
        """Prepare `least` for literals in rank order. The solver needs `--heuristic=Domain`."""
        worst_first = [atom for atom in dict.fromkeys(reversed(atoms)) if abs(atom) != TRUE]
        stages = []
        for start in range(0, len(worst_first), HIGHEST_LEVEL):
            switch, stage = self.switch(), worst_first[start : start + HIGHEST_LEVEL]
            with self._control.backend() as backend:
                for level, atom in enumerate(reversed(stage), 1):
                    value = clingo.HeuristicType.False_ if atom > 0 else clingo.HeuristicType.True_
                    backend.add_heuristic(abs(atom), value, level, level, [switch])
            self.assign(switch, False)
            stages.append((switch, tuple(stage)))
        return Ranking(tuple(stages))

    def least(self, ranking: Ranking, assumptions: Iterable[int] = ()) -> list[int] | None:
        """Do without the last-ranked atom if a model can, then the one before, and so on.

        The result is each ranked atom or its negation, ready to be assumed.
        """
        given = list(assumptions)
        settled: list[int] = []
        if not ranking.stages and not self.satisfiable(given):
            return None
        for switch, stage in ranking.stages:
            self.assign(switch, True)
            try:
                true = self.model([*given, *settled], stage)
            finally:
                self.assign(switch, False)
            if true is None:
                return None
            settled += [atom if atom in true else -atom for atom in stage]
        return settled

    def most(self, wanted: Sequence[int], assumptions: Sequence[int]) -> list[int] | None:
        """Keep the first wanted literal if a model can, then the next, and so on."""
        possible = [literal for literal in wanted if literal != FALSE]
        if self.satisfiable([*assumptions, *possible]):
            return possible
        ranking = self.ranking([-literal for literal in reversed(possible)])
        settled = self.least(ranking, assumptions)
        for switch, _ in ranking.stages:
            self.release(switch)
        return None if settled is None else sorted({*settled} & {*possible})

    def steer(self, ranking: Ranking) -> None:
        """From now on, try first the models that do without the last-ranked atoms."""
        for switch, _ in ranking.stages[:1]:
            self.assign(switch, True)

    def models(self, assumptions: Iterable[int], watch: Iterable[int]) -> Iterator[set[int]]:
        """Every model, lazily. The solver is busy until the iterator ends or is closed."""
        watched = list(watch)
        with (
            self._configured(models="0"),
            self._control.solve(list(assumptions), yield_=True, async_=True) as handle,
        ):
            while True:
                handle.resume()
                self._wait(handle)
                if (model := handle.model()) is None:
                    return
                yield set(filter(model.is_true, watched))

    def forbid(self, literals: Sequence[int]) -> None:
        """From now on, allow no model that holds all these literals."""
        with self._control.backend() as backend:
            backend.add_rule([], literals)

    def any_of(self, literals: Iterable[int]) -> int:
        """A new atom that holds when one of the literals does."""
        with self._control.backend() as backend:
            atom: int = backend.add_atom()
            for literal in literals:
                backend.add_rule([atom], [literal])
        self._fence()
        return atom

    def switch(self) -> int:
        """A new atom that is free, for rules that apply only when it is assumed."""
        with self._control.backend() as backend:
            atom: int = backend.add_atom()
            backend.add_external(atom, clingo.TruthValue.Free)
            return atom

    def release(self, switch: int) -> None:
        """Make a switch false for good, which drops the rules that need it."""
        self._control.release_external(switch)

    def assign(self, external: int, value: bool | None) -> None:
        """Set an `#external` atom until further notice; None leaves it to the solver."""
        self._control.assign_external(external, value)

    def _fence(self) -> None:
        """Declare an atom above all others, which makes the solver count every one below it.

        It drops a rule that cannot apply, and would then take the head's number for an atom of its
        own. See `test_the_head_of_a_rule_that_cannot_apply_is_false`.
        """
        with self._control.backend() as backend:
            backend.add_external(backend.add_atom(), clingo.TruthValue.Release)

    def _in_core(self, suspects: Sequence[int]) -> list[int]:
        core = set(self.core)
        return [suspect for suspect in dict.fromkeys(suspects) if suspect in core]

    def _solve(
        self, assumptions: Iterable[int], watch: list[int], last_only: bool = False
    ) -> list[set[int]]:
        given = list(assumptions)
        if FALSE in given:
            self.core = [FALSE]
            return []
        self.solves += 1
        # Most solves are over at once, and the thread that a timeout needs would cost six of them.
        self._settings.solve_limit = _QUICK_CONFLICTS
        try:
            found = self._search(given, watch, last_only, patient=False)
        finally:
            self._settings.solve_limit = "umax"
        if found is None and (found := self._search(given, watch, last_only, patient=True)) is None:
            raise LimitError("the solver was interrupted before it had an answer.")
        return found

    def _search(
        self, given: list[int], watch: list[int], last_only: bool, patient: bool
    ) -> list[set[int]] | None:
        """The models that the settings ask for, or None if the search stopped short of them."""
        found: list[set[int]] = []

        def read(model: clingo.Model) -> None:
            found.append(set(filter(model.is_true, watch)))

        on_model = None if last_only else read
        handle: Any = self._control.solve(given, on_model, yield_=not patient, async_=patient)
        with handle:
            if patient:
                self._wait(handle)
            else:
                for _ in handle:
                    pass
            result = handle.get()
            if result.unsatisfiable:
                self.core = list(handle.core())
            elif last_only and (last := handle.last()) is not None:
                read(last)
        return found if result.exhausted or len(found) == int(self._settings.models) > 0 else None

    def _wait(self, handle: clingo.SolveHandle) -> None:
        """Wait in short steps, so that Ctrl-C is seen."""
        deadline = time.monotonic() + self.limits.solving_seconds
        while not handle.wait(min(0.05, self.limits.solving_seconds)):
            if time.monotonic() > deadline:
                raise LimitError(
                    f"the search took over {self.limits.solving_seconds:g} seconds, so the answer "
                    "is unknown. " + self.limits.way_out("solving_seconds")
                )

    @contextmanager
    def _configured(self, models: str) -> Iterator[None]:
        self._settings.models = models
        try:
            yield
        finally:
            self._settings.models = "1"
