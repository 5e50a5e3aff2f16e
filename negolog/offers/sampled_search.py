"""Offer search where rules multiply free numbers, which Z3 may not be able to optimise.

Each number in turn is solved for exactly, while the others keep to their options.
"""

from collections.abc import Sequence
from math import prod

from negolog.errors import LimitError
from negolog.limits import Limits
from negolog.offers.line_search import Line, LineSearch, is_linear_in
from negolog.offers.options import Goal, Options
from negolog.offers.residual import OpenOffer
from negolog.offers.smt_search import SmtSearch
from negolog.policy.issues import Offer, Value

_MOST_WAYS = 2_000


class SampledSearch(SmtSearch):
    """An `OfferSearch` that samples before Z3 if it may go `roughly`, and else once Z3 gives up."""

    def __init__(self, offer: OpenOffer, options: Options, limits: Limits, roughly: bool) -> None:
        super().__init__(offer, options, limits)
        self._roughly, ways = roughly, prod(map(len, options.values()))
        self._lines = [
            LineSearch(offer, options, Line(name))
            for name in offer.numbers
            if ways <= _MOST_WAYS * len(options[name])
            and all(own.is_settled and is_linear_in(own, name) for own in offer.residuals)
        ]

    def require(self, goal: Goal, gain: float) -> None:
        super().require(goal, gain)
        for line in self._lines:
            line.require(goal, gain)

    def require_better(self, goals: Sequence[Goal], gains: Sequence[float]) -> None:
        super().require_better(goals, gains)
        for line in self._lines:
            line.require_better(goals, gains)

    def exclude(self, offer: Offer) -> None:
        super().exclude(offer)
        for line in self._lines:
            line.exclude(offer)

    def optimum(self, *goals: Goal) -> dict[str, Value] | None:
        if self._roughly and (found := self._sampled(goals)):
            return found
        try:  # To break a tie by a product would cost Z3 more than all the rest.
            return super().optimum(*goals[:1], *(goal for goal in goals[1:] if not goal.objective))
        except LimitError:
            if found := self._sampled(goals):
                return found
            raise

    def _sampled(self, goals: Sequence[Goal]) -> dict[str, Value] | None:
        found = filter(None, (line.ranked_optimum(goals) for line in self._lines))
        return max(found, key=lambda one: one[0], default=((), None))[1]
