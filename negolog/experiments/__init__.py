"""Seeded trials over a grid, on any executor, and tournaments made of them."""

from negolog.experiments.estimates import Estimate, estimate, estimates
from negolog.experiments.results import Results
from negolog.experiments.running import Interrupted, run_trials

__all__ = ["Estimate", "Interrupted", "Results", "estimate", "estimates", "run_trials"]
