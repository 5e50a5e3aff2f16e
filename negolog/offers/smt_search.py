"""Offer search with Z3, for rules that calculate with several of an offer's numbers."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import ceil, floor
from typing import Any

from negolog.engines.z3.smt import Smt
from negolog.errors import LimitError
from negolog.language.formulas import (
    Quantity,
    Rational,
    compared,
    negated,
    rational,
)
from negolog.limits import Limits
from negolog.offers.options import Goal, Options, Spread
from negolog.offers.residual import OpenOffer, Residual
from negolog.offers.wishes import SLACK, Wishes, simple
from negolog.policy.issues import Value

MOST_DIGITS = 12
"""The most decimal places in a real value. An offer gets the fewest that keep it optimal."""
MOST_RETRIES = 200
_CLOSE = Rational(1, 10**7)


class SmtSearch(Wishes):
    """An `OfferSearch` by Z3, which also tries the values between those of a `Spread`."""

    def __init__(self, offer: OpenOffer, options: Options, limits: Limits) -> None:
        super().__init__(offer, options)
        self.limits, self.residuals = limits, list(offer.residuals)
        self._was_refused = False
        """Until the gate refuses an offer, bounds and the objective are taken to have one value."""
        spreads = ((name, options[name]) for name in offer.numbers)
        self._reals = [
            n
            for n, own in spreads
            if isinstance(own, Spread) and not (own.issue.step or own.listed)
        ]

    @contextmanager
    def solver(self, obeys: bool = True) -> Iterator[Smt]:
        """A solver whose models are the remaining offers; if it `obeys`, only the legal ones."""
        with Smt(self.limits) as smt:
            smt.require(*self.conditions)
            for residual in self.residuals:
                smt.include(residual.run.implications)
                broken = residual.broken if self._was_refused else residual.broken_by_rules
                smt.require(not obeys or negated(broken))
            yield smt

    def optimum(self, *goals: Goal) -> dict[str, Value] | None:
        gains = list(map(self.gain, goals))
        for _ in range(MOST_RETRIES):
            with self.solver() as smt:
                if not smt.check():
                    return None
                for goal, gain in zip(goals, gains, strict=True):
                    self._maximise(smt, goal, gain)
                offer = self._rounded(smt)
            if (residual := self.offer.objection(offer)) is None:
                return offer
            self.heed(residual)
            self._was_refused = True
            self.exclude(offer)
        raise LimitError("the search found no offer that can be written in decimals.")

    def heed(self, residual: Residual) -> None:
        """From now on, obey the rules as they stand on a reading that refused an offer."""
        if residual not in self.residuals:
            self.residuals.append(residual)

    def _maximise(self, smt: Smt, goal: Goal, gain: Quantity) -> None:
        """Keep a solver to the offers that gain most."""
        # A finer optimum under a requirement is a knapsack problem.
        precision = SLACK * 10 if self.has_requirements else SLACK / 1000
        if goal.objective:
            best = smt.maximum(gain, None, SLACK * max(1, abs(smt.value(gain))))
        else:
            best = smt.maximum(gain, _ceiling(goal), precision)
        smt.require(compared(">=", gain, best - (_CLOSE if self._reals else SLACK / 1000)))

    def _rounded(self, smt: Smt) -> dict[str, Value]:
        """The offer in the solver's model, once each real value has a short decimal."""
        for name in self._reals:
            keep_rounded(smt, self.offer.numbers[name], self.options[name])
        return self.offer_in(smt.values(self.unknowns))


def _ceiling(goal: Goal) -> Any:
    most = sum(max(gains, default=0) for gains in goal.gains.values())
    return simple(most + sum(max(bonus.worth, 0) for bonus in goal.bonuses)) + SLACK / 10**4


def keep_rounded(smt: Smt, number: Quantity, options: Sequence[Value] = ()) -> None:
    """Fix a real number at the first of its roundings that the solver allows, if any."""
    for value in _roundings(smt.value(number), options):
        if smt.check(compared("=", number, value)):
            smt.require(compared("=", number, value))
            return


def _roundings(value: Any, options: Sequence[Value]) -> Iterator[Any]:
    """The nearest option, and then ever longer decimals on either side of a value."""
    listed = (rational(one) for one in options if one is not None)
    tried = sorted(listed, key=lambda x: (x - value) ** 2)[:1]
    for digits in range(MOST_DIGITS + 1):
        scaled = value * 10**digits
        sides = sorted({floor(scaled), ceil(scaled)}, key=lambda side: abs(side - scaled))
        tried += [Rational(side, 10**digits) for side in sides]
    return iter(dict.fromkeys(tried))
