"""The questions that built-in strategies ask before a deal, if an answer could rule it out.

An agent asks by assuming the opposite, as in `sale, if -accident`. If the other side then replies
without affirming `accident`, the deal goes ahead.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from negolog.language import Literal, complements, predicate
from negolog.logic.abduction import Proposal
from negolog.logic.abduction.supports import HONESTY
from negolog.protocols.bilateral import ACCEPT, Reply

if TYPE_CHECKING:
    from negolog.protocols.proposals.seat import GoalsSeat

_MOST_HONEST_FIRST = [*HONESTY, None]


def careful(seat: GoalsSeat, reply: Reply) -> Reply | None:
    """A proposal or an acceptance with the questions that must come first; None if none will do."""
    if isinstance(reply, Proposal):
        return (
            _asking(seat, reply) if seat.sent else _asking(seat, _with_useful_denials(seat, reply))
        )
    offer, hypotheses = seat.received[-1], seat.supports.knowledge.hypotheses.keys()
    owed = seat.owed(offer.goals, frozenset())
    if not ((must := owed or _unasked(seat, None)) or _for_terms(seat, None)):
        return ACCEPT
    same = Proposal(
        offer.goals, offer.conditions & hypotheses, offer.assumptions - hypotheses | owed
    )
    lawful = seat.honesty(same) and seat.supports.is_response(same, offer)
    asking = _asking(seat, same) if lawful else None
    return asking if must or (asking and asking != same) else ACCEPT


def _with_useful_denials(seat: GoalsSeat, proposal: Proposal) -> Proposal:
    """Add to an opening proposal, as assumptions, the denials that the agent's rules could use."""
    knowledge = seat.supports.knowledge
    denials = knowledge.declared.answers - knowledge.hypotheses.keys() - seat.heard
    denials -= complements(seat.heard | proposal.assumptions)
    # There is no need to ask about what the agent would dispute.
    denials -= complements(knowledge.certainties.disputed(complements(denials), seat.heard))
    wider = Proposal(
        proposal.goals, proposal.assumptions | denials & knowledge.usable, proposal.conditions
    )
    usable = wider != proposal and _is_as_good(seat, wider, proposal) and _asking(seat, wider)
    return wider if usable else proposal


def _asking(seat: GoalsSeat, proposal: Proposal) -> Proposal | None:
    while threats := _unasked(seat, proposal):
        if not threats.isdisjoint(seat.claimed):
            return None  # The agent doubts that claim, but it cannot sign as if it were never made.
        questions = complements(threats)
        options = (
            Proposal(proposal.goals, proposal.assumptions | some, proposal.conditions)
            for some in (questions, *({question} for question in sorted(questions)))
        )
        if (
            wider := next((one for one in options if _is_as_good(seat, one, proposal)), None)
        ) is None:
            return None
        proposal = wider
    for question in sorted(complements(_for_terms(seat, proposal))):
        wider = Proposal(proposal.goals, proposal.assumptions | {question}, proposal.conditions)
        if _is_as_good(seat, wider, proposal) and not _unasked(seat, wider):
            proposal = wider
    return proposal


def _unasked(seat: GoalsSeat, proposal: Proposal | None) -> frozenset[Literal]:
    return seat.unless(proposal) - (complements(seat.raised) - seat.claimed)


def _for_terms(seat: GoalsSeat, proposal: Proposal | None) -> frozenset[Literal]:
    """The hypotheses, never raised, that may rule out some terms in a bargain after this deal."""
    if not (seat.agent.has_issues and seat.agent.facts.rules):
        return frozenset()
    facts, raised = seat.agent.facts, seat.raised | seat.claimed | seat.heard
    raised |= proposal.assumptions if proposal else set()
    open_ = seat.supports.knowledge.hypotheses.keys() - raised - complements(raised)
    feared = facts.outline.harmful_predicates()
    return frozenset(member for member in open_ if predicate(member) in feared)


def _is_as_good(seat: GoalsSeat, wider: Proposal, proposal: Proposal) -> bool:
    """Whether a proposal that assumes more is still conscious, and no less honest."""
    rank = _MOST_HONEST_FIRST.index
    honest = rank(seat.honesty(wider)) <= min(rank(seat.honesty(proposal)), 2)
    answered = map(seat.undisputed, seat.received[-1:])
    return honest and all(seat.supports.is_response(wider, offer) for offer in answered)


def denying(seat: GoalsSeat, reply: Reply) -> Reply:
    """A proposal that also denies the disputed claims, once each, where the agent may."""
    for denial in sorted(complements(seat.disputed) - seat.said):
        if isinstance(reply, Proposal) and denial not in reply.assumptions:
            wider = reply.having(conditions=reply.conditions | {denial})
            reply = wider if seat.honesty(wider) == seat.honesty(reply) else reply
    return reply
