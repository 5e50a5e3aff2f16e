"""The players of a ring: the chair, and a member that has a side in each of its pairs."""

from collections.abc import Mapping, Sequence
from typing import Any

from negolog.agent import Agent
from negolog.dialogue import Move, Turn, View
from negolog.offers import Offer
from negolog.protocols.bilateral import ACCEPT
from negolog.protocols.majority.ring import CHAIR, thread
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
        self.standing: dict[str, Offer] = {}
        """The agent's own offers that a partner may yet accept, by partner."""
        self.warning_heard = False
        self.warned_in: int | None = None
        if agent.spec.section("commitments"):
            for partner, side in sides.items():
                side.commit(
                    {name: other.issues for name, other in sides.items() if name != partner}
                )

    def hear(self, move: Move) -> None:
        if move.sender == CHAIR and move.act == "warn":
            self.warning_heard = True
        elif move.act in ("reject", "expel"):
            self.standing.pop(move.content or move.sender, None)
        elif move.act == "accept":
            partner = move.recipients[0] if move.sender == self.name else move.sender
            self.standing.pop(partner, None)
            self.agreed[partner] = self.sides[partner].as_deal(move.content)
        elif move.sender != self.name:
            side = self.sides[move.sender]
            side.receive(side.theirs if move.act == "oppose" else move.content)
        elif move.act != "oppose":
            self._offered(self.sides[move.recipients[0]], move.content)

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
        elsewhere = {name: offer for name, offer in self.standing.items() if name != side.partner}
        reply = side.decide(moment, self.agreed, elsewhere)
        if reply == ACCEPT:
            return self._turn(side, "accept", side.theirs)
        if call.round == 0:
            return self._turn(side, "cfp", reply)

        # Breaking off one pair would mean quitting them all, so a side with nothing new waits.
        may_wait = side.mine is None or side.stands_by(side.mine)
        if side.would_oppose(call.round, reply) and may_wait and answer == "ignore":
            return self._turn(side, "oppose", None)
        return self._turn(side, "propose", side.mine if reply is None and may_wait else reply)

    def _offered(self, side: Side, offer: Any) -> None:
        side.mine = offer
        if offer is None:
            self.standing.pop(side.partner, None)
        else:
            side.sent(offer)
            self.standing[side.partner] = side.as_deal(offer)

    def _turn(self, side: Side, act: str, content: Any) -> Turn:
        move = Move(self.name, (side.partner,), act, content, thread(self.name, side.partner))
        return Turn(move, side.note)
