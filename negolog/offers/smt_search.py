"""Offer search with Z3, for rules that calculate with several of an offer's numbers."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from math import ceil, floor
from typing import Any

from negolog.engines.z3.smt import Smt
from negolog.errors import LimitError
from negolog.limits import Limits
from negolog.offers.options import Goal, Options, Spread
from negolog.offers.residual import OpenOffer
from negolog.policy.issues import TOLERANCE, Offer, Value
from negolog.terms.formulas import (
    Condition,
    Quantity,
    Rational,
    all_of,
    any_of,
    both,
    compared,
    negated,
    rational,
    times,
    weighted_sum,
)

MOST_DIGITS = 12
"""The most decimal places in a real value. An offer gets the fewest that keep it optimal."""
MOST_RETRIES = 200
_SLACK = Rational(1, 10**9)
_CLOSE = Rational(1, 10**7)


class SmtSearch:
    """An `OfferSearch` by Z3, which also tries the values between those of a `Spread`."""

    def __init__(self, offer: OpenOffer, options: Options, limits: Limits) -> None:
        self.offer, self.options, self.limits = offer, options, limits
        self.residuals = list(offer.residuals)
        self._wanted = [condition for name in options for condition in self._domain(name)]
        self._precision = _SLACK / 1000
        spreads = ((name, options[name]) for name in offer.numbers)
        self._reals = [
            n
            for n, own in spreads
            if isinstance(own, Spread) and not (own.issue.step or own.listed)
        ]

    def require(self, goal: Goal, gain: float) -> None:
        if gain > sum(min(gains, default=0) for gains in goal.gains.values()) or goal.bonuses:
            self._wanted.append(compared(">=", self._gain(goal), _simple(gain) - _SLACK / 2))
            self._precision = _SLACK * 10  # A finer optimum under a bound is a knapsack problem.

    def require_better(self, goals: Sequence[Goal], gains: Sequence[float]) -> None:
        pairs = zip(map(self._gain, goals), map(_simple, gains), strict=True)
        self._wanted.append(any_of(compared(">", own, gain + _SLACK * 2) for own, gain in pairs))

    def exclude(self, offer: Offer) -> None:
        self._wanted.append(negated(all_of(self._has(n, offer.get(n)) for n in self.options)))

    @contextmanager
    def solver(self, obeys: bool = True) -> Iterator[Smt]:
        """A solver whose models are the remaining offers; if it `obeys`, only the legal ones."""
        with Smt(self.limits) as smt:
            smt.require(*self._wanted)
            for residual in self.residuals:
                smt.include(residual.run.implications)
                smt.require(not obeys or negated(residual.broken))
            yield smt

    def optimum(self, *goals: Goal) -> dict[str, Value] | None:
        for _ in range(MOST_RETRIES):
            with self.solver() as smt:
                if not smt.check():
                    return None
                for goal in goals:
                    objective = self._gain(goal)
                    best = smt.maximum(objective, _ceiling(goal), self._precision)
                    smt.require(
                        compared(">=", objective, best - (_CLOSE if self._reals else _SLACK / 1000))
                    )
                offer = self._rounded(smt)
            if (residual := self.offer.objection(offer)) is None:
                return offer
            self.residuals += [residual] * (residual not in self.residuals)
            self.exclude(offer)
        raise LimitError("the search found no offer that can be written in decimals.")

    def _domain(self, name: str) -> Iterator[Condition]:
        values, chosen = self.options[name], self.offer.chosen[name]
        if name not in self.offer.numbers:
            yield compared("=", weighted_sum((on, 1) for on in chosen.values()), 1)
            return
        number, present = self.offer.numbers[name], [rational(v) for v in values if v is not None]
        yield both(compared("<=", present[0], number), compared("<=", number, present[-1]))
        if isinstance(values, Spread) and values.listed:
            yield any_of(compared("=", number, one) for one in present)

    def _has(self, name: str, value: Value) -> Condition:
        chosen = self.offer.chosen[name]
        if value is None or name not in self.offer.numbers:
            return chosen.get(value, False)
        return both(
            self._is_present(name), compared("=", self.offer.numbers[name], rational(value))
        )

    def _is_present(self, name: str) -> Condition:
        return negated(self.offer.chosen[name].get(None, False))

    def _gain(self, goal: Goal) -> Quantity:
        """An offer's gain, interpolated linearly between a spread's options."""
        parts = [(self._share(name, gains), 1) for name, gains in goal.gains.items()]
        for bonus in goal.bonuses:
            parts.append(
                (all_of(self._is_within(*span) for span in bonus.ranges), _simple(bonus.worth))
            )
        return weighted_sum(parts)

    def _is_within(self, name: str, low: int, high: int) -> Condition:
        if name not in self.offer.numbers:
            chosen = self.offer.chosen[name].items()
            return any_of(on for value, on in chosen if value is not None and low <= value <= high)
        number = self.offer.numbers[name]
        return all_of(
            [self._is_present(name), compared("<=", low, number), compared("<=", number, high)]
        )

    def _share(self, name: str, gains: Sequence[float]) -> Quantity:
        worth, chosen = dict(zip(self.options[name], gains, strict=True)), self.offer.chosen[name]
        listed = [(on, _simple(worth[value])) for value, on in chosen.items()]
        if name not in self.offer.numbers:
            return weighted_sum(listed)
        bends = _bends(
            [(rational(value), gain) for value, gain in worth.items() if value is not None]
        )
        number, slope = self.offer.numbers[name], 0
        line: list[tuple[Quantity, Any]] = [(_simple(bends[0][1]), 1)]
        for (left, start), (right, end) in pairwise(bends):
            before, slope = slope, (_simple(end) - _simple(start)) / (right - left)
            beyond = weighted_sum([(number, 1), (left, -1)])
            is_first = left == bends[0][0]
            line.append(
                (beyond if is_first else times(compared(">", beyond, 0), beyond), slope - before)
            )
        return weighted_sum([*listed, (times(self._is_present(name), weighted_sum(line)), 1)])

    def _rounded(self, smt: Smt) -> dict[str, Value]:
        """The offer in the solver's model, once each real value has a short decimal."""
        for name in self._reals:
            keep_rounded(smt, self.offer.numbers[name], self.options[name])
        offer = {}
        for name, values in self.options.items():
            chosen = self.offer.chosen[name]
            truths = smt.values(chosen.values())
            listed = [value for value, on in chosen.items() if truths.get(on, on)]
            if isinstance(values, Spread) and not listed:
                offer[name] = values.issue.typed(smt.value(self.offer.numbers[name]))
            elif listed[0] is not None:
                offer[name] = listed[0]
        return offer


def _bends(points: list[tuple[Any, float]]) -> list[tuple[Any, float]]:
    """The ends of a curve, and the points at which it is not straight."""
    bends = [points[0]]
    for (x, y), (right, end) in pairwise(points[1:]):
        left, start = bends[-1]
        if abs(start + (end - start) * float((x - left) / (right - left)) - y) > 1e-13:
            bends.append((x, y))
    return [*bends, points[-1]] if points[1:] else bends


def _ceiling(goal: Goal) -> Any:
    most = sum(max(gains, default=0) for gains in goal.gains.values())
    return _simple(most + sum(max(bonus.worth, 0) for bonus in goal.bonuses)) + _SLACK / 10**4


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


def _simple(gain: float) -> Any:
    """A gain without the noise of floating point, so that equal gains tie."""
    simple = Rational(gain).limit_denominator(10**6)
    return (
        simple if abs(simple - gain) < TOLERANCE / 10**6 else Rational(round(gain * 10**14), 10**14)
    )
