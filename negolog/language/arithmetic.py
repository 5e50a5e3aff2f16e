"""clingo's arithmetic, on exact numbers of any size."""

import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from math import trunc
from typing import Any

from negolog.language.exact import Number

MOST_BITS = 4_000
"""About 1,200 digits. A rule that makes ever larger numbers stops here."""
TOO_LARGE = "a calculation here has over a thousand digits. Look for a number that keeps growing."

EXACTLY = "//"
"""Division that does not truncate."""

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "!=": operator.ne,
}


def _power(base: Number, exponent: Number) -> Number:
    if not isinstance(exponent, int):
        raise TypeError
    size = max(base.numerator.bit_length(), base.denominator.bit_length()) - 1
    if size * abs(exponent) > MOST_BITS:
        raise OverflowError
    return Fraction(base) ** exponent


_UNARY: dict[str, Callable[..., Number]] = {"-": operator.neg, "~": operator.invert, "|": abs}
_BINARY: dict[str, Callable[..., Number]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: trunc(Fraction(a) / b),
    EXACTLY: lambda a, b: Fraction(a) / b,
    "\\": lambda a, b: a - b * trunc(Fraction(a) / b),
    "**": lambda a, b: _power(a, b) if b >= 0 else 0 // a,
    "***": _power,
    "&": operator.and_,
    "?": operator.or_,
    "^": operator.xor,
}
OF_DECIMALS = {"/": EXACTLY, "**": "***"}
"""The exact operators that replace `/` and `**` when an operand has a decimal type."""


def calculated(sign: str, operands: Sequence[Any]) -> Number | None:
    r"""The result of an operation, or None if it is undefined. A huge one raises `OverflowError`.

    >>> calculated("/", [-7, 2]), calculated("\\", [-7, 2]), calculated("/", [1, 0])
    (-3, -1, None)
    """
    operation = (_BINARY if len(operands) == 2 else _UNARY).get(sign)
    try:
        result = operation(*operands) if operation else None
    except (ZeroDivisionError, TypeError):
        return None
    if result is None:
        return None
    if max(result.numerator.bit_length(), result.denominator.bit_length()) > MOST_BITS:
        raise OverflowError
    return result.numerator if result.denominator == 1 else result
