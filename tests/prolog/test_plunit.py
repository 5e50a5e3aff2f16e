"""The Prolog modules load in plain SWI-Prolog, and their plunit tests pass there."""

import re
import subprocess
from pathlib import Path

import pytest

from tests.core.processes import PATIENCE

HERE = Path(__file__).parent
LIBRARY = HERE.parent.parent / "prolog"
SOME_TEST_EXISTS = "current_test(_, _, _, _, _)"


def swipl(file, goal):
    command = ["swipl", "-f", "none", "--on-error=status", "--on-warning=status"]
    command += ["-p", f"library={LIBRARY}", "-g", goal, "-t", "halt", str(file)]
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=PATIENCE
    )
    return done.returncode, done.stdout + done.stderr


@pytest.mark.parametrize("file", sorted(HERE.glob("*.plt")), ids=lambda file: file.name)
def test_plunit_tests_pass(file):
    status, output = swipl(file, f"plunit:{SOME_TEST_EXISTS}, run_tests")
    assert status == 0, output


@pytest.mark.parametrize("file", sorted(LIBRARY.glob("*.pl")), ids=lambda file: file.name)
def test_module_loads_without_a_warning(file):
    assert swipl(file, "true") == (0, "")


@pytest.mark.parametrize("file", sorted(LIBRARY.glob("*.pl")), ids=lambda file: file.name)
def test_module_names_no_private_predicate_and_wraps_none(file):
    assert not re.findall(r"'\$(?!VAR')\w+'|wrap_predicate", file.read_text(encoding="utf-8"))


@pytest.mark.parametrize("body", ["test(a) :- fail.", "test(a). test(b) :- (.", ""])
def test_a_failing_broken_or_empty_unit_does_not_pass(tmp_path, body):
    file = tmp_path / "unit.plt"
    file.write_text(f":- begin_tests(unit).\n{body}\n:- end_tests(unit).\n")
    with pytest.raises(AssertionError):
        test_plunit_tests_pass(file)
