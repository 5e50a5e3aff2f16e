"""What a party to a debate can say, and the least of it that wins, by `asp/debate.lp`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from typing import Any, ClassVar

from negolog.engines.clingo.grounding import ground_encoding
from negolog.engines.clingo.named import NamedSolver
from negolog.graphs import components, reachable
from negolog.limits import Limits
from negolog.logic.argumentation.clauses import ClauseSystem
from negolog.logic.argumentation.grounded import grounded
from negolog.logic.argumentation.system import System
from negolog.worded import Worded

TABLE = "<table>"


@dataclass(frozen=True)
class Statements(Worded):
    """A framework's rules as (head, body), assumptions, and (assumption, contrary) pairs."""

    topic: ClassVar[str] = "argue"

    rules: tuple[tuple[str, tuple[str, ...]], ...] = ()
    assumptions: tuple[str, ...] = ()
    contraries: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, system: System) -> Statements:
        """The statements of a framework, without its preferences."""
        return cls(
            tuple((head, tuple(body)) for head, body, _ in system.rules),
            tuple(system.contraries),
            tuple((name, one) for name, own in system.contraries.items() for one in own),
        )

    def __len__(self) -> int:
        return sum(map(len, self._parts()))

    def __add__(self, other: Statements) -> Statements:
        pairs = zip(self._parts(), other._parts(), strict=True)
        return Statements(*(tuple(dict.fromkeys(ours + theirs)) for ours, theirs in pairs))

    def __sub__(self, other: Statements) -> Statements:
        pairs = zip(self._parts(), map(set, other._parts()), strict=True)
        return Statements(*(tuple(s for s in ours if s not in theirs) for ours, theirs in pairs))

    def _parts(self) -> list[tuple[Any, ...]]:
        return [getattr(self, part.name) for part in fields(self)]

    def sentences(self) -> list[str]:
        """Every sentence that is mentioned, once."""
        in_rules = (sentence for head, body in self.rules for sentence in (head, *body))
        in_pairs = (sentence for pair in self.contraries for sentence in pair)
        return list(dict.fromkeys([*in_rules, *self.assumptions, *in_pairs]))

    def within(self, allowed: Callable[[str], bool]) -> Statements:
        """Those statements that mention only allowed sentences."""
        return Statements(
            tuple(rule for rule in self.rules if allowed(rule[0]) and all(map(allowed, rule[1]))),
            tuple(filter(allowed, self.assumptions)),
            tuple(pair for pair in self.contraries if all(map(allowed, pair))),
        )

    def bearing_on(self, sentences: Iterable[str]) -> Statements:
        """Those statements that can change the grounded status of some sentences."""
        depends = _premises(self)
        for assumption, contrary in self.contraries:
            depends[assumption].append(contrary)
        return self.within(reachable(sentences, depends.__getitem__).__contains__)

    def system(self) -> System:
        """The framework of these statements. Its rules are numbered in place of lines."""
        rules = [(head, body, number) for number, (head, body) in enumerate(self.rules, 1)]
        pairs = ((assumption, contrary, 0) for assumption, contrary in self.contraries)
        return ClauseSystem(self.assumptions, rules, pairs, TABLE)

    def accepts(self, claim: str, limits: Limits) -> bool:
        """Whether the grounded extension of these statements derives a claim."""
        return claim in grounded(self.system(), limits).certain


def least_move(
    table: Statements, own: Statements, claim: str, proving: bool, limits: Limits
) -> Statements | None:
    """The fewest `own` statements with which the table accepts the claim, or stops accepting it.

    None if no statements would do that.
    """
    whole = (table + own).bearing_on([claim])
    loops, given = _loops(whole), set[str]()
    while (move := _search(whole, table, claim, proving, loops, given, limits)) is not None:
        if (table + move).accepts(claim, limits) == proving:
            return move
        unchecked = (loops.keys() - given).intersection((table + move).sentences())
        assert proving and unchecked, "the encoding is exact in every other case"
        given |= unchecked
    return None


def _premises(statements: Statements) -> defaultdict[str, list[str]]:
    premises = defaultdict[str, list[str]](list)
    for head, body in statements.rules:
        premises[head] += body
    return premises


def _loops(statements: Statements) -> dict[str, list[str]]:
    """For each sentence that rules lead back to, the sentences that share a loop with it."""
    premises = _premises(statements)
    groups = components({sentence: premises[sentence] for sentence in statements.sentences()})
    return {one: group for group in groups for one in group if group[1:] or one in premises[one]}


def _search(
    whole: Statements,
    table: Statements,
    claim: str,
    proving: bool,
    loops: Mapping[str, list[str]],
    given: set[str],
    limits: Limits,
) -> Statements | None:
    """Solve `asp/debate.lp`, with loop/2 for the `given` sentences. Sentences go in as numbers."""
    ids = {text: n for n, text in enumerate(dict.fromkeys([claim, *whole.sentences()]))}
    parts = whole._parts()
    numbers = {key: n for n, key in enumerate(_keys(whole))}

    def facts() -> Iterator[str]:
        yield "prove(0)." if proving else "refute(0)."
        for n, (head, body) in enumerate(whole.rules):
            yield f"head({n},{ids[head]})."
            yield from (f"body({n},{ids[premise]})." for premise in body)
        for name in whole.assumptions:
            yield f"assumption({numbers[1, name]},{ids[name]})."
        for pair in whole.contraries:
            yield f"contrary({numbers[2, pair]},{ids[pair[0]]},{ids[pair[1]]})."
        yield from (f"own({numbers[key]})." for key in _keys(whole - table))
        for sentence, group in loops.items():
            yield f"looping({ids[sentence]})."
            if sentence in given:
                yield from (f"loop({ids[sentence]},{ids[other]})." for other in group)

    program = ground_encoding("debate.lp", facts(), limits)
    said = NamedSolver(program, limits, ["--opt-strategy=usc"]).optimum((), program.atoms)
    if said is None:
        return None
    return Statements(
        *(
            tuple(one for one in part if f"say({numbers[kind, one]})" in said)
            for kind, part in enumerate(parts)
        )
    )


def _keys(statements: Statements) -> Iterator[tuple[int, object]]:
    """Each statement with its kind: 0 for a rule, 1 for an assumption and 2 for a contrary."""
    return ((kind, one) for kind, part in enumerate(statements._parts()) for one in part)
