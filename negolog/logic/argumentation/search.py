"""Searching with clingo among the assumptions that the grounded extension leaves open."""

from collections.abc import Iterable, Iterator

from negolog.engines.solver import Solver
from negolog.limits import Limits
from negolog.logic.argumentation.compiler import Encoding, Remainder
from negolog.logic.argumentation.grounded import Deadline
from negolog.logic.argumentation.system import Sentence

_ONE_SOLVE = ["--configuration=trendy", "--single-shot", "--sign-def=pos"]
"""Only a solver that is asked once can eliminate variables, which halves a hard search. Trying an
atom as true settles more than trying it as false."""
_LEANING = ["--heuristic=Domain,98", "--sign-def=pos"]
"""Follow the program's `#heuristic` lines. A long memory of conflicts suits random frameworks."""

Choice = frozenset[Sentence]
"""The open assumptions that an extension holds."""


class Search:
    """One question about one remainder, with a solver of its own.

    The questions about maximal models take many solves, and need the encoding "defensible".
    """

    def __init__(self, remainder: Remainder, encoding: Encoding, limits: Limits) -> None:
        self._atoms, self._assumptions = remainder.atoms, remainder.assumptions
        options = _LEANING if encoding == "defensible" else _ONE_SOLVE
        self._solver = Solver(remainder.program(encoding), limits, options)
        self._deadline = Deadline(limits)

    def every(self) -> Iterator[Choice]:
        """Every model, lazily."""
        for model in self._solver.models((), self._assumptions):
            yield self._named(model)

    def some(self, sentence: Sentence, derived: bool = True) -> Choice | None:
        """A model that derives an open sentence, or one that does not."""
        atom = self._atoms[sentence]
        self._solver.forbid([-atom if derived else atom])
        return next(self.every(), None)

    def maximal(self) -> Iterator[Choice]:
        """Every model that no other contains, lazily."""
        while (model := self._model()) is not None:
            yield self._named(self._grown(model))
            self._deadline = Deadline(self._solver.limits)

    def never_deriving(self, sentence: Sentence) -> Choice | None:
        """A model such that no model that contains it derives an open sentence.

        There is one exactly when some maximal model does not derive the sentence. Whenever a model
        does derive it, none of its subsets can be the answer, so they are ruled out.
        """
        atom = self._atoms[sentence]
        model: set[int] | None = set()
        while model is not None:
            if (larger := self._model([atom, *model])) is None:
                return self._named(model)
            self._rule_out(larger)
            if (model := self._model([-atom, *model])) is None:
                self._grown(larger)
                model = self._model([-atom])
        return None

    def maximal_without(self, sentence: Sentence) -> Choice | None:
        """A maximal model that does not derive an open sentence."""
        if (choice := self.never_deriving(sentence)) is None:
            return None
        return self._named(self._grown({self._atoms[name] for name in choice}))

    def _grown(self, model: set[int]) -> set[int]:
        """A maximal model that contains this one. Its subsets are ruled out from now on."""
        while True:
            self._rule_out(model)
            if (larger := self._model(model)) is None:
                return model
            model = larger

    def _model(self, given: Iterable[int] = ()) -> set[int] | None:
        self._deadline.check()
        return self._solver.model(given, self._assumptions)

    def _rule_out(self, model: set[int]) -> None:
        """Allow no subset of a model."""
        self._solver.forbid([-atom for atom in self._assumptions if atom not in model])

    def _named(self, model: Iterable[int]) -> Choice:
        return frozenset(self._assumptions[atom] for atom in model)
