"""What the two formats share: names, numbers, and value functions as points on a curve."""

import re
from collections.abc import Callable, Iterable
from math import inf, nextafter
from typing import Any

from negolog.errors import NegologError, excerpt, suggestion
from negolog.logic.utility.issues import LARGEST, TOLERANCE


def number(given: Any, what: str) -> float:
    """A finite number from a file."""
    try:
        if type(given) in (str, int, float) and abs(found := float(given)) <= LARGEST:
            return found
    except (ValueError, OverflowError):
        pass
    if given is None:
        raise NegologError(f"{what} is missing. Add it.")
    raise NegologError(f"{what} must be a number such as 0.5, not `{excerpt(str(given))}`.")


def text(given: object, what: str) -> str:
    """A name from a file, which hard rules must be able to spell."""
    if not isinstance(given, str):
        raise NegologError(f"{what} is missing. Add it, as text in quotes.")
    if re.search("[\0\ud800-\udfff]", given):
        raise NegologError(f"{what} has a character that is not text. Remove it.")
    return given


def same_names(given: Iterable[str], domain: Iterable[str], what: str, of: str = "") -> None:
    """Refuse a profile that has a name that the domain lacks, or the reverse."""
    named, known = dict.fromkeys(given), dict.fromkeys(domain)
    where = f" for `{of}`" if of else ""
    for name in named:
        if name not in known:
            hint = suggestion(name, known) or f" It has {excerpt(', '.join(known), 200)}."
            raise NegologError(f"the domain has no {what} `{excerpt(name)}`{where}.{hint}")
    for name in known:
        if name not in named:
            raise NegologError(f"this profile leaves out the {what} `{name}`{where}. Add it.")


def curve(
    worth: Callable[[float], float], low: float, high: float, bends: Iterable[float]
) -> tuple[tuple[float, float], ...]:
    """A function that is straight between its `bends`, as points. It may jump at a bend.

    >>> curve(lambda x: min(x / 4, 1), 0, 10, [4, 20])
    ((0, 0.0), (4, 1.0), (10, 1))
    """
    points = {low, high}
    for bend in bends:
        if low <= bend <= high:
            beside = (nextafter(bend, -inf), nextafter(bend, inf))
            points.add(bend)
            points.update(
                x for x in beside if low <= x <= high and abs(worth(x) - worth(bend)) > TOLERANCE
            )
    return tuple((x, worth(x)) for x in sorted(points))
