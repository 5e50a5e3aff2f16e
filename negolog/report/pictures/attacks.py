"""Drawing an abstract (Dung) framework as a ring of arguments, with an arrow for each attack."""

import math
from typing import Any

import networkx as nx
from matplotlib.figure import Figure

from negolog.report.blocks import RED
from negolog.report.pictures.canvas import LETTER_WIDTH, as_svg, blank_figure, label
from negolog.report.pictures.graphs import STANDINGS, arrow


@as_svg
def attack_ring(graph: "nx.DiGraph[Any]") -> Figure:
    """Draw `Framework.graph()` of an abstract framework, with attackers near their targets."""
    order = list(nx.dfs_preorder_nodes(graph.to_undirected()))
    widest = 0.3 + LETTER_WIDTH * max(len(label(node)) for node in order)
    down = max(0.7, 0.12 * len(order))
    across = max(down, (widest + 0.4) * max(len(order), 5) / (2 * math.pi))
    centre = across + widest / 2 + 0.3, down + 0.6
    fig, axes = blank_figure(2 * centre[0], 2 * centre[1])
    spots, boxes = {}, {}
    for place, node in enumerate(order):
        angle = 2 * math.pi * place / len(order)
        spots[node] = centre[0] + across * math.sin(angle), centre[1] - down * math.cos(angle)
        box = {"boxstyle": "round,pad=0.35", "color": STANDINGS[graph.nodes[node]["standing"]]}
        text = axes.text(*spots[node], label(node), c="white", ha="center", va="center", bbox=box)
        boxes[node] = text.get_bbox_patch()
    fig.draw_without_rendering()  # Arrows stop at the boxes, which have no size before this.
    for a, b in graph.edges:
        bend = 0.2 if graph.has_edge(b, a) else 0.0
        axes.add_patch(arrow(a, b, spots, boxes, bend, RED))
    return fig
