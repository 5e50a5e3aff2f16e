"""Pictures of graphs: a ring of agreements, a layered framework and an indented tree."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple

import networkx as nx
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch

from negolog.report.blocks import AMBER, GREEN, GREY, INK, RED
from negolog.report.pictures.canvas import LETTER_WIDTH, WIDTH, as_svg, blank_figure, label

STANDINGS = {"accepted": GREEN, "undecided": AMBER, "defeated": RED}


class RingNode(NamedTuple):
    """How a player is drawn in the ring. `left` is whether it quit or was expelled."""

    colour: str
    warnings: int
    left: bool


@as_svg
def ring(
    members: Mapping[str, RingNode],
    agreed: Sequence[tuple[str, str]],
    unsettled: Sequence[tuple[str, str]],
) -> Figure:
    """Draw players round a circle, with a line for each pair that agreed or was still open."""
    fig, axes = blank_figure(WIDTH, WIDTH if len(members) > 8 else 3.3)
    centre = WIDTH / 2, axes.get_ylim()[0] / 2
    circle = nx.circular_layout(nx.empty_graph(members))
    directions = {name: (y, -x) for name, (x, y) in circle.items()}
    spots = {n: (centre[0] + 1.1 * x, centre[1] + 1.1 * y) for n, (x, y) in directions.items()}
    for pairs, colour, style in ((unsettled, GREY, ":"), (agreed, GREEN, "-")):
        for a, b in pairs:
            lapsed = members[a].left or members[b].left
            axes.plot(
                *zip(spots[a], spots[b], strict=True),
                style,
                color=colour,
                alpha=0.25 if lapsed else 1,
                linewidth=min(2, 12 / len(members)),
            )
    size = min(17, 330 / len(members))
    for name, member in members.items():
        axes.plot(*spots[name], "X" if member.left else "o", color=member.colour, markersize=size)
        x, y = directions[name]
        warned = f"▲ {member.warnings}" if member.warnings else ""
        is_crowded = len(members) > 8
        text = f"{label(name, 9)} {warned}" if is_crowded else f"{label(name, 11)}\n{warned}"
        axes.text(
            spots[name][0] + (size / 144 + 0.06) * x,
            spots[name][1] + (size / 144 + 0.06) * y,
            text.strip(),
            color=RED if member.warnings else INK,
            fontsize=min(9.5, 380 / len(members)),
            rotation_mode="anchor",
            **(_outwards(x, y) if is_crowded else _level(x, y)),
        )
    return fig


def _outwards(x: float, y: float) -> dict[str, Any]:
    """Align a name along its radius, so that neighbours cannot overlap, and never upside down."""
    angle = math.degrees(math.atan2(-y, x))
    if x > 0:
        return {"ha": "left", "va": "center", "rotation": angle}
    return {"ha": "right", "va": "center", "rotation": angle + 180}


def _level(x: float, y: float) -> dict[str, Any]:
    """Align a level name on the side of its node that faces away from the centre."""
    side = "left" if x > 0 else "right"
    end = "top" if y > 0 else "bottom"
    return {"ha": "center" if abs(x) < 0.2 else side, "va": "center" if abs(y) < 0.6 else end}


@as_svg
def layered(graph: "nx.DiGraph[Any]") -> Figure:
    """Draw `Framework.graph()`, with support running left to right and attacks curving back."""
    graph = _without_unary_rules(graph)
    support = nx.DiGraph([edge for edge in graph.edges if graph.edges[edge]["kind"] == "support"])
    support.add_nodes_from(graph)
    columns = _columns(support)
    gap = 0.75 + graph.number_of_edges() / 100
    widths = [gap + LETTER_WIDTH * max(len(_caption(graph, node)) for node in c) for c in columns]
    height = 0.6 * max(map(len, columns)) + 0.6
    fig, axes = blank_figure(max(sum(widths), WIDTH), height)
    stretch = max(WIDTH / sum(widths), 1)
    spots, boxes = {}, {}
    for place, column in enumerate(columns):
        for row, node in enumerate(column):
            x = (sum(widths[:place]) + widths[place] / 2) * stretch
            spots[node] = x, 0.3 + (height - 0.6) * (row + 0.5) / len(column)
            boxes[node] = _node(axes, spots[node], graph, node)
    fig.draw_without_rendering()  # Arrows stop at the boxes, which have no size before this.
    depth = {node: place for place, column in enumerate(columns) for node in column}
    for a, b in graph.edges:
        kind = graph.edges[a, b]["kind"]
        (ax, ay), (bx, by) = spots[a], spots[b]
        straight = kind == "support" and depth[b] == depth[a] + 1
        reach = 0.25 if abs(depth[b] - depth[a]) == 1 else 0.6
        bend = 0 if straight else min(0.5, reach / max(math.hypot(bx - ax, by - ay), 0.1))
        axes.add_patch(arrow(a, b, spots, boxes, bend, RED if kind == "attack" else GREY))
    return fig


def arrow(
    a: Any, b: Any, spots: Mapping[Any, Any], boxes: Mapping[Any, Any], bend: float, colour: str
) -> FancyArrowPatch:
    """An arrow from the box of node `a` to that of `b`. From a node to itself, it is a loop."""
    start, end = spots[a], spots[b]
    if a == b:
        x, y = start
        start, end, bend = (x - 0.1, y - 0.1), (x + 0.1, y - 0.1), -2.2
    return FancyArrowPatch(
        start,
        end,
        patchA=boxes[a],
        patchB=boxes[b],
        arrowstyle="-|>",
        connectionstyle=f"arc3,rad={bend}",
        color=colour,
        mutation_scale=11,
    )


def _without_unary_rules(graph: "nx.DiGraph[Any]") -> "nx.DiGraph[Any]":
    """Replace each rule that has one premise by an arrow, as it needs no dot to join premises."""
    graph = graph.copy()
    for rule in [node for node in graph if graph.nodes[node]["kind"] == "rule"]:
        premises, (head,) = list(graph.predecessors(rule)), graph.successors(rule)
        if len(premises) == 1 and not graph.has_edge(premises[0], head):
            graph.remove_node(rule)
            graph.add_edge(premises[0], head, kind="support")
    return graph


def _columns(support: "nx.DiGraph[Any]") -> list[list[Any]]:
    """Nodes by depth of support, each column sorted to lie near what supports it."""
    columns, heights = [], dict[Hashable, float]()
    for layer in _layers(support):
        column = sorted(layer, key=str)
        column.sort(key=lambda n: fmean([heights.get(p, 0.5) for p in support.pred[n]] or [0]))
        heights |= {node: (row + 0.5) / len(column) for row, node in enumerate(column)}
        columns.append(column)
    return columns


def _layers(support: "nx.DiGraph[Any]") -> Iterable[list[Any]]:
    """Nodes grouped by their longest chain of support or, if there is a cycle, by the shortest."""
    if nx.is_directed_acyclic_graph(support):
        return nx.topological_generations(support)
    parts = nx.condensation(support)
    roots = [min(parts.nodes[part]["members"], key=str) for part in parts if not parts.pred[part]]
    return nx.bfs_layers(support, roots)


def _caption(graph: "nx.DiGraph[Any]", node: Hashable) -> str:
    return "" if graph.nodes[node]["kind"] == "rule" else label(node)


def _node(axes: Axes, spot: tuple[float, float], graph: "nx.DiGraph[Any]", node: Hashable) -> Any:
    """Draw a node, and return its outline, at which arrows stop."""
    data = graph.nodes[node]
    if data["kind"] == "rule":
        box = {"boxstyle": "circle", "color": GREY}
        return axes.text(
            *spot, " ", fontsize=3, ha="center", va="center", bbox=box
        ).get_bbox_patch()
    colour, assumed = STANDINGS[data["standing"]], data["kind"] == "assumption"
    box = {
        "boxstyle": "round,pad=0.35" if assumed else "square,pad=0.35",
        "edgecolor": colour,
        "facecolor": colour if assumed else "white",
    }
    ink = "white" if assumed else INK
    text = axes.text(*spot, label(node), color=ink, ha="center", va="center", bbox=box)
    return text.get_bbox_patch()


class TreeNode(NamedTuple):
    """One node of an indented tree. `marker` is a matplotlib marker."""

    depth: int
    text: str
    marker: str
    colour: str


@as_svg
def tree(nodes: Sequence[TreeNode], letters: int = 60) -> Figure:
    """Draw a tree given in depth-first order, one node to a line so that no labels overlap."""
    texts = [label(node.text, letters) for node in nodes]
    ends = [
        0.4 + 0.22 * t.depth + LETTER_WIDTH * len(text)
        for t, text in zip(nodes, texts, strict=True)
    ]
    fig, axes = blank_figure(max(WIDTH, *ends), 0.24 * len(nodes) + 0.1)
    latest: dict[int, float] = {}
    for row, (node, text) in enumerate(zip(nodes, texts, strict=True)):
        x, y = 0.12 + 0.22 * node.depth, 0.17 + 0.24 * row
        latest[node.depth] = y
        if node.depth:
            elbow = [x - 0.22, x - 0.22, x], [latest[node.depth - 1], y, y]
            axes.plot(*elbow, color=GREY, linewidth=0.8, zorder=1)
        axes.plot(x, y, node.marker, color=node.colour, markersize=7)
        axes.text(x + 0.12, y, text, va="center")
    return fig
