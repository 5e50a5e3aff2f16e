"""Results as plain JSON data."""

from collections.abc import Mapping, Set
from dataclasses import fields, is_dataclass
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import Any

from negolog.lines import nested

Json = Any


def jsonable(value: object) -> Json:
    """`value` as dicts, lists and scalars.

    Sets come out sorted, and exact numbers and dates as text. Dataclass fields with `repr=False`
    are left out, and a value with an `as_json` method gives its own form.

    >>> jsonable({"held": frozenset("ba"), "for": Fraction(1, 2)})
    {'held': ['a', 'b'], 'for': '1/2'}
    """
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, Decimal):
        return f"{value:f}"
    if isinstance(value, (dict, Mapping)):  # The test for a `dict` is the quicker.
        return {str(key): jsonable(item) for key, item in nested(value).items()}
    if isinstance(value, Fraction | date):
        return str(value)
    if isinstance(value, Set):
        return sorted(map(jsonable, value), key=str)
    if isinstance(value, list | tuple):
        return [jsonable(item) for item in value]
    if hasattr(value, "as_json"):
        return value.as_json()
    if is_dataclass(value):
        return {f.name: jsonable(getattr(value, f.name)) for f in fields(value) if f.repr}
    raise TypeError(f"a {type(value).__name__} has no JSON form")
