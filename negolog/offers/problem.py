"""The interface of a search among offers, and the choice of a solver for it."""

from collections.abc import Sequence
from typing import Protocol

from negolog.language.formulas import INTEGER
from negolog.limits import Limits
from negolog.offers.line_search import LineSearch, line_of
from negolog.offers.options import Goal, Options
from negolog.offers.residual import Judge, open_offer
from negolog.policy.issues import Offer, Value

_FEW = 32
"""Up to this many ways to choose the other issues, trying each is quicker than clasp or HiGHS."""
_NOT_MANY = 1000
"""The same, for Z3."""


class OfferSearch(Protocol):
    """A search among the offers made of some options, for those that all judges allow."""

    def optimum(self, *goals: Goal) -> dict[str, Value] | None:
        """A legal offer that gains most, the first goal counting most."""

    def require(self, goal: Goal, gain: float) -> None:
        """Keep the offers that gain at least this much. Rounding may keep some just short."""

    def require_better(self, goals: Sequence[Goal], gains: Sequence[float]) -> None:
        """Keep the offers that gain more on one of the goals, by more than rounding."""

    def exclude(self, offer: Offer) -> None:
        """Rule out one offer."""


def problem_of(
    options: Options, judges: Sequence[Judge], limits: Limits, roughly: bool = False
) -> OfferSearch:
    """The search that suits some rules: along one number, by clasp, by HiGHS or else by Z3.

    `roughly` says that an offer close to the optimum will do.
    """
    offer = open_offer(options, judges)
    is_discrete = all(residual.is_separable for residual in offer.residuals)
    has_steps = all(number.parts[0].kind == INTEGER for number in offer.numbers.values())
    is_milp = has_steps and all(own.is_settled and own.is_linear for own in offer.residuals)
    if line := line_of(offer, options, _FEW if is_discrete or is_milp else _NOT_MANY):
        return LineSearch(offer, options, line)
    if is_discrete:
        from negolog.offers.clingo_search import ClingoSearch

        return ClingoSearch(offer, options, limits)
    if not all(residual.is_linear for residual in offer.residuals):
        from negolog.offers.sampled_search import SampledSearch

        return SampledSearch(offer, options, limits, roughly)
    if is_milp:
        from negolog.offers.milp_search import MilpSearch

        return MilpSearch(offer, options, limits, roughly)
    from negolog.offers.smt_search import SmtSearch

    return SmtSearch(offer, options, limits)
