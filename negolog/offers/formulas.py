"""Formulas over an offer's numbers, and their evaluation.

Rules are grounded with a symbol for each numeric issue, so calculations on one remain as formulas.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from fractions import Fraction
from math import inf
from typing import Any, NamedTuple

from negolog.errors import LimitError
from negolog.terms import Function, Term, spell
from negolog.terms.arithmetic import COMPARISONS, EXACTLY, TOO_LARGE, calculated
from negolog.terms.exact import EXACT, Number, number_of, read

Formula = Any
"""A number, text, `("slot", N)`, `("#sum", Instance)`, `("term", Name, ...)` or `(Sign, A, B)`."""
Values = Sequence[Number | None] | Mapping[int, Number | None]
"""The number in each slot, or None."""


class Between(NamedTuple):
    """A value of which only bounds are known so far."""

    low: Any
    high: Any


UNKNOWN = Between(-inf, inf)
Totals = Callable[[str, str], Any]
"""The value of an aggregate, by its function and instance."""


def formula(term: Term) -> Formula:
    """The formula that `engines/clingo/arithmetic.py` has written as a term."""
    match term:
        case int() | Decimal():
            return number_of(term)
        case date():
            return term.toordinal()
        case Function("__v", (slot,)):
            return "slot", slot
        case Function("__day", (days,)):
            return formula(days)
        case Function("__e", (str(sign), *operands)):
            return (sign, spell(operands[0])) if sign[0] == "#" else (sign, *map(formula, operands))
        case Function(name, (str(text),)) if name == EXACT:
            return formula(value) if isinstance(value := read(text), date) else value
        case Function(name, arguments, negative) if arguments:
            return "term", "-" * negative + name, *map(formula, arguments)
    return spell(term)


def within(found: Formula) -> Iterator[tuple[Any, ...]]:
    """A formula and all those inside it, but for constants."""
    if isinstance(found, tuple):
        yield found
        for operand in found[1:]:
            yield from within(operand)


def slots_in(found: Formula) -> set[int]:
    """The slots that a formula reads."""
    return {part[1] for part in within(found) if part[0] == "slot"}


def value_of(found: Formula, values: Values, totals: Totals | None = None) -> Any:
    """Evaluate a formula to a number, a truth value or, if only bounds are known, a `Between`.

    An undefined value is None, and every comparison with it is false.

    >>> value_of(("<", ("*", ("slot", 0), 3), 10), [Fraction(10, 3)])
    False
    """
    if type(found) is not tuple:
        return found
    sign = found[0]
    if sign == "slot":
        return values[found[1]]
    if sign[0] == "#":
        assert totals
        return totals(sign, found[1])
    operands = [value_of(operand, values, totals) for operand in found[1:]]
    if sign in ("and", "or"):
        settling = sign == "or"
        return (
            settling if settling in operands else UNKNOWN if UNKNOWN in operands else not settling
        )
    if sign == "term":
        return UNKNOWN if Between in map(type, operands) else tuple(operands)
    if any(operand is None for operand in operands):
        return False if sign in COMPARISONS else None
    if Between in map(type, operands):
        return _bounded(sign, [o if type(o) is Between else Between(o, o) for o in operands])
    if sign in COMPARISONS:
        return COMPARISONS[sign](*operands)
    try:
        return None if float in map(type, operands) else calculated(sign, operands)
    except OverflowError:
        raise LimitError(TOO_LARGE) from None


def total(function: str, sure: Iterable[Any], possible: Iterable[Any]) -> Any:
    """An aggregate's value or bounds, from the tuples that are `sure` and those `possible`.

    >>> total("#sum", [("", 2, "a"), ("", 2, "a")], [("", -1, "b")])
    Between(low=1, high=2)
    """
    sure, possible = set(sure), set(possible)
    if UNKNOWN in sure | possible:
        return UNKNOWN

    def weights(tuples: set[Any]) -> list[Any]:
        if function == "#count":
            return [1] * len(tuples)
        firsts = [one[1] for one in tuples if isinstance(one, tuple)]
        numbers = [weight for weight in firsts if isinstance(weight, int | Fraction)]
        return [weight for weight in numbers if weight > 0 or function != "#sum+"]

    had, more = weights(sure), weights(possible - sure)
    if function in ("#min", "#max"):
        pick, empty = (min, inf) if function == "#min" else (max, -inf)
        low, high = sorted((pick(had, default=empty), pick(had + more, default=empty)))
    else:
        low, high = (sum(had) + sum(side(weight, 0) for weight in more) for side in (min, max))
    return low if low == high else Between(low, high)


def _bounded(sign: str, operands: list[Between]) -> Any:
    first, last = operands[0], operands[-1]
    if sign in COMPARISONS:
        apart = first.high < last.low or last.high < first.low
        if sign in ("=", "!="):
            return sign == "!=" if apart else UNKNOWN
        ends = {COMPARISONS[sign](a, b) for a, b in zip(first, reversed(last), strict=True)}
        return ends.pop() if len(ends) == 1 else UNKNOWN
    if sign not in ("+", "-", "*") or not operands[1:] or float in map(type, (*first, *last)):
        return UNKNOWN
    corners: list[Any] = [calculated(sign, (a, b)) for a in first for b in last]
    return Between(min(corners), max(corners))


def roots(test: Formula, slot: int, values: Values) -> set[Number] | None:
    """The values of a slot at which a test's truth can change, or None if it is not linear.

    >>> roots(("<", ("*", ("slot", 0), 4), ("slot", 1)), 0, {1: 10})
    {Fraction(5, 2)}
    """
    sign, *sides = test
    if sign not in COMPARISONS or any(
        isinstance(s, tuple) and s[0] in (*COMPARISONS, "and", "or") for s in sides
    ):
        inner = [roots(side, slot, values) for side in sides if isinstance(side, tuple)]
        return None if None in inner else set().union(*filter(None, inner))
    gap = ("-", *sides)
    if degree(gap, {slot}) > 1:
        return None
    at = [value_of(gap, {**dict.fromkeys(slots_in(gap)), **values, slot: x}) for x in (0, 1)]  # type: ignore[dict-item]
    return set() if None in at or at[0] == at[1] else {number_of(Fraction(at[0]) / (at[0] - at[1]))}


def degree(found: Formula, free: set[int]) -> int:
    """0 if a formula reads none of these slots, 1 if it is linear in them, and otherwise more."""
    if not isinstance(found, tuple):
        return 0
    if found[0] == "slot" or found[0][0] == "#":
        return int(found[0] != "slot" or found[1] in free)
    degrees = [degree(operand, free) for operand in found[1:]]
    if found[0] == "*":
        return sum(degrees)
    is_linear = found[0] in ("+", "-", "term", "and", "or", *COMPARISONS)
    return max(degrees) * (1 if is_linear or (found[0] == EXACTLY and not degrees[1]) else 2)
