"""The extensions of one part, by refinement.

One solver proposes a candidate, and a second looks for a rival that threatens it. All later
candidates must answer that rival. Lehtonen, Wallner and Järvisalo use such a loop too.
"""

from collections.abc import Iterable, Iterator, Sequence

from negolog.engines.caching import cached_property
from negolog.engines.clingo.grounding import encoding, ground
from negolog.engines.clingo.named import NamedSolver
from negolog.engines.clingo.program import Condition, Program, no
from negolog.engines.deadline import Deadline
from negolog.limits import Limits
from negolog.logic.argumentation.system import BUILT

Members = frozenset[int]
"""A set of assumptions, by their numbers."""

_SHOWN = """
#show holds(rival,A) : holds(rival,A).  #show threatens/2.
#show derives(S) : derives(in,none,S).
#show beats(W,A) : beats(W,A), set(W).  #show yields(W,A) : yields(W,A), set(W).
"""
_SMALL = "#heuristic in(A) : assumption(A). [1,false]"
_LARGE = "#heuristic in(A) : assumption(A). [1,true]"
"""All else follows from the members of a set, so the solver decides on those alone."""
_STABLE = _LARGE + "#const semantics = stable. [override]"
_RIVAL = "rival(rival,in). #heuristic holds(rival,A) : assumption(A). [1,false]"
"""A least rival has the fewest answers, and so rules out the most candidates."""


class Problem:
    """A part as facts over numbers, of which the first `size` are its assumptions.

    Parts that differ only in their sentences' names are one problem.
    """

    def __init__(self, facts: str, size: int, limits: Limits) -> None:
        self.facts, self.assumptions, self.limits = facts, range(size), limits
        self._programs: dict[str, Program] = {}
        self._found: dict[str, Members | None] = {}

    def program(self, more: str) -> Program:
        """The definitions, grounded on the facts and on some more."""
        if more not in self._programs:
            text = "\n".join([encoding("aba_general.lp"), _SHOWN, self.facts, more])
            self._programs[more] = ground([], text, path=BUILT, limits=self.limits)
        return self._programs[more]

    def one(self, semantics: str, deadline: Deadline) -> Members | None:
        """One extension, if there is any."""
        if semantics not in self._found:
            self._found[semantics] = next(self.every(semantics, deadline), None)
        return self._found[semantics]

    def every(self, semantics: str, deadline: Deadline) -> Iterator[Members]:
        """Every extension, lazily."""
        search = _Search(self, semantics, deadline)
        if semantics == "grounded":
            yield from search.common()
            return
        while (found := search.find()) is not None:
            if semantics == "preferred":
                found = search.grown(found)
            else:
                search.candidates.forbid(search.exactly(found))
            yield found

    def having(
        self, sentence: int, derived: bool, semantics: str, deadline: Deadline
    ) -> Members | None:
        """An extension that derives a sentence, or one that does not. Not for the grounded one."""
        search, atom = _Search(self, semantics, deadline), f"derives({sentence})"
        while (found := search.find([atom if derived else no(atom)])) is not None:
            if semantics != "preferred":
                return found
            if derived:
                return search.grown(found)
            if (larger := search.find([atom, *_held(found)])) is None:
                return search.grown(found)
            search.grown(larger)
        return None

    def attacked(self, extension: Members, sets: Sequence[Members]) -> list[bool]:
        """Whether an extension attacks each of some sets."""
        facts = [f"tries({n},none). versus(in,{n})." for n in range(len(sets))]
        facts += [f"holds({n},{a})." for n, members in enumerate(sets) for a in sorted(members)]
        program = self.program("\n".join([*facts, "#show attacks/2."]))
        names = [f"attacks(in,{n})" for n in range(len(sets))]
        fixed = _held(extension) + list(map(no, _held(set(self.assumptions) - extension)))
        true = NamedSolver(program, self.limits).model(fixed, names) or set()
        return [name in true for name in names]


class _Search:
    """A search for admissible, complete or stable sets, which keeps what it has learnt."""

    def __init__(self, problem: Problem, semantics: str, deadline: Deadline) -> None:
        self._problem, self._deadline = problem, deadline
        self._is_stable = semantics == "stable"
        self._is_complete = semantics in ("complete", "grounded")
        self._all = frozenset(problem.assumptions)
        more = _STABLE if self._is_stable else _LARGE if semantics == "preferred" else _SMALL
        self.candidates = NamedSolver(problem.program(more), problem.limits, ["--heuristic=Domain"])

    @cached_property
    def _rivals(self) -> NamedSolver:
        targets = "rival(rival,only(A)) :- assumption(A)." * self._is_complete
        program = self._problem.program(_RIVAL + targets)
        return NamedSolver(program, self._problem.limits, ["--heuristic=Domain"])

    def find(self, conditions: Sequence[Condition] = ()) -> Members | None:
        """A set that meets the conditions, and has not been ruled out."""
        while (model := self.candidates.model(conditions, _held(self._all))) is not None:
            self._deadline.check()
            found = frozenset(a for a in self._all if f"in({a})" in model)
            if self._is_stable:
                return found
            if self._defends_itself(found) and (not self._is_complete or self._is_whole(found)):
                return found
        return None

    def grown(self, found: Members) -> Members:
        """Grow a set until it is maximal, and rule out its subsets."""
        while True:
            self.candidates.forbid(map(no, _held(self._all - found)))
            if (larger := self.find(_held(found))) is None:
                return found
            found = larger

    def common(self) -> Iterator[Members]:
        """What all the sets hold, unless there is no set."""
        common = found = self.find()
        while common is not None and found is not None:
            common &= found
            self.candidates.forbid(_held(common))
            found = self.find()
        if common is not None:
            yield common

    def exactly(self, found: Members) -> list[Condition]:
        """The conditions that only this set meets."""
        return [*_held(found), *map(no, _held(self._all - found))]

    def _defends_itself(self, found: Members) -> bool:
        """Whether no rival threatens a candidate. If one does, require an answer to it."""
        watched = [f"{name}(rival,{a})" for name in ("holds", "beats", "yields") for a in self._all]
        rival = self._rivals.model([*self.exactly(found), "threatens(rival,in)"], watched)
        if rival is None:
            return True
        holds, beats, yields = (
            [a for a in self._all if f"{name}(rival,{a})" in rival]
            for name in ("holds", "beats", "yields")
        )
        attacked = self.candidates.any_of([*_held(beats), *(f"yields(in,{a})" for a in holds)])
        answers = [*(f"beats(in,{a})" for a in holds), *_held(yields)]
        self.candidates.forbid([attacked, *map(no, answers)])
        return False

    def _is_whole(self, found: Members) -> bool:
        """Whether a candidate holds all that it defends. If not, require what is missing."""
        doubtful = {f"threatens(rival,only({a}))": a for a in sorted(self._all - found)}
        fixed, is_whole = self.exactly(found), True
        while doubtful:
            threat, assumption = doubtful.popitem()
            if (others := self._rivals.model([*fixed, threat], doubtful)) is None:
                defenders = sorted(self._rivals.core - {threat})
                self.candidates.forbid([*defenders, no(f"in({assumption})")])
                is_whole = False
            for other in others or ():
                del doubtful[other]
        return is_whole


def _held(assumptions: Iterable[int]) -> list[Condition]:
    return [f"in({a})" for a in sorted(assumptions)]
