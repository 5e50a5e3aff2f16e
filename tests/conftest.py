import os
import signal
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from negolog.cli.group import group

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

TERMINAL_SETTINGS = "COLUMNS LINES NO_COLOR FORCE_COLOR TTY_COMPATIBLE TTY_INTERACTIVE COLORTERM"


def pytest_configure():
    """Give the processes that tests start the same surroundings, however pytest was started."""
    for name in TERMINAL_SETTINGS.split():
        os.environ.pop(name, None)
    os.environ["TERM"] = "xterm"
    if os.name != "posix":
        return
    # Background jobs and `nohup` ignore signals, and their children would too. A handler that does
    # nothing is the same to this process, and is not inherited.
    stopping = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
    for number in stopping:
        if signal.getsignal(number) is signal.SIG_IGN:
            signal.signal(number, lambda *_: None)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, stopping)


@pytest.fixture(scope="session")
def examples():
    """The project's folder of examples."""
    return Path(__file__).parent.parent / "examples"


@pytest.fixture(scope="session")
def test_data():
    """The folder of published frameworks, scenarios and answers, which is not distributed."""
    folder = os.environ.get("NEGOLOG_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("NEGOLOG_TEST_DATA does not name a folder")
    return Path(folder)


@pytest.fixture
def cli():
    """Run the command in this process; the result has exit_code, stdout and stderr."""

    def run(*arguments, input=None):
        return CliRunner().invoke(group, list(map(str, arguments)), input, catch_exceptions=False)

    return run
