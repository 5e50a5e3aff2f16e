"""The player: it remembers, doubts, and holds any strategy to the agent's own rules."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from negolog.agent import Agent
from negolog.dialogue import Move, Turn, View
from negolog.errors import NegologError, StrategyError, excerpt, suggestion
from negolog.jsonable import Json, jsonable
from negolog.logic.abduction import Proposal
from negolog.logic.explanation import Verdict
from negolog.protocols.proposals.conscious import DEFAULT_STRATEGY, STRATEGIES
from negolog.protocols.proposals.strategy import ACCEPT, REJECT, Reply, Seat, Strategy
from negolog.terms import Literal, literals

Choice = Strategy | type[Strategy] | str | None


class Negotiator:
    """An agent in one negotiation by proposals."""

    def __init__(
        self,
        agent: Agent,
        partner: str,
        strategy: Choice = None,
        heard: Iterable[Literal] = (),
        witnesses: Sequence[Agent] = (),
    ) -> None:
        self.name, self.partner, self.strategy = agent.name, partner, chosen_strategy(strategy)
        self.seat = Seat(agent, agent.supports().believing(literals(heard)).apart())
        self._doubter = None
        if "doubt" in agent.spec.sections:
            from negolog.protocols.inquiry.doubt import Doubter

            self._doubter = Doubter(agent, witnesses)
        self._weighed: dict[Literal, Literal | None] = {}
        self._inquiries: list[Json] = []
        self._standing: Proposal | None = None

    def hear(self, move: Move) -> None:
        if move.act == "propose" and move.sender == self.name:
            self.sent(move.content)
        elif move.act == "propose":
            self.receive(move.content)
        elif move.act == "accept":
            self.conclude(accepting=move.sender == self.name)

    def speak(self, view: View) -> Turn:
        self.seat.random = view.random
        reply, note = self.decide()
        if isinstance(reply, Proposal):
            return Turn(Move(self.name, (self.partner,), "propose", reply), note)
        return Turn(Move(self.name, (self.partner,), reply, self._standing), note)

    def receive(self, offer: Proposal) -> None:
        """Take in the other side's proposal. Of its conditions, only what is admitted is heard."""
        seat = self.seat
        admitted = list(filter(None, map(self._admit, sorted(offer.conditions))))
        if seat.received:
            seat.asked |= seat.received[-1].assumptions
        seat.received.append(Proposal(offer.goals, offer.assumptions, admitted))
        seat.times_received[seat.received[-1]] += 1
        seat.supports = seat.supports.hearing(seat.received[-1])
        seat.claimed |= offer.conditions
        self._standing = offer

    def sent(self, proposal: Proposal) -> None:
        """Remember a proposal of its own."""
        seat = self.seat
        seat.sent.append(proposal)
        seat.raised |= proposal.assumptions
        seat.supports = replace(seat.supports, said=seat.said | proposal.conditions)

    def conclude(self, accepting: bool) -> None:
        """Remember a deal: whoever accepts a proposal states its assumptions."""
        seat = self.seat
        if accepting:
            seat.supports = replace(seat.supports, said=seat.said | seat.received[-1].assumptions)
        else:
            stated = (claim for claim in seat.sent[-1].assumptions if self._admit(claim) == claim)
            seat.supports = seat.supports.believing(set(stated))

    def settled(self, deal: Proposal) -> frozenset[Literal]:
        """What its hard rules may go on after a deal.

        Neither its own bluffs nor hearsay is among it.
        """
        seat = self.seat
        earnest = (
            m for m in seat.said if not seat.supports.knowledge.declared.is_disinformation(m)
        )
        return deal.goals.union(earnest, seat.agent.facts.admitted(seat.heard))

    def decide(self) -> tuple[Reply, Json]:
        """The strategy's reply to the latest proposal, once found lawful, and a private note."""
        seat = self.seat
        while True:
            offer = seat.received[-1] if seat.received else None
            reply = self.strategy.respond(seat, offer) if offer else self.strategy.open(seat)
            if not isinstance(reply, Proposal) or self._vouches_for(reply):
                break
        verdict = seat.classify(offer) if offer else None
        note: dict[str, Json] = {"verdict": verdict} if verdict else {}
        note |= self._lawful(reply, verdict)
        if reply != REJECT and (
            unconfirmed := seat.unless(reply if isinstance(reply, Proposal) else None)
        ):
            note["unconfirmed"] = unconfirmed
        if self._inquiries:
            note["inquiries"], self._inquiries = self._inquiries, []
        return reply, jsonable(note) or None

    def _vouches_for(self, proposal: Proposal) -> bool:
        """Weigh the doubted claims that a proposal assumes, since an acceptance would bind it.

        False if that changed what the agent has heard or may assume, so that it must think again.
        """
        seat = self.seat
        before = seat.supports
        for claim in sorted(proposal.assumptions - seat.heard - seat.supports.barred):
            if (admitted := self._admit(claim)) and admitted != claim:
                seat.supports = replace(seat.supports, heard=seat.heard | {admitted})
        return seat.supports is before

    def _admit(self, claim: Literal) -> Literal | None:
        if self._doubter is None or not self._doubter.doubts(claim):
            return claim
        if claim not in self._weighed:
            self._weighed[claim], inquiry = self._doubter.weigh(claim)
            self._inquiries.append(inquiry)
            supports = self.seat.supports
            if self._weighed[claim] != claim and claim in supports.knowledge.hypotheses:
                self.seat.supports = replace(supports, barred=supports.barred | {claim})
        return self._weighed[claim]

    def _lawful(self, reply: object, verdict: Verdict | None) -> dict[str, Json]:
        """Refuse a reply that breaks the agent's own rules; otherwise say how honest it is."""
        seat = self.seat
        if isinstance(reply, Proposal):
            if honesty := seat.honesty(reply):
                return {"honesty": honesty}
            problem = f"proposed what its own rules do not support: {excerpt(repr(reply), 200)}"
        elif reply == ACCEPT:
            if verdict and verdict.kind == "acceptable" and seat.allows(seat.received[-1].goals):
                return {}
            problem = "accepted what its own rules do not allow. Ask `seat.acceptable(offer)` first"
        elif reply == REJECT:
            return {}
        else:
            problem = f"returned {excerpt(repr(reply))}. Return a Proposal, ACCEPT or REJECT"
        raise StrategyError(f"{self.name}'s strategy {problem}.")


def chosen_strategy(choice: Choice) -> Strategy:
    """The strategy that a user named or gave; the default for None."""
    if choice is None or isinstance(choice, str):
        name = choice or DEFAULT_STRATEGY
        if name not in STRATEGIES:
            way_out = (
                suggestion(name, STRATEGIES) or f" The strategies are {', '.join(STRATEGIES)}."
            )
            raise NegologError(f"unknown strategy `{name}`.{way_out}")
        return STRATEGIES[name]
    if isinstance(choice, type) and issubclass(choice, Strategy):
        return choice()
    if not isinstance(choice, Strategy):
        raise NegologError(f"{choice!r} is not a strategy. Subclass negolog.Strategy.")
    return choice
