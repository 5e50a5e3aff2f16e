"""Real Ctrl-Cs at random moments, and many threads in Prolog at once."""

import ctypes
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.prolog_interrupts import KINDS, ROOT, interrupt
from negolog.engines import prolog
from negolog.engines.prolog import OUT, Compound, Database, Module, Var
from tests.core.processes import PATIENCE

THREADS = 16


@pytest.mark.parametrize("kind", KINDS)
def test_ctrl_c_at_any_moment_changes_no_later_answer(kind):
    assert interrupt(kind, 12) == {"right": 12}


def test_a_database_leaves_the_signal_stack_alone():
    """Otherwise the next Ctrl-C would run on memory that Prolog has freed."""

    def address():
        stack = (ctypes.c_void_p * 3)()
        assert ctypes.CDLL(None).sigaltstack(None, stack) == 0
        return stack[0]

    Module("system").holds("true")
    before = address()
    Database().close()
    assert address() == before


def test_sixteen_threads_start_prolog_and_each_get_their_own_answers():
    code = f"""
import threading
from concurrent.futures import ThreadPoolExecutor
from negolog.engines.prolog import *
start = threading.Barrier({THREADS})
def work(n):
    start.wait()
    library("plans")
    for k in range(20):
        with Database([Compound("mine", n, k)]) as own:
            assert own.all("mine", OUT, OUT) == [(n, k)]
    return Module("lists").first("sum_list", [n, n], OUT)[0]
print(*ThreadPoolExecutor({THREADS}).map(work, range({THREADS})))
"""
    command = [sys.executable, "-c", code]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=PATIENCE)
    assert (done.stdout.split(), done.stderr) == ([str(2 * n) for n in range(THREADS)], "")


@pytest.mark.parametrize("kind", ["databases", "strategies", "inquiry", "reallocation", "plans"])
def test_sixteen_threads_get_the_answers_of_one(kind, tmp_path):
    ask, start = KINDS[kind](tmp_path), threading.Barrier(THREADS)

    def together(_):
        start.wait()
        return ask()

    with ThreadPoolExecutor(THREADS) as pool:
        assert list(pool.map(together, range(THREADS))) == [ask()] * THREADS


def test_a_thread_inherits_neither_the_module_nor_the_output_of_a_load(tmp_path):
    """It would go on using them after they were freed."""
    (file := tmp_path / "code.pl").write_text(
        ":- with_output_to(string(_), bridge:python(in_a_thread, _))."
    )
    system, seen = Module("system"), []

    def look():
        seen.append(system.holds("prolog_load_context", "module", "user"))
        is_standard = Compound("stream_property", Var("S"), Compound("alias", "user_output"))
        seen.append(system.holds(",", Compound("current_output", Var("S")), is_standard))

    def in_a_thread():
        with ThreadPoolExecutor(1) as pool:
            pool.submit(look).result()
        return True

    prolog.define("in_a_thread", in_a_thread)
    Database().consult(file)
    assert seen == [True, True]


def test_others_are_answered_while_a_query_runs_away(tmp_path):
    """The runaway ends only once the others have finished, so they cannot have waited for it."""
    (file := tmp_path / "spin.pl").write_text(
        ":- use_module(library(bridge)).\n:- dynamic enough/0.\n"
        "spin :- python(spinning, _), repeat, enough, !."
    )
    spinning, code = threading.Event(), Database()
    code.consult(file)
    prolog.define("spinning", lambda: spinning.set() or True)
    with ThreadPoolExecutor(THREADS) as pool:
        runaway = pool.submit(code.holds, "spin")
        assert spinning.wait(PATIENCE)
        answers = pool.map(lambda n: Database([Compound("n", n)]).first("n", OUT), range(50))
        assert list(answers) == [(n,) for n in range(50)]
        code.add(["enough"])
        assert runaway.result()
