"""clingo's arithmetic on whole numbers, except that nothing wraps around."""

from collections.abc import Callable, Sequence
from operator import add, and_, invert, mul, neg, or_, sub, xor
from typing import Any


def _quotient(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def _power(a: int, b: int) -> int:
    """Any power past the 64th is out of range alike, so it is not worked out."""
    return int(a ** min(b, 64 + b % 2)) if b >= 0 else 0 // a


_UNARY: dict[str, Callable[..., int]] = {"-": neg, "~": invert, "|": abs}
_BINARY: dict[str, Callable[..., int]] = {
    "+": add,
    "-": sub,
    "*": mul,
    "/": _quotient,
    "\\": lambda a, b: a - b * _quotient(a, b),
    "**": _power,
    "&": and_,
    "?": or_,
    "^": xor,
}


def calculated(operator: str, operands: Sequence[Any]) -> int | None:
    r"""The result of an operation on whole numbers, or None if it has no one result.

    >>> calculated("/", [-7, 2]), calculated("\\", [-7, 2]), calculated("/", [1, 0])
    (-3, -1, None)
    """
    operation = (_BINARY if len(operands) == 2 else _UNARY).get(operator)
    try:
        return operation(*operands) if operation else None
    except ZeroDivisionError:
        return None
