"""The desk from Python, on SQLite and PostgreSQL."""

import multiprocessing
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from decimal import Decimal
from pathlib import Path
from threading import Event

import pytest

import negolog
from negolog import Desk, NegologError
from tests.desk.conftest import HUGE, LOW

STOCK = """declare issues: price : integer 1..100, up, limit 50. units : integer 10..30, requested.
declare commitments: stock: :- #sum { N, Who : deal(Who, units, N) } > 30."""
RECORDED = Path(__file__).parents[1] / "recorded" / "desk.sql"


def buy(store, names, barrier):
    desk = Desk(negolog.parse_agent(STOCK, "shop"), store)
    for name in names:
        desk.open(name)
    barrier.wait()
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda name: desk.receive(name, {"price": 100, "units": 10}), names))


def test_twelve_buyers_in_four_processes_race_for_three_lots(store):
    context = multiprocessing.get_context("spawn")
    barrier = context.Barrier(4, timeout=60)
    groups = [[f"b{process}{n}" for n in range(3)] for process in range(4)]
    buyers = [context.Process(target=buy, args=(store, own, barrier)) for own in groups]
    for buyer in buyers:
        buyer.start()
    for buyer in buyers:
        buyer.join()
    assert [buyer.exitcode for buyer in buyers] == [0] * 4
    deals = Desk(negolog.parse_agent(STOCK, "shop"), store).deals()
    assert list(deals.values()) == [{"price": 100, "units": 10}] * 3


def test_a_standing_offer_holds_stock_until_it_lapses(store, monkeypatch):
    desk = Desk(negolog.parse_agent(STOCK, "shop"), store, valid_for=timedelta(hours=1))
    for name in "abc":
        desk.open(name)
    assert desk.receive("a", {"price": 1, "units": 30}).offer["units"] == 30
    assert desk.receive("b", {"price": 100, "units": 30}).act != "accept"
    later = time.time() + 3601
    monkeypatch.setattr(time, "time", lambda: later)
    assert desk.receive("c", {"price": 100, "units": 30}).act == "accept"
    assert desk.receive("a", "accept").act != "accept"
    assert list(desk.deals()) == ["c"]


def test_a_key_gives_one_effect_even_at_once(vendor, store):
    desk = Desk(vendor, store)
    desk.open("acme")
    with ThreadPoolExecutor() as pool:
        replies = list(pool.map(lambda _: desk.receive("acme", LOW, key="mail-17"), range(4)))
    assert replies == [Desk(vendor, store).receive("acme", LOW, key="mail-17")] * 4
    assert len(desk.conversation("acme").dialogue.moves) == 2
    with pytest.raises(NegologError, match="another message"):
        desk.receive("acme", "accept", key="mail-17")


def test_a_deal_records_what_it_rests_on(vendor, store):
    desk = Desk(vendor, store)
    desk.open("acme", {"segment": "enterprise"})
    assert desk.receive("acme", HUGE).act == "refer" and desk.record("acme") is None
    assert desk.approve("acme", by="finance").act == "accept"
    assert desk.deals() == {"acme": HUGE | {"price": Decimal("80.00")}}
    record = desk.record("acme")
    assert record["approved"] == {"cfo_approved": "finance"}
    assert record["inputs"]["segment"] == "enterprise" and len(record["spec"]) == 64


def test_a_drafters_refusals_are_counted_across_calls(vendor, tmp_path):
    desk = Desk(vendor, tmp_path / "desk.db")
    desk.open("acme")
    desk.hear("acme", LOW)
    for expected in ["cannot be sent"] * 3 + ["only the suggestion"]:
        with pytest.raises(negolog.Refused, match=expected):
            desk.send("acme", LOW)


def test_a_haggle_on_goals(examples, tmp_path):
    text = "declare pa: sale :- adult. declare hypotheses: adult. declare goal: sale."
    desk = Desk(negolog.parse_agent(text, "shop"), tmp_path / "desk.db")
    desk.open("kim")
    reply = desk.receive("kim", negolog.Proposal("sale"), key="k")
    assert reply.offer.assumptions == {"adult"}
    assert desk.receive("kim", negolog.Proposal("sale"), key="k") == reply
    assert desk.receive("kim", "accept").act == "accept"
    assert desk.record("kim")["offer"]["goals"] == ["sale"]


@pytest.mark.parametrize("inputs", [{"cfo_approved": True}, {"price_list": "other.csv"}])
def test_one_conversation_gets_no_table_and_no_approval(vendor, tmp_path, inputs):
    with pytest.raises(NegologError, match="not for one conversation"):
        Desk(vendor, tmp_path / "desk.db").open("acme", inputs)


def test_a_file_that_is_no_database_is_left_alone(vendor, tmp_path):
    (path := tmp_path / "policy.lp").write_text(STOCK)
    with pytest.raises(NegologError, match="not a database"):
        Desk(vendor, path)
    assert path.read_text() == STOCK


def test_a_recorded_database_opens_and_a_newer_one_says_so(vendor, tmp_path):
    database = sqlite3.connect(path := tmp_path / "desk.db", isolation_level=None)
    database.executescript(RECORDED.read_text())
    desk = Desk(vendor, path)
    assert desk.deals()["signed"]["seats"] == 40_000
    assert desk.receive("haggling", LOW, key="first").act == "propose"
    assert desk.receive("haggling", "accept").act == desk.approve("waiting").act == "accept"
    database.execute("UPDATE negolog_desk SET version = 2")
    with pytest.raises(NegologError, match="Upgrade negolog"):
        Desk(vendor, path)
    database.close()


def test_a_slow_search_holds_up_no_other_conversation(store, monkeypatch):
    desk = Desk(negolog.parse_agent(STOCK, "shop"), store)
    desk.open("slow"), desk.open("quick")
    begun, finished, usual = Event(), Event(), negolog.Conversation.suggest

    def suggest(talk):
        if talk.partner == "slow":
            begun.set()
            assert finished.wait(30)
        return usual(talk)

    monkeypatch.setattr(negolog.Conversation, "suggest", suggest)
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(desk.receive, "slow", {"price": 100, "units": 30})
        begun.wait(30)
        assert desk.receive("quick", {"price": 100, "units": 30}).act == "accept"
        finished.set()
        assert slow.result().act != "accept"
