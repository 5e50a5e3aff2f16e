"""A Prolog toplevel with the library loaded, and single goals for scripts."""

import signal
import sys
from collections.abc import Callable, Iterable

from negolog.engines import prolog
from negolog.engines.prolog import Module, PrologError, String
from negolog.errors import LimitError, NegologError
from negolog.files import PathLike
from negolog.interop.prolog import library
from negolog.limits import DEFAULT_LIMITS, Limits


def start(files: Iterable[PathLike] = (), limits: Limits = DEFAULT_LIMITS) -> None:
    """Load the library and then these files into the module `user`.

    `limits` hold for whatever is loaded from now on.
    """
    library.default_limits = limits
    library.import_library(Module("user"))
    for file in files:
        prolog.consult(file, limits)


def run_goal(goal: str, limits: Limits = DEFAULT_LIMITS) -> bool:
    """Whether a goal, written in Prolog's syntax, succeeds."""
    return prolog.library("toplevel").holds("run_goal", String(goal), limits=limits)


def converse(warn: Callable[[str], None]) -> None:
    """Answer queries until the input ends. A query has no time limit: Ctrl-C stops it."""
    toplevel = prolog.library("toplevel")
    prolog.define("ctrl_c", _ctrl_c)
    toplevel.holds("prepare_toplevel")
    while True:
        try:
            if toplevel.holds("run_toplevel", limits=None):
                return
            raise NegologError("some of the queries gave errors.")
        except (KeyboardInterrupt, LimitError, PrologError) as stop:
            if isinstance(stop, prolog.Halt) or not sys.stdin.isatty():
                raise
            warn(str(stop) or "\nInterrupted.")


def _ctrl_c(effect: str) -> str:
    signal.signal(
        signal.SIGINT, signal.default_int_handler if effect == "stops" else lambda *_: None
    )
    return effect
