"""The manual's examples and every example script run, and print what the manual says."""

import doctest
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from click.testing import CliRunner

import negolog
from negolog.cli.group import COMMANDS, group
from tests.core.processes import PATIENCE

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
RELEASED = sorted((ROOT / "tests/recorded/released/manual").glob("*.md"))
PROMPT = re.compile(r"^(?:\?- |\w+> )(.*\n)", re.MULTILINE)
OLD_DEFAULT = "declare tactics: strategy(srcm1).\n"
LOADS_CODE = {"shell", "tournament"}
"""The commands that load a page's own Prolog or Python, which would stay in this process."""
SMALLER = {
    "study.py": ["--rounds", "4"],
    "majority.py": ["--runs", "2"],
    "concessions.py": ["--trials", "10"],
}
"""Arguments for the scripts that run whole studies."""

UPGRADES = {
    "bargaining.md": {
        "limit 250, aspiration 675.\n": "limit 250, aspiration 675.\n" + OLD_DEFAULT,
        "limit 750, aspiration 325.\n": "limit 750, aspiration 325.\n" + OLD_DEFAULT,
    },
    "experiments.md": {"played 4 games": "played 8 games", "'stubborn'], 8)": "'stubborn'], 16)"},
    "scenarios.md": {
        "L > 15.\n  seller": "L > 15.\n    Here L = 20 is over 15.\n  seller",
        "not student.\nThe": "not student.\n    Here P = 95 is under 100.\nThe",
    },
    "tutorial.md": {"goal 3)": "goal 2)", "if long_lease;": "if long_lease and -has_dog;"},
}
"""What the changelog says has changed in the released examples. All else must stay as it was."""


def environment():
    return os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


def output_of(command, typed, started):
    """What a command prints. After its first use, a plain `negolog` command runs in this process.

    `started` has the names of the commands that have had a process, which shows that they import
    all that they need.
    """
    plain = re.fullmatch(r"negolog (\w+) [^|<>&;$*]*", command)
    if plain and plain[1] in started and plain[1] not in LOADS_CODE:
        return (
            CliRunner()
            .invoke(group, shlex.split(command)[1:], typed, catch_exceptions=False)
            .output
        )
    if plain:
        started.add(plain[1])
    together = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.run(command, shell=True, env=environment(), input=typed, **together).stdout


def run_console(block, started):
    """Run each command. What follows a prompt in its output is typed in."""
    for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, _, expected = step.replace("\\\n", "").partition("\n")
        output = output_of(command, "".join(PROMPT.findall(expected)), started)
        assert "Traceback" not in output
        if PROMPT.search(expected):  # What is typed is not echoed, so check the lines in turn.
            lines = [line for line in PROMPT.sub("", expected).splitlines() if line != "..."]
            matches = re.search(".*".join(map(re.escape, filter(None, lines))), output, re.S)
        else:
            matches = doctest.OutputChecker().check_output(expected, output, FLAGS)
        assert matches, f"$ {command}\n{output}"


def run_server(block):
    """Start a desk, and read its front page. The other `sh` lines are what CI runs to install."""
    for line in block.splitlines():
        if not line.startswith("negolog serve"):
            assert re.match(r"make |mkdir |python3 -m venv ", line)
            continue
        command = [*shlex.split(line), "--port", "0"]
        with subprocess.Popen(
            command, env=environment(), stdout=subprocess.PIPE, text=True
        ) as desk:
            try:
                address = re.search(r"http://[\d.:]+", desk.stdout.readline())[0]
                page = httpx.get(address, follow_redirects=True, trust_env=False, timeout=PATIENCE)
                assert "The owner's token" in page.text
            finally:
                desk.terminate()


def run_mcp_client_settings(block):
    settings = json.loads(block.replace("/srv", "examples/desk"))["mcpServers"]["negolog"]
    command = [settings["command"], *settings["args"]]
    subprocess.run(command, env=environment(), stdin=subprocess.DEVNULL, check=True)
    assert Path("examples/desk/desk.db").exists()


RUNNERS = {
    "sh": run_server,
    "json": run_mcp_client_settings,
    "prolog": negolog.parse_agent,
}


@pytest.fixture
def run_examples(tmp_path, monkeypatch):
    """Run a page's blocks in order, beside a copy of `examples`. One with a title is a file."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)

    def run(text, name, started):
        names = {"__name__": "__main__"}
        for language, title, block in BLOCK.findall(text):
            if title:
                Path(title).write_text(block, encoding="utf-8")
            elif language == "console":
                run_console(block, started)
            elif language == "python":
                exec(block, names)
            elif language == "pycon":
                test = doctest.DocTestParser().get_doctest(block, names, name, name, 0)
                runner = doctest.DocTestRunner(optionflags=FLAGS, verbose=False)
                assert not runner.run(test, clear_globs=False).failed
                names = test.globs
            else:
                RUNNERS[language](block)

    return run


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_of_a_page(page, run_examples):
    text = page.read_text(encoding="utf-8")
    assert "```python\n" not in text, "write it as `pycon`, so that its output is checked"
    run_examples(text, page.name, started=set())


@pytest.mark.parametrize("page", RELEASED, ids=lambda page: page.name)
def test_the_examples_of_a_released_page(page, run_examples):
    text = page.read_text(encoding="utf-8")
    for old, new in UPGRADES.get(page.name, {}).items():
        assert old in text
        text = text.replace(old, new)
    run_examples(text, page.name, started=set(COMMANDS))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_of_a_page_lead_somewhere(page):
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")
    ):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


@pytest.mark.parametrize(
    "script",
    sorted((ROOT / "examples").rglob("*.py")),
    ids=lambda path: f"{path.parent.name}/{path.name}",
)
def test_an_example_script_runs_from_any_folder(script, tmp_path):
    command = [sys.executable, script, *SMALLER.get(script.name, ())]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.strip()
