"""Experiments: seeded trials over a grid of parameters, and tournaments built from them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from negolog.experiments.estimates import Estimate, estimate, estimates
from negolog.experiments.ranking import PairedTest, Ranking, Standing
from negolog.experiments.results import Results, read_rows
from negolog.experiments.running import Interrupted, run_trials

if TYPE_CHECKING:
    from negolog.experiments.tournaments import replay, tournament

__all__ = [
    "Estimate",
    "Interrupted",
    "PairedTest",
    "Ranking",
    "Results",
    "Standing",
    "estimate",
    "estimates",
    "read_rows",
    "replay",
    "run_trials",
    "tournament",
]


def __getattr__(name: str) -> Any:
    """Import tournaments on first use, so that workers of other trials do not load bargaining."""
    if name not in ("replay", "tournament"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.tournaments"), name)
