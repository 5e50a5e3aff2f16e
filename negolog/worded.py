"""The base class of results, which are plain data that `negolog.report` turns into text."""

from typing import Any, ClassVar

from negolog.hooks import hook


class Worded:
    """A result whose `str()` comes from the module `negolog.report.wording.<topic>`."""

    topic: ClassVar[str]

    def __str__(self) -> str:
        return str(hook("words")(self))

    def _repr_html_(self) -> Any:
        return hook("html")(self)
