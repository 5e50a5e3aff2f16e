"""Simulated customers, and tuning a pace for them. Expected money is worked out by hand."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

import negolog
from negolog import Customer, NegologError
from negolog.cli.group import group
from negolog.experiments import Kind

SHOP = """
declare inputs: cost : decimal 45.00..65.00.  boss : approval.
declare issues: price : decimal 0.01..100.00, up.  units : integer 1..20, requested.
days : {0, 60}.  maximize profit.
declare rules: revenue(P * N) :- deal(price, P), deal(units, N).
profit(R * (1 - 0.001 * D) - C * N) :- revenue(R), deal(days, D), deal(units, N), cost(C).
margin: :- deal(price, P), cost(C), P < C * 1.5.
large: :- deal(units, 20), not boss.
"""
AGENT = negolog.parse_agent(SHOP, "shop")


def customer(most, first_bid, units=10, days=0, **more):
    wants = {"units": units, "days": days}
    return Customer(most, first_bid, bids=1, wants=wants, inputs={"cost": 50}, **more)


def test_the_money_of_five_customers_by_hand():
    customers = [
        customer(0.99, 0.95),  # Its bid is taken.
        customer(0.925, 0.6),  # It takes 90.
        customer(0.805, 0.6),  # It leaves, though 80 is legal.
        customer(0.70, 0.6),  # The margin stops at 75.
        customer(0.95, 0.95, units=20),  # It is referred, and cannot pay for the change to 19.
    ]
    result = negolog.simulate(AGENT, customers, workers=0)
    ours = result.overall.agent
    assert (ours.deals, ours.revenue, ours.objective) == (2, 1850, 850)
    # 8% off sells 20 units at 42 each, and 20% off sells 30 at 30 each.
    assert (result.overall.discount, result.overall.posted.objective) == (20, 900)
    assert result.gain.mean == pytest.approx(-10)
    assert (result.referrals, result.turned_away, result.missed) == (
        1,
        {"margin": 1, "large": 1},
        1,
    )


def test_an_alternative_sells_to_a_customer_who_cannot_pay_the_main_offer():
    easy = customer(0.87, 0.6, days=60, tastes={"days": {0: 0.01}})
    without = AGENT.updated("tactics", add="alternatives(0)")
    assert negolog.simulate(without, easy, workers=0).overall.agent.deals == 0
    # 90 at 60 days brings 84.60.
    assert negolog.simulate(AGENT, easy, workers=0).overall.agent.revenue == 846


@pytest.mark.parametrize("skus", ["a", "ab"])
def test_a_customer_with_a_claim_buys_the_lines_of_a_quote(skus):
    agent = negolog.parse_agent("""
    declare inputs: order(sku : text).  declare hypotheses: student.
    declare issues: price(S) : decimal 0.01..100.00, up :- order(S).
    declare rules: :- deal(price(S), P), P < 96, not student.""")
    seller = agent.with_inputs(order=[{"sku": sku} for sku in skus])
    customers = [Customer(0.92, 0.6, bids=1, claims=claims) for claims in ((), ("student",))]
    ours = negolog.simulate(seller, customers, workers=0).overall.agent
    assert (ours.deals, ours.revenue) == (1, 90 * len(skus))


def test_any_executor_gives_the_same_result_and_another_seed_does_not():
    def run(**options):
        return str(negolog.simulate(AGENT, count=12, **options))

    with ThreadPoolExecutor(1) as pool:
        assert run(workers=0) == run(executor=pool, workers=1) != run(workers=0, seed=1)


def test_tuning_finds_the_posted_price_that_is_best_for_alike_customers():
    alike = Kind("alike", most=(0.985, 0.985), first_bid=(0.85, 0.85), bids=(1, 1))
    agent = AGENT.with_inputs(cost=50).updated("tactics", add="alternatives(0)")
    tuned = negolog.tune(agent, alike, count=4, workers=0)
    assert "first_concession(0.02)." in tuned.lines
    assert tuned.gain.low > 0 and tuned.gain.count == 8
    after = negolog.simulate(agent.updated("tactics", add=tuned.lines), alike, count=8, workers=0)
    assert after.overall.agent.objective >= after.overall.posted.objective > 0


def test_a_pace_that_loses_on_fresh_customers_is_not_recommended():
    # 2% off earns most from the first, and loses the second, who takes the default's 10% off.
    pair = [negolog.Customer(most, first_bid=0.5, bids=1) for most in (0.985, 0.905)]
    agent = AGENT.with_inputs(cost=50).updated("tactics", add="alternatives(0)")
    for customers in (pair, pair[::-1]):
        tuned = negolog.tune(agent, customers, workers=0)
        assert (tuned.lines, tuned.after) == ((), tuned.before) and str(tuned).startswith("% ")


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("most,first_bid\n95,70\n", "customer 1: a customer's `most` is a number from 0 to 10"),
        ("most,first_bid,unit\n0.9,0.7,3\n", "is missing"),
        ("most,first_bid\n", "no customers"),
        ("most,first_bid,units\n0.9,0.7,3\n0.9,0.7,30\n", "customer 2 could not be served: `30`"),
    ],
)
def test_a_faulty_table_of_customers_is_refused(tmp_path, table, words):
    (path := tmp_path / "past.csv").write_text(table)
    with pytest.raises(NegologError, match=words):
        negolog.simulate(AGENT, path, workers=0)


def test_what_cannot_be_simulated_says_why():
    buyer = negolog.parse_agent("declare issues: price : real 1..9, down.")
    vague = negolog.parse_agent(SHOP.replace(" 45.00..65.00", ""))
    for agent, words in [(buyer, "wants `up`"), (vague, "no range to draw it from")]:
        with pytest.raises(NegologError, match=words):
            negolog.simulate(agent, workers=0)


def test_the_command_sets_numbers_and_writes_a_page(tmp_path):
    (spec := tmp_path / "shop.lp").write_text(SHOP)
    (past := tmp_path / "past.csv").write_text("most,first_bid,kind,units\n1,1,<b>x</b>,1\n")
    arguments = ["simulate", str(spec), "--customers", "walk_in", "--customers", str(past)]
    arguments += ["--set", "walk_in.most=0.1", "--count", "4", "--workers", "0", "--json"]
    done = CliRunner().invoke(group, [*arguments, "--report", str(tmp_path / "page.html")])
    kinds = json.loads(done.stdout)["by_kind"]
    assert {kind: own["agent"]["deals"] for kind, own in kinds.items()} == {
        "walk_in": 0,
        "<b>x</b>": 2,
    }
    page = (tmp_path / "page.html").read_text()
    assert "deal rate" in page and "<b>x" not in page


def test_a_table_of_customers_is_read_as_a_spreadsheet_saves_it(tmp_path):
    (path := tmp_path / "past.csv").write_text("Most;First bid;Cost;Units;Days\n1;0,95;50,5;10;0\n")
    assert negolog.simulate(AGENT, path, workers=0).overall.agent.objective == 445
