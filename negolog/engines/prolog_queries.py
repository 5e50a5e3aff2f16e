"""Running one query: its budget, its calls back into Python, and what stops it."""

import math
import re
import threading
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import count
from time import monotonic
from typing import Any

from negolog.engines.prolog_link import Link
from negolog.engines.prolog_terms import Compound, read, write
from negolog.errors import LimitError, NegologError, SpecError
from negolog.limits import Limits


class PrologError(NegologError):
    """Prolog code threw `term`."""

    term: Any = None


class Halt(PrologError):
    """Prolog code called `halt`, with `term` as the status."""


def define(name: str, function: Callable[..., Any]) -> None:
    """Let Prolog call a function as `python(name(Arguments...), Result)`.

    None fails, an iterator gives one result on each backtrack, and any other value is the result.
    An exception is thrown in Prolog and, unless caught there, raised again from the query.
    A `LimitError` cannot be caught there.
    """
    _functions[name] = function


def discard(database: str) -> None:
    """Free a database before the next query. The garbage collector may call this at any time."""
    _dropped.append(database)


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


def ask(request: str, limits: Limits | None) -> list[list[Any]]:
    """The answers to a request of `bridge:serve/2`."""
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


def _tidy(message: str) -> str:
    """A message without the names of databases, which the user never chose."""
    return re.sub(r"\bnegolog_\d+:", "", message)
