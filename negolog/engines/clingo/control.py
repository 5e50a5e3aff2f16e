"""One clingo solver, driven through clingo's C interface.

clingo's Python classes run Python code inside the engine, on every solve and when they are freed.
An exception that lands there, as Ctrl-C's does, ends the process or is lost. Here the engine never
calls Python, so an exception can only land between two calls.
"""

import os
import sys
import threading
import weakref
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from clingo import _internal

from negolog.engines.clock import wait_for_search
from negolog.errors import LimitError, NegologError
from negolog.limits import Limits

_ffi: Any = vars(_internal)["_ffi"]
_lib: Any = vars(_internal)["_lib"]

_QUICK_CONFLICTS = 200

Statement = tuple[Any, ...]
"""A function of clingo's backend, and its arguments."""

Costs = Sequence[Sequence[tuple[int, int]]]
"""Sums of (literal, weight) to minimise, the most important first."""

EXTERNAL_VALUES: dict[bool | None, int] = {
    None: _lib.clingo_external_type_free,
    True: _lib.clingo_external_type_true,
    False: _lib.clingo_external_type_false,
}
RELEASED: int = _lib.clingo_external_type_release


def rule(head: Sequence[int], body: Sequence[int]) -> Statement:
    """A rule, or with no head a constraint."""
    return _lib.clingo_backend_rule, False, tuple(head), len(head), tuple(body), len(body)


def external(atom: int, value: int) -> Statement:
    """Declare an atom external, or give one a new value."""
    return _lib.clingo_backend_external, atom, value


def minimizing(costs: Costs) -> list[Statement]:
    """A `#minimize` statement for each sum."""
    return [
        (_lib.clingo_backend_minimize, -rank, list(level), len(level))
        for rank, level in enumerate(costs)
    ]


def avoidance(literal: int, level: int, condition: int) -> Statement:
    """A heuristic: while `condition` holds, try the literal as false, higher levels first."""
    kind = _lib.clingo_heuristic_type_false if literal > 0 else _lib.clingo_heuristic_type_true
    return _lib.clingo_backend_heuristic, abs(literal), kind, level, level, (condition,), 1


class Control:
    """A ground program in clingo. After an exception, nothing is known of its state."""

    def __init__(self, aspif: bytes, options: Sequence[str]) -> None:
        self.in_use = False
        """Whether a `Solver` has begun an operation on it and not finished."""
        self.abandoned = False
        """Whether this is a forked copy of a control that was in use during the fork."""
        self.complete = False
        """Whether the last search found all the models that it was asked for."""
        self.core: list[int] | None = None
        """If the last search found no model, its unsatisfiable core of assumptions."""
        self._handle: Any = None
        self._held: frozenset[int] = frozenset()
        self._settings: dict[bytes, bytes] = {}
        self._minimizing = False
        arguments = [_ffi.new("char[]", option.encode()) for option in options]
        new = partial(_lib.clingo_control_new, arguments, len(arguments), _ffi.NULL, _ffi.NULL, 20)
        with no_fork():
            self._control = _ffi.gc(_out("clingo_control_t**", new), _lib.clingo_control_free)
            _controls.add(weakref.ref(self, _controls.discard))
            _check(_lib.clingo_control_set_enable_cleanup(self._control, False))
            _check(_lib.clingo_control_add(self._control, b"base", _ffi.NULL, 0, aspif))
            self._backend = _out("clingo_backend_t**", _lib.clingo_control_backend, self._control)

    def new_atom(self) -> int:
        """A number above that of every atom so far."""
        return int(_out("clingo_atom_t*", _lib.clingo_backend_add_atom, self._backend, _ffi.NULL))

    def add(self, statements: Iterable[Statement]) -> None:
        """Extend the program."""
        with no_fork():
            _check(_lib.clingo_backend_begin(self._backend))
            for function, *arguments in statements:
                _check(function(self._backend, *arguments))
            _check(_lib.clingo_backend_end(self._backend))

    def hold(self, atoms: frozenset[int]) -> None:
        """Make these externals true, and reset to false the others that the last call made true."""
        if atoms is not self._held and (changed := atoms ^ self._held):
            self.add(external(atom, EXTERNAL_VALUES[atom in atoms]) for atom in sorted(changed))
        self._held = atoms

    def minimize(self, costs: Costs) -> None:
        """Replace the costs of the last call."""
        if self._minimizing:
            _check(_lib.clingo_control_remove_minimize(self._control))
        self._minimizing = bool(costs)
        if costs:
            self.add(minimizing(costs))

    def search(
        self, given: list[int], watch: list[int], most: int, limits: Limits | None
    ) -> Iterator[set[int]]:
        """Yield the true `watch` literals of up to `most` models (0 for all), or of the optimum.

        Without `limits` it gives up after a few conflicts, and so needs no thread of its own.
        """
        self._configure(b"solve.models", most)
        self._configure(b"solve.solve_limit", "umax" if limits else _QUICK_CONFLICTS)
        mode = _lib.clingo_solve_mode_async if limits else 0
        if not (limits and self._minimizing):
            mode |= _lib.clingo_solve_mode_yield
        count = 0
        try:
            handle = self._start(mode, given)
            while model := _next_model(handle, limits):
                count += 1
                if not self._minimizing:
                    yield _true(model, watch)
                    if self.abandoned:
                        raise NegologError("this iterator was begun before a fork. Ask again.")
        except GeneratorExit:
            raise  # Python would drop a Ctrl-C that came during a call here. Freeing stops it too.
        except BaseException:
            if self._handle is not None and not self.abandoned:
                _ffi.release(self._handle)
            raise
        result = _out("clingo_solve_result_bitset_t*", _lib.clingo_solve_handle_get, handle)
        self.complete = bool(result & _lib.clingo_solve_result_exhausted) or count == most > 0
        self.core = _core(handle) if result & _lib.clingo_solve_result_unsatisfiable else None
        if self._minimizing and self.complete and self.core is None:
            yield _true(_out("clingo_model_t**", _lib.clingo_solve_handle_last, handle), watch)
        _ffi.release(handle)

    def _start(self, mode: int, given: list[int]) -> Any:
        """A search's handle. Releasing or freeing it stops the search."""
        opened = _ffi.new("clingo_solve_handle_t**")
        solve = partial(_lib.clingo_control_solve, self._control, mode, given, len(given))
        try:
            with no_fork():
                _check(solve(_ffi.NULL, _ffi.NULL, opened))
        finally:
            self._handle = _ffi.gc(opened[0], _lib.clingo_solve_handle_close)
        return self._handle

    def _configure(self, name: bytes, value: int | str) -> None:
        if self._settings.get(name) != (text := str(value).encode()):
            tree = _out(
                "clingo_configuration_t**", _lib.clingo_control_configuration, self._control
            )
            root = _out("clingo_id_t*", _lib.clingo_configuration_root, tree)
            key = _out("clingo_id_t*", _lib.clingo_configuration_map_at, tree, root, name)
            _check(_lib.clingo_configuration_value_set(tree, key, text))
            self._settings[name] = text


def _next_model(handle: Any, limits: Limits | None) -> Any:
    def is_ready(seconds: float) -> bool:
        ready = _ffi.new("bool*")
        _lib.clingo_solve_handle_wait(handle, seconds, ready)
        return bool(ready[0])

    _check(_lib.clingo_solve_handle_resume(handle))
    if limits and not wait_for_search(is_ready, limits.solving_seconds):
        raise LimitError(
            f"the search took over {limits.solving_seconds:g} seconds, so the answer is unknown. "
            + limits.way_out("solving_seconds")
        )
    return _out("clingo_model_t**", _lib.clingo_solve_handle_model, handle)


def _true(model: Any, watch: list[int]) -> set[int]:
    is_true, answer = _lib.clingo_model_is_true, _ffi.new("bool*")
    return {on for on in watch if (is_true(model, on, answer) or _check(False)) and answer[0]}


def _core(handle: Any) -> list[int]:
    literals = _ffi.new("clingo_literal_t**")
    size = _out("size_t*", _lib.clingo_solve_handle_core, handle, literals)
    return list(literals[0][0:size]) if size else []


def _out(pointer_type: str, function: Any, *arguments: Any) -> Any:
    """Call a function whose last parameter receives its result."""
    result = _ffi.new(pointer_type)
    _check(function(*arguments, result))
    return result[0]


def _check(succeeded: bool) -> bool:
    if not succeeded:
        is_memory = _lib.clingo_error_code() == _lib.clingo_error_bad_alloc
        message = _ffi.string(_lib.clingo_error_message()).decode()
        raise MemoryError(message) if is_memory else RuntimeError(message)
    return succeeded


_controls: set[weakref.ref[Control]] = set()
_fork_locks = [threading.RLock() for _ in range(64)]
"""The locks behind `no_fork`. A fork takes all; there are many so that threads seldom share."""


def no_fork() -> "threading.RLock":
    """A lock that delays forks, for calls into clingo whose global locks a fork would copy held."""
    return _fork_locks[threading.get_native_id() % len(_fork_locks)]


def _abandon() -> None:
    """In a forked child, keep from freeing the controls that other threads were using."""
    for reference in list(_controls):
        if (control := reference()) and control.in_use:
            control.abandoned = True
            for pointer in filter(None, (control._control, control._handle)):
                _ffi.gc(pointer, None)


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_abandon)
    for _fork_lock in _fork_locks:
        os.register_at_fork(
            before=_fork_lock.acquire,
            after_in_parent=_fork_lock.release,
            after_in_child=_fork_lock.release,
        )
