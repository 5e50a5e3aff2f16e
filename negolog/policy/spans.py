"""The ranges that a row gives, as in `tiers(Lo,Hi,F), Lo <= N, N <= Hi`, however they are spelt.

The tests of a range choose the row, so they belong to its lookup.
"""

from collections.abc import Iterator, Sequence, Set
from decimal import Decimal
from typing import Any, NamedTuple

from negolog.language import Function, Operation, Term, Variable, subterms
from negolog.policy.normalising import negations
from negolog.policy.program import Link
from negolog.spec.binding import matched, names
from negolog.spec.syntax import ORDERS, Comparison, positive

_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}


class Span(NamedTuple):
    """Two ends of a range, from one atom."""

    subject: Set[str]
    """The variables of the value that is to lie between them."""
    tests: tuple[Any, ...]
    links: tuple[Link, ...]


class _End(NamedTuple):
    test: Any
    link: Link
    variable: str
    is_low: bool
    subject: Set[str]


def spans(atom: Function, conditions: Sequence[Any], bound: Set[str]) -> list[Span]:
    """The ranges whose ends are new variables of an atom."""
    own = matched(atom) - bound
    ends = [end for test in conditions for end in _ends(test, own)]
    found, highs = [], [end for end in ends if not end.is_low]
    for low in (end for end in ends if end.is_low):
        others = (h for h in highs if h.subject == low.subject and h.variable != low.variable)
        if high := min(others, key=lambda end: end.test is not low.test, default=None):
            highs.remove(high)
            tests = (low.test,) if high.test is low.test else (low.test, high.test)
            found.append(Span(low.subject, tests, (low.link, high.link)))
    return found


def _ends(test: Any, own: Set[str]) -> Iterator[_End]:
    """The links of a test that bound a value by just one of some variables."""
    found = []
    for link in (links := _links(test)):
        left, sign, right = link
        used = names(left, right)
        if len(used & own) == 1 and not _divides_by_row(link, own):
            (variable,) = used & own
            if slope := _slope(Operation("-", (left, right)), variable):
                found.append(
                    _End(test, link, variable, (slope > 0) == (sign[0] == "<"), used - own)
                )
    return iter(found if len(found) == len(links) else ())


def _links(test: Any) -> list[Link]:
    """A condition as comparisons by size, if it can be put so."""
    match positive(test):
        case Comparison((value, Operation("..", (low, high))), ("=",)) if not negations(test):
            return [(low, "<=", value), (value, "<=", high)]
        case Comparison((left, right), (sign,)) if sign in ORDERS:
            return [(left, _OPPOSITE[sign] if negations(test) % 2 else sign, right)]
    return []


def _divides_by_row(link: Link, own: Set[str]) -> bool:
    operations = (t for t in subterms(link[0], link[2]) if isinstance(t, Operation))
    return any(t.operator not in ("+", "-", "*") and names(t) & own for t in operations)


def _slope(term: Term, variable: str) -> int | None:
    """1 if a term grows with a variable, -1 if it falls, 0 if it lacks it, and else None."""
    if variable not in names(term):
        return 0
    match term:
        case Variable():
            return 1
        case Operation("+" | "-" as sign, (left, right)):
            first, second = _slope(left, variable), _slope(right, variable)
            if first is not None and second is not None and not (first and second):
                return first + (second if sign == "+" else -second)
        case Operation(
            "*", (int() | Decimal() as factor, inner) | (inner, int() | Decimal() as factor)
        ):
            return _slope(inner, variable) if factor > 0 else None
    return None
