"""The names of issues that come from the rows of a table, as the prices of an order's lines do.

Within negolog an offer is flat, and such an issue is named `price.crm`. In Python and JSON the
terms nest.

>>> offer = flattened({"price": {"crm": 70, "wiki": 20}, "days": 30})
>>> offer, nested(offer)
({'price.crm': 70, 'price.wiki': 20, 'days': 30}, {'price': {'crm': 70, 'wiki': 20}, 'days': 30})
"""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any, Self

from negolog.errors import NegologError, excerpt

_SINGLE = frozenset({str, int, float, Decimal})


class LineName(str):
    """A name such as `price.crm`, whose `path` is the declared name and then the row's keys."""

    path: tuple[str, ...]

    def __new__(cls, *path: str) -> Self:
        name = super().__new__(cls, ".".join(path))
        name.path = path
        return name

    def __reduce__(self) -> tuple[Any, ...]:
        return LineName, self.path


def flattened(terms: Mapping[str, Any]) -> dict[str, Any]:
    """Terms in which each line is an issue of its own. Of a `Proposal`, these are its terms."""
    terms = dict(terms)
    if _SINGLE.issuperset(map(type, terms.values())):
        return terms
    found: dict[str, Any] = {}
    for name, value in terms.items():
        for own, inner in _leaves((name,), value):
            if own in found:
                raise NegologError(f"`{excerpt(own)}` is given twice. Remove one.")
            found[own] = inner
    return found


def _leaves(path: tuple[str, ...], value: Any) -> Iterator[tuple[str, Any]]:
    if not isinstance(value, Mapping):
        yield (LineName(*map(str, path)) if path[1:] else path[0]), value
        return
    for key, inner in value.items():
        yield from _leaves((*path, key), inner)


def nested(terms: Any) -> Any:
    """Terms in which the lines stand under their declared names. Anything else is unchanged."""
    if not isinstance(terms, dict) or LineName not in map(type, terms):
        return terms
    found: dict[str, Any] = {}
    for name, value in terms.items():
        *outer, last = name.path if isinstance(name, LineName) else (name,)
        place = found
        for key in outer:
            place = place.setdefault(key, {})
        place[last] = value
    return found
