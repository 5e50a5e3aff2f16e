"""Compiling what the grounded extension leaves open into a ground ASP program.

Each open sentence s has two atoms. `in(s)`: the extension derives s. `alive(s)`: the assumptions
that the extension does not attack derive s. For each rule `h <- b1, ..., bn`, and each assumption
a with contraries c1, ..., cm:

    all         in(h) :- in(b1), ..., in(bn).
    stable      in(a) :- not in(c1), ..., not in(cm).
    the others  alive(h) :- alive(b1), ..., alive(bn).
                alive(a) :- not in(c1), ..., not in(cm).
                :- in(s), not alive(s).
    complete    in(a) :- not alive(c1), ..., not alive(cm).
    admissible  { in(a) } :- not alive(c1), ..., not alive(cm).

"defensible" is "complete", but lets `alive` be any superset that is closed under the rules, so
the solver has no foundedness to check there. Its models are admissible and include every complete
extension, which is all that queries and maximal sets need. One set may have many models.
"""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Literal

from negolog.engines.program import TRUE, Program
from negolog.logic.argumentation.grounded import Bounds
from negolog.logic.argumentation.system import Sentence, System

Encoding = Literal["stable", "complete", "admissible", "defensible"]

Numbers = dict[Sentence, str]
"""The atom of each sentence under one predicate, as text."""


class Remainder:
    """The open sentences on which some roots depend, through rules and contraries."""

    def __init__(self, system: System, bounds: Bounds, roots: Iterable[Sentence]) -> None:
        self._certain = bounds.certain
        self._sizes: list[int] = []
        """The size of each rule's body."""
        self._words: list[Sentence] = []
        """The head and the body of each rule, end to end."""
        self._contraries: dict[Sentence, list[Sentence]] = {}
        possible = set(bounds.possible)
        unseen = possible.difference(bounds.certain)
        found: list[Sentence] = []

        def visit(sentences: Iterable[Sentence]) -> None:
            for sentence in sentences:
                if sentence in unseen:
                    unseen.remove(sentence)
                    found.append(sentence)

        visit(roots)
        for sentence in found:
            if (contraries := system.contraries.get(sentence)) is not None:
                self._contraries[sentence] = [name for name in contraries if name in possible]
                visit(contraries)
            for head, body, _ in system.rules_for.get(sentence, ()):
                if possible.issuperset(body):
                    self._sizes.append(len(body))
                    self._words.append(head)
                    self._words += body
                    if unseen and not unseen.isdisjoint(body):
                        visit(body)

        self.atoms = {sentence: atom for atom, sentence in enumerate(found, TRUE + 1)}
        """The atom `in(s)` of each sentence."""
        self.assumptions = {self.atoms[name]: name for name in self._contraries}

    def program(self, encoding: Encoding) -> Program:
        """The program whose models are the extensions, less what is already accepted."""
        inside = self._numbers(0)
        lines = self._derivations(inside)
        if encoding == "stable":
            lines += self._unless(inside, inside)
            return Program("\n".join(filter(None, lines)), self.atoms)
        alive = self._numbers(len(self.atoms))
        lines += self._unless(alive, inside)
        lines += self._unless(inside, alive, choice=encoding == "admissible")
        lines += [f"1 0 0 0 2 {inside[name]} -{alive[name]}" for name in self.atoms]
        if encoding == "defensible":
            lines += self._closed(alive) + self._leanings(inside, 1) + self._leanings(alive, -1)
        else:
            lines += self._derivations(alive)
        return Program("\n".join(filter(None, lines)), self.atoms)

    # These write aspif: 1, whether a choice, the number of heads, those, 0, the body's size, it.

    def _numbers(self, offset: int) -> Numbers:
        numbers = dict.fromkeys(self._certain, str(TRUE))
        numbers.update((sentence, str(atom + offset)) for sentence, atom in self.atoms.items())
        return numbers

    def _derivations(self, p: Numbers) -> list[str]:
        """`p(h) :- p(b1), ..., p(bn).` for each rule."""
        return [self._each_rule(p, lambda size: f"1 0 1 %s 0 {size}" + " %s" * size)]

    def _closed(self, p: Numbers) -> list[str]:
        """`{ p(h) }.` and `:- not p(h), p(b1), ..., p(bn).` for each rule."""
        choices = [f"1 1 1 {p[name]} 0 0" for name in self.atoms if name not in self._contraries]
        return [*choices, self._each_rule(p, lambda size: f"1 0 0 0 {size + 1} -%s" + " %s" * size)]

    def _each_rule(self, p: Numbers, form: Callable[[int], str]) -> str:
        """A line for each rule, from a form with blanks for its head and body, filled at once."""
        return "\n".join(map(cache(form), self._sizes)) % tuple(map(p.__getitem__, self._words))

    def _leanings(self, p: Numbers, sign: int) -> list[str]:
        """`#heuristic p(s). [sign, sign]`, so that the first model is often a maximal one."""
        return [f"7 1 {p[name]} {sign} 0 0" for name in self.atoms]

    def _unless(self, p: Numbers, q: Numbers, choice: bool = False) -> list[str]:
        """`p(a) :- not q(c1), ..., not q(cm).` for each assumption."""
        return [
            f"1 {choice:d} 1 {p[name]} 0 {len(found)}" + "".join([f" -{q[c]}" for c in found])
            for name, found in self._contraries.items()
        ]
