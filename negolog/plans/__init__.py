"""Plans, conflicts and proposals, after Lopes, Mamede, Novais and Coelho."""

from negolog.plans.planning import Conflict, Intention, Plan, Planning, read_planning
from negolog.plans.proposals import ProposalSets
from negolog.plans.structure import Node, Problem

__all__ = [
    "Conflict",
    "Intention",
    "Node",
    "Plan",
    "Planning",
    "Problem",
    "ProposalSets",
    "read_planning",
]
