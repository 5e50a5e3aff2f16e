"""Inputs and tables, and the desk that uses them."""

import json
import os
import pickle
import subprocess
import sys
from datetime import date
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pandas
import pytest
from click.testing import CliRunner

import negolog
from negolog import NegologError, Proposal, SpecError
from negolog.cli.group import group

DESK = Path(__file__).parents[2] / "examples/desk"
CUSTOMER = {"sku": "crm", "segment": "smb", "today": "2026-11-02"}
OFFER = {"price": "76.00", "seats": 40, "term": 12, "pay": "net30"}
ROWS = [{"sku": "crm", "list": "80.00", "cost": 38}, {"sku": "wiki", "list": 25.0, "cost": 9}]


@pytest.fixture(scope="module")
def vendor():
    return negolog.load_agent(DESK / "policy.lp")


@pytest.fixture(scope="module")
def ours(vendor):
    return vendor.with_inputs(price_list=DESK / "prices.csv").with_inputs(**CUSTOMER)


def test_the_floor_is_five_percent_under_the_list_price(ours):
    why = ours.explain(OFFER | {"price": "71.50"})
    assert ours.acceptable(OFFER) and why.counter == OFFER | {"price": Decimal("76.00")}
    assert [(r.label, r.values) for r in why.reasons] == [
        ("discount", "P = 71.50 is under L * (1 - X) = 76.00")
    ]
    assert (why.missing, why.changed, why.public) == (("nonprofit",), ("price",), ())
    assert pickle.loads(pickle.dumps(ours)).acceptable(OFFER)


def test_only_the_owner_sets_an_input(ours):
    held = ours.with_inputs(credit_hold=True)
    assert held.explain(OFFER).public == ("This account has to pay up front",)
    assert not held.acceptable(Proposal(terms=OFFER, conditions=["-credit_hold"]))
    assert not ours.acceptable(Proposal(terms=OFFER, assumptions=["-credit_hold"]))
    large = OFFER | {"seats": 50000, "term": 36, "price": 900}
    vault = ours.with_inputs(sku="vault")
    assert vault.explain(large).missing == ("cfo_approved",)
    assert not vault.acceptable(Proposal(terms=large, conditions=["cfo_approved"]))
    assert vault.with_inputs(cfo_approved=True).acceptable(large)


def test_a_requested_value_is_kept_if_it_can_be(ours):
    # Six seats at 80 for a year are 5,760, and one for three years is only 2,880.
    assert ours.explain(OFFER | {"seats": 6, "price": 1}).counter["seats"] == 6
    assert ours.explain(OFFER | {"seats": 1}).counter["seats"] == 6


@pytest.mark.parametrize(
    ("inputs", "problem"),
    [
        ({"skus": "crm"}, "Did you mean `sku`"),
        ({"sku": "crn"}, "not in `price_list`"),
        ({"segment": "SMB"}, "not one of"),
        ({"today": "02/11/2026"}, "must be a date"),
        ({"today": date(2020, 1, 1)}, "outside"),
        ({"credit_hold": "maybe"}, "true or false"),
        ({"credit_hold": None}, "empty"),
        ({"price_list": [*ROWS, ROWS[0]]}, "row 3 .* in row 1 too"),
        ({"price_list": [ROWS[0] | {"cost": float("nan")}]}, "row 1 .*`cost` is empty"),
        ({"price_list": [{"sku": "crm", "list": 1}]}, "column `cost`"),
        ({"price_list": ROWS[0]}, "is a table"),
    ],
)
def test_a_bad_input_is_an_error(ours, inputs, problem):
    with pytest.raises(NegologError, match=problem):
        ours.with_inputs(**inputs)


def test_a_question_without_an_input_is_an_error(vendor):
    with pytest.raises(SpecError, match="`price_list`, `sku`"):
        vendor.acceptable(OFFER)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffsku,list,cost\r\ncrm,80.00,38\r\n",
        "Prices for 2026;;\n;;\nCost;SKU;Note;List\n38,00;crm;a, b;80,00\n;;;\n",
        'sku\tlist\tcost\n"crm"\t 80 \t38\n',
    ],
)
def test_a_table_as_a_spreadsheet_saves_it(ours, tmp_path, text):
    (tmp_path / "p.csv").write_bytes(text.encode())
    assert ours.with_inputs(price_list=tmp_path / "p.csv").best_offer()["price"] == 80


@pytest.mark.parametrize(
    "row", ["crm,80,", "crm,8_0,38", 'crm,"1,080",38', "crm,80,38,5", 'crm,"80,38']
)
def test_a_bad_row_is_named(ours, tmp_path, row):
    (tmp_path / "p.csv").write_text(f"sku,list,cost\n\n{row}")
    with pytest.raises(SpecError) as caught:
        ours.with_inputs(price_list=tmp_path / "p.csv")
    assert caught.value.line == 3


def test_a_table_from_dicts_json_or_a_frame(ours, tmp_path):
    (tmp_path / "p.json").write_text(json.dumps(ROWS))
    frame = pandas.read_csv(DESK / "prices.csv")
    for table in (ROWS, tmp_path / "p.json", frame, frame.set_index("sku")):
        assert (
            ours.with_inputs(price_list=table).explain(OFFER | {"price": 1}).counter["price"] == 76
        )


@pytest.mark.parametrize(
    ("rules", "problem"),
    [
        (":- tier(glod).", "no value of `tier`"),
        ("t(X) :- tier(X). :- t(glod).", "no value of `tier`"),
        (':- age("9").', "is text, where a whole number stands"),
        ("age(3).", "is an input"),
        (":- age.", "Did you mean `age/1`"),
        ("declare hypotheses: age(3).", "only its owner"),
        ('declare reasons: old: "Too old".', "no hard rule is named"),
    ],
)
def test_a_rule_that_could_never_match_an_input_is_refused(rules, problem):
    with pytest.raises(SpecError, match=problem):
        negolog.parse_agent(
            "declare inputs: tier : {gold, basic}. age : integer. "
            f"declare issues: p : integer 0..9, up. declare rules: {rules}"
        )


@pytest.mark.parametrize("name", ["acme", '"acme"'])
def test_inputs_reach_pr_however_text_is_written(name):
    shop = negolog.parse_agent(
        f"""declare inputs: who : text. budget : decimal. declare pa: sale. declare goal: sale.
        declare pr: :- sale, who({name}). :- sale, budget(B), B / 2 < 1.5."""
    )
    cases = [("acme", 9), ("other", 3), ("other", "2.99")]
    verdicts = [shop.with_inputs(who=w, budget=b).acceptable(Proposal("sale")) for w, b in cases]
    assert verdicts == [False, True, False]


def test_a_limit_may_be_an_input():
    agent = negolog.parse_agent(
        "declare inputs: floor : decimal. declare issues: p : integer 0..9, up, limit floor."
    )
    assert agent.with_inputs(floor="4.2").explain({"p": 0}).counter == {"p": 5}


def test_commands_take_inputs(tmp_path):
    (tmp_path / "prices.json").write_text(json.dumps(ROWS))
    (tmp_path / "in.json").write_text(json.dumps(CUSTOMER | {"price_list": "prices.json"}))
    words = ["explain", str(DESK / "policy.lp"), "--inputs", str(tmp_path / "in.json"), "--json"]
    words += [f"--offer={name}={value}" for name, value in (OFFER | {"price": 60}).items()]

    def run(*more):
        return CliRunner().invoke(group, [*words, *more])

    assert json.loads(run().stdout)["counter"]["price"] == "76.00"
    assert json.loads(run("--condition", "nonprofit").stdout)["verdict"] == "acceptable"
    assert json.loads(run("--input", "segment=enterprise").stdout)["counter"]["price"] == "72.00"
    assert run("--input", "segmnet=smb").exit_code == 2
    assert CliRunner().invoke(group, ["check", str(DESK / "policy.lp")]).exit_code == 0


@pytest.mark.skipif("NEGOLOG_TEST_DATA" not in os.environ, reason="needs the desk's cases")
def test_cases_that_were_worked_out_in_fractions(vendor):
    folder = Path(os.environ["NEGOLOG_TEST_DATA"]) / "desk"
    vendor = vendor.with_inputs(price_list=folder / "prices.csv")
    for case in map(json.loads, (folder / "cases.jsonl").read_text().splitlines()[::5]):
        ours, terms = vendor.with_inputs(**case["inputs"]), case["terms"]
        why = ours.explain(Proposal(terms=terms, conditions=case["conditions"]))
        assert sorted(r.label for r in why.reasons) == sorted(case["broken"])
        assert sorted(why.missing) == sorted(case["missing"] or [])
        if case["broken"]:
            price, counter = ours.terms.issues["price"], why.counter.terms
            moved = abs(counter["price"] - Decimal(terms["price"]))
            distance = Fraction(moved) / Fraction(price.high - price.low)
            distance += sum(counter[name] != terms[name] for name in ("term", "pay"))
            kept = counter["seats"] == terms["seats"]
            assert (distance if kept else None) == (case["nearest"] and Fraction(case["nearest"]))


def test_the_prolog_library_judges_terms():
    goal = f"""load_agent(v, '{DESK}/policy.lp'),
        give_inputs(v, [price_list='{DESK}/prices.csv', sku=crm, segment=smb, today='2026-11-02']),
        T = [price=71.50, seats=40, term=12, pay=net30], acceptable(v, [[], [], [nonprofit], T]),
        counter_offer(v, [[], [], [], T], C), print(C), nl"""
    command = [sys.executable, "-m", "negolog", "shell", "-g", goal]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.stdout == "[[],[],[],[price=76.0,seats=40,term=12,pay=net30]]\n", done.stderr


def test_a_limit_beyond_a_customers_range_leaves_no_offer():
    spec = "declare inputs: list : integer. declare issues: price : integer 0..list, up, limit 50."
    why = negolog.parse_agent(spec).with_inputs(list=40).explain({"price": 30})
    assert (why.verdict, why.counter) == ("rejectable", None)


def test_a_counter_offer_does_not_lean_on_a_default_beyond_a_customers_range():
    spec = """declare inputs: most : integer. declare issues: price : integer 0..100, up.
    warranty : integer 0..most, down, default 12."""
    agent = negolog.parse_agent(spec).with_inputs(most=6)
    assert agent.explain({"price": 30}).counter == {"price": 30, "warranty": 6}


def test_a_named_limit_that_an_amendment_replaces_needs_no_value():
    agent = negolog.parse_agent("""declare issues: price : integer 0..100, up, limit floor.
    declare issues for bob: price : limit 40.  declare inputs: cost : integer.
    declare rules: floor(C) :- cost(C), C > 70.""").with_inputs(cost=60)
    assert [agent.towards("bob").acceptable({"price": p}) for p in (39, 40)] == [False, True]
