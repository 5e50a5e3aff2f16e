"""The bridge: terms, nesting, exceptions, budgets, isolation and loading."""

import gc
import math
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from negolog.engines import prolog
from negolog.engines.prolog import OUT, Compound, Database, Module, PrologError, String, Var
from negolog.errors import LimitError, NegologError, SpecError
from negolog.limits import DEFAULT_LIMITS, Limits
from tests.core.processes import PATIENCE

SYSTEM, BRIDGE = Module("system"), Module("bridge")
BRIEF = Limits(prolog_seconds=0.1)

TEXT = st.text() | st.text("'\"\\()[]{}|,.%_ \n\0-1aAx") | st.sampled_from(["[]", "{}", ":-", "-"])
TERMS = st.recursive(
    TEXT | TEXT.map(String) | st.integers() | st.fractions() | st.floats(allow_nan=False),
    lambda terms: (
        st.lists(terms) | st.builds(lambda name, args: Compound(name, *args), TEXT, st.lists(terms))
    ),
    max_leaves=12,
)


@pytest.fixture
def program(tmp_path):
    def load(text, limits=DEFAULT_LIMITS):
        (tmp_path / "code.pl").write_text(text, encoding="utf-8")
        database = Database()
        database.consult(tmp_path / "code.pl", limits)
        return database

    return load


def python(code, **environment):
    prelude = "from negolog.engines.prolog import *; from negolog import Limits\n"
    return subprocess.run(
        [sys.executable, "-c", prelude + code],
        env={**os.environ, **environment},
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )


@given(TERMS)
def test_a_term_survives_the_round_trip(term):
    assert SYSTEM.first("=", term, OUT) == (term,)


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("-quality(p1)", Compound("-", Compound("quality", "p1"))),
        ("-(1) - -1", Compound("-", Compound("-", 1), -1)),
        ('"caf\\u00e9"', String("café")),
        ("'\\U0001F600 it''s'", "😀 it's"),
        ("[[], ['[]'], [[1.5]]]", [[], ["[]"], [[1.5]]]),
        ("{a, b}", Compound("{}", Compound(",", "a", "b"))),
        ("[a|b]", Compound("[|]", "a", "b")),
        ("-2r6", Fraction(-1, 3)),
    ],
)
def test_terms_are_what_prolog_itself_reads(text, term):
    assert SYSTEM.first("term_string", OUT, String(text)) == (term,)
    assert SYSTEM.holds("term_string", term, String(text))


def test_numbers_keep_their_values():
    assert SYSTEM.first("is", OUT, Compound("*", 2**70, Fraction(1, 3))) == (Fraction(2**70, 3),)
    assert SYSTEM.first("succ", 10**5000, OUT) == (10**5000 + 1,)
    assert math.isnan(SYSTEM.first("=", math.nan, OUT)[0])


def test_variables_are_shared_by_name():
    assert not SYSTEM.holds("=", [Var("x"), Var("x")], [1, 2])
    assert SYSTEM.holds("=", [Var("x"), Var("y")], [1, 2])
    (((first, second, third),),) = SYSTEM.all("=", OUT, [Var("x"), Var("y"), Var("x")])
    assert first == third != second


def test_a_deep_answer_arrives(program):
    (term,) = program("n(0, z). n(N, s(T)) :- succ(M, N), n(M, T).").first("n", 3000, OUT)
    for _ in range(3000):
        (term,) = term.args
    assert term == "z"


def test_text_stays_text():
    text = "a'), halt, atom('b"
    assert SYSTEM.first("atom_length", text, OUT) == (len(text),)


def test_what_cannot_cross_is_refused():
    with pytest.raises(NegologError, match="not valid Unicode"):
        SYSTEM.holds("atom", "\ud800")
    with pytest.raises(NegologError, match="dict"):
        SYSTEM.first("dict_pairs", OUT, "tag", [Compound("-", "a", Compound("f", 1))])


def test_failure_and_success_without_outputs_differ():
    assert SYSTEM.first("fail") is None
    assert SYSTEM.first("true") == ()
    assert SYSTEM.all("between", 1, 3, OUT) == [(1,), (2,), (3,)]


def test_calls_nest_both_ways():
    def factorial(n):
        return n * BRIDGE.first("python", Compound("factorial", n - 1), OUT)[0] if n else 1

    prolog.define("factorial", factorial)
    assert factorial(25) == math.factorial(25)


def test_an_iterator_is_read_lazily_and_closed():
    events = []

    def naturals():
        try:
            for n in count():
                events.append(n)
                yield n
        finally:
            events.append("closed")

    prolog.define("naturals", naturals)
    assert BRIDGE.holds("python", "naturals", 2)
    assert events == [0, 1, 2, "closed"]


def test_a_python_exception_crosses_prolog(program):
    prolog.define("divide", lambda n: 1 / n)
    code = program("""
        :- use_module(library(bridge)).
        negated :- \\+ python(divide(0), _).
        caught(Message) :- catch(negated, error(python_error(_, Message), _), true).
    """)
    with pytest.raises(ZeroDivisionError):
        code.holds("negated")
    assert code.first("caught", OUT) == ("ZeroDivisionError: division by zero",)


def test_a_prolog_exception_crosses_python():
    prolog.define("rethrow", lambda ball: SYSTEM.holds("throw", ball))
    with pytest.raises(PrologError, match=r"threw `oops\(1\)`") as caught:
        BRIDGE.holds("python", Compound("rethrow", Compound("oops", 1)), OUT)
    assert caught.value.term == Compound("oops", 1)


@pytest.mark.parametrize(
    "body",
    [
        "go",
        "repeat, fail",
        "sleep(1000)",
        "catch((repeat, fail), _, true)",
        "catch((repeat, fail), _, go)",
        "python(nothing, _) ; go",
        "catch(python(limited, _), _, fail)",
    ],
)
def test_a_limit_is_never_an_answer(program, body):
    prolog.define("nothing", lambda: None)
    prolog.define("limited", lambda: SYSTEM.holds("sleep", 1000, limits=BRIEF))
    code = program(f":- use_module(library(bridge)).\ngo :- {body}.")
    with pytest.raises(LimitError, match="prolog_seconds"):
        code.holds("go", limits=BRIEF)
    assert SYSTEM.holds("true")


def test_the_engine_of_a_stopped_query_is_thrown_away():
    SYSTEM.holds("nb_setval", "mark", 1)
    assert SYSTEM.holds("nb_current", "mark", 1)
    with pytest.raises(LimitError):
        SYSTEM.holds("sleep", 1000, limits=BRIEF)
    assert not SYSTEM.holds("nb_current", "mark", 1)


def test_a_full_stack_is_a_limit():
    with pytest.raises(LimitError, match="out of memory"):
        SYSTEM.holds("length", Var("_"), 10**10)


@pytest.mark.parametrize(
    "body", ["halt", "halt(1)", "catch(halt, _, go)", "G = (true, halt), G", "abort"]
)
def test_halt_is_an_error_and_the_process_lives_on(program, body):
    with pytest.raises(PrologError, match=r"halt|abort"):
        program(f"go :- {body}.").holds("go")


def test_a_halt_in_a_library_is_an_error_too():
    if SYSTEM.first("current_prolog_flag", "version", OUT) >= (90300,):
        pytest.skip("this SWI-Prolog lets only its first engine cancel a halt")
    done = python("""
try:
    Module("system").holds("halt", 7)
except Halt as halt:
    print(halt.term, Module("system").first("succ", 1, OUT))
""")
    assert (done.stdout, done.stderr) == ("7 (2,)\n", "")


def test_an_undefined_answer_is_not_true(program):
    with pytest.raises(PrologError, match="neither true nor false"):
        program(":- table p/0.\np :- tnot(p).").holds("p")


def test_databases_see_neither_each_other_nor_user():
    Module("user").holds("assertz", "planted_in_user")
    one, other = Database([Compound("has", "r1")]), Database(dynamic=[("has", 1)])
    assert (one.all("has", OUT), other.all("has", OUT)) == ([("r1",)], [])
    with pytest.raises(PrologError, match="Unknown procedure: planted_in_user/0"):
        one.holds("planted_in_user")


def test_a_dropped_database_is_freed_and_leaves_no_tables(program):
    def census():
        gc.collect()
        return [SYSTEM.first("statistics", key, OUT)[0] for key in ("modules", "table_space_used")]

    text = """:- table p/1.
              p(N) :- between(1, 1000, N).
              space(Bytes) :- p(_), statistics(table_space_used, Bytes)."""
    program(text).first("space", OUT)  # This loads the tabling library.
    before = census()
    code = program(text)
    (space,) = code.first("space", OUT)
    assert census()[0] == before[0] + 1
    del code
    assert census()[0] == before[0]
    assert census()[1] - before[1] < (space - before[1]) / 10


def test_tables_follow_changes_made_in_any_thread(program):
    code = program(":- dynamic edge/1.\n:- table node/1.\nnode(X) :- edge(X).")
    assert code.all("node", OUT) == []
    code.add([Compound("edge", 1)])
    assert code.all("node", OUT) == [(1,)]
    with ThreadPoolExecutor(1) as pool:
        pool.submit(code.remove, [Compound("edge", Var("_"))]).result()
    assert code.all("node", OUT) == []


def test_each_thread_has_a_budget():
    with ThreadPoolExecutor(4) as pool:
        answers = pool.map(lambda n: SYSTEM.first("succ", n, OUT), range(200))
        assert list(answers) == [(n + 1,) for n in range(200)]
        with pytest.raises(LimitError):
            pool.submit(SYSTEM.holds, "sleep", 1000, limits=BRIEF).result()


@pytest.mark.parametrize(
    ("text", "line", "problem"),
    [
        ("a.\nb :- (.\nc.", 2, "Syntax error"),
        ("a.\n\n:- fail.", 3, "failed"),
        ("a.\n:- missing.", 2, "Unknown procedure: missing/0"),
        ("a.\n:- initialization(throw(x)).", 2, "threw `x`"),
        ("a.\n:- initialization(fail).", 2, "failed"),
        (":- use_module(library(missing)).", 1, "does not exist"),
        ("a.\natom(x).", 2, "No permission"),
        ("% A comment.\ra.\r", None, "line ends"),
    ],
)
def test_a_fault_in_a_file_has_its_line(program, tmp_path, text, line, problem):
    with pytest.raises(SpecError, match=problem) as caught:
        program(text)
    assert (caught.value.path, caught.value.line) == (str(tmp_path / "code.pl"), line)


def test_a_file_that_loops_or_halts_as_it_loads(program):
    with pytest.raises(LimitError, match=r"code\.pl"):
        program(":- repeat, fail.", BRIEF)
    with pytest.raises(PrologError, match=r"code\.pl.*halt"):
        program(":- halt.")


def test_a_stopped_load_leaves_prolog_in_the_module_user(program):
    """Prolog would go on to use the database, and crash after it was freed."""
    with pytest.raises(SpecError):
        program(":- fail.")
    assert SYSTEM.first("prolog_load_context", "module", OUT) == ("user",)


def test_one_file_loads_into_many_databases(program):
    text = "\ufeff:- module(m, [op(200, xfx, of)]).\r\n:- dynamic n/1.\r\nn(1 of 2).\r\n"
    one, other = program(text), program(text)
    one.remove([Compound("n", Var("_"))])
    assert (one.all("n", OUT), other.all("n", OUT)) == ([], [(Compound("of", 1, 2),)])


def test_files_are_utf8_in_any_locale(tmp_path):
    (file := tmp_path / "word.pl").write_text("word('café').", encoding="utf-8")
    code = f"d = Database(); d.consult({str(file)!r}); print(ascii(d.first('word', OUT)))"
    assert python(code, LC_ALL="C").stdout == "('caf\\xe9',)\n"


@pytest.mark.parametrize("goal", ['",", "repeat", "fail"', '"sleep", 1000'])
@pytest.mark.parametrize(("name", "raised"), [("SIGINT", "Keyboard"), ("SIGTERM", "SystemExit")])
def test_a_signal_stops_a_query(goal, name, raised):
    done = python(f"""
import signal, sys, threading
signal.signal(signal.SIGTERM, lambda *_: sys.exit())
Module("system").holds("true")
try:
    threading.Timer(0.1, signal.raise_signal, [signal.{name}]).start()
    Module("system").holds({goal})
except BaseException as error:
    print(Module("system").first("succ", 1, OUT), repr(error))
assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
""")
    assert done.stdout.startswith(f"(2,) {raised}")
    assert done.stderr == ""


def test_a_fork_while_another_thread_is_in_prolog_is_refused_in_the_child():
    done = python("""
import os, threading
inside, leave = threading.Event(), threading.Event()
define("wait", lambda: inside.set() or leave.wait())
thread = threading.Thread(target=Module("bridge").holds, args=["python", "wait", OUT])
thread.start(); inside.wait()
if os.fork() == 0:
    Module("system").holds("true")
os.wait(); leave.set()
print(Module("system").first("succ", 1, OUT))
""")
    assert "SetupError: this process was forked while another thread" in done.stderr
    assert done.stdout == "(2,)\n"


def test_a_forked_child_keeps_its_budget():
    done = python("""
import os
Module("system").holds("true")
if os.fork() == 0:
    Module("system").holds(",", "repeat", "fail", limits=Limits(prolog_seconds=0.1))
os.wait()
""")
    assert "LimitError" in done.stderr


def test_prolog_may_start_in_a_thread_that_then_ends():
    done = python("""
import threading
thread = threading.Thread(target=Module("system").holds, args=["true"])
thread.start(); thread.join()
print(Module("lists").first("last", [1, 2], OUT))
""")
    assert (done.returncode, done.stdout, done.stderr) == (0, "(2,)\n", "")


def test_a_missing_prolog_names_the_install_commands(tmp_path):
    nowhere = {"LIBSWIPL_PATH": str(tmp_path / "libswipl.so"), "SWI_HOME_DIR": str(tmp_path)}
    message = python("Database()", **nowhere).stderr.partition("SetupError")[2]
    assert all(f"{tool} install" in message for tool in ("apt", "brew", "winget"))
