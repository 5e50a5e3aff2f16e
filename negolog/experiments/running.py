"""Distributing an experiment's trials among workers, and gathering their rows."""

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from types import FrameType

from negolog.errors import NegologError
from negolog.experiments.design import Experiment, Grid, Trial, plan
from negolog.experiments.results import Results
from negolog.experiments.workers import SLICE, FinishedRows, Job, dismiss, run_batch, run_slice
from negolog.files import PathLike

TIMEOUT = 600.0
_LARGEST_BATCH = 500
_ASSUMED_WORKERS = 32
"""How many workers an executor is taken to have, since `Executor` does not report its size."""
_GRACE_SECONDS = 3
"""How long a stopped run waits for the rows of batches in progress."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C or SIGTERM stopped a run. `results` has the finished rows, and their file stays."""

    def __init__(self, results: Results) -> None:
        super().__init__(f"{len(results):,} finished rows are kept in {results.path}")
        self.results = results


def run_trials(
    trial: Trial,
    grid: Grid | None = None,
    *,
    repeats: int = 1,
    seed: int = 0,
    output: PathLike | None = None,
    name: str | None = None,
    executor: Executor | None = None,
    workers: int | None = None,
    timeout: float = TIMEOUT,
    progress: bool = True,
) -> Results:
    """Call `trial(seed=..., **cell)` `repeats` times for each cell of the grid.

    An axis of the grid is a list, or a dict from labels to values. The trial returns a dict, which
    becomes a row after the columns `experiment`, the axes, `repeat` and `seed`. The last column,
    `error`, is None unless the trial raised, took over `timeout` seconds or killed its worker.

    Rows go to the JSON Lines file `output` as they finish, and a trial that has a row there is not
    run again. A file with rows from another `name`, by default the function's, is refused.

    Trials run in `workers` spawned processes, by default one a core, or on `executor`. With
    `workers=0` they run in this process, where a debugger works and nothing can stop a hang.

    >>> rows = run_trials(lambda seed, n: {"square": n * n}, {"n": [2, 3]}, workers=0)
    >>> [(row["n"], row["square"]) for row in rows]
    [(2, 4), (3, 9)]
    """
    experiment = plan(trial, {} if grid is None else grid, repeats, seed, name)
    if not (executor is None or isinstance(executor, Executor)):
        raise NegologError("`executor` must be an Executor. For Dask, use client.get_executor().")
    fewest = 0 if executor is None else 1
    if not (workers is None or (isinstance(workers, int) and workers >= fewest)):
        raise NegologError(f"`workers` cannot be {workers!r}. Give a whole number above 0.")
    if not (isinstance(timeout, int | float) and 0 < timeout <= 1e6):
        raise NegologError(f"`timeout` must be above 0 and at most 1e6 seconds, not {timeout!r}.")
    results = Results(experiment.design, output)
    try:
        with results.recording(), _progress_bar(results, progress) as show:
            if workers == 0:
                _run_here(experiment, results, timeout, show)
            else:
                workers = workers or (_ASSUMED_WORKERS if executor else _cores())
                _Dispatcher(_packed(experiment, timeout), results, workers).run(executor, show)
    except KeyboardInterrupt:
        results.keep()
        raise Interrupted(results) from None
    return results


def _run_here(
    experiment: Experiment, results: Results, timeout: float, show: Callable[[], None]
) -> None:
    with _on_stop_signal(signal.default_int_handler):
        for number in results.missing():
            results.add((number, line) for line in run_slice(experiment, [number], timeout))
            show()


@contextmanager
def _on_stop_signal(handler: Callable[[int, FrameType | None], object]) -> Iterator[None]:
    """Call `handler` on Ctrl-C, SIGTERM and SIGHUP, unless the program has its own handler."""
    process = os.getpid()

    def handle(number: int, frame: FrameType | None) -> None:
        if os.getpid() == process:
            handler(number, frame)
        else:  # A pool's forked process inherits this handler, but the signal must still end it.
            stack.close()
            signal.raise_signal(number)

    with ExitStack() as stack:
        for name in ("SIGINT", "SIGTERM", "SIGHUP"):
            if hasattr(signal, name) and threading.current_thread() is threading.main_thread():
                number = getattr(signal, name)
                if signal.getsignal(number) in (signal.SIG_DFL, signal.default_int_handler):
                    stack.callback(signal.signal, number, signal.signal(number, handle))
        yield


class _Dispatcher:
    """Keeps each worker supplied with batches of trials, sized to last about `SLICE` seconds."""

    def __init__(self, job: Job, results: Results, workers: int) -> None:
        self.job, self.results, self.workers = job, results, workers
        self.fresh = results.missing()
        self.requeued: deque[int] = deque()
        self.running: dict[Future[FinishedRows], list[int]] = {}
        self.size = 1
        self.interrupted = False

    def run(self, executor: Executor | None, show: Callable[[], None]) -> None:
        with _on_stop_signal(self.interrupt), ExitStack() as stack:
            pool = executor or stack.enter_context(ThreadPoolExecutor(self.workers))
            stack.callback(self.stop, pool)
            while not self.interrupted:
                while len(self.running) < 2 * self.workers and (numbers := self.next_batch()):
                    with self.executor_errors():
                        self.running[pool.submit(run_batch, self.job, numbers)] = numbers
                if not self.running:
                    break
                # The futures are checked one by one, since `wait` omits those that were cancelled.
                wait(self.running, SLICE, FIRST_COMPLETED)
                for future in [future for future in self.running if future.done()]:
                    self.gather(future)
                show()
        if self.interrupted:
            raise KeyboardInterrupt

    def interrupt(self, *_: object) -> None:
        """Stop between batches, so that none is half written. On a second signal, stop at once."""
        if self.interrupted:
            raise KeyboardInterrupt
        self.interrupted = True

    def next_batch(self) -> list[int]:
        left = len(self.job.design) - len(self.results)
        size = max(1, min(self.size, left // (2 * self.workers)))
        if self.requeued:
            return [self.requeued.popleft() for _ in range(min(size, len(self.requeued)))]
        return list(islice(self.fresh, size))

    def gather(self, future: Future[FinishedRows]) -> None:
        numbers = self.running.pop(future)
        with self.executor_errors():
            lines, seconds = future.result()
        self.results.add(zip(numbers, lines, strict=False))
        self.requeued.extend(numbers[len(lines) :])
        self.size = min(int(len(lines) * SLICE / max(seconds, 1e-6)), _LARGEST_BATCH)

    def stop(self, pool: Executor) -> None:
        """End the workers, and keep the rows of batches that they were part of the way through."""
        dismiss(self.job.token)
        if type(pool).__module__.startswith("distributed."):
            # Dask's `cancel` drops a task's result but lets the task run on. So its client is used
            # to call `dismiss` in every Dask worker.
            with suppress(Exception):
                vars(pool)["_client"].run(dismiss, self.job.token)
            started = [future for future in self.running if not future.cancelled()]
        else:
            started = [future for future in self.running if not future.cancel()]
        wait(started, _GRACE_SECONDS)
        for future in started:
            if not future.cancel() and future.done() and future.exception() is None:
                self.gather(future)

    @contextmanager
    def executor_errors(self) -> Iterator[None]:
        try:
            yield
        except NegologError:
            raise
        except Exception as error:
            self.results.keep()
            problem = f"the executor failed with {error!r}. Run again to resume from these rows."
            raise NegologError(problem, str(self.results.path)) from error


def _packed(experiment: Experiment, timeout: float) -> Job:
    import cloudpickle  # Unlike pickle, it can send a function from a script or a notebook.

    try:
        packed = cloudpickle.dumps(experiment)
    except Exception as error:
        raise NegologError(
            f"the trial or its grid cannot be sent to a worker: {error}. "
            "Build that value inside the trial, or pass workers=0."
        ) from error
    return Job(os.urandom(8).hex(), experiment.design, packed, timeout)


def _cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def _progress_bar(results: Results, wanted: bool) -> Iterator[Callable[[], None]]:
    """Give a function that updates the progress bar. Only a terminal or a notebook shows one."""
    if not (wanted and (sys.stderr.isatty() or "ipykernel" in sys.modules)):
        yield lambda: None
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TextColumn("trials, {task.fields[failed]} failed,"),
        progress.TimeRemainingColumn(elapsed_when_finished=True),
        console=Console(stderr=True),
        refresh_per_second=4,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task("", total=len(results.design), completed=len(results), failed=0)
        yield lambda: bar.update(task, completed=len(results), failed=results.failed)
