"""The processor time that `solving_seconds` limits, so that a busy machine changes no result.

A long search runs in a thread of clingo's, whose own clock cannot be read. It is charged the time
of the process, shared equally among the searches in progress, and never more than has elapsed.
"""

import os
import sys
import threading
import time
from collections.abc import Callable

_STEP = 0.05
"""Waiting in short steps lets Python see Ctrl-C."""


class _Searched(threading.local):
    seconds = 0.0


_searched = _Searched()
_waiting: set[int] = set()


def processor_time() -> float:
    """The seconds that this thread has used, with those of the searches that it waited for."""
    return time.thread_time() + _searched.seconds


def wait_for_search(is_ready: Callable[[float], bool], seconds: float) -> bool:
    """Wait for a search, and say whether it finished within `seconds` of processor time.

    `is_ready(timeout)` blocks until the search is ready or the timeout passes.
    """
    thread, start, mark = threading.get_ident(), time.monotonic(), time.process_time()
    ready, share, used = False, 0.0, 0.0
    try:
        _waiting.add(thread)
        while not ready and used <= seconds:
            ready = is_ready(min(_STEP, seconds))
            before, mark = mark, time.process_time()
            share += (mark - before) / len(_waiting)
            used = min(share, time.monotonic() - start)
    finally:
        _waiting.discard(thread)
    _searched.seconds += used
    return ready


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_waiting.clear)
