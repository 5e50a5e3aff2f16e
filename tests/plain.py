"""Running a compiled module under plain clingo or plain swipl, with nothing of negolog."""

import re
import shutil
import subprocess
import sys

import clingo
import pytest

from tests.core.processes import PATIENCE

needs_swipl = pytest.mark.skipif(not shutil.which("swipl"), reason="swipl is not on the path")


def flags_of(module):
    """The flags of the command in a module's header."""
    return re.search(r"(?m)^%\s+clingo FILE(.*)", module)[1].split()


def by_command(module):
    """The shown atoms of each answer set, from a fresh process."""
    command = [sys.executable, "-m", "clingo", "-", "-V0", *flags_of(module)]
    done = subprocess.run(command, input=module, capture_output=True, text=True, timeout=PATIENCE)
    assert not re.search("info|error", done.stderr), done.stderr
    lines = done.stdout.splitlines()[:-1]
    return [frozenset(line.split()) for line in lines if not line.startswith("Consequences")]


def in_process(module):
    """The same, without the cost of starting a process."""
    flags, messages = flags_of(module), []
    control = clingo.Control(
        [flag for flag in flags if flag != "--quiet=1"], lambda _, text: messages.append(text)
    )
    control.add(module)
    control.ground([("base", [])])
    assert not messages
    with control.solve(yield_=True) as models:
        found = [frozenset(map(str, model.symbols(shown=True))) for model in models]
    return found[-1:] if "--quiet=1" in flags else found


def swipl(folder, modules, goal):
    """The lines that a goal prints, once some modules are loaded. Each is `{name: text}`."""
    for name, text in modules.items():
        (folder / f"{name}.pl").write_text(text, encoding="utf-8")
    loading = "".join(f"use_module({name}, []), " for name in modules)
    command = ["swipl", "-q", "-f", "none", "-g", loading + goal, "-t", "halt"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=PATIENCE)
    assert not done.stderr, done.stderr
    return done.stdout.splitlines()
