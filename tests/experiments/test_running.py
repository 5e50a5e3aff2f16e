import csv
import ctypes
import json
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from fractions import Fraction
from functools import partial
from pathlib import Path
from random import Random

import psutil
import pytest

from negolog import NegologError, SpecError, run_trials
from tests.core.processes import PATIENCE, all_end, descendants, eventually, posix, printed, started


def draw(seed, size=1, offset=0):
    return {"value": size * Random(seed).random() + offset}


def misbehave(seed, way):
    if way == "hangs in C":
        ctypes.PyDLL(None).sleep(PATIENCE)  # It keeps the interpreter's lock.
        os._exit(1)
    elif way == "raises":
        raise KeyError("price")
    elif way == "exits":
        sys.exit(0)
    elif way == "dies":
        os.kill(os.getpid(), signal.SIGKILL)
    elif way == "prints":
        os.write(1, b'{"a": "row"}\n')
    return {"done": True}


def counted(seed, log):
    with Path(log).open("a") as file:
        file.write(".")
    return draw(seed)


@pytest.fixture(scope="module")
def cluster():
    with pytest.importorskip("distributed").LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as local:
        yield local


@pytest.fixture(params=["default", "threads", "processes", "dask"])
def executor(request):
    if request.param == "dask":
        with request.getfixturevalue("cluster").get_client() as client:
            yield client.get_executor()
    elif request.param == "default":
        yield None
    elif request.param == "threads":
        with ThreadPoolExecutor(2) as pool:
            yield pool
    else:
        with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
            yield pool


def test_every_executor_gives_the_serial_rows_and_survives_bad_trials(executor):
    run = partial(run_trials, draw, {"size": [1, 10, 100]}, repeats=200, seed=7)
    assert list(run(executor=executor)) == list(run(workers=0))

    hung = run_trials(misbehave, {"way": ["hangs in C"]}, timeout=0.1, executor=executor)
    assert [row["error"] for row in hung] == ["it ran past the timeout of 0.1 seconds"]

    ways = ["works", "raises", "exits", "dies", "prints"]
    results = run_trials(misbehave, {"way": ways}, executor=executor)
    errors = {row["way"]: row["error"] for row in results}
    assert errors["works"] is errors["prints"] is None
    assert errors["raises"].startswith("KeyError: 'price' (in misbehave, line")
    assert errors["exits"].startswith("SystemExit")
    assert errors["dies"] == "its worker died with signal 9"
    assert (len(results), results.failed) == (5, 3)


def test_a_tournament_on_dask_ranks_as_one_in_this_process(cli, cluster, examples):
    command = ["tournament", examples / "scenario", "-s", "SHCS1,SRCM1", "--rounds", 5, "--json"]
    on_dask = cli(*command, "--dask", cluster.scheduler_address).stdout
    assert json.loads(on_dask) == json.loads(cli(*command, "--workers", 0).stdout)


def test_a_crash_inside_a_batch_costs_that_trial_alone():
    def trial(seed, n):
        return os._exit(1) if n in (150, 151, 299) else {"double": 2 * n}

    results = run_trials(trial, {"n": range(300)}, workers=1)
    assert [row["n"] for row in results.failures()] == [150, 151, 299]
    assert [row.get("double") for row in results][148:153] == [296, 298, None, None, 304]


def test_rows_follow_the_grid_and_each_has_the_seed_that_its_trial_got():
    rows = list(run_trials(draw, {"size": {"big": 9}, "offset": [0, 5]}, repeats=2, workers=0))
    assert [(row["size"], row["offset"], row["repeat"]) for row in rows] == [
        ("big", offset, repeat) for offset in (0, 5) for repeat in (0, 1)
    ]
    assert all(row["value"] == 9 * Random(row["seed"]).random() + row["offset"] for row in rows)
    other = run_trials(draw, {"size": {"big": 9}, "offset": [0, 5]}, repeats=2, seed=1, workers=0)
    assert len({row["seed"] for row in [*rows, *other]}) == 8


def test_rows_load_in_pandas_from_the_results_the_file_and_csv(tmp_path):
    pandas = pytest.importorskip("pandas")
    results = run_trials(draw, {"size": [1, 2]}, repeats=3, workers=0, output=tmp_path / "a.jsonl")
    results.save_csv(tmp_path / "a.csv")
    for frame in (
        pandas.DataFrame(results),
        pandas.read_json(tmp_path / "a.jsonl", lines=True),
        pandas.read_csv(tmp_path / "a.csv"),
    ):
        assert list(frame) == ["experiment", "size", "repeat", "seed", "value", "error"]
        assert list(frame.value) == pytest.approx([row["value"] for row in results])


def test_csv_keeps_formulas_as_text_and_numbers_as_numbers(tmp_path):
    names = ["=1+1", "@a", "-student", " +x", 'a,"b"\nc']
    results = run_trials(lambda seed, name: {"=gain": -2}, {"name": names}, workers=0)
    results.save_csv(tmp_path / "rows.csv")
    with (tmp_path / "rows.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["name"] for row in rows] == ["'=1+1", "'@a", "'-student", "' +x", 'a,"b"\nc']
    assert rows[0]["'=gain"] == "-2"


@pytest.mark.parametrize("lost", [0, 1, 20, 100])
def test_a_run_resumes_after_a_torn_write_and_can_grow(tmp_path, lost):
    output, log = tmp_path / "rows.jsonl", tmp_path / "log"
    run = partial(run_trials, partial(counted, log=log), workers=0)
    run(repeats=4, output=output)
    output.write_bytes(output.read_bytes()[: -lost or None])
    resumed = list(run(repeats=6, output=output))
    assert len(log.read_text()) == 6 + (lost > 0)
    assert resumed == list(run(repeats=6))
    assert list(map(json.loads, output.read_text().splitlines())) == resumed


@pytest.mark.parametrize(
    "change",
    [{"seed": 1}, {"grid": {"size": [2]}}, {"grid": {}}, {"trial": partial(draw, offset=2)}],
)
def test_rows_of_another_experiment_are_neither_mixed_in_nor_lost(tmp_path, change):
    output = tmp_path / "rows.jsonl"
    run = partial(
        run_trials, trial=partial(draw, offset=1), grid={"size": [1]}, output=output, workers=0
    )
    run()
    before = output.read_bytes()
    with pytest.raises(SpecError, match=r"rows.jsonl:1: this row comes from another"):
        run(**change)
    assert output.read_bytes() == before


@pytest.mark.parametrize("content", [b"my notes", b"[1]\n", b"\xff\xfe{\0", b"[" * 10**5])
def test_a_file_of_something_else_is_left_alone(tmp_path, content):
    (output := tmp_path / "notes").write_bytes(content)
    with pytest.raises(SpecError, match="not a row"):
        run_trials(draw, output=output, workers=0)
    assert output.read_bytes() == content


def test_two_runs_cannot_share_a_file(tmp_path):
    run = partial(run_trials, output=tmp_path / "rows.jsonl", workers=0)
    (row,) = run(lambda seed: {"rows": len(run(draw))})
    assert "another run is writing" in row["error"]


STUCK = """
import os, subprocess, time
from negolog import run_trials
def trial(seed, n):
    if n == 40:
        subprocess.Popen(["sleep", "600"]); open("stuck", "w"); time.sleep(600)
    return {"square": n * n}
"""


def stopped(script, how, folder):
    """The last words of a script that gets a signal once a trial is stuck. No process is left."""
    with subprocess.Popen(
        [sys.executable, "-c", STUCK + script],
        cwd=folder,
        env={**os.environ, "TMPDIR": str(folder)},
        stderr=subprocess.PIPE,
        text=True,
    ) as child:
        eventually(lambda: (folder / "stuck").exists() or child.poll() is not None)
        workers = descendants(child.pid)
        child.send_signal(getattr(signal, how))
        assert workers and all_end(workers)
        return child.communicate(timeout=PATIENCE)[1]


def squares_in(file):
    return sorted(json.loads(line)["square"] for line in file.read_text().splitlines())


@posix
@pytest.mark.parametrize("how", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_keeps_the_finished_rows_and_leaves_no_worker(tmp_path, how):
    message = stopped('run_trials(trial, {"n": range(41)}, workers=1)', how, tmp_path)
    (kept,) = tmp_path.glob("*.jsonl")
    assert f"40 finished rows are kept in {kept}" in message
    assert squares_in(kept) == [n * n for n in range(40)]


@posix
def test_no_worker_outlives_a_run_that_is_killed(tmp_path):
    assert stopped('run_trials(trial, {"n": range(41)}, workers=1)', "SIGKILL", tmp_path) == ""


@posix
def test_sigterm_stops_a_run_in_this_process_and_is_left_as_it_was():
    script = """
import os, signal, negolog
def trial(seed, n):
    return os.kill(os.getpid(), signal.SIGTERM) if n == 3 else {}
try:
    negolog.run_trials(trial, {"n": range(9)}, workers=0)
except KeyboardInterrupt as stop:
    print(len(stop.results), signal.getsignal(signal.SIGTERM) is signal.SIG_DFL)
    stop.results.path.unlink()
"""
    assert printed(script) == ["3 True"]


@posix
def test_a_worker_is_ended_although_an_interrupt_has_left_its_lock_held():
    script = """if True:
        from negolog.experiments.workers import _Worker
        worker = _Worker(None)
        worker.process._waitpid_lock.acquire()
        worker.close()
        print(worker.replies.closed)"""
    assert printed(script) == ["True"]


def workers_on(cluster):
    return [child for nanny in cluster.workers.values() for child in descendants(nanny.pid)]


def test_runs_on_dask_leave_no_process_there(cluster):
    with cluster.get_client() as client:
        for _ in range(3):
            assert len(run_trials(draw, repeats=8, executor=client.get_executor())) == 8
            assert workers_on(cluster) == []


@posix
def test_ctrl_c_on_dask_ends_the_trials_and_keeps_the_rows_of_their_batches(cluster, tmp_path):
    script = f"""
from distributed import Client
def trial(seed, n):
    if n == 150:
        open({str(tmp_path / "stuck")!r}, "w"); time.sleep(600)
    open({str(tmp_path / "done")!r}, "a").write(f"{{n * n}} ")
    return {{"square": n * n}}
executor = Client({cluster.scheduler_address!r}).get_executor(workers=[0])
rows = {str(tmp_path / "rows")!r}
run_trials(trial, {{"n": range(400)}}, executor=executor, workers=1, output=rows)
"""
    with started(STUCK + script) as run:
        eventually((tmp_path / "stuck").exists)
        run.send_signal(signal.SIGINT)
        run.wait(PATIENCE)
    assert workers_on(cluster) == []
    assert squares_in(tmp_path / "rows") == sorted(
        map(int, (tmp_path / "done").read_text().split())
    )


def test_a_pool_of_processes_keeps_no_worker_after_a_run():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        (row,) = run_trials(lambda seed: {"pid": os.getpid()}, executor=pool)
        assert eventually(lambda: not psutil.pid_exists(row["pid"]))


def test_an_executor_that_is_shut_down_gives_an_error_and_the_rows_stay(tmp_path):
    def trial(seed, n):
        if n == 1:
            (tmp_path / "begun").touch()
            while not (tmp_path / "shut").exists():
                time.sleep(0.01)
        return {"square": n * n}

    def shut():
        eventually((tmp_path / "begun").exists)
        pool.shutdown(wait=False, cancel_futures=True)
        (tmp_path / "shut").touch()

    pool, rows = ThreadPoolExecutor(1), tmp_path / "rows"
    threading.Thread(target=shut).start()
    with pytest.raises(NegologError, match="the executor failed"):
        run_trials(trial, {"n": range(9)}, executor=pool, output=rows)
    assert squares_in(rows) in ([0], [0, 1])
    with pytest.raises(NegologError, match="the executor failed"):
        run_trials(trial, {"n": range(9)}, executor=pool, output=rows)


def test_a_temporary_file_goes_with_its_results():
    path = run_trials(draw, workers=0).path
    assert not path.exists()


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ({"repeats": 0}, "no trials"),
        ({"grid": {"size": []}}, "no trials"),
        ({"repeats": 10**12}, "Split the grid"),
        ({"grid": {"size": "big"}}, "must be a list"),
        ({"grid": {"size": [1, 1]}}, "twice"),
        ({"grid": {"size": [(1, 2)]}}, "dict from labels"),
        ({"grid": {"seed": [1]}}, "cannot be named"),
        ({"grid": {"size": {"lock": threading.Lock()}}}, "cannot be sent"),
        ({"workers": -1}, "workers"),
        ({"timeout": float("nan")}, "timeout"),
        ({"executor": object()}, "get_executor"),
        ({"output": "rows.csv"}, "JSON Lines"),
        ({"output": "no/such/folder/rows.jsonl"}, "cannot keep rows"),
    ],
)
def test_bad_requests_are_refused(arguments, problem):
    with pytest.raises(NegologError, match=problem):
        run_trials(draw, **arguments)


@pytest.mark.parametrize(
    ("result", "problem"),
    [(3, "must return a dict"), ({"seed": -1}, "is taken"), ({"x": object()}, "no JSON form")],
)
def test_a_result_that_is_no_row_is_a_failure(result, problem):
    results = run_trials(lambda seed: result, workers=0)
    assert problem in str(results)
    with pytest.raises(NegologError, match=problem):
        results.mean("x", by="repeat")


def test_a_trial_that_workers_cannot_load_stops_the_run():
    class Unloadable:
        def __reduce__(self):
            return __import__, ("a_module_that_workers_lack",)

    with pytest.raises(NegologError, match=r"could not load.*a_module_that_workers_lack"):
        run_trials(draw, {"size": {"odd": Unloadable()}})


@pytest.mark.parametrize("trial", [lambda n: {}, lambda seed, m: {}, lambda seed, n, more: {}])
def test_a_function_that_does_not_fit_the_grid_is_refused_before_any_row(trial, tmp_path):
    with pytest.raises(NegologError, match=r"seed=\.\.\., n=\.\.\."):
        run_trials(trial, {"n": [1]}, output=tmp_path / "rows.jsonl")
    assert not (tmp_path / "rows.jsonl").exists()


def test_exact_numbers_have_a_mean_over_all_rows():
    results = run_trials(lambda seed, n: {"x": Fraction(n, 4), "y": None}, {"n": [1, 2]}, workers=0)
    assert (results.mean("x").mean, results.mean("x").count) == (0.375, 2)
    with pytest.raises(NegologError, match="no row has a value"):
        results.mean("y")


def test_a_failure_from_an_earlier_run_does_not_pass_for_a_new_one(tmp_path):
    options = {"name": "study", "output": tmp_path / "rows.jsonl", "workers": 0}
    assert "earlier" not in str(run_trials(lambda seed: 1 / 0, **options))
    assert "1 failure from an earlier run" in str(run_trials(lambda seed: {}, **options))


def test_an_export_never_replaces_a_spec_named_in_its_place(tmp_path):
    (spec := tmp_path / "seller.lp").write_text("declare pr: cash.")
    with pytest.raises(NegologError, match=r"ends in \.csv"):
        run_trials(lambda seed: {}, workers=0).save_csv(spec)
    assert spec.read_text() == "declare pr: cash."
