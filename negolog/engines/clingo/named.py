"""Solving by the names of atoms, so that no other layer handles the solver's numbers.

A *condition* is the name of an atom, or `no(name)` for its absence. An atom that the program lacks
is false. A model is given as the members of `watch` that hold in it.
"""

import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence

from negolog.engines.clingo.program import Condition, Program
from negolog.engines.clingo.program import no as no
from negolog.engines.clingo.solver import PreferenceStages, Solver
from negolog.limits import DEFAULT_LIMITS, Limits

Conditions = Iterable[Condition]
Cost = Mapping[Condition, int]
"""A sum to minimise: the weight of each condition that holds."""


class NamedSolver:
    """A `Solver` that takes and returns atoms' names. Threads must share it under `lock`."""

    def __init__(
        self, program: Program, limits: Limits = DEFAULT_LIMITS, options: Sequence[str] = ()
    ) -> None:
        self.program, self.numbered = program, Solver(program, limits, options)
        self._literals = program.literals
        self._asked: Sequence[Condition] = ()
        self._held: frozenset[str] = frozenset()
        self._rankings: dict[str, tuple[PreferenceStages, dict[int, Condition]]] = {}

    @property
    def lock(self) -> "threading.RLock":
        """The lock to hold for a whole query, if threads share the solver."""
        return self.numbered.lock

    @property
    def core(self) -> set[Condition]:
        """Conditions that sufficed to make the last `satisfiable` or `model` fail."""
        return self._among(self._asked, set(self.numbered.core))

    def satisfiable(self, conditions: Sequence[Condition] = ()) -> bool:
        """Whether some model meets all the conditions."""
        self._asked = conditions
        return self.numbered.satisfiable(self._literals(conditions))

    def model(
        self, conditions: Sequence[Condition] = (), watch: Conditions = ()
    ) -> set[Condition] | None:
        """Some model that meets all the conditions."""
        self._asked, watch = conditions, list(watch)
        true = self.numbered.model(self._literals(conditions), self._literals(watch))
        return None if true is None else self._among(watch, true)

    def models(
        self, conditions: Conditions, watch: Conditions, most: int = 0
    ) -> Iterator[set[Condition]]:
        """Up to `most` models or, lazily, all."""
        given, watched = self._literals(conditions), self._literals(watch := list(watch))
        found = (
            self.numbered.some_models(most, given, watched)
            if most
            else self.numbered.models(given, watched)
        )
        return (self._among(watch, true) for true in found)

    def improving(self, watch: Conditions) -> Iterator[set[Condition]]:
        """Ever better models by `#minimize`, lazily. The last is the best."""
        self.numbered.minimize(self.program.costs)
        return self.models((), watch)

    def consequences(self, conditions: Conditions, watch: Conditions) -> set[Condition] | None:
        """The members of `watch` that hold in every model, or None if there is no model."""
        watched = set(self._literals(watch := list(watch)))
        common = self.numbered.consequences(self._literals(conditions), watched)
        return None if common is None else self._among(watch, common)

    def minimal_core(
        self, fixed: Conditions, suspects: Sequence[Condition]
    ) -> list[Condition] | None:
        """A minimal subset of `suspects` that is unsatisfiable together with `fixed`.

        None if some model meets them all. Earlier suspects are dropped first.
        """
        core = self.numbered.minimal_core(
            self._literals(fixed), numbers := self._literals(suspects)
        )
        names = dict(zip(reversed(numbers), reversed(suspects), strict=True))
        return None if core is None else [names[on] for on in core]

    def optimum(
        self, conditions: Conditions = (), watch: Conditions = (), costs: Sequence[Cost] = ()
    ) -> set[Condition] | None:
        """A model that is best by `costs`, the most important first, and then by `#minimize`."""
        given = [
            list(zip(self._literals(cost), cost.values(), strict=True)) for cost in costs if cost
        ]
        watched = self._literals(watch := list(watch))
        true = self.numbered.optimum(
            [*given, *self.program.costs], self._literals(conditions), watched
        )
        return None if true is None else self._among(watch, true)

    def least(
        self, order: str, ranked: Conditions, conditions: Conditions
    ) -> list[Condition] | None:
        """The lexicographically least model: the last `ranked` atom false if possible, and so on.

        The result has each ranked atom or its negation. The solver needs `--heuristic=Domain`, and
        caches the ranking under the name `order`.
        """
        ranking, names = self._ranking(order, ranked)
        settled = self.numbered.least(ranking, self._literals(conditions))
        return None if settled is None else list(map(names.__getitem__, settled))

    def steer(self, order: str, ranked: Conditions) -> None:
        """Make later searches try the `ranked` atoms as false, the last-ranked first."""
        self.numbered.steer(self._ranking(order, ranked)[0])

    def most(self, wanted: Sequence[Condition], conditions: Conditions) -> list[Condition] | None:
        """The `wanted` conditions that can hold together, chosen greedily in the order given."""
        kept = self.numbered.most(self._literals(wanted), self._literals(conditions))
        return None if kept is None else sorted(self._among(wanted, set(kept)))

    def forbid(self, conditions: Conditions) -> None:
        """From now on, allow no model that meets all these conditions."""
        self.numbered.forbid(self._literals(conditions))

    def any_of(self, conditions: Conditions) -> Condition:
        """A new atom that holds when one of the conditions does."""
        return f"#{self.numbered.any_of(self._literals(conditions))}"

    def switch(self) -> Condition:
        """A new atom that is free, for rules that apply only when it is assumed."""
        return f"#{self.numbered.switch()}"

    def release(self, switch: Condition) -> None:
        """Make a switch false for good, which drops the rules that need it."""
        self.numbered.release(*self._literals([switch]))

    def hold(self, externals: frozenset[str]) -> None:
        """Make these `#external` atoms true, in place of those of the last call."""
        if externals is not self._held:
            self._held = frozenset([""])  # Matches nothing, in case the next call is interrupted.
            self.numbered.hold(frozenset(self._literals(externals)))
            self._held = externals

    def _ranking(
        self, order: str, ranked: Conditions
    ) -> tuple[PreferenceStages, dict[int, Condition]]:
        if order not in self._rankings:
            numbers = self._literals(ranked := list(ranked))
            names = dict(zip(numbers, ranked, strict=True))
            names |= {-on: no(name) for on, name in names.items()}
            self._rankings[order] = self.numbered.ranking(numbers), names
        return self._rankings[order]

    def _among(self, conditions: Sequence[Condition], true: set[int]) -> set[Condition]:
        pairs = zip(conditions, self._literals(conditions), strict=True)
        return {condition for condition, on in pairs if on in true} if true else set()
