"""One side of a negotiation: an agent, together with its memory of the dialogue."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import TYPE_CHECKING, Any

from negolog.engines.caching import cached_property
from negolog.errors import NegologError

if TYPE_CHECKING:
    from negolog.agent import Agent
    from negolog.dialogue import Outcome
    from negolog.jsonable import Json
    from negolog.language import Literal
    from negolog.logic.explanation import Explanation, Verdict
    from negolog.offers import Issue, Offer, Terms
    from negolog.policy.others import Others
    from negolog.protocols.bargaining.preparation import Preparation
    from negolog.protocols.bilateral.strategy import Situation, StrategyFunction
    from negolog.protocols.inquiry.doubt import Doubter

Reply = Any
"""An offer to make, or an act such as "accept". An offer is a `Proposal`, or a mapping of terms."""


@dataclass
class Memory:
    """All that one side remembers, as plain data from which a `Seat` can be rebuilt."""

    told: frozenset[Literal] = frozenset()
    """The literals that the agent had heard before the first move."""
    made: list[Any] = field(default_factory=list)
    received: list[tuple[str, Any]] = field(default_factory=list)
    """The others' offers, each with its sender."""
    weighed: dict[Literal, Literal | None] = field(default_factory=dict)
    """For each doubted claim, the result of the inquiry: the claim, its denial or None."""
    critique: dict[str, int] = field(default_factory=dict)
    """The rank that the latest critique by another gave each issue. 1 matters most."""
    restructurings: int = 0


class Seat(ABC):
    """An agent in one dialogue, as a strategy sees it.

    A seat answers the same questions as an `Agent`, such as `classify` and `proposals`, but takes
    account of all that has been `heard` and `said` in the dialogue so far. `sent` and `received`
    have the offers. Protocols put their questions to it too, so none needs to know whether the
    offers are on goals or on terms.
    """

    def __init__(
        self, agent: Agent, memory: Memory | None = None, witnesses: Sequence[Agent] = ()
    ) -> None:
        self.agent, self.memory = agent, memory or Memory()
        self.scratch: dict[Any, Any] = {}
        """Storage for the strategy, which sees it as `Situation.memory`."""
        self.alternatives: list[Any] = []
        """The further offers that the strategy has given in this turn."""
        self.parties: tuple[str, ...] = ()
        self.at_end: list[Callable[[Outcome], None]] = []
        self._witnesses, self._inquiries = witnesses, list[Any]()

    # What a strategy may ask.

    heard: frozenset[Literal]
    said: frozenset[Literal]
    received: Sequence[Any]

    @cached_property
    def random(self) -> Random:
        """The party's own generator. Its player sets the dialogue's before every turn."""
        return Random(0)

    @property
    def sent(self) -> list[Any]:
        """The offers that the agent has made so far."""
        return self.memory.made

    @property
    def exchanged(self) -> Sequence[tuple[str, Any]]:
        """The offers received so far, as (sender, offer) pairs."""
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
        """The offer closest to this one that the agent could agree to, or None."""

    @abstractmethod
    def proposals(self) -> Iterator[Any]:
        """The offers that the agent can make now, the best first."""

    @abstractmethod
    def responses(self, offer: Any) -> Iterator[Any]:
        """The agent's possible counter-offers to an offer, the best first."""

    @property
    def preparation(self) -> Preparation:
        """The agent's agenda and proposal sets. In a negotiation on goals, this is an error."""
        raise NegologError(
            f"{self.agent.name}'s strategy needs terms to bargain over, and this negotiation is on "
            "goals. Use `bargain`, or another strategy."
        )

    @property
    def terms(self) -> Terms:
        """The agent's issues, utilities and hard rules."""
        return self.preparation.terms

    # What the player asks.

    @abstractmethod
    def strategy(self, name: str | None) -> StrategyFunction:
        """The built-in strategy with this name or, for None, the agent's own."""

    @abstractmethod
    def fault(self, offer: Any, accepting: bool) -> str | None:
        """Why the agent may not make an offer or, if `accepting`, accept it; None if it may."""

    @abstractmethod
    def note(self, reply: Reply, offer: Any) -> Json:
        """The private note to record with the agent's reply to an offer."""

    def receive(self, sender: str, offer: Any) -> None:
        """Record another party's offer."""
        self.memory.received.append((sender, offer))

    def make(self, offer: Any) -> None:
        """Record an offer that the agent has made."""
        self.memory.made.append(offer)

    def as_heard(self, offer: Any) -> Any:
        """The latest offer as a strategy sees it, without any claim that was not admitted."""
        return offer

    def checked(self, offer: Any) -> Any:
        """A legal offer in the form in which it is sent, with each value in its usual type."""
        return offer

    def vouches_for(self, offer: Any) -> bool:
        """Inquire into the doubted claims that the agent's own offer assumes.

        The result is False if that changed its beliefs, so that the strategy must choose again.
        """
        return True

    def conclude(self, accepting: bool) -> None:  # noqa: B027
        """Record a deal. `accepting` says whether this side is the one that accepted."""

    def restructure(self) -> None:  # noqa: B027
        """Start afresh after a deadlock."""

    # What a protocol with several partners asks.

    @property
    @abstractmethod
    def issues(self) -> Mapping[str, Issue]:
        """What a deal settles, as commitments see it."""

    @abstractmethod
    def as_deal(self, offer: Any) -> Offer:
        """An offer as commitments see it."""

    @abstractmethod
    def count(self, partner: str, others: Others) -> None:
        """Hold the offers to `partner` to the commitments, given the dealings with the others."""

    @abstractmethod
    def has_progress(self) -> bool:
        """Whether the offer just received is better than what came before."""

    @abstractmethod
    def lead(self, reply: Reply) -> float:
        """How much more the agent has conceded than the partner has."""

    def stands_by(self, offer: Any) -> bool:
        """Whether an offer that the agent made may stay on the table for another turn."""
        return True

    # What a conversation asks.

    @property
    def retracted(self) -> frozenset[Literal]:
        """What the agent has stated, and no longer stands by."""
        return frozenset()

    @abstractmethod
    def weigh(self) -> None:
        """Reason about the partner's claims now, so that any `LimitError` comes now."""

    @abstractmethod
    def public_reasons(self, offer: Any) -> tuple[str, ...]:
        """The words under `reasons` for the rules that an offer breaks."""

    @abstractmethod
    def completed(self, situation: Situation, draft: Reply) -> Reply:
        """A draft with the questions that it must carry; None if it cannot be sent with them."""

    @abstractmethod
    def is_worse(self, offer: Any, other: Any) -> bool:
        """Whether the agent prefers the `other` offer. That may be None, for no deal."""

    def approvals_for(self, offer: Any, given: Collection[str], safely: bool) -> tuple[str, ...]:
        """The fewest further approvals with which the agent could accept the offer on the table.

        If it needs none to be legal, `safely` asks for those that would keep its bounds secret.
        """
        return ()

    def relied_on(self, offer: Any) -> tuple[str, ...]:
        """The partner's claims that an offer rests on, and does not have among its assumptions."""
        return ()

    # Doubt.

    def require_witnesses(self) -> None:
        """Raise a `SpecError` now, and not in mid-dialogue, if a doubt lacks its witness."""
        if "doubt" in self.agent.spec.sections:
            _ = self._doubter

    def admit(self, claim: Literal) -> Literal | None:
        """What the agent believes on hearing a claim.

        That is the claim itself, unless the agent doubts it. Then an inquiry with the witnesses
        gives the claim, its denial or None.
        """
        if "doubt" not in self.agent.spec.sections or not self._doubter.doubts(claim):
            return claim
        weighed = self.memory.weighed
        if claim not in weighed:
            weighed[claim], inquiry = self._doubter.weigh(claim)
            self._inquiries.append(inquiry)
            self._settle(claim, weighed[claim])
        return weighed[claim]

    def _settle(self, claim: Literal, admitted: Literal | None) -> None:  # noqa: B027
        """Update the agent's beliefs with the result of an inquiry into a claim."""

    @cached_property
    def _doubter(self) -> Doubter:
        from negolog.protocols.inquiry.doubt import Doubter

        return Doubter(self.agent, self._witnesses)
