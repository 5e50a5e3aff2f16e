"""The conversation that validates a conflict: Lopes et al., section 3.2.

The first party informs each other of a potential conflict, asks each to confirm its supposed
intentions, and declares the result. Every message has one reply, so k others take 6k moves.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from negolog.dialogue import Move, Outcome, Rules
from negolog.dialogue.transcript import member, strings
from negolog.errors import NegologError, excerpt
from negolog.jsonable import Json

_STEPS = (
    ("inform",),
    ("acknowledge",),
    ("request",),
    ("confirm", "deny"),
    ("declare",),
    ("acknowledge",),
)
_DECLARING = _STEPS.index(("declare",))


@dataclass(frozen=True)
class ConflictOutcome(Outcome):
    """`valid` is None if somebody fell silent before anything was declared."""

    topic: ClassVar[str] = "conflict"

    valid: bool | None = None


@dataclass(frozen=True)
class Declaration:
    """A true conflict: the detector's intention, and those that each other party confirmed."""

    intention: str
    others: dict[str, tuple[str, ...]]


@dataclass
class ConflictState:
    """How far the conversation has come."""

    detector: str
    others: tuple[str, ...]
    moves: int = 0
    asked: dict[str, tuple[str, ...]] = field(default_factory=dict)
    confirmed: bool = True

    @property
    def step(self) -> int:
        """The index into `_STEPS`. Even steps are the detector's, and odd ones the replies."""
        return self.moves // len(self.others)

    @property
    def partner(self) -> str:
        """The other party in the next move."""
        return self.others[self.moves % len(self.others)]

    @property
    def ends(self) -> tuple[str, str]:
        """The sender and the recipient of the next move."""
        return (self.partner, self.detector) if self.step % 2 else (self.detector, self.partner)


class ConflictRules(Rules[ConflictState]):
    """A request and its answer hold intentions; `declare` holds a `Declaration`, or None."""

    protocol = "conflict"

    def start(self, names: Sequence[str]) -> ConflictState:
        if len(names) < 2:
            raise NegologError("a conflict takes at least 2 parties.")
        return ConflictState(names[0], tuple(names[1:]))

    def speakers(self, state: ConflictState) -> Sequence[str]:
        return state.ends[:1]

    def public(self, state: ConflictState, name: str) -> tuple[str, str]:
        """The act that is due, and its recipient."""
        return _STEPS[state.step][0], state.ends[1]

    def objection(self, state: ConflictState, move: Move) -> str | None:
        (sender, recipient), acts = state.ends, _STEPS[state.step]
        if (move.sender, move.recipients, move.thread) != (sender, (recipient,), "main"):
            return f"the next move is from {sender} to {recipient}, on the main thread."
        if move.act not in acts:
            return f"`{excerpt(move.act)}` is not possible now, only {' or '.join(acts)}."
        if move.act == "request":
            return None if move.content else "a request names at least one intention."
        if move.act in ("confirm", "deny"):
            same = move.content == state.asked[sender]
            return None if same else "an answer names the intentions that were asked about."
        if move.act == "declare" and state.confirmed:
            same = isinstance(move.content, Declaration) and move.content.others == state.asked
            return None if same else "all confirmed, so the conflict must be declared as they did."
        return None if move.content is None else f"this `{move.act}` can have no content."

    def after(self, state: ConflictState, move: Move) -> ConflictState:
        if move.act == "request":
            state.asked[state.partner] = move.content
        state.confirmed &= move.act != "deny"
        state.moves += 1
        return state

    def outcome(self, state: ConflictState) -> Outcome | None:
        return self.at_rest(state) if state.step == len(_STEPS) else None

    def at_rest(self, state: ConflictState) -> Outcome | None:
        if state.step > _DECLARING:
            return ConflictOutcome("finished", "", state.confirmed)
        if state.step % 2:
            return ConflictOutcome("finished", f"{state.partner} did not answer")
        return None

    def decode(self, act: str, content: Json) -> Any:
        if act in ("request", "confirm", "deny"):
            return strings({"content": content}, "content")
        if act == "declare" and content is not None:
            others = member(content, "others", dict)
            confirmed = {name: strings(others, name) for name in others}
            return Declaration(member(content, "intention", str), confirmed)
        if content is not None or not any(act in acts for acts in _STEPS):
            raise NegologError(f"`{excerpt(act)}` is no act here, or can have no content.")
        return None
