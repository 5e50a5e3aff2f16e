"""A framework and the questions that it answers."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Self

from negolog.engines.caching import cached_property
from negolog.engines.collector import collector_paused
from negolog.errors import NegologError, excerpt, suggestion
from negolog.files import PathLike, read_text
from negolog.limits import DEFAULT_LIMITS, Limits
from negolog.logic.argumentation.formats import read_system
from negolog.logic.argumentation.reasoner import Reasoner
from negolog.logic.argumentation.system import BUILT, Contrary, InferenceRule, System

if TYPE_CHECKING:
    from networkx import DiGraph

    from negolog.logic.argumentation.disputes import Dispute

SEMANTICS = ("admissible", "complete", "grounded", "preferred", "stable", "semi-stable", "ideal")

Name = str | int
Names = Name | Iterable[Name]


class Framework:
    """A flat framework: rules as (head, body), assumptions, and the contraries of each.

    Sentences are strings; a whole number stands for its digits.

    >>> weather = Framework(
    ...     assumptions=["dry", "wet"],
    ...     rules=[("picnic", ["dry"])],
    ...     contraries={"dry": "wet", "wet": "dry"},
    ... )
    >>> weather.credulous("picnic", "preferred"), weather.skeptical("picnic", "preferred")
    (True, False)
    """

    def __init__(
        self,
        assumptions: Names = (),
        rules: Iterable[tuple[Name, Names]] = (),
        contraries: Mapping[Any, Names] | None = None,
        *,
        limits: Limits = DEFAULT_LIMITS,
    ) -> None:
        if isinstance(assumptions, str | os.PathLike) and not (rules or contraries):
            raise NegologError("give a list of assumptions. To read a file, use `load_framework`.")
        if isinstance(assumptions, Mapping) or not isinstance(contraries, Mapping | None):
            raise NegologError('contraries are a mapping, given as contraries={"a": ["p", "q"]}.')
        if not isinstance(rules, Iterable):
            raise NegologError('rules are a list of pairs, such as [("p", ["a"])].')
        pairs = [(_name(a), c, 0) for a, given in (contraries or {}).items() for c in _names(given)]
        numbered = [_rule(rule, number) for number, rule in enumerate(rules, 1)]
        self._system = System(_names(assumptions), numbered, pairs, BUILT)
        self._limits = limits

    @classmethod
    def from_attacks(
        cls,
        arguments: Names,
        attacks: Iterable[tuple[Name, Name]] = (),
        *,
        limits: Limits = DEFAULT_LIMITS,
    ) -> Self:
        """Dung's abstract framework, with each attack as (attacker, target).

        Each argument is an assumption, whose contraries are its attackers.

        >>> sorted(Framework.from_attacks(["a", "b", "c"], [("a", "b"), ("b", "c")]).extension())
        ['a', 'c']
        """
        if isinstance(attacks, str | Mapping) or not isinstance(attacks, Iterable):
            raise NegologError('attacks are a list of pairs, such as [("a", "b")].')
        framework = cls(limits=limits)
        framework._system = System(
            _names(arguments), (), map(_attack, attacks), BUILT, abstract=True
        )
        return framework

    def __repr__(self) -> str:
        contraries = self._system.contraries
        sizes = f"{len(contraries)} assumptions, {len(self._system.rules)} rules"
        if self.abstract:
            sizes = f"{len(contraries)} arguments, {sum(map(len, contraries.values()))} attacks"
        return f"<Framework of {sizes} from {self._system.path}>"

    def __getstate__(self) -> dict[str, object]:
        return {"_system": self._system, "_limits": self._limits}

    @property
    def abstract(self) -> bool:
        """Whether this is an abstract framework (Dung's), of arguments and attacks alone."""
        return self._system.abstract

    @property
    def assumptions(self) -> tuple[str, ...]:
        """The assumptions, in the order given."""
        return tuple(self._system.contraries)

    @property
    def rules(self) -> tuple[tuple[str, tuple[str, ...]], ...]:
        """Each rule's head and body."""
        return tuple((head, tuple(body)) for head, body, _ in self._system.rules)

    @property
    def contraries(self) -> dict[str, tuple[str, ...]]:
        """The contraries of each assumption."""
        return {name: tuple(found) for name, found in self._system.contraries.items()}

    @property
    def sentences(self) -> tuple[str, ...]:
        """Every sentence that is mentioned. No extension derives any other."""
        return tuple(self._system.sentences)

    def mentions(self, sentence: Name) -> bool:
        """Whether a sentence is mentioned, which tells a misspelt query from a rejected one.

        In an ICCMA file, every number that the header allows counts as mentioned.
        """
        return self._system.declares(self._system.sentence(_name(sentence)))

    def credulous(self, sentence: Name, semantics: str = "preferred") -> bool:
        """Whether some extension derives the sentence."""
        return self._reasoner.witness(self._query(sentence, semantics), semantics) is not None

    def skeptical(self, sentence: Name, semantics: str = "preferred") -> bool:
        """Whether every extension derives the sentence. True if there is no extension."""
        query = self._query(sentence, semantics)
        return self._reasoner.counterexample(query, semantics, whole=False) is None

    def extension(self, semantics: str = "preferred") -> frozenset[str] | None:
        """One extension. Only the stable semantics can have none."""
        _check(semantics)
        found = self._reasoner.some(semantics)
        return None if found is None else found.union(self._reasoner.bounds.accepted)

    def extensions(self, semantics: str = "preferred") -> Iterator[frozenset[str]]:
        """Every extension, lazily, as a set of assumptions."""
        _check(semantics)
        return self._reasoner.extensions(semantics)

    def explain(
        self, sentence: Name, semantics: str = "preferred", *, skeptical: bool = False
    ) -> Dispute:
        """The answer to a query, with the arguments, their attackers and their defeaters."""
        from negolog.logic.argumentation.disputes import explain

        return explain(self._reasoner, self._query(sentence, semantics), semantics, skeptical)

    def graph(self) -> DiGraph[str | int]:
        """The whole framework for networkx: see `graphs.framework_graph`."""
        from negolog.logic.argumentation.graphs import framework_graph

        return framework_graph(self._system, self._reasoner.bounds)

    @cached_property
    def _reasoner(self) -> Reasoner:
        return Reasoner(self._system, self._limits)

    def _query(self, sentence: Name, semantics: str) -> str:
        _check(semantics)
        return self._system.sentence(_name(sentence))


def load_framework(path: PathLike, *, limits: Limits = DEFAULT_LIMITS) -> Framework:
    """Read an assumption-based or abstract framework. The content tells the formats apart."""
    framework = Framework(limits=limits)
    with collector_paused():
        framework._system = read_system(read_text(path, limits), str(path), limits)
    return framework


def _check(semantics: str) -> None:
    if semantics not in SEMANTICS:
        way_out = suggestion(str(semantics), SEMANTICS) or f" Choose from {', '.join(SEMANTICS)}."
        raise NegologError(f"unknown semantics `{excerpt(str(semantics))}`.{way_out}")


def _name(name: object) -> str:
    if not isinstance(name, str | int):
        raise NegologError(f"a sentence is a string or a whole number, not {excerpt(repr(name))}.")
    return str(name)


def _names(names: Names) -> list[str]:
    """Several sentences. A lone string is one sentence, not a sequence of letters."""
    if isinstance(names, str) or not isinstance(names, Iterable):
        return [_name(names)]
    return list(map(_name, names))


def _rule(rule: tuple[Name, Names], number: int) -> InferenceRule:
    if not isinstance(rule, tuple | list) or len(rule) != 2:
        raise NegologError(f'a rule is a pair such as ("p", ["a"]), not {excerpt(repr(rule))}.')
    return _name(rule[0]), _names(rule[1]), number


def _attack(attack: tuple[Name, Name]) -> Contrary:
    if not isinstance(attack, tuple | list) or len(attack) != 2:
        raise NegologError(f'an attack is a pair such as ("a", "b"), not {excerpt(repr(attack))}.')
    return _name(attack[1]), _name(attack[0]), 0
