"""One player's side of one pair in `convene`. A two-party `Negotiator` chooses every offer."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property
from math import inf
from random import Random
from typing import Any, NamedTuple

from negolog.agent import Agent, Literals
from negolog.jsonable import Json
from negolog.offers import TOLERANCE, Issue, Offer
from negolog.policy.facts import hearing
from negolog.protocols.bargaining import TermsSeat, prepare
from negolog.protocols.bilateral import ACCEPT, Choice, Floor, Memory, Negotiator
from negolog.protocols.majority.ring import thread

Deals = Mapping[str, Offer]


class Moment(NamedTuple):
    """When in the negotiation a side is to choose."""

    round: int
    rounds: int
    turns_left: int
    """How many more offers the side can make that the partner will get to answer."""
    concession: float
    """The share of the gap to its limits that the side concedes after a warning; usually 0."""
    random: Random


class Side(ABC):
    """Adapts a two-party player to one pair of a multi-party negotiation."""

    def __init__(self, player: Negotiator, partner: str, issues: Mapping[str, Issue]) -> None:
        self.player, self.partner, self.membership = player, partner, player.seat.agent.membership
        self.recipients, self.thread = (partner,), thread(player.name, partner)
        self.issues = issues
        """What a deal in this pair settles, as commitments see it."""
        self.mine: Any = None
        self.theirs: Any = None
        self.idle = self.turns_with_grounds = 0
        """The turns in a row without a better offer, and those with grounds to oppose."""
        self.note: Json = None
        """What the bilateral player privately noted of its latest choice."""

    def receive(self, offer: Any) -> None:
        """Take the partner's standing offer. An `oppose` repeats it, and None withdraws it."""
        if offer is not None:
            self.player.seat.receive(self.partner, offer)
        if self.membership.stalled is not None:
            self.idle = 0 if offer is not None and self.is_progress(offer) else self.idle + 1
        self.theirs = offer

    def send(self, offer: Any) -> None:
        """Make the agent's standing offer. None withdraws it."""
        if offer is not None:
            self.player.seat.make(offer)
        self.mine = offer

    def would_oppose(self, round: int, reply: Any) -> bool:
        """Whether to oppose rather than send `reply`. It counts turns, so call it once in each."""
        lead = 0.0 if self.membership.behind is None else self.lead(reply)
        grounds = self.membership.has_grounds(round, lead, self.idle)
        self.turns_with_grounds = self.turns_with_grounds + 1 if grounds else 0
        return 0 < self.turns_with_grounds <= self.membership.upto

    @abstractmethod
    def commit(self, others: Mapping[str, Mapping[str, Issue]]) -> None:
        """Tell the agent's commitments which issues it has with each of its other partners."""

    @abstractmethod
    def is_progress(self, offer: Any) -> bool:
        """Whether the offer just received is better than those before."""

    @abstractmethod
    def count(self, agreed: Deals, standing: Deals) -> None:
        """Tell the agent's commitments of its deals and standing offers with other partners."""

    @abstractmethod
    def decide(self, moment: Moment) -> Any:
        """ACCEPT, the next offer or None."""

    @abstractmethod
    def lead(self, reply: Any) -> float:
        """How much more the agent has conceded than the partner has."""

    def stands_by(self, offer: Any) -> bool:
        """Whether the agent could still make an offer that it made earlier."""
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
        if not agent.spec.section("commitments"):  # With them, legality depends on other deals.
            self.terms.require_deal(self.seat.heard)
        self._last_worth = -inf
        """The score, to this agent, of the partner's latest offer."""
        self._counted: tuple[Deals, Deals] | None = None

    def commit(self, others: Mapping[str, Mapping[str, Issue]]) -> None:
        self.terms = self.terms.across(self.partner, others)

    def is_progress(self, offer: Offer) -> bool:
        before, self._last_worth = self._last_worth, self._worth(self.seat.exchanged[-1][1])
        return self._last_worth > before + TOLERANCE

    def count(self, agreed: Deals, standing: Deals) -> None:
        if (agreed, standing) != self._counted:  # New terms make the strategy search afresh.
            self._counted = dict(agreed), standing
            self.seat.adopt(self.terms.given(agreed, standing))

    def decide(self, moment: Moment) -> Any:
        offer = self.theirs if moment.round else None
        if offer is None and not moment.turns_left:
            return None  # There is nothing to answer, and no time for an offer.
        acts: tuple[str, ...] = ("reject", "quit")
        if offer is not None:
            acts = (ACCEPT, *acts)
        if moment.turns_left:
            acts = ("propose", *acts)
        floor = Floor(acts, offer, (), moment.round / moment.rounds, moment.turns_left)
        reply = self.player.decide(floor, moment.random, moment.concession)
        return None if reply in ("reject", "quit") else reply

    def lead(self, reply: Any) -> float:
        sent, received = self.seat.sent, self.seat.exchanged
        conceded = self._first_asked - self.terms.score(sent[-1]) if sent else 0.0
        gained = self._worth(received[-1][1]) - self._first_offered if received else 0.0
        return conceded - gained

    @cached_property
    def _first_asked(self) -> float:
        return self.terms.score(self.seat.sent[0])

    @cached_property
    def _first_offered(self) -> float:
        return self._worth(self.seat.exchanged[0][1])

    def _worth(self, offer: Offer) -> float:
        """The score of an offer, in which a value outside the agent's domains counts as absent."""
        issues = self.terms.issues
        return self.terms.score(
            {n: v for n, v in offer.items() if n in issues and issues[n].holds(v)}
        )
