"""Keeping Ctrl-C out of the code that it would leave half done.

Python raises `KeyboardInterrupt` between any two instructions. Inside a call from C it would be
swallowed, and between two calls to C it would leave a Prolog frame open. The same goes for
the other signals whose handlers commonly raise an exception, so "Ctrl-C" stands for them all.
"""

# `signal` makes an enum of each result, which would double the cost of a short query.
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


class _Gate:
    """A signal handler that keeps what the real ones raise, and lets it through only if open."""

    def __init__(self, handlers: dict[int, Handler]) -> None:
        self.handlers, self.thread = handlers, threading.get_ident()
        self.raised: BaseException | None = None
        self.open = False

    def __call__(self, number: int, frame: FrameType | None) -> None:
        try:
            self.handlers[number](number, frame)
        except BaseException as interruption:
            self.raised = interruption
        if self.open:
            self.release()

    def release(self) -> None:
        """Raise what was kept, if anything. The gate shuts, so that clean-up is left in peace."""
        if self.raised:
            self.open = False
            raise self.raised

    def remove(self) -> None:
        for number, handler in self.handlers.items():
            signal.signal(number, handler)


def _handlers() -> dict[int, Handler]:
    return {number: found for number in _SIGNALS if callable(found := signal.getsignal(number))}


class Uninterrupted:
    """A block that runs to its end, queries and all. A Ctrl-C during it is raised after it."""

    _gate: _Gate | None = None
    """None where Ctrl-C does not concern this block: in a thread, or inside another block."""
    _outermost = False

    def __enter__(self) -> Self:
        if threading.current_thread() is threading.main_thread():
            handlers = _handlers()
            match list(handlers.values()):
                case [*_, _Gate(open=True) as gate]:
                    gate.open, self._gate = False, gate
                case [*_, last] if not isinstance(last, _Gate):
                    self._gate, self._outermost = _Gate(handlers), True
                    for number in reversed(handlers):
                        signal.signal(number, self._gate)
        return self

    def __exit__(self, *_: object) -> None:
        if gate := self._gate:
            if self._outermost:
                gate.remove()
            gate.open = True
            gate.release()

    @property
    def interruption(self) -> BaseException | None:
        """What the end of the block will raise."""
        return self._gate.raised if self._gate else None

    def interruptibly(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """Call a function that Ctrl-C may stop at any point."""
        if not (gate := self._gate):
            return function(*arguments)
        try:
            gate.open = True
            gate.release()
            return function(*arguments)
        finally:
            gate.open = False


def _after_fork() -> None:
    """The thread that would have put the real handlers back does not exist in the child."""
    for gate in _handlers().values():
        if isinstance(gate, _Gate) and gate.thread != threading.get_ident():
            gate.remove()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
