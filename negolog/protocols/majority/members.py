"""The players of a ring: the chair, and a member that has a seat in each of its pairs."""

from collections import Counter
from collections.abc import Mapping, Sequence
from random import Random
from typing import TYPE_CHECKING, Any, cast

from negolog.agent import Agent
from negolog.dialogue import Move, Turn, View
from negolog.jsonable import Json
from negolog.offers import Offer
from negolog.policy.others import Others
from negolog.protocols.bargaining import TermsSeat
from negolog.protocols.bilateral import ACCEPT, REJECT, Floor, Negotiator, Reply
from negolog.protocols.majority.ring import thread
from negolog.protocols.majority.rules import Call

if TYPE_CHECKING:
    from negolog.protocols.proposals import GoalsSeat


class ChairPlayer:
    """The chair's player. It has no choices, and makes whichever ruling the rules say is due."""

    def hear(self, move: Move) -> None:
        pass

    def speak(self, view: View) -> Turn:
        return Turn(view.public)


class Member:
    """An agent in a ring. It decides when to oppose, and holds all its pairs to its commitments.

    A warning only changes how far it concedes. Every offer still comes from the two-party player of
    the pair, so none goes past a limit or a hard rule.
    """

    def __init__(
        self, agent: Agent, ring: Sequence[str], players: Mapping[str, Negotiator]
    ) -> None:
        self.name, self.players = agent.name, players
        self.earlier = set(ring[: ring.index(self.name)])
        self.addresses = {partner: ((partner,), thread(self.name, partner)) for partner in players}
        self.mine: dict[str, Any] = dict.fromkeys(players)
        self.theirs: dict[str, Any] = dict.fromkeys(players)
        """By partner, the standing offer of each side, or None."""
        self.idle, self.turns_with_grounds = Counter[str](), Counter[str]()
        """By partner, the turns in a row with no better offer, and those with grounds to oppose."""
        self.agreed: dict[str, Offer] = {}
        self.gone: set[str] = set()
        """Those who have quit or been expelled."""
        self.warning_heard = False
        self.warned_in: int | None = None
        self.has_commitments = bool(agent.spec.section("commitments"))
        self.issues = {partner: player.seat.issues for partner, player in players.items()}

    def hear(self, move: Move) -> None:
        is_own = move.sender == self.name
        partner = move.recipients[0] if is_own else move.sender
        match move.act:
            case "propose" | "cfp" if is_own:
                self.mine[partner] = move.content
                if move.content is not None:
                    self.players[partner].seat.make(move.content)
            case "propose" | "cfp":
                self._receive(partner, move.content)
            case "oppose" if not is_own:
                self._receive(partner, self.theirs[partner])
            case "accept":
                self.agreed[partner] = self.players[partner].seat.as_deal(move.content)
            case "reject":
                self.gone.add(move.sender)
            case "expel":
                self.gone.add(move.content)
            case "warn":
                self.warning_heard = True

    def _receive(self, partner: str, offer: Any) -> None:
        """Take a partner's standing offer. An `oppose` repeats it, and None withdraws it."""
        seat, self.theirs[partner] = self.players[partner].seat, offer
        if offer is not None:
            seat.receive(partner, offer)
        if seat.agent.membership.stalled is not None:
            is_progress = offer is not None and seat.has_progress()
            self.idle[partner] = 0 if is_progress else self.idle[partner] + 1

    def speak(self, view: View) -> Turn:
        call: Call = view.public
        seat = self.players[call.partner].seat
        if self.warning_heard:
            self.warning_heard, self.warned_in = False, call.round
        answer = seat.agent.membership.answer if self.warned_in == call.round else "ignore"
        if answer == "quit":
            return Turn(Move(self.name, tuple(self.players), "reject"))

        if self.has_commitments:
            seat.count(call.partner, self._others(besides=call.partner))
        concession = seat.agent.membership.concession if answer == "concede" else 0.0
        if type(seat) is TermsSeat:
            reply, note = self._bargain(call, concession, view.random), None
        else:
            reply, note = self._propose(call, concession, view.random)
        act, content = self._act(call, reply, may_oppose=answer == "ignore")
        recipients, pair = self.addresses[call.partner]
        return Turn(Move(self.name, recipients, act, content, pair), note)

    def _bargain(self, call: Call, concession: float, random: Random) -> Reply:
        """ACCEPT, the next terms or None."""
        offer = self.theirs[call.partner] if call.round else None
        turns_left = call.rounds - call.round + (call.partner not in self.earlier)
        if offer is None and not turns_left:
            return None  # There is nothing to answer, and no time for an offer.
        acts: tuple[str, ...] = ("reject", "quit")
        if offer is not None:
            acts = (ACCEPT, *acts)
        if turns_left:
            acts = ("propose", *acts)
        floor = Floor(acts, offer, (), call.round / call.rounds, turns_left)
        reply = self.players[call.partner].decide(floor, random, concession)
        return None if reply in ("reject", "quit") else reply

    def _propose(self, call: Call, concession: float, random: Random) -> tuple[Reply, Json]:
        """ACCEPT, the next proposal or None, with the seat's private note.

        After a warning, it deals on the partner's goals if possible, and asks for no better ones.
        """
        from negolog.protocols.proposals.rules import ACTS

        player, theirs = self.players[call.partner], self.theirs[call.partner]
        seat = cast("GoalsSeat", player.seat)
        floor, reply = Floor(ACTS, next(reversed(seat.received), None)), REJECT
        if concession and theirs is not None:
            seat.allows = lambda goals: goals == theirs.goals
            reply = player.decide(floor, random)
        if reply == REJECT:
            seat.allows = lambda goals: True
            reply = player.decide(floor, random)
        is_nothing = reply == REJECT or (reply == ACCEPT and not (call.round and theirs))
        return None if is_nothing else reply, seat.note(reply, floor.offer)

    def _act(self, call: Call, reply: Reply, may_oppose: bool) -> tuple[str, Any]:
        """The act and the content that carry a reply. It counts turns, so call it once in each."""
        partner, mine = call.partner, self.mine[call.partner]
        if reply == ACCEPT:
            return "accept", self.theirs[partner]
        if call.round == 0:
            return "cfp", reply
        seat = self.players[partner].seat
        membership = seat.agent.membership
        lead = 0.0 if membership.behind is None else seat.lead(reply)
        has_grounds = membership.has_grounds(call.round, lead, self.idle[partner])
        self.turns_with_grounds[partner] = (
            self.turns_with_grounds[partner] + 1 if has_grounds else 0
        )
        # Breaking off one pair would mean quitting them all, so a member with nothing new waits.
        may_wait = mine is None or seat.stands_by(mine)
        if may_oppose and may_wait and 0 < self.turns_with_grounds[partner] <= membership.upto:
            return "oppose", None
        return "propose", mine if reply is None and may_wait else reply

    def _others(self, besides: str) -> Others:
        """The deals with the other partners, and the offers that they may yet accept."""
        closed = {besides, *self.agreed, *self.gone}
        standing = {
            partner: self.players[partner].seat.as_deal(offer)
            for partner, offer in self.mine.items()
            if offer is not None and partner not in closed
        }
        issues = {partner: own for partner, own in self.issues.items() if partner != besides}
        return Others(issues, dict(self.agreed), standing)
