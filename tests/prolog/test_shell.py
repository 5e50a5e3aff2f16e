"""`negolog shell`, from scripts and on a real pseudo-terminal."""

import os
import subprocess
import sys
from pathlib import Path

import pexpect
import pytest

from tests.core.processes import PATIENCE
from tests.prolog.conftest import LOOP


def test_a_goal_runs_after_the_files(cli_process, folder):
    (folder / "mine.pl").write_text(":- load_agent(s, seller).\nhello :- s:sale, write('café').")
    done = cli_process("shell", "mine.pl", "-g", "hello.", LC_ALL="C.UTF-8")
    assert (done.returncode, done.stdout, done.stderr) == (0, "café", "")


@pytest.mark.parametrize(
    ("goal", "status", "message"),
    [
        ("halt", 0, ""),
        ("halt(5)", 5, ""),
        ("fail", 1, "The goal failed: fail"),
        ("load_agent(s, missing)", 2, "missing: cannot read this file"),
        ("throw(oops)", 2, "threw `oops`"),
        ("true(", 2, "Syntax error"),
        ("true. fail.", 2, "expected one goal"),
        ("", 2, "expected one goal"),
        ("missing", 2, "Unknown procedure: missing/0"),
        ("consult(broken)", 2, "broken.pl:2: Syntax error"),
        ("consult(broken), halt", 2, "broken.pl:2: Syntax error"),
        (LOOP, 3, "--limit prolog_seconds"),
    ],
)
def test_a_goal_gives_a_status(cli, folder, stopped_clock, goal, status, message):
    (folder / "broken.pl").write_text("% A comment.\nb :- (.")
    result = cli("shell", "-g", goal, "--limit", "prolog_seconds=0.5")
    assert result.exit_code == status
    assert message in result.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\nb :- (.", "mine.pl:2: Syntax error"),
        (":- halt.", "mine.pl: the Prolog code called `halt`"),
        (":- initialization(halt(0)).", "mine.pl: the Prolog code called `halt`"),
        (":- asp_module.\n\na :- b c.", "mine.pl:3: syntax error"),
    ],
)
def test_a_faulty_file_stops_the_shell(cli, folder, text, message):
    (folder / "mine.pl").write_text(text)
    result = cli("shell", "mine.pl", "-g", "true")
    assert result.exit_code == 2
    assert message in result.stderr


def test_a_file_that_loops_as_it_loads_reaches_the_limit(cli_process, folder):
    (folder / "mine.pl").write_text("#!/usr/bin/env swipl\n:- repeat, fail.")
    assert cli_process("shell", "mine.pl", "--limit", "prolog_seconds=0.2").returncode == 3


def test_piped_queries_may_share_or_span_lines(cli_process):
    queries = "X = 'a.b'. % One.\nX = f(Y,\n _), Z = Y. fail.\n/* a\nb */ dif(X, 1).\nhalt(4).\n"
    done = cli_process("shell", input=queries)
    assert done.stdout == "X = 'a.b'.\n\nX = f(Y, _),\nZ = Y.\n\nfalse.\n\ndif(X, 1).\n\n"
    assert (done.returncode, done.stderr) == (4, "")


def test_an_error_among_piped_queries_gives_a_status(cli_process):
    done = cli_process("shell", input="missing.\nmember(X, [1, 2]).\n")
    assert (done.returncode, done.stdout.split()) == (2, ["X", "=", "1."])


@pytest.mark.parametrize(
    "command", ["shell -g true", "negotiate seller.lp buyer.lp --strategy ladder.pl"]
)
def test_a_missing_prolog_is_an_error(cli_process, folder, command):
    nowhere = {"LIBSWIPL_PATH": str(folder / "libswipl.so"), "SWI_HOME_DIR": str(folder)}
    done = cli_process(*command.split(), **nowhere)
    assert (done.returncode, done.stdout) == (2, "")
    assert "apt install swi-prolog" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("terminal", ["xterm", "dumb"])
def test_a_person_at_a_terminal(folder, terminal):
    environment = {**os.environ, "TERM": terminal, "HOME": str(folder)}
    shell = pexpect.spawn(
        sys.executable,
        ["-m", "negolog", "shell"],
        env=environment,
        encoding="utf-8",
        timeout=PATIENCE,
    )

    def ask(query, answer):
        shell.expect_exact("?- ")
        shell.sendline(query)
        shell.expect_exact(answer)

    with shell:
        ask("use_alp(p, pr, pa), p:s.", "true")
        ask("p:model(X).", "X = p1")
        shell.send(";")
        shell.expect_exact("X = p2")
        shell.send(".")
        ask("p:r.", "false")
        ask("load_agent(s, missing).", "cannot read this file")
        ask("X = (.", "Syntax error")
        ask("format('~a~a~n', [loop, ing]), repeat, fail.", "looping")
        shell.sendintr()
        shell.expect_exact("Interrupted.")
        ask("format('~a~a~n', [read, ing]), read(_).", "reading")
        shell.expect_exact("|")
        shell.sendintr()
        shell.expect_exact("Interrupted.")
        ask("X = f(X).", "X = @(")
        shell.expect_exact("?- ")
        shell.send("half a query")
        shell.expect_exact("query")
        shell.sendintr()
        shell.sendline("most_preferred(p, X), !.")
        shell.expect_exact("X = p1.")
        shell.expect_exact("?- ")
        shell.sendeof()
        shell.expect(pexpect.EOF)
    assert shell.exitstatus == 0


def test_the_plunit_tests_that_need_the_engine_pass(cli_process):
    units = str(Path(__file__).with_name("negolog.plt"))
    done = cli_process("shell", units, "-g", "bridge:hosted, run_tests(modes)")
    assert done.returncode == 0, done.stderr
    assert "Warning" not in done.stderr


def test_a_spec_is_not_consulted_as_prolog(cli, folder):
    result = cli("shell", "seller.lp", "-g", "true")
    assert result.exit_code == 2
    assert result.stderr.startswith("seller.lp: this is a spec") and "load_agent" in result.stderr


def test_the_shell_ends_when_nobody_reads_its_output():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as closed:
        done = subprocess.run(
            [sys.executable, "-m", "negolog", "shell"],
            input=b"true.\ntrue.\n",
            stdout=closed,
            stderr=subprocess.DEVNULL,
            timeout=PATIENCE,
            check=False,
        )
    assert done.returncode == 2


def test_a_framework_or_evidence_replaces_its_module_and_no_other(examples):
    def run(goal):
        command = [sys.executable, "-m", "negolog", "shell", "-g", goal]
        return subprocess.run(
            command, cwd=examples, capture_output=True, text=True, timeout=PATIENCE
        )

    done = run("""
        load_framework(m, 'aba/guidelines.lp'), m:grounded(treated(ann)),
        load_framework(m, 'aba/burglary.lp'), findall(X, m:grounded(acquit(X)), [price]),
        \\+ m:grounded(treated(_)),
        load_evidence(neighbour, 'inquiry/suspects.lp'),
        load_evidence(neighbour, 'inquiry/suspects.lp'),
        findall(For-Against, neighbour:value(seen(_), For, Against), [1r2-0, 0-1])
    """)
    assert (done.returncode, done.stderr) == (0, "")
    assert "No permission" in run("load_framework(lists, 'aba/burglary.lp')").stderr
