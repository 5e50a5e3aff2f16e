"""Explaining an answer by the arguments for a sentence, their attackers and their defeaters.

A sentence can have exponentially many arguments. So each defeated argument that is shown stands
for all others with the same claim that rest on the same defeated assumption.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, ClassVar

from negolog.logic.argumentation.closure import Growing, Proofs, Shrinking
from negolog.logic.argumentation.reasoner import Reasoner
from negolog.logic.argumentation.system import System, spell
from negolog.logic.explanation import Reason
from negolog.logic.justification import Justification, cited, grown
from negolog.worded import Worded

if TYPE_CHECKING:
    from networkx import DiGraph

MOST_ARGUMENTS = 200


@dataclass(frozen=True)
class Argument:
    """A claim, with the assumptions and rules that derive it."""

    claim: str
    assumptions: tuple[str, ...]
    rules: tuple[Reason, ...]
    standing: str
    """"accepted", "defeated" or "undecided", in the extension that the dispute is about."""


@dataclass(frozen=True)
class Attack:
    """One argument claims a contrary of another's assumption. Both are given by index."""

    attacker: int
    target: int
    assumption: str
    worse: str | None = None
    """In a reverse attack it is the target that derives the contrary, of the attacker's
    `assumption`. This is then the target's own assumption that is worse than that one."""


@dataclass(frozen=True)
class Dispute(Worded):
    """The answer to a query, and how the arguments stand in an extension that shows it."""

    topic: ClassVar[str] = "argumentation"

    sentence: str
    semantics: str
    skeptical: bool
    accepted: bool
    has_extension: bool = True
    arguments: tuple[Argument, ...] = ()
    """The arguments for the sentence come first. There are none if nothing derives it."""
    attacks: tuple[Attack, ...] = ()
    whole: bool = True
    """False if `arguments` was cut off at `MOST_ARGUMENTS`. The answer is exact either way."""
    abstract: bool = False
    """True in Dung's kind of framework, where an argument is only its name, the `claim`."""
    by_cases: bool = False
    """True for a skeptical "yes" that needs several arguments. Every extension holds one."""

    def __bool__(self) -> bool:
        return self.accepted

    @property
    def justification(self) -> Justification:
        """The arguments for the sentence, each over its rules and the arguments that attack it."""

        def attackers(target: int) -> list[int]:
            return [attack.attacker for attack in self.attacks if attack.target == target]

        def node(index: int, grounds: tuple[Justification, ...]) -> Justification:
            own = self.arguments[index]
            return Justification(
                own.claim, own.standing, None, (*cited(own.rules), *grounds), about=own
            )

        roots = (n for n, own in enumerate(self.arguments) if own.claim == self.sentence)
        status = "accepted" if self.accepted else "not accepted"
        return Justification(self.sentence, status, None, tuple(grown(roots, attackers, node)))

    def graph(self) -> DiGraph[int]:
        """The arguments and attacks for networkx: see `graphs.dispute_graph`."""
        from negolog.logic.argumentation.graphs import dispute_graph

        return dispute_graph(self)


def explain(reasoner: Reasoner, sentence: str, semantics: str, skeptical: bool) -> Dispute:
    """The answer to a query, with the arguments as they stand in one extension.

    That extension is a witness or a counterexample, if the answer has one.
    """
    system, bounds = reasoner.system, reasoner.bounds
    shown = (reasoner.counterexample if skeptical else reasoner.witness)(sentence, semantics)
    accepted = (shown is None) == skeptical
    answer = Dispute(sentence, semantics, skeptical, accepted, abstract=system.abstract)
    if shown is None and semantics in ("stable", "semi-stable", "ideal"):
        if (shown := reasoner.some(semantics)) is None:
            return replace(answer, has_extension=False)
    elif shown is None and skeptical and sentence not in bounds.certain:
        shown = reasoner.witness(sentence, semantics)
    if skeptical and semantics == "admissible":
        return _with_arguments(answer, system, [])
    return _with_arguments(answer, system, [*bounds.accepted, *sorted(shown or ())])


def _with_arguments(answer: Dispute, system: System, extension: Sequence[str]) -> Dispute:
    """Add the arguments to an answer. The extension lists defenders first, where it can."""
    builder = _DisputeBuilder(system, extension)
    builder.add_arguments(answer.sentence)
    attacks = [
        Attack(attacker, target, assumption)
        for target, argument in enumerate(builder.arguments)  # The list grows as it is read.
        for attacker, assumption in builder.attackers(argument)
    ]
    return replace(
        answer,
        arguments=tuple(builder.arguments),
        attacks=tuple(dict.fromkeys(attacks)),
        whole=builder.whole,
    )


class _DisputeBuilder:
    """Collects the arguments of a dispute, each labelled by its standing in one extension."""

    def __init__(self, system: System, extension: Sequence[str]) -> None:
        self.system, self.whole = system, True
        self.arguments: list[Argument] = []
        self._cases: dict[str, list[int]] = {}
        held = Growing(system)
        for assumption in extension:
            held.add([assumption])
        self._held = held.proofs
        self._rank = {sentence: rank for rank, sentence in enumerate(self._held)}
        self._everything = Shrinking(system)

    def attackers(self, argument: Argument) -> Iterator[tuple[int, str]]:
        """The attackers that account for an argument's standing, and the assumption each hits."""
        if argument.standing == "defeated":
            _, contrary, culprit = self._first_defeat(argument.assumptions)
            yield from ((index, culprit) for index in self.add_arguments(contrary))
            return
        for assumption in argument.assumptions:
            if argument.standing == "accepted" or assumption not in self._held:
                for contrary in self.system.contraries[assumption]:
                    yield from ((index, assumption) for index in self.add_arguments(contrary))

    def add_arguments(self, claim: str) -> list[int]:
        """Add the arguments for a claim, unless that has been done, and return their indices."""
        if claim not in self._cases:
            case = self._cases[claim] = []
            if claim in self._everything.proofs:
                arguments = self._arguments_for(claim)
                while len(self.arguments) < MOST_ARGUMENTS and (argument := next(arguments, None)):
                    case.append(len(self.arguments))
                    self.arguments.append(argument)
                self.whole = self.whole and next(arguments, None) is None
        return self._cases[claim]

    def _arguments_for(self, claim: str) -> Iterator[Argument]:
        """An accepted argument; or else defeated ones, until none is left or one is undecided."""
        if claim in self._held:
            yield argument_for(claim, self._held, self.system, "accepted")
            return
        left = self._everything.copy()
        while claim in left.proofs:
            argument = argument_for(claim, left.proofs, self.system, "undecided")
            if not any(self._defeats(argument.assumptions)):
                yield argument
                return
            yield replace(argument, standing="defeated")
            left.remove([self._first_defeat(argument.assumptions)[2]])

    def _defeats(self, assumptions: Sequence[str]) -> Iterator[tuple[int, str, str]]:
        for assumption in assumptions:
            for contrary in self.system.contraries[assumption]:
                if contrary in self._held:
                    yield self._rank[contrary], contrary, assumption

    def _first_defeat(self, assumptions: Sequence[str]) -> tuple[int, str, str]:
        """The earliest-derived defeat, so that a grounded defence is never circular."""
        return min(self._defeats(assumptions))


def argument_for(claim: str, proofs: Proofs, system: System, standing: str) -> Argument:
    """The argument that follows the proofs down from a claim."""
    assumptions, rules = [], []
    agenda, seen = [claim], {claim}
    for sentence in agenda:
        if (rule := proofs[sentence]) is None:
            assumptions.append(sentence)
            continue
        rules.append(Reason(system.path, rule[2], spell(rule), "rule"))
        agenda += [premise for premise in dict.fromkeys(rule[1]) if premise not in seen]
        seen.update(rule[1])
    return Argument(claim, tuple(assumptions), tuple(rules), standing)
