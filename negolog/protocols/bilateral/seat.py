"""One side of a negotiation: what it remembers, and what it can ask of its agent."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import TYPE_CHECKING, Any

from negolog.engines.caching import cached_property
from negolog.errors import NegologError

if TYPE_CHECKING:
    from negolog.agent import Agent
    from negolog.dialogue import Outcome
    from negolog.jsonable import Json
    from negolog.logic.explanation import Explanation, Verdict
    from negolog.logic.offers import Terms
    from negolog.protocols.bargaining.preparation import Preparation
    from negolog.protocols.bilateral.strategy import StrategyFunction
    from negolog.protocols.inquiry.doubt import Doubter
    from negolog.terms import Literal

Reply = Any
"""An offer to make, or an act such as "accept". An offer is a `Proposal`, or a mapping of terms."""


@dataclass
class Memory:
    """All that a side remembers, as plain data. A seat that is given it goes on from there."""

    told: frozenset[Literal] = frozenset()
    """What it had heard before the first move."""
    made: list[Any] = field(default_factory=list)
    received: list[tuple[str, Any]] = field(default_factory=list)
    """The others' offers, each with its sender."""
    weighed: dict[Literal, Literal | None] = field(default_factory=dict)
    """What its witnesses made of each claim that it doubted."""
    critique: dict[str, int] = field(default_factory=dict)
    """The rank that the latest critique by another gave each issue. 1 matters most."""
    restructurings: int = 0


class Seat(ABC):
    """An agent with its memory. Every question takes that memory into account."""

    def __init__(
        self, agent: Agent, memory: Memory | None = None, witnesses: Sequence[Agent] = ()
    ) -> None:
        self.agent, self.memory, self.random = agent, memory or Memory(), Random(0)
        self.scratch: dict[Any, Any] = {}
        """The strategy's own."""
        self.parties: tuple[str, ...] = ()
        self.at_end: list[Callable[[Outcome], None]] = []
        self._witnesses, self._inquiries = witnesses, list[Any]()

    # What a strategy may ask.

    heard: frozenset[Literal]
    said: frozenset[Literal]
    received: Sequence[Any]

    @property
    def sent(self) -> list[Any]:
        """Its own offers so far."""
        return self.memory.made

    @property
    def exchanged(self) -> Sequence[tuple[str, Any]]:
        """The others' offers, each with its sender."""
        return self.memory.received

    @abstractmethod
    def classify(self, offer: Any) -> Verdict:
        """The verdict on a received offer."""

    @abstractmethod
    def acceptable(self, offer: Any) -> bool:
        """Whether the agent may accept a received offer."""

    @abstractmethod
    def explain(self, offer: Any) -> Explanation:
        """Why a received offer has its verdict."""

    @abstractmethod
    def honesty(self, offer: Any) -> str | None:
        """One of "honest", "unreliable" and "deceptive"; None if the agent cannot propose it."""

    @abstractmethod
    def nearest(self, offer: Any) -> Any:
        """The closest offer that it could agree to, or None."""

    @abstractmethod
    def proposals(self) -> Iterator[Any]:
        """The offers that the agent can make now, the best first."""

    @abstractmethod
    def responses(self, offer: Any) -> Iterator[Any]:
        """The offers with which it can answer one, the best first."""

    @property
    def preparation(self) -> Preparation:
        """Its agenda and its proposal sets."""
        raise NegologError(
            f"{self.agent.name}'s strategy needs terms to bargain over, and this negotiation is on "
            "goals. Use `bargain`, or another strategy."
        )

    @property
    def terms(self) -> Terms:
        """Its issues, scores and hard rules."""
        return self.preparation.terms

    # What the player asks.

    @abstractmethod
    def strategy(self, name: str | None) -> StrategyFunction:
        """A built-in strategy, or the agent's own for None."""

    @abstractmethod
    def fault(self, offer: Any, accepting: bool) -> str | None:
        """Why the agent may not make an offer, or accept it; None if it may."""

    @abstractmethod
    def note(self, reply: Reply, offer: Any) -> Json:
        """What it keeps to itself about its reply to an offer."""

    def receive(self, sender: str, offer: Any) -> None:
        """Take in another party's offer."""
        self.memory.received.append((sender, offer))

    def make(self, offer: Any) -> None:
        """Remember an offer of its own."""
        self.memory.made.append(offer)

    def as_heard(self, offer: Any) -> Any:
        """The latest offer, as far as the agent admits what it states."""
        return offer

    def checked(self, offer: Any) -> Any:
        """A lawful offer, as it is to be sent."""
        return offer

    def vouches_for(self, offer: Any) -> bool:
        """False if looking into an offer of its own taught it something, and it must think
        again.
        """
        return True

    def conclude(self, accepting: bool) -> None:  # noqa: B027
        """Remember a deal."""

    def restructure(self) -> None:  # noqa: B027
        """Start afresh after a deadlock."""

    def admit(self, claim: Literal) -> Literal | None:
        """A claim or, if the agent doubts it, what the evidence has in its place, or None."""
        if "doubt" not in self.agent.spec.sections or not self._doubter.doubts(claim):
            return claim
        weighed = self.memory.weighed
        if claim not in weighed:
            weighed[claim], inquiry = self._doubter.weigh(claim)
            self._inquiries.append(inquiry)
            self._settle(claim, weighed[claim])
        return weighed[claim]

    def _settle(self, claim: Literal, admitted: Literal | None) -> None:  # noqa: B027
        """Take in what the witnesses made of a claim."""

    @cached_property
    def _doubter(self) -> Doubter:
        from negolog.protocols.inquiry.doubt import Doubter

        return Doubter(self.agent, self._witnesses)
