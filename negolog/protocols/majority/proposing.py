"""A side in a pair that negotiates by proposals."""

import math
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import replace
from typing import Any

from negolog.agent import Agent, Literals
from negolog.language import Literal, literals
from negolog.logic.abduction import Proposal
from negolog.offers import Issue, Offer
from negolog.policy.deals import GOAL, goal_issue
from negolog.policy.told import classify_heard
from negolog.protocols.bilateral import ACCEPT, REJECT, Choice, Floor, Memory, Negotiator
from negolog.protocols.majority.sides import Deals, Moment, Side
from negolog.protocols.proposals import GoalsSeat
from negolog.protocols.proposals.rules import ACTS


class GoalsSide(Side):
    """A side in a pair that exchanges proposals. With no utility, any new proposal is progress."""

    def __init__(
        self,
        agent: Agent,
        partner: str,
        strategy: Choice,
        heard: Literals,
        witnesses: Sequence[Agent],
    ) -> None:
        heard = literals(heard)
        if further := classify_heard(heard, agent.spec, agent.knowledge).further:
            agent, heard = agent.updated("pr", add=sorted(further)), heard - further
        self.seat = GoalsSeat(agent, Memory(heard), witnesses)
        issues = {GOAL: goal_issue(agent.knowledge.declared.goals)}
        super().__init__(Negotiator(self.seat, strategy), partner, issues)
        self.gate = agent.goal_gate and replace(agent.goal_gate, heard=heard)
        self.seen: set[Proposal] = set()
        self.count({}, {})

    def commit(self, others: Mapping[str, Mapping[str, Issue]]) -> None:
        self.gate = self.gate and self.gate.across(self.partner, others)

    def is_progress(self, offer: Proposal) -> bool:
        new = offer not in self.seen
        self.seen.add(offer)
        return new

    def count(self, agreed: Deals, standing: Deals) -> None:
        if self.gate is not None:
            gate = self.gate.given(agreed, standing)
            self.seat.supports = replace(self.seat.supports, gate=gate)

    def decide(self, moment: Moment) -> Any:
        """After a warning, deal on the partner's goals if possible, and ask for no better ones."""
        reply = None
        if moment.concession and self.theirs is not None:
            reply = self._reply(moment, lambda goals: goals == self.theirs.goals)
        reply = reply or self._reply(moment, lambda goals: True)
        return None if reply == ACCEPT and not (moment.round and self.theirs) else reply

    def lead(self, reply: Any) -> float:
        """Infinite once the agent has nothing left to propose, and zero until then."""
        return math.inf if reply is None else 0.0

    def stands_by(self, offer: Proposal) -> bool:
        """What the partner has said since may rule the offer out, or call for an answer."""
        seat = self.seat
        return seat.honesty(offer) is not None and not seat.owed(offer.goals, offer.assumptions)

    def as_deal(self, offer: Proposal) -> Offer:
        # Where commitments span several partners, the gate allows only one goal in a deal.
        return {GOAL: min(offer.goals)}

    def _reply(self, moment: Moment, allows: Callable[[Set[Literal]], bool]) -> Any:
        self.seat.allows, offer = allows, next(reversed(self.seat.received), None)
        reply = self.player.decide(Floor(ACTS, offer), moment.random)
        self.note = self.seat.note(reply, offer)
        return None if reply == REJECT else reply
