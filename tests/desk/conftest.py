"""Stores of both kinds, and a real server on a free local port."""

import os
import re
import secrets
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx
import pytest

import negolog
from tests.core.processes import PATIENCE

EXAMPLE = Path(__file__).parents[2] / "examples" / "desk"
SPEC = [str(EXAMPLE / "policy.lp"), "--inputs", str(EXAMPLE / "inputs.json")]
NEGOLOG = str(Path(sys.executable).parent / "negolog")
TOKEN = "the-owners-token"
LOW = {"price": "50.00", "seats": 600, "term": 24, "pay": "net60"}
HUGE = {"price": "80.00", "seats": 40_000, "term": 36, "pay": "upfront"}


def bearer(token=TOKEN, **more):
    return {"Authorization": f"Bearer {token}", **more}


@pytest.fixture(scope="session")
def vendor():
    inputs = {"sku": "crm", "segment": "smb", "today": "2026-11-02"}
    agent = negolog.load_agent(EXAMPLE / "policy.lp")
    return agent.with_inputs(price_list=EXAMPLE / "prices.csv", **inputs)


@pytest.fixture(scope="session")
def postgresql():
    """A server of the tests' own, reached through a socket in its folder."""
    if not (found := sorted(Path("/usr/lib/postgresql").glob("*/bin"))):
        pytest.skip("PostgreSQL is not installed")
    user, folder = "postgres" if os.geteuid() == 0 else None, tempfile.mkdtemp()
    if user:
        shutil.chown(folder, user)

    def run(program, *arguments):
        command = [found[-1] / program, *arguments]
        subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

    def database():
        run("createdb", "-h", folder, "-U", "desk", name := f"d{secrets.token_hex(4)}")
        return f"postgresql://desk@/{name}?host={folder}"

    run("initdb", "-D", "data", "-U", "desk", "-A", "trust", "-E", "UTF8", "--no-sync")
    run("pg_ctl", "-D", "data", "-l", "log", "-o", f"-k {folder} -c listen_addresses=", "start")
    yield database
    run("pg_ctl", "-D", "data", "-m", "immediate", "stop")
    shutil.rmtree(folder)


@pytest.fixture(params=["sqlite", "postgresql"])
def store(request, tmp_path):
    is_file = request.param == "sqlite"
    return tmp_path / "desk.db" if is_file else request.getfixturevalue("postgresql")()


@pytest.fixture
def start(tmp_path):
    """Start `negolog serve`, and give its process and a client."""
    started = []

    def start_server(*options):
        command = [
            NEGOLOG,
            "serve",
            *SPEC,
            "--store",
            tmp_path / "desk.db",
            "--port",
            "0",
            *options,
        ]
        process = subprocess.Popen(
            command,
            env=os.environ | {"NEGOLOG_TOKEN": TOKEN},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        started.append(process)
        address = re.search(r"http://[\d.:]+", process.stdout.readline())[0]
        return process, httpx.Client(base_url=address, timeout=PATIENCE, trust_env=False)

    yield start_server
    for process in started:
        process.kill()
        log = process.communicate()[0]
        assert TOKEN not in log and "/talk/" not in log and "Traceback" not in log
