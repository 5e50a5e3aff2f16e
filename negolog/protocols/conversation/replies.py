"""What a conversation gives back. All of it but `Waiting` is safe to show the partner."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import ClassVar

from negolog.errors import NegologError
from negolog.logic.proposal import Proposal
from negolog.quotes.quote import Quote
from negolog.worded import Worded

REFER, WAIT = "refer", "wait"


@dataclass(frozen=True)
class Answer(Worded):
    """A reply to the partner: "propose", "accept", "refer", "wait", "because", or an ending."""

    topic: ClassVar[str] = "conversation"

    act: str
    offer: Proposal | None = None
    reasons: tuple[str, ...] = ()
    """The public reasons against the partner's offer."""
    after: str = field(default="", repr=False)
    """The previous act: the partner's "propose", "accept", "reject" or "quit", or "withdraw"."""
    is_last: bool = field(default=False, repr=False)
    """Whether the rounds are used up, so that the partner can only accept this offer or leave."""
    valid_until: datetime | None = field(default=None, repr=False, compare=False)
    """On a desk, when the offer lapses."""
    held_until: datetime | None = field(default=None, repr=False, compare=False)
    """On a desk with commitments, when the offer stops holding its share of them."""
    quotes: tuple[Quote, ...] = field(default=(), repr=False, compare=False)
    """The offer and its alternatives in the words of the spec's `quote` section, if it has one."""
    alternatives: tuple[Proposal, ...] = field(default=(), repr=False)
    """Further offers. The partner may accept any of them in place of `offer`, by its `terms`."""
    changed: tuple[str, ...] = field(default=(), repr=False)
    """The issues, other than prices, on which `offer` differs from what the partner asked for."""
    rests_on: tuple[str, ...] = field(default=(), repr=False)
    """The partner's claims without which the agent would not have accepted."""
    retracted: tuple[str, ...] = field(default=(), repr=False)
    """What the agent had stated, and takes back since the partner's claims have defeated it."""
    is_firm: bool = field(default=False, repr=False)
    """Whether haggling is over: no bid will get a better price on the choices of `offer`."""
    is_unchanged: bool = field(default=False, repr=False)
    """Whether the offer and its alternatives are those of the reply before."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "offer", self.offer and self.offer.nested())
        object.__setattr__(self, "alternatives", tuple(o.nested() for o in self.alternatives))

    @property
    def message(self) -> str:
        """The reply in words."""
        return str(self)


class BadMessage(NegologError):
    """A message that is malformed or out of turn. It has changed nothing."""


class Stale(BadMessage):
    """An acceptance or approval that may mean another offer than the one on the table."""


class Held(BadMessage):
    """An acceptance that only offers held for other partners stand in the way of."""


class Waiting(NegologError):
    """Today's policy cannot serve a conversation. The cause is for the owner's eyes alone."""


class Refused(NegologError):
    """A draft was not sent. `message` has only public reasons, and `instead` can be sent."""

    def __init__(self, message: str, instead: Answer) -> None:
        super().__init__(message)
        self.message, self.instead = message, instead

    def __reduce__(self) -> tuple[object, ...]:
        return Refused, (self.message, self.instead)
