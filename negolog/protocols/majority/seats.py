"""One player's side of one pair. The bilateral protocols' own players make every choice."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from random import Random
from typing import Any, NamedTuple

from negolog.agent import Agent, Literals
from negolog.jsonable import Json
from negolog.logic.membership import Standing
from negolog.logic.utility import TOLERANCE, Issue, Offer
from negolog.protocols.bargaining import Bargainer, Strategy, prepare

ACCEPT = "accept"
Deals = Mapping[str, Offer]


class Moment(NamedTuple):
    """When in the negotiation a seat is to choose."""

    round: int
    rounds: int
    turns_left: int
    """How many more offers it can make that the partner will get to answer."""
    concession: float
    """The share of the gap to its limits that it gives up for a warning; usually 0."""
    random: Random


class Seat(ABC):
    """What stands between a player and one partner."""

    def __init__(self, agent: Agent, partner: str, issues: Mapping[str, Issue]) -> None:
        self.partner, self.membership = partner, agent.membership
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
        self.idle = 0 if offer is not None and self.take(offer) else self.idle + 1
        self.theirs = offer

    def would_oppose(self, round: int, reply: Any) -> bool:
        """Whether it would rather oppose than send `reply`. It is asked once in each turn."""
        grounds = self.membership.has_grounds(Standing(round, self.lead(reply), self.idle))
        self.aggrieved = self.aggrieved + 1 if grounds else 0
        return 0 < self.aggrieved <= self.membership.upto

    @abstractmethod
    def commit(self, others: Mapping[str, Mapping[str, Issue]]) -> None:
        """Let its commitments see the pairs with the other partners, which have these issues."""

    @abstractmethod
    def take(self, offer: Any) -> bool:
        """Pass an offer on to the bilateral player, and say whether it is progress."""

    @abstractmethod
    def sent(self, offer: Any) -> None:
        """Tell the bilateral player that its offer was made."""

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


class BargainingSeat(Seat):
    """A seat in a pair that bargains over issues."""

    def __init__(
        self, agent: Agent, partner: str, strategy: Strategy | str | None, heard: Literals
    ) -> None:
        self.bargainer = Bargainer(prepare(agent), strategy, heard)
        self.terms = self.bargainer.terms
        super().__init__(agent, partner, self.terms.issues)
        if not agent.spec.section("commitments"):  # What those allow depends on the other deals.
            self.terms.require_deal(self.bargainer.heard)
        self.made: list[float] = []
        self.received: list[float] = []
        """What each side's offers have been worth to this one."""

    def commit(self, others: Mapping[str, Mapping[str, Issue]]) -> None:
        self.terms = self.terms.across(self.partner, others)

    def take(self, offer: Offer) -> bool:
        self.bargainer.receive(self.partner, offer)
        self.received.append(self._worth(offer))
        return len(self.received) == 1 or self.received[-1] > self.received[-2] + TOLERANCE

    def sent(self, offer: Offer) -> None:
        self.bargainer.sent(offer)
        self.made.append(self._worth(offer))

    def decide(self, moment: Moment, agreed: Deals, standing: Deals) -> Any:
        self.bargainer.terms = self.terms.given(agreed, standing)
        offer = self.theirs if moment.round else None
        if offer is None and not moment.turns_left:
            return None  # There is nothing to answer, and no time for an offer.
        acts = ("propose",) * bool(moment.turns_left) + (ACCEPT,) * (offer is not None)
        reply = self.bargainer.decide(
            offer,
            (*acts, "reject", "quit"),
            random=moment.random,
            time=moment.round / moment.rounds,
            turns_left=moment.turns_left,
            pressed=moment.concession,
        )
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
