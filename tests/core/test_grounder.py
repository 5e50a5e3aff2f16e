"""The processes that ground: they leave nothing, outlive nobody and keep nobody waiting."""

import shutil
import signal
import subprocess
import sys
import sysconfig

import psutil
import pytest

from negolog import LimitError, Limits, NegologError
from negolog.engines.clingo.grounding import ground
from negolog.engines.clingo.program import TRUE, Program
from tests.core.processes import (
    PATIENCE,
    ROOT,
    all_end,
    descendants,
    eventually,
    posix,
    printed,
    started,
)

PRELUDE = """
import os, signal, sys, threading, time
from negolog import LimitError, Limits
from negolog.engines.clingo.grounding import ground

SILENT = "n(1..3000). :- n(A), n(B), n(C), A + B + C < 0."
WORDY = "n(0). n(X+1) :- n(X)."

def grounded(text, **limits):
    return ground([], text, path="test", limits=Limits(**{"grounding_seconds": 1000} | limits))
"""
ASPIF = "asp 1 0 0 incremental\n1 0 1 2 0 0\n1 1 1 3 0 0\n1 0 0 0 1 3\n4 1 b 1 3\n4 1 a 0\n0\n"


def spinning(parent):
    """The parent's grounder, once it is well into its work."""
    return eventually(lambda: descendants(parent.pid, lambda child: child.cpu_times().user > 0.4))


def test_windows_line_ends_give_the_same_program():
    program = Program.from_aspif(ASPIF.replace("\n", "\r\n"))
    assert program == Program("1 0 1 2 0 0\n1 1 1 3 0 0\n1 0 0 0 1 3", {"a": TRUE, "b": 3})


def test_a_program_that_is_cut_anywhere_is_refused():
    for size in range(len(ASPIF)):
        with pytest.raises(NegologError, match="did not arrive whole"):
            Program.from_aspif(ASPIF[:size])


@posix
@pytest.mark.parametrize("death", ["SIGTERM", "SIGKILL"])
@pytest.mark.parametrize("runaway", ["SILENT", "WORDY"])
def test_a_runaway_grounding_ends_with_its_parent(runaway, death, tmp_path):
    with started(PRELUDE + f"grounded({runaway})", TMPDIR=str(tmp_path)) as parent:
        children = spinning(parent)
        parent.send_signal(getattr(signal, death))
        assert all_end(children)
    assert not list(tmp_path.iterdir())


@posix
def test_a_fork_does_not_keep_the_grounder_of_a_dead_parent_alive():
    script = """
grounded("a.")
if fork := os.fork():
    print(fork, flush=True)
sys.stdin.read()
"""
    with started(PRELUDE + script) as parent:
        fork = psutil.Process(int(parent.stdout.readline()))
        [grounder] = set(descendants(parent.pid)) - {fork}
        parent.kill()
        assert all_end([grounder]) and fork.is_running()


def test_a_limit_leaves_no_file_and_no_process(tmp_path):
    script = """
import psutil
for text, limit in (SILENT, {"grounding_seconds": 0.1}), (WORDY, {"grounding_megabytes": 1}):
    try:
        grounded(text, **limit)
    except LimitError as error:
        print(*(name for name in limit if name in str(error)), psutil.Process().children())
print(*grounded("a.").atoms)
"""
    lines = printed(PRELUDE + script, TMPDIR=str(tmp_path))
    assert lines == ["grounding_seconds []", "grounding_megabytes []", "a"]
    assert not list(tmp_path.iterdir())


def test_a_runaway_grounding_keeps_no_other_thread_waiting():
    script = """
threading.Thread(target=grounded, args=[SILENT], daemon=True).start()
input()
print(*grounded("a.").atoms, flush=True)
input()
"""
    with started(PRELUDE + script) as parent:
        [runaway] = spinning(parent)
        print(file=parent.stdin, flush=True)
        assert parent.stdout.readline() == "a\n" and runaway in descendants(parent.pid)


@posix
def test_a_grounder_that_is_killed_gives_an_error_and_is_replaced():
    script = """
from negolog.engines.clingo import grounder_pool
grounder_pool.start_grounder()
process = grounder_pool._idle[0].process
try:
    grounded(WORDY)
except Exception as error:
    print(type(error).__name__, process.returncode == -signal.SIGTERM)
print(*grounded("a.").atoms)
"""
    with started(PRELUDE + script) as parent:
        spinning(parent)[0].terminate()
        assert parent.communicate(timeout=PATIENCE)[0] == "SpecError True\na\n"


def test_python_started_in_the_source_folder_uses_that_copy(tmp_path):
    """There `import negolog` finds the sources, whatever is installed, and so must the child."""
    for folder in ("negolog", "asp", "examples/camera"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    script = f"""
import sys
sys.path.append({sysconfig.get_path("purelib")!r})
import negolog
seller = negolog.load_agent("examples/camera/seller.lp")
print(seller.acceptable(negolog.Proposal("low_pr", [], "student")))
"""
    done = subprocess.run([sys.executable, "-S", "-c", script], cwd=tmp_path, capture_output=True)
    assert done.stdout.strip() == b"True", done.stderr


@posix
def test_a_child_is_stopped_although_an_interrupt_has_left_its_lock_held():
    script = """if True:
        from negolog.engines.clingo import grounder_pool as pool
        pool.start_grounder()
        pool._idle[0].process._waitpid_lock.acquire()
        pool._stop_all()
        print(len(pool._children))"""
    assert printed(script) == ["0"]


def test_a_long_program_gets_the_time_limit_for_each_three_megabytes():
    runaway = "n(1..3000). :- n(A), n(B), n(C), A + B + C < 0." + " " * 6_000_000
    with pytest.raises(LimitError, match=r"limit of 0\.2 seconds"):
        ground([], runaway, path="test", limits=Limits(grounding_seconds=0.1))
