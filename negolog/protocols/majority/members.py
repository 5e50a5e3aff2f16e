"""The players of a ring: the chair, and a member that has a side in each of its pairs."""

from collections.abc import Mapping, Sequence
from typing import Any

from negolog.agent import Agent
from negolog.dialogue import Move, Turn, View
from negolog.offers import Offer
from negolog.protocols.bilateral import ACCEPT
from negolog.protocols.majority.rules import Call
from negolog.protocols.majority.sides import Moment, Side


class ChairPlayer:
    """The chair's player. It has no choices, and makes whichever ruling the rules say is due."""

    def hear(self, move: Move) -> None:
        pass

    def speak(self, view: View) -> Turn:
        return Turn(view.public)


class Member:
    """An agent in a ring. It decides when to oppose, and holds all its sides to its commitments.

    A warning only changes how far a side is asked to concede. Every offer still comes from the
    bilateral player, so none goes past a limit or a hard rule.
    """

    def __init__(self, agent: Agent, ring: Sequence[str], sides: Mapping[str, Side]) -> None:
        self.name, self.sides = agent.name, sides
        self.earlier = set(ring[: ring.index(self.name)])
        self.agreed: dict[str, Offer] = {}
        self.gone: set[str] = set()
        """Those who have quit or been expelled."""
        self.warning_heard = False
        self.warned_in: int | None = None
        self.has_commitments = bool(agent.spec.section("commitments"))
        if self.has_commitments:
            for partner, side in sides.items():
                side.commit(
                    {name: other.issues for name, other in sides.items() if name != partner}
                )

    def hear(self, move: Move) -> None:
        is_own = move.sender == self.name
        partner = move.recipients[0] if is_own else move.sender
        match move.act:
            case "propose" | "cfp" if is_own:
                self.sides[partner].send(move.content)
            case "propose" | "cfp":
                self.sides[partner].receive(move.content)
            case "oppose" if not is_own:
                self.sides[partner].receive(self.sides[partner].theirs)
            case "accept":
                self.agreed[partner] = self.sides[partner].as_deal(move.content)
            case "reject":
                self.gone.add(move.sender)
            case "expel":
                self.gone.add(move.content)
            case "warn":
                self.warning_heard = True

    def speak(self, view: View) -> Turn:
        call: Call = view.public
        side = self.sides[call.partner]
        if self.warning_heard:
            self.warning_heard, self.warned_in = False, call.round
        answer = side.membership.answer if self.warned_in == call.round else "ignore"
        if answer == "quit":
            return Turn(Move(self.name, tuple(self.sides), "reject"))

        turns_left = call.rounds - call.round + (call.partner not in self.earlier)
        concession = side.membership.concession if answer == "concede" else 0.0
        moment = Moment(call.round, call.rounds, turns_left, concession, view.random)
        if self.has_commitments:
            side.count(self.agreed, self._standing(besides=side.partner))
        reply = side.decide(moment)
        if reply == ACCEPT:
            return self._turn(side, "accept", side.theirs)
        if call.round == 0:
            return self._turn(side, "cfp", reply)

        # Breaking off one pair would mean quitting them all, so a side with nothing new waits.
        may_wait = side.mine is None or side.stands_by(side.mine)
        if side.would_oppose(call.round, reply) and may_wait and answer == "ignore":
            return self._turn(side, "oppose", None)
        return self._turn(side, "propose", side.mine if reply is None and may_wait else reply)

    def _standing(self, besides: str) -> dict[str, Offer]:
        """The agent's offers that its other partners may yet accept."""
        closed = {besides, *self.agreed, *self.gone}
        return {
            partner: side.as_deal(side.mine)
            for partner, side in self.sides.items()
            if side.mine is not None and partner not in closed
        }

    def _turn(self, side: Side, act: str, content: Any) -> Turn:
        return Turn(Move(self.name, side.recipients, act, content, side.thread), side.note)
