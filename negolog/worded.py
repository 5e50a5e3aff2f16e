"""How a result reaches the layer that puts it into words.

Results are data, and `negolog.report` words them. Python asks the value itself for `str()`, and so
does Jupyter for HTML, so the package registers a function for each here.
"""

from collections.abc import Callable
from typing import Any, ClassVar

RENDERERS: dict[str, Callable[["Worded"], Any]] = {}


class Worded:
    """A value whose words are in the module `negolog.report.wording.<topic>`."""

    topic: ClassVar[str]

    def __str__(self) -> str:
        return str(RENDERERS["text"](self))

    def _repr_html_(self) -> Any:
        return RENDERERS["html"](self)
