"""A Prolog toplevel with the library loaded, and single goals for scripts."""

import signal
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress

from negolog.engines import prolog
from negolog.engines.prolog import Module, PrologError, String
from negolog.errors import LimitError, NegologError
from negolog.files import PathLike
from negolog.interop.prolog import library
from negolog.limits import DEFAULT_LIMITS, Limits


def start(files: Iterable[PathLike] = (), limits: Limits = DEFAULT_LIMITS) -> None:
    """Load the library and then these files into the module `user`.

    `limits` also become the default for the agents and programs that are loaded later.
    """
    library.default_limits = limits
    library.import_library(Module("user"))
    for file in files:
        prolog.consult(file, limits)


def run_goal(goal: str, limits: Limits = DEFAULT_LIMITS) -> bool:
    """Whether a goal, written in Prolog's syntax, succeeds."""
    return prolog.library("toplevel").holds("run_goal", String(goal), limits=limits)


def run_toplevel(warn: Callable[[str], None]) -> None:
    """Answer queries until the input ends. A query has no time limit: Ctrl-C stops it."""
    toplevel = prolog.library("toplevel")
    toplevel.holds("prepare_toplevel")
    while _read_query(toplevel):
        try:
            toplevel.holds("answer_query", limits=None)
        except (KeyboardInterrupt, LimitError, PrologError) as stop:
            if isinstance(stop, prolog.Halt) or not sys.stdin.isatty():
                raise
            warn(str(stop) or "\nInterrupted.")
    if not sys.stdin.isatty() and toplevel.holds("errors_were_printed"):
        raise NegologError("some of the queries gave errors.")


def _read_query(toplevel: Module) -> bool:
    """Read a query; false at end of input. Ctrl-C is ignored, as it would upset the line editor."""
    handler = signal.getsignal(signal.SIGINT)
    try:
        if sys.stdin.isatty():
            signal.signal(signal.SIGINT, lambda *_: None)
            # If Ctrl-C stopped a query that was reading input, Prolog may abort the next read too.
            with suppress(PrologError):
                return toplevel.holds("read_query", limits=None)
        return toplevel.holds("read_query", limits=None)
    finally:
        signal.signal(signal.SIGINT, handler)
