"""Experiments: seeded trials over a grid of parameters, tournaments and simulated customers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from negolog.experiments.estimates import Estimate, estimate, estimates
from negolog.experiments.ranking import PairedTest, Ranking, Standing
from negolog.experiments.results import Results, read_rows
from negolog.experiments.running import Interrupted, run_trials

if TYPE_CHECKING:
    from negolog.experiments.customers import KINDS, Customer, Kind
    from negolog.experiments.simulating import Simulation, simulate
    from negolog.experiments.tournaments import replay, tournament
    from negolog.experiments.tuning import Tuning, tune

__all__ = [
    "KINDS",
    "Customer",
    "Estimate",
    "Interrupted",
    "Kind",
    "PairedTest",
    "Ranking",
    "Results",
    "Simulation",
    "Standing",
    "Tuning",
    "estimate",
    "estimates",
    "read_rows",
    "replay",
    "run_trials",
    "simulate",
    "tournament",
    "tune",
]
_ON_USE = {
    "customers": ("KINDS", "Customer", "Kind"),
    "simulating": ("Simulation", "simulate"),
    "tournaments": ("replay", "tournament"),
    "tuning": ("Tuning", "tune"),
}


def __getattr__(name: str) -> Any:
    """Import what bargains on first use, so that workers of other trials do not load it."""
    for module in (module for module, names in _ON_USE.items() if name in names):
        return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
