"""Walks over a graph, for which importing networkx would cost more than the work."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from itertools import islice
from math import inf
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


def components(edges: Mapping[Node, Iterable[Node]]) -> Iterator[list[Node]]:
    """The strongly connected components, each after those that it leads to, by Tarjan's method.

    >>> [sorted(nodes) for nodes in components({1: [2], 2: [3], 3: [2, 4], 4: []})]
    [[4], [2, 3], [1]]
    """
    low: dict[Node, float] = {}
    stack: list[Node] = []
    path: list[tuple[Node, int, Iterator[Node]]] = []

    def enter(node: Node) -> None:
        low[node] = len(stack)
        path.append((node, len(stack), iter(edges[node])))
        stack.append(node)

    for root in (node for node in edges if node not in low):
        enter(root)
        while path:
            node, depth, following = path[-1]
            if unseen := list(islice((other for other in following if other not in low), 1)):
                enter(*unseen)
                continue
            path.pop()
            low[node] = min(low[other] for other in (node, *edges[node]))
            if low[node] == depth:
                members, stack[depth:] = stack[depth:], []
                low.update(dict.fromkeys(members, inf))
                yield members


def on_cycles(edges: Mapping[Node, Collection[Node]]) -> set[Node]:
    """The nodes that lead back to themselves.

    >>> sorted(on_cycles({1: [2], 2: [3], 3: [2, 4], 4: []}))
    [2, 3]
    """
    groups = components({node: [n for n in own if n in edges] for node, own in edges.items()})
    return {node for nodes in groups for node in nodes if nodes[1:] or node in edges[node]}
