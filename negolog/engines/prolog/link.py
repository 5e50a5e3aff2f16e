"""Exchanges requests and replies with SWI-Prolog, as text, through its C interface.

pyswip only finds and starts the library. Its term conversion loses big integers and nested terms,
and its queries cannot nest, so neither is used.
"""

import atexit
import ctypes
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes import CFUNCTYPE, POINTER, PYFUNCTYPE, byref, c_char_p, c_int, c_size_t, c_void_p
from typing import Any

from negolog.errors import SetupError
from negolog.files import resource

_MISSING = """this needs SWI-Prolog 9 or later, which could not be started. Install it with:
  Debian or Ubuntu:  sudo apt install swi-prolog-nox
  macOS:             brew install swi-prolog
  Windows:           winget install SWI-Prolog.SWI-Prolog"""

_OLDEST_VERSION = 90000
_CONVERT_TEXT, _UTF8 = 0x3, 0x100000
_QUIET = 0x4 | 0x8  # PL_Q_NODEBUG and PL_Q_CATCH_EXCEPTION
_PULSE_SECONDS = 0.05
_SYNCHRONOUS, _NO_FRAME = 0x4, 0x8


class _SignalAction(ctypes.Structure):
    _fields_ = (
        ("function", c_void_p),
        ("predicate", c_void_p),
        ("flags", c_int),
        ("reserved", c_void_p * 2),
    )


class _SignalStack(ctypes.Structure):
    """A snapshot of this thread's alternate signal stack (`sigaltstack`), to restore later.

    Each new Prolog engine installs its own signal stack for the thread, and later frees that stack
    without uninstalling it. The next Ctrl-C would then overwrite whatever has reused the memory.
    """

    _middle = (("flags", c_int), ("size", c_size_t))
    _fields_ = (("start", c_void_p), *(_middle if sys.platform == "linux" else _middle[::-1]))
    _swap = ctypes.PyDLL(None).sigaltstack if os.name == "posix" else lambda *_: 0

    def __init__(self) -> None:
        _SignalStack._swap(None, byref(self))
        self.size: int = self.size or 2**17  # macOS wants a size even for no stack.

    def restore(self) -> None:
        _SignalStack._swap(byref(self), None)


class _PulseTimer:
    """A background thread that calls `send_pulse(thread, engine)` for each running query.

    It does so many times a second. On each such pulse, Prolog asks Python whether the query may go
    on, which is how time limits and Ctrl-C reach a query.
    """

    def __init__(self, send_pulse: Callable[[int, int], None]) -> None:
        self._send_pulse = send_pulse
        self._start()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._start)

    def _start(self) -> None:
        self._engines: dict[int, int] = {}
        self._lock, self._active = threading.Lock(), threading.Event()
        threading.Thread(target=self._run, name="negolog-prolog", daemon=True).start()

    def watch(self, engine: int) -> int:
        """Record the engine that this thread is running, or 0 for none. Returns the last one."""
        thread = threading.get_ident()
        with self._lock:
            before = self._engines.pop(thread, 0)
            if engine:
                self._engines[thread] = engine
                if not self._active.is_set():
                    self._active.set()
        return before

    def _run(self) -> None:
        while self._active.wait():
            time.sleep(_PULSE_SECONDS)
            with self._lock:
                for thread, engine in self._engines.items():
                    self._send_pulse(thread, engine)
                if not self._engines:
                    self._active.clear()


@contextmanager
def _utf8_for_the_c_locale() -> Iterator[None]:
    """Start Prolog with UTF-8 file names in the C locale, as Python does. It would use ASCII."""
    # Without LC_ALL, Python has already put a UTF-8 locale in the environment.
    if (before := os.environ.get("LC_ALL")) not in ("C", "POSIX"):
        yield
        return
    os.environ["LC_ALL"] = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
    try:
        yield
    finally:
        os.environ["LC_ALL"] = before


class Link:
    """SWI-Prolog in this process. Threads query it concurrently, each on its own Prolog engine.

    `respond` implements `bridge:python_text/2`, by which Prolog calls Python. `pulse` implements
    `bridge:python_pulse/0`, and returns whether the calling thread's query may go on.
    """

    def __init__(self, respond: Callable[[str], str], pulse: Callable[[], bool]) -> None:
        try:
            with _utf8_for_the_c_locale():
                from pyswip import core
        except Exception as error:  # pyswip raises a bare Exception, among others.
            raise SetupError(_MISSING) from error
        if core.PL_VERSION < _OLDEST_VERSION:
            raise SetupError(_MISSING)
        # pyswip's clean-up crashes in any thread but the one that started Prolog.
        atexit.unregister(core.cleanupProlog)

        def function(name: str, result: Any, *arguments: Any) -> Any:
            """Bind a C function that returns at once, and so need not release the GIL."""
            return PYFUNCTYPE(result, *arguments)((name, core._lib))

        handle, size = c_void_p, c_size_t
        self._open_frame = function("PL_open_foreign_frame", size)
        self._discard_frame = function("PL_discard_foreign_frame", None, size)
        self._new_terms = function("PL_new_term_refs", size, c_int)
        self._own_engine = function("PL_thread_self", c_int)
        self._unify_text = function("PL_unify_chars", c_int, handle, c_int, size, c_char_p)
        self._get_text = function(
            "PL_get_nchars", c_int, handle, POINTER(size), POINTER(handle), c_int
        )
        self._mark_buffers = function("PL_mark_string_buffers", None, POINTER(size))
        self._release_buffers = function("PL_release_string_buffers_from_mark", None, size)
        self._core = core

        def python_text(request: int, reply: int) -> bool:
            return self._put(reply, respond(self._get(request)))

        set_action = function("PL_sigaction", c_int, c_int, handle, handle)
        raise_in = function("PL_thread_raise", c_int, c_int, c_int)
        # The pulse is a signal internal to Prolog, which handles it between two predicate calls.
        action = _SignalAction(None, core.PL_predicate("pulse", 1, "bridge"), _SYNCHRONOUS)
        pulse_signal = set_action(0, byref(action), None)
        # SIGURG is an operating system signal. Its handler does nothing: it only wakes a thread
        # that is sleeping or waiting, so that the thread sees the pulse.
        alarm = getattr(signal, "SIGURG", None)
        if alarm and signal.getsignal(alarm) == signal.SIG_DFL:
            action = _SignalAction(ctypes.cast(self._own_engine, handle), None, _NO_FRAME)
            set_action(alarm, byref(action), None)
        else:
            alarm = None

        def send_pulse(thread: int, engine: int) -> None:
            raise_in(engine, pulse_signal)
            if alarm:
                signal.pthread_kill(thread, alarm)

        def python_pulse() -> bool:
            if not (may_go_on := pulse()):
                # Prolog is about to abort. A second pulse aborts again, before a catch-all handler
                # can retry the goal.
                raise_in(self._own_engine(), pulse_signal)
            return may_go_on

        self._foreign = (
            CFUNCTYPE(size, handle, handle)(python_text),
            CFUNCTYPE(size)(python_pulse),
        )
        register = function(
            "PL_register_foreign_in_module", c_int, c_char_p, c_char_p, c_int, handle, c_int
        )
        register(b"bridge", b"python_text", 2, self._foreign[0], 0)
        register(b"bridge", b"python_pulse", 0, self._foreign[1], 0)

        if self._own_engine() < 0:
            core.PL_thread_attach_engine(None)
        self._call(core.PL_predicate("load_files", 1, "user"), str(resource("prolog", "bridge.pl")))
        self._serve = core.PL_predicate("serve", 2, "bridge")
        self._serve_nested = core.PL_predicate("serve_nested", 2, "bridge")
        # Each new engine copies the first engine's state, including its streams and source module,
        # without a lock. So detach the first engine, and never run it again.
        function("PL_set_engine", c_int, handle, handle)(None, None)
        self._pulse_timer = _PulseTimer(send_pulse)

    def exchange(self, request: str) -> str:
        """Prolog's reply to a request, or the empty string if the query was aborted."""
        core, signal_stack = self._core, _SignalStack()
        # An engine cannot move between threads, and would outlive a worker thread. So a worker gets
        # a new engine for each request, which is destroyed below.
        new = (engine := self._own_engine()) < 0
        if new and (engine := core.PL_thread_attach_engine(None)) < 0:
            raise SetupError("SWI-Prolog cannot run in this thread. Use the main thread.")
        outer, reply = self._pulse_timer.watch(engine), ""
        try:
            if new:
                self._call(self._serve_nested, "first([],prepare_engine)")
            reply = self._call(self._serve_nested if outer else self._serve, request)
        finally:
            self._pulse_timer.watch(outer)
            signal_stack.restore()
            # The main thread keeps its engine, except after an abort: an abort in the middle of
            # tabling can leave a table incomplete for good.
            is_main = threading.current_thread() is threading.main_thread()
            if (not outer and not reply) if is_main else new:
                core._lib.PL_thread_destroy_engine()
        return reply

    def _call(self, predicate: int, request: str) -> str:
        core = self._core
        frame = self._open_frame()
        try:
            arguments = self._new_terms(2)
            self._put(arguments, request)
            replied = core.PL_call_predicate(None, _QUIET, predicate, arguments)
            return self._get(arguments + 1) if replied else ""
        finally:
            self._discard_frame(frame)

    def _put(self, term: int, text: str) -> bool:
        data = text.encode()
        return bool(self._unify_text(term, self._core.PL_STRING | _UTF8, len(data), data))

    def _get(self, term: int) -> str:
        mark, length, address = c_size_t(), c_size_t(), c_void_p()
        self._mark_buffers(byref(mark))
        self._get_text(term, byref(length), byref(address), _CONVERT_TEXT | _UTF8)
        data = ctypes.string_at(address, length.value)
        self._release_buffers(mark)
        return data.decode()
