"""The base class of results, which are plain data that `negolog.report` turns into text."""

from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import Any, ClassVar, TypeVar

from negolog.hooks import hook

Result = TypeVar("Result")

_MOST_SHOWN = 10


class Worded:
    """A result whose `str()` comes from the module `negolog.report.wording.<topic>`."""

    topic: ClassVar[str]

    def __str__(self) -> str:
        return str(hook("words")(self))

    def _repr_html_(self) -> Any:
        return hook("html")(self)


class Listing(Iterator[Result]):
    """An iterator over results, which shows the next few at a prompt without using them up.

    >>> numbers = Listing(iter([1, 2]))
    >>> numbers
    1
    2
    >>> list(numbers)
    [1, 2]
    """

    def __init__(self, results: Iterator[Result]) -> None:
        self._results = results
        self._shown: deque[Result] = deque()

    def __next__(self) -> Result:
        return self._shown.popleft() if self._shown else next(self._results)

    def __repr__(self) -> str:
        self._shown += islice(self._results, _MOST_SHOWN + 1 - len(self._shown))
        lines = [str(one) for one in islice(self._shown, _MOST_SHOWN)]
        more = ["... and more, as you iterate"] * (len(self._shown) > _MOST_SHOWN)
        return "\n".join(lines + more) or "(none)"
