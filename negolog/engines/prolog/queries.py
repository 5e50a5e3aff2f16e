"""Runs one Prolog query: its time limit, its calls back into Python, and its errors."""

import math
import os
import re
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import count
from time import monotonic
from typing import Any

from negolog.engines.prolog.conversion import Compound, read, write
from negolog.engines.prolog.interrupts import Uninterrupted
from negolog.engines.prolog.link import Link
from negolog.errors import LimitError, NegologError, SetupError, SpecError
from negolog.limits import Limits


class PrologError(NegologError):
    """Prolog code threw an exception that it did not catch. `term` is the thrown term."""

    term: Any = None


class Halt(PrologError):
    """Prolog code called `halt`, with `term` as the status."""


def define(name: str, function: Callable[..., Any]) -> None:
    """Let Prolog call a function as `python(name(Arguments...), Result)`.

    If the function returns None, the goal fails. An iterator gives one result on each backtrack,
    and any other value is the single result. A Python exception is thrown in Prolog and, unless
    caught there, raised again from the query. A `LimitError` cannot be caught in Prolog.
    """
    _functions[name] = function


def free_after(owner: object, database: str) -> Callable[[], None]:
    """Schedule a database to be freed by the first query after `owner` is garbage collected.

    Calling the returned function has the same effect as the collection.
    """
    # The callback is a C method. weakref.finalize would run Python code during collection, where a
    # Ctrl-C is lost.
    reference = weakref.ref(owner, _dropped.append)
    _databases[reference] = database
    return lambda: _dropped.append(reference)


@dataclass(slots=True)
class _Query:
    """A running query.

    Once `stop` is set, the query raises it, whatever Prolog replies. `raised` is the latest
    exception from a Python callback, which Prolog may still catch.
    """

    limits: Limits | None
    deadline: float
    block: Uninterrupted
    stop: BaseException | None = None
    raised: Exception | None = None


_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")

_FORKED = (
    "this process was forked while another thread was in Prolog, so Prolog cannot run in it. "
    'Start processes with multiprocessing.get_context("spawn").'
)

_running: dict[int, _Query] = {}
"""The innermost query of each thread that has one."""
_databases: dict[weakref.ref[object], str] = {}
_dropped: list[weakref.ref[object]] = []
_functions: dict[str, Callable[..., Any]] = {}
_iterators: dict[int, Iterator[Any]] = {}
_serial_numbers = count(1)
_starting = threading.Lock()
_forked_in_use = False


@cache
def _link() -> Link:
    return Link(_respond, _pulse)


def _after_fork() -> None:
    """Disable Prolog in a forked child if another thread may have held Prolog's locks."""
    global _forked_in_use
    _forked_in_use |= bool(_running.keys() - {threading.get_ident()})


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


def ask(request: str, limits: Limits | None) -> list[list[Any]]:
    """Send a request to `bridge:serve/2`, and return its answers or raise its error."""
    if _forked_in_use:
        raise SetupError(_FORKED)
    thread = threading.get_ident()
    with Uninterrupted() as block:
        outer = _running.get(thread)
        _running[thread] = _Query(None, math.inf, Uninterrupted())  # Set-up has no time limit.
        try:
            with _starting:
                link = _link()
            _free_dropped(link)
            deadline = monotonic() + (limits.prolog_seconds if limits else math.inf)
            query = _running[thread] = _Query(limits, deadline, block)
            reply = link.exchange(request)
        finally:
            if outer:
                _running[thread] = outer
            else:
                del _running[thread]
    if query.stop:
        raise query.stop
    if reply == "[[]]":  # Success with no outputs is common enough to skip parsing.
        return [[]]
    result = read(reply) if reply else Compound("thrown", "abort", "the Prolog code aborted.")
    if isinstance(result, list):
        return result
    term, message = result.args
    error = PrologError(_without_database_names(message))
    error.term = term
    raise _cause(term, query) or error


def _free_dropped(link: Link) -> None:
    while _dropped:
        with suppress(LookupError):  # Another thread emptied the list, or this was closed before.
            name = _databases.pop(_dropped.pop())
            link.exchange(f"first([],close_database({name}))")


def _cause(ball: Any, query: _Query) -> Exception | None:
    """The Python exception behind what Prolog threw, if there is one."""
    match ball:
        case Compound("error", (Compound("python_error", (key, _)), _)) if key == id(query.raised):
            return query.raised
        case Compound("error", (Compound("resource_error", ("program_space",)), _)):
            return NegologError("an ASP module holds no Prolog clauses. Use Module:assert(Rule).")
        case Compound("error", (Compound("resource_error", _), _)):
            return LimitError("Prolog ran out of memory. Look for a recursion that never ends.")
    return None


def _pulse() -> bool:
    """Whether this thread's query may go on."""
    if not (query := _running.get(threading.get_ident())):
        return True
    if query.limits and not query.stop and monotonic() > query.deadline:
        query.stop = LimitError(
            f"Prolog gave no answer in {query.limits.prolog_seconds:g} seconds. "
            + query.limits.way_out("prolog_seconds")
        )
    return not (query.stop or query.block.interruption)


def _respond(request: str) -> str:
    """Serve `python/2`. Nothing may be raised here, since ctypes would swallow it."""
    # A thread started by Prolog code has no query, and so no time limit.
    query = _running.get(threading.get_ident()) or _Query(None, math.inf, Uninterrupted())
    try:
        return write(_reply(read(request), query))
    except LimitError as limit:
        query.stop = limit  # If Prolog could catch this, it might pass for plain failure.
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
            result = query.block.interruptibly(_functions[name], *arguments)
            if isinstance(result, Iterator):
                key = next(_serial_numbers)
                _iterators[key] = result
                return Compound("iterator", key)
        case "next", (key,):
            result = query.block.interruptibly(next, _iterators[key], None)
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
    return SpecError(_without_database_names(message), file or None, line or None)


def _without_database_names(message: str) -> str:
    """A message without the names of databases, which the user never chose."""
    return re.sub(r"\bnegolog_\d+:", "", message)
