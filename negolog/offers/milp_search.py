"""Offer search with HiGHS, for rules that are linear in several numbers which move in steps.

HiGHS works in floats. So the gate checks its offer, and Z3 decides whenever it finds none.
"""

from collections.abc import Sequence
from typing import Any

from negolog.engines.highs.milp import Milp, NotLinear, Solution
from negolog.language.formulas import (
    FLAG,
    Condition,
    Formula,
    both,
    compared,
    negated,
    weighted_sum,
)
from negolog.limits import Limits
from negolog.offers.options import Goal, Options
from negolog.offers.residual import OpenOffer
from negolog.offers.smt_search import SmtSearch
from negolog.policy.issues import Value

_MARGINS = (0.0, 1e-7)
_GAP = 1e-9
_ROUGH_GAP = 1e-3
"""For an offer that only has to be good, the share by which it may miss the optimum."""


class MilpSearch(SmtSearch):
    """An `OfferSearch` that tries HiGHS before Z3."""

    def __init__(self, offer: OpenOffer, options: Options, limits: Limits, roughly: bool) -> None:
        super().__init__(offer, options, limits)
        self._gap = _ROUGH_GAP if roughly else _GAP

    def among(self, number: Formula, values: Sequence[Any]) -> Condition:
        flags = [Formula(FLAG) for _ in values]
        chosen = weighted_sum(zip(flags, values, strict=True))
        return both(
            compared("=", weighted_sum((on, 1) for on in flags), 1), compared("=", number, chosen)
        )

    def optimum(self, *goals: Goal) -> dict[str, Value] | None:
        gains = [self.gain(goal) for goal in goals] or [0]
        for margin in _MARGINS:
            legal = [negated(residual.broken_by_rules) for residual in self.residuals]
            try:
                solution = self._solved(Milp([*self.conditions, *legal], margin), gains)
            except NotLinear:
                break
            if solution is None:
                break
            offer = self.offer_in(solution)
            if (residual := self.offer.objection(offer)) is None:
                return offer
            self.heed(residual)
        return super().optimum(*goals)

    def _solved(self, milp: Milp, gains: Sequence[Any]) -> Solution | None:
        solution = None
        for gain in gains:
            if (better := milp.maximum(gain, self._gap)) is None:
                break
            solution = better
        return solution
