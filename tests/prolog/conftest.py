import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from negolog.engines.prolog import OUT, Database, String, queries
from negolog.interop.prolog import modules, shell
from tests.core.processes import PATIENCE

LOOP = "gensym(second_, File), tell(File), told, repeat, fail"


@pytest.fixture
def folder(tmp_path, examples, monkeypatch):
    """The working folder, with the camera agents and the Prolog examples in it."""
    for example in ("camera", "prolog"):
        shutil.copytree(examples / example, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def stopped_clock(folder, monkeypatch):
    """Prolog's time limit is on a clock that stands still, until the goal `LOOP` adds a second."""
    monkeypatch.setattr(queries, "monotonic", lambda: len(list(folder.glob("second_*"))))


@pytest.fixture
def query(folder):
    """Run a query as the toplevel would. Each answer is its variable X, as Prolog prints it."""
    shell.start()
    with Database() as helper:
        helper.consult(Path(__file__).with_name("printed.pl"))
        yield lambda text: [answer for (answer,) in helper.all("printed", String(text), OUT)]
    for module in list(modules.loaded.values()):
        if not isinstance(module, modules.Model):
            module.drop()


@pytest.fixture
def camera(query):
    """`query`, with the paper's seller as s and buyer as b."""
    query("load_agent(s, seller), load_agent(b, buyer)")
    return query


@pytest.fixture
def cli_process(folder):
    """Run the command in a process of its own, whose real streams Prolog uses."""

    def run(*arguments, input="", **environment):
        return subprocess.run(
            [sys.executable, "-m", "negolog", *arguments],
            input=input,
            env={**os.environ, **environment},
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE,
        )

    return run
