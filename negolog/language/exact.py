"""Exact numbers and dates, which clingo does not have.

A value that is not a 32-bit integer is passed to clingo as a term such as `__x("19.99")`. Each
value has one canonical spelling, so equal values are equal terms.
"""

import re
from datetime import date
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from typing import Any

from negolog.limits import LARGEST_INTEGER

Number = int | Fraction
EXACT = "__x"
DATE = (
    r"(?:[0-9]{4}-[0-9][0-9]-[0-9][0-9]|(?:19|2[01])[0-9][0-9]-[0-9][0-9]?-[0-9][0-9]?)"
    r"(?![0-9]|\.[0-9])"
)

_CONSTANT = re.compile(
    rf"""("(?:[^"\\\n]|\\.)*"|%.*|[A-Za-z_'][\w']*)
    |((?:(?<![\w)|])-)?(?:{DATE}|[0-9]+\.[0-9]+|[0-9]{{10,}}))|[0-9]+""",
    re.VERBOSE,
)
_MAY_HAVE_ONE = re.compile(r"[0-9](?:\.[0-9]|[0-9]{3}(?:-[0-9]|[0-9]{6}))")
_ENCODED = re.compile(rf'{EXACT}\("([^"/]*)"\)')


def number_of(value: Any) -> Number:
    """A number's exact value. A float is the decimal that it prints as, and a date counts days.

    >>> number_of(0.29) * 100, number_of(Decimal("2.00"))
    (Fraction(29, 1), 2)
    """
    if type(value) is int:
        return value
    if isinstance(value, date):
        return value.toordinal()
    if isinstance(value, float):
        value = Decimal(repr(float(value)))
    found = (
        Fraction(*value.as_integer_ratio())
        if isinstance(value, Decimal)
        else Fraction(int(value.numerator), int(value.denominator))
    )
    return int(found) if found.denominator == 1 else found


def given_number(value: object) -> Number | None:
    """The exact value of a finite number, or of its text; None for anything else.

    >>> given_number(" 71.50"), given_number(True), given_number("1e9999"), given_number("nan")
    (Fraction(143, 2), None, None, None)
    """
    try:
        if isinstance(value, str):
            value = Decimal(value)
        if (
            isinstance(value, Decimal)
            and max(abs(value.adjusted()), len(value.as_tuple().digits)) > 400
        ):
            return None
        if isinstance(value, bool) or not isinstance(value, Real | Decimal):
            return None
        return number_of(value if isinstance(value, Rational | Decimal) else float(value))
    except (ArithmeticError, ValueError):
        return None


def as_decimal(number: Number, places: int = 0) -> Decimal | None:
    """A number as a decimal with at least `places` places, or None if its digits never end.

    >>> as_decimal(Fraction(143, 2), 2), as_decimal(Fraction(1, 3))
    (Decimal('71.50'), None)
    """
    for digits in range(places, places + number.denominator.bit_length() + 1):
        if 10**digits % number.denominator == 0:
            return Decimal(f"{number.numerator * 10**digits // number.denominator}e-{digits}")
    return None


def written(value: Number | date) -> str:
    """The canonical spelling of a number or a date."""
    if isinstance(value, date):
        return value.isoformat()
    digits = as_decimal(value)
    return str(value) if digits is None else f"{digits:f}"


def read(text: str) -> Number | date:
    """The number or date that a text spells: the inverse of `written`."""
    return date.fromisoformat(text) if "-" in text[1:] else number_of(Fraction(text))


def is_native(value: object) -> bool:
    """Whether a value is one of clingo's own integers."""
    return type(value) is int and abs(value) <= LARGEST_INTEGER


def encoded(text: str) -> str:
    """A program's text with its decimals, dates and large integers rewritten as `__x` terms.

    >>> encoded('p(2.0,-0.50,2026-12-31,"0.5",1..3).')
    'p(2,__x("-0.5"),__x("2026-12-31"),"0.5",1..3).'
    """

    def term(found: re.Match[str]) -> str:
        if not found[2]:
            return found[0]
        value = read(found[2])
        return str(value) if is_native(value) else f'{EXACT}("{written(value)}")'

    return _CONSTANT.sub(term, text) if _MAY_HAVE_ONE.search(text) else text


def decoded(text: str) -> str:
    """Undo `encoded`. A fraction with no finite decimal, such as 1/3, stays an `__x` term."""
    return _ENCODED.sub(r"\1", text) if EXACT in text else text
