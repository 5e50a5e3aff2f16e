"""Objectives, lines and dates, against a plain reading of each policy in fractions."""

import csv
import json
import os
import pickle
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction
from itertools import product
from pathlib import Path
from random import Random

import pytest

import negolog
from negolog import NegologError, SpecError
from negolog.lines import flattened
from negolog.offers import problem
from tests.inquiry.test_modules import swipl

DATA = Path(os.environ.get("NEGOLOG_TEST_DATA", "/nowhere"))
FIRST = date(2027, 1, 1)


class Shop:
    """A random policy over two or three lines, a listed issue and a date."""

    def __init__(self, seed):
        random = Random(seed)
        self.lines = {
            sku: (random.randint(1, 9), random.randint(2, 5), random.randint(0, 3))
            for sku in ["crm", "S-1", "7"][: random.randint(2, 3)]
        }
        self.sign, self.fee, self.rush = random.choice([1, -1]), random.randint(0, 9), 3
        self.cap, self.floor = random.randint(10, 60), random.randint(0, 25)
        self.reservation = random.choice([None, random.randint(0, 20)])
        self.is_quadratic = seed % 5 == 0
        self.agent = negolog.parse_agent(self.text()).with_inputs(
            order=[
                dict(zip(("sku", "units", "top", "cost"), (sku, *row), strict=True))
                for sku, row in self.lines.items()
            ]
        )

    def text(self):
        return f"""declare inputs:
        order(sku : text, units : integer, top : integer, cost : integer).
        declare issues:
        price(S) : integer 1..T, up :- order(S, _, T, _).
        days : {{0, 30}}.
        due : date 2027-01-01..2027-01-04, down.
        {"maximize" if self.sign > 0 else "minimize"} gain.
        {"" if self.reservation is None else f"reservation {self.reservation}."}
        declare rules:
        sales(R) :- R = #sum {{ Q * P, S : order(S, Q, _, _), deal(price(S), P) }}.
        outlay(O) :- O = #sum {{ Q * C, S : order(S, Q, _, C) }}.
        fee({self.fee}) :- deal(due, D), D < 2027-01-03.
        fee(D - 2027-01-03) :- deal(due, D), D >= 2027-01-03.
        gain(R * (1 - N / 90.0) - O - X{" - R * R / 50.0" * self.is_quadratic}) :-
            sales(R), deal(days, N), outlay(O), fee(X).
        :- sales(R), R > {self.cap}, deal(days, 0).
        :- sales(R), R < {self.floor}.
        :- deal(price(S), P), order(S, _, _, C), P < C, deal(due, D), D > 2027-01-01."""

    def offers(self):
        prices = product(*(range(1, top + 1) for _, top, _ in self.lines.values()))
        for own, days, later in product(prices, (0, 30), range(4)):
            price = dict(zip(self.lines, own, strict=True))
            yield {"price": price, "days": days, "due": FIRST + timedelta(later)}

    def sales(self, offer):
        return sum(units * offer["price"][sku] for sku, (units, _, _) in self.lines.items())

    def gain(self, offer):
        sales, later = self.sales(offer), (offer["due"] - FIRST).days
        outlay = sum(units * cost for units, _, cost in self.lines.values())
        fee = self.fee if later < 2 else later - 2
        plain = sales * (1 - Fraction(offer["days"], 90)) - outlay - fee
        return plain - Fraction(sales * sales, 50) * self.is_quadratic

    def allows(self, offer):
        sales = self.sales(offer)
        is_under = any(offer["price"][sku] < row[2] for sku, row in self.lines.items())
        return (
            self.floor <= sales
            and not (sales > self.cap and offer["days"] == 0)
            and not (is_under and offer["due"] > FIRST)
            and (self.reservation is None or self.sign * (self.gain(offer) - self.reservation) >= 0)
        )

    def distance(self, offer, other):
        lines = self.lines.items()
        prices = sum(abs(offer["price"][s] - other["price"][s]) / (r[1] - 1) for s, r in lines)
        return prices + (offer["days"] != other["days"]) + abs(offer["due"] - other["due"]).days / 3


@pytest.mark.parametrize("few", [0, 1000], ids=["by a solver", "along a line"])
@pytest.mark.parametrize("seed", range(20))
def test_values_and_searches(seed, few, monkeypatch):
    monkeypatch.setattr(problem, "_NOT_MANY", few)
    monkeypatch.setattr(problem, "_FEW", few)
    agent, offers = (shop := Shop(seed)).agent, list(shop.offers())
    legal = list(filter(shop.allows, offers))
    for offer in Random(seed).sample(offers, 20):
        assert agent.value(offer) == shop.gain(offer)
        assert agent.acceptable(offer) == (offer in legal)
    if (best := agent.best_offer()) is None:
        assert not legal and agent.rejectable(offers[0])
        return
    assert best in legal
    assert shop.sign * shop.gain(best) == max(shop.sign * shop.gain(offer) for offer in legal)
    for offer in [offer for offer in Random(seed).sample(offers, 4) if offer not in legal][:2]:
        assert (counter := agent.explain(offer).counter) in legal
        least = min(shop.distance(offer, other) for other in legal)
        assert shop.distance(offer, counter) == pytest.approx(least)


@pytest.mark.parametrize("seed", [1, 3, 4, 6, 7])
def test_a_bargain_has_only_legal_offers_and_its_transcript_loads(seed, tmp_path):
    seller = Shop(seed)
    buyer = Shop(seed)
    buyer.sign, buyer.reservation, buyer.floor = -seller.sign, None, 0
    other = negolog.parse_agent(buyer.text(), "buyer").having_inputs(seller.agent.given)
    if seller.agent.best_offer() is None:
        seller.reservation = None
        seller.agent = negolog.parse_agent(seller.text()).having_inputs(other.given)
    dialogue = negolog.bargain([seller.agent, other], rounds=4)
    moves = [move for move in dialogue.moves if move.act in ("propose", "accept")]
    for move in moves:
        party = buyer if move.sender == "buyer" else seller
        assert dict(move.content) in [flattened(o) for o in party.offers() if party.allows(o)]
    assert moves and (dialogue.outcome.deal is None or seller.allows(dialogue.outcome.deal))
    dialogue.save(tmp_path / "t.json")
    assert negolog.load_dialogue(tmp_path / "t.json").moves == dialogue.moves


def test_the_prolog_module(tmp_path):
    from negolog.policy_module import policy_module

    shop = Shop(3)
    offers = Random(0).sample(list(shop.offers()), 40)

    def written(offer):
        prices = [f"price('{sku}')={price}" for sku, price in offer["price"].items()]
        return f"[{', '.join(prices)}, days={offer['days']}, due='Date'(2027,1,{offer['due'].day})]"

    goal = f"""forall(member(O, [{", ".join(map(written, offers))}]),
        ( shop:legal(O, []) -> writeln(yes) ; writeln(no) ))"""
    answers = swipl(tmp_path, {"shop": policy_module(shop.agent, "shop")}, goal)
    assert list(answers) == ["yes" if shop.allows(offer) else "no" for offer in offers]
    assert set(answers) == {"yes", "no"}


@pytest.fixture(scope="module")
def wholesaler():
    if not (DATA / "quote").exists():
        pytest.skip("NEGOLOG_TEST_DATA does not name the data")
    agent = negolog.load_agent(DATA / "quote/policy.lp")
    return agent.with_inputs(catalogue=DATA / "desk/prices.csv")


def test_the_given_quotes(wholesaler):
    cases = list(map(json.loads, (DATA / "quote/cases.jsonl").read_text().splitlines()))
    assert len(cases) == 200
    for case in cases:
        agent = wholesaler.with_inputs(**case["inputs"])
        why = agent.explain(case["terms"])
        assert {r.label for r in why.reasons if r.role == "rule"} == set(case["broken"])
        assert (why.verdict.kind == "acceptable") == (not case["broken"])
        assert agent.value(case["terms"]) == why.value == Fraction(case["profit"])


@pytest.mark.parametrize(("units", "loses"), [(1, True), (400, False)])
def test_the_properties_of_an_order_of_15_lines(wholesaler, units, loses):
    """The margin is a fifth of the outlay at least. A rush costs 150, and credit 1.8%."""
    with (DATA / "desk/prices.csv").open() as file:
        rows = sorted(csv.DictReader(file), key=lambda row: Decimal(row["cost"]))[:15]
    outlay = units * sum(Fraction(row["cost"]) for row in rows)
    assert (outlay * (Fraction("1.2") * Fraction("0.982") - 1) < 150) == loses
    agent = wholesaler.with_inputs(order=[{"sku": row["sku"], "quantity": units} for row in rows])
    covers, never_loses = negolog.prove(agent)
    assert covers.holds and never_loses.holds != loses
    if loses:
        witness = never_loses.witness
        assert len(witness.terms["price"]) == 15
        assert witness.facing(agent).value(witness.terms) <= 0


ORDER = "declare inputs: order(sku : text, top : integer). tops(sku : text, top : integer). "
LINES = ORDER + "declare issues: price(S) : integer 1..T, up :- order(S, T). "
ROWS = {"order": [{"sku": "crm", "top": 9}, {"sku": "A.1", "top": 5}], "tops": []}


def test_a_line_that_is_missing_or_foreign_is_never_signed():
    agent = negolog.parse_agent(LINES).with_inputs(**ROWS)
    assert agent.best_offer() == {"price": {"crm": 9, "A.1": 5}}
    assert agent.acceptable({"price.crm": 9, "price": {"A.1": 5}})
    assert agent.terms.read_offer("price.crm=2, price.A.1=3") == {"price.crm": 2, "price.A.1": 3}
    for prices in ({"crm": 9}, {"crm": 9, "A.1": 6}, {"crm": 9, "A.1": 5, "x": 1}, 5, {}):
        assert not agent.acceptable({"price": prices})
    assert pickle.loads(pickle.dumps(agent)).best_offer() == agent.best_offer()


def test_a_rule_on_one_line_and_a_commitment_over_lines():
    agent = negolog.parse_agent(
        LINES + "declare rules: :- deal(price(crm), P), P < 4. "
        "declare commitments: :- #sum { P, W, S : deal(W, price(S), P) } > 20."
    ).with_inputs(**ROWS)
    offers = [{"price": {"crm": crm, "A.1": 1}} for crm in (3, 4, 5)]
    terms = agent.terms.across("kim", {}).given({"lee": {"price": {"other": 15}}})
    assert [terms.allows(offer) for offer in offers] == [False, True, False]


def test_weights_and_a_reservation_value_from_inputs():
    agent = negolog.parse_agent(
        "declare inputs: care : decimal. least : decimal. declare issues: "
        "a : integer 0..10, up, weight care. b : integer 0..10, up. reservation least."
    ).with_inputs(care=3, least="0.5")
    assert agent.utility({"a": 4, "b": 8}) == pytest.approx(0.5)
    assert agent.acceptable({"a": 4, "b": 8}) and not agent.acceptable({"a": 4, "b": 7})
    assert not agent.with_inputs(care=4).acceptable({"a": 4, "b": 8})


def test_a_date_is_scored_and_has_a_limit():
    agent = negolog.parse_agent(
        "declare issues: due : date 2027-01-01..2027-01-11, down, limit 2027-01-09."
    )
    assert agent.utility({"due": "2027-01-03"}) == pytest.approx(0.8)
    assert agent.explain({"due": "2027-01-10"}).counter == {"due": date(2027, 1, 9)}
    for due in (FIRST.toordinal(), "2027-02-30", "soon", "20270102"):
        assert not agent.acceptable({"due": due})
    assert negolog.extreme(agent, highest="due").value == date(2027, 1, 9)


GAIN = " declare rules: gain(P) :- deal(p, P)."


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("declare issues: p : integer 0..9, up. maximize gian." + GAIN, "Did you mean `gain`"),
        ("declare issues: p : integer 0..9, up, weight 2. maximize gain." + GAIN, "weight"),
        ("declare issues: p : {1 = 0, 2 = 1}. maximize gain." + GAIN, "worths"),
        ("declare issues: p : {1, 2}, limit 2. maximize gain." + GAIN, "hard rule"),
        ("declare issues: p : {1, 2}. maximize gain. minimize gain." + GAIN, "already"),
        ("declare issues: p : {1, 2}. maximize g. declare rules: g(1); g(2).", "choice"),
        ("declare issues: due : date 5..9, up.", "no date"),
        (ORDER + "declare issues: price(S) : integer 1..9, up.", "conditions"),
        (ORDER + "declare issues: price(S) : integer 1..X, up :- order(S, _).", "`X`"),
        (LINES + "declare rules: :- deal(price, P), P < 5.", r"price\(_\)"),
        (LINES + "declare rules: :- deal(prise(S), P), P < 5.", r"price\(_\)"),
        (LINES + 'declare rules: :- deal(price("crm"), P), P < 5.', "quotes"),
        (LINES + 'declare rules: :- order("crm", _), deal(price(_), 1).', "Write `crm`"),
        (LINES + 'declare rules: :- deal(price(S), 1), S = "crm".', "Write `crm`"),
        (LINES + 'declare rules: :- deal(price("a.1"), 1).', "A.1"),
        (LINES + "declare rules: :- deal(price(cRM), P), P < 5.", "crm"),
        (LINES.replace("order(S, T)", "order(S, _), tops(S, T)"), "finds nothing"),
        (LINES.replace("order(S, T)", "order(S, T), deal(n, 1)") + "n : {1 = 1}.", "varies"),
        (LINES.replace("order(S, T)", "order(S, _), order(_, T)"), "two sets of bounds"),
    ],
)
def test_a_mistake_is_named(text, words):
    with pytest.raises(SpecError, match=words):
        agent = negolog.parse_agent(text)
        (agent.with_inputs(**ROWS) if "order" in text else agent).best_offer()


def test_an_offer_without_exactly_one_value_is_not_legal():
    agent = negolog.parse_agent(
        "declare issues: p : integer 0..9, up. maximize gain. "
        "declare rules: gain(P) :- deal(p, P), P > 2. gain(100) :- deal(p, 9)."
    )
    assert [p for p in range(10) if agent.acceptable({"p": p})] == [3, 4, 5, 6, 7, 8]
    assert agent.best_offer() == {"p": 8}
    assert [negolog.extreme(agent, **{way: "p"}).value for way in ("lowest", "highest")] == [3, 8]
    with pytest.raises(NegologError, match="exactly one"):
        agent.value({"p": 9})


def test_a_proof_knows_which_rows_and_options_give_two_values():
    agent = negolog.parse_agent("""
        declare inputs: rates(sku : text, rate : integer). sku : in rates.
        declare issues: p : integer 0..9, up. pay : {now, later}. maximize gain.
        declare rules: fee(now, 0). fee(later, 1). rate(R) :- sku(S), rates(S, R).
            gain(P * R - F) :- deal(p, P), rate(R), deal(pay, W), fee(W, F).
            gain(14) :- sku("b"), deal(pay, now).
        declare properties:
            only_seven: :- sku("b"), deal(pay, now), not deal(p, 7).
            never_seven: :- sku("b"), deal(pay, now), deal(p, 7).
            twin_too: :- sku("c"), deal(pay, now), not deal(p, 7).
            later_too: :- sku("b"), deal(pay, later), not deal(p, 7).""")
    rows = [{"sku": sku, "rate": rate} for sku, rate in (("a", 1), ("b", 2), ("c", 2))]
    found = negolog.prove(agent.with_inputs(rates=rows))
    assert [one.holds for one in found] == [True, False, False, False]


def test_what_needs_an_additive_score_says_so():
    one = negolog.parse_agent("declare issues: p : integer 0..9, up. maximize gain." + GAIN)
    agents = [one, negolog.parse_agent("declare issues: p : integer 0..9, down.", "other")]
    with pytest.raises(SpecError, match="adds up"):
        negolog.pareto_frontier(agents)


def test_a_conversation_gives_nested_terms_and_takes_them_back():
    agent = negolog.parse_agent(LINES).with_inputs(**ROWS)
    talk = agent.conversation("kim")
    reply = talk.receive({"price": {"crm": 1, "A.1": 1}})
    assert list(reply.offer.terms) == ["price"] and list(reply.offer["price"]) == ["crm", "A.1"]
    talk = agent.resume(talk.dumps())
    assert talk.receive("accept", terms=reply.offer.terms).act == "accept"
    assert talk.outcome.deal == talk.binding.terms == reply.offer.terms


def test_a_product_of_two_free_numbers():
    """Z3 may give up on the greatest product under a cap. Any offer must still be legal."""
    agent = negolog.parse_agent(
        "declare issues: price : decimal 0.01..79.99, up. seats : integer 1..50000, requested. "
        "maximize gain. declare rules: gain((P - 30) * N) :- deal(price, P), deal(seats, N). "
        ":- deal(price, P), deal(seats, N), P * N > 1000003."
    )
    best = agent.best_offer()
    assert best["price"] * best["seats"] <= 1000003
    assert agent.value(best) >= Decimal("49.99") * 12501 * Decimal("0.999")


def test_two_keys_with_dots_in_them():
    agent = negolog.parse_agent(
        "declare inputs: lanes(start : text, end : text). "
        "declare issues: rate(A, B) : integer 1..9, up :- lanes(A, B). "
        'declare commitments: :- #sum { P, W : deal(W, rate("St. Louis", _), P) } > 10.'
    ).with_inputs(lanes=[{"start": "St. Louis", "end": "St. Paul"}])
    assert agent.best_offer() == {"rate": {"St. Louis": {"St. Paul": 9}}}
    terms = agent.terms.across("kim", {}).given({"lee": {"rate": {"St. Louis": {"Reno": 4}}}})
    assert terms.best_offer() == {"rate.St. Louis.St. Paul": 6}


def test_the_value_of_a_proposal_counts_its_claims():
    agent = negolog.parse_agent(
        "declare issues: p : integer 0..99, up. maximize gain. declare hypotheses: cash. "
        "declare rules: gain(P + 10) :- deal(p, P), cash. gain(P) :- deal(p, P), not cash."
    )
    assert agent.value(negolog.Proposal(terms={"p": 45}, conditions=["cash"])) == 55
    assert agent.value({"p": 45}) == 45


def test_a_written_reservation_value_is_exact():
    agent = negolog.parse_agent(
        "declare issues: p : integer 1..9, up. minimize v. reservation 0.99999999999999999999. "
        "declare rules: v(P / 3.0) :- deal(p, P)."
    )
    assert agent.acceptable({"p": 2}) and not agent.acceptable({"p": 3})
