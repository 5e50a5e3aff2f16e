"""Holding back Python's cycle collector while a large structure is built."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_LARGE_BATCH = 200_000
"""A number of new objects. Python's own is at most 2,000."""


@contextmanager
def collector_paused() -> Iterator[None]:
    """Pause the collector, which would otherwise scan the new, live objects again and again."""
    was_enabled = gc.isenabled()
    try:
        gc.disable()
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def collector_slowed() -> Iterator[None]:
    """Collect in large batches. This suits work that may be too long to go without collecting."""
    before = batch, *older = gc.get_threshold()
    is_slow_already = not 0 < batch < _LARGE_BATCH
    try:
        if not is_slow_already:
            gc.set_threshold(_LARGE_BATCH, *older)
        yield
    finally:
        if not is_slow_already:
            gc.set_threshold(*before)
