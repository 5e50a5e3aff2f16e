"""The ways in which negolog fails. Each message names the place, the problem and the way out."""

from collections.abc import Iterable
from typing import Any


class NegologError(Exception):
    """The base of every error that negolog raises."""

    path: str | None
    line: int | None

    def __init__(self, problem: str, path: str | None = None, line: int | None = None) -> None:
        super().__init__(problem, path, line)
        self.problem, self.path, self.line = problem, path, line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.path, self.line) if part is not None)
        return f"{place}: {self.problem}" if place else self.problem


class SpecError(NegologError):
    """A file cannot be used; `path` and `line` say where."""


class LimitError(NegologError):
    """A limit was reached, so the answer is unknown. It never means "no"."""


class SetupError(NegologError):
    """An optional package or SWI-Prolog is missing."""


class StrategyError(NegologError):
    """A player failed or made an illegal move; `dialogue` holds the moves before it."""

    dialogue: Any = None


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence offering the nearest spelling of `word`, or nothing if none is near.

    >>> suggestion("hypothesis", ["goal", "hypotheses"])
    ' Did you mean `hypotheses`?'
    """
    spelling = nearest(word, known)
    return "" if spelling is None else f" Did you mean `{spelling}`?"


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that `word` is most likely a misspelling of, if there is one."""
    from difflib import get_close_matches

    spellings = {name.casefold(): name for name in sorted(known)}
    close = get_close_matches(word[:200].casefold(), spellings, n=1)
    return spellings[close[0]] if close else None


def excerpt(text: str, width: int = 60) -> str:
    """A user's text on one line, short enough to quote in a message.

    >>> excerpt("ok :-\\n    cash, student.", width=12)
    'ok :- cas...'
    """
    line = " ".join(text[: 10 * width].split())
    return line if len(line) <= width else line[: width - 3] + "..."


def missing_extra(extra: str, purpose: str) -> SetupError:
    """The error for a feature whose optional packages are not installed."""
    return SetupError(
        f'{purpose} needs the `{extra}` extra. In the negolog folder, run: pip install ".[{extra}]"'
    )
