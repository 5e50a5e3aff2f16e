"""Defers Ctrl-C until the end of a block that must not be left half done.

Python raises `KeyboardInterrupt` between any two instructions. Inside a callback from C the
exception would be swallowed, and between two calls to C it would leave a Prolog frame open. The
same goes for the other signals whose handlers commonly raise an exception, so "Ctrl-C" here stands
for them all.
"""

# The `signal` module converts each result to an enum, which would double the cost of a short query.
import _signal as signal  # type: ignore[import-not-found]
import os
import threading
from collections.abc import Callable
from types import FrameType
from typing import Any, Self, TypeVar

Result = TypeVar("Result")
Handler = Callable[[int, FrameType | None], Any]

_SIGNALS = [
    getattr(signal, name)
    for name in ("SIGHUP", "SIGALRM", "SIGTERM", "SIGINT")
    if hasattr(signal, name)
]


class _Deferrer:
    """A signal handler that runs the original handlers and holds back any exception they raise.

    While `interruptible` is true, the exception is raised at once.
    """

    def __init__(self, handlers: dict[int, Handler]) -> None:
        self.handlers, self.thread = handlers, threading.get_ident()
        self.pending: BaseException | None = None
        self.interruptible = False

    def __call__(self, number: int, frame: FrameType | None) -> None:
        try:
            self.handlers[number](number, frame)
        except BaseException as interruption:
            self.pending = interruption
        if self.interruptible:
            self.raise_pending()

    def raise_pending(self) -> None:
        """Raise the pending exception, if any, and defer later ones so that clean-up can finish."""
        if self.pending:
            self.interruptible = False
            raise self.pending

    def uninstall(self) -> None:
        for number, handler in self.handlers.items():
            signal.signal(number, handler)


def _handlers() -> dict[int, Handler]:
    return {number: found for number in _SIGNALS if callable(found := signal.getsignal(number))}


class Uninterrupted:
    """A `with` block that runs to its end, including any Prolog queries inside it.

    A Ctrl-C during the block is raised when the block ends.
    """

    _deferrer: _Deferrer | None = None
    """None if there is nothing to do: off the main thread, or if an outer block is deferring."""
    _outermost = False

    def __enter__(self) -> Self:
        if threading.current_thread() is threading.main_thread():
            handlers = _handlers()
            match list(handlers.values()):
                case [*_, _Deferrer(interruptible=True) as deferrer]:
                    deferrer.interruptible, self._deferrer = False, deferrer
                case [*_, last] if not isinstance(last, _Deferrer):
                    self._deferrer, self._outermost = _Deferrer(handlers), True
                    for number in reversed(handlers):
                        signal.signal(number, self._deferrer)
        return self

    def __exit__(self, *_: object) -> None:
        if deferrer := self._deferrer:
            if self._outermost:
                deferrer.uninstall()
            deferrer.interruptible = True
            deferrer.raise_pending()

    @property
    def interruption(self) -> BaseException | None:
        """The deferred exception that the end of the block will raise, if there is one."""
        return self._deferrer.pending if self._deferrer else None

    def interruptibly(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """Call a function inside the block, but let Ctrl-C stop that call at any point."""
        if not (deferrer := self._deferrer):
            return function(*arguments)
        try:
            deferrer.interruptible = True
            deferrer.raise_pending()
            return function(*arguments)
        finally:
            deferrer.interruptible = False


def _after_fork() -> None:
    """Restore the signal handlers in a forked child, which lacks the thread that would do so."""
    for deferrer in _handlers().values():
        if isinstance(deferrer, _Deferrer) and deferrer.thread != threading.get_ident():
            deferrer.uninstall()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
