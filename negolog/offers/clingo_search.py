"""Offer search with clasp among listed options, under hard rules or with nonlinear utilities.

The residuals are for one reading of the standing offers. If an optimum fails on another reading,
the residual for that one is added and the search repeats.
"""

from collections.abc import Sequence
from math import floor
from typing import NamedTuple

from negolog.engines.clingo.formulas import Encoding
from negolog.language.formulas import (
    Condition,
    all_of,
    any_of,
    negated,
)
from negolog.limits import Limits
from negolog.offers.options import Goal, Options
from negolog.offers.residual import Choices, OpenOffer, Residual
from negolog.policy.issues import TOLERANCE, Offer, Value

RANGE = 2**30
"""Gains become whole numbers that add up to at most this, since clingo's have 32 bits."""

_BRANCH_AND_BOUND = ("--opt-heuristic=sign",)
_CORE_GUIDED = ("--opt-strategy=usc,stratify", "--opt-usc-shrink=min")


class _Loss(NamedTuple):
    """How far an offer falls short of a goal's `ideal`, as weights on conditions."""

    goal: Goal
    ideal: float
    scale: float
    weights: dict[Condition, int]

    def units(self, gain: float) -> int:
        """The most that an offer with this gain can lose. Weights are rounded down."""
        return floor((self.ideal - gain) * self.scale + 0.01)


class ClingoSearch:
    """An `OfferSearch` by clasp, which picks one listed option for each issue."""

    def __init__(self, offer: OpenOffer, options: Options, limits: Limits) -> None:
        self.offer, self.options = offer, options
        key = ClingoSearch, *(tuple(options[name]) for name in offer.numbers)
        if key not in offer.memo:
            self.choices, self.encoding = Choices(offer, options), Encoding(limits)
            for flags in self.choices.chosen.values():
                if len(flags) != 1 or True not in flags.values():
                    self.encoding.require_one(list(flags.values()))
            for residual in offer.residuals:
                self._obey(residual)
            offer.memo[key] = self.choices, self.encoding
        self.choices, shared = offer.memo[key]
        self.encoding, self.chosen = shared.copy(), self.choices.chosen
        self._losses: dict[int, _Loss] = {}

    def require(self, goal: Goal, gain: float) -> None:
        loss = self._loss(goal)
        self.encoding.forbid(self.encoding.reaches(loss.weights, loss.units(gain - TOLERANCE) + 1))

    def require_better(self, goals: Sequence[Goal], gains: Sequence[float]) -> None:
        rounding = len(self.options) + max(len(goal.bonuses) for goal in goals) + 1
        pairs = zip(map(self._loss, goals), gains, strict=True)
        no_better = (
            self.encoding.reaches(own.weights, own.units(g) - rounding) for own, g in pairs
        )
        self.encoding.forbid(all_of(no_better))

    def exclude(self, offer: Offer) -> None:
        self.encoding.forbid(all_of(own[offer.get(name)] for name, own in self.chosen.items()))

    def optimum(self, *goals: Goal) -> dict[str, Value] | None:
        """A legal offer that gains most, the first goal counting most.

        Core-guided search is far quicker for many bonuses, and far slower for tight bounds.
        """
        costs = [self.encoding.weighted(self._loss(goal).weights)[0] for goal in goals]
        by_cores = len(self._losses) == 1 and any(goal.bonuses for goal in goals)
        method = _CORE_GUIDED if by_cores else _BRANCH_AND_BOUND
        while (model := self.encoding.model((), costs, method)) is not None:
            offer = {
                name: value
                for name, own in self.chosen.items()
                for value, on in own.items()
                if value is not None and model.get(on, on)
            }
            if (residual := self.offer.objection(offer)) is None:
                return offer
            if residual.is_separable:
                self._obey(residual)
            self.exclude(offer)
        return None

    def _obey(self, residual: Residual) -> None:
        made = self.choices.restated(residual) if residual.tests else {}
        rules = residual.run.implications
        self.encoding.include(rule._replace(body=made.get(rule.body, rule.body)) for rule in rules)
        self.encoding.forbid(made.get(residual.broken, residual.broken))

    def _loss(self, goal: Goal) -> _Loss:
        if id(goal) not in self._losses:
            spread = sum(max(own, default=0) - min(own, default=0) for own in goal.gains.values())
            spread += sum(abs(bonus.worth) for bonus in goal.bonuses)
            scale = RANGE / (spread or 1)
            ideal, weights = 0.0, dict[Condition, int]()
            for name, gains in goal.gains.items():
                ideal += (most := max(gains, default=0))
                losses = (floor((most - gain) * scale) for gain in gains)
                weights |= zip(self.chosen[name].values(), losses, strict=True)
            for bonus in goal.bonuses:
                earned = all_of(self._within(*span) for span in bonus.ranges)
                ideal += max(bonus.worth, 0)
                lost = negated(earned) if bonus.worth > 0 else earned
                weights[lost] = weights.get(lost, 0) + floor(abs(bonus.worth) * scale)
            self._losses[id(goal)] = _Loss(goal, ideal, scale, weights)
        return self._losses[id(goal)]

    def _within(self, name: str, low: int, high: int) -> Condition:
        chosen = self.chosen[name].items()
        return any_of(on for value, on in chosen if value is not None and low <= value <= high)
