"""Searching with clingo among the assumptions that the grounded extension leaves open."""

from collections.abc import Iterable, Iterator, Sequence

from negolog.engines.solver import Solver
from negolog.limits import Limits
from negolog.logic.argumentation.compiler import Encoding, Remainder
from negolog.logic.argumentation.grounded import Deadline
from negolog.logic.argumentation.system import Sentence

OPTIONS = ("--configuration=trendy",)

Choice = frozenset[Sentence]
"""The open assumptions that an extension holds."""


class Search:
    """One question about one remainder, with a solver of its own."""

    def __init__(self, remainder: Remainder, encoding: Encoding, limits: Limits) -> None:
        self._atoms, self._assumptions = remainder.atoms, remainder.assumptions
        self._solver = Solver(remainder.program(encoding), limits, OPTIONS)
        self._deadline = Deadline(limits)

    def every(self) -> Iterator[Choice]:
        """Every model, lazily."""
        for model in self._solver.models((), self._assumptions):
            yield self._named(model)

    def some(self, sentence: Sentence | None = None, derived: bool = True) -> Choice | None:
        """A model; if an open sentence is given, one that derives it or one that does not."""
        given = [] if sentence is None else [self._atoms[sentence] * (1 if derived else -1)]
        model = self._solver.model(given, self._assumptions)
        return None if model is None else self._named(model)

    def maximal(self) -> Iterator[Choice]:
        """Every model that no other contains, lazily."""
        while (model := self._solver.model((), self._assumptions)) is not None:
            model = self._grown(model)
            yield self._named(model)
            self._deadline = Deadline(self._solver.limits)
            self._solver.add_rule([], self._within(model))

    def maximal_without(self, sentence: Sentence) -> Choice | None:
        """A maximal model that does not derive an open sentence.

        Grow a model as far as it goes without the sentence. If it can grow no further with the
        sentence either, it is the answer. Otherwise no subset of that larger model is.
        """
        atom = self._atoms[sentence]
        while (model := self._solver.model([-atom], self._assumptions)) is not None:
            model = self._grown(model, [-atom])
            larger = self._solver.model([atom, *model], self._assumptions)
            if larger is None:
                return self._named(model)
            self._solver.add_rule([], self._within(self._grown(larger)))
        return None

    def _grown(self, model: set[int], given: Sequence[int] = ()) -> set[int]:
        """A maximal model that contains this one, among those that hold `given`."""
        while True:
            self._deadline.check()
            switch = self._solver.switch()
            self._solver.add_rule([], [switch, *self._within(model)])
            rest = self._assumptions.keys() - model
            more = self._solver.model([switch, *given, *model], rest)
            self._solver.release(switch)
            if more is None:
                return model
            model = model | more

    def _within(self, model: set[int]) -> list[int]:
        """The body that holds in the subsets of a model."""
        return [-atom for atom in self._assumptions if atom not in model]

    def _named(self, model: Iterable[int]) -> Choice:
        return frozenset(self._assumptions[atom] for atom in model)
