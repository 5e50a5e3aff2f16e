"""Ask before you sign: no built-in strategy binds itself while an answer could rule the deal out.

It asks by assuming the opposite, as in `sale, if -accident`. If the other side then replies without
affirming `accident`, the deal goes ahead.
"""

from negolog.logic.abduction import Proposal
from negolog.protocols.proposals.strategy import ACCEPT, Reply, Seat
from negolog.terms import Literal, complements

_MOST_HONEST_FIRST = ["honest", "unreliable", "deceptive", None]


def careful(seat: Seat, reply: Reply) -> Reply | None:
    """A proposal or an acceptance, with the questions that must come first; None if they cannot."""
    if isinstance(reply, Proposal):
        return _asking(seat, reply) if seat.sent else _asking(seat, _hoping(seat, reply))
    offer, hypotheses = seat.received[-1], seat.supports.knowledge.hypotheses.keys()
    owed = seat.owed(offer.goals, frozenset())
    if not (owed or _unasked(seat, None)):
        return ACCEPT
    same = Proposal(
        offer.goals, offer.conditions & hypotheses, offer.assumptions - hypotheses | owed
    )
    return (
        _asking(seat, same)
        if seat.honesty(same) and seat.supports.is_response(same, offer)
        else None
    )


def _hoping(seat: Seat, proposal: Proposal) -> Proposal:
    """A first proposal also asks for the denials that its rules could use, while it has a deal
    to offer.
    """
    knowledge = seat.supports.knowledge
    denials = knowledge.declared.answers - knowledge.hypotheses.keys() - seat.heard
    denials -= complements(seat.heard | proposal.assumptions)
    wider = Proposal(
        proposal.goals, proposal.assumptions | denials & knowledge.usable, proposal.conditions
    )
    usable = wider != proposal and _is_as_good(seat, wider, proposal) and _asking(seat, wider)
    return wider if usable else proposal


def _asking(seat: Seat, proposal: Proposal) -> Proposal | None:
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
    return proposal


def _unasked(seat: Seat, proposal: Proposal | None) -> frozenset[Literal]:
    return seat.unless(proposal) - (complements(seat.raised) - seat.claimed)


def _is_as_good(seat: Seat, wider: Proposal, proposal: Proposal) -> bool:
    """Whether a proposal that assumes more is still conscious, and no less honest."""
    rank = _MOST_HONEST_FIRST.index
    honest = rank(seat.honesty(wider)) <= min(rank(seat.honesty(proposal)), 2)
    return honest and all(seat.supports.is_response(wider, offer) for offer in seat.received[-1:])
