"""The opening and concession tactics of Lopes et al., section 4.5.

An opening maps a situation to an offer. A concession tactic maps a `Step` to the factor Fc, the
share of the remaining gap to the limit that is given up.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from negolog.logic.tactics import GRADES, checked_pace
from negolog.offers import TOLERANCE, Issue, Offer
from negolog.protocols.bargaining.preparation import fallback
from negolog.protocols.bilateral import Situation

# The paper gives no figures. The three in the middle of each row are fitted to its Table 4.
FACTORS = dict(zip(GRADES, (0.0, 0.08, 0.2, 0.6, 1.0), strict=True))
LAMBDAS = dict(zip(GRADES, (math.inf, 10.0, 2.5, 1.5, 0.0), strict=True))

MOST_TRIED = 100


class Step(NamedTuple):
    """One concession to be made on one issue."""

    issue: Issue
    conceded: float
    """The share of the way from the first value to the limit that is already conceded (x)."""
    situation: Situation


Opening = Callable[[Situation], Offer | None]
Tactic = Callable[[Step], float]


def optimistic(situation: Situation) -> Offer | None:
    """The feasible proposal that scores most."""
    if (sets := situation.preparation.proposals) is None:
        return situation.terms.best_offer(situation.heard)
    return _first_allowed(situation, sets.feasible()) or next(sets.feasible(), None)


def pessimistic(situation: Situation) -> Offer | None:
    """The feasible proposal that scores least. Without plans, that is the limits."""
    if (sets := situation.preparation.proposals) is None:
        return {name: fallback(issue) for name, issue in situation.terms.issues.items()}
    allowed = _first_allowed(situation, sets.feasible(worst_first=True))
    return allowed or next(sets.feasible(worst_first=True), None)


def realistic(situation: Situation) -> Offer | None:
    """The worst acceptable proposal or the best of the rest, whichever is nearer the aspirations.

    Without plans, that is the aspirations. An agent that has none opens optimistically.
    """
    terms = situation.terms
    aspired = {n: i.aspiration for n, i in terms.issues.items() if i.aspiration is not None}
    if not aspired:
        return optimistic(situation)
    if (sets := situation.preparation.proposals) is None:
        return {name: aspired.get(name, issue.best) for name, issue in terms.issues.items()}

    def distance(offer: Offer) -> float:
        aim = {name: aspired.get(name, value) for name, value in offer.items()}
        return abs(terms.score(offer) - terms.score(aim))

    above = _first_allowed(situation, sets.acceptable(worst_first=True))
    below = _first_allowed(situation, sets.unacceptable())
    if above is None or below is None:
        return (
            above or below or next(sets.acceptable(worst_first=True), None) or optimistic(situation)
        )
    return above if distance(above) <= distance(below) + TOLERANCE else below


def _first_allowed(situation: Situation, proposals: Iterator[Offer]) -> Offer | None:
    """Hard rules may forbid a proposal. If they forbid many, the strategy amends the first."""
    return next(filter(situation.allows, islice(proposals, MOST_TRIED)), None)


@dataclass(frozen=True)
class _Constant:
    factor: float

    def __call__(self, step: Step) -> float:
        return self.factor


@dataclass(frozen=True)
class _TotalDependent:
    steepness: float
    first: float

    def __call__(self, step: Step) -> float:
        # The paper's factor is 1 before any concession, and negative once x passes 1/lambda.
        return max(0.0, 1 - self.steepness * step.conceded) if step.conceded else self.first


@dataclass(frozen=True)
class ByPriority:
    """One tactic for the issues of high priority, and another for the rest.

    Those are the issues listed under `tactics` or, if none is, those of more than average weight.
    """

    high: Tactic
    low: Tactic

    def __call__(self, step: Step) -> float:
        terms = step.situation.terms
        if terms.tactics.priorities:
            matters = step.issue.name in terms.tactics.priorities
        else:
            matters = step.issue.weight > 1 / len(terms.issues) + TOLERANCE
        return self.high(step) if matters else self.low(step)


@dataclass(frozen=True)
class ByIssue:
    """A tactic for each of some issues, and one for the rest."""

    tactics: Mapping[str, Tactic]
    otherwise: Tactic

    def __call__(self, step: Step) -> float:
        return self.tactics.get(step.issue.name, self.otherwise)(step)


def constant(grade: str | float) -> Tactic:
    """The constant concession factor tactic, for a grade or a factor."""
    checked_pace("constant", grade)
    return _Constant(FACTORS[grade] if isinstance(grade, str) else grade)


def total_dependent(grade: str | float) -> Tactic:
    """The tactic Fc = 1 - lambda * x, for a grade or a lambda. A greater lambda is tougher.

    Its first concession is the constant one of the same grade; with a number, the moderate one.
    """
    checked_pace("total", grade)
    if isinstance(grade, str):
        return _TotalDependent(LAMBDAS[grade], FACTORS[grade])
    return _TotalDependent(grade, FACTORS["moderate"])
