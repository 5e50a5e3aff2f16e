"""The one bridge to SWI-Prolog, which starts on first use. Its other half is `prolog/bridge.pl`.

A goal is a predicate's name and Python values, never text, so data cannot become code.

>>> Module("lists").all("append", OUT, OUT, ["a"])
[([], ['a']), (['a'], [])]
"""

import math
import os
import re
import threading
import weakref
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import count
from time import monotonic
from typing import Any, Self

from negolog.engines.prolog_link import Link
from negolog.engines.prolog_terms import Compound, String, Var, read, write
from negolog.errors import LimitError, NegologError, SpecError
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
    "Var",
    "consult",
    "define",
    "library",
]

OUT = Var("")
"""Marks an argument whose value is wanted. Each one is a variable of its own."""


class PrologError(NegologError):
    """Prolog code threw `term`."""

    term: Any = None


class Halt(PrologError):
    """Prolog code called `halt`, with `term` as the status."""


class Module:
    """A Prolog module. Each query has `limits.prolog_seconds`; None lifts the limit."""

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
        return _ask(f"{how_many}([{','.join(wanted)}],{goal}))", limits)


@lru_cache(maxsize=256)
def _qualified(module: str, predicate: str) -> str:
    """The start of the text of `Module:Goal`, up to the goal's arguments."""
    return f":({write(module)},{write(predicate)}"


_BRIDGE = Module("bridge")


@cache
def library(name: str) -> Module:
    """The module in `prolog/NAME.pl`, which is loaded once."""
    ((module,),) = _BRIDGE.all("load_library", str(resource("prolog", f"{name}.pl")), OUT)
    return Module(module)


class Database(Module):
    """A module of its own for one agent's clauses, which sees nothing but Prolog's built-ins.

    It is freed by `close`, at the end of a `with` block, or once Python has dropped it.
    `dynamic` gives the name and arity of predicates that may have no clauses.
    """

    def __init__(
        self, clauses: Iterable[Any] = (), dynamic: Iterable[tuple[str, int]] = ()
    ) -> None:
        super().__init__(f"negolog_{next(_serial_numbers)}")
        _BRIDGE.holds("open_database", self.name, list(dynamic))
        self._drop = weakref.finalize(self, _dropped.append, self.name)
        self.add(clauses)

    def add(self, clauses: Iterable[Any]) -> None:
        """Assert clauses after those that are there. Tabled answers are forgotten."""
        _BRIDGE.holds("add_clauses", self.name, list(clauses))

    def remove(self, heads: Iterable[Any]) -> None:
        """Retract every clause whose head unifies with one of these."""
        _BRIDGE.holds("remove_clauses", self.name, list(heads))

    def consult(self, path: PathLike, limits: Limits = DEFAULT_LIMITS) -> None:
        """Load a user's file, which is code. Its first error is raised, with its line."""
        _load(path, limits, _BRIDGE, "load_copy", self.name)

    def close(self) -> None:
        """Free the module and all tables."""
        self._drop()
        _BRIDGE.holds("true")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def consult(path: PathLike, limits: Limits = DEFAULT_LIMITS) -> None:
    """Load a user's file into the module `user`, as Prolog's `consult` does, but raise errors."""
    _load(path, limits, Module("user"), "consult")


def _load(path: PathLike, limits: Limits, module: Module, *goal: str) -> None:
    text = read_text(path, limits)  # Prolog would take any size, and guess at other encodings.
    if "\n" in text and b"\n" not in read_bytes(path, limits):
        raise SpecError("Prolog would read this as one line. Save it with LF line ends.", str(path))
    source = os.path.realpath(path)
    try:
        module.holds(*goal, source, limits=limits)
    except NegologError as error:
        if error.path not in (None, source):
            raise
        raise type(error)(error.problem, str(path), error.line) from None


def _tidy(message: str) -> str:
    """A message without the names of databases, which the user never chose."""
    return re.sub(r"\bnegolog_\d+:", "", message)


def define(name: str, function: Callable[..., Any]) -> None:
    """Let Prolog call a function as `python(name(Arguments...), Result)`.

    None fails, an iterator gives one result on each backtrack, and any other value is the result.
    An exception is thrown in Prolog and, unless caught there, raised again from the query.
    A `LimitError` cannot be caught there.
    """
    _functions[name] = function


@dataclass(slots=True)
class _Query:
    """A query that is running. Once `stop` is set, it is the result, whatever Prolog does."""

    limits: Limits | None
    deadline: float
    stop: BaseException | None = None
    raised: Exception | None = None


_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")

_lock = threading.RLock()
_running: list[_Query] = []
_dropped: list[str] = []
_functions: dict[str, Callable[..., Any]] = {}
_iterators: dict[int, Iterator[Any]] = {}
_serial_numbers = count(1)


@cache
def _link() -> Link:
    pulse = _pulse()
    next(pulse)
    return Link(_respond, pulse)


def _ask(request: str, limits: Limits | None) -> list[list[Any]]:
    with _lock:
        link = _link()
        query = _Query(limits, monotonic() + (limits.prolog_seconds if limits else math.inf))
        _running.append(query)
        try:
            while _dropped:
                link.exchange(f"first([],close_database({_dropped.pop()}))")
            reply = link.exchange(request)
        finally:
            _running.pop()
    if query.stop:
        raise query.stop
    if reply == "[[]]":  # A plain yes is common enough to skip the reader.
        return [[]]
    result = read(reply) if reply else Compound("thrown", "abort", "the Prolog code aborted.")
    if isinstance(result, list):
        return result
    term, message = result.args
    error = PrologError(_tidy(message))
    error.term = term
    raise _cause(term, query) or error


def _cause(ball: Any, query: _Query) -> Exception | None:
    """The Python exception behind what Prolog threw, if there is one."""
    match ball:
        case Compound("error", (Compound("python_error", (key, _)), _)) if key == id(query.raised):
            return query.raised
        case Compound("error", (Compound("resource_error", _), _)):
            return LimitError("Prolog ran out of memory. Look for a recursion that never ends.")
    return None


def _pulse() -> Generator[bool, None, None]:
    """Whether the running query may go on, each time that Prolog asks.

    This is a generator so that Python resumes inside the `try`, where a pending Ctrl-C is caught.
    """
    while True:
        try:
            while True:
                yield not _running or _may_go_on(_running[-1])
        except GeneratorExit:
            return
        except BaseException as interruption:
            _running[-1].stop = interruption


def _may_go_on(query: _Query) -> bool:
    if query.limits and not query.stop and monotonic() > query.deadline:
        query.stop = LimitError(
            f"Prolog gave no answer in {query.limits.prolog_seconds:g} seconds. "
            + query.limits.way_out("prolog_seconds")
        )
    return not query.stop


def _respond(request: str) -> str:
    """Serve `python/2`. Nothing may be raised here, since ctypes would swallow it."""
    if not _running:  # Some other user of this Prolog has called `halt`.
        return "stopped"
    query = _running[-1]
    try:
        return write(_reply(read(request), query))
    except LimitError as limit:
        query.stop = limit  # Caught in Prolog, it could pass for "no".
        return "stopped"
    except Exception as error:
        query.raised = error
        known = isinstance(error, NegologError)
        message = str(error) if known else f"{type(error).__name__}: {error}"
        return write(Compound("raised", id(error), _UNPRINTABLE.sub("?", message)))
    except BaseException as interruption:
        query.stop = interruption
        return "stopped"


def _reply(request: Compound, query: _Query) -> Any:
    match request.name, request.args:
        case "call", (name, arguments):
            result = _functions[name](*arguments)
            if isinstance(result, Iterator):
                key = next(_serial_numbers)
                _iterators[key] = result
                return Compound("iterator", key)
        case "next", (key,):
            result = next(_iterators[key], None)
        case "close", (key,):
            del _iterators[key]
            result = None
        case _:
            query.stop = query.stop or _reason_to_stop(request, query)
            return "stopped"
    return "none" if result is None else Compound("value", result)


def _reason_to_stop(request: Compound, query: _Query) -> Exception:
    if request.name == "halt":
        halt = Halt("the Prolog code called `halt`. Let it succeed or fail.")
        (halt.term,) = request.args
        return halt
    file, line, message, ball = request.args
    cause = _cause(ball, query)
    if isinstance(cause, LimitError) or (isinstance(cause, NegologError) and cause.line):
        return cause
    return SpecError(_tidy(message), file or None, line or None)
