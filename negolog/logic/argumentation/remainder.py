"""The part of a framework that is left for a solver."""

from collections.abc import Iterable, Sequence

from negolog.logic.argumentation.grounded import Bounds
from negolog.logic.argumentation.system import System


class Remainder:
    """The undecided sentences on which some `roots` depend, through rules and contraries.

    Its rules and contraries mention only those sentences and the `certain` ones.
    """

    def __init__(self, system: System, bounds: Bounds, roots: Iterable[str]) -> None:
        self.certain = bounds.certain
        self.heads: list[str] = []
        self.bodies: list[Sequence[str]] = []
        self.contraries: dict[str, list[str]] = {}
        possible = set(bounds.possible)
        unseen = possible.difference(bounds.certain)
        found: list[str] = []

        def visit(sentences: Iterable[str]) -> None:
            for sentence in sentences:
                if sentence in unseen:
                    unseen.remove(sentence)
                    found.append(sentence)

        visit(roots)
        for sentence in found:
            if (contraries := system.contraries.get(sentence)) is not None:
                self.contraries[sentence] = [name for name in contraries if name in possible]
                visit(contraries)
            for head, body, _ in system.rules_for.get(sentence, ()):
                if possible.issuperset(body):
                    self.heads.append(head)
                    self.bodies.append(body)
                    if unseen and not unseen.isdisjoint(body):
                        visit(body)

        self.numbers = {sentence: number for number, sentence in enumerate(found)}
        """The number that stands for each open sentence, so that no user's text reaches clingo."""

    def atom(self, predicate: str, sentence: str) -> str:
        """The name of an atom of `asp/aba.lp`."""
        return f"{predicate}({self.numbers[sentence]})"
