"""Charts: values over a dialogue's moves, the utility plane, the bilattice and holdings."""

import re
from collections.abc import Collection, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from negolog.report.blocks import FAINT, GREEN, GREY, INK, YELLOW
from negolog.report.pictures.canvas import as_svg, figure, label

Point = tuple[Any, ...]
_MOST_MARKERS = 60
_MOST_DOTS = 2000
_MOST_LEVELS = 14


class Series(NamedTuple):
    """Points that are drawn in one colour, such as one party's offers."""

    colour: str
    points: Sequence[Point]
    hollow: bool = False


class Panel(NamedTuple):
    """A chart of values against move numbers. Values that are text are listed on the y axis.

    `deal` is marked with a star, and `floor` with a dotted line.
    """

    title: str
    series: Sequence[Series]
    deal: Point | None = None
    floor: float | None = None


@as_svg
def curves(panels: Sequence[Panel]) -> Figure:
    """Draw panels one above another, with a shared axis of move numbers."""
    levels = [_levels(panel) for panel in panels]
    least = 2.4 if len(panels) == 1 else 1.2
    heights = [0.5 + 0.2 * min(len(named), _MOST_LEVELS) if named else least for named in levels]
    fig = figure(sum(heights) + 0.3 * len(panels) + 0.3)
    grid = fig.subplots(len(panels), sharex=True, squeeze=False, height_ratios=heights)
    for axes, panel, named in zip(grid[:, 0], panels, levels, strict=True):
        for place, series in enumerate(panel.series):
            apart = 0.4 * ((place + 0.5) / len(panel.series) - 0.5)  # So equal values both show.
            points = [(x, named[str(y)] + apart if named else float(y)) for x, y in series.points]
            _plot(axes, series._replace(points=points), discrete=bool(named))
        if panel.deal:
            move, value = panel.deal
            _star(axes, (move, named[str(value)] if named else float(value)))
        if panel.floor:
            axes.axhline(panel.floor, color=GREY, linestyle=":")
        if named:
            shown = list(named)[:: -(-len(named) // _MOST_LEVELS)]
            axes.set_yticks([named[text] for text in shown], [label(text, 22) for text in shown])
            axes.set_ylim(len(named) - 0.5, -0.5)
        else:
            axes.margins(y=0.1)
        axes.set_title(label(panel.title, 36))
        axes.grid(axis="y")
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    grid[-1, 0].set_xlabel("move")
    return fig


def _levels(panel: Panel) -> dict[str, int]:
    """The y position of each value as a category, or {} if all are numbers that can be plotted."""
    values = [y for series in panel.series for _, y in series.points]
    values += [panel.deal[1]] if panel.deal else []
    if all(not isinstance(value, str | date) and abs(value) < 1e300 for value in values):
        return {}
    rising = sorted(
        set(map(str, values)), key=_natural, reverse=all(str(v)[:1].isdigit() for v in values)
    )
    return {text: place for place, text in enumerate(rising)}


def _natural(text: str) -> list[str]:
    """A key that puts "9 days" before "10 days"."""
    return [re.sub(r"(?<![.\d])\d+", lambda digits: digits[0].zfill(20), text), text]


@as_svg
def plane(
    names: Sequence[str],
    frontier: Sequence[Point],
    offers: Sequence[Series],
    fair: Mapping[str, Point],
    deal: Point | None,
) -> Figure:
    """Draw offers by their utility to each of two parties, with the Pareto frontier.

    `fair` maps a matplotlib marker to a bargaining solution, such as the Nash point.
    """
    fig = figure(4.1)
    axes = fig.subplots()
    if frontier:
        marker = "." if len(frontier) <= _MOST_MARKERS else ""
        axes.plot(*zip(*sorted(frontier), strict=True), color=GREY, marker=marker, linewidth=1.2)
    for series in offers:
        _plot(axes, series, discrete=True)
    for size, (shape, point) in enumerate(fair.items()):
        axes.plot(*point, shape, color=INK, markerfacecolor="none", markersize=13 + size)
    if deal:
        _star(axes, deal)
    axes.update_datalim([(0, 0), (1, 1)])
    axes.autoscale_view()
    axes.set(xlabel=f"worth to {label(names[0], 28)}", ylabel=f"worth to {label(names[1], 28)}")
    axes.grid()
    return fig


@as_svg
def bilattices(atoms: Mapping[str, Sequence[Series]]) -> Figure:
    """Draw the bilattice as a diamond for each atom. A hollow series is drawn as squares.

    A point is (evidence for, evidence against).
    """
    columns = min(2, len(atoms))
    rows = -(-len(atoms) // columns)
    fig = figure(2.4 * rows if columns == 2 else 3.2)
    for place, (atom, everyone) in enumerate(atoms.items(), 1):
        axes = fig.add_subplot(
            rows, columns, place, xlim=(-1.55, 1.55), ylim=(-0.65, 2.45), aspect=1
        )
        axes.set_axis_off()
        axes.set_title(label(atom, 20), loc="center", fontweight="bold", pad=0)
        axes.fill([0, 1, 0, -1], [0, 1, 2, 1], facecolor="#f6f8fa", edgecolor=GREY)
        axes.plot([-0.5, 0.5], [0.5, 1.5], [0.5, -0.5], [0.5, 1.5], color=FAINT, linewidth=1)
        for y, word in ((-0.32, "unknown"), (2.3, "both")):
            axes.text(0, y, word, ha="center", va="center", color=GREY)
        for x, word in ((-1.42, "false"), (1.42, "true")):
            axes.text(x, 1, word, ha="center", va="center", color=GREY, rotation=90)
        layers: dict[Point, int] = {}  # Marks on one spot nest, the first innermost.
        for series in everyone:
            points = [(pro - con, pro + con) for pro, con in series.points]
            axes.plot(*zip(*points, strict=True), color=series.colour, linewidth=1)
            for point in dict.fromkeys(points):
                layer = layers[point] = layers.get(point, -1) + 1
                axes.plot(
                    *point,
                    "s" if series.hollow else "o",
                    color=series.colour,
                    markerfacecolor="none" if series.hollow else series.colour,
                    markersize=6.5 + 5 * min(layer, 4),
                    markeredgewidth=1.4,
                    zorder=100 - layer,
                )
    return fig


@as_svg
def holdings(
    parties: Mapping[str, str],
    paths: Mapping[str, Sequence[str]],
    needs: Collection[tuple[str, str]],
) -> Figure:
    """Draw a row for each resource, with an arrow from its first holder to its last.

    `parties` gives each party's colour, `paths` gives each resource's holders in turn, and `needs`
    has the (party, resource) pairs to highlight.
    """
    columns = {name: place for place, name in enumerate(parties)}
    upright = len(parties) * max(len(label(name)) + 1 for name in parties) <= 34
    top = 0.4 if upright else 0.3 + 0.08 * max(len(label(name)) for name in parties)
    fig = figure(top + 0.36 * len(paths))
    axes = fig.subplots()
    for row, (resource, holders) in enumerate(paths.items()):
        for name in parties:
            if (name, resource) in needs:
                axes.plot(columns[name], row, "s", color=YELLOW, markersize=17)
        if not holders:
            continue
        first, last = (columns[holders[0]], row), (columns[holders[-1]], row)
        axes.plot(*first, "o", color=parties[holders[0]], markerfacecolor="white", markersize=11)
        axes.plot(*last, "o", color=parties[holders[-1]], markersize=7 if first == last else 11)
        if first != last:
            arrow = {"arrowstyle": "-|>", "color": INK, "shrinkA": 6, "shrinkB": 6}
            axes.annotate("", last, first, arrowprops=arrow)
    axes.set_xticks(range(len(parties)), map(label, parties), rotation=0 if upright else 90)
    axes.set_yticks(range(len(paths)), map(label, paths))
    axes.set(xlim=(-0.5, len(parties) - 0.5), ylim=(len(paths) - 0.5, -0.5))
    axes.xaxis.tick_top()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    axes.grid()
    return fig


def _plot(axes: Axes, series: Series, discrete: bool) -> None:
    """A few points get dots and a line. Many get dots alone if discrete, or else a line alone."""
    few = len(series.points) <= _MOST_MARKERS
    style = "o-" if few else "o" if discrete else "-"
    points = list(dict.fromkeys(series.points)) if style == "o" else series.points
    if points:
        thinned = points[:: -(-len(points) // _MOST_DOTS)] if style == "o" else points
        size = 4.5 if len(points) <= _MOST_MARKERS else 2.2
        axes.plot(*zip(*thinned, strict=True), style, color=series.colour, lw=1.3, markersize=size)


def _star(axes: Axes, point: Point) -> None:
    axes.plot(*point, "*", color=GREEN, markersize=16, markeredgecolor="white", zorder=5)
