"""The matplotlib style that all pictures share, and saving figures as SVG, PDF or PNG."""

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
LETTER_WIDTH = 0.085
"""About how many inches a letter takes."""

_LEAST_SCALE = 0.7
"""The smallest scale at which a page shows a picture. On a narrower screen, the picture scrolls."""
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
    "svg.fonttype": "none",  # The browser draws the text, so it is searchable and in any script.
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
    """Make a function that builds a figure return SVG, in negolog's style and not the user's."""

    @wraps(draw)
    def svg(*args: P.args, **kwargs: P.kwargs) -> str:
        with _styled():
            text = io.StringIO()
            fig = draw(*args, **kwargs)
            fig.savefig(text, format="svg", metadata=_NO_METADATA["svg"])
        least = _LEAST_SCALE * fig.get_figwidth()
        return f'<svg style="min-width:{least:.2f}in"' + text.getvalue().partition("<svg")[2]

    return svg


def as_files(draw: Callable[[], Figure]) -> dict[str, bytes]:
    """Draw a figure, and return its bytes by file extension. Equal figures give equal bytes."""
    files = {}
    with _styled():
        fig = draw()
        for kind, metadata in _NO_METADATA.items():
            fig.savefig(content := io.BytesIO(), format=kind, metadata=metadata, dpi=200)
            files[kind] = content.getvalue()
    return files


@contextmanager
def _styled() -> Iterator[None]:
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        yield


def figure(height: float, width: float = WIDTH) -> Figure:
    """An empty figure, sized in inches, whose layout keeps the labels inside it."""
    return Figure((width, height), layout="constrained")


def blank_figure(width: float, height: float) -> tuple[Figure, Axes]:
    """A figure with hidden axes, whose coordinates are inches from its top left corner."""
    fig = Figure((width, height), dpi=72)  # SVG's own dpi, so that measured sizes stay valid.
    axes = fig.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    return fig, axes


def label(name: object, width: int = 18) -> str:
    """Shorten text to `width` by cutting its middle, since names often differ only at one end.

    >>> label("energy_consumer_north", 11)
    'energ…north'
    """
    text = " ".join(printable(str(name)).split())
    return text if len(text) <= width else f"{text[: width // 2]}…{text[-((width - 1) // 2) :]}"
