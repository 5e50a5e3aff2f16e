"""Runs negolog agents in NegMAS's `SAOMechanism`, and NegMAS negotiators in `bargain`."""

from importlib.util import find_spec

from negolog.errors import missing_extra

if find_spec("negmas") is None:
    raise missing_extra("negmas", "playing with NegMAS")

from negolog.interop.negmas.exporting import outcome_space, utility_function
from negolog.interop.negmas.guest import negmas_strategy
from negolog.interop.negmas.importing import agent_from
from negolog.interop.negmas.negotiator import NegologNegotiator

__all__ = [
    "NegologNegotiator",
    "agent_from",
    "negmas_strategy",
    "outcome_space",
    "utility_function",
]
