"""Compiling what the grounded extension leaves open into a ground ASP program.

Each open sentence s has two atoms. `in(s)`: the extension derives s. `alive(s)`: the assumptions
that the extension does not attack derive s. For each rule `h <- b1, ..., bn`, and each assumption
a with contraries c1, ..., cm:

    all         in(h) :- in(b1), ..., in(bn).
    stable      in(a) :- not in(c1), ..., not in(cm).
    the others  alive(h) :- alive(b1), ..., alive(bn).
                alive(a) :- not in(c1), ..., not in(cm).
                :- in(a), not alive(a).
    complete    in(a) :- not alive(c1), ..., not alive(cm).
    admissible  { in(a) } :- not alive(c1), ..., not alive(cm).

"defensible" has the admissible sets too, but lets `alive` be any superset that is closed under
the rules. The solver then has no foundedness to check there, but one set may have many models.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from negolog.engines.program import TRUE, Program
from negolog.logic.argumentation.grounded import Bounds
from negolog.logic.argumentation.system import Sentence, System

Encoding = Literal["stable", "complete", "admissible", "defensible"]


class Remainder:
    """The open sentences on which some roots depend, through rules and contraries."""

    def __init__(self, system: System, bounds: Bounds, roots: Iterable[Sentence]) -> None:
        self.atoms: dict[Sentence, int] = {}
        """The atom `in(s)` of each sentence. `alive(s)` is the next number."""
        self.assumptions: dict[int, Sentence] = {}
        self.contraries: dict[int, list[int]] = {}
        self.rules: list[tuple[int, list[int]]] = []

        certain, possible = bounds.certain, set(bounds.possible)
        atoms, agenda = self.atoms, []

        def numbered(sentences: Iterable[Sentence]) -> list[int]:
            found = []
            for sentence in sentences:
                if sentence not in atoms:
                    if sentence in certain or sentence not in possible:
                        continue
                    atoms[sentence] = TRUE + 1 + 2 * len(atoms)
                    agenda.append(sentence)
                found.append(atoms[sentence])
            return found

        numbered(roots)
        for sentence in agenda:
            atom = atoms[sentence]
            if sentence in system.contraries:
                self.assumptions[atom] = sentence
                self.contraries[atom] = numbered(system.contraries[sentence])
            for _, body, _ in system.rules_for.get(sentence, ()):
                if possible.issuperset(body):
                    self.rules.append((atom, numbered(body)))

    def program(self, encoding: Encoding) -> Program:
        """The program whose models are the extensions, less what is already accepted."""
        return Program("\n".join(self._statements(encoding)), self.atoms)

    def _statements(self, encoding: Encoding) -> Iterator[str]:
        for head, body in self.rules:
            yield _rule(head, body)
        if encoding == "stable":
            for atom, contraries in self.contraries.items():
                yield _rule(atom, [-contrary for contrary in contraries])
            return
        for atom, contraries in self.contraries.items():
            defended = [-(contrary + 1) for contrary in contraries]
            yield _rule(atom, defended, choice=encoding != "complete")
            yield _rule(atom + 1, [-contrary for contrary in contraries])
            yield _constraint([atom, -(atom + 1)])
        if encoding != "defensible":
            for head, body in self.rules:
                yield _rule(head + 1, [premise + 1 for premise in body])
            return
        for atom in self.atoms.values():
            if atom not in self.assumptions:
                yield _rule(atom + 1, [], choice=True)
        for head, body in self.rules:
            yield _constraint([-(head + 1), *[premise + 1 for premise in body]])


def _rule(head: int, body: Sequence[int], choice: bool = False) -> str:
    return f"1 {choice:d} 1 {head} 0 {len(body)} {' '.join(map(str, body))}".rstrip()


def _constraint(body: Sequence[int]) -> str:
    return f"1 0 0 0 {len(body)} {' '.join(map(str, body))}".rstrip()
