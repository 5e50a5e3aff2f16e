"""One agent's private side of an inquiry, which `prolog/inquiry.pl` keeps and reasons about."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from negolog.dialogue import Move
from negolog.engines.prolog import OUT, Compound, Database, library
from negolog.logic.evidence import Evidence, Sentence, Theory, Value
from negolog.protocols.inquiry.derivation import Gain
from negolog.protocols.inquiry.rules import InquiryRules, move_term, worded_reason
from negolog.worded import Worded


@dataclass(frozen=True)
class Manifested:
    """What an agent x is aware of about another, y, from the moves between them (section 3.2)."""

    beliefs: Theory
    """MxBy: what either has told the other."""
    desires: Theory
    """MxDy: what y has asked x."""
    ignorance: Theory
    """MxIy: what y has told x that it does not know."""
    own_desires: Theory
    """MxMyDx: what x has asked y."""
    own_ignorance: Theory
    """MxMyIx: what x has told y that it does not know."""


@dataclass(frozen=True)
class CognitiveState(Worded):
    """An agent's mental constructs, each a theory (section 3.2)."""

    topic: ClassVar[str] = "inquiry"

    agent: str
    beliefs: Theory
    """Bx, its conclusions included and its rules left out."""
    desires: Theory
    """Dx: what it desires to believe."""
    manifested: Mapping[str, Manifested]
    """By the other party's name."""


class AgentTheory:
    """An agent's theory and desires, with the moves that it has sent and received."""

    def __init__(
        self, name: str, evidence: Evidence, parties: Sequence[str], rules: InquiryRules
    ) -> None:
        self.name, self._evidence, self._parties, self._rules = name, evidence, parties, rules
        self._module, self.phrases = Database(), evidence.phrases
        desires = [desire.term() for desire in evidence.desires]
        self._ask(
            "open_agent", name, parties, rules.expertise_terms(), evidence.theory.terms(), desires
        )

    def hear(self, move: Move) -> None:
        """Apply the update rules to a legal move that the agent sent or received."""
        self._ask("hear", move_term(move))

    def verdict(self, move: Move) -> tuple[bool, str]:
        """Whether the agent may make a well-formed move, with the move's role or the objection."""
        ((verdict,),) = self._ask("verdict", move_term(move), OUT)
        legal = verdict.name == "legal"
        return legal, verdict.args[0] if legal else worded_reason(verdict.args[0], move)

    def legal_moves(self) -> dict[Move, str]:
        """The moves that the agent may make, with their roles."""
        return {self._move(term): role for term, role in self._ask("legal", OUT, OUT)}

    def make_moves(self, last_call: bool) -> list[tuple[Move, str]]:
        """Choose the agent's next run of moves, with their roles, and record them as made."""
        ((made,),) = self._ask("last_resort" if last_call else "preferred_moves", OUT)
        return [(self._move(pair.args[0]), pair.args[1]) for pair in made]

    def beliefs(self) -> dict[str, Value]:
        """The agent's value for each atom on which it has any evidence."""
        held = _sentences(self._ask("entry", OUT, module="theories"))
        return dict(sorted((sentence.atom, sentence.value) for sentence in held))

    def gains(self) -> list[Gain]:
        """Each addition to the agent's beliefs, earliest first."""
        gains = []
        for term, ground in self._ask("gain", OUT, OUT):
            sentence, (origin,) = Sentence.from_term(term), ground.args
            if ground.name == "heard":
                gains.append(Gain(sentence, origin))
            else:
                premises = getattr(self._evidence.theory.statements[origin], "premises", ())
                gains.append(Gain(sentence, self._evidence.sources[origin], premises))
        return gains

    def state(self) -> CognitiveState:
        """The agent's cognitive state."""
        x = self.name

        def record(name: str, first: str, second: str) -> Theory:
            found = self._ask("recorded", name, first, second, OUT, module="inquiry_records")
            return Theory(_sentences(found), complete=name == "shared", dual=name == "ignorant")

        manifested = {
            y: Manifested(
                record("shared", x, y),
                record("asked", y, x),
                record("ignorant", y, x),
                record("asked", x, y),
                record("ignorant", x, y),
            )
            for y in self._parties
            if y != x
        }
        beliefs = Theory(tuple(Sentence(*belief) for belief in self.beliefs().items()))
        return CognitiveState(x, beliefs, Theory(self._evidence.desires, False), manifested)

    def _move(self, term: Compound) -> Move:
        sender, recipient, act, sentence = term.args
        return Move(sender, (recipient,), act, Sentence.from_term(sentence), self._rules.thread)

    def _ask(self, goal: str, *arguments: Any, module: str = "inquiry") -> list[tuple[Any, ...]]:
        limits = self._evidence.theory.limits
        return library(module).all(goal, self._module.name, *arguments, limits=limits)


def open_theories(parties: Mapping[str, Evidence], rules: InquiryRules) -> dict[str, AgentTheory]:
    """A theory for each party, before any move."""
    return {
        name: AgentTheory(name, evidence, tuple(parties), rules)
        for name, evidence in parties.items()
    }


def _sentences(answers: Iterable[tuple[Any, ...]]) -> tuple[Sentence, ...]:
    return tuple(Sentence.from_term(term) for (term,) in answers)
