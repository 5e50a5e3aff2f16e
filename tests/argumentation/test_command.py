"""`negolog aba` behaves like a solver of the competition."""

import json
import subprocess
import sys
from importlib.metadata import version

import pytest

from tests.core.processes import PATIENCE


@pytest.fixture(params=["dilemma.aba", "dilemma.asp"])
def dilemma(request, examples):
    return examples / "aba" / request.param


@pytest.mark.parametrize(
    ("options", "outputs"),
    [
        ("DC-CO -a 3", ["YES\n"]),
        ("DS-CO -a 5", ["NO\n"]),
        ("DS-PR -a 5", ["YES\n"]),
        ("DS-ST -a 3", ["NO\n"]),
        ("DC-GR -a 1", ["NO\n"]),
        ("SE-GR", ["w\n"]),
        ("DS-SST -a 5", ["YES\n"]),
        ("DC-ID -a 5", ["NO\n"]),
        ("SE-ID", ["w\n"]),
        ("SE-ST", ["w 1\n", "w 2\n"]),
        ("EE-PR", ["w 1\nw 2\n", "w 2\nw 1\n"]),
    ],
)
def test_answers(cli, dilemma, options, outputs):
    result = cli("aba", "-f", dilemma, "-p", *options.split())
    assert (result.exit_code, result.stderr) == (0, "") and result.stdout in outputs


def test_no_arguments_give_the_version_and_the_author(cli):
    result = cli("aba")
    assert (result.exit_code, result.stdout) == (
        0,
        f"negolog {version('negolog')}\nThe negolog project\n",
    )


def test_problems(cli):
    listed = cli("aba", "--problems").stdout
    assert listed[0] + listed[-2:] == "[]\n"
    assert {"DC-CO", "DC-ST", "DS-PR", "DS-ST", "SE-PR", "SE-ST"} < set(listed[1:-2].split(","))


def test_no_stable_extension(cli, tmp_path):
    (path := tmp_path / "odd.aba").write_text("p aba 1\na 1\nc 1 1\n")
    assert cli("aba", "-p", "SE-ST", "-f", path).stdout == "NO\n"
    assert cli("aba", "-p", "DS-ST", "-f", path, "-a", 1).stdout == "YES\n"
    assert json.loads(cli("aba", "-p", "SE-ST", "-f", path, "--json").stdout) == {"extension": None}


def test_an_explanation_as_json(cli, dilemma):
    result = cli("aba", "-p", "DC-PR", "-f", dilemma, "-a", 3, "--explain", "--json")
    document = json.loads(result.stdout)
    assert document["accepted"] and document["arguments"][0]["assumptions"] == ["1"]


def test_a_misspelt_query_is_pointed_out(cli, examples):
    result = cli("aba", "-p", "DC-CO", "-f", examples / "aba/picnic.pl", "-a", "picnik")
    assert result.stdout == "NO\n" and "Did you mean `picnic`?" in result.stderr
    result = cli("aba", "-p", "DC-CO", "-f", examples / "aba/picnic.pl", "-a", 7)
    assert "does not mention `7`" in result.stderr


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ("-p DC-CO -a picnic", 0),
        ("-a picnik -p DS-PR", 0),
        ("-p SE-GR", 0),
        ("-p EE-GR", 0),
        ("-p DC-GR -a picnic -a park_open", 0),
        ("-p DC-GR -a picnic --json", 0),
        ("-p DC-GR -a", 2),
        ("-p SE-GR -a picnic", 2),
        ("-p SE-GR -f absent.pl", 2),
    ],
)
def test_a_process_answers_as_the_command_does(cli, examples, options, status):
    arguments = ["aba", *options.split()]
    arguments[1:1] = ["-f", str(examples / "aba/picnic.pl")] * ("-f" not in arguments)
    command = [sys.executable, "-m", "negolog", *arguments]
    done, result = subprocess.run(command, capture_output=True, text=True), cli(*arguments)
    assert (done.returncode, done.stdout) == (status, result.stdout)
    assert done.stderr.splitlines()[-1:] == result.stderr.splitlines()[-1:]


@pytest.mark.parametrize("options", ["DC-XX -a 1", "DC-CO", "SE-PR -a 1", "DC-CO -a 6"])
def test_bad_options(cli, examples, options):
    result = cli("aba", "-f", examples / "aba/dilemma.aba", "-p", *options.split())
    assert (result.exit_code, result.stdout) == (2, "")


def test_a_query_that_propagation_settles_loads_no_engine(examples):
    command = [sys.executable, "-X", "importtime", "-m", "negolog", "aba", "-p", "DC-CO"]
    command += ["-f", examples / "aba/picnic.pl", "-a", "park_open"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert done.stdout == "YES\n"
    assert not {"clingo", "pyswip", "click"} & set(done.stderr.split())
