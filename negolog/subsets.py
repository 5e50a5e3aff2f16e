"""The subsets of a sequence, in the order in which a search for a smallest one tries them."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import TypeVar

Member = TypeVar("Member")


def subsets(members: Sequence[Member], least: int = 0) -> Iterator[tuple[Member, ...]]:
    """Every subset with at least `least` members, smallest first.

    >>> list(subsets([1, 2]))
    [(), (1,), (2,), (1, 2)]
    >>> list(subsets([1, 2], least=1))
    [(1,), (2,), (1, 2)]
    """
    for size in range(least, len(members) + 1):
        yield from combinations(members, size)
