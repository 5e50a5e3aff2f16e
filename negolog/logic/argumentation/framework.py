"""A framework and the questions that it answers."""

from __future__ import annotations

import gc
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

from negolog.errors import NegologError, SpecError, excerpt, suggestion
from negolog.files import PathLike, read_text
from negolog.limits import DEFAULT_LIMITS, Limits
from negolog.logic.argumentation.grounded import Bounds, grounded, unsettled
from negolog.logic.argumentation.iccma import read_iccma
from negolog.logic.argumentation.system import BUILT, Rule, Sentence, System

if TYPE_CHECKING:
    from networkx import DiGraph

    from negolog.logic.argumentation.compiler import Encoding
    from negolog.logic.argumentation.disputes import Dispute
    from negolog.logic.argumentation.search import Choice, Search

SEMANTICS = ("admissible", "complete", "grounded", "preferred", "stable")

Name = str | int
Names = Name | Iterable[Name]

_NUMBERED = re.compile(r"(?>(?:\s*+(?:#|%(?!\*)).*)*)\s*+[pacr]\s+\w", re.IGNORECASE)
"""A line of the competition's format comes first, after comments of either kind."""

_NOTHING_MORE: frozenset[Sentence] = frozenset()


@contextmanager
def _uncollected() -> Iterator[None]:
    """Pause the garbage collector, which would spend a fifth of the time on live rules."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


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

    def __repr__(self) -> str:
        sizes = f"{len(self._system.contraries)} assumptions, {len(self._system.rules)} rules"
        return f"<Framework of {sizes} from {self._system.path}>"

    def __getstate__(self) -> dict[str, object]:
        return {"_system": self._system, "_limits": self._limits}

    @property
    def assumptions(self) -> tuple[Sentence, ...]:
        """The assumptions, in the order given."""
        return tuple(self._system.contraries)

    @property
    def rules(self) -> tuple[tuple[Sentence, tuple[Sentence, ...]], ...]:
        """Each rule's head and body."""
        return tuple((head, tuple(body)) for head, body, _ in self._system.rules)

    @property
    def contraries(self) -> dict[Sentence, tuple[Sentence, ...]]:
        """The contraries of each assumption."""
        return {name: tuple(found) for name, found in self._system.contraries.items()}

    @property
    def sentences(self) -> tuple[Sentence, ...]:
        """Every sentence that is mentioned. No extension derives any other."""
        return tuple(self._system.sentences)

    def mentions(self, sentence: Name) -> bool:
        """Whether a sentence is mentioned, which tells a misspelt query from a rejected one.

        The competition's header mentions every number that it allows.
        """
        return self._system.declares(self._system.sentence(_name(sentence)))

    def credulous(self, sentence: Name, semantics: str = "preferred") -> bool:
        """Whether some extension derives the sentence."""
        return self._witness(self._query(sentence, semantics), semantics) is not None

    def skeptical(self, sentence: Name, semantics: str = "preferred") -> bool:
        """Whether every extension derives the sentence. True if there is no extension."""
        query = self._query(sentence, semantics)
        if semantics == "preferred" and self._is_open(query):  # Spare growing a counterexample.
            return self._search("defensible", [query]).never_deriving(query) is None
        return self._counterexample(query, semantics) is None

    def extension(self, semantics: str = "preferred") -> frozenset[Sentence] | None:
        """One extension. Only the stable semantics can have none."""
        _check(semantics)
        cheapest = semantics if semantics in ("preferred", "stable") else "grounded"
        return next(self.extensions(cheapest), None)

    def extensions(self, semantics: str = "preferred") -> Iterator[frozenset[Sentence]]:
        """Every extension, lazily, as a set of assumptions."""
        _check(semantics)
        if semantics == "admissible":
            return self._search("admissible", self.assumptions, self._unsettled).every()
        return map(frozenset(self._bounds.accepted).union, self._choices(semantics))

    def explain(
        self, sentence: Name, semantics: str = "preferred", *, skeptical: bool = False
    ) -> Dispute:
        """The answer to a query, with the arguments, their attackers and their defeaters."""
        from negolog.logic.argumentation.disputes import Dispute, debate

        query, bounds = self._query(sentence, semantics), self._bounds
        choice = (self._counterexample if skeptical else self._witness)(query, semantics)
        accepted = (choice is None) == skeptical
        if choice is None and semantics == "stable":
            if (choice := next(self._choices(semantics), None)) is None:
                return Dispute(query, semantics, skeptical, accepted, has_extension=False)
        elif choice is None and skeptical and query not in bounds.certain:
            choice = self._witness(query, semantics)
        held = [*bounds.accepted, *sorted(choice or ())]
        if skeptical and semantics == "admissible":
            held = []
        return debate(Dispute(query, semantics, skeptical, accepted), self._system, held)

    def graph(self) -> DiGraph[Sentence | int]:
        """The whole framework for networkx: see `graphs.framework_graph`."""
        from negolog.logic.argumentation.graphs import framework_graph

        return framework_graph(self._system, self._bounds)

    @cached_property
    def _bounds(self) -> Bounds:
        with _uncollected():
            return grounded(self._system, self._limits)

    @cached_property
    def _unsettled(self) -> Bounds:
        return unsettled(self._system)

    @cached_property
    def _open(self) -> list[Sentence]:
        """The assumptions that the grounded extension neither holds nor attacks."""
        return list(filter(self._is_open, self._system.contraries))

    def _is_open(self, sentence: Sentence) -> bool:
        return sentence in self._bounds.possible and sentence not in self._bounds.certain

    def _query(self, sentence: Name, semantics: str) -> Sentence:
        _check(semantics)
        return self._system.sentence(_name(sentence))

    def _choices(self, semantics: str) -> Iterator[Choice]:
        """What each complete, grounded, preferred or stable extension adds to the grounded one."""
        if semantics == "grounded" or not self._open:
            yield _NOTHING_MORE
        elif semantics == "preferred":
            yield from self._search("defensible", self._open).maximal()
        else:
            yield from self._search(
                "stable" if semantics == "stable" else "complete", self._open
            ).every()

    def _witness(self, sentence: Sentence, semantics: str) -> Choice | None:
        """What an extension that derives the sentence adds to the grounded one, as far as matters.

        Every admissible set lies in a preferred extension, which is complete, so those three
        agree. They may ignore what the sentence does not depend on; the stable semantics may not.
        """
        if sentence in self._bounds.certain:
            return next(self._choices("stable"), None) if semantics == "stable" else _NOTHING_MORE
        if sentence not in self._bounds.possible or semantics == "grounded":
            return None
        if semantics == "stable":
            return self._search("stable", [sentence, *self._open]).some(sentence)
        return self._search("defensible", [sentence]).some(sentence)

    def _counterexample(self, sentence: Sentence, semantics: str) -> Choice | None:
        """The same for an extension that does not derive the sentence."""
        if semantics == "admissible":  # The empty set is the least admissible one.
            return None if sentence in self._unsettled.certain else _NOTHING_MORE
        if sentence in self._bounds.certain:
            return None
        if semantics == "stable" and self._is_open(sentence):
            return self._search("stable", [sentence, *self._open]).some(sentence, derived=False)
        if semantics == "stable":
            return next(self._choices("stable"), None)
        if semantics == "preferred" and self._is_open(sentence):
            return self._search("defensible", [sentence]).maximal_without(sentence)
        return _NOTHING_MORE

    @_uncollected()
    def _search(
        self, encoding: Encoding, roots: Iterable[Sentence], bounds: Bounds | None = None
    ) -> Search:
        from negolog.logic.argumentation.compiler import Remainder
        from negolog.logic.argumentation.search import Search

        remainder = Remainder(self._system, bounds or self._bounds, roots)
        return Search(remainder, encoding, self._limits)


@_uncollected()
def load_framework(path: PathLike, *, limits: Limits = DEFAULT_LIMITS) -> Framework:
    """Read a file in the format of ICCMA 2023, ASPforABA or CaSAPI, told apart by content."""
    text = read_text(path, limits)
    framework = Framework(limits=limits)
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise SpecError("there is a NUL byte here. Save the file as UTF-8 text.", str(path), line)
    if _NUMBERED.match(text):
        framework._system = read_iccma(text, str(path))
    else:
        from negolog.logic.argumentation.facts import read_facts

        framework._system = read_facts(text, str(path), limits)
    return framework


def _check(semantics: str) -> None:
    if semantics not in SEMANTICS:
        way_out = suggestion(str(semantics), SEMANTICS) or f" Choose from {', '.join(SEMANTICS)}."
        raise NegologError(f"unknown semantics `{excerpt(str(semantics))}`.{way_out}")


def _name(name: object) -> Sentence:
    if not isinstance(name, str | int):
        raise NegologError(f"a sentence is a string or a whole number, not {excerpt(repr(name))}.")
    return str(name)


def _names(names: Names) -> list[Sentence]:
    """Several sentences. A lone string is one sentence, not a sequence of letters."""
    if isinstance(names, str) or not isinstance(names, Iterable):
        return [_name(names)]
    return list(map(_name, names))


def _rule(rule: tuple[Name, Names], number: int) -> Rule:
    if not isinstance(rule, tuple | list) or len(rule) != 2:
        raise NegologError(f'a rule is a pair such as ("p", ["a"]), not {excerpt(repr(rule))}.')
    return _name(rule[0]), _names(rule[1]), number
