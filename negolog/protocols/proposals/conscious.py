"""The built-in strategy for proposals, at four levels of honesty.

Every move is a *conscious* response, as `asp/verdicts.lp` defines it. The strategy asks once for
each better goal, then accepts if it can, and otherwise holds to the goal on the table. It gives up
only when it has asked every question, repeated every offer that it could make and promised what it
can, and the other side is repeating itself.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

from negolog.engines.caching import cached_property
from negolog.engines.clingo.program import Condition
from negolog.language import Literal, complements
from negolog.logic.abduction import Proposal
from negolog.protocols.bilateral import ACCEPT, REJECT, Reply, Situation, Strategy
from negolog.protocols.proposals.asking import careful, denying
from negolog.protocols.proposals.offers import Goals, Offers

if TYPE_CHECKING:
    from negolog.protocols.proposals.seat import GoalsSeat

PRESSED = 2
"""How often an offer is sent to insist on it. Sending it more often shows there is no other."""

GUESSES = 4
"""After this many unconfirmed hypotheses, the rest are asked about in one move."""


@dataclass(frozen=True)
class Conscious(Strategy):
    """A strategy that uses only the disinformation that the agent's spec declares."""

    bs: bool = True
    """Whether it may state what it does not know."""
    lies: bool = True
    """Whether it may state what it knows to be false."""
    eager: bool = False
    """Whether it uses lies and bs whenever they suit the other side, not just as a last resort."""

    def __call__(self, situation: Situation) -> Reply:
        """Ask about a denial at once, and about a refusal before giving up."""
        seat, may_ask = cast("GoalsSeat", situation.seat), "why" in situation.acts
        if "state" in situation.acts:
            return "state"
        if may_ask and seat.unexplained():
            return "why"
        reply = super().__call__(situation)
        return "why" if may_ask and reply == REJECT else reply

    def open(self, seat: GoalsSeat) -> Reply:
        offers = Offers(seat, None, self._honesty_limits(seat), self.eager)
        return _first(seat, filter(None, map(offers.on, _singles(seat))))

    def respond(self, seat: GoalsSeat, offer: Proposal) -> Reply:
        def within(limits: list[Condition]) -> Reply:
            offers = Offers(seat, seat.undisputed(offer), limits, self.eager)
            return _first(seat, _Response(seat, offer, offers).replies())

        limits = self._honesty_limits(seat)
        clean = Offers(seat, offer, limits, self.eager).clean
        may_hold_out = clean and self.bs and not self.eager
        if may_hold_out and _has_clean_deal(seat, clean):
            reply = within(clean)
            return reply if reply != REJECT else within(limits)
        return within(limits)

    def _honesty_limits(self, seat: GoalsSeat) -> list[Condition]:
        if not self.bs:
            return seat.supports.conditions("honest")
        return [] if self.lies else seat.supports.conditions("truthful")


STRATEGIES = {
    "honest": Conscious(bs=False, lies=False),
    "bs-only": Conscious(lies=False),
    "last-resort": Conscious(),
    "opportunist": Conscious(eager=True),
}
DEFAULT_STRATEGY = "last-resort"


class _Response:
    """The choice of one reply."""

    def __init__(self, seat: GoalsSeat, offer: Proposal, offers: Offers) -> None:
        self.seat, self.offer, self.offers = seat, offer, offers
        rest = seat.undisputed(offer)
        verdict = seat.classify(rest).kind if seat.allows(offer.goals) else "rejectable"
        self.acceptable = verdict == "acceptable" and rest == offer and offers.accepts([])
        is_worse = seat.supports.knowledge.goals.is_worse
        others = [goals for goals in _singles(seat) if goals != offer.goals]
        self.up = [g for g in others if verdict == "rejectable" or is_worse(offer.goals, g)]
        self.aside = [g for g in others if g not in self.up and not is_worse(g, offer.goals)]
        # No conscious reply steps down from a negotiable goal. But it may add a worse one to it.
        self.packages = [offer.goals | g for g in others if g not in self.up + self.aside]

    def replies(self) -> Iterator[Reply]:
        """Replies worth making, the best first."""
        offers, goals = self.offers, self.offer.goals
        reach = [goals, *self.aside, *self.up]
        unconfirmed = self.seat.raised - self.seat.heard
        if len(offers.supports.knowledge.hypotheses.keys() & unconfirmed) >= GUESSES:
            yield from filter(None, map(offers.question, self.up if self.acceptable else reach))
        # An offer that is acceptable without new disinformation is never answered with any.
        stays_clean = self.acceptable and offers.accepts(offers.clean) and not offers.eager
        for better in self.made(self.up):
            if self.count(better) == 0 and (not stays_clean or offers.is_clean(better)):
                yield better
        if self.acceptable:
            same = None if stays_clean or offers.eager else offers.on(goals)
            if same and offers.is_clean(same) and not (self.count(same) and offers.pressing):
                yield same
            yield ACCEPT

        if not offers.pressing:  # The other side may just be waiting for an answer.
            yield from (same for same in self.made([goals]) if same.assumptions <= self.seat.heard)
        yield from (fresh for fresh in self.made(reach) if self.count(fresh) == 0)
        yield from (again for again in self.made([goals]) if self.count(again) < PRESSED)
        yield from filter(None, map(offers.question, reach))
        stale = sorted(self.made(reach), key=self.count)
        yield from (again for again in stale if self.count(again) < PRESSED)
        yield from filter(None, map(offers.promise, reach))
        yield from (both for both in self.made(self.packages) if self.count(both) == 0)
        if self.seat.times_received[self.offer] <= PRESSED:
            yield from stale

    def made(self, options: Iterable[Goals]) -> Iterator[Proposal]:
        """The offer for each of these goal sets that has one."""
        return filter(None, map(self.offers.on, options))

    def count(self, proposal: Proposal) -> int:
        """How often the agent has proposed these goals with the same unconfirmed assumptions."""
        return self._counts[proposal.goals, proposal.assumptions - self.seat.heard]

    @cached_property
    def _counts(self) -> Counter[tuple[Goals, frozenset[Literal]]]:
        seat, denials = self.seat, complements(self.seat.disputed)
        # A proposal that denies the other side's claim was bound to be rejected.
        tried = (one for one in seat.sent[seat.fresh_from :] if one.conditions.isdisjoint(denials))
        return Counter((one.goals, one.assumptions - seat.heard) for one in tried)


def _first(seat: GoalsSeat, replies: Iterable[Reply]) -> Reply:
    first = next(filter(None, (careful(seat, reply) for reply in replies)), REJECT)
    return denying(seat, first)


def _has_clean_deal(seat: GoalsSeat, clean: list[Condition]) -> bool:
    """Whether the other side has offered a deal that still needs no new disinformation."""
    supports = seat.supports
    return any(
        supports.can(supports.conditions("witness", offer.goals, offer.assumptions), clean)
        and seat.acceptable(offer)
        for offer in seat.times_received
    )


def _singles(seat: GoalsSeat) -> list[Goals]:
    return [frozenset([goal]) for goal in seat.supports.knowledge.goals.rank]
