"""Bargaining over many issues, after Lopes, Mamede, Novais and Coelho."""

from typing import Any

from negolog.logic.tactics import STRATEGY_NAMES
from negolog.offers.learning import frequency_model
from negolog.protocols.bargaining.adaptive import Adaptive
from negolog.protocols.bargaining.bargaining import bargain
from negolog.protocols.bargaining.baselines import time_dependent
from negolog.protocols.bargaining.parties import check_issues
from negolog.protocols.bargaining.preparation import Preparation, prepare
from negolog.protocols.bargaining.rules import BargainingOutcome, BargainingRules
from negolog.protocols.bargaining.seat import TermsSeat
from negolog.protocols.bargaining.strategies import Concession, own_strategy, strategy_named
from negolog.protocols.bargaining.tactics import (
    ByIssue,
    ByPriority,
    Step,
    constant,
    optimistic,
    pessimistic,
    realistic,
    total_dependent,
)
from negolog.protocols.bargaining.validation import potential_conflicts, validate_conflict
from negolog.protocols.bilateral import Reply, Situation, StrategyFunction

__all__ = [
    "STRATEGY_NAMES",
    "Adaptive",
    "BargainingOutcome",
    "BargainingRules",
    "ByIssue",
    "ByPriority",
    "Concession",
    "Preparation",
    "Reply",
    "Situation",
    "Step",
    "StrategyFunction",
    "TermsSeat",
    "bargain",
    "check_issues",
    "constant",
    "frequency_model",
    "optimistic",
    "own_strategy",
    "pareto_frontier",
    "pessimistic",
    "potential_conflicts",
    "prepare",
    "realistic",
    "strategy_named",
    "time_dependent",
    "total_dependent",
    "validate_conflict",
]


def __getattr__(name: str) -> Any:
    """Analysis is imported on use, since a bargain needs none of it."""
    if name != "pareto_frontier":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from negolog.protocols.bargaining.analysis import pareto_frontier

    return pareto_frontier
