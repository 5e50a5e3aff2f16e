"""The inquiry game for a caller who has every spec: playing moves, and reviewing a dialogue."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import ClassVar

from negolog.agent import Agent, by_name
from negolog.dialogue import Dialogue, Move, Objection
from negolog.errors import NegologError, excerpt
from negolog.logic.evidence import Value
from negolog.protocols.inquiry.derivation import Derivation, History, for_party
from negolog.protocols.inquiry.inquiring import evidence_by_name
from negolog.protocols.inquiry.rules import InquiryRules
from negolog.protocols.inquiry.theories import CognitiveState, open_theories
from negolog.worded import Worded


class Game:
    """An inquiry that the caller plays, one legal move at a time and in any order."""

    def __init__(self, agents: Iterable[Agent]) -> None:
        parties = evidence_by_name(agents)
        self._rules = InquiryRules.among(parties)
        self._theories = open_theories(parties, self._rules)
        self._moves: list[Move] = []

    def legal_moves(self) -> dict[Move, str]:
        """The moves that may be made now, with their roles.

        There are infinitely many legal answers, since truth values are continuous. Those listed
        give the speaker's whole value, or a part of it that was asked for.
        """
        return {
            m: role
            for theory in self._theories.values()
            for m, role in theory.legal_moves().items()
        }

    def objection(self, move: Move) -> str | None:
        """Why a move is illegal now, or None."""
        legal, reason = self._verdict(move)
        return None if legal else reason

    def play(self, move: Move) -> str:
        """Make a legal move, and return its role."""
        legal, verdict = self._verdict(move)
        if not legal:
            raise NegologError(f"this move is illegal: {verdict}")
        self._moves.append(move)
        for name in (move.sender, *move.recipients):
            self._theories[name].hear(move)
        return verdict

    def beliefs(self, name: str) -> dict[str, Value]:
        """A party's value now for each atom on which it has any evidence."""
        return for_party(self._theories, name).beliefs()

    def state(self, name: str) -> CognitiveState:
        """A party's cognitive state now."""
        return for_party(self._theories, name).state()

    def why(self, name: str, atom: str) -> Derivation:
        """Who said what, and which rules led to a party's present belief about an atom."""
        gains = {party: theory.gains() for party, theory in self._theories.items()}
        return History(
            gains, self._moves, {n: theory.phrases for n, theory in self._theories.items()}
        ).why(name, atom)

    def _verdict(self, move: Move) -> tuple[bool, str]:
        if not isinstance(move, Move):
            raise NegologError(
                f"{excerpt(repr(move))} is not a move. Make one as in "
                'move("elmo", "oscar", "question", "p : t").'
            )
        for name in (move.sender, *move.recipients):
            if name not in self._theories:
                return False, f"{name} is not a party."
        if reason := self._rules.malformation(move):
            return False, reason
        return self._theories[move.sender].verdict(move)


@dataclass(frozen=True)
class Review(Worded):
    """Some moves, checked against the specs of those who made them."""

    topic: ClassVar[str] = "inquiry"

    moves: tuple[Move, ...]
    roles: tuple[str, ...]
    """The role of each move before the first illegal one."""
    objection: Objection | None
    game: Game = field(repr=False, compare=False)
    """The game after the last legal move, for cognitive states, derivations and further moves."""


def review(dialogue: Dialogue | Iterable[Move], agents: Iterable[Agent]) -> Review:
    """Name the role of each move, or say why it is illegal."""
    if isinstance(dialogue, str) or not isinstance(dialogue, Dialogue | Iterable):
        raise NegologError(
            "review takes a dialogue or its moves, and then the agents. For a transcript, call "
            "load_dialogue first."
        )
    agents = list(by_name(agents).values())
    game = Game(agents)
    moves = tuple(moves_of(dialogue, agents) if isinstance(dialogue, Dialogue) else dialogue)
    roles: list[str] = []
    for index, move in enumerate(moves):
        if reason := game.objection(move):
            return Review(moves, tuple(roles), Objection(index, reason), game)
        roles.append(game.play(move))
    return Review(moves, tuple(roles), None, game)


def moves_of(dialogue: Dialogue, agents: Iterable[Agent]) -> tuple[Move, ...]:
    """The moves of a dialogue, if it is a whole inquiry among exactly these agents."""
    if dialogue.protocol != InquiryRules.protocol:
        raise NegologError(f"this is not an inquiry: its protocol is {dialogue.protocol}.")
    if not dialogue.complete:
        raise NegologError("one party's view cannot be reviewed. Save the full minutes.")
    if {agent.name for agent in agents} != set(dialogue.parties):
        raise NegologError(f"give the specs of exactly the parties: {', '.join(dialogue.parties)}.")
    return dialogue.moves
