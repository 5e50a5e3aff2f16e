"""Results are data, and `negolog.report` puts them into words."""

from typing import Any, ClassVar

from negolog.hooks import hook


class Worded:
    """A value whose words are in the module `negolog.report.wording.<topic>`."""

    topic: ClassVar[str]

    def __str__(self) -> str:
        return str(hook("words")(self))

    def _repr_html_(self) -> Any:
        return hook("html")(self)
