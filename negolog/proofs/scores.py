"""An offer's score, as an expression in the unknowns of a proof. It mirrors `Profile.score`."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from itertools import pairwise
from math import ceil, floor
from typing import Any

from negolog.engines.smt import Expression, all_of, sum_of
from negolog.offers import TOLERANCE, Issue, Profile
from negolog.terms.exact import number_of

Cases = list[tuple[Expression, Expression]]
"""The values that a bound given by name may take, as (condition, number) pairs."""
Ends = tuple[Cases | None, Cases | None]
"""The low and the high end of a range. None is an end that is written as a number."""


def reaches_reservation(
    profile: Profile,
    numbers: Mapping[str, Expression],
    options: Mapping[str, Mapping[Any, Expression]],
    absent: Mapping[str, Expression],
    ends: Mapping[str, Ends],
) -> Expression:
    """The condition that an offer is worth at least as much as no deal.

    `numbers` has the value of each numeric issue, and `options` whether a qualitative one takes
    each of its values. Both already count an absent issue as its default.
    """
    parts: list[Expression] = []
    for name, issue in profile.named.items():
        if not issue.curve:
            worths = (("ite", on, Fraction(issue.table[v]), 0) for v, on in options[name].items())
            worth = sum_of(worths)
        elif any(ends.get(name, ())) and issue.weight:
            worth = _between_named_ends(issue, numbers[name], ends[name])
        else:
            worth = _on_curve(issue, numbers[name])
        lacking = issue.default is None and absent[name]
        parts.append(("ite", lacking, 0, ("*", Fraction(issue.weight), worth)))
    for bonus in profile.bonuses:
        within = (
            ("and", ("not", absent[name]), ("<=", low, numbers[name], high))
            for name, low, high in bonus.ranges
        )
        parts.append(("ite", all_of(within), Fraction(bonus.worth), 0))
    least = profile.reservation - TOLERANCE
    return profile.cap >= least and (">=", sum_of(parts), Fraction(least))


def _on_curve(issue: Issue, value: Expression) -> Expression:
    result: Expression = Fraction(issue.curve[-1][1])
    for (left, start), (right, end) in reversed(list(pairwise(issue.curve))):
        if left < right:
            slope = Fraction(end - start) / (number_of(right) - number_of(left))
            line = "+", Fraction(start), ("*", slope, ("-", value, number_of(left)))
            result = "ite", ("<=", value, number_of(right)), line, result
    return result


def _between_named_ends(issue: Issue, value: Expression, ends: Ends) -> Expression:
    """A straight line between two ends, which are rounded inwards as when the spec is read."""
    start, end = (Fraction(worth) for _, worth in issue.curve)
    result: Expression = end
    for low_holds, low in ends[0] or [(True, number_of(issue.low))]:
        for high_holds, high in ends[1] or [(True, number_of(issue.high))]:
            left, right = _rounded(issue, low, ceil), _rounded(issue, high, floor)
            share = "/", ("-", value, left), ("-", right, left)
            applies = "and", low_holds, high_holds, ("<", left, right)
            result = "ite", applies, ("+", start, ("*", end - start, share)), result
    return result


def _rounded(issue: Issue, bound: Expression, inwards: Callable[[Fraction], int]) -> Expression:
    if not (step := issue.step):
        return bound
    if isinstance(bound, int | Fraction):
        return inwards(Fraction(bound) / step) * step
    sign = 1 if inwards is floor else -1
    return "*", sign * step, ("to_int", ("/", bound, sign * step))
