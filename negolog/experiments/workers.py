"""Running trials in worker processes, so that a hang or a crash costs only one row.

An executor never runs a trial itself. Its task, `run_batch`, hands the trial to a spawned process
and supervises it. So no trial can break the executor's pool, whatever the executor.

Pebble and loky are built on `multiprocessing`, which refuses to start a process from a daemon, and
each of Dask's workers is one.
"""

import faulthandler
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Any, NamedTuple

from negolog.engines.children import reap, start_python
from negolog.errors import NegologError
from negolog.experiments.design import Design, Experiment

SLICE = 0.2
"""A batch starts no trial after this many seconds, so that rows are written soon after they end."""
_MAX_AGE_SECONDS = 60
"""A worker is replaced at this age, since clingo never frees a symbol."""
_IDLE_SECONDS = 3
"""A worker that gets no batch for this long is ended, since `dismiss` may never reach it."""
_LOAD_SECONDS = 120
_START = (
    "import sys; sys.path[:] = sys.argv[1:]; from negolog.experiments.workers import serve; serve()"
)
_READY, _END, _TIMEOUT = b"ready\n", b"end\n", b"Timeout"


class Job(NamedTuple):
    """An experiment, pickled for other processes. `token` identifies one run of it."""

    token: str
    design: Design
    experiment: bytes
    timeout: float


class FinishedRows(NamedTuple):
    """The rows of a batch's first trials, as many as were run, and how long they took."""

    lines: list[bytes]
    seconds: float


def run_slice(experiment: Experiment, numbers: Sequence[int], timeout: float) -> Iterator[bytes]:
    """Run trials in this process and yield their rows, until none is left or `SLICE` has passed."""
    start = now = time.monotonic()
    for number in numbers:
        line = experiment.run(number)
        before, now = now, time.monotonic()
        yield line if now - before <= timeout else experiment.design.failure(number, _late(timeout))
        if now - start > SLICE:
            return


def _late(timeout: float) -> str:
    return f"it ran past the timeout of {timeout:g} seconds"


def serve() -> None:
    """A worker's main loop: read a pickled job, then answer lists of trial numbers with rows."""
    requests: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=(os.dup(0), requests), daemon=True).start()
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # What a trial prints must not be mistaken for a row.
    sys.stdout = sys.stderr
    if sys.platform != "win32":
        # If a trial's forked child kept the pipe open, the supervisor would miss this worker dying.
        os.register_at_fork(after_in_child=replies.close)

    def reply(line: bytes) -> None:
        replies.write(line)
        replies.flush()

    with suppress(BrokenPipeError):
        job: Job = requests.get()
        # This watchdog is a thread in C, so it also ends a trial that is stuck outside Python.
        faulthandler.dump_traceback_later(_LOAD_SECONDS, exit=True, file=replies)
        try:
            experiment = pickle.loads(job.experiment)
        except Exception as error:
            return reply(f"{error!r}\n".encode(errors="replace"))
        reply(_READY)
        while True:
            faulthandler.cancel_dump_traceback_later()
            numbers = requests.get()
            faulthandler.dump_traceback_later(job.timeout + SLICE, exit=True, file=replies)
            for line in run_slice(experiment, numbers, job.timeout):
                reply(line)
            reply(_END)


def _listen(descriptor: int, requests: SimpleQueue[Any]) -> None:
    """Queue the supervisor's requests until their pipe closes, then kill this process group.

    The pipe closes however the supervisor ends, so neither the worker nor any process that its
    trials started is left behind.
    """
    try:
        with os.fdopen(descriptor, "rb") as pipe:
            while True:
                requests.put(pickle.load(pipe))
    finally:
        if sys.platform != "win32":
            os.killpg(os.getpid(), signal.SIGKILL)
        os._exit(1)


class _Worker:
    """The supervisor's handle on a process that runs `serve`."""

    def __init__(self, job: Job) -> None:
        self.job, self.started, self.loaded, self.dismissed = job, time.monotonic(), False, False
        environment = {"PYTHONHASHSEED": "0", **os.environ}  # Sets have one order in every worker.
        self.process = start_python(["-c", _START, *map(str, sys.path)], environment)
        assert self.process.stdin and self.process.stdout
        self.requests, self.replies = self.process.stdin, self.process.stdout

    def run(self, numbers: Sequence[int]) -> FinishedRows:
        if not self.loaded:
            self.load()
        start, lines = time.monotonic(), []
        self.send(numbers)
        while (line := self.replies.readline()).startswith(b"{") and line.endswith(b"}\n"):
            lines.append(line)
        if line != _END:
            error = _late(self.job.timeout) if line.startswith(_TIMEOUT) else self.cause_of_death()
            self.close()
            if len(lines) < len(numbers) and not self.dismissed:
                lines.append(self.job.design.failure(numbers[len(lines)], error))
        return FinishedRows(lines, time.monotonic() - start)

    def load(self) -> None:
        self.send(self.job)
        if (line := self.replies.readline()) != _READY and not self.dismissed:
            self.close()
            cause = line.decode(errors="replace").strip() or "it stopped"
            raise NegologError(
                f"a worker could not load the trial: {cause}. "
                "Whatever the trial uses must be installed where the workers run."
            )
        self.loaded = True

    def send(self, message: object) -> None:
        with suppress(OSError):  # A dead worker is noticed when its reply is read.
            pickle.dump(message, self.requests)
            self.requests.flush()

    def cause_of_death(self) -> str:
        status = self.process.wait()
        return "its worker died with " + (f"signal {-status}" if status < 0 else f"status {status}")

    def kill(self) -> None:
        """End the process, and any that its trials started."""
        with suppress(OSError):
            if sys.platform == "win32":
                self.process.kill()
            elif not self.replies.closed:
                os.killpg(self.process.pid, signal.SIGKILL)

    def close(self) -> None:
        self.kill()
        self.replies.close()
        with suppress(OSError):  # What is left unsent cannot be flushed.
            self.requests.close()
        reap(self.process)


_lock = threading.Lock()
_idle: dict[_Worker, threading.Timer] = {}
_busy: set[_Worker] = set()
_dismissed: set[str] = set()


def run_batch(job: Job, numbers: Sequence[int]) -> FinishedRows:
    """Run the first of these trials, as many as fit in `SLICE`, in a worker process.

    The worker is kept for the job's next batch. A job that was dismissed gets no rows.
    """
    with _lock:
        if job.token in _dismissed:
            return FinishedRows([], 0)
        for old in list(_idle):
            if time.monotonic() - old.started > _MAX_AGE_SECONDS or old.process.poll() is not None:
                _retire(old)
        worker = _take_idle(job) or _Worker(job)
        _busy.add(worker)
    try:
        return worker.run(numbers)
    except BaseException:
        worker.close()  # Its unread rows would be mistaken for those of the next batch.
        raise
    finally:
        with _lock:
            _busy.remove(worker)
            if worker.dismissed or worker.replies.closed:
                worker.close()
            else:
                _idle[worker] = timer = threading.Timer(_IDLE_SECONDS, _expire, [worker])
                timer.daemon = True
                timer.start()


def _take_idle(job: Job) -> _Worker | None:
    for worker in _idle:
        if worker.job.token == job.token:
            _idle.pop(worker).cancel()
            return worker
    return None


def dismiss(token: str) -> None:
    """End this process's workers for a job, and start no more. Trials in progress get no row."""
    with _lock:
        _dismissed.add(token)
        for worker in [*_idle, *_busy]:
            if worker.job.token == token:
                worker.dismissed = True
                worker.kill()
                _retire(worker)


def _expire(worker: _Worker) -> None:
    with _lock:
        _retire(worker)


def _retire(worker: _Worker) -> None:
    """End a worker if it is idle."""
    if timer := _idle.pop(worker, None):
        timer.cancel()
        worker.close()


def _disown() -> None:
    """In a forked child, release the pipes of the parent's workers.

    A worker notices that its supervisor has ended only when no process holds its pipe open.
    """
    with Path(os.devnull).open("wb") as devnull:
        for worker in [*_idle, *_busy]:
            if not worker.requests.closed:
                os.dup2(devnull.fileno(), worker.requests.fileno(), inheritable=False)
    _idle.clear()
    _busy.clear()
    _lock.release()


if sys.platform != "win32":
    os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_disown)
