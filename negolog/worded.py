"""How a result reaches the layer that puts it into words.

Results are data, and `negolog.report` words them. Python asks the value itself for `str()`, and so
does Jupyter for HTML, so these two calls are the only imports that point upwards.
"""

from typing import ClassVar


class Worded:
    """A value whose words are in the module `negolog.report.wording.<topic>`."""

    topic: ClassVar[str]

    def __str__(self) -> str:
        from negolog.report.wording import words

        return words(self)

    def _repr_html_(self) -> str | None:
        from negolog.report.notebook import html

        return html(self)
