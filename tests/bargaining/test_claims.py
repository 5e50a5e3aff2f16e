"""One offer with terms and with goals, assumptions or conditions, in verdicts and in bargains."""

import json
from decimal import Decimal

import pytest

import negolog
from negolog import Proposal, StrategyError, parse_agent

SHOP = """declare issues: price : decimal 50.00..100.00, up.
declare hypotheses: nonprofit. member. declare pr: in_stock. -refurbished.
declare pa: sale. lease :- member. declare goal: sale. lease.
declare rules: :- deal(price,P), P < 80, not nonprofit. :- deal(price,P), P < 70.
:- lease, deal(price,P), P < 90."""
BUYER = "declare issues: price : decimal 50.00..100.00, down, limit 75. "


@pytest.mark.parametrize(
    ("goals", "assumptions", "conditions", "price", "kind", "missing", "counter"),
    [
        ([], [], [], 80, "acceptable", (), 80),
        ([], [], [], 71.5, "negotiable", ("nonprofit",), 80),
        ([], [], ["nonprofit"], 71.5, "acceptable", (), 71.5),
        ([], [], ["nonprofit"], 60, "negotiable", (), 70),
        ([], ["in_stock"], [], 80, "acceptable", (), 80),
        ([], ["refurbished"], [], 80, "negotiable", ("refurbished",), 80),
        (["sale"], [], [], 80, "acceptable", (), 80),
        (["lease"], [], [], 95, "negotiable", ("member",), 95),
        (["lease"], [], ["member"], 80, "negotiable", (), 90),
        (["gift"], [], [], 100, "rejectable", (), None),
    ],
)
def test_one_verdict_covers_it_all(goals, assumptions, conditions, price, kind, missing, counter):
    shop, offer = parse_agent(SHOP), Proposal(goals, assumptions, conditions, {"price": price})
    why = shop.explain(offer)
    assert (shop.classify(offer).kind, why.verdict.kind, why.missing) == (kind, kind, missing)
    assert (why.counter and why.counter.terms["price"]) == counter
    assert why.counter is None or shop.acceptable(why.counter)
    assert kind in str(why)


def test_a_discount_if_nonprofit(tmp_path):
    shop, buyer = parse_agent(SHOP, "shop"), parse_agent(BUYER + "declare pr: nonprofit.", "buyer")
    talks = negolog.bargain([shop, buyer], rounds=10)
    assert 70 <= talks.outcome.deal["price"] <= 75
    assert talks.outcome.claims == {"buyer": {"nonprofit"}}
    talks.save(tmp_path / "t.json")
    assert json.loads((tmp_path / "t.json").read_text())["version"] == 2
    loaded = negolog.load_dialogue(tmp_path / "t.json")
    assert loaded == talks.minutes() and type(loaded.outcome.deal["price"]) is Decimal
    assert negolog.audit(loaded, buyer) == []
    (finding,) = negolog.audit(loaded, parse_agent(BUYER + "declare pr: -nonprofit.", "buyer"))
    assert (finding.literal, finding.kind) == ("nonprofit", "lie")
    negolog.write_report(loaded, tmp_path / "t.html", [shop, buyer])
    assert "if nonprofit" in (tmp_path / "t.html").read_text()
    assert not negolog.bargain([shop, parse_agent(BUYER, "buyer")], rounds=10).agreed


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("facts", "agreed"), [("accident.", False), ("-accident.", True), ("", True)]
)
def test_it_asks_before_it_signs(order, facts, agreed):
    wary = "declare hypotheses: accident. declare rules: :- deal(price,_), accident."
    dealer = f"declare issues: price : decimal 50.00..100.00, up. declare pr: {facts}"
    agents = [parse_agent(BUYER + wary, "buyer"), parse_agent(dealer, "dealer")]
    assert negolog.bargain(agents[::order], rounds=10).agreed is agreed


@pytest.mark.parametrize(
    "reply",
    [
        Proposal(terms={"price": 60}, assumptions=["nonprofit"]),
        Proposal(terms={"price": 90}, conditions=["refurbished"]),
        Proposal(["lease"], terms={"price": 95}),
    ],
)
def test_no_strategy_offers_what_its_rules_do_not_support(reply):
    agents = [parse_agent(SHOP, "shop"), parse_agent(BUYER, "buyer")]
    with pytest.raises(StrategyError, match="cannot offer"):
        negolog.bargain(agents, strategies={"shop": lambda _: reply})


def test_no_strategy_confirms_what_it_does_not_know():
    agents = [parse_agent(SHOP, "shop"), parse_agent(BUYER, "buyer")]
    hope = Proposal(terms={"price": 71}, assumptions=["nonprofit"])
    with pytest.raises(StrategyError, match="cannot accept"):
        negolog.bargain(agents, strategies={"shop": lambda _: hope, "buyer": lambda _: "accept"})
