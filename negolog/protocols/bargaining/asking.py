"""The questions and answers that built-in strategies attach to terms, in a two-party bargain.

An agent asks a question by making an assumption, and answers one by stating a condition.
"""

from __future__ import annotations

from collections.abc import Set
from itertools import chain, islice
from typing import TYPE_CHECKING, cast

from negolog.language import Literal, complements, predicate
from negolog.logic.proposal import Proposal, terms_of
from negolog.offers import Offer
from negolog.offers.verdicts import missing_for
from negolog.policy.facts import hearing
from negolog.protocols.bargaining.reciprocal import reciprocal
from negolog.protocols.bargaining.secrecy import is_ruled_out
from negolog.protocols.bilateral import ACCEPT, Reply, Situation, StrategyFunction
from negolog.subsets import subsets

if TYPE_CHECKING:
    from negolog.protocols.bargaining.seat import TermsSeat

MOST_COMBINATIONS = 64


def careful(strategy: StrategyFunction, situation: Situation) -> Reply:
    """Run a strategy, and add to its reply the questions and answers that must precede a deal.

    Near the deadline, it may instead offer the partner's own terms back, assuming the hypotheses
    that would make them legal. `reciprocal` suggests no claim, and so never does.
    """
    seat, reply, offer = cast("TermsSeat", situation.seat), strategy(situation), situation.offer
    if len(seat.parties) != 2 or "propose" not in situation.acts:
        return reply
    seat.alternatives = [
        with_questions(seat, terms_of(other), getattr(other, "assumptions", frozenset()))
        for other in seat.alternatives
    ]
    ending = strategy is not reciprocal and (situation.turns_left <= 2 or reply == "quit")
    if offer is not None and reply != ACCEPT and ending and not situation.allows(offer):
        missing = set(missing_for(seat.unpinned, offer, seat.heard))
        if missing and missing <= seat.agent.knowledge.hypotheses.keys() - seat.raised:
            hope = with_questions(seat, offer, missing)
            if not situation.objection(hope):
                return hope
    if isinstance(reply, str) and not (reply == ACCEPT and unasked(seat, offer)):
        return reply
    whole = with_questions(seat, offer if reply == ACCEPT else reply)
    if not isinstance(whole, Proposal):
        return reply
    unsure = (
        whole,
        whole.having(assumptions=whole.assumptions - seat.agent.knowledge.hypotheses.keys()),
    )
    return next((one for one in unsure if not situation.objection(one)), "quit")


def with_questions(
    seat: TermsSeat,
    terms: Offer,
    assumed: Set[Literal] = frozenset(),
    draft: Proposal | None = None,
) -> Offer | Proposal:
    """Terms as a proposal, with the current goals, the questions to ask and the answers owed.

    If there is nothing to add, the terms are returned as they are.
    """
    questions = _questions(seat, terms, hearing(seat.heard | assumed))
    assumed = assumed | (questions if seat.has_outside_partner else questions - seat.raised)
    goals, conditions = (
        (draft and draft.goals) or seat.goals,
        _owed(seat).union(draft.conditions if draft else ()),
    )
    return Proposal(goals, assumed, conditions, terms) if goals or assumed or conditions else terms


def unasked(seat: TermsSeat, terms: Offer) -> frozenset[Literal]:
    """The questions and the answers that the agent must still send before accepting some terms."""
    return _questions(seat, terms, seat.heard) - seat.raised | _owed(seat)


def _questions(seat: TermsSeat, terms: Offer, heard: frozenset[Literal]) -> frozenset[Literal]:
    feared = threats(seat, terms, heard)
    return complements(feared - complements(feared & seat.agent.knowledge.hypotheses.keys()))


def threats(seat: TermsSeat, terms: Offer, heard: frozenset[Literal]) -> frozenset[Literal]:
    """The claims, not yet heard, that would rule out some terms, alone or together."""

    def rules_out(after: frozenset[Literal]) -> bool:
        if seat.has_outside_partner:
            return is_ruled_out(seat.unpinned, terms, heard, after)
        return not seat.unpinned.allows(terms, after)

    facts = seat.unpinned.facts
    answers = facts.knowledge().declared.answers - heard - complements(heard)
    suspects = sorted(
        m for m in answers if facts.rules and predicate(m) in facts.harmful_predicates
    )
    sets = subsets(suspects, least=1)
    together = [m for m in suspects if m in facts.knowledge().hypotheses]
    found: set[Literal] = set()
    for some in chain(islice(sets, len(suspects) + MOST_COMBINATIONS), [together]):
        fresh = some and found.isdisjoint(some) and complements(some).isdisjoint(some)
        if fresh and rules_out(hearing(heard.union(some))):
            found.update(some)
    return frozenset(found)


def _owed(seat: TermsSeat) -> frozenset[Literal]:
    """The facts, public and unsaid, that contradict the partner's assumptions about the agent.

    The partner would take silence to mean that its assumptions hold.
    """
    supports = seat.judge.supports()
    knowledge = supports.knowledge
    unsaid = complements(seat.asked) - seat.said - knowledge.declared.answers
    sayable = [
        m for m in sorted(unsaid) if m in knowledge.literals and knowledge.declared.is_public(m)
    ]
    true = sayable and supports.solver.consequences(supports.conditions("truth"), sayable)
    return frozenset(true or ())
