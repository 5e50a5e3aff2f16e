"""Real faults, injected in mid-query: signals, a full disk, a busy machine, threads and forks."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.interrupting import KINDS, interrupt
from tests.core.processes import PATIENCE, posix, printed, started

PRELUDE = """
import os, signal, sys, threading, time
import negolog
from benchmarks.interrupting import KINDS, camera
from negolog.engines.clingo.grounding import ground
from negolog.engines.clingo.solver import Solver

def pigeons(holes, **limits):
    "A search that fails, after a long time if there are many holes."
    text = f"{{ in(0..{holes},1..{holes}) }}. :- in(P,H), in(Q,H), P < Q. placed(P) :- in(P,_)."
    program = ground([], text, path="test")
    placed = [program[f"placed({n})"] for n in range(holes + 1)]
    return Solver(program, negolog.Limits(**limits)), placed

def in_a_fork(work):
    "The exit status of a fork that does some work: 0 if that gives True, and not if it hangs."
    if not (pid := os.fork()):
        signal.alarm(PATIENCE)
        os._exit(work() is not True)
    return os.waitpid(pid, 0)[1]
"""
PRELUDE += f"PATIENCE = {PATIENCE}\n"


@posix
@pytest.mark.parametrize("kind", KINDS)
def test_ctrl_c_raises_and_changes_no_later_answer(kind):
    tries = 100 if kind == "classify" else 12
    assert interrupt(kind, tries) == {"right": tries}


@posix
def test_ctrl_c_stops_a_search_that_would_take_years():
    script = """
solver, placed = pigeons(25, solving_seconds=1000)
try:
    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
    solver.satisfiable(placed)
except KeyboardInterrupt:
    before = time.process_time()
    time.sleep(0.3)
    print(time.process_time() - before < 0.05, solver.satisfiable(placed[:3]))
"""
    assert printed(PRELUDE + script) == ["True True"]


@posix
def test_verdicts_are_right_under_any_limit_on_the_size_of_files():
    """Only the last rule forbids, so a program that lost its end would accept."""
    script = """
import resource
spec = '''
declare pr: item(1..300). good(X) :- item(X), not bad(X). bad(X) :- item(X), late.
sale :- good(1). sale :- late. :- sale, bad(300).
declare hypotheses: late.
declare goal: sale.'''

def is_right(size):
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
    agent = negolog.parse_agent(spec, "agent")
    offers = (negolog.Proposal("sale", [], heard) for heard in ("-late", "late"))
    return list(map(agent.acceptable, offers)) == [True, False]

for size in (0, 1, 100, 512, 1024, 3000, 4096, 8192, 12000, 2**14, 2**15):
    print(in_a_fork(lambda: is_right(size)))
"""
    assert printed(PRELUDE + script, PYTHONDONTWRITEBYTECODE="1") == ["0"] * 11


@posix
def test_time_in_which_the_process_does_not_run_is_not_solving_time():
    """A stopped process stands for a busy machine: either way, it gets no processor."""
    script = """
solver, placed = pigeons(25, solving_seconds=0.5)
start = time.process_time()
print(flush=True)
try:
    solver.satisfiable(placed)
except negolog.LimitError:
    print(time.process_time() - start)
"""
    with started(PRELUDE + script) as process:
        process.stdout.readline()
        time.sleep(0.1)
        process.send_signal(signal.SIGSTOP)
        time.sleep(0.7)
        process.send_signal(signal.SIGCONT)
        assert float(process.stdout.readline()) >= 0.5


def test_sixteen_threads_that_load_and_ask_at_once_get_right_answers():
    kinds = [KINDS[name] for name in ("classify", "explain", "offers", "aba")]
    right = {kind: [ask() for ask in kind()] for kind in kinds}
    shared = {kind: kind() for kind in kinds}

    def is_right(kind):
        return all([ask() for ask in asked] == right[kind] for asked in (kind(), shared[kind]))

    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(is_right, kinds * 8)) == [True] * 32


def test_a_runaway_spec_keeps_no_other_agent_waiting():
    script = """
import psutil
spec = "declare pr: n(1..3000). :- n(A), n(B), n(C), A < B, B < C, C < A.\\ndeclare goal: n(1)."
limits = negolog.Limits(grounding_seconds=1000)
runaway = threading.Thread(target=lambda: negolog.parse_agent(spec, limits=limits), daemon=True)
runaway.start()
while not any(child.cpu_times().user > 0.3 for child in psutil.Process().children()):
    time.sleep(0.02)
print(camera().acceptable(negolog.Proposal("low_pr", [], "student")), runaway.is_alive())
"""
    assert printed(PRELUDE + script) == ["True True"]


@posix
@pytest.mark.parametrize("kind", ["load", "explain", "offers"])
def test_a_fork_while_another_thread_asks_gets_right_answers(kind):
    script = """
questions = KINDS[sys.argv[1]]()
right = [ask() for ask in questions]

def is_right():
    return [ask() for ask in questions] == right

def ask_for_ever():
    while is_right():
        pass

(asker := threading.Thread(target=ask_for_ever, daemon=True)).start()
print(*{time.sleep(0.003) or in_a_fork(is_right) for _ in range(8)}, asker.is_alive())
"""
    assert printed(PRELUDE + script, kind) == ["0 True"]


@posix
def test_a_fork_can_use_a_solver_that_was_in_a_long_search():
    script = """
solver, placed = pigeons(25, solving_seconds=1000)
threading.Thread(target=solver.satisfiable, args=[placed], daemon=True).start()
time.sleep(0.1)
print(in_a_fork(lambda: solver.satisfiable(placed[:3])))
"""
    assert printed(PRELUDE + script) == ["0"]


@posix
def test_an_iterator_begun_before_a_fork_is_refused_there_and_goes_on_here():
    script = """
program = ground([], "{a;b}.", path="test")
models = Solver(program).models([], program.atoms.values())
next(models)
if not os.fork():
    signal.alarm(PATIENCE)
    try:
        next(models)
    except negolog.NegologError as error:
        print(error)
    del models
    sys.exit()
print(os.wait()[1], len(list(models)))
"""
    lines = printed(PRELUDE + script)
    assert lines == ["this iterator was begun before a fork. Ask again.", "0 3"]


def test_a_program_can_end_with_an_iterator_open():
    assert printed(PRELUDE + "sets = camera().belief_sets(); next(sets); print('end')") == ["end"]
