import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from negolog.cli.group import group

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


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
