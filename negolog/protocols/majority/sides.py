"""One player's side of one pair. The bilateral player makes every choice."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from random import Random
from typing import Any, NamedTuple

from negolog.agent import Agent, Literals
from negolog.jsonable import Json
from negolog.logic.gate import hearing
from negolog.logic.membership import PairProgress
from negolog.logic.offers import TOLERANCE, Issue, Offer
from negolog.protocols.bargaining import TermsSeat, prepare
from negolog.protocols.bilateral import ACCEPT, Choice, Floor, Memory, Negotiator

Deals = Mapping[str, Offer]


class Moment(NamedTuple):
    """When in the negotiation a side is to choose."""

    round: int
    rounds: int
    turns_left: int
    """How many more offers it can make that the partner will get to answer."""
    concession: float
    """The share of the gap to its limits that it gives up for a warning; usually 0."""
    random: Random


class Side(ABC):
    """What stands between a player and one partner."""

    def __init__(self, player: Negotiator, partner: str, issues: Mapping[str, Issue]) -> None:
        self.player, self.partner, self.membership = player, partner, player.seat.agent.membership
        self.issues = issues
        """What a deal in this pair settles, as commitments see it."""
        self.mine: Any = None
        self.theirs: Any = None
        self.idle = self.aggrieved = 0
        """The turns in a row without a better offer, and those with grounds to oppose."""
        self.note: Json = None
        """What the bilateral player privately noted of its latest choice."""

    def receive(self, offer: Any) -> None:
        """Take the partner's standing offer. An `oppose` repeats it, and None withdraws it."""
        if offer is not None:
            self.player.seat.receive(self.partner, offer)
        self.idle = 0 if offer is not None and self.is_progress(offer) else self.idle + 1
        self.theirs = offer

    def would_oppose(self, round: int, reply: Any) -> bool:
        """Whether it would rather oppose than send `reply`. It is asked once in each turn."""
        grounds = self.membership.has_grounds(PairProgress(round, self.lead(reply), self.idle))
        self.aggrieved = self.aggrieved + 1 if grounds else 0
        return 0 < self.aggrieved <= self.membership.upto

    @abstractmethod
    def commit(self, others: Mapping[str, Mapping[str, Issue]]) -> None:
        """Let its commitments see the pairs with the other partners, which have these issues."""

    @abstractmethod
    def is_progress(self, offer: Any) -> bool:
        """Whether the offer just received is better than those before."""

    def sent(self, offer: Any) -> None:
        """Tell the bilateral player that its offer was made."""
        self.player.seat.make(offer)

    @abstractmethod
    def decide(self, moment: Moment, agreed: Deals, standing: Deals) -> Any:
        """ACCEPT, its next offer, or None if it has none, given what is promised to the others."""

    @abstractmethod
    def lead(self, reply: Any) -> float:
        """How far its own concessions are ahead of the partner's."""

    def stands_by(self, offer: Any) -> bool:
        """Whether an earlier offer of its own is still one that it could make."""
        return True

    def as_deal(self, offer: Any) -> Offer:
        """An offer as commitments see it."""
        return dict(offer)


class TermsSide(Side):
    """A side in a pair that bargains over issues."""

    def __init__(self, agent: Agent, partner: str, strategy: Choice, heard: Literals) -> None:
        self.seat = TermsSeat(prepare(agent), Memory(hearing(heard)))
        self.terms = self.seat.terms
        super().__init__(Negotiator(self.seat, strategy), partner, self.terms.issues)
        if not agent.spec.section("commitments"):  # What those allow depends on the other deals.
            self.terms.require_deal(self.seat.heard)
        self.made: list[float] = []
        self.received: list[float] = []
        """What each side's offers have been worth to this one."""
        self._counted: tuple[Deals, Deals] | None = None

    def commit(self, others: Mapping[str, Mapping[str, Issue]]) -> None:
        self.terms = self.terms.across(self.partner, others)

    def is_progress(self, offer: Offer) -> bool:
        self.received.append(self._worth(self.seat.exchanged[-1][1]))
        return len(self.received) == 1 or self.received[-1] > self.received[-2] + TOLERANCE

    def sent(self, offer: Offer) -> None:
        super().sent(offer)
        self.made.append(self.terms.score(self.seat.sent[-1]))

    def decide(self, moment: Moment, agreed: Deals, standing: Deals) -> Any:
        if (agreed, standing) != self._counted:  # New terms make the strategy search afresh.
            self._counted = dict(agreed), dict(standing)
            self.seat.adopt(self.terms.given(agreed, standing))
        offer = self.theirs if moment.round else None
        if offer is None and not moment.turns_left:
            return None  # There is nothing to answer, and no time for an offer.
        acts = ("propose",) * bool(moment.turns_left) + (ACCEPT,) * (offer is not None)
        time = moment.round / moment.rounds
        floor = Floor((*acts, "reject", "quit"), offer, (), time, moment.turns_left)
        reply = self.player.decide(floor, moment.random, moment.concession)
        return None if reply in ("reject", "quit") else reply

    def lead(self, reply: Any) -> float:
        conceded = self.made[0] - self.made[-1] if self.made else 0.0
        return conceded - (self.received[-1] - self.received[0] if self.received else 0.0)

    def _worth(self, offer: Offer) -> float:
        """The score of an offer, in which a value outside the agent's domains counts as absent."""
        issues = self.terms.issues
        return self.terms.score(
            {n: v for n, v in offer.items() if n in issues and issues[n].holds(v)}
        )
