"""What a CRM asks of a desk: lists, totals, exports, events, links, holds and relayed messages."""

import csv
import io
import os
import socket
import sqlite3
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import httpx
import pytest
from fastapi.testclient import TestClient

import negolog
from negolog import Desk
from negolog.service import bodies
from negolog.service.api import application
from tests.core.processes import PATIENCE, descendants, eventually, kill
from tests.desk.conftest import EXAMPLE, HUGE, LOW, TOKEN, bearer, invite

FULL = HUGE | {"seats": 100}  # 100 seats at 80.00 for 36 months come to 288,000.


def test_lists_and_totals_by_status_date_and_text(vendor, store, later):
    desk = Desk(vendor, store)
    for name, offer in {"Émile": FULL, "b_1": HUGE, "b21": LOW, "Deal 2": FULL}.items():
        desk.open(name)
        desk.receive(name, offer)
        later(24 * 60)

    def names(**search):
        return [entry.partner for entry in desk.conversations(**search).entries]

    first = desk.conversations(most=3)
    assert [entry.partner for entry in first.entries] == ["Deal 2", "b21", "b_1"]
    assert names(after=first.next) == ["Émile"] and desk.conversations(most=4).next is None
    assert names(status="agreed") == ["Deal 2", "Émile"]
    assert (names(text="B_"), names(text="MILE"), names(text="40,000 seats")) == (
        ["b_1"],
        ["Émile"],
        ["b_1"],
    )
    day = datetime.fromtimestamp(desk.find(partner="b_1").changed, UTC).date()
    assert names(since=day, until=day + timedelta(1)) == ["b21", "b_1"]
    assert desk.totals()["agreed"] == (2, {"USD": Decimal("576000.00")})
    assert desk.totals()["referred"] == (1, {"USD": Decimal("115200000.00")})
    desk.approve("b_1")
    desk.close_conversation("b21")
    kept, counted = desk.totals(), desk.totals(since=day - timedelta(9))
    assert kept == counted and kept["agreed"] == (3, {"USD": Decimal("115776000.00")})
    assert [kept[status].conversations for status in ("open", "referred", "no deal")] == [0, 0, 1]
    for search in ({"status": "won"}, {"after": "x"}, {"most": 0}, {"since": "May"}, {"who": "b"}):
        with pytest.raises(negolog.NegologError):
            desk.conversations(**search)


def test_the_lists_are_the_owners_and_fit_their_description(client, desk):
    (path, token), _ = invite(client, "acme"), invite(client, "zenith")
    desk.receive("acme", FULL)
    for url, model in (("/conversations", "Listing"), ("/deals", "Listing"), ("/events", "Events")):
        assert client.get(url, headers=bearer(token)).status_code == 401
        found = client.get(url, headers=bearer()).json()
        parsed = getattr(bodies, model).model_validate(found).model_dump()
        key = "events" if model == "Events" else "entries"
        assert parsed[key][0].keys() == found[key][0].keys()
    for act in ("link", "pause", "unpause"):
        assert client.post(f"{path}/{act}", headers=bearer(token)).status_code == 401
    (deal,) = client.get("/deals", headers=bearer()).json()["entries"]
    assert (deal["partner"], deal["terms"], deal["amount"]) == ("acme", FULL, "288000.00")
    events = client.get("/events?after=1", headers=bearer()).json()
    assert [(e["kind"], e["partner"]) for e in events["events"]] == [
        ("opened", "zenith"),
        ("agreed", "acme"),
    ]
    assert client.get("/events?after=3&wait=0.01", headers=bearer()).json()["next"] == 3


def test_no_cell_of_the_export_is_a_formula(client, desk):
    names = ["=HYPERLINK(1)", "+1", "-x", "@a", ' =1,"2"']
    for name in names:
        desk.open(name)
        desk.receive(name, FULL)
    rows = list(csv.DictReader(io.StringIO(client.get("/deals?format=csv", headers=bearer()).text)))
    assert [row["partner"] for row in rows] == [f"'{name}" for name in reversed(names)]
    assert (rows[0]["amount"], rows[0]["terms.price"]) == ("288000.00", "80.00")


def test_a_new_link_ends_the_old_and_a_hold_stops_a_deal(client, desk):
    path, old = invite(client, "acme")
    new = client.post(f"{path}/link", json={"by": "ann"}, headers=bearer()).json()["token"]

    def bid(token):
        return client.post(f"{path}/messages", json={"terms": FULL}, headers=bearer(token))

    client.post(f"{path}/pause", json={"by": "bea"}, headers=bearer())
    assert (bid(old).status_code, bid(new).status_code) == (401, 503)
    assert "bea" not in bid(new).text and "bea" in desk.waiting("acme")
    client.post(f"{path}/unpause", headers=bearer())
    assert bid(new).json()["amount"] == "288000.00"
    assert [(event["kind"], event.get("by")) for event in desk.history("acme")] == [
        *[("opened", "owner"), ("relinked", "ann"), ("paused", "bea"), ("unpaused", "owner")],
        ("agreed", None),
    ]


def test_a_relayed_message_is_recorded_as_one(client, desk):
    path, token = invite(client, "acme")
    body = {"terms": FULL, "by": "ann"}
    assert client.post(f"{path}/messages", json=body, headers=bearer(token)).status_code == 400
    assert client.post(f"{path}/messages", json=body, headers=bearer()).json()["act"] == "accept"
    assert [event["by"] for event in desk.record("acme")["relayed"]] == ["ann"]


def test_another_conversation_keeps_the_customers_own_rules(tmp_path):
    spec = (
        "declare issues: price : integer 1..100, up.\ndeclare rules for acme: :- deal(price, 100)."
    )
    desk = Desk(negolog.parse_agent(spec), tmp_path / "desk.db")
    desk.open("acme", rounds=1)
    with pytest.raises(negolog.NegologError, match="Close it first"):
        desk.open("acme", again=True)
    desk.receive("acme", {"price": 98})
    desk.open("acme", again=True)
    assert desk.receive("acme", {"price": 100}).offer.terms["price"] < 100
    assert desk.deals()["acme (1)"] == {"price": 98}


def test_a_second_deal_cannot_slip_past_a_commitment(tmp_path):
    spec = "declare issues: n : integer 1..9, up.\ndeclare commitments: :- deal(_, n, 1)."
    (desk := Desk(negolog.parse_agent(spec), tmp_path / "desk.db")).open("acme")
    desk.receive("acme", {"n": 9})
    with pytest.raises(negolog.NegologError, match="one deal for each name"):
        desk.open("acme", again=True)


def test_a_conversation_may_bring_its_own_table(tmp_path):
    spec = """declare inputs: order(sku : text, n : integer).
    declare issues: price : integer 1..100, up.
    declare rules: total(T * P) :- T = #sum { N, S : order(S, N) }, deal(price, P). :- total(7).
    declare quote: currency "USD". amount total. order(n) : "Quantity", shown."""
    client = TestClient(application(Desk(negolog.parse_agent(spec), tmp_path / "desk.db"), TOKEN))
    for name, lines in (("few", 2), ("many", 2000)):
        rows = [{"sku": f"s{n}", "n": 3} for n in range(lines)]
        path, token = invite(client, name, inputs={"order": rows})
        body = {"terms": {"price": 100}}
        reply = client.post(f"{path}/messages", json=body, headers=bearer(token)).json()
        assert reply["amount"] == f"{300 * lines}.00"
    body = {"partner": "x", "inputs": {"order": str(EXAMPLE / "prices.csv")}}
    assert "Send a list" in client.post("/conversations", json=body, headers=bearer()).text


def test_a_follower_sees_each_deal_once_across_a_kill(start, postgresql, vendor, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    options = ("--store", store := postgresql.new_store(), "--workers", "2", "--port", port)
    server, client = start(*options)
    command = [sys.executable, EXAMPLE / "crm.py", str(client.base_url), tmp_path / "crm.db"]
    environment = os.environ | {"NEGOLOG_TOKEN": TOKEN, "no_proxy": "*"}
    follower = subprocess.Popen(command, env=environment)
    talks, made = [invite(client, f"p{n}") for n in range(40)], []

    def make_deal(talk):
        deadline, headers = time.monotonic() + PATIENCE, bearer(talk[1], **{"Idempotency-Key": "1"})
        while time.monotonic() < deadline:
            try:
                client.post(f"{talk[0]}/messages", json={"terms": FULL}, headers=headers)
                made.append(talk)
                break
            except httpx.TransportError:
                time.sleep(0.2)

    def booked():
        crm = sqlite3.connect(tmp_path / "crm.db", timeout=PATIENCE)
        try:
            return Counter(crm.execute("SELECT customer, amount FROM deals"))
        except sqlite3.OperationalError:  # The follower has not made its tables yet.
            return Counter()
        finally:
            crm.close()

    try:
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(make_deal, talks[:5]))
            eventually(booked)
            work = pool.map(make_deal, talks[5:30])
            eventually(lambda: len(made) > 10)
            kill([server, *descendants(server.pid), follower])
            follower.wait()
            eventually(lambda: is_free(int(port)))
            follower = subprocess.Popen(command, env=environment)
            start(*options)
            list(work), list(pool.map(make_deal, talks[30:]))
        eventually(lambda: len(booked()) == 40)
    finally:
        follower.kill()
        follower.wait()
    assert booked() == {(f"p{n}", "288000.00"): 1 for n in range(40)}
    assert Desk(vendor, store).totals()["agreed"] == (40, {"USD": 40 * 288_000})


def is_free(port):
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return False
    return True
