"""Seeded trials over a grid, on any executor, and tournaments made of them."""

from negolog.experiments.estimates import Estimate, estimate, estimates
from negolog.experiments.results import Results
from negolog.experiments.running import Interrupted, run_trials
from negolog.experiments.tournaments import Ranking, Standing, tournament

__all__ = [
    "Estimate",
    "Interrupted",
    "Ranking",
    "Results",
    "Standing",
    "estimate",
    "estimates",
    "run_trials",
    "tournament",
]
