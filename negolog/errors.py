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
    """A file cannot be used; `path`, `line` and, where it is known, `column` say where."""

    column: int | None = None
    others: tuple["SpecError", ...] = ()
    """Further problems that were found with this one."""
    missing: str | None = None
    """The undeclared name, if that is the problem; "" if a declaration of any name could help."""


def raise_all(errors: Iterable[SpecError]) -> None:
    """Raise the earliest error by file and line, if any, with the rest as its `others`."""
    distinct = {(e.path or "", e.line or 0, e.column or 0, e.problem): e for e in errors}
    if distinct:
        first, *others = (distinct[place] for place in sorted(distinct))
        first.others = tuple(others)
        raise first


class LimitError(NegologError):
    """A limit was reached, so the answer is unknown. It never means "no"."""

    bounds: tuple[Any, Any] | None = None
    """For a search that was stopped: the best value found, and a bound on the optimum."""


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
    """The known word of which `word` is a typo, a prefix or an extension, or None.

    >>> nearest("prise", ["price"]), nearest("vp_approved", ["cfo_approved"])
    ('price', None)
    """
    if (meant := resembled(word, known)) is None:
        return None
    short, long = sorted((word.casefold(), meant.casefold()), key=len)
    most = 1 if len(short) < 8 else 2
    return meant if long.startswith(short) or edits(short, long, most) <= most else None


def resembled(word: str, known: Iterable[str]) -> str | None:
    """The known word that is most like `word`, if any is much like it."""
    from difflib import get_close_matches

    spellings = {name.casefold(): name for name in sorted(known)}
    close = get_close_matches(word[:200].casefold(), spellings, n=1)
    return spellings[close[0]] if close else None


def edits(first: str, second: str, most: int) -> int:
    """The edit distance between two words, with swaps. It is exact only up to `most`.

    >>> edits("budgte", "budget", 2), edits("list", "cost", 1) > 1
    (1, True)
    """
    pairs = enumerate(zip(first, second, strict=False))
    same = next((at for at, (a, b) in pairs if a != b), min(len(first), len(second)))
    first, second = first[same:], second[same:]
    if not (first and second) or most == 0:
        return max(len(first), len(second))
    rests = [(first[1:], second), (first, second[1:]), (first[1:], second[1:])]
    rests += [(first[2:], second[2:])] * (first[:2] == second[1::-1])
    return 1 + min(edits(*rest, most - 1) for rest in rests)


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
