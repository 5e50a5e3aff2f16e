"""Commitments count each deal with the inputs that it was made with."""

from datetime import date

import pytest

import negolog
from negolog import Desk, NegologError
from negolog.inputs import inputs

SHOP = """declare inputs: lists(sku : text, list : decimal). sku : in lists.
rate : integer, default 1.
declare issues: price : decimal 1.00..list, up.
declare rules: list(L) :- sku(S), lists(S,L).
declare commitments: """
LISTS = [{"sku": "bell", "list": 10}, {"sku": "bike", "list": 500}]


def shop(tmp_path, commitments):
    return Desk(negolog.parse_agent(SHOP + commitments).with_inputs(lists=LISTS), tmp_path / "d.db")


def sells(desk, name, sku, price):
    desk.open(name, {"sku": sku})
    desk.hear(name, {"price": price})
    try:
        return desk.send(name, "accept", paced=False).act == "accept"
    except negolog.Refused:
        return False


@pytest.mark.parametrize(
    "budget",
    [
        ":- #sum { L - P, W : deal(W,price,P), list(L) } > 100.",
        ":- list(L), #sum { L - P, W : deal(W,price,P) } > 100.",
        ":- list(L), M = L, #sum { M - P, W : deal(W,price,P) } > 100.",
        "off(W, L - P) :- deal(W,price,P), list(L). :- #sum { X, W : off(W,X) } > 100.",
    ],
)
def test_a_total_that_reads_this_customers_input_is_refused(tmp_path, budget):
    with pytest.raises(NegologError, match=r"deal\(Partner, sku, Value\)"):
        shop(tmp_path, budget)


def test_a_default_that_a_total_reads_cannot_be_overridden(tmp_path):
    desk = shop(tmp_path, ":- #sum { R * P, W : deal(W,price,P), rate(R) } > 1000.")
    assert sells(desk, "kim", "bell", 9)
    with pytest.raises(NegologError, match=r"deal\(Partner, rate, Value\)"):
        desk.open("lee", {"sku": "bell", "rate": 0})


def test_a_discount_budget_counts_each_deals_own_product(tmp_path):
    desk = shop(
        tmp_path, ":- #sum { L - P, W : deal(W,price,P), deal(W,sku,S), lists(S,L) } > 100."
    )
    assert sells(desk, "kim", "bike", 405) and sells(desk, "lee", "bell", 6)  # 95 and 4 off.
    assert not sells(desk, "max", "bell", 8)


def test_a_stock_for_each_product(tmp_path):
    desk = shop(tmp_path, ":- sku(S), #count { W : deal(W,sku,S) } > 1.")
    assert sells(desk, "kim", "bike", 500) and sells(desk, "lee", "bell", 10)
    assert not sells(desk, "max", "bell", 10)


@pytest.mark.parametrize("on_a_desk", [False, True])
def test_the_clock_is_read_at_each_turn(tmp_path, monkeypatch, on_a_desk):
    monkeypatch.setattr(inputs, "today", lambda: date(2026, 12, 31))
    agent = negolog.parse_agent(
        "declare inputs: today : date, default today. declare issues: price : integer 1..100, up. "
        "declare rules: :- deal(price,P), P < 80, today(D), D > 2026-12-31."
    )
    if on_a_desk:
        (desk := Desk(agent, tmp_path / "d.db")).open("kim")
        desk.hear("kim", {"price": 60}), desk.send("kim", {"price": 70}, paced=False)
    else:
        (talk := agent.conversation("kim")).hear({"price": 60})
        talk.send({"price": 70}, paced=False)
    assert agent.acceptable({"price": 70})
    monkeypatch.setattr(inputs, "today", lambda: date(2027, 1, 1))
    assert not agent.acceptable({"price": 70})
    assert agent.with_inputs(today="2026-12-01").acceptable({"price": 70})
    assert (desk.receive("kim", "accept") if on_a_desk else talk.receive("accept")).act != "accept"


@pytest.mark.parametrize(("learnt", "signs"), [({"sku": "bike"}, False), ({"rate": 2}, True)])
def test_an_offer_for_one_product_does_not_sign_for_another(tmp_path, learnt, signs):
    desk = shop(tmp_path, 'declare quote: sku : "Product", shown.')
    desk.open("kim", {"sku": "bell"})
    offer = desk.receive("kim", {"price": 1}).offer
    desk.learn("kim", **learnt)
    assert (desk.receive("kim", "accept", terms=offer).act == "accept") == signs


def test_a_deal_that_a_pool_of_issues_would_miscount_is_noticed(tmp_path):
    spec = """declare issues: price : integer 1..100, up. {0} : integer 1..30, requested.
    spares : integer 0..5, requested.
    declare commitments: :- #sum {{ N, W : deal(W, ({0}; spares), N) }} > 40."""
    desk = Desk(negolog.parse_agent(spec.format("units")), tmp_path / "d.db")
    bid = {"price": 100, "units": 30, "spares": 0}
    desk.open("kim"), desk.open("lee")
    assert desk.receive("kim", bid).act == "accept" != desk.receive("lee", bid).act
    desk.close_conversation("lee")
    edited = Desk(negolog.parse_agent(spec.format("seats")), tmp_path / "d.db")
    assert "cannot count `kim`" in edited.problems()[0]
