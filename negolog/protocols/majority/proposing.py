"""A seat in a pair that negotiates by proposals."""

import math
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import replace
from typing import Any

from negolog.agent import Agent, Literals
from negolog.logic.abduction import Proposal
from negolog.logic.gate.told import sorted_out
from negolog.logic.utility import Issue, Offer
from negolog.logic.utility.deals import GOAL, goal_issue
from negolog.protocols.majority.seats import Deals, Moment, Seat
from negolog.protocols.proposals import ACCEPT, REJECT, Negotiator
from negolog.protocols.proposals.player import Choice
from negolog.terms import Literal, literals


class ProposalSeat(Seat):
    """A proposal has no utility, so progress is a proposal that was not made before."""

    def __init__(
        self,
        agent: Agent,
        partner: str,
        strategy: Choice,
        heard: Literals,
        witnesses: Sequence[Agent],
    ) -> None:
        super().__init__(agent, partner, {GOAL: goal_issue(agent.knowledge.declared.goals)})
        heard = literals(heard)
        if further := sorted_out(heard, agent.spec, agent.knowledge).further:
            agent, heard = agent.updated("pr", add=sorted(further)), heard - further
        self.negotiator = Negotiator(agent, partner, strategy, heard, witnesses)
        self.gate = agent.goal_gate and replace(agent.goal_gate, heard=heard)
        self.seen: set[Proposal] = set()

    def commit(self, others: Mapping[str, Mapping[str, Issue]]) -> None:
        self.gate = self.gate and self.gate.across(self.partner, others)

    def take(self, offer: Proposal) -> bool:
        self.negotiator.receive(offer)
        new = offer not in self.seen
        self.seen.add(offer)
        return new

    def sent(self, offer: Proposal) -> None:
        self.negotiator.sent(offer)

    def decide(self, moment: Moment, agreed: Deals, standing: Deals) -> Any:
        """Once warned, it stops asking for better goals, if it can deal on the partner's."""
        seat = self.negotiator.seat
        seat.random = moment.random
        if self.gate is not None:
            seat.supports = replace(seat.supports, gate=self.gate.given(agreed, standing))
        reply = None
        if moment.concession and self.theirs is not None:
            reply = self._reply(lambda goals: goals == self.theirs.goals)
        reply = reply or self._reply(lambda goals: True)
        return None if reply == ACCEPT and not (moment.round and self.theirs) else reply

    def lead(self, reply: Any) -> float:
        """It is ahead, by any margin, once it has nothing left to try."""
        return math.inf if reply is None else 0.0

    def stands_by(self, offer: Proposal) -> bool:
        """What the partner has said since may rule the offer out, or call for an answer."""
        seat = self.negotiator.seat
        return seat.honesty(offer) is not None and not seat.owed(offer.goals, offer.assumptions)

    def as_deal(self, offer: Proposal) -> Offer:
        return {GOAL: min(offer.goals)}

    def _reply(self, allows: Callable[[Set[Literal]], bool]) -> Any:
        self.negotiator.seat.allows = allows
        reply, self.note = self.negotiator.decide()
        return None if reply == REJECT else reply
