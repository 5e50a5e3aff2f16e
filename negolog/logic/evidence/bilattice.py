"""The bilattice of evidence for and against, in exact numbers (Definition 2.2)."""

import re
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple, Self

from negolog.errors import NegologError, excerpt

MOST_DIGITS = 30

Number = Fraction | Decimal | float | str

_NUMBER = re.compile(r"-?(?:[0-9]+(?:\.[0-9]+)?|[0-9]+\s*/\s*0*+[0-9]+)")


def degree(number: Number) -> Fraction:
    """A number from 0 to 1, exactly. A float stands for the decimal that Python prints.

    >>> degree("0.50") == degree("1/2") == degree(0.5), degree(0.1)
    (True, Fraction(1, 10))
    """
    if isinstance(number, float | Decimal):
        number = format(Decimal(str(number)), "f")
    if isinstance(number, str):
        number = _read(number.strip())
    if not isinstance(number, int | Fraction):
        raise NegologError(f"evidence is a number from 0 to 1, not a {type(number).__name__}.")
    if max(abs(number.numerator), number.denominator) > 10**MOST_DIGITS:
        raise _too_long()
    if not 0 <= number <= 1:
        raise NegologError(f"evidence lies between 0 and 1, and {spell(number)} does not.")
    return Fraction(number)


def _read(text: str) -> Fraction:
    if re.fullmatch(r"-?\d+,\s*\d+", text):
        fixed = re.sub(r",\s*", ".", text)
        raise NegologError(f"`{excerpt(text)}` has a decimal comma. Write `{excerpt(fixed)}`.")
    if not text:
        raise NegologError("a number is missing. One starts with a digit: `0.5`, not `.5`.")
    if not _NUMBER.fullmatch(text):
        raise NegologError(f"`{excerpt(text)}` is not a number. Write one as `0.5` or `1/2`.")
    if len(text) > 3 * MOST_DIGITS:
        raise _too_long()
    return Fraction("".join(text.split()))


def _too_long() -> NegologError:
    return NegologError(f"a number has more than {MOST_DIGITS} digits. Round it.")


def spell(number: Fraction | int) -> str:
    """A number as a decimal if one is exact, and otherwise as a fraction.

    >>> spell(Fraction(3, 4)), spell(Fraction(1, 3)), spell(1)
    ('0.75', '1/3', '1')
    """
    scaled = number * 10**MOST_DIGITS
    if scaled.denominator != 1:
        return str(number)
    return format(Decimal(f"{scaled}e-{MOST_DIGITS}"), "f").rstrip("0").removesuffix(".")


class _Pair(NamedTuple):
    support: Fraction
    against: Fraction


class Value(_Pair):
    """The evidence for and against something, written `b~d`. It is a pair of fractions.

    Comparisons use the knowledge order, which is partial.

    >>> print(Value(0.5, 0).join(FALSE), TRUE <= INCONSISTENT, TRUE <= FALSE, FALSE <= TRUE)
    0.5~1 True False False
    """

    __slots__ = ()

    def __new__(cls, support: Number, against: Number) -> Self:
        return super().__new__(cls, degree(support), degree(against))

    @staticmethod
    def parse(text: str) -> "Value":
        """Read `b~d`, or one of the letters t, f, u and i."""
        if (text := str(text).strip()) in _LETTERS:
            return _LETTERS[text]
        if text.count("~") == 1:
            return Value(*text.split("~"))
        if text[:1].isdigit() and "~" not in text:
            side = spell(degree(text))
            way_out = f"Write `{side}~0` if it is evidence for, or `0~{side}` if it is against."
        else:
            way_out = "Write t, f, u, i, or the evidence for and against, as in `0.5~0`."
        raise NegologError(f"`{excerpt(text)}` is not a value. {way_out}")

    def __str__(self) -> str:
        return _NAMES.get(self) or f"{spell(self.support)}~{spell(self.against)}"

    # The knowledge order.

    def __le__(self, other: "Like") -> bool:
        other = as_value(other)
        return self.support <= other.support and self.against <= other.against

    def __ge__(self, other: "Like") -> bool:
        return as_value(other) <= self

    def __lt__(self, other: "Like") -> bool:
        return self <= other and self != as_value(other)

    def __gt__(self, other: "Like") -> bool:
        return as_value(other) < self

    def join(self, other: "Like") -> "Value":
        """The evidence of both together."""
        other = as_value(other)
        return Value(max(self.support, other.support), max(self.against, other.against))

    def meet(self, other: "Like") -> "Value":
        """The evidence that they have in common."""
        other = as_value(other)
        return Value(min(self.support, other.support), min(self.against, other.against))

    # The truth order.

    def at_most_as_true(self, other: "Like") -> bool:
        """Whether `other` has no less evidence for, and no more against."""
        other = as_value(other)
        return self.support <= other.support and other.against <= self.against

    def truth_join(self, other: "Like") -> "Value":
        """The least true value that is as true as both; on t and f, "or"."""
        other = as_value(other)
        return Value(max(self.support, other.support), min(self.against, other.against))

    def truth_meet(self, other: "Like") -> "Value":
        """The truest value that is no truer than either; on t and f, "and"."""
        other = as_value(other)
        return Value(min(self.support, other.support), max(self.against, other.against))

    def negated(self) -> "Value":
        """The same evidence, seen from the opposite claim."""
        return Value(self.against, self.support)

    def sides(self) -> list["Value"]:
        """The evidence for and the evidence against, each alone, where there is any."""
        return [side for side in (self.meet(TRUE), self.meet(FALSE)) if side != UNKNOWN]


Like = tuple[Any, ...] | str


def as_value(value: Like) -> Value:
    """A value, from a pair of numbers or from text such as `0.5~0` unless it is one already."""
    if isinstance(value, Value):
        return value
    return (
        Value(*value) if isinstance(value, tuple) and len(value) == 2 else Value.parse(str(value))
    )


UNKNOWN, TRUE, FALSE, INCONSISTENT = Value(0, 0), Value(1, 0), Value(0, 1), Value(1, 1)

_LETTERS = {"u": UNKNOWN, "t": TRUE, "f": FALSE, "i": INCONSISTENT}
_NAMES = {value: letter for letter, value in _LETTERS.items()}
