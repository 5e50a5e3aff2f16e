"""The built-in strategy, at four levels of honesty. Every move that it makes is conscious.

It first asks for better goals, then accepts if it can, then holds to the goal on the table, and
only gives up once it has asked every question that could help and tried every goal.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from negolog.logic.abduction import Proposal
from negolog.logic.abduction.mind import Wish
from negolog.protocols.proposals.offers import Offers
from negolog.protocols.proposals.strategy import ACCEPT, REJECT, Reply, Seat, Strategy
from negolog.terms import Literal


@dataclass(frozen=True)
class Conscious(Strategy):
    """A strategy that uses only the disinformation that the agent's spec declares."""

    bs: bool = True
    """Whether it may state what it does not know."""
    lies: bool = True
    """Whether it may state what it knows to be false."""
    eager: bool = False
    """Whether it does so whenever that meets the other side's wishes, or as a last resort."""

    def open(self, seat: Seat) -> Reply:
        offers = Offers(seat, None, self._scruples(seat), self.eager)
        return next(_made(offers, _singles(seat)), REJECT)

    def respond(self, seat: Seat, offer: Proposal) -> Reply:
        return _Response(seat, offer, Offers(seat, offer, self._scruples(seat), self.eager)).best()

    def _scruples(self, seat: Seat) -> Wish:
        if not self.bs:
            return seat.mind.honest
        return [] if self.lies else seat.mind.truthful


STRATEGIES = {
    "honest": Conscious(bs=False, lies=False),
    "bs-only": Conscious(lies=False),
    "last-resort": Conscious(),
    "opportunist": Conscious(eager=True),
}
DEFAULT_STRATEGY = "last-resort"


class _Response:
    """The choice of one reply."""

    def __init__(self, seat: Seat, offer: Proposal, offers: Offers) -> None:
        self.seat, self.offer, self.offers = seat, offer, offers
        self.verdict = seat.classify(offer).kind
        is_worse = seat.mind.knowledge.goals.is_worse
        others = [goals for goals in _singles(seat) if goals != offer.goals]
        rejectable = self.verdict == "rejectable"
        self.up = [goals for goals in others if rejectable or is_worse(offer.goals, goals)]
        self.aside = [g for g in others if g not in self.up and not is_worse(g, offer.goals)]

    def best(self) -> Reply:
        offers, goals = self.offers, self.offer.goals
        # An offer that can be accepted in good conscience is never answered with a new falsehood.
        content = self.verdict == "acceptable" and offers.accepts(offers.clean)
        for better in _made(offers, self.up):
            if self.count(better) == 0 and (offers.eager or not content or offers.is_clean(better)):
                return better
        if self.verdict == "acceptable" and self.seat.allows(goals) and offers.accepts([]):
            same = None if content or offers.eager else offers.on(goals)
            if same and offers.is_clean(same) and not (self.count(same) and offers.pressing):
                return same
            return ACCEPT
        if (same := offers.on(goals)) and self.count(same) < 2:
            return same
        within_reach = [*self.up, goals, *self.aside]
        untried = (other for other in _made(offers, self.aside) if self.count(other) == 0)
        questions = filter(None, map(offers.question, within_reach))
        unsent = filter(None, (offers.unsent(g, self.counts) for g in within_reach))
        repeats = (
            again
            for again in _made(offers, within_reach)
            if (self.offer, again) not in self.seat.exchanges
        )
        return next(chain(untried, questions, unsent, repeats), REJECT)

    def count(self, proposal: Proposal) -> int:
        """How often these goals have been sought on these open assumptions. Twice is pressing."""
        return self.counts[proposal.goals, proposal.assumptions - self.seat.heard]

    @cached_property
    def counts(self) -> Counter[tuple[frozenset[Literal], frozenset[Literal]]]:
        return Counter((sent.goals, sent.assumptions - self.seat.heard) for sent in self.seat.sent)


def _singles(seat: Seat) -> list[frozenset[Literal]]:
    return [frozenset([goal]) for goal in seat.mind.knowledge.goals.rank]


def _made(offers: Offers, options: Iterable[frozenset[Literal]]) -> Iterator[Proposal]:
    return filter(None, map(offers.on, options))
