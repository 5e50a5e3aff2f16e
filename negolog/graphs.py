"""The one walk over a graph that needs no library."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def reachable(start: Iterable[Node], step: Callable[[Node], Iterable[Node]]) -> set[Node]:
    """Some nodes, and all that `step` leads to from them.

    >>> sorted(reachable([6], lambda n: [n // 2] * (n > 1)))
    [1, 3, 6]
    """
    found = set(start)
    frontier = list(found)
    while frontier:
        fresh = set(step(frontier.pop())) - found
        found |= fresh
        frontier += fresh
    return found
