"""Running scripts in processes of their own, and watching what those start."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

ROOT = Path(__file__).parents[2]
PATIENCE = 300
"""Seconds to wait for what must happen. It ends a test that hangs, and checks no speed."""

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals, fork or resource limits")


@contextmanager
def started(script, *arguments, **environment):
    """A script in progress, in the project's folder. It is killed at the end of the block."""
    with subprocess.Popen(
        [sys.executable, "-c", script, *map(str, arguments)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        cwd=ROOT,
        env=os.environ | environment,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def printed(script, *arguments, **environment):
    """The lines that a script prints. It must end well."""
    with started(script, *arguments, **environment) as process:
        output, _ = process.communicate(timeout=PATIENCE)
    assert process.returncode == 0
    return output.splitlines()


def eventually(condition):
    """The first true value of a function."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


def descendants(pid=None, where=bool):
    return running(psutil.Process(pid).children(recursive=True), where)


def running(processes, where=bool):
    """The processes that run and pass a test. Any of them may end while it is being looked at."""
    found = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE and where(process):
                found.append(process)
    return found


def kill(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def all_end(processes):
    """Wait for these processes to end, and leave none behind if they do not."""
    try:
        return eventually(lambda: not running(processes))
    finally:
        kill(processes)
