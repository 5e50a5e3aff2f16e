"""Abductive programs with preferences and disinformation.

After Nguyen, Son, Pontelli and Sakama, "ASP-Prolog for Negotiation Among Dishonest Agents".
"""

from negolog.logic.abduction.knowledge import BeliefSet, Knowledge
from negolog.logic.abduction.loading import read_knowledge
from negolog.logic.abduction.supports import Supports
from negolog.logic.proposal import Proposal

__all__ = ["BeliefSet", "Knowledge", "Proposal", "Supports", "read_knowledge"]
