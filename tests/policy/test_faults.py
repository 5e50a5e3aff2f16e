"""Proofs, searches and reports on policies that are easy to get wrong. Each answer is by hand."""

import signal
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest

import negolog
from negolog import SpecError
from tests.core.processes import PATIENCE

DESK = Path(__file__).parents[2] / "examples" / "desk"
PRICE = "declare issues: price : integer 0..100, up. "

# Proofs.

FLOOR = """declare inputs: floor : integer 10..20.
declare issues: price : integer 0..100, up, limit floor.
declare properties: ten: :- deal(price,P), P < 10.
"""
FOR_BOB = "declare issues for bob: price : limit 5."


def test_a_proof_covers_the_limit_of_each_partner():
    plain, amended = negolog.parse_agent(FLOOR), negolog.parse_agent(FLOOR + FOR_BOB)
    assert negolog.prove(plain)[0].holds
    for witness in (negolog.prove(amended)[0].witness, negolog.diff(plain, amended).gained):
        assert witness.partner == "bob"
        assert 5 <= witness.terms["price"] < witness.inputs["floor"]
    assert negolog.extreme(amended, lowest="price").value == 5


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        ("deal(price,P), unit_cost(C), P < C", "nothing supplies `unit_cost/1`"),
        ("deal(price,0), tier(glod)", "Did you mean `gold`"),
        ("deal(price,P), P / 1000 > 0", "always 0"),
    ],
)
def test_a_property_that_could_never_apply_is_an_error(cli, tmp_path, body, problem):
    spec = tmp_path / "shop.lp"
    spec.write_text(
        f"{PRICE} declare inputs: tier : {{gold, plain}}.\ndeclare properties: safe: :- {body}."
    )
    agent = negolog.load_agent(spec)
    assert agent.with_inputs(tier="gold").acceptable({"price": 0})
    with pytest.raises(SpecError, match=problem):
        negolog.prove(agent)
    for command in ("prove", "check"):
        done = cli(command, spec)
        assert done.exit_code == 2
        assert "shop.lp:2:" in done.stderr
        assert problem in done.stderr


TWO = "declare issues: a : integer 0..100, up. b : integer 0..100, up. "
TOP = "declare rules: top(M) :- M = #max { V : deal(_,V) }. "


def test_a_min_over_the_result_of_a_max_is_proved():
    agent = negolog.parse_agent(
        f"{TWO} {TOP} capped(L) :- top(M), L = #min {{ M; 60 }}. :- capped(L), L < 40. "
        "declare properties: sound: :- deal(a,A), deal(b,B), A + B < 40. "
        "unsound: :- deal(a,A), deal(b,B), A + B < 41."
    )
    sound, unsound = negolog.prove(agent)
    assert sound.holds
    assert sorted(unsound.witness.terms.values()) == [0, 40]


def test_a_sum_with_weights_of_both_signs_over_a_max_is_proved():
    spread = "top(M), #sum { M,top; -A,a : deal(a,A) }"
    agent = negolog.parse_agent(
        f"{TWO} {TOP} :- deal(a,A), A < 30. "
        f"declare properties: sound: :- {spread} > 70. unsound: :- {spread} > 69."
    )
    sound, unsound = negolog.prove(agent)
    assert sound.holds
    assert unsound.witness.terms == {"a": 30, "b": 100}


# Z3 beside other work.


def test_replies_do_not_depend_on_what_else_the_process_does():
    vendor = negolog.load_agent(DESK / "policy.lp").with_inputs(
        price_list=DESK / "prices.csv", sku="crm", segment="smb", today="2026-11-02"
    )

    def replies(_):
        talk = vendor.conversation("acme")
        offers = ({"price": p, "seats": 40, "term": 12, "pay": "net30"} for p in (50, 55, 60))
        return [talk.receive(offer).message for offer in offers]

    alone = replies(0)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(replies, range(4))) == [alone] * 4


def python(script):
    command = [sys.executable, "-c", textwrap.dedent(script)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def test_our_searches_set_nothing_on_the_users_own_solver():
    script = f"""
        import negolog, z3
        def settings():
            return [z3.get_param(name) for name in ("timeout", "rlimit", "ctrl_c", "model")]
        before = settings()
        negolog.extreme(negolog.parse_agent({FLOOR!r}), lowest="price")
        print(settings() == before)
        """
    with python(script) as child:
        assert child.communicate(timeout=PATIENCE)[0] == "True\n"


def test_ctrl_c_stops_a_proof_and_the_next_one_is_right():
    # 21 issues cannot all differ among 20 values, which takes a solver years to find.
    issues = " ".join(f"i{n} : integer 1..20, up." for n in range(21))
    pigeons = (
        f"declare issues: {issues} declare rules: :- deal(I,V), deal(J,W), I < J, V = W. "
        "declare properties: never: :- deal(i0,_)."
    )
    script = f"""
        import os, threading, time, negolog
        def interrupt():
            start = time.process_time()
            while time.process_time() < start + 1.5:
                time.sleep(0.01)
            os.kill(os.getpid(), {int(signal.SIGINT)})
        agent = negolog.parse_agent({pigeons!r}, limits=negolog.Limits(solving_seconds=10**6))
        negolog.prove(negolog.parse_agent({FLOOR!r}))
        try:
            threading.Thread(target=interrupt).start()
            negolog.prove(agent)
        except KeyboardInterrupt:
            print("stopped", negolog.prove(negolog.parse_agent({FLOOR!r}))[0].holds)
        """
    with python(script) as child:
        try:
            assert child.communicate(timeout=PATIENCE)[0] == "stopped True\n"
        finally:
            child.kill()


# Verdicts and searches.


def test_the_fewest_of_twenty_discounts_are_missing():
    names = [f"h{n}" for n in range(1, 21)]
    discounts = " ".join(f"off({n}) :- h{n}." for n in range(1, 21))
    agent = negolog.parse_agent(
        f"{PRICE} declare hypotheses: {'. '.join(names)}. declare rules: {discounts} "
        ":- deal(price,P), X = #sum { N,N : off(N) }, P < 100 - X."
    )
    assert set(agent.explain({"price": 100 - 20 - 19 - 18}).missing) == {"h18", "h19", "h20"}


def test_each_broken_rule_of_five_hundred_is_named():
    rules = " ".join(f"r{n}: :- deal(price,P), P * 10 < {n}." for n in range(500))
    why = negolog.parse_agent(f"{PRICE} declare rules: {rules}").explain({"price": 49})
    assert [reason.label for reason in why.reasons] == [f"r{n}" for n in range(491, 500)]
    assert why.counter == {"price": 50}


def test_a_table_keyed_by_another_is_not_read_through_for_a_customer():
    agent = negolog.parse_agent(
        f"{PRICE} declare inputs: goods(sku : text, part : text). sku : in goods. "
        "parts(part : text, cost : integer). "
        "declare rules: :- deal(price,P), sku(S), goods(S,K), parts(K,C), P < C."
    )

    def calls(size):
        goods = [{"sku": f"s{n}", "part": f"p{n}"} for n in range(size)]
        parts = [{"part": f"p{n}", "cost": n % 100} for n in range(size)]
        shop, events = agent.with_inputs(goods=goods, parts=parts), []
        assert shop.with_inputs(sku="s41").acceptable({"price": 41})
        sys.setprofile(lambda *event: events.append(event))
        try:
            assert shop.with_inputs(sku="s42").acceptable({"price": 42})
        finally:
            sys.setprofile(None)
        assert not shop.with_inputs(sku="s43").acceptable({"price": 42})
        return len(events)

    assert calls(5000) <= 2 * calls(50)


@pytest.mark.parametrize("body", ["10.0 / T > 1, P / 0.5 > 80", "P / 0.5 > 80, 10.0 / T > 1"])
def test_a_false_condition_guards_one_that_cannot_be_evaluated(body):
    agent = negolog.parse_agent(
        f"{PRICE} term : integer 0..36, up. declare rules: :- deal(price,P), deal(term,T), {body}."
    )
    assert agent.acceptable({"price": 1, "term": 0})
    assert not agent.acceptable({"price": 41, "term": 0})


def test_no_offer_is_best_if_none_reaches_the_reservation_value():
    spec = PRICE + "reservation {}. declare rules: :- deal(price,P), P > 50."
    assert negolog.parse_agent(spec.format("0.51")).best_offer() is None
    assert negolog.parse_agent(spec.format("0.5")).best_offer() == {"price": 50}


# Inputs.

BUDGET = """declare inputs: list : integer 0..1000.
declare issues: price : integer 0..1000, up.
declare commitments:
budget: :- #sum { L - P, W : deal(W,price,P), deal(W,list,L) } > 500.
"""


@pytest.mark.parametrize(("price", "is_signed"), [(200, True), (199, False)])
def test_a_budget_reads_the_inputs_that_each_deal_was_made_with(tmp_path, price, is_signed):
    """Ann has had 400 off 1,000, so Bob can have 100 off 300."""
    desk = negolog.Desk(negolog.parse_agent(BUDGET), tmp_path / "desk.db")
    for name, listed, offer in (("ann", 1000, 600), ("bob", 300, price)):
        desk.open(name, inputs={"list": listed})
        desk.hear(name, {"price": offer})
        with suppress(negolog.Refused):
            desk.send(name, "accept", paced=False)
    assert desk.deals() == {"ann": {"price": 600}} | ({"bob": {"price": 200}} if is_signed else {})


UNTIL = """declare inputs:
sales(sku : text, floor : integer default 90, until : date default 9999-12-31).
sku : in sales.
today : date.
declare issues: price : integer 0..100, up.
declare rules:
:- deal(price,P), sku(S), sales(S,F,_), P < F.
:- sku(S), sales(S,_,U), today(D), D > U.
"""


def test_an_empty_cell_takes_its_columns_default(tmp_path):
    (tmp_path / "sales.csv").write_text("sku,floor,until\nbell,,\nbike,70,1850-01-31\n")
    shop = negolog.parse_agent(UNTIL).with_inputs(sales=tmp_path / "sales.csv")
    for sku, today, price, is_legal in (
        ("bell", "9999-12-31", 90, True),
        ("bell", "2026-01-01", 89, False),
        ("bike", "1850-01-31", 70, True),
        ("bike", "1850-02-01", 70, False),
    ):
        assert shop.with_inputs(sku=sku, today=today).acceptable({"price": price}) == is_legal


def test_a_columns_default_has_the_columns_type():
    with pytest.raises(SpecError, match="floor"):
        negolog.parse_agent(UNTIL.replace("default 90", "default soon"))


# The owner's page, and the deep check.

HOLED = """declare inputs:
floors(tier : text, floor : integer).
tier : {gold, plain, trial}.
on_hold : boolean, default false.
declare issues: price : integer 0..100, up. lead : integer 1..9, up.
declare rules: floor: :- deal(price,P), tier(T), floors(T,F), P < F.
declare properties: fifty: :- deal(price,P), P < 50.
"""


@pytest.fixture
def holed(tmp_path):
    (tmp_path / "shop.lp").write_text(HOLED)
    (tmp_path / "floors.csv").write_text("tier,floor\ngold,40\nplain,60\n")
    return tmp_path / "shop.lp", "--input", f"floors={tmp_path / 'floors.csv'}"


def test_a_customers_inputs_choose_only_the_chart_of_the_page(cli, holed, tmp_path):
    assert cli("prove", *holed, "--input", "tier=plain").exit_code == 0
    cli("report", "--policy", *holed, "--input", "tier=plain", "-o", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert "0 of 1 property hold" in page
    assert "tier = gold" in page
    assert ">40<" in page
    assert "Here on_hold = false, tier = plain" in page


def test_holes_and_unread_inputs_are_listed(cli, holed, tmp_path):
    cli("report", "--policy", *holed, "--input", "tier=plain", "-o", tmp_path / "page.html")
    for text in (cli("check", "--deep", *holed).stdout, (tmp_path / "page.html").read_text()):
        assert "shop.lp:6: note: this rule cannot be evaluated for some deals" in text
        assert "tier = trial" in text
        assert "add `#optional floors/2.`" in text
        assert "shop.lp:4: note: no rule reads the input" in text
        assert text.count("no rule reads") == 1


def test_a_rule_that_no_offer_obeys_beside_one_on_a_listed_value():
    agent = negolog.parse_agent("""
        declare issues: price : integer 0..9, up. term : {1 = 0.2, 3 = 1}.
        declare hypotheses: member. declare rules: :- deal(term,3). :- not member.""")
    why = agent.explain({"price": 5, "term": 3})
    assert (why.verdict.kind, why.counter) == ("negotiable", None)
