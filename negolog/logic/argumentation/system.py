"""The parts of a flat framework as plain data, and the checks that every source of one passes."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

from negolog.engines.caching import cached_property
from negolog.errors import SpecError, excerpt, suggestion

InferenceRule = tuple[str, Sequence[str], int]
"""Head, body and line. Large frameworks load a third faster with plain tuples than named ones."""

Contrary = tuple[str, str, int]
"""An assumption, one of its contraries, and the line."""

BUILT = "<framework>"
"""The path of a framework that was built in Python, whose rules are numbered in place of lines."""


class System:
    """Rules, and each assumption with its contraries, all in the order given.

    In an `abstract` one, which is Dung's, each argument is an assumption whose contraries are its
    attackers, and there are no rules. The semantics then agree with Dung's.
    """

    def __init__(
        self,
        assumptions: Iterable[str],
        rules: Sequence[InferenceRule],
        contraries: Iterable[Contrary],
        path: str,
        *,
        abstract: bool = False,
    ) -> None:
        self.rules, self.path, self.abstract = rules, path, abstract
        self.contraries: dict[str, list[str]] = {name: [] for name in assumptions}
        for assumption, contrary, line in contraries:
            if abstract and not (assumption in self.contraries and contrary in self.contraries):
                unknown = assumption if contrary in self.contraries else contrary
                way_out = suggestion(unknown, self.contraries) or " Declare it as one."
                problem = f"`{excerpt(unknown)}` is in an attack, but is not an argument.{way_out}"
                raise SpecError(problem, path, line or None)
            if assumption not in self.contraries:
                raise SpecError(
                    f"`{excerpt(assumption)}` has a contrary, but is not an assumption. Declare it "
                    "as one, or put the assumption first and its contrary second.",
                    path,
                    line or None,
                )
            self.contraries[assumption].append(contrary)
        for rule in rules:
            if rule[0] in self.contraries:
                raise SpecError(
                    f"the framework is not flat: the assumption `{excerpt(rule[0])}` heads the "
                    f"rule `{excerpt(spell(rule))}`. Remove the rule, or derive the sentence from "
                    "a new assumption.",
                    path,
                    rule[2],
                )

    @cached_property
    def rules_for(self) -> Mapping[str, list[InferenceRule]]:
        """The rules of each head."""
        found = defaultdict(list)
        for rule in self.rules:
            found[rule[0]].append(rule)
        return dict(found)

    @cached_property
    def rules_starting(self) -> Mapping[str | None, list[InferenceRule]]:
        """The rules whose body starts with each sentence. The facts are under None."""
        found = defaultdict(list)
        for rule in self.rules:
            found[rule[1][0] if rule[1] else None].append(rule)
        return dict(found)

    @cached_property
    def sentences(self) -> Mapping[str, None]:
        """Every sentence that is mentioned, as an ordered set."""
        bodies = (body for _, body, _ in self.rules)
        return dict.fromkeys(
            chain(self.contraries, self.rules_for, *self.contraries.values(), *bodies)
        )

    def sentence(self, text: str) -> str:
        """The sentence that a query means. It need not be mentioned."""
        return text

    def declares(self, sentence: str) -> bool:
        """Whether the framework's source mentions a sentence, as spelt by `self.sentence`."""
        return sentence in self.sentences


def spell(rule: InferenceRule) -> str:
    """A rule as text, the same for every format.

    >>> spell(("p", ["a", "q"], 1)), spell(("q", [], 2))
    ('p <- a, q', 'q <-')
    """
    return f"{rule[0]} <- {', '.join(rule[1])}".rstrip()
