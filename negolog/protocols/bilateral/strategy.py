"""A strategy is a function of a `Situation`. The class `Strategy` is one way to write it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import TYPE_CHECKING, Any, Final, NamedTuple

from negolog.errors import excerpt
from negolog.protocols.bilateral.seat import Reply, Seat

if TYPE_CHECKING:
    from negolog.dialogue import Outcome
    from negolog.offers import Terms
    from negolog.protocols.bargaining.preparation import Preparation

ACCEPT: Final = "accept"
REJECT: Final = "reject"


class Situation(NamedTuple):
    """What a strategy is given on each turn. It holds nothing that is private to another party.

    A strategy returns an offer to make, or one of `acts`, such as "accept". A reply that breaks the
    agent's rules raises `StrategyError`, so test it first with `allows` or `objection`.
    """

    seat: Seat
    offer: Any
    """The offer to answer. It is None when the agent opens, or after its own was rejected."""
    acts: tuple[str, ...]
    """The acts that the protocol allows. Without "propose", an offer counts as "reject"."""
    time: float
    """How much of the negotiation has passed, from 0 to 1."""
    turns_left: int
    """How many more offers the agent can make."""
    pressed: float = 0.0
    """After a chair's warning, the share of the gap to its limits that the agent should concede."""

    @property
    def name(self) -> str:
        """The agent's name."""
        return self.seat.agent.name

    @property
    def preparation(self) -> Preparation:
        """The agent's agenda and proposal sets."""
        return self.seat.preparation

    @property
    def terms(self) -> Terms:
        """The agent's issues, utilities and hard rules."""
        return self.seat.terms

    @property
    def heard(self) -> frozenset[str]:
        """The literals that the agent has heard, before and during this dialogue."""
        return self.seat.heard

    @property
    def made(self) -> Sequence[Any]:
        """The offers that the agent has made so far."""
        return self.seat.sent

    @property
    def received(self) -> Sequence[tuple[str, Any]]:
        """The offers received so far, as (sender, offer) pairs."""
        return self.seat.exchanged

    @property
    def critique(self) -> Mapping[str, int]:
        """The rank that the latest critique by another gave each issue. 1 matters most."""
        return self.seat.memory.critique

    @property
    def random(self) -> Random:
        """The party's own seeded generator."""
        return self.seat.random

    @property
    def memory(self) -> dict[Any, Any]:
        """A dict for the strategy's own use, kept until the dialogue ends or restructures."""
        return self.seat.scratch

    @property
    def parties(self) -> tuple[str, ...]:
        """Everyone in the order of their turns. It is empty where a protocol fixes no order."""
        return self.seat.parties

    def at_end(self, tell: Callable[[Outcome], None]) -> None:
        """Register a function to be called with the outcome when the dialogue ends."""
        self.seat.at_end.append(tell)

    def offer_also(self, *offers: Any) -> None:
        """Let the partner accept any of these in place of the offer that the strategy returns.

        Only a conversation on terms carries them. It leaves out any that breaks the agent's rules.
        """
        self.seat.alternatives += offers

    def allows(self, offer: Any) -> bool:
        """Whether the agent may accept an offer. Terms that it may accept, it may also offer."""
        return self.seat.acceptable(offer)

    def nearest(self, offer: Any) -> Any:
        """The offer closest to this one that the agent could agree to, or None if none is found."""
        return self.seat.nearest(offer)

    def objection(self, reply: Reply) -> str | None:
        """Why a reply would be refused, or None if it is legal."""
        if is_offer(reply):
            if "propose" not in self.acts:
                return "no counter-proposal can be made now."
            return self.seat.fault(reply, accepting=False)
        if not isinstance(reply, str) or reply not in self.acts or reply == "propose":
            possible = ", ".join("an offer" if act == "propose" else act for act in self.acts)
            return f"{excerpt(repr(reply))} is not a reply that it can give now: {possible}."
        if reply == ACCEPT and self.offer is None:
            return "there is no offer to accept."
        return self.seat.fault(self.offer, accepting=True) if reply == ACCEPT else None


class Strategy(ABC):
    """How an agent chooses its moves. Whatever it chooses, the agent keeps to its own rules."""

    def open(self, seat: Any) -> Reply:
        """A move when there is no offer to answer: by default, the best proposal."""
        return next(seat.proposals(), REJECT)

    @abstractmethod
    def respond(self, seat: Any, offer: Any) -> Reply:
        """A counter-proposal, `ACCEPT` or `REJECT`."""

    def __call__(self, situation: Situation) -> Reply:
        seat, offer = situation.seat, situation.offer
        reply = self.open(seat) if offer is None else self.respond(seat, offer)
        return "quit" if reply == REJECT and REJECT not in situation.acts else reply


StrategyFunction = Callable[[Situation], Reply]
Choice = StrategyFunction | type[Strategy] | str | None
"""A strategy or its class, the name of a built-in one, or None for the agent's own."""


def is_offer(reply: object) -> bool:
    """Whether a reply is terms or a proposal."""
    return isinstance(reply, (dict, Mapping)) or hasattr(reply, "assumptions")
