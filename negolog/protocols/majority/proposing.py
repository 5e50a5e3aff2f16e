"""A seat in a pair that negotiates by proposals."""

import math
from collections.abc import Callable, Sequence, Set
from typing import Any

from negolog.agent import Agent, Literals
from negolog.logic.abduction import Proposal
from negolog.logic.membership import GOAL
from negolog.logic.utility import Offer, Terms
from negolog.protocols.commitments import goal_terms, is_free
from negolog.protocols.majority.seats import Moment, Seat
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
        super().__init__(agent, partner, goal_terms(agent))
        self.heard, self.committed = literals(heard), bool(self.membership.commitments)
        self.negotiator = Negotiator(agent, partner, strategy, self.heard, witnesses)
        self.seen: set[Proposal] = set()

    def take(self, offer: Proposal) -> bool:
        self.negotiator.receive(offer)
        new = offer not in self.seen
        self.seen.add(offer)
        return new

    def sent(self, offer: Proposal) -> None:
        self.negotiator.sent(offer)

    def decide(self, moment: Moment, terms: Terms) -> Any:
        """Once warned, it stops asking for better goals, if it can deal on the partner's."""

        def allowed(goals: Set[Literal]) -> bool:
            return not self.committed or is_free(terms, goals, self.heard)

        self.negotiator.seat.random = moment.random
        reply = None
        if moment.concession and self.theirs is not None:
            reply = self._reply(lambda goals: goals == self.theirs.goals and allowed(goals))
        reply = reply or self._reply(allowed)
        return None if reply == ACCEPT and not (moment.round and self.theirs) else reply

    def lead(self, reply: Any) -> float:
        """It is ahead, by any margin, once it has nothing left to try."""
        return math.inf if reply is None else 0.0

    def stands_by(self, offer: Proposal) -> bool:
        """What the partner has stated since may have ruled the offer out."""
        return self.negotiator.seat.honesty(offer) is not None

    def as_deal(self, offer: Proposal) -> Offer:
        return {GOAL: min(offer.goals)}

    def _reply(self, allows: Callable[[Set[Literal]], bool]) -> Any:
        self.negotiator.seat.allows = allows
        reply, self.note = self.negotiator.decide()
        return None if reply == REJECT else reply
