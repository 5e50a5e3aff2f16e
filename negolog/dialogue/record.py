"""The record of a dialogue, and checking a record against its protocol's rules."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, NamedTuple

from negolog.dialogue.parts import UNSETTLED, Move, Outcome, Rules
from negolog.dialogue.saving import write_transcript
from negolog.errors import NegologError, suggestion
from negolog.files import PathLike
from negolog.jsonable import Json
from negolog.worded import Worded


class Note(NamedTuple):
    """Something private that a party noted just before the move with this index."""

    move: int
    content: Json


class Objection(NamedTuple):
    """The index of an illegal move, and why it is illegal."""

    move: int
    reason: str


@dataclass(frozen=True)
class Dialogue(Worded):
    """The moves among the parties, how they ended, and each party's private notes."""

    topic: ClassVar[str] = "dialogue"

    rules: Rules[Any] = field(compare=False)
    parties: tuple[str, ...]
    moves: tuple[Move, ...]
    outcome: Outcome
    notes: Mapping[str, tuple[Note, ...]] = field(default_factory=dict, repr=False)
    viewer: str | None = None
    """The party whose view this is, or None for the organiser's record of all moves."""
    complete: bool = True
    """False if moves that the viewer had no part in are missing."""

    @property
    def protocol(self) -> str:
        """The protocol's name."""
        return self.rules.protocol

    @property
    def agreed(self) -> bool | None:
        """Whether a deal was made. None if the dialogue was cut short, which is not "no"."""
        if self.outcome.status in UNSETTLED:
            return None
        return self.outcome.status == "agreed"

    def check(self) -> Objection | None:
        """The first move that breaks the protocol's rules, if there is one."""
        if not self.complete:
            raise NegologError("one party's view cannot be checked. Save the full minutes.")
        return check(self.rules, self.parties, self.moves)[1]

    def minutes(self) -> "Dialogue":
        """The public record: no notes, and an outcome that follows from the moves alone."""
        if self.outcome.status in UNSETTLED or not self.complete:
            return replace(
                self, outcome=Outcome(self.outcome.status, self.outcome.detail), notes={}
            )
        return replace(self, outcome=check(self.rules, self.parties, self.moves)[0], notes={})

    def seen_by(self, name: str) -> "Dialogue":
        """Only the moves that one party sent or received, and its own notes."""
        if name not in self.parties:
            raise NegologError(f"`{name}` took no part.{suggestion(name, self.parties)}")
        moves, before = [], [0]
        for move in self.moves:
            moves += [move] * move.involves(name)
            before.append(len(moves))
        complete = self.complete and len(moves) == len(self.moves)
        own = tuple(Note(before[note.move], note.content) for note in self.notes.get(name, ()))
        outcome = self.minutes().outcome if complete else partial_outcome(name)
        return Dialogue(
            self.rules, self.parties, tuple(moves), outcome, {name: own}, name, complete
        )

    def save(self, path: PathLike, viewer: str | None = None) -> None:
        """Write the minutes as JSON or, for a viewer, that party's own view and notes."""
        viewer = self.viewer if viewer is None else viewer
        write_transcript(self.minutes() if viewer is None else self.seen_by(viewer), path)


def partial_outcome(viewer: str) -> Outcome:
    """The outcome of a record from which other parties' moves are missing."""
    return Outcome("unfinished", f"these are only the moves that {viewer} sent or received")


def objection(rules: Rules[Any], state: Any, parties: Container[str], move: Move) -> str | None:
    """Why a move is illegal, or None: it names a non-party, or the protocol objects to it."""
    for name in (move.sender, *move.recipients):
        if name not in parties:
            return f"{name} is not a party."
    return rules.objection(state, move)


def check(
    rules: Rules[Any], parties: Sequence[str], moves: Sequence[Move]
) -> tuple[Outcome, Objection | None]:
    """Replay moves: the outcome that they lead to, and the first illegal one if there is one."""
    state, known = rules.start(parties), set(parties)
    for index, move in enumerate(moves):
        over = rules.outcome(state) is not None
        if reason := "the dialogue is over." if over else objection(rules, state, known, move):
            detail = f"move {index + 1} is illegal: {reason.removesuffix('.')}"
            return Outcome("unfinished", detail), Objection(index, reason)
        state = rules.after(state, move)
    ended = rules.outcome(state) or rules.at_rest(state)
    return ended or Outcome("unfinished", "the record stops before the end"), None
