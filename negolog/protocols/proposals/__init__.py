"""Negotiation by proposals, after Nguyen et al., sections 2.3 and 4.5."""

from negolog.protocols.proposals.auditing import Finding, audit
from negolog.protocols.proposals.conscious import STRATEGIES, Conscious
from negolog.protocols.proposals.negotiation import find_deal, find_deals, negotiate
from negolog.protocols.proposals.seat import GoalsSeat

__all__ = [
    "STRATEGIES",
    "Conscious",
    "Finding",
    "GoalsSeat",
    "audit",
    "find_deal",
    "find_deals",
    "negotiate",
]
