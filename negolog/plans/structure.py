"""The structure of a negotiation problem: an And-Or tree whose equal subtrees are shared."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from negolog.engines.caching import cached_property
from negolog.engines.prolog import Compound
from negolog.plans.syntax import number, spell
from negolog.spec import Statement
from negolog.worded import Worded

if TYPE_CHECKING:
    import networkx


class Node(NamedTuple):
    """A goal ("or"), a composite template ("and") or a primitive one ("leaf")."""

    kind: str
    children: tuple[int, ...] = ()
    header: Any = None
    """None for the root, and for the nodes that only group alternative ways through a body."""
    statement: Statement | None = None

    @property
    def fact(self) -> tuple[str, Any] | None:
        """The issue and value that a leaf offers: its header's name and last argument."""
        if self.kind == "leaf" and isinstance(self.header, Compound):
            return self.header.name, self.header.args[-1]
        return None


@dataclass(frozen=True, eq=False)
class Problem(Worded):
    """Every way that an agent knows to achieve its aims. Children come before their parents."""

    topic: ClassVar[str] = "plans"

    nodes: tuple[Node, ...]

    @cached_property
    def agenda(self) -> tuple[str, ...]:
        """The issues that some leaf offers a value for."""
        return tuple(dict.fromkeys(fact[0] for node in self.nodes if (fact := node.fact)))

    @property
    def solutions(self) -> int:
        """How many ways there are to make one choice at each Or node."""
        counts: list[int] = []
        for node in self.nodes:
            below = [counts[child] for child in node.children]
            counts.append(sum(below) if node.kind == "or" else math.prod(below))
        return counts[-1] if counts else 0

    def graph(self) -> networkx.DiGraph[int]:
        """The structure as a graph, whose `graph["root"]` is the root.

        Nodes have `kind`, `label` and, for a template, `path` and `line`. Edges have `order`: in
        time below an And node, and of preference below an Or node.
        """
        import networkx

        graph: networkx.DiGraph[int] = networkx.DiGraph(root=len(self.nodes) - 1)
        for index, (kind, children, header, statement) in enumerate(self.nodes):
            place = {"path": statement.path, "line": statement.line} if statement else {}
            graph.add_node(index, kind=kind, label="" if header is None else spell(header), **place)
            graph.add_edges_from((index, child, {"order": n}) for n, child in enumerate(children))
        return graph

    def scaled(self, issue: str, factor: float) -> Problem:
        """A copy with the facts on one issue multiplied by a factor."""
        return Problem(
            tuple(
                node._replace(header=scaled(node.header, issue, factor)) if node.fact else node
                for node in self.nodes
            )
        )


def scaled(header: Any, issue: str, factor: float) -> Any:
    """A header with its value multiplied, if it is a fact on this issue."""
    match header:
        case Compound(name, (*others, int() | float() as value)) if name == issue:
            return Compound(name, *others, number(value * factor))
    return header


def read_problem(shapes: Sequence[Compound], statements: Sequence[Statement]) -> Problem:
    """Read the structure from `prolog/plans.pl`, less unreachable nodes and one-way choices."""
    live = {len(shapes) - 1}
    for index in reversed(range(len(shapes))):
        if index in live and shapes[index].name != "leaf":
            live.update(shapes[index].args[-1])
    nodes: list[Node] = []
    position: dict[int, int] = {}
    for index in sorted(live):
        name, parts = shapes[index].name, shapes[index].args
        children = () if name == "leaf" else tuple(position[child] for child in parts[-1])
        if len(children) == 1 and name != "plan":
            position[index] = children[0]
            continue
        position[index] = len(nodes)
        if name in ("leaf", "plan"):
            kind = "leaf" if name == "leaf" else "and"
            nodes.append(Node(kind, children, parts[1], statements[parts[0]]))
        else:
            kind = "and" if name == "all" else "or"
            nodes.append(Node(kind, children, parts[0] if name == "goal" else None))
    return Problem(tuple(nodes))
