"""The extensions of a framework with preferences, or that is not flat, put together from its parts.

The methods are those of the `Reasoner` for flat frameworks, which still gets all that is flat here.
"""

from collections.abc import Iterable, Iterator

from negolog.engines.caching import cached_property
from negolog.engines.deadline import Deadline
from negolog.limits import Limits
from negolog.logic.argumentation.closure import Growing, Shrinking
from negolog.logic.argumentation.general.parts import split
from negolog.logic.argumentation.general.refinement import Members, Problem
from negolog.logic.argumentation.grounded import Bounds
from negolog.logic.argumentation.reasoner import Reasoner
from negolog.logic.argumentation.system import System, as_facts

Extension = frozenset[str]


class Part:
    """One part that needs the general definitions, with a number for each of its sentences."""

    def __init__(self, system: System, problems: dict[str, Problem], limits: Limits) -> None:
        self.system, self.assumptions = system, list(system.contraries)
        self.numbers = {sentence: number for number, sentence in enumerate(system.sentences)}
        facts = "\n".join(as_facts(system, lambda sentence: str(self.numbers[sentence])))
        self.problem = problems.setdefault(facts, Problem(facts, len(self.assumptions), limits))

    def named(self, members: Members) -> Extension:
        """The assumptions with these numbers."""
        return frozenset(self.assumptions[number] for number in members)

    def attacked(self, extension: Extension, sets: Iterable[Iterable[str]]) -> list[bool]:
        """Whether an extension attacks the closure of each of some sets of assumptions."""
        closures = (closure(self.system, members) for members in sets)
        return self.problem.attacked(self._numbered(extension), [*map(self._numbered, closures)])

    def _numbered(self, sentences: Iterable[str]) -> Members:
        return frozenset(self.numbers[s] for s in sentences if s in self.system.contraries)


class GeneralReasoner:
    """Finds the extensions of any framework. Under each semantics there may be none."""

    def __init__(self, system: System, limits: Limits) -> None:
        self.system, self._limits = system, limits
        plain, others = split(system)
        problems: dict[str, Problem] = {}
        self.plain = Reasoner(plain, limits)
        self.parts = [Part(part, problems, limits) for _, part in others]
        self.deciding = {
            sentence: part
            for part, (sentences, _) in zip(self.parts, others, strict=True)
            for sentence in sentences
        }
        """The part that decides each sentence, unless the plain one does."""

    @cached_property
    def bounds(self) -> Bounds:
        """What the grounded extension derives, and what those that it does not attack derive."""
        accepted = self.some("grounded")
        left = Shrinking(self.system)
        if accepted is None:
            return Bounds([], Growing(self.system).proofs.keys(), left.proofs.keys())
        defeated = [a for a in self.plain.system.contraries if a not in self.plain.bounds.possible]
        for part in self.parts:
            attacked = part.attacked(accepted, zip(part.assumptions))
            defeated += (a for a, lost in zip(part.assumptions, attacked, strict=True) if lost)
        left.remove(defeated)
        return Bounds(sorted(accepted), closure(self.system, accepted), left.proofs.keys())

    def whole(self, found: Extension) -> Extension:
        """A result of `witness` or `counterexample`, which here needs nothing added."""
        return found

    def extensions(self, semantics: str) -> Iterator[Extension]:
        """Every extension, lazily."""
        if self.has_extension(semantics):
            deadline = Deadline(self._limits)
            sources = [self.plain.extensions(semantics)]
            sources += [map(p.named, p.problem.every(semantics, deadline)) for p in self.parts]
            for found in _unions(sources):
                yield found
                deadline.renew()

    def some(self, semantics: str) -> Extension | None:
        """One extension."""
        if not self.has_extension(semantics):
            return None
        deadline, found = Deadline(self._limits), set[str]()
        for part in self.parts:
            found |= part.named(part.problem.one(semantics, deadline) or frozenset())
        return self.plain.whole(self.plain.some(semantics) or frozenset()) | found

    def has_extension(self, semantics: str) -> bool:
        """Whether every part has an extension. In a flat part, the empty set is admissible."""
        deadline, doubtful = Deadline(self._limits), self.parts
        if semantics == "stable" and self.plain.some(semantics) is None:
            return False
        if semantics in ("admissible", "preferred"):
            semantics, doubtful = "admissible", [p for p in self.parts if not p.system.is_flat]
        return all(part.problem.one(semantics, deadline) is not None for part in doubtful)

    def witness(self, sentence: str, semantics: str) -> Extension | None:
        """Of an extension that derives the sentence, the part that decides it."""
        if (part := self.deciding.get(sentence)) is not None:
            return self._having(part, sentence, True, semantics)
        found = self.plain.witness(sentence, semantics) if self.has_extension(semantics) else None
        return None if found is None else self.plain.whole(found)

    def counterexample(
        self, sentence: str, semantics: str, *, whole: bool = True
    ) -> Extension | None:
        """Of an extension that does not derive the sentence, the part that decides it."""
        if (part := self.deciding.get(sentence)) is not None:
            return self._having(part, sentence, False, semantics)
        if not self.has_extension(semantics):
            return None
        found = self.plain.counterexample(sentence, semantics, whole=whole)
        return None if found is None else self.plain.whole(found)

    def _having(self, part: Part, sentence: str, derived: bool, semantics: str) -> Extension | None:
        deadline = Deadline(self._limits)
        if semantics == "grounded":
            found = part.problem.one(semantics, deadline)
            if (sentence in closure(part.system, part.named(found or frozenset()))) != derived:
                return None
        else:
            found = part.problem.having(part.numbers[sentence], derived, semantics, deadline)
        return part.named(found) if found is not None and self.has_extension(semantics) else None


def closure(system: System, assumptions: Iterable[str]) -> frozenset[str]:
    """The sentences that some assumptions derive."""
    derived = Growing(system)
    derived.add(assumptions)
    return frozenset(derived.proofs)


def _unions(sources: list[Iterator[Extension]]) -> Iterator[Extension]:
    """Each union of one set from every source, none of which is empty. It reads them lazily."""
    read, places = [[next(source)] for source in sources], [0] * len(sources)
    while True:
        yield frozenset().union(*(own[place] for own, place in zip(read, places, strict=True)))
        for index, source in enumerate(sources):
            places[index] += 1
            if places[index] == len(read[index]) and (more := next(source, None)) is not None:
                read[index].append(more)
            if places[index] < len(read[index]):
                break
            places[index] = 0
        else:
            return
