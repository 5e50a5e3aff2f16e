"""What a conversation gives back. All of it is safe to show the partner."""

from dataclasses import dataclass, field
from typing import ClassVar

from negolog.errors import NegologError
from negolog.logic.proposal import Proposal
from negolog.worded import Worded


@dataclass(frozen=True)
class Answer(Worded):
    """A reply to the partner: "propose", "accept", "refer", or the protocol's word for ending."""

    topic: ClassVar[str] = "conversation"

    act: str
    offer: Proposal | None = None
    reasons: tuple[str, ...] = ()
    """The public reasons against the partner's offer."""
    after: str = field(default="", repr=False)
    """The previous act: the partner's "propose", "accept", "reject" or "quit", or "withdraw"."""
    is_last: bool = field(default=False, repr=False)
    """Whether the rounds are used up, so that the partner can only accept this offer or leave."""

    @property
    def message(self) -> str:
        """The reply in words."""
        return str(self)


class BadMessage(NegologError):
    """A message that is malformed or out of turn. It has changed nothing."""


class Refused(NegologError):
    """A draft was not sent. `message` has only public reasons, and `instead` can be sent."""

    def __init__(self, message: str, instead: Answer) -> None:
        super().__init__(message)
        self.message, self.instead = message, instead

    def __reduce__(self) -> tuple[object, ...]:
        return Refused, (self.message, self.instead)
