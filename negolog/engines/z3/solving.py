"""One Z3 solver, with checks that the machine's load cannot change and that Ctrl-C can stop.

No check has a timeout. A quick one runs at once, under a bound on Z3's own count of steps. A longer
one runs in a thread, so that Python sees signals and can interrupt it.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import cache
from typing import Any

import z3

from negolog.engines.clock import wait_for_search
from negolog.engines.deadline import Deadline
from negolog.engines.z3.text import read_value
from negolog.errors import LimitError

_QUICK_STEPS = 100_000
_NO_TIMEOUT = 2**32 - 1
_SORTS = {"B": z3.Bool, "I": z3.Int, "R": z3.Real}
_threads = threading.local()


class Z3Solver:
    """A solver in a context of its own, so that a program's other uses of Z3 stay apart from it."""

    def __init__(self) -> None:
        self._idle = vars(_threads).setdefault("contexts", [])
        self._context = self._idle.pop() if self._idle else z3.Context()
        self._constants: dict[str, Any] = {}
        self._solver = z3.SimpleSolver(self._context)
        self._solver.set(ctrl_c=False, timeout=_NO_TIMEOUT, rlimit=_QUICK_STEPS)

    def close(self) -> None:
        """Hand the context on to the next solver, as making one takes longer than most checks."""
        self._idle.append(self._context)

    def send(self, commands: str) -> None:
        """Add declarations and assertions in SMT-LIB."""
        self._solver.from_string(commands)

    def push(self) -> None:
        """Open a scope."""
        self._solver.push()

    def pop(self) -> None:
        """Drop the assertions of the latest scope."""
        self._solver.pop()

    def is_satisfiable(self, assumption: str, deadline: Deadline) -> bool:
        """Whether there is a model in which a Boolean constant holds."""
        deadline.check()
        assumed = z3.Bool(assumption, self._context)
        answer = self._solver.check(assumed)
        if answer == z3.unknown:
            self._solver.set(rlimit=0)
            answer = self._patiently(assumed, deadline)
            self._solver.set(rlimit=_QUICK_STEPS)
        if answer == z3.unknown:
            raise LimitError("the arithmetic of these rules is more than the solver can decide.")
        return bool(answer == z3.sat)

    def _patiently(self, assumed: Any, deadline: Deadline) -> Any:
        answer: Future[Any] = Future()

        def check() -> None:
            try:
                answer.set_result(self._solver.check(assumed))
            except z3.Z3Exception:
                answer.set_result(z3.unknown)

        def is_ready(seconds: float) -> bool:
            return bool(wait([answer], seconds).done)

        threading.Thread(target=check, daemon=True).start()
        try:
            while not wait_for_search(is_ready, deadline.check()):
                pass
        finally:
            while not answer.done():  # An interrupt is lost if the check has not yet begun.
                self._context.interrupt()
                is_ready(0.01)
        return answer.result()

    def model(self) -> Callable[[str], Any]:
        """The last model, as a function from the name of a constant to its value.

        A name starts with the initial of its sort. An irrational number is rounded.
        """
        model, context = self._solver.model(), self._context

        @cache
        def value(name: str) -> Any:
            if name not in self._constants:
                self._constants[name] = _SORTS[name[0]](name, context)
            found = model.eval(self._constants[name], model_completion=True)
            text = found.sexpr()
            return read_value(found.approx(20).sexpr() if "root-obj" in text else text)

        return value
