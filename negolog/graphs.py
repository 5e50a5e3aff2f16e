"""Two walks over a graph, for which importing networkx would cost more than the work."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def reachable(start: Iterable[Node], step: Callable[[Node], Iterable[Node]]) -> set[Node]:
    """The start nodes, and every node that repeated `step`s lead to from them.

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


def on_cycles(edges: Mapping[Node, Iterable[Node]]) -> set[Node]:
    """The nodes that lead back to themselves.

    >>> sorted(on_cycles({1: [2], 2: [3], 3: [2, 4], 4: []}))
    [2, 3]
    """
    sorter, left = TopologicalSorter(edges), set(edges)
    with suppress(CycleError):
        sorter.prepare()
    while ready := sorter.get_ready():  # These lead to no cycle at all.
        left.difference_update(ready)
        sorter.done(*ready)

    def step(node: Node) -> set[Node]:
        return left.intersection(edges[node])

    return {node for node in left if node in reachable(step(node), step)}
