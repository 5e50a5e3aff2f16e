"""What a search asks of an offer besides legality, as formulas for an arithmetic solver."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from math import inf
from typing import Any

from negolog.language.formulas import (
    Condition,
    Formula,
    Quantity,
    Rational,
    all_of,
    any_of,
    both,
    compared,
    negated,
    rational,
    substituted,
    times,
    unknown_number,
    weighted_sum,
)
from negolog.offers.options import Goal, Options, Spread
from negolog.offers.residual import OpenOffer
from negolog.policy.issues import TOLERANCE, Offer, Value

SLACK = Rational(1, 10**9)


class Wishes:
    """The part of an `OfferSearch` that gathers `conditions`. A solver adds `optimum`.

    A gain is only ever made great, so it may be an unknown that conditions bound from above.
    """

    def __init__(self, offer: OpenOffer, options: Options) -> None:
        self.offer, self.options = offer, options
        self.conditions = [condition for name in options for condition in self._domain(name)]
        self.has_requirements = False
        self._objectives: dict[int, Formula] = {}

    def require(self, goal: Goal, gain: float) -> None:
        least = sum(min(gains, default=0) for gains in goal.gains.values())
        if gain > (-inf if goal.bonuses or goal.objective else least):
            self.conditions.append(compared(">=", self.gain(goal), simple(gain) - SLACK / 2))
            self.has_requirements = True

    def require_better(self, goals: Sequence[Goal], gains: Sequence[float]) -> None:
        pairs = zip(map(self.gain, goals), map(simple, gains), strict=True)
        self.conditions.append(any_of(compared(">", own, gain + SLACK * 2) for own, gain in pairs))

    def exclude(self, offer: Offer) -> None:
        self.conditions.append(negated(all_of(self._has(n, offer.get(n)) for n in self.options)))

    def gain(self, goal: Goal) -> Quantity:
        """An offer's gain, interpolated linearly between a spread's options."""
        parts = [(self._share(name, gains), 1) for name, gains in goal.gains.items()]
        for bonus in goal.bonuses:
            applies = all_of(self._is_within(*span) for span in bonus.ranges)
            parts.append((applies, simple(bonus.worth)))
        if goal.objective:
            parts.append((self._objective(goal.objective), 1))
        return weighted_sum(parts)

    @property
    def unknowns(self) -> list[Any]:
        """The conditions and numbers whose values make up an offer."""
        flags = (on for chosen in self.offer.chosen.values() for on in chosen.values())
        return [*flags, *self.offer.numbers.values()]

    def offer_in(self, model: Mapping[Formula, Any]) -> dict[str, Value]:
        """The offer that a solver's values for the `unknowns` stand for."""
        offer = {}
        for name, values in self.options.items():
            flags = self.offer.chosen[name].items()
            chosen = [value for value, on in flags if model.get(on, on is True)]
            if isinstance(values, Spread) and not chosen:
                [number] = substituted([self.offer.numbers[name]], model)
                offer[name] = values.issue.typed(number)
            elif chosen[0] is not None:
                offer[name] = chosen[0]
        return offer

    def _objective(self, sign: int) -> Quantity:
        match self.offer.residuals[0].worth:
            case [(value, True)]:
                return times(value, sign)
            case cases if sign not in self._objectives:
                self._objectives[sign] = gain = unknown_number(None)
                bounds = (both(on, compared("<=", gain, times(value, sign))) for value, on in cases)
                self.conditions.append(any_of(bounds))
        return self._objectives[sign]

    def _domain(self, name: str) -> Iterator[Condition]:
        values, chosen = self.options[name], self.offer.chosen[name]
        if name not in self.offer.numbers:
            yield compared("=", weighted_sum((on, 1) for on in chosen.values()), 1)
            return
        number, present = self.offer.numbers[name], [rational(v) for v in values if v is not None]
        yield both(compared("<=", present[0], number), compared("<=", number, present[-1]))
        if isinstance(values, Spread) and values.listed:
            yield self.among(number, present)

    def among(self, number: Formula, values: Sequence[Any]) -> Condition:
        """The condition that a number has one of some values."""
        return any_of(compared("=", number, one) for one in values)

    def _has(self, name: str, value: Value) -> Condition:
        if value is None or name not in self.offer.numbers:
            return self.offer.chosen[name].get(value, False)
        is_equal = compared("=", self.offer.numbers[name], rational(value))
        return both(self._is_present(name), is_equal)

    def _is_present(self, name: str) -> Condition:
        return negated(self.offer.chosen[name].get(None, False))

    def _is_within(self, name: str, low: int, high: int) -> Condition:
        if name not in self.offer.numbers:
            chosen = self.offer.chosen[name].items()
            return any_of(on for value, on in chosen if value is not None and low <= value <= high)
        number = self.offer.numbers[name]
        ends = compared("<=", low, number), compared("<=", number, high)
        return all_of([self._is_present(name), *ends])

    def _share(self, name: str, gains: Sequence[float]) -> Quantity:
        worth, chosen = dict(zip(self.options[name], gains, strict=True)), self.offer.chosen[name]
        listed = [(on, simple(worth[value])) for value, on in chosen.items()]
        if name not in self.offer.numbers:
            return weighted_sum(listed)
        points = [(rational(value), gain) for value, gain in worth.items() if value is not None]
        curve = self._curve(self.offer.numbers[name], [(x, simple(y)) for x, y in _bends(points)])
        return weighted_sum([*listed, (times(self._is_present(name), curve), 1)])

    def _curve(self, number: Formula, bends: Sequence[tuple[Any, Any]]) -> Quantity:
        """The height of a number on the straight lines through some points."""
        slopes = [(end - start) / (right - left) for (left, start), (right, end) in pairwise(bends)]
        beyond = [weighted_sum([(number, 1), (left, -1)]) for left, _ in bends]
        lines = [
            weighted_sum([(start, 1), (run, slope)])
            for (_, start), run, slope in zip(bends, beyond, slopes, strict=False)
        ]
        if not lines[1:]:
            return lines[0] if lines else bends[0][1]
        if slopes == sorted(slopes, reverse=True):  # A concave curve lies under all of its lines.
            height, heights = unknown_number(None), [y for _, y in bends]
            self.conditions += [compared("<=", height, one) for one in (*lines, max(heights))]
            self.conditions.append(compared(">=", height, min(heights) - 1))
            return height
        turns = zip(beyond[1:], pairwise(slopes), strict=False)
        hinges = (
            (times(compared(">", run, 0), run), after - before) for run, (before, after) in turns
        )
        return weighted_sum([(lines[0], 1), *hinges])


def _bends(points: list[tuple[Any, float]]) -> list[tuple[Any, float]]:
    """The ends of a curve, and the points at which it is not straight."""
    bends = [points[0]]
    for (x, y), (right, end) in pairwise(points[1:]):
        left, start = bends[-1]
        if abs(start + (end - start) * float((x - left) / (right - left)) - y) > 1e-13:
            bends.append((x, y))
    return [*bends, points[-1]] if points[1:] else bends


def simple(gain: float) -> Any:
    """A gain without the noise of floating point, so that equal gains tie."""
    short = Rational(gain).limit_denominator(10**6)
    is_close = abs(short - gain) < TOLERANCE / 10**6 * max(1, abs(gain))
    return short if is_close else Rational(round(gain * 10**14), 10**14)
