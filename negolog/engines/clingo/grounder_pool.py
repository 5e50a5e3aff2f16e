"""The child processes that ground: one for each request in progress, and a few kept for the next.

clingo's grounder cannot be interrupted, and a few inputs crash it, so it never runs in the user's
process. A child is used again only after a whole, good reply. Everything passes through pipes, so
a full disk changes nothing and no file can be left behind.
"""

import atexit
import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from negolog.engines.children import reap, start_python

_START = "from negolog.engines.clingo.grounder_process import serve; serve()"
_MOST_IDLE = max(4, os.cpu_count() or 1)
_RETIRE_AFTER_BYTES = 20_000_000
"""clingo never frees a symbol, so a child that has written this much is replaced."""


class _Child:
    """The parent's end of a process that runs `grounder_process.serve`."""

    def __init__(self) -> None:
        self.written = 0
        self.process = start_python(
            ["-P", "-c", _START], _environment(), bufsize=0, stderr=subprocess.DEVNULL
        )
        assert self.process.stdin and self.process.stdout
        self.requests, self.replies = self.process.stdin, self.process.stdout

    def ask(self, request: dict[str, Any]) -> dict[str, Any]:
        unsent = memoryview(json.dumps(request).encode() + b"\n")
        with suppress(OSError):  # A death shows when the reply is read.
            while unsent:
                unsent = unsent[self.requests.write(unsent) :]
        received, marks = bytearray(), 0
        while marks < 2:
            if not (block := self.replies.read(2**16)):
                return {}
            received += block
            marks += block.count(0)
            if len(received) > request["megabytes"] * 2**20:
                return {"limit": "grounding_megabytes"}
        self.written += len(received)
        program, answer, _ = received.split(b"\0", 2)
        return json.loads(answer) or {"aspif": program.decode()}

    def disconnect(self) -> None:
        self.requests.close()
        self.replies.close()


def _environment() -> dict[str, str]:
    """The child's environment, in which it imports the same copy of negolog as this process."""
    folders = [str(folder) for folder in sys.path if folder]
    if (home := str(Path(__file__).parents[3])) not in folders:
        folders.insert(0, home)
    return os.environ | {
        "PYTHONPATH": os.pathsep.join(folders),
        "PYTHONUNBUFFERED": "",  # clingo would make a system call for every number.
        "MALLOC_ARENA_MAX": "1",  # Each thread would take 64 MB of the memory limit.
    }


_lock = threading.RLock()
"""Held while a child starts, and during a fork, so that a fork knows every pipe that it copies."""
_children: set[_Child] = set()
_idle: list[_Child] = []


def start_grounder() -> None:
    """Have a child ready, so that it loads clingo while this process does something else."""
    with _lock:
        for child in [child for child in _idle if child.process.poll() is not None]:
            _idle.remove(child)
            _stop(child)
        if not _idle:
            _children.add(child := _Child())
            _idle.append(child)


def ask(request: dict[str, Any]) -> dict[str, Any]:
    """Put a request to `grounder.ground`, within its "seconds" and "megabytes".

    The reply has the "aspif" of the program, or the name of the "limit" that was reached, or what
    that function reported. It has none of them if the child crashed.
    """
    with _lock:
        start_grounder()
        child = _idle.pop()
    reply: dict[str, Any] = {}
    try:
        reply = child.ask(request)
    finally:
        if "aspif" in reply and child.written < _RETIRE_AFTER_BYTES and len(_idle) < _MOST_IDLE:
            _idle.append(child)
        else:
            _stop(child)
    return reply


def _stop(child: _Child) -> None:
    child.process.kill()
    reap(child.process)
    with _lock:
        child.disconnect()
        _children.discard(child)


@atexit.register
def _stop_all() -> None:
    for child in list(_children):
        _stop(child)


def _disown() -> None:
    """In a fork, close the pipes to the parent's grounders, which exit only when all are closed."""
    for child in _children:
        child.disconnect()
        child.process.returncode = 0  # It is not ours to wait for.
    _children.clear()
    _idle.clear()
    _lock.release()


if sys.platform != "win32":
    os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_disown)
