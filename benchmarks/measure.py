"""Timing and printing that all benchmarks share. Times are processor time unless they say not."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple


class Cost(NamedTuple):
    """What a whole process used, its children included, and what it printed."""

    seconds: float
    megabytes: float
    output: str


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The least processor time that `work` takes in this process."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def process(command: Sequence[str], timeout: int = 60) -> Cost | None:
    """Run a command to its end; None if it uses `timeout` seconds of processor time first."""
    limited = ["sh", "-c", f'ulimit -t {timeout}; exec "$@"', "sh", *map(str, command)]
    with subprocess.Popen(limited, stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    used = usage.ru_utime + usage.ru_stime
    if child.returncode != 0 and used > 0.8 * timeout:
        return None
    if child.returncode not in (0, 10, 20, 30):  # clingo's statuses for its answers
        raise RuntimeError(f"{command[:4]} ended with status {child.returncode}")
    return Cost(used, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), output)


def report(what: str, figure: str, target: str = "", met: bool | None = None) -> None:
    """Print one figure and, if it has a target, whether that is met."""
    verdict = "" if met is None else f"  [target {target}: {'met' if met else 'MISSED'}]"
    print(f"  {what}: {figure}{verdict}", flush=True)
