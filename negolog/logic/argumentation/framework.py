"""A framework and the questions that it answers."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Self

from negolog.engines.caching import cached_property
from negolog.engines.collector import collector_paused
from negolog.errors import NegologError, excerpt, suggestion
from negolog.files import PathLike, read_text, write_text
from negolog.hooks import hook
from negolog.limits import DEFAULT_LIMITS, Limits
from negolog.logic.argumentation.formats import read_system
from negolog.logic.argumentation.reasoner import Reasoner
from negolog.logic.argumentation.spelling import SpeltSystem, spelt
from negolog.logic.argumentation.system import BUILT, InferenceRule, System
from negolog.worded import Listing

if TYPE_CHECKING:
    from networkx import DiGraph

    from negolog.logic.argumentation.disputes import Dispute
    from negolog.logic.argumentation.general.reasoner import GeneralReasoner

SEMANTICS = ("admissible", "complete", "grounded", "preferred", "stable", "semi-stable", "ideal")

Name = str | int
Names = Name | Iterable[Name]


class Framework:
    """Assumptions, rules as (head, body), each assumption's contraries, and (better, worse) pairs.

    Sentences are strings; a whole number stands for its digits. A term is spelt as in a file, so
    `no(ann, x)` is `no(ann,x)`, and has no variables.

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
        preferences: Iterable[tuple[Name, Name]] = (),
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
        ranked = [(*pair, 0) for pair in _pairs(preferences, "preferences")]
        self._system: System = SpeltSystem(
            _names(assumptions), numbered, pairs, BUILT, preferences=ranked
        )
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
        pairs = [(target, attacker, 0) for attacker, target in _pairs(attacks, "attacks")]
        framework = cls(limits=limits)
        framework._system = SpeltSystem(_names(arguments), (), pairs, BUILT, abstract=True)
        return framework

    def __repr__(self) -> str:
        contraries = self._system.contraries
        sizes = f"{len(contraries)} assumptions, {len(self._system.rules)} rules"
        if self.abstract:
            sizes = f"{len(contraries)} arguments, {sum(map(len, contraries.values()))} attacks"
        return f"<Framework of {sizes} from {self._system.path}>"

    def _repr_html_(self) -> Any:
        return hook("html")(self)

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
    def preferences(self) -> tuple[tuple[str, str], ...]:
        """Each declared pair of a better and a worse assumption. The order is their closure."""
        return tuple((better, worse) for better, worse, _ in self._system.preferences)

    @property
    def flat(self) -> bool:
        """Whether no assumption heads a rule."""
        return self._system.is_flat

    @property
    def remarks(self) -> tuple[str, ...]:
        """What the framework's file states to no effect."""
        return self._system.remarks

    @property
    def sentences(self) -> tuple[str, ...]:
        """Every sentence that is mentioned. No extension derives any other."""
        return tuple(self._system.sentences)

    def mentions(self, sentence: Name) -> bool:
        """Whether a sentence is mentioned, which tells a misspelt query from a rejected one.

        In an ICCMA file, every number that the header allows counts as mentioned.
        """
        return self._system.declares(self._system.sentence(_text(sentence)))

    def credulous(self, sentence: Name, semantics: str = "preferred") -> bool:
        """Whether some extension derives the sentence."""
        return self._reasoner.witness(self._query(sentence, semantics), semantics) is not None

    def skeptical(self, sentence: Name, semantics: str = "preferred") -> bool:
        """Whether every extension derives the sentence. True if there is no extension."""
        query = self._query(sentence, semantics)
        return self._reasoner.counterexample(query, semantics, whole=False) is None

    def extension(self, semantics: str = "preferred") -> frozenset[str] | None:
        """One extension, or None if there is none."""
        self._check(semantics)
        found = self._reasoner.some(semantics)
        return None if found is None else self._reasoner.whole(found)

    def extensions(self, semantics: str = "preferred") -> Iterator[frozenset[str]]:
        """Every extension, lazily, as a set of assumptions."""
        self._check(semantics)
        return Listing(self._reasoner.extensions(semantics))

    def explain(
        self, sentence: Name, semantics: str = "preferred", *, skeptical: bool = False
    ) -> Dispute:
        """The answer to a query, with the arguments, their attackers and their defeaters."""
        from negolog.logic.argumentation.explaining import explain

        query = self._query(sentence, semantics)
        return explain(self._reasoner, query, semantics, skeptical, self._limits)

    def graph(self) -> DiGraph[str | int]:
        """The whole framework for networkx: see `graphs.framework_graph`."""
        from negolog.logic.argumentation.graphs import framework_graph

        return framework_graph(self._system, self._reasoner.bounds)

    def dumps(self, format: str = "arguments") -> str:
        """The framework's text in a format, or an error if that format cannot hold it.

        The formats are arguments (a spec), iccma, aspforaba, casapi, flexable, tweety, apx and tgf.

        >>> print(Framework(["a"], [("p", ["a"])], {"a": "q"}).dumps("flexable"), end="")
        a.
        a:q.
        p :- a.
        """
        from negolog.logic.argumentation.formats.writing import written

        return written(self._system, format, self._limits)

    def save(self, path: PathLike, format: str = "arguments") -> None:
        """Write `dumps(format)` to a file, which `load_framework` reads."""
        write_text(path, self.dumps(format))

    def to_asp(self, semantics: str = "preferred") -> str:
        """A program for plain clingo, with one answer set for each extension."""
        from negolog.logic.argumentation.modules import asp_module

        self._check(semantics)
        return asp_module(self._system, semantics)

    def to_prolog(self, module: str = "framework") -> str:
        """A module for plain SWI-Prolog, which exports `grounded/1` and `admissible/2`."""
        from negolog.logic.argumentation.modules import prolog_module

        return prolog_module(self._system, module)

    @cached_property
    def _reasoner(self) -> Reasoner | GeneralReasoner:
        if self._system.is_plain:
            return Reasoner(self._system, self._limits)
        from negolog.logic.argumentation.general.reasoner import GeneralReasoner

        return GeneralReasoner(self._system, self._limits)

    def _query(self, sentence: Name, semantics: str) -> str:
        self._check(semantics)
        return self._system.sentence(_text(sentence))

    def _check(self, semantics: str) -> None:
        if semantics not in SEMANTICS:
            hint = suggestion(str(semantics), SEMANTICS) or f" Choose from {', '.join(SEMANTICS)}."
            raise NegologError(f"unknown semantics `{excerpt(str(semantics))}`.{hint}")
        if semantics in ("semi-stable", "ideal") and not self._system.is_plain:
            raise NegologError(
                f"the {semantics} semantics is only for flat frameworks without preferences. "
                f"Choose from {', '.join(SEMANTICS[:5])}.",
                self._system.path,
            )


def load_framework(path: PathLike, *, limits: Limits = DEFAULT_LIMITS) -> Framework:
    """Read an assumption-based or abstract framework. The content tells the formats apart."""
    with collector_paused():
        return framework_of(read_system(read_text(path, limits), str(path), limits), limits)


def framework_of(system: System, limits: Limits) -> Framework:
    """The framework with these parts."""
    framework = Framework(limits=limits)
    framework._system = system
    return framework


def _text(name: object) -> str:
    if not isinstance(name, str | int):
        raise NegologError(f"a sentence is a string or a whole number, not {excerpt(repr(name))}.")
    return str(name)


def _name(name: object) -> str:
    return spelt(_text(name))


def _names(names: Names) -> list[str]:
    """Several sentences. A lone string is one sentence, not a sequence of letters."""
    if isinstance(names, str) or not isinstance(names, Iterable):
        return [_name(names)]
    return list(map(_name, names))


def _rule(rule: tuple[Name, Names], number: int) -> InferenceRule:
    if not isinstance(rule, tuple | list) or len(rule) != 2:
        raise NegologError(f'a rule is a pair such as ("p", ["a"]), not {excerpt(repr(rule))}.')
    return _name(rule[0]), _names(rule[1]), number


def _pairs(pairs: Iterable[tuple[Name, Name]], kind: str) -> Iterator[tuple[str, str]]:
    if isinstance(pairs, str | Mapping) or not isinstance(pairs, Iterable):
        raise NegologError(f'{kind} are a list of pairs, such as [("a", "b")].')
    for pair in pairs:
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            problem = f'each of the {kind} is a pair such as ("a", "b"), not {excerpt(repr(pair))}.'
            raise NegologError(problem)
        yield _name(pair[0]), _name(pair[1])
