"""What a strategy is, and what it may look at."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass, field
from random import Random
from typing import Final
from typing import Literal as Exactly

from negolog.agent import Agent
from negolog.logic.abduction import Proposal, Supports
from negolog.logic.abduction.generating import proposals, responses
from negolog.logic.abduction.threats import threats
from negolog.logic.explanation import Explanation, Verdict
from negolog.terms import Literal, complements

ACCEPT: Final = "accept"
REJECT: Final = "reject"
Reply = Proposal | Exactly["accept", "reject"]


@dataclass
class Seat:
    """One side of a negotiation so far. Its questions take the agent's memory into account."""

    agent: Agent
    supports: Supports
    random: Random = field(default_factory=lambda: Random(0))
    sent: list[Proposal] = field(default_factory=list)
    received: list[Proposal] = field(default_factory=list)
    """The other side's proposals, with only those conditions that the agent admitted."""
    times_received: Counter[Proposal] = field(default_factory=Counter)
    asked: set[Literal] = field(default_factory=set)
    """What the other side assumed before its latest proposal."""
    raised: set[Literal] = field(default_factory=set)
    """What this side has assumed."""
    claimed: set[Literal] = field(default_factory=set)
    """What the other side has stated, whether it was admitted or not."""
    allows: Callable[[Set[Literal]], bool] = lambda goals: True
    """Whether the protocol leaves it free to deal on these goals now."""
    _threats: dict[object, frozenset[Literal]] = field(default_factory=dict, init=False)

    @property
    def heard(self) -> frozenset[Literal]:
        """All that the other side has stated and the agent has admitted."""
        return self.supports.heard

    @property
    def said(self) -> frozenset[Literal]:
        """All that this side has stated."""
        return self.supports.said

    def classify(self, offer: Proposal) -> Verdict:
        """The verdict on a received proposal."""
        return self.supports.classify(offer)

    def acceptable(self, offer: Proposal) -> bool:
        """Whether the agent may accept a received proposal."""
        return self.allows(offer.goals) and self.classify(offer).kind == "acceptable"

    def explain(self, offer: Proposal) -> Explanation:
        """Why a received proposal has its verdict."""
        from negolog.logic.abduction.explaining import explain

        return explain(self.supports, offer)

    def honesty(self, proposal: Proposal) -> str | None:
        """One of "honest", "unreliable" and "deceptive"; None if the agent cannot propose it."""
        return self.supports.honesty(proposal) if self.is_free_to(proposal) else None

    def unless(self, proposal: Proposal | None = None) -> frozenset[Literal]:
        """What the other side could still say that would rule out a deal, alone or with more.

        The deal is a proposal of its own or, for None, the latest that it has received.
        """
        if proposal is None:
            supports, goals, stated = (
                self.supports,
                self.received[-1].goals,
                self.received[-1].assumptions,
            )
        else:
            supports, goals, stated = (
                self.supports.believing(proposal.assumptions),
                proposal.goals,
                proposal.conditions,
            )
        key = supports.heard, supports.said, supports.barred, supports.gate, goals, stated
        if key not in self._threats:
            self._threats = {key: threats(supports, goals, stated)}
        return self._threats[key]

    def owed(self, goals: Set[Literal], assumed: Set[Literal]) -> frozenset[Literal]:
        """What a deal would make true of the agent, unsaid, against an assumption of the other
        side.

        That side takes silence for a "no", so a built-in strategy says these before it signs.
        """
        supports = self.supports.believing(assumed)
        knowledge = supports.knowledge
        asked = self.asked.union(*(offer.assumptions for offer in self.received[-1:]))
        unsaid = complements(asked) - supports.said - knowledge.hypotheses.keys()
        sayable = [m for m in unsaid if m in knowledge.literals and knowledge.declared.is_public(m)]
        conditions = supports.conditions("witness", goals) if sayable else []
        return frozenset((sayable and supports.solver.consequences(conditions, sayable)) or ())

    def proposals(self) -> Iterator[Proposal]:
        """The proposals that the agent can make now, most preferred first."""
        return filter(self.is_free_to, proposals(self.supports))

    def responses(self, offer: Proposal) -> Iterator[Proposal]:
        """The conscious counter-proposals to an offer, most preferred first."""
        return filter(self.is_free_to, responses(self.supports, offer))

    def is_free_to(self, proposal: Proposal) -> bool:
        """Whether it would keep its rules if a proposal of its own were accepted.

        That states the denials which the proposal assumes, and they may rule it out.
        """
        goals, assumed = proposal.goals, proposal.assumptions
        if assumed <= self.supports.knowledge.hypotheses.keys():
            return self.allows(goals)
        accepted = self.supports.believing(assumed)
        return self.allows(goals) and accepted.would_sign(goals, proposal.conditions, assumed)


class Strategy(ABC):
    """How an agent chooses its moves. Whatever it chooses, the agent keeps to its own rules."""

    def open(self, seat: Seat) -> Reply:
        """The first move of a negotiation: by default, the most preferred proposal."""
        return next(seat.proposals(), REJECT)

    @abstractmethod
    def respond(self, seat: Seat, offer: Proposal) -> Reply:
        """A counter-proposal, `ACCEPT` or `REJECT`."""
