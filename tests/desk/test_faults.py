"""Real faults: signals, forks, dying workers, and a database that goes away."""

import json
import multiprocessing
import shutil
import signal
import socket
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count
from threading import Event

import psutil
import pytest
from fastapi.testclient import TestClient

import negolog
from negolog import Desk, NegologError
from negolog.service.api import application
from tests.core.processes import PATIENCE, all_end, descendants, eventually, posix
from tests.desk.conftest import HUGE, TOKEN, bearer, invite

SHOP = "declare issues: price : integer 1..100, up. declare rules: :- deal(price, P), P < 50."
DEAL = HUGE | {"seats": 100}


@pytest.fixture(scope="module")
def shop():
    return negolog.parse_agent(SHOP, "shop")


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_copy_of_a_stopped_desks_file_has_every_deal(start, vendor, tmp_path, name):
    process, client = start()
    path, token = invite(client, "acme")
    reply = client.post(f"{path}/messages", json={"terms": DEAL}, headers=bearer(token))
    assert reply.json()["act"] == "accept"
    process.send_signal(getattr(signal, name))
    process.wait(PATIENCE)
    assert list(Desk(vendor, shutil.copy(tmp_path / "desk.db", tmp_path / "copy")).deals()) == [
        "acme"
    ]


@posix
@pytest.mark.parametrize("is_replaced", [False, True])
def test_nothing_is_signed_into_a_file_that_has_gone(shop, tmp_path, is_replaced):
    (desk := Desk(shop, path := tmp_path / "desk.db")).open("kim")
    moved = path.rename(tmp_path / "moved.db")
    if is_replaced:
        shutil.copy(moved, path)
    for attempt in (desk.check, lambda: desk.receive("kim", {"price": 100})):
        with pytest.raises(NegologError, match="moved, deleted or replaced"):
            attempt()
    moved.replace(path)
    assert desk.receive("kim", {"price": 100}).act == "accept"


def test_a_writer_waits_only_so_long_for_those_before_it(shop, tmp_path, monkeypatch):
    desk = Desk(shop, tmp_path / "desk.db")
    monkeypatch.setattr("negolog.service.store._WAIT_SECONDS", 0.01)
    with desk.store.writing(), ThreadPoolExecutor(20) as pool:
        waiting = [pool.submit(desk.open, f"p{n}") for n in range(20)]
        assert all("locked" in str(one.exception(PATIENCE)) for one in waiting)
        desk.check()


def sign(desk, name, parent_has_closed):
    assert parent_has_closed.wait(PATIENCE)
    desk.open(name)
    assert desk.receive(name, {"price": 100}).act == "accept"


@posix
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("is_used", [False, True])
def test_a_deal_signed_after_a_fork_is_on_disk(shop, store, is_used):
    context, desk = multiprocessing.get_context("fork"), Desk(shop, store)
    (closed := context.Event()).set()
    if is_used:
        sign(desk, "before", closed)
    closed.clear()
    children = [context.Process(target=sign, args=(desk, name, closed)) for name in "ab"]
    for child in children:
        child.start()
    desk.close()
    closed.set()
    sign(desk, "parent", closed)
    for child in children:
        child.join(PATIENCE)
    assert [child.exitcode for child in children] == [0, 0]
    assert Desk(shop, store).deals().keys() == {"a", "b", "parent", *["before"] * is_used}


def workers_of(process):
    return descendants(process.pid, lambda child: "spawn_main" in " ".join(child.cmdline()))


def begin_request(client, path, token):
    """A connection on which a worker has begun a request, and waits for its body."""
    connection = socket.create_connection((client.base_url.host, client.base_url.port), PATIENCE)
    body = json.dumps({"terms": DEAL}).encode()
    head = f"POST {path}/messages HTTP/1.1\r\nHost: desk\r\nAuthorization: Bearer {token}\r\n"
    head += f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n"
    connection.sendall(f"{head}Expect: 100-continue\r\n\r\n".encode())
    assert b"100 Continue" in connection.recv(1000)
    return connection, body


@posix
def test_three_workers_replace_one_that_dies_and_finish_their_requests(start, vendor, tmp_path):
    process, client = start("--workers", "3")
    client.headers["Connection"] = "close"
    first = eventually(lambda: (found := workers_of(process))[2:] and found)
    first[0].kill()
    workers = eventually(
        lambda: (found := workers_of(process))[2:] and first[0] not in found and found
    )
    requests = [begin_request(client, *invite(client, f"p{n}")) for n in range(6)]
    process.terminate()
    # It lets go of its pipe to each worker once it has told that worker to stop.
    eventually(lambda: len(psutil.Process(process.pid).net_connections("unix")) == 0)
    for connection, body in requests:
        with connection:
            connection.sendall(body)
            assert connection.recv(1000).startswith(b"HTTP/1.1 200")
    assert process.wait(PATIENCE) == 0 and all_end(workers)
    assert len(Desk(vendor, shutil.copy(tmp_path / "desk.db", tmp_path / "copy")).deals()) == 6


def test_postgresql_stopped_and_started_under_load(shop, postgresql):
    desk, done = Desk(shop, store := postgresql.new_store()), Event()
    client, statuses, told = TestClient(application(desk, TOKEN)), [], set()

    def post(url, body, headers):
        while (answer := client.post(url, json=body, headers=headers)).status_code == 503:
            assert "Retry-After" in answer.headers and not done.wait(0.02)
            statuses.append(503)
        statuses.append(answer.status_code)
        return answer

    def buy(buyer):
        for name in (f"{buyer} {number}" for number in count()):
            if len(told) >= enough[0]:
                return
            opened = post("/conversations", {"partner": name}, bearer())
            if opened.status_code != 409:  # It was opened, and the answer was lost.
                headers = bearer(opened.json()["token"], **{"Idempotency-Key": "k"})
                url = f"/conversations/{opened.json()['id']}/messages"
                assert post(url, {"terms": {"price": 100}}, headers).json()["act"] == "accept"
                told.add(name)

    enough = [10**9]
    with ThreadPoolExecutor() as pool:
        buyers = [pool.submit(buy, name) for name in "abc"]
        try:
            eventually(lambda: len(told) >= 5)
            postgresql.stop()
            try:
                eventually(lambda: 503 in statuses)
                assert client.get("/health").status_code == 503
                for use in (desk.deals, lambda: Desk(shop, store)):
                    with pytest.raises(NegologError):
                        use()
            finally:
                postgresql.start()
            enough[0] = len(told) + 5
            for buyer in buyers:
                buyer.result(PATIENCE)
        finally:
            enough[0] = 0
            done.set()
    assert set(statuses) <= {200, 409, 503} and client.get("/health").status_code == 200
    assert desk.deals().keys() == told


def test_postgresql_with_repeatable_read_and_sql_ascii(postgresql):
    create = "CREATE DATABASE odd ENCODING 'SQL_ASCII' LOCALE 'C' TEMPLATE template0"
    alter = "ALTER DATABASE odd SET default_transaction_isolation = 'repeatable read'"
    postgresql.run("psql", "-h", postgresql.folder, "-c", create, "-c", alter, "postgres", "desk")
    stock = " declare commitments: :- #count { W : deal(W, price, _) } > 3."
    store = f"host={postgresql.folder} dbname=odd user=desk password=secret"
    desk = Desk(negolog.parse_agent(SHOP + stock), store)
    for name in (names := [f"Zoë {number} 商" for number in range(8)]):
        desk.open(name)
    with ThreadPoolExecutor(8) as pool:
        acts = list(pool.map(lambda name: desk.receive(name, {"price": 100}).act, names))
    assert acts.count("accept") == len(desk.deals().keys() & names) == 3


@pytest.mark.parametrize(
    "store",
    [
        ":memory:",
        "",
        "sqlite://",
        "sqlite:///:memory:",
        "file::memory:",
        "mysql://desk:hunter2@/desk",
        "host={} dbname=desk password=hunter2",
        "host={} password=hunter2 hunter2",
        "postgresql://desk:hunter2@/desk?host={}",
    ],
)
def test_a_store_that_is_no_file_never_becomes_one(shop, store, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(NegologError, match="Give the path") as caught:
        Desk(shop, store.format(tmp_path))
    assert "hunter2" not in str(caught.value) and not list(tmp_path.iterdir())


def test_a_file_that_is_named_like_a_server_is_not_abandoned(shop, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Desk(shop, "./dbname=desk #1?.db").open("kim")
    with pytest.raises(NegologError, match="may hold deals"):
        Desk(shop, "dbname=desk #1?.db")
    assert Desk(shop, tmp_path / "dbname=desk #1?.db").find(partner="kim")


def test_deals_that_an_older_desk_left_in_its_log_move_into_the_file(shop, tmp_path):
    desk = Desk(shop, path := tmp_path / "desk.db")
    desk.open("kim"), desk.close()
    with closing(sqlite3.connect(path, isolation_level=None)) as older:
        older.execute("PRAGMA journal_mode = WAL")
        older.execute("UPDATE negolog_conversations SET token_hash = 'logged'")
        for suffix in ("", "-wal"):
            shutil.copy(f"{path}{suffix}", tmp_path / f"left.db{suffix}")
    Desk(shop, tmp_path / "left.db")
    assert Desk(shop, shutil.copy(tmp_path / "left.db", tmp_path / "copy")).find(
        token_hash="logged"
    )


def test_a_deal_does_not_wait_for_a_backup_to_end(shop, tmp_path, monkeypatch):
    monkeypatch.setattr("negolog.service.store._WAIT_SECONDS", 10 * PATIENCE)
    (desk := Desk(shop, path := tmp_path / "desk.db")).open("kim")
    with ThreadPoolExecutor() as pool, closing(sqlite3.connect(path)) as backup:
        backup.execute("BEGIN")
        backup.execute("SELECT * FROM negolog_conversations").fetchall()
        assert pool.submit(desk.receive, "kim", {"price": 100}).result(PATIENCE).act == "accept"
