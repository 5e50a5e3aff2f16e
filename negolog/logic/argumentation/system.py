"""The parts of a framework as plain data, and the checks that every source of one passes."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain

from negolog.engines.caching import cached_property
from negolog.errors import SpecError, excerpt, suggestion
from negolog.graphs import on_cycles, reachable

InferenceRule = tuple[str, Sequence[str], int]
"""Head, body and line. Large frameworks load a third faster with plain tuples than named ones."""

Contrary = tuple[str, str, int]
"""An assumption, one of its contraries, and the line."""

Preference = tuple[str, str, int]
"""An assumption, one that is worse, and the line."""

BUILT = "<framework>"
"""The path of a framework that was built in Python, whose rules are numbered in place of lines."""


class System:
    """Rules, and each assumption with its contraries, and preferences, all in the order given.

    In an `abstract` one, which is Dung's, each argument is an assumption whose contraries are its
    attackers, and there are no rules. The semantics then agree with Dung's.
    """

    remarks: tuple[str, ...] = ()
    """What the source states to no effect."""

    def __init__(
        self,
        assumptions: Iterable[str],
        rules: Sequence[InferenceRule],
        contraries: Iterable[Contrary],
        path: str,
        *,
        abstract: bool = False,
        preferences: Iterable[Preference] = (),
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
        self.preferences = list(preferences)
        self.below: dict[str, list[str]] = {}
        """The assumptions that each is declared better than."""
        for better, worse, line in self.preferences:
            self.check_ranked((better, worse, line))
            self.below.setdefault(better, []).append(worse)
        cyclic = on_cycles(self.below) if self.below else ()
        for better, worse, line in self.preferences:
            if better in cyclic and better in self.worse_than(worse):
                problem = f"this makes `{excerpt(better)}` better than itself, through "
                problem += f"`{excerpt(worse)}`. Remove a preference of the cycle."
                raise SpecError(problem, path, line or None)

    def check_ranked(self, preference: Preference) -> None:
        """Refuse a preference for what is not an assumption."""
        for name in preference[:2]:
            if name not in self.contraries:
                way_out = suggestion(name, self.contraries) or " Declare it as one."
                problem = f"`{excerpt(name)}` is in a preference, but is not an assumption."
                raise SpecError(problem + way_out, self.path, preference[2] or None)

    def worse_than(self, assumption: str) -> set[str]:
        """The assumptions that are declared worse, directly or through others."""
        return reachable(self.below.get(assumption, ()), lambda one: self.below.get(one, ()))

    @cached_property
    def is_flat(self) -> bool:
        """Whether no assumption heads a rule."""
        return self.contraries.keys().isdisjoint(self.rules_for)

    @property
    def is_plain(self) -> bool:
        """Whether it is flat and has no preferences, so that the quick methods apply."""
        return self.is_flat and not self.preferences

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


def as_facts(system: System, term: Callable[[str], str], prefer: str = "prefer") -> Iterator[str]:
    """The input of `asp/aba.lp`, with a line for each statement. `term` writes a sentence."""
    for assumption, contraries in system.contraries.items():
        yield f"assumption({term(assumption)})."
        yield from (f"contrary({term(assumption)},{term(found)})." for found in contraries)
    for number, (head, body, _) in enumerate(system.rules, 1):
        premises = (f" body({number},{term(premise)})." for premise in body)
        yield f"head({number},{term(head)})." + "".join(premises)
    yield from (f"{prefer}({term(a)},{term(b)})." for a, b, _ in system.preferences)


def spell(rule: InferenceRule) -> str:
    """A rule as text, the same for every format.

    >>> spell(("p", ["a", "q"], 1)), spell(("q", [], 2))
    ('p <- a, q', 'q <-')
    """
    return f"{rule[0]} <- {', '.join(rule[1])}".rstrip()
