"""One value of an input, from Python or from a cell of a table."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from typing import Any
from unicodedata import normalize

from negolog.errors import NegologError, excerpt, suggestion
from negolog.language import Term, spell, unquoted
from negolog.language.exact import Number, as_decimal, given_number
from negolog.spec.forms import Input

Given = Term | bool

_TRUTHS = {"true": True, "false": False, "yes": True, "no": False}
_WANTED = {
    "text": "text with no control or invisible character",
    "integer": "a whole number",
    "decimal": "a number such as 19.99",
    "date": "a date such as 2026-01-31",
    "boolean": "true or false",
    "approval": "true or false",
}
_SHORT_DECIMAL = re.compile(r"([1-9][0-9]{0,29}|0)(?:\.([0-9]{1,30}))?")
_PRINTABLE_IN_PLACE = re.compile(
    r"""[\n\t]
    | (?<=[^\x00-\u024f]) [\u200c\u200d] (?=[^\x00-\u024f])  # Joins emoji, or Persian letters.
    | \U0001f3f4 [\U000e0020-\U000e007e]+ \U000e007f         # A flag such as Scotland's.
    | [\U0001f300-\U0001faff]                                # An emoji, even one new to Python.
    """,
    re.VERBOSE,
)


def typed(declared: Input, value: object) -> Given:
    """The value of a single input, in its declared type. Any other is an error.

    >>> typed(Input("cost", "decimal"), 0.1), typed(Input("hold", "boolean"), "FALSE")
    (Decimal('0.1'), False)
    """
    return _checked(declared, _plain(value))


def typed_cell(column: Input, value: object) -> Given:
    """The value of a cell, in the type of its column. An empty cell takes the column's default."""
    value = _plain(value)
    if value is None and column.default is not None:
        value = _plain(column.default.text)
    return _checked(column, value)


def _plain(value: Any) -> object:
    """A value as one of Python's own, or None if it is empty."""
    if isinstance(value, str):
        return normalize("NFC", value.strip()).replace("\N{NO-BREAK SPACE}", " ") or None
    if type(value).__module__ == "numpy" and getattr(value, "shape", None) == ():
        value = _from_numpy(value)
    is_nan = isinstance(value, float) and value != value
    return None if is_nan or type(value).__name__ in ("NAType", "NaTType") else value


def _from_numpy(value: Any) -> object:
    if value.dtype.kind == "f":
        return float(str(value))  # As it prints: 0.1, where `item` gives 0.10000000149.
    if value.dtype.kind == "M":
        return value.astype("datetime64[D]").item()
    return value.item()


def _checked(declared: Input, value: object) -> Given:
    if value is None:
        raise NegologError(f"`{declared.name}` is empty. Give it a value.")
    if declared.kind == "one of":
        return _member(declared, value)
    found = _CONVERSIONS[declared.kind](value)
    if found is None:
        raise _refusal(declared, value, f"and must be {_WANTED[declared.kind]}.")
    if declared.values and not declared.values[0] <= found <= declared.values[1]:  # type: ignore[operator]
        span = "..".join(map(spell, declared.values))
        raise _refusal(declared, value, f"which is outside {span}.")
    return found


def _refusal(declared: Input, value: object, reason: str) -> NegologError:
    return NegologError(f"`{declared.name}` is `{excerpt(str(value))}`, {reason}")


def _member(declared: Input, value: object) -> Given:
    spellings = [] if isinstance(value, bool) else [str(value)]
    if isinstance(value, float) and value.is_integer():
        spellings.append(str(int(value)))  # In pandas, a gap turns whole numbers into floats.
    for term in declared.values:
        if unquoted(term) in spellings:
            return term
    words = list(map(unquoted, declared.values))
    choices, hint = excerpt(", ".join(words), 200), suggestion(str(value), words)
    raise _refusal(declared, value, f"which is not one of {choices}.{hint}")


def _truth(value: object) -> bool | None:
    return value if isinstance(value, bool) else _TRUTHS.get(str(value).casefold())


def _text(value: object) -> str | None:
    """Text in which nothing hides: two names that look alike would not match in a rule."""
    if type(value) is int:
        return str(value)
    if not isinstance(value, str):
        return None
    is_visible = value.isprintable() or _PRINTABLE_IN_PLACE.sub("", value).isprintable()
    return value if is_visible else None


def _date(value: object) -> date | None:
    if isinstance(value, str) and value[4:5] == "-":
        with suppress(ValueError):
            value = datetime.fromisoformat(value)
    if isinstance(value, datetime):
        return value.date()
    return value if isinstance(value, date) else None


def _number(value: object) -> Number | None:
    # Python would read `1_5` as 15.
    return None if isinstance(value, str) and "_" in value else given_number(value)


def _integer(value: object) -> int | None:
    number = _number(value)
    return number if isinstance(number, int) else None


def _decimal(value: object) -> Decimal | None:
    """A number with the fewest places, but at least one: with a point, its text keeps its type."""
    if isinstance(value, str | float) and (usual := _SHORT_DECIMAL.fullmatch(str(value))):
        whole, places = usual.groups("")  # This is quicker than going by a fraction.
        return Decimal(f"{whole}.{places.rstrip('0') or '0'}")
    number = _number(value)
    return None if number is None else as_decimal(number, 1)


_CONVERSIONS: dict[str, Callable[[object], Given | None]] = {
    "text": _text,
    "integer": _integer,
    "decimal": _decimal,
    "date": _date,
    "boolean": _truth,
    "approval": _truth,
}
