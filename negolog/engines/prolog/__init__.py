"""Calls SWI-Prolog from Python. Prolog starts on first use, in this process.

The Prolog side of the bridge is `prolog/bridge.pl`. A goal is given as a predicate's name and
Python values, never as text, so data cannot become code.

>>> Module("lists").all("append", OUT, OUT, ["a"])
[([], ['a']), (['a'], [])]
"""

import os
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import count
from typing import Any, Self

from negolog.engines.prolog.conversion import Compound, String, Var, write
from negolog.engines.prolog.interrupts import Uninterrupted
from negolog.engines.prolog.queries import Halt, PrologError, ask, define, free_after
from negolog.errors import NegologError, SpecError
from negolog.files import PathLike, read_bytes, read_text, resource
from negolog.limits import DEFAULT_LIMITS, Limits

__all__ = [
    "OUT",
    "Compound",
    "Database",
    "Halt",
    "Module",
    "PrologError",
    "String",
    "Uninterrupted",
    "Var",
    "consult",
    "define",
    "library",
]

OUT = Var("")
"""Marks an argument whose value the query should return. Each use is a separate variable."""


class Module:
    """A Prolog module to query.

    A query that runs longer than `limits.prolog_seconds` raises `LimitError`. With `limits=None`
    there is no time limit.
    """

    def __init__(self, name: str) -> None:
        self.name = name

    def first(
        self, predicate: str, *arguments: Any, limits: Limits | None = DEFAULT_LIMITS
    ) -> tuple[Any, ...] | None:
        """The values of the `OUT` arguments in the first answer, or None if there is none."""
        answers = self._answers("first", predicate, arguments, limits)
        return tuple(answers[0]) if answers else None

    def all(
        self, predicate: str, *arguments: Any, limits: Limits | None = DEFAULT_LIMITS
    ) -> list[tuple[Any, ...]]:
        """The values of the `OUT` arguments in each answer, in Prolog's order."""
        return list(map(tuple, self._answers("all", predicate, arguments, limits)))

    def holds(
        self, predicate: str, *arguments: Any, limits: Limits | None = DEFAULT_LIMITS
    ) -> bool:
        """Whether the goal succeeds."""
        return bool(self._answers("first", predicate, arguments, limits))

    def _answers(
        self, how_many: str, predicate: str, arguments: tuple[Any, ...], limits: Limits | None
    ) -> list[list[Any]]:
        texts, wanted = [], []
        for position, term in enumerate(arguments):
            texts.append(f"O{position}" if term is OUT else write(term))
            if term is OUT:
                wanted.append(texts[-1])
        goal = _qualified(self.name, predicate) + (f"({','.join(texts)})" if texts else "")
        return ask(f"{how_many}([{','.join(wanted)}],{goal}))", limits)


@lru_cache(maxsize=256)
def _qualified(module: str, predicate: str) -> str:
    """The start of the text of `Module:Goal`, up to the goal's arguments."""
    return f":({write(module)},{write(predicate)}"


_BRIDGE = Module("bridge")
_serial_numbers = count(1)


@cache
def library(name: str) -> Module:
    """The module in `prolog/NAME.pl`, which is loaded once."""
    ((module,),) = _BRIDGE.all("load_library", str(resource("prolog", f"{name}.pl")), OUT)
    return Module(module)


class Database(Module):
    """A temporary module for one agent's clauses, which inherits only Prolog's built-ins.

    The module is freed by `close`, at the end of a `with` block, or after this object is garbage
    collected. `dynamic` gives the name and arity of predicates that may have no clauses.
    """

    def __init__(
        self, clauses: Iterable[Any] = (), dynamic: Iterable[tuple[str, int]] = ()
    ) -> None:
        super().__init__(f"negolog_{next(_serial_numbers)}")
        with Uninterrupted():
            self._drop = free_after(self, self.name)
            _BRIDGE.holds("open_database", self.name, list(dynamic), list(clauses))

    def add(self, clauses: Iterable[Any]) -> None:
        """Assert clauses after the existing ones."""
        _BRIDGE.holds("add_clauses", self.name, list(clauses))

    def remove(self, heads: Iterable[Any]) -> None:
        """Retract every clause whose head unifies with one of these."""
        _BRIDGE.holds("remove_clauses", self.name, list(heads))

    def consult(self, path: PathLike, limits: Limits = DEFAULT_LIMITS) -> None:
        """Load a user's Prolog file, running its directives. Its first error is raised.

        The error names the line. The same file can be loaded into any number of databases.
        """
        _load(path, limits, "load_copy", self.name)

    def close(self) -> None:
        """Free the module."""
        self._drop()
        _BRIDGE.holds("true")  # Dropped databases are freed at the start of the next query.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def consult(path: PathLike, limits: Limits = DEFAULT_LIMITS) -> None:
    """Load a user's file into the module `user`, as Prolog's `consult` does, but raise errors."""
    _load(path, limits, "load_user_file")


def _load(path: PathLike, limits: Limits, *goal: str) -> None:
    if os.fspath(path).lower().endswith(".lp"):
        raise SpecError(
            "this is a spec or an ASP program, not Prolog. Name a .pl file, or load this one "
            "from Prolog with load_agent(Name, File) or use_asp(Name, File).",
            str(path),
        )
    text = read_text(path, limits)  # Prolog would take any size, and guess at other encodings.
    if "\n" in text and b"\n" not in read_bytes(path, limits):
        raise SpecError("Prolog would read this as one line. Save it with LF line ends.", str(path))
    source = os.path.realpath(path)
    try:
        _BRIDGE.holds(*goal, source, limits=limits)
    except NegologError as error:
        if error.path not in (None, source):
            raise
        raise type(error)(error.problem, str(path), error.line) from None
