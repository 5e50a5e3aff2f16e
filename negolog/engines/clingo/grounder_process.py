"""The main loop of a child process that grounds. `grounder_pool.py` is the parent's end.

A request is a line of JSON on standard input. The reply, on standard output, is the ground program
as clingo writes it, and then a JSON object between two NULs, which no program contains.
"""

import json
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from queue import SimpleQueue
from typing import Any

import clingo

from negolog.engines.clingo.grounder import ground

_OWN_MEGABYTES = 100
"""What Python, clingo and the threads take before any rule is read."""
_HANDLED_BY_CLINGO = {"SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR1", "SIGUSR2", "SIGXCPU"}


def serve() -> None:
    """Answer requests until the parent closes the pipe or dies."""
    sys.setrecursionlimit(10_000)
    threading.stack_size(2**20)
    requests: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    while True:
        request = json.loads(requests.get())
        job = _Job(request)
        with _time_limit(request["seconds"]), _memory_limit(request["megabytes"]):
            # Only as an application can clingo write a program anywhere but to a named file.
            clingo.clingo_main(job, ["--mode=gringo", "--warn=none"])
        _reply(job.answer)


class _Job(clingo.Application):
    """One request, and the answer to it."""

    def __init__(self, request: dict[str, Any]) -> None:
        self.request = request
        self.messages: list[str] = []
        self.answer: dict[str, Any] = {"crashed": True}

    def main(self, control: clingo.Control, files: Sequence[str]) -> None:
        # clingo's handler flushes its output, and hangs if the signal came during a write.
        for name in _HANDLED_BY_CLINGO & signal.Signals.__members__.keys():
            signal.signal(signal.Signals[name], signal.SIG_DFL)
        try:
            self.answer = ground(self.request, control, self.messages)
        except MemoryError:
            self.answer = {"limit": "grounding_megabytes"}

    def logger(self, code: clingo.MessageCode, message: str) -> None:
        self.messages.append(message)


def _listen(requests: "SimpleQueue[bytes]") -> None:
    """Queue requests. Exit when the parent ends and the pipe closes, even in mid-grounding."""
    try:
        with os.fdopen(0, "rb") as pipe:
            for line in pipe:
                requests.put(line)
    finally:
        os._exit(0)


def _reply(answer: dict[str, Any]) -> None:
    sys.stdout.buffer.write(b"\0" + json.dumps(answer).encode() + b"\0")
    sys.stdout.buffer.flush()


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """End the process if the block uses up its processor time."""
    deadline, done = time.process_time() + seconds, threading.Event()

    def watch() -> None:
        while not done.wait(0.05):
            if time.process_time() > deadline:
                try:
                    _reply({"limit": "grounding_seconds"})
                finally:
                    os._exit(0)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


@contextmanager
def _memory_limit(megabytes: float) -> Iterator[None]:
    """Make allocations fail past the limit. Only Linux enforces one."""
    if sys.platform == "linux":
        import resource

        before = _, most = resource.getrlimit(resource.RLIMIT_AS)
        wanted = int((megabytes + _OWN_MEGABYTES) * 2**20)
        resource.setrlimit(resource.RLIMIT_AS, (wanted if most < 0 else min(wanted, most), most))
        yield
        resource.setrlimit(resource.RLIMIT_AS, before)
    else:
        yield
