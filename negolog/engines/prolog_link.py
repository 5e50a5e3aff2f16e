"""The link to SWI-Prolog's C interface: text in and text out, in both directions.

pyswip finds and starts the library. Its conversion of terms and its queries are not used: they
lose big integers and nested terms, and do not nest.
"""

import atexit
import ctypes
import os
import threading
import time
from collections.abc import Callable, Generator
from ctypes import CFUNCTYPE, POINTER, PYFUNCTYPE, byref, c_char_p, c_int, c_size_t, c_void_p
from typing import Any

from negolog.errors import SetupError
from negolog.files import resource

_MISSING = """this needs SWI-Prolog 9, which could not be started. Install it with:
  Debian or Ubuntu:  sudo apt install swi-prolog-nox
  macOS:             brew install swi-prolog
  Windows:           winget install SWI-Prolog.SWI-Prolog"""

_OLDEST_VERSION = 90000
_CONVERT_TEXT, _UTF8 = 0x3, 0x100000
_PULSE_SECONDS = 0.05
_SYNCHRONOUS = 0x4


class _SignalAction(ctypes.Structure):
    _fields_ = (
        ("function", c_void_p),
        ("predicate", c_void_p),
        ("flags", c_int),
        ("reserved", c_void_p * 2),
    )


class _Pacemaker:
    """Makes a running query take its pulse, by a signal that exists only inside Prolog."""

    def __init__(self, signal: Callable[[int], object]) -> None:
        self._signal = signal
        self._start()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._start)

    def _start(self) -> None:
        self._engine = 0
        self._lock, self._wanted = threading.Lock(), threading.Event()
        threading.Thread(target=self._run, name="negolog-prolog", daemon=True).start()

    def watch(self, engine: int) -> int:
        """Signal this engine from now on, or none for 0. Returns the one watched before."""
        with self._lock:
            before, self._engine = self._engine, engine
            if engine and not self._wanted.is_set():
                self._wanted.set()
        return before

    def _run(self) -> None:
        while self._wanted.wait():
            time.sleep(_PULSE_SECONDS)
            with self._lock:
                if self._engine:
                    self._signal(self._engine)
                else:
                    self._wanted.clear()


class Link:
    """SWI-Prolog in this process. Any thread may use it, though only one at a time.

    `respond` answers `bridge:python_text/2`. `pulse` is resumed by `bridge:python_pulse/0`, and
    yields whether the query may go on.
    """

    def __init__(self, respond: Callable[[str], str], pulse: Generator[bool, None, None]) -> None:
        try:
            from pyswip import core
        except Exception as error:  # pyswip raises a bare Exception, among others.
            raise SetupError(_MISSING) from error
        if core.PL_VERSION < _OLDEST_VERSION:
            raise SetupError(_MISSING)
        # Its clean-up crashes in any thread but the one that started Prolog.
        atexit.unregister(core.cleanupProlog)

        def function(name: str, result: Any, *arguments: Any) -> Any:
            """A C function that is over at once, and so keeps Python's global lock."""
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
        self._last_thread = threading.get_ident()

        def python_text(request: int, reply: int) -> bool:
            return self._put(reply, respond(self._get(request)))

        self._foreign = (
            CFUNCTYPE(size, handle, handle)(python_text),
            CFUNCTYPE(size)(pulse.__next__),
        )
        register = function(
            "PL_register_foreign_in_module", c_int, c_char_p, c_char_p, c_int, handle, c_int
        )
        register(b"bridge", b"python_text", 2, self._foreign[0], 0)
        register(b"bridge", b"python_pulse", 0, self._foreign[1], 0)

        self._predicate = core.PL_predicate("load_files", 1, "user")
        if self._own_engine() < 0:
            core.PL_thread_attach_engine(None)
        self._call(str(resource("prolog", "bridge.pl")))
        self._predicate = core.PL_predicate("serve", 2, "bridge")

        action = _SignalAction(None, core.PL_predicate("pulse", 1, "bridge"), _SYNCHRONOUS)
        signal = function("PL_sigaction", c_int, c_int, handle, handle)(0, byref(action), None)
        raise_in = function("PL_thread_raise", c_int, c_int, c_int)
        self._pacemaker = _Pacemaker(lambda engine: raise_in(engine, signal))

    def exchange(self, request: str) -> str:
        """Prolog's reply to a request, or the empty string if it was stopped."""
        core, thread = self._core, threading.get_ident()
        # An engine cannot move between threads. One made here would outlive a worker thread.
        new = (engine := self._own_engine()) < 0
        if new and (engine := core.PL_thread_attach_engine(None)) < 0:
            raise SetupError("SWI-Prolog cannot run in this thread. Use the main thread.")
        outer = self._pacemaker.watch(engine)
        try:
            if new or thread != self._last_thread:
                self._last_thread = thread
                self._call("first([],abolish_private_tables)")  # Another may have outdated them.
            return self._call(request)
        finally:
            self._pacemaker.watch(outer)
            if new and thread != threading.main_thread().ident:
                core._lib.PL_thread_destroy_engine()

    def _call(self, request: str) -> str:
        core = self._core
        frame = self._open_frame()
        try:
            arguments = self._new_terms(2)
            self._put(arguments, request)
            flags = core.PL_Q_NODEBUG | core.PL_Q_CATCH_EXCEPTION
            replied = core.PL_call_predicate(None, flags, self._predicate, arguments)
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
