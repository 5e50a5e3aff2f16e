"""The desk from Python, on SQLite and PostgreSQL."""

import multiprocessing
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from decimal import Decimal
from threading import Event

import pytest

import negolog
from negolog import Desk, NegologError
from tests.core.processes import PATIENCE
from tests.desk.conftest import HUGE, LOW

STOCK = """declare issues: price : integer 1..100, up, limit 50. units : integer 10..30, requested.
declare commitments: stock: :- #sum { N, Who : deal(Who, units, N) } > 30."""


def buy(store, names, barrier):
    desk = Desk(negolog.parse_agent(STOCK, "shop"), store)
    for name in names:
        desk.open(name)
    barrier.wait()
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda name: desk.receive(name, {"price": 100, "units": 10}), names))


def test_twelve_buyers_in_four_processes_race_for_three_lots(store):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__, "psycopg", "negolog.service.migrations"])
    barrier = context.Barrier(4, timeout=PATIENCE)
    groups = [[f"b{process}{n}" for n in range(3)] for process in range(4)]
    buyers = [context.Process(target=buy, args=(store, own, barrier)) for own in groups]
    for buyer in buyers:
        buyer.start()
    for buyer in buyers:
        buyer.join()
    assert [buyer.exitcode for buyer in buyers] == [0] * 4
    deals = Desk(negolog.parse_agent(STOCK, "shop"), store).deals()
    assert list(deals.values()) == [{"price": 100, "units": 10}] * 3


def test_a_standing_offer_holds_stock_and_then_lapses(store, monkeypatch):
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
    assert sum(move.act == "propose" for move in desk.conversation("acme").dialogue.moves) == 2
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
    assert desk.deals() == {"kim": negolog.Proposal("sale", ["adult"])}


def test_a_conversation_is_not_opened_with_an_approval(desk):
    with pytest.raises(NegologError, match="one offer at a time"):
        desk.open("acme", {"cfo_approved": True})


def test_a_file_that_is_no_database_is_left_alone(vendor, tmp_path):
    (path := tmp_path / "policy.lp").write_text(STOCK)
    with pytest.raises(NegologError, match="not a database"):
        Desk(vendor, path)
    assert path.read_text() == STOCK


def test_a_slow_search_holds_up_no_other_conversation(store, monkeypatch):
    desk = Desk(negolog.parse_agent(STOCK, "shop"), store)
    desk.open("slow"), desk.open("quick")
    begun, finished, usual = Event(), Event(), negolog.Conversation.suggest

    def suggest(talk):
        if talk.partner == "slow":
            begun.set()
            assert finished.wait(PATIENCE)
        return usual(talk)

    monkeypatch.setattr(negolog.Conversation, "suggest", suggest)
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(desk.receive, "slow", {"price": 100, "units": 30})
        begun.wait(PATIENCE)
        assert desk.receive("quick", {"price": 100, "units": 30}).act == "accept"
        finished.set()
        assert slow.result().act != "accept"


COUNTED = """declare issues: price : integer 1..100, up. count : integer 1..{}, requested{}.
colour : {{ {} }}. declare commitments{}: :- #sum {{ N,W : deal(W,count,N) }} > 10. {}"""


def shop(path, most=20, default="", colours="red = 1, blue = 1", whom="", more=""):
    return Desk(negolog.parse_agent(COUNTED.format(most, default, colours, whom, more)), path)


def order(desk, name, **terms):
    desk.open(name)
    return desk.receive(name, {"price": 100, "colour": "red", **terms})


@pytest.mark.parametrize(
    ("first", "later"),
    [
        ({"more": "declare issues for a: count : default 8."},) * 2,
        ({"default": ", default 8"}, {"default": ", default 1"}),
    ],
)
def test_a_deal_that_rests_on_a_default_counts_in_full(tmp_path, first, later):
    assert order(shop(tmp_path / "desk.db", **first), "a").act == "accept"
    desk = shop(tmp_path / "desk.db", **later)
    assert order(desk, "b", count=9).offer["count"] == 10 - 8
    assert desk.deals()["a"]["count"] == 8


def test_a_deal_still_counts_once_the_spec_has_dropped_its_values(tmp_path):
    assert order(shop(tmp_path / "desk.db"), "a", count=8, colour="blue").act == "accept"
    desk = shop(tmp_path / "desk.db", most=5, colours="red = 1, green = 0")
    assert order(desk, "b", count=2).act == "accept"
    assert order(desk, "c", count=1).act == "quit"
    assert desk.deals()["a"] == {"price": 100, "count": 8, "colour": "blue"}


def test_an_issue_for_one_partner_is_no_concern_of_another(tmp_path):
    desk = shop(tmp_path / "desk.db", more="declare issues for a: rebate : {no = 1, yes = 0}.")
    assert order(desk, "a", count=2, rebate="no").act == "accept"
    assert order(desk, "b", count=1).act == "accept"
    assert desk.deals()["a"]["rebate"] == "no"


def test_a_commitment_for_one_partner_binds_later_deals_with_others(tmp_path):
    desk = shop(tmp_path / "desk.db", whom=" for a")
    assert [order(desk, name, count=8).act for name in "ab"] == ["accept", "propose"]


def test_a_refused_opening_leaves_the_partner_free_to_speak(tmp_path):
    desk = shop(tmp_path / "desk.db")
    desk.open("a")
    with pytest.raises(negolog.Refused):
        desk.send("a", {"price": 1, "count": 1, "colour": "red"})
    assert desk.receive("a", {"price": 100, "count": 1, "colour": "red"}).act == "accept"


def test_closing_releases_the_connections(tmp_path):
    desk = shop(tmp_path / "desk.db")
    order(desk, "a", count=1)
    assert desk.store.engine.pool.checkedin()
    desk.close()
    assert not desk.store.engine.pool.checkedin()
