"""What a strategy is, and what it may look at."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass, field
from random import Random
from typing import Final
from typing import Literal as Exactly

from negolog.agent import Agent
from negolog.logic.abduction import Mind, Proposal
from negolog.logic.abduction.generating import proposals, responses
from negolog.logic.explanation import Explanation, Verdict
from negolog.terms import Literal

ACCEPT: Final = "accept"
REJECT: Final = "reject"
Reply = Proposal | Exactly["accept", "reject"]


@dataclass
class Seat:
    """One side of a negotiation so far. Its questions take the agent's memory into account."""

    agent: Agent
    mind: Mind
    random: Random = field(default_factory=lambda: Random(0))
    sent: list[Proposal] = field(default_factory=list)
    received: list[Proposal] = field(default_factory=list)
    """The other side's proposals, with only those conditions that the agent admitted."""
    times_received: Counter[Proposal] = field(default_factory=Counter)
    asked: set[Literal] = field(default_factory=set)
    """What the other side assumed before its latest proposal."""
    raised: set[Literal] = field(default_factory=set)
    """What this side has assumed."""
    allows: Callable[[Set[Literal]], bool] = lambda goals: True
    """Whether the agent's commitments to others leave it free to deal on these goals."""

    @property
    def heard(self) -> frozenset[Literal]:
        """All that the other side has stated and the agent has admitted."""
        return self.mind.heard

    @property
    def said(self) -> frozenset[Literal]:
        """All that this side has stated."""
        return self.mind.said

    def classify(self, offer: Proposal) -> Verdict:
        """The verdict on a received proposal."""
        return self.mind.classify(offer)

    def acceptable(self, offer: Proposal) -> bool:
        """Whether the agent may accept a received proposal."""
        return self.allows(offer.goals) and self.classify(offer).kind == "acceptable"

    def explain(self, offer: Proposal) -> Explanation:
        """Why a received proposal has its verdict."""
        return self.agent.explain(offer, heard=self.heard, said=self.said)

    def honesty(self, proposal: Proposal) -> str | None:
        """One of "honest", "unreliable" and "deceptive"; None if the agent cannot propose it."""
        return self.mind.honesty(proposal)

    def proposals(self) -> Iterator[Proposal]:
        """The proposals that the agent can make now, most preferred first."""
        return filter(self.is_free_to, proposals(self.mind))

    def responses(self, offer: Proposal) -> Iterator[Proposal]:
        """The conscious counter-proposals to an offer, most preferred first."""
        return filter(self.is_free_to, responses(self.mind, offer))

    def is_free_to(self, proposal: Proposal) -> bool:
        """Whether no commitment to others stands against a proposal of its own."""
        return self.allows(proposal.goals)


class Strategy(ABC):
    """How an agent chooses its moves. Whatever it chooses, the agent keeps to its own rules."""

    def open(self, seat: Seat) -> Reply:
        """The first move of a negotiation: by default, the most preferred proposal."""
        return next(seat.proposals(), REJECT)

    @abstractmethod
    def respond(self, seat: Seat, offer: Proposal) -> Reply:
        """A counter-proposal, `ACCEPT` or `REJECT`."""
