"""Figures of a tournament. None needs a separate legend, so each can go into a paper as it is."""

from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from negolog.experiments import Estimate
from negolog.report.blocks import INK, colour
from negolog.report.pictures.canvas import WIDTH, figure, label

_MOST_NUMBERED = 14
"""A heatmap with more columns than this shows no numbers in its cells."""
_CHARACTER = 0.08
"""About how many inches a character of a label takes."""


def intervals(names: Sequence[str], panels: Mapping[str, Sequence[Estimate | None]]) -> Figure:
    """Draw means with their confidence intervals: a row for each name, the panels side by side."""
    shown = [label(name, 28) for name in names]
    width = _CHARACTER * max(map(len, shown)) + 1.9 * len(panels)
    fig = figure(0.7 + 0.28 * len(names), max(WIDTH, width))
    grid = fig.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    for axes, (title, estimates) in zip(grid, panels.items(), strict=True):
        for row, estimate in enumerate(estimates):
            if estimate is not None:
                if estimate.low is not None and estimate.high is not None:
                    axes.plot([estimate.low, estimate.high], [row, row], color=colour(0), lw=1.5)
                axes.plot(estimate.mean, row, "o", color=colour(0), markersize=5.5)
        axes.set(xlabel=title, ylim=(len(names) - 0.5, -0.5))
        axes.xaxis.set_major_locator(MaxNLocator(5 if len(panels) == 1 else 3, steps=[1, 2, 5, 10]))
        axes.tick_params(axis="y", length=0)
        axes.grid()
    grid[0].set_yticks(range(len(names)), shown)
    return fig


def heatmap(
    cells: Mapping[str, Sequence[float | None]], columns: Sequence[str], down: str, across: str
) -> Figure:
    """Draw mean utilities, darker where they are higher. `down` and `across` name the axes."""
    rows, tops = [label(name, 28) for name in cells], [label(name, 28) for name in columns]
    values = [[float("nan") if v is None else v for v in row] for row in cells.values()]
    numbered = len(columns) <= _MOST_NUMBERED
    width = _CHARACTER * max(map(len, rows)) + (0.46 if numbered else 0.25) * len(columns) + 1.3
    height = _CHARACTER * max(map(len, tops)) + 0.28 * len(rows) + 0.5
    fig = figure(max(height, 2.4), max(WIDTH, width))
    axes = fig.subplots()
    mesh = axes.pcolormesh(values, cmap="Blues", edgecolors="white", linewidth=0.5)
    low, high = mesh.get_clim()
    for y, row in enumerate(cells.values() if numbered else ()):
        for x, value in enumerate(row):
            if value is not None:
                ink = "white" if value > low + 0.55 * (high - low) else INK
                text = f"{value:.2f}" if abs(value) < 10 else f"{value:.3g}"
                axes.text(x + 0.5, y + 0.5, text, ha="center", va="center", color=ink, size=8.5)
    axes.set_xticks([x + 0.5 for x in range(len(tops))], tops, rotation=90)
    axes.set_yticks([y + 0.5 for y in range(len(rows))], rows)
    axes.set(xlabel=across, ylabel=down, ylim=(len(rows), 0))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    fig.colorbar(mesh, label="mean utility", ticks=MaxNLocator(4)).outline.set_visible(False)
    return fig
