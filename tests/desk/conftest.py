"""Stores of both kinds, and a real server on a free local port."""

import os
import re
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import count
from pathlib import Path

import httpx
import pytest
from fastapi.testclient import TestClient

import negolog
from negolog.service.api import application
from tests.core.processes import PATIENCE

EXAMPLE = Path(__file__).parents[2] / "examples" / "desk"
SPEC = [str(EXAMPLE / "policy.lp"), "--inputs", str(EXAMPLE / "inputs.json")]
NEGOLOG = str(Path(sys.executable).parent / "negolog")
TOKEN = "the-owners-token"
LOW = {"price": "50.00", "seats": 600, "term": 24, "pay": "net60"}
HUGE = {"price": "80.00", "seats": 40_000, "term": 36, "pay": "upfront"}


def bearer(token=TOKEN, **more):
    return {"Authorization": f"Bearer {token}", **more}


def invite(client, partner, **more):
    new = client.post("/conversations", json={"partner": partner, **more}, headers=bearer()).json()
    return f"/conversations/{new['id']}", new["token"]


@pytest.fixture(scope="session")
def vendor():
    inputs = {"sku": "crm", "segment": "smb", "today": "2026-11-02"}
    agent = negolog.load_agent(EXAMPLE / "policy.lp")
    return agent.with_inputs(price_list=EXAMPLE / "prices.csv", **inputs)


@pytest.fixture
def desk(vendor, tmp_path):
    return negolog.Desk(vendor, tmp_path / "desk.db")


@pytest.fixture
def client(desk):
    with TestClient(application(desk, TOKEN)) as client:  # One event loop serves all requests.
        yield client


class PostgreSQL:
    """A server of the tests' own, reached through a socket in its folder."""

    def __init__(self, programs):
        self.programs, self.folder = programs, tempfile.mkdtemp()
        self.user = "postgres" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
        self.run("initdb", "-D", "data", "-U", "desk", "-A", "trust", "-E", "UTF8", "--no-sync")

    def run(self, program, *arguments):
        command, options = [self.programs / program, *arguments], {"stdout": subprocess.DEVNULL}
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, **options)

    def start(self):
        options = f"-k {self.folder} -c listen_addresses= -c fsync=off"
        self.run("pg_ctl", "-D", "data", "-l", "log", "-t", str(PATIENCE), "-o", options, "start")

    def stop(self):
        """Stop as in a crash, with no checkpoint."""
        self.run("pg_ctl", "-D", "data", "-t", str(PATIENCE), "-m", "immediate", "stop")

    def new_store(self):
        """The URL of a new schema, which is far quicker to make than a database."""
        name = f"s{secrets.token_hex(4)}"
        self.run("psql", "-h", self.folder, "-c", f"CREATE SCHEMA {name}", "postgres", "desk")
        return f"postgresql://desk@/postgres?host={self.folder}&options=-csearch_path%3D{name}"


@pytest.fixture(scope="session")
def postgresql():
    if not (found := sorted(Path("/usr/lib/postgresql").glob("*/bin"))):
        pytest.skip("PostgreSQL is not installed")
    server = PostgreSQL(found[-1])
    server.start()
    yield server
    server.stop()
    shutil.rmtree(server.folder)


@pytest.fixture
def later(monkeypatch):
    """Stop the clock, and give a function that moves it on by some minutes."""
    skipped, start, ticks = [0], time.time(), count()
    monkeypatch.setattr(time, "time", lambda: start + 60 * sum(skipped) + next(ticks) * 1e-5)
    return skipped.append


@pytest.fixture(params=["sqlite", "postgresql"])
def store(request, tmp_path):
    is_file = request.param == "sqlite"
    return tmp_path / "desk.db" if is_file else request.getfixturevalue("postgresql").new_store()


@pytest.fixture
def start(tmp_path):
    """Start `negolog serve`, and give its process and a client."""
    started = []

    def start_server(*options, spec=SPEC):
        command = [
            NEGOLOG,
            "serve",
            *spec,
            "--store",
            tmp_path / "desk.db",
            "--port",
            "0",
            *options,
        ]
        process = subprocess.Popen(
            command,
            env=os.environ | {"NEGOLOG_TOKEN": TOKEN},
            stdin=subprocess.DEVNULL,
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
