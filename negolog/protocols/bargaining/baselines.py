"""The strategies that papers compare theirs with. None of them models the other side."""

from collections.abc import Callable
from itertools import islice

from negolog.offers import TOLERANCE, Offer
from negolog.protocols.bargaining import ranked
from negolog.protocols.bargaining.record import record_of
from negolog.protocols.bilateral import Reply, Situation, StrategyFunction

GOODWILL = 0.05
"""The share of its range that tit-for-tat concedes unasked, or two of them would never move."""


def time_dependent(situation: Situation, beta: float) -> Reply:
    """By the time t, concede t^(1/beta) of the way from the best offer to the worst that will do.

    The polynomial tactics of Faratin, Sierra and Jennings, "Negotiation decision functions for
    autonomous agents", applied to the score. The betas below are those of Genius's agents.
    """
    return _conceding(situation, lambda span: span * situation.time ** (1 / beta))


def boulware(situation: Situation) -> Reply:
    """Hold out until the deadline is near."""
    return time_dependent(situation, beta=0.2)


def linear(situation: Situation) -> Reply:
    """Concede at an even pace."""
    return time_dependent(situation, beta=1)


def conceder(situation: Situation) -> Reply:
    """Concede most at the start."""
    return time_dependent(situation, beta=2)


def hardliner(situation: Situation) -> Reply:
    """Never concede: the limit of `time_dependent` as beta goes to 0."""
    best = ranked.best(situation)
    return "quit" if best is None else _answer(situation, best, best)


def tit_for_tat(situation: Situation) -> Reply:
    """Concede as much as the other side has since its first offer, by one's own score.

    The absolute tit-for-tat of Faratin, Sierra and Jennings, with no noise and a delay of one
    offer. Among several parties, it follows the one that has conceded least.
    """
    terms, concessions = situation.terms, []
    for offers in record_of(situation).by_sender.values():
        if (first := next(filter(terms.has_score, offers), None)) is not None:
            latest = next(filter(terms.has_score, reversed(offers)))
            concessions.append(terms.score(latest) - terms.score(first))
    theirs = max(0.0, min(concessions, default=0.0))
    return _conceding(situation, lambda span: GOODWILL * span + theirs if situation.made else 0)


def micro(situation: Situation) -> Reply:
    """Make the next best offer whenever the other side has made as many different ones.

    Otherwise repeat an earlier offer at random, and accept what is as good as the worst that it
    is ready to make. From de Jonge, "An analysis of the linear bilateral ANAC domains using the
    MiCRO benchmark strategy", where `own` is m and `theirs` is n.
    """
    record = record_of(situation)
    own, theirs = len(record.made), len(record.received)
    offers, rest = situation.memory.setdefault(micro, ([], ranked.descending(situation.seat)))
    concedes = own <= theirs
    ready = own + 1 if concedes else own
    offers += islice(rest, max(0, ready - len(offers)))
    if not offers:
        return "quit"
    offer = offers[own] if concedes and own < len(offers) else situation.random.choice(offers)
    if not situation.allows(offer):
        return hardliner(situation)
    return _answer(situation, offer, offers[-1])


def _conceding(situation: Situation, concession: Callable[[float], float]) -> Reply:
    """Offer the best score less `concession(span)`, where span is the range of usable scores."""
    if (best := ranked.best(situation)) is None:
        return "quit"
    top = situation.terms.score(best)
    span = max(0.0, top - ranked.least(situation.terms))
    offer = ranked.just_above(situation, top - min(span, concession(span)), best)
    return _answer(situation, offer, offer)


def _answer(situation: Situation, proposal: Offer, enough: Offer) -> Reply:
    """Accept a legal offer that is as good as `enough`, or else propose."""
    offer, score = situation.offer, situation.terms.score
    if offer is not None and situation.allows(offer) and score(offer) >= score(enough) - TOLERANCE:
        return "accept"
    return proposal if offer is not None or "propose" in situation.acts else "acknowledge"


BASELINES: dict[str, StrategyFunction] = {
    strategy.__name__: strategy
    for strategy in (boulware, linear, conceder, hardliner, tit_for_tat, micro)
}
