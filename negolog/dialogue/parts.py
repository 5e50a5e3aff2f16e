"""The parts of a dialogue: public rules, private players, and the moves between them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, Protocol, Self, TypeVar

from negolog.errors import LimitError, NegologError
from negolog.jsonable import Json, jsonable
from negolog.worded import Worded

State = TypeVar("State")

UNSETTLED = ("limit", "unfinished")
"""The statuses of a dialogue whose result is not known."""


@dataclass(frozen=True)
class Move:
    """One message. Everything in it is public to its recipients."""

    sender: str
    recipients: tuple[str, ...]
    act: str
    content: Any = None
    thread: str = "main"

    def involves(self, name: str) -> bool:
        """Whether this party sent or received the move."""
        return name == self.sender or name in self.recipients


class Turn(NamedTuple):
    """A player's move, or None to pass, with a note that only that player may read."""

    move: Move | None
    note: Json = None


PASS = Turn(None)


@dataclass(frozen=True)
class Outcome(Worded):
    """How a dialogue ended. Each protocol extends this with what it settled.

    `status` is "agreed", "no deal", "finished" (where no deal is sought), "limit" (cut short, so
    the result is unknown) or "unfinished" (the record stops before the end, or is one party's).
    """

    topic: ClassVar[str] = "dialogue"
    private: ClassVar[Mapping[str, str]] = {}
    """The fields that need the parties' specs, each with a sentence on how to get it."""

    status: str
    detail: str = ""

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            """Say why a field is missing. None or an empty value would read as an answer."""
            if name in self.private:
                problem = f"`{name}` is private, so a transcript does not keep it."
                raise _Unknown(f"{problem} {self.private[name]}")
            if not name.startswith("_") and vars(self).get("status") in UNSETTLED:
                kind = _CutShort if self.status == "limit" else _Unknown
                raise kind(f"`{name}` is unknown: {self.detail}.")
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")


class _Unknown(NegologError, AttributeError):
    """Raised for a field of an outcome that the recorded moves do not determine."""


class _CutShort(_Unknown, LimitError):
    """Raised for a field of an outcome that is unknown because a limit was reached."""


class View(NamedTuple):
    """What the loop tells a player whose turn it is."""

    public: Any
    """What the rules let this party see of the state."""
    random: Random
    """This party's own generator, seeded from the dialogue's seed."""
    last_call: bool = False
    """Every speaker has just passed. If all pass again, the dialogue is over."""


class Player(Protocol):
    """A party to a dialogue. It sees only the moves that it sent or received."""

    def hear(self, move: Move) -> None:
        """Receive a legal move. A player hears its own moves too."""

    def speak(self, view: View) -> Turn:
        """Make a move or pass."""


class Rules(ABC, Generic[State]):
    """A protocol: who may say what, and when a dialogue ends. It never sees a knowledge base.

    Every method depends on its arguments and the rules' settings alone, so a transcript can be
    checked by folding `objection` and `after` over its moves.
    """

    protocol: ClassVar[str]
    """The protocol's name in transcripts."""

    @abstractmethod
    def start(self, names: Sequence[str]) -> State:
        """The state before any move."""

    @abstractmethod
    def speakers(self, state: State) -> Iterable[str]:
        """Who may move. The loop asks them in this order, until one does."""

    @abstractmethod
    def objection(self, state: State, move: Move) -> str | None:
        """Why the move is illegal, or None if it is legal. Moving out of turn is illegal."""

    @abstractmethod
    def after(self, state: State, move: Move) -> State:
        """The state after a legal move. This may modify `state`, which is not used again."""

    @abstractmethod
    def outcome(self, state: State) -> Outcome | None:
        """How the dialogue ended, or None while it can go on."""

    @abstractmethod
    def decode(self, act: str, content: Json) -> Any:
        """A move's content from a transcript. Raise `NegologError` if it is malformed."""

    def encode(self, act: str, content: Any) -> Json:
        """A move's content for a transcript."""
        return jsonable(content)

    def schedule(self, state: State, random: Random) -> Iterable[str]:
        """The order in which to ask the speakers, for protocols that leave it to chance."""
        return self.speakers(state)

    def last_call(self, state: State, random: Random) -> Iterable[str]:
        """The order in which to ask once more, when every speaker has passed."""
        return self.schedule(state, random)

    def public(self, state: State, name: str) -> Any:
        """What a party may see of the state. This must not reveal moves between other parties."""
        return None

    def at_rest(self, state: State) -> Outcome | None:
        """The outcome if nobody has more to say, or None if somebody is obliged to move."""
        return None

    def settings(self) -> dict[str, Json]:
        """The public settings, which a transcript keeps for `from_settings`."""
        return {}

    @classmethod
    def from_settings(cls, settings: Mapping[str, Json]) -> Self:
        """The rules that a transcript was played under."""
        return cls(**settings)
