"""Drawing which offers are legal, as a coloured grid over the values of two issues."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from negolog.report.pictures.canvas import as_svg, figure, label


@as_svg
def region(
    names: Sequence[str],
    axes_values: Sequence[Sequence[Any]],
    cells: Sequence[Sequence[int]],
    colours: Sequence[str],
) -> Figure:
    """Draw a cell for each pair of values of two issues.

    `cells` holds indices into `colours`, and has a row for each value of the second issue.
    """
    fig = figure(3.4)
    axes = fig.subplots()
    places = [
        list(map(float, values)) if len(values) > 12 else list(range(len(values)))
        for values in axes_values
    ]
    palette = ListedColormap(list(colours))
    axes.pcolormesh(
        *map(_borders, places),
        cells,
        cmap=palette,
        vmin=-0.5,
        vmax=len(colours) - 0.5,
        rasterized=True,
    )
    for axis, scale, name, values, own in zip(
        (axes.xaxis, axes.yaxis),
        (axes.set_xscale, axes.set_yscale),
        names,
        axes_values,
        places,
        strict=True,
    ):
        axis.set_label_text(label(name, 36))
        if len(values) <= 12:
            axis.set_ticks(own, [label(value, 12) for value in values])
        elif own[1] - own[0] < (own[-1] - own[-2]) / 10:
            scale("log")
            axis.set_major_formatter(FuncFormatter(lambda x, _: f"{x:,.12g}"))
    fig.set_dpi(200)
    return fig


def _borders(places: Sequence[float]) -> list[float]:
    middles = [(a + b) / 2 for a, b in pairwise(places)]
    margin = 0.5 if len(places) <= 12 else 0.0
    return [places[0] - margin, *middles, places[-1] + margin]
