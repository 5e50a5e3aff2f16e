"""The players of a ring: the chair, and a member that has a seat in each of its pairs."""

from collections.abc import Mapping, Sequence
from typing import Any

from negolog.agent import Agent
from negolog.dialogue import Move, Turn, View
from negolog.logic.utility import Offer
from negolog.protocols.majority.ring import CHAIR, thread
from negolog.protocols.majority.rules import Call
from negolog.protocols.majority.seats import ACCEPT, Moment, Seat


class ChairPlayer:
    """The chair has no discretion: it says what the rules show it to be due."""

    def hear(self, move: Move) -> None:
        pass

    def speak(self, view: View) -> Turn:
        return Turn(view.public)


class Member:
    """An agent in a ring. It decides when to oppose, and holds all its seats to its commitments.

    A warning only changes how far a seat is asked to concede. Every offer still comes from the
    bilateral player, so none goes past a limit or a hard rule.
    """

    def __init__(self, agent: Agent, ring: Sequence[str], seats: Mapping[str, Seat]) -> None:
        self.name, self.seats = agent.name, seats
        self.earlier = set(ring[: ring.index(self.name)])
        self.agreed: dict[str, Offer] = {}
        self.standing: dict[str, Offer] = {}
        """Its own offers that a partner may yet accept."""
        self.warning_heard = False
        self.warned_in: int | None = None
        if agent.spec.section("commitments"):
            for partner, seat in seats.items():
                seat.commit(
                    {name: other.issues for name, other in seats.items() if name != partner}
                )

    def hear(self, move: Move) -> None:
        if move.sender == CHAIR and move.act == "warn":
            self.warning_heard = True
        elif move.act in ("reject", "expel"):
            self.standing.pop(move.content or move.sender, None)
        elif move.act == "accept":
            partner = move.recipients[0] if move.sender == self.name else move.sender
            self.standing.pop(partner, None)
            self.agreed[partner] = self.seats[partner].as_deal(move.content)
        elif move.sender != self.name:
            seat = self.seats[move.sender]
            seat.receive(seat.theirs if move.act == "oppose" else move.content)
        elif move.act != "oppose":
            self._offered(self.seats[move.recipients[0]], move.content)

    def speak(self, view: View) -> Turn:
        call: Call = view.public
        seat = self.seats[call.partner]
        if self.warning_heard:
            self.warning_heard, self.warned_in = False, call.round
        answer = seat.membership.answer if self.warned_in == call.round else "ignore"
        if answer == "quit":
            return Turn(Move(self.name, tuple(self.seats), "reject"))

        turns_left = call.rounds - call.round + (call.partner not in self.earlier)
        concession = seat.membership.concession if answer == "concede" else 0.0
        moment = Moment(call.round, call.rounds, turns_left, concession, view.random)
        elsewhere = {name: offer for name, offer in self.standing.items() if name != seat.partner}
        reply = seat.decide(moment, self.agreed, elsewhere)
        if reply == ACCEPT:
            return self._turn(seat, "accept", seat.theirs)
        if call.round == 0:
            return self._turn(seat, "cfp", reply)

        # Breaking off one pair would mean quitting them all, so a seat with nothing new waits.
        may_wait = seat.mine is None or seat.stands_by(seat.mine)
        if seat.would_oppose(call.round, reply) and may_wait and answer == "ignore":
            return self._turn(seat, "oppose", None)
        return self._turn(seat, "propose", seat.mine if reply is None and may_wait else reply)

    def _offered(self, seat: Seat, offer: Any) -> None:
        seat.mine = offer
        if offer is None:
            self.standing.pop(seat.partner, None)
        else:
            seat.sent(offer)
            self.standing[seat.partner] = seat.as_deal(offer)

    def _turn(self, seat: Seat, act: str, content: Any) -> Turn:
        move = Move(self.name, (seat.partner,), act, content, thread(self.name, seat.partner))
        return Turn(move, seat.note)
