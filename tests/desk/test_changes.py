"""The past stands and the present governs: edited specs, changed tables, holds and old stores."""

import json
import pickle
import re
import socket
import sqlite3
import time
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from unittest.mock import MagicMock

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from click.testing import CliRunner
from sqlalchemy import create_engine, event, text

import negolog
from negolog import Desk, NegologError, Proposal, Waiting
from negolog.cli.desk import serve_command
from negolog.protocols.conversation import policy
from negolog.service import ledger
from negolog.service.migrations import VERSION_TABLE
from negolog.service.schema import SCHEMA
from tests.desk.conftest import EXAMPLE, HUGE, LOW

RECORDED = Path(__file__).parents[1] / "recorded" / "desk.sql"
SHOP = """declare inputs: costs(sku : text, cost : decimal). sku : in costs.
credit_hold : boolean, default false. boss : approval.
declare issues: price : decimal 0.01..100.00, up. units : integer 1..100, requested.
colour : {red = 1, blue = 1}, weight 0, default red.
declare hypotheses: nonprofit.
declare rules: :- deal(price, P), sku(S), costs(S, C), P < C.
:- credit_hold. :- deal(units, N), N > 70, N < 100, not boss.
declare commitments: :- #sum { N, W : deal(W, units, N) } > 100."""


@pytest.fixture
def shop(tmp_path):
    """Start a desk on one store, with some replacements in its spec."""
    (table := tmp_path / "costs.csv").write_text("sku,cost\nbell,20\nbike,50\n")

    def start(edits={}, **options):  # noqa: B006
        spec = SHOP
        for old, new in edits.items():
            spec = spec.replace(old, new)
        agent = negolog.parse_agent(spec, "shop").with_inputs(costs=table)
        return Desk(agent, tmp_path / "desk.db", **options)

    start.table = table
    return start


def bid(desk, name, price=100, units=10, **inputs):
    if not desk.find(partner=name):
        desk.open(name, {"sku": "bell", **inputs})
    return desk.receive(name, {"price": price, "units": units})


def quote(desk, name, price=60, units=10, **inputs):
    desk.open(name, {"sku": "bell", **inputs})
    desk.hear(name, {"price": 1, "units": units})
    return desk.send(name, {"price": price, "units": units}, paced=False)


# Names and types.


def test_renaming_a_credit_hold_does_not_lift_it(shop, caplog):
    shop().open("kim", {"sku": "bell", "credit_hold": True})
    edits = {"credit_hold": "on_hold"}
    desk = shop(edits)
    assert "1 conversation waits" in caplog.text and "--renamed credit_hold=NEW" in caplog.text
    with pytest.raises(Waiting):
        bid(desk, "kim")
    assert "`credit_hold`" in desk.waiting("kim") and bid(desk, "lee").act == "accept"
    for _ in range(2):
        assert shop(edits, renamed={"credit_hold": "on_hold"}).problems() == []
    assert bid(shop(edits), "kim").act == "quit"


def test_renaming_the_product_does_not_sell_a_vault_at_the_price_of_a_crm(vendor, tmp_path):
    Desk(vendor, path := tmp_path / "desk.db").open("acme", {"sku": "vault"})
    spec = re.sub(r"(?<!price_list\()\bsku\b", "item", (EXAMPLE / "policy.lp").read_text())
    inputs = {"item": "crm", "segment": "smb", "today": "2026-11-02"}
    agent = negolog.parse_agent(spec, vendor.name)
    agent = agent.with_inputs(price_list=EXAMPLE / "prices.csv", **inputs)
    offer = HUGE | {"seats": 100}
    with pytest.raises(Waiting):
        Desk(agent, path).receive("acme", offer)
    Desk(agent, path).learn("acme", segment="smb")
    reply = Desk(agent, path, renamed={"sku": "item"}).receive("acme", offer)
    assert (reply.act, reply.offer["price"]) == ("propose", 891)


def test_renaming_the_issue_that_a_stock_counts_does_not_sell_120_of_100(shop):
    bid(shop(), "kim", units=60)
    record, desk = shop().record("kim"), shop({"units": "seats"})
    assert "commitments cannot count `kim`" in desk.problems()[0]
    desk.open("lee", {"sku": "bell"})
    with pytest.raises(Waiting):
        desk.receive("lee", {"price": 100, "seats": 60})
    desk = shop({"units": "seats"}, renamed={"units": "seats"})
    assert desk.receive("lee", {"price": 100, "seats": 60}).offer["seats"] == 100 - 60
    assert desk.record("kim") == record and desk.deals()["kim"]["units"] == 60


def test_a_lost_name_that_no_commitment_reads_holds_up_no_other_conversation(shop):
    bid(shop(), "kim", units=60)
    desk = shop({"colour": "shade", "credit_hold": "on_hold"})
    assert desk.problems() == [] and bid(desk, "lee", units=40).act == "accept"


def test_a_decimal_issue_that_becomes_an_integer(shop):
    quote(shop(), "kim", price="60.00"), quote(shop(), "lee", price="60.50")
    edits = {"decimal 0.01..100.00": "integer 1..100"}
    assert "had the type decimal, and now has integer" in shop(edits).waiting("kim")
    desk = shop(edits, renamed={"price": "price"})
    assert [desk.receive(name, "accept").act for name in ("kim", "lee")] == ["accept", "propose"]
    assert desk.deals()["kim"]["price"] == 60


def test_a_budget_waits_rather_than_round_a_deal(shop):
    edits = {"deal(W, units, N) } > 100": "deal(W, price, N) } > 150"}
    quote(shop(edits), "kim", price="60.50"), shop(edits).receive("kim", "accept")
    desk = shop(edits | {"decimal 0.01..100.00": "integer 1..100"}, renamed={"price": "price"})
    with pytest.raises(Waiting, match="old type again"):
        bid(desk, "lee", price=90)
    assert desk.deals()["kim"]["price"] == Decimal("60.50")
    assert bid(shop(edits, renamed={"price": "price"}), "lee").offer["price"] <= 150 - 60.5


def test_each_deal_and_hold_keeps_its_own_inputs_for_commitments(shop):
    desk = shop()
    bid(desk, "kim", sku="bike"), quote(desk, "lee")
    desk.learn("kim", sku="bell")
    with desk.store.reading() as connection:
        agreed, held = ledger.other_deals(connection, desk.agent, "max")
    assert agreed["kim"].inputs == {"sku": "bike", "credit_hold": False}
    assert held["lee"].inputs == {"sku": "bell", "credit_hold": False}


def test_a_commitment_waits_for_an_input_that_a_deal_lacks(shop, monkeypatch):
    bid(shop(), "kim")
    record = shop().record("kim")
    monkeypatch.setattr(policy, "counted_names", lambda agent: {"units", "zone"})
    desk = shop({"boss :": "zone : {eu, us}. boss :"})
    with pytest.raises(Waiting, match="no value for the input `zone`"):
        bid(desk, "lee", zone="us")
    desk.learn("kim", zone="eu")
    assert bid(desk, "lee").act == "accept" and desk.record("kim") == record


def test_the_command_line_takes_the_owners_word(shop, tmp_path, monkeypatch):
    quote(shop(), "kim", credit_hold=False)
    spec, served = SHOP.replace("credit_hold", "other").replace("units", "seats"), []
    (tmp_path / "shop.lp").write_text(spec)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("negolog.service.serving.listen", lambda *_: MagicMock())
    monkeypatch.setattr("negolog.service.serving.serve", lambda desk, *_: served.append(desk))
    for word in ("", "--renamed units=seats --dropped credit_hold --hold-for 2"):
        CliRunner().invoke(serve_command, f"shop.lp --input costs=costs.csv {word}")
        assert bool(served[-1].problems()) == (not word)
    assert served[-1].hold_for == timedelta(minutes=2)
    assert served[-1].receive("kim", "accept").offer["seats"] == 10


def test_a_key_gives_its_reply_again_whatever_has_been_renamed(shop):
    shop().open("kim", {"sku": "bell"})
    first = shop().receive("kim", offer := {"price": "100.00", "units": 5}, key="k")
    assert shop({"price": "fee"}).receive("kim", offer, key="k") == first


# Tables.


def test_a_cost_raised_in_the_file_of_a_running_desk_counts_at_once(shop):
    desk = shop()
    worker = pickle.loads(pickle.dumps(desk))
    quote(desk, "kim"), quote(worker, "lee")
    shop.table.write_text("sku,cost\nbell,70\nbike,50\n")
    for reply in (desk.receive("kim", "accept"), worker.receive("lee", "accept")):
        assert reply.act == "propose" and reply.offer["price"] >= 70


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_text("sku,cost\nbell,")])
def test_nothing_is_signed_while_the_table_cannot_be_read(shop, damage):
    quote(desk := shop(), "kim"), quote(desk, "lee")
    damage(shop.table)
    with pytest.raises(Waiting, match=r"costs\.csv"):
        desk.receive("kim", "accept")
    assert "costs.csv" in desk.problems()[0] and desk.close_conversation("lee").act == "quit"
    shop.table.write_text("sku,cost\nbell,20\n")
    assert desk.receive("kim", "accept").act == "accept"


def test_the_newest_table_wins_wherever_it_came_from(shop, later):
    (desk := shop()).open("kim", {"sku": "bell"})
    other = shop()

    def rows(cost):
        return [{"sku": "bell", "cost": cost}]

    def floor(desk):
        agent = desk.conversation("kim").agent
        return min(p for p in range(10, 60, 10) if agent.acceptable({"price": p, "units": 1}))

    desk.learn("kim", costs=rows(30))
    assert floor(desk) == floor(shop()) == 30
    desk.replace_inputs({"costs": rows(20)})
    assert floor(other) == 20
    desk.replace_inputs({"costs": rows(40)})
    assert floor(other) == floor(shop()) == 40
    shop.table.write_text("sku,cost\nbell,50\n")
    assert floor(other) == floor(desk) == 50
    desk.learn("kim", costs=rows(10))
    assert floor(other) == floor(shop()) == 10


def put_cost(desk, cost):
    desk.replace_inputs({"costs": [{"sku": "bell", "cost": cost}]})


def signs(desk, price):
    """Whether a new customer could have a bell at some price."""
    desk.open(name := f"p{len(desk.conversations().entries)}", {"sku": "bell"})
    return desk.conversation(name).agent.acceptable({"price": price, "units": 1})


def test_a_version_of_the_file_that_one_worker_saw_undoes_no_later_put(shop):
    first, second, text = shop(), shop(), shop.table.read_text()
    shop.table.write_text("sku,cost\nbell,21\n")
    assert not signs(first, 20)
    shop.table.write_text(text)
    put_cost(second, 70)
    assert not signs(first, 69) and not signs(second, 69) and signs(first, 70)


def test_every_worker_goes_back_with_the_file(shop):
    first, second, text = shop(), shop(), shop.table.read_text()
    put_cost(first, 70)
    shop.table.write_text("sku,cost\nbell,5\n")
    assert signs(first, 5)
    shop.table.write_text(text)
    assert not signs(second, 19) and signs(second, 20)
    causes = [event["data"]["by"] for event in first.events() if event["kind"] == "replaced"]
    assert causes == ["owner", "a change of the file", "a change of the file"]


def test_a_put_outlasts_a_change_that_came_while_another_file_was_broken(shop, tmp_path):
    (notes := tmp_path / "notes.csv").write_text("note\na\n")
    agent = negolog.parse_agent(SHOP.replace("inputs:", "inputs: notes(note : text)."), "shop")
    desk = Desk(agent.with_inputs(notes=notes, costs=shop.table), tmp_path / "desk.db")
    notes.unlink()
    shop.table.write_text("sku,cost\nbell,21\n")
    put_cost(desk, 70)
    notes.write_text("note\na\n")
    assert not signs(desk, 69)


def test_a_put_outlasts_a_new_order_of_the_columns(shop):
    put_cost(shop(), 70)
    edits = {"sku : text, cost : decimal": "cost : decimal, sku : text", "(S, C)": "(C, S)"}
    assert not signs(shop(edits | {"in costs": "text"}), 69)


def test_a_desk_that_cannot_listen_leaves_the_inputs_alone(shop, tmp_path):
    put_cost(desk := shop(), 70)
    (spec := tmp_path / "shop.lp").write_text(SHOP)
    (other := tmp_path / "other.csv").write_text("sku,cost\nbell,5\n")
    options = [str(spec), "--store", str(tmp_path / "desk.db"), "--input", f"costs={other}"]
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        failure = CliRunner().invoke(serve_command, [*options, "--port", port]).exception
    assert "cannot listen" in str(failure) and not signs(desk, 69)


def test_a_hold_of_the_whole_desk_reaches_one_who_was_let_off_an_earlier_one(shop):
    quote(desk := shop(), "kim")
    desk.replace_inputs({"credit_hold": True})
    desk.learn("kim", credit_hold=False)
    desk.replace_inputs({"credit_hold": False})
    desk.replace_inputs({"credit_hold": True})
    assert desk.receive("kim", "accept").act == "quit"


def test_a_clock_that_is_ahead_does_not_make_a_put_newer_than_what_is_learnt(shop, monkeypatch):
    quote(desk := shop(), "kim")
    desk.replace_inputs({"credit_hold": True})
    with monkeypatch.context() as ahead:
        ahead.setattr(time, "time", lambda usual=time.time: usual() + 3600)
        desk.replace_inputs({"credit_hold": False})
    desk.learn("kim", credit_hold=True)
    assert desk.receive("kim", "accept").act == "quit"


@pytest.mark.parametrize("opened_with", [{}, {"credit_hold": False}])
def test_putting_the_same_value_again_lifts_no_customers_hold(shop, opened_with):
    quote(desk := shop(), "kim", **opened_with)
    desk.learn("kim", credit_hold=True)
    for value in (True, False) if opened_with else (False, False):
        desk.replace_inputs({"credit_hold": value})
    assert desk.receive("kim", "accept").act == "quit"


def test_a_desk_does_not_go_back_to_its_first_inputs_when_another_starts(tmp_path):
    def start(cost, **inputs):
        costs = [{"sku": "bell", "cost": cost}]
        agent = negolog.parse_agent(SHOP, "shop").with_inputs(costs=costs, **inputs)
        return Desk(agent, tmp_path / "desk.db")

    quote(first := start(20), "kim"), quote(first, "lee", price=90)
    first.replace_inputs({"costs": [{"sku": "bell", "cost": 62}]})
    start(63)
    assert first.receive("kim", "accept").offer["price"] >= 63
    first.replace_inputs({"credit_hold": True})
    start(63, credit_hold=True)
    assert first.receive("lee", "accept").act == "quit"


def test_spelling_out_a_default_does_not_lift_a_customers_credit_hold(shop, tmp_path):
    quote(desk := shop(), "kim")
    desk.learn("kim", credit_hold=True)
    restarted = Desk(desk.agent.with_inputs(credit_hold=False), tmp_path / "desk.db")
    assert restarted.receive("kim", "accept").act == "quit"


def test_a_worker_that_starts_while_the_file_is_broken_keeps_the_table_that_was_put(shop):
    quote(desk := shop(), "kim")
    worker = pickle.loads(pickle.dumps(desk))
    shop.table.write_text(newer := "sku,cost\nbell,30\n")
    desk.replace_inputs({"costs": [{"sku": "bell", "cost": 70}]})
    shop.table.write_text("")
    assert worker.problems()
    shop.table.write_text(newer)
    assert worker.receive("kim", "accept").act == "propose"


def test_an_input_that_was_put_is_not_lost_by_renaming_it(shop):
    shop().replace_inputs({"credit_hold": True})
    with pytest.raises(Waiting):
        bid(shop({"credit_hold": "on_hold"}), "kim")
    desk = shop({"credit_hold": "on_hold"}, renamed={"credit_hold": "on_hold"})
    assert bid(desk, "kim").act == "quit"


def test_a_table_that_is_put_during_a_reply_is_the_one_that_signs(shop, monkeypatch):
    quote(desk := shop(), "kim")
    usual, rows = negolog.Conversation.receive, [[{"sku": "bell", "cost": 70}]]

    def receive(talk, message, **options):
        while rows:
            shop().replace_inputs({"costs": rows.pop()})
        return usual(talk, message, **options)

    monkeypatch.setattr(negolog.Conversation, "receive", receive)
    assert desk.receive("kim", "accept").act == "propose"


def test_a_dropped_product_holds_up_only_its_own_conversations(shop):
    desk = Desk(shop().agent.with_inputs(sku="bike"), shop.table.with_name("desk.db"))
    for name in ("mended", "leaves"):
        desk.open(name)
    shop.table.write_text("sku,cost\nbell,20\n")
    assert "not in `costs`" in desk.waiting("mended") and bid(desk, "kim").act == "accept"
    desk.learn("mended", sku="bell")
    assert bid(desk, "mended").act == "accept" and desk.receive("leaves", "quit").act == "quit"


def test_a_table_that_leaves_a_rule_undefined_marks_the_conversation(shop):
    quote(desk := shop({"P < C.": "P < 400.0 / C."}), "kim")
    shop.table.write_text("sku,cost\nbell,0\n")
    assert "zero" in desk.waiting("kim")
    with pytest.raises(Waiting):
        desk.receive("kim", "accept")


def test_a_buyer_who_returns_after_the_sale_does_not_get_its_price(vendor, tmp_path):
    desk = Desk(vendor.with_inputs(today="2026-12-20"), tmp_path / "desk.db")
    desk.open("acme"), desk.hear("acme", LOW)
    desk.send("acme", LOW | {"price": "62.40"}, paced=False)  # 22% off, 4 points of it the sale's.
    desk.replace_inputs({"today": "2027-01-02"})
    assert desk.receive("acme", "accept").act == "propose"


@pytest.mark.parametrize(("own", "act"), [({}, "propose"), ({"today": "2026-12-20"}, "accept")])
def test_a_desk_that_turns_to_the_clock_takes_its_open_conversations_along(
    tmp_path, monkeypatch, own, act
):
    monkeypatch.setattr("negolog.inputs.inputs.today", lambda: date(2027, 1, 2))
    seller = negolog.parse_agent("""
        declare inputs: today : date, default today.
        declare issues: price : integer 1..100, up.
        declare rules: :- deal(price, P), today(D), D > 2026-12-31, P < 95.
    """)
    desk = Desk(seller.with_inputs(today="2026-12-20"), tmp_path / "desk.db")
    desk.open("acme", own), desk.hear("acme", {"price": 10})
    desk.send("acme", {"price": 50}, paced=False)
    assert Desk(seller, tmp_path / "desk.db").receive("acme", "accept").act == act


def test_an_older_deal_is_not_counted_as_made_today(shop):
    assert bid(shop(), "ann", units=70).act == "accept"
    desk = shop(
        {
            "boss : approval.": "boss : approval. day : date, default today.",
            "deal(W, units, N) }": "deal(W, units, N), deal(W, day, D), D <= 2020-12-31 }",
        }
    )
    with pytest.raises(Waiting, match="no value for the input `day`"):
        bid(desk, "bob")
    desk.learn("ann", day="2020-06-01")
    assert bid(desk, "bob").act == "accept"


def test_an_offer_is_not_signed_with_the_default_of_an_issue_that_came_later(shop):
    offer = bid(shop(), "ann", price=60).offer
    desk = shop({"default red.": "default red. fee : integer 0..500, up, weight 0, default 500."})
    fresh = desk.receive("ann", "accept", terms=offer)
    assert fresh.act == "propose" and "fee" in fresh.offer.terms and not desk.deals()
    assert desk.receive("ann", "accept", terms=fresh.offer).act == "accept"


@pytest.mark.parametrize(("default", "act"), [("red", "accept"), ("blue", "propose")])
def test_an_offer_keeps_the_default_that_it_was_made_with(shop, default, act):
    (desk := shop()).open("ann", {"sku": "bell"})
    desk.hear("ann", {"price": 1, "units": 5})
    desk.send("ann", {"price": 90, "units": 5}, paced=False)
    assert shop({"default red": f"default {default}"}).receive("ann", "accept").act == act


# Records.


def test_a_record_has_all_that_the_deal_was_judged_on(shop, later):
    (desk := shop()).open("kim", {"sku": "bike"})
    first, second = ({"price": "100.00", "units": units} for units in (80, 90))
    desk.receive("kim", Proposal(terms=first, conditions=["nonprofit"]))
    desk.decline("kim", "ann", terms=first)
    later(5)
    desk.receive("kim", Proposal(terms=second, conditions=["-nonprofit"]))
    desk.approve("kim", by="bob", terms=second)
    record = desk.record("kim")
    assert record["terms"] == second | {"colour": "red"}
    assert record["claims"] == {"kim": ["-nonprofit"]}
    assert record["replaced_claims"] == {"kim": ["nonprofit"]}
    assert record["inputs"] == {"sku": "bike", "credit_hold": False}
    assert {"sku": "bike", "cost": "50.0"} in record["rows"]["costs"]
    declined, approved = record["decisions"]
    assert (declined["kind"], declined["by"], declined["offer"]["terms"]) == (
        "declined",
        "ann",
        first,
    )
    assert (approved["approval"], approved["by"]) == ("boss", "bob")
    assert approved["time"] - declined["time"] == pytest.approx(300, abs=1)
    kinds = [event["kind"] for event in desk.history("kim")]
    assert kinds == ["opened", "referred", "declined", "referred", "approved", "agreed"]
    with pytest.raises(NegologError, match="stands"):
        desk.close_conversation("kim")


def test_a_record_has_only_the_rows_of_a_large_table_that_were_read(shop):
    shop.table.write_text("sku,cost\nbell,20\n" + "".join(f"s{n},1\n" for n in range(500)))
    bid(desk := shop(), "kim")
    assert desk.record("kim")["rows"] == {"costs": [{"sku": "bell", "cost": "20.0"}]}


# Holds.


def test_an_idle_bid_for_the_whole_stock_shuts_the_shop_for_fifteen_minutes_only(shop, later):
    desk = shop()
    offer = bid(desk, "idle", price="0.01", units=100)
    assert "subject to availability" in offer.message
    assert offer.valid_until - offer.held_until == timedelta(days=7, minutes=-15)
    desk.open("kim", {"sku": "bell"}, rounds=1)
    for _ in range(3):
        reply = desk.receive("kim", {"price": 100, "units": 10}, key="k")
        assert reply.act == "wait" and "Try again" in reply.message
        later(4.9)
    later(1)
    assert desk.receive("kim", {"price": 100, "units": 10}, key="k").act == "accept"
    assert desk.receive("idle", "accept").message.startswith("That offer is no longer open.")


def test_an_offer_stands_after_its_hold_and_waits_for_the_holds_of_others(shop, later):
    quote(desk := shop(), "kim", units=60)
    later(16)
    quote(desk, "lee", units=60)
    assert desk.receive("kim", "accept").act == "wait"
    desk.receive("lee", "quit")
    assert desk.receive("kim", "accept").offer["units"] == 60


def test_being_told_to_wait_shows_nothing_of_the_floor(shop, later):
    quote(desk := shop(), "idle", units=60)
    assert {bid(desk, "kim", price, units=60).act for price in (1, 19, 20, 21, 100)} == {"wait"}
    assert bid(desk, "kim", units=40).act == "accept"


def test_an_approval_waits_for_a_hold_and_a_decline_leaves_the_partner_free(shop, later):
    desk = shop()
    assert bid(desk, "kim", units=80).act == bid(desk, "lee", units=80).act == "refer"
    quote(desk, "idle", units=60)
    assert desk.approve("kim").act == desk.decline("lee").act == "wait"
    assert bid(desk, "lee", units=20).act == "accept"
    later(16)
    assert desk.approve("kim").act == "accept"
    assert len(desk.record("kim")["decisions"]) == 1
    assert desk.conversation("lee").dialogue.check() is None


def test_a_drafter_passes_on_the_wait_and_the_partner_loses_no_round(shop, later):
    quote(desk := shop(), "idle", units=100)
    desk.open("kim", {"sku": "bell"}, rounds=1)
    desk.hear("kim", {"price": 100, "units": 10})
    with pytest.raises(negolog.Refused, match="has to wait"):
        desk.send("kim", "quit")
    assert desk.send("kim", "wait").act == "wait"
    later(16)
    assert bid(desk, "kim", units=20).act == "accept"


def test_a_reply_does_the_same_work_however_many_conversations_hold_nothing(shop, later):
    desk, steps = shop(), []

    @event.listens_for(desk.store.engine, "checkout")
    def count_steps(connection, *_):
        connection.set_progress_handler(lambda: steps.append(1), 1)

    def work(name, idle):
        for number in range(idle):
            quote(desk, f"{name} {number}", units=1)
            later(16)
        desk.open(name, {"sku": "bell"})
        steps.clear()
        bid(desk, name, price=1)
        return len(steps)

    assert work("few", 1) == pytest.approx(work("many", 12), abs=11)


# Stores of earlier releases.


def load_recorded(store):
    script = RECORDED.read_text()
    if isinstance(store, Path):
        database = sqlite3.connect(store)
        database.execute("PRAGMA journal_mode = WAL")
        database.executescript(script)
        return database.close()
    import psycopg

    script = script.replace("DOUBLE", "DOUBLE PRECISION").replace("1.79769313486231562234", "1.797")
    with psycopg.connect(store, autocommit=True) as connection:
        connection.execute(script)
    return None


def rows_of(connection):
    tables = ("negolog_conversations", "negolog_replies")
    queries = (text(f"SELECT * FROM {table} ORDER BY 1") for table in tables)
    return [row._asdict() for query in queries for row in connection.execute(query)]


def test_the_recorded_database_of_version_1_opens_whole_and_goes_on(vendor, store):
    load_recorded(store)
    url = f"sqlite:///{store}" if isinstance(store, Path) else store.replace(":", "+psycopg:", 1)
    with (engine := create_engine(url)).connect() as connection:
        before = rows_of(connection)
    engine.dispose()
    desk = Desk(vendor, store)
    with desk.store.reading() as connection:
        after = rows_of(connection)
        context = MigrationContext.configure(connection, opts={"version_table": VERSION_TABLE})
        assert compare_metadata(context, SCHEMA) == []
    assert all(old.items() <= new.items() for old, new in zip(before, after, strict=True))
    assert desk.deals() == {"signed": HUGE | {"price": Decimal("80.00")}} and not desk.problems()
    assert desk.receive("haggling", LOW, key="first").offer["price"] == Decimal("80.00")
    assert len(desk.conversation("haggling").dialogue.moves) == 2
    assert desk.receive("haggling", "accept").act == desk.approve("waiting").act == "accept"
    with desk.store.writing() as connection:
        connection.execute(text("UPDATE negolog_desk SET version = 99"))
    for use in (lambda: Desk(vendor, store), lambda: desk.open("late")):
        with pytest.raises(NegologError, match="Upgrade"):
            use()


def test_a_deal_of_version_1_counts_and_its_names_are_guarded(tmp_path):
    load_recorded(path := tmp_path / "desk.db")
    spec = (EXAMPLE / "policy.lp").read_text()
    spec += "declare commitments: :- #sum { N, W : deal(W, seats, N) } > 45000."
    inputs = json.loads((EXAMPLE / "inputs.json").read_text())
    inputs["price_list"] = EXAMPLE / "prices.csv"
    agent = negolog.parse_agent(spec.replace("seats", "users"), "policy").with_inputs(**inputs)
    assert len(Desk(agent, path).problems()) == 2
    desk = Desk(agent, path, renamed={"seats": "users"})
    assert desk.receive("haggling", "accept").offer["users"] == 600
    assert desk.approve("waiting").offer["users"] == 45_000 - 40_000 - 600
