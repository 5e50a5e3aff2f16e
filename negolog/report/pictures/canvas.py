"""The look that all pictures share, and their way from matplotlib to SVG."""

import io
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, ParamSpec

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from negolog.report.blocks import FAINT, GREY, INK
from negolog.report.wording import printable

WIDTH = 4.4
"""Inches. At this width, text is still legible when a picture is scaled to a phone."""

_LEAST_SCALE = 0.7
"""A picture that would have to shrink further scrolls instead."""
_STYLE: dict[Any, Any] = {
    "axes.edgecolor": GREY,
    "axes.formatter.useoffset": False,
    "axes.labelcolor": INK,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "font.sans-serif": ["DejaVu Sans", "Arial"],
    "font.size": 9.5,
    "grid.color": FAINT,
    "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
    "svg.fonttype": "none",  # Text stays text, which can be searched and has every script.
    "svg.hashsalt": "negolog",  # The same picture gives the same bytes.
    "text.color": INK,
    "text.parse_math": False,
    "xtick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.color": GREY,
    "ytick.labelcolor": INK,
}
_NO_METADATA = {
    "svg": dict.fromkeys(("Creator", "Date", "Format", "Type")),
    "pdf": dict.fromkeys(("Creator", "CreationDate", "Producer")),
    "png": dict.fromkeys(("Software",)),
}

P = ParamSpec("P")


def as_svg(draw: Callable[P, Figure]) -> Callable[P, str]:
    """Make a function that builds a figure return SVG, in our style whatever the user's own."""

    @wraps(draw)
    def svg(*args: P.args, **kwargs: P.kwargs) -> str:
        with _styled():
            text = io.StringIO()
            page = draw(*args, **kwargs)
            page.savefig(text, format="svg", metadata=_NO_METADATA["svg"])
        least = _LEAST_SCALE * page.get_figwidth()
        return f'<svg style="min-width:{least:.2f}in"' + text.getvalue().partition("<svg")[2]

    return svg


def as_files(draw: Callable[[], Figure]) -> dict[str, bytes]:
    """A figure as the content of a file in each format. The same figure gives the same bytes."""
    files = {}
    with _styled():
        page = draw()
        for kind, metadata in _NO_METADATA.items():
            page.savefig(content := io.BytesIO(), format=kind, metadata=metadata, dpi=200)
            files[kind] = content.getvalue()
    return files


@contextmanager
def _styled() -> Iterator[None]:
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        yield


def figure(height: float, width: float = WIDTH) -> Figure:
    """An empty figure that keeps its labels inside it."""
    return Figure((width, height), layout="constrained")


def sheet(width: float, height: float) -> tuple[Figure, Axes]:
    """A figure without axes, whose coordinates are inches from its top left corner."""
    page = Figure((width, height), dpi=72)  # As in SVG, so that sizes measured now still hold.
    axes = page.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    return page, axes


def label(name: object, width: int = 18) -> str:
    """A user's text, short enough for a picture. Names often differ only at one of their ends.

    >>> label("energy_consumer_north", 11)
    'energ…north'
    """
    text = " ".join(printable(str(name)).split())
    return text if len(text) <= width else f"{text[: width // 2]}…{text[-((width - 1) // 2) :]}"
