"""The values that hard rules work with, and the arithmetic and comparisons on them.

| value | is held as |
|---|---|
| A number | an `int` or a `Rational`, or a `Formula` if it is not known |
| A name, a string, `#inf` or `#sup` | a `str`, spelt as in rules, so a string has its quotes |
| A compound term | a tuple of its name and its arguments |
| A date | the compound term of `DATE` and its count of days |
"""

from datetime import date
from decimal import Decimal
from typing import Any

from negolog.language import Function, Term, spell
from negolog.language.arithmetic import COMPARISONS, EXACTLY, MOST_BITS, calculated
from negolog.language.exact import EXACT, as_decimal, read
from negolog.language.formulas import (
    INTEGER,
    REAL,
    Condition,
    Formula,
    Rational,
    all_of,
    any_of,
    both,
    compared,
    formulas_in,
    is_whole,
    negated,
    quotient,
    rational,
    times,
    truncated,
    weighted_sum,
)

Value = Any

DATE, LEAST, GREATEST = "#date", "#inf", "#sup"
KNOWN_NUMBERS = frozenset([int, Rational])
NUMBERS = KNOWN_NUMBERS | {Formula}
SHARE = "/%"
"""A division of whole numbers that must not drop all of its dividend, as `25 / 100` would."""
DIVISIONS = ("/", EXACTLY, SHARE, "\\")

MISSING = "finds nothing"
MERGED = "is the same for two different rows or amounts"
DROPS_ALL = "is 0, since it divides whole numbers"
_NO_NUMBER = "calculates with what is not a number"
_MIXED = "mixes dates and numbers"
_NOT_WHOLE = "needs a whole number"
_DAYS = range(date.min.toordinal(), date.max.toordinal() + 1)


class Undefined(Exception):
    """A part of a rule cannot be evaluated. `subject` is that part, once it is known."""

    def __init__(self, problem: str, subject: Any = None) -> None:
        self.problem, self.subject = problem, subject


class NeedsValues(Exception):
    """Rules use these values in a way that takes known ones, as the end of a range does."""

    @property
    def numbers(self) -> list[Formula]:
        """The unknown numbers on which the values depend."""
        values = list(self.args)
        for value in values:
            values += value if type(value) is tuple else ()
        return [node for node in formulas_in(values) if node.kind in (INTEGER, REAL)]


def value_of(term: Term) -> Value:
    """The value that a ground term stands for."""
    match term:
        case int() | Decimal():
            return rational(term)
        case date():
            return DATE, term.toordinal()
        case Function(name, (str(text),)) if name == EXACT:
            found = read(text)
            return value_of(found) if isinstance(found, date) else rational(found)
        case Function(name, arguments, negative) if arguments or not name:
            return "-" * negative + name, *map(value_of, arguments)
    return spell(term)


def shown(value: Value, places: int = 0) -> str:
    """A value as rules write it, with at least `places` decimals if it is a number.

    >>> shown(("eur", Rational(143, 2))), shown(Rational(1, 3)), shown((DATE, 739_616))
    ('eur(71.5)', 'about 0.3333333333', '2025-12-31')
    """
    if type(value) is str:
        return value
    if type(value) is Formula:
        return "any value"
    if is_date(value) and type(value[1]) is int and value[1] in _DAYS:
        return date.fromordinal(value[1]).isoformat()
    if type(value) is tuple:
        return f"{value[0]}({','.join(map(shown, value[1:]))})"
    digits = as_decimal(value, places)
    return (
        f"about {Decimal(value.numerator) / value.denominator:.10g}"
        if digits is None
        else f"{digits:f}"
    )


def is_date(value: Value) -> bool:
    """Whether a value is a date."""
    return type(value) is tuple and value[0] == DATE


def is_unknown(value: Value) -> bool:
    """Whether a value is a formula, or has one within it."""
    return type(value) is Formula or (type(value) is tuple and any(map(is_unknown, value)))


# Comparisons.


def equal(left: Value, right: Value) -> Condition:
    """Whether two values are the same."""
    if type(left) in NUMBERS and type(right) in NUMBERS:
        return compared("=", left, right)
    if type(left) is tuple and type(right) is tuple and len(left) == len(right):
        return all_of(map(equal, left, right))
    return left == right


def compare(sign: str, left: Value, right: Value) -> Condition:
    """Whether two values stand in a relation. Only values of one type have an order."""
    if type(left) in NUMBERS and type(right) in NUMBERS:
        return compared(sign, left, right)
    if is_date(left) and is_date(right):
        return compared(sign, left[1], right[1])
    if sign in ("=", "!="):
        return equal(left, right) if sign == "=" else negated(equal(left, right))
    first, second = _rank(left), _rank(right)
    if first[0] != second[0] and {first[0], second[0]}.isdisjoint((_BELOW_ALL, _ABOVE_ALL)):
        mixes = _TEXT not in (first[0], second[0])
        raise Undefined(_MIXED if mixes else "compares a number with text by size")
    if first != second or type(left) is not tuple:
        return COMPARISONS[sign](first, second)
    result: Condition = sign in ("<=", ">=")
    for one, other in zip(left[:0:-1], right[:0:-1], strict=True):
        result = any_of([compare(sign[0], one, other), both(equal(one, other), result)])
    return result


_BELOW_ALL, _NUMBER, _DAY, _TEXT, _ABOVE_ALL = range(5)


def _rank(value: Value) -> tuple[Any, ...]:
    """A value's type, and its place in clingo's order: names, strings, and then compound terms."""
    if type(value) in NUMBERS:
        return (_NUMBER,)
    if value in (LEAST, GREATEST):
        return (_BELOW_ALL if value == LEAST else _ABOVE_ALL,)
    if type(value) is str:
        return (_TEXT, 1, value[1:-1]) if value[0] == '"' else (_TEXT, 0, value[0] == "-", value)
    return (_DAY,) if is_date(value) else (_TEXT, 2, value[0][:1] == "-", len(value), value[0])


# Arithmetic.


def checked(number: Any) -> Any:
    """A known number, unless it has grown past the limit."""
    if number.numerator.bit_length() > MOST_BITS or number.denominator.bit_length() > MOST_BITS:
        raise OverflowError
    return number


def remainder(dividend: Any, divisor: Any) -> Any:
    """What is left when one known number is divided by another. It has the dividend's sign."""
    return -(-dividend % abs(divisor)) if dividend < 0 else dividend % abs(divisor)


def calculate(sign: str, *operands: Value) -> Value:
    """The result of an operation. A divisor must not be 0.

    >>> calculate("/", -7, 2), shown(calculate("+", (DATE, 739_616), 1))
    (-3, '2026-01-01')
    """
    if not NUMBERS.issuperset(map(type, operands)):
        return _beyond_numbers(sign, *operands)
    if sign in ("/", SHARE) and not all(map(is_whole, operands)):
        raise _unless_known(_NOT_WHOLE, *operands)
    sign = "/" if sign == SHARE else sign
    if is_unknown(operands):
        return _on_unknowns(sign, *operands)
    result = calculated(sign, [int(n) if n.denominator == 1 else n for n in operands])
    if result is None:
        raise Undefined("divides by zero" if operands[0] == 0 and sign[0] == "*" else _NOT_WHOLE)
    return rational(result)


def _on_unknowns(sign: str, left: Value, right: Value = None) -> Value:
    match sign:
        case "-" if right is None:
            return times(left, -1)
        case "|":
            return times(left, weighted_sum([(1, 1), (compared("<", left, 0), -2)]))
        case "+" | "-":
            return weighted_sum([(left, 1), (right, 1 if sign == "+" else -1)])
        case "*":
            return times(left, right)
        case "//":
            return quotient(left, right)
        case "/":
            return truncated(quotient(left, right))
        case "\\":
            return weighted_sum([(left, 1), (times(right, truncated(quotient(left, right))), -1)])
    raise NeedsValues(left, right)


def _beyond_numbers(sign: str, left: Value, right: Value = None) -> Value:
    """Arithmetic on dates, and the sign of a name."""
    if sign == "-" and right is None and _rank(left)[0] == _TEXT and left[0] != '"':
        name = left if type(left) is str else left[0]
        signed = name[1:] if name[:1] == "-" else "-" + name
        return signed if type(left) is str else (signed, *left[1:])
    if sign == "+" and is_date(right):
        left, right = right, left
    if sign == "-" and is_date(left) and is_date(right):
        return calculate("-", left[1], right[1])
    if sign in ("+", "-") and is_date(left) and type(right) in NUMBERS:
        if not is_whole(right):
            raise _unless_known(_NOT_WHOLE, right)
        return DATE, calculate(sign, left[1], right)
    is_text = any(_rank(one)[0] not in (_NUMBER, _DAY) for one in (left, right) if one is not None)
    raise Undefined(_NO_NUMBER if is_text else _MIXED)


def drops_all(dividend: Value, divisor: Value) -> Condition:
    """Whether a division of whole numbers gives 0, though the dividend is not 0."""
    if type(dividend) not in NUMBERS or type(divisor) not in NUMBERS:
        return False
    size = calculate("|", divisor)
    bounds = (("!=", 0), ("<", size), (">", times(size, -1)))
    return all_of(compared(sign, dividend, bound) for sign, bound in bounds)


def whole_ends(*ends: Value) -> tuple[Value, ...]:
    """The ends of a range, which have to be whole numbers."""
    if not NUMBERS.issuperset(map(type, ends)):
        raise Undefined(_MIXED if any(map(is_date, ends)) else _NO_NUMBER)
    if not all(map(is_whole, ends)):
        raise _unless_known(_NOT_WHOLE, *ends)
    return ends


def _unless_known(problem: str, *values: Value) -> Exception:
    return NeedsValues(*values) if is_unknown(values) else Undefined(problem)
