"""One value of an input, from Python or from a cell of a file."""

from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from unicodedata import normalize

from negolog.errors import NegologError, excerpt, suggestion
from negolog.spec.forms import Input
from negolog.terms import Term, spell, unquoted
from negolog.terms.exact import as_decimal, given_number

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


def typed(declared: Input, value: object) -> Given:
    """A value in its declared type. Any other is an error that says what is wanted.

    >>> typed(Input("cost", "decimal"), 0.1), typed(Input("hold", "boolean"), "FALSE")
    (Decimal('0.1'), False)
    """
    if type(value).__module__ == "numpy":
        value = value.item()  # type: ignore[attr-defined]
    if isinstance(value, str):
        value = normalize("NFC", value.strip()).replace("\N{NO-BREAK SPACE}", " ")
    if (
        value is None
        or type(value).__name__ in ("NAType", "NaTType")
        or (isinstance(value, str | float) and (value == "" or value != value))
    ):
        raise NegologError(f"`{declared.name}` is empty. Give it a value.")
    shown = f"`{declared.name}` is `{excerpt(str(value))}`"
    if declared.kind == "one of":
        words = {unquoted(term): term for term in declared.values}
        if isinstance(value, bool) or str(value) not in words:
            hint = suggestion(str(value), words)
            raise NegologError(
                f"{shown}, which is not one of {excerpt(', '.join(words), 200)}.{hint}"
            )
        return words[str(value)]
    if (found := _converted(declared.kind, value)) is None:
        raise NegologError(f"{shown}, and must be {_WANTED[declared.kind]}.")
    if declared.values and not declared.values[0] <= found <= declared.values[1]:  # type: ignore[operator]
        raise NegologError(f"{shown}, which is outside {'..'.join(map(spell, declared.values))}.")
    return found


def _converted(kind: str, value: object) -> Given | None:
    if kind in ("boolean", "approval"):
        return value if isinstance(value, bool) else _TRUTHS.get(str(value).casefold())
    if kind == "text":
        text = str(value) if type(value) is int else value
        return (
            text
            if isinstance(text, str) and text.replace("\n", "").replace("\t", "").isprintable()
            else None
        )
    if kind == "date":
        if isinstance(value, str) and value[4:5] == "-":
            with suppress(ValueError):
                value = datetime.fromisoformat(value)
        day = value.date() if isinstance(value, datetime) else value
        return day if isinstance(day, date) and 1900 <= day.year < 2200 else None
    if (number := given_number(value)) is None:
        return None
    if kind == "integer":
        return number if isinstance(number, int) else None
    digits: Decimal | None = as_decimal(number, 1)  # With a point, its text keeps its type.
    return digits
