"""What the default strategy earns from the built-in kinds of customer, and how fast they are run.

Profit is over that of the best posted price, chosen with hindsight. The shop has one price, a list
price from 20 to 4,000, and a cost of 45% to 65% of it. A tuned pace is searched on 120 customers
of one kind, and measured on 500 fresh ones. Alternatives are measured on the example desk, set to
maximise profit, on the same 1,500 customers with and without them. Their processor time is scaled
up to 10,000.
"""

import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random

import negolog
from benchmarks.measure import report
from negolog.experiments import KINDS, Customer, Kind, estimate
from negolog.experiments.simulating import Comparison

SEED, DESK = 31, Path(__file__).parents[1] / "examples/desk"
SHOP = """
declare inputs: list : decimal.  cost : decimal.
declare issues: price : decimal 0.01..list, up.  maximize profit.
declare rules: profit(P - C) :- deal(price, P), cost(C).
margin: :- deal(price, P), cost(C), P < C * 1.15.
"""


def shopper(kind: Kind, random: Random) -> Customer:
    listed = round(20 * 200 ** random.random())
    cost = f"{listed * random.uniform(0.45, 0.65):.2f}"
    return replace(kind(random), inputs={"list": listed, "cost": cost})


def ratio(comparison: Comparison) -> float:
    return comparison.agent.objective / comparison.posted.objective


def one_price() -> None:
    shop = negolog.parse_agent(SHOP)
    kinds = {name: partial(shopper, kind) for name, kind in KINDS.items()}
    result = negolog.simulate(shop, kinds.values(), count=2000, seed=SEED, workers=0)
    report("all kinds", f"{ratio(result.overall):.2f}x", "1.1", ratio(result.overall) >= 1.1)
    for name, own in result.by_kind.items():
        report(name, f"{ratio(own):.2f}x", "0.85", ratio(own) >= 0.85)
    for name, kind in kinds.items():
        lines = negolog.tune(shop, kind, count=120, seed=SEED, workers=0).lines
        tuned = shop.updated("tactics", add=lines) if lines else shop
        fresh = ratio(negolog.simulate(tuned, kind, count=500, seed=SEED, workers=0).overall)
        report(f"{name}, tuned to {' '.join(lines)}", f"{fresh:.2f}x", "1", fresh >= 1)


def desk(count: int = 1500) -> None:
    vendor = negolog.load_agent(DESK / "policy.lp").with_inputs(price_list=DESK / "prices.csv")
    start = time.process_time()
    trading = negolog.simulate(vendor, count=count, seed=SEED, workers=0)
    seconds = (time.process_time() - start) * 10_000 / count
    report("10,000 customers of the desk", f"{seconds:.0f} s", "180", seconds < 180)
    single = vendor.updated("tactics", add="alternatives(0)")
    plain = negolog.simulate(single, count=count, seed=SEED, workers=0)
    profits = [[(row["money"] or (0, 0))[1] for row in run.results] for run in (trading, plain)]
    mean = plain.overall.agent.objective / count
    gain = estimate(
        (with_them - without) / mean for with_them, without in zip(*profits, strict=True)
    )
    assert gain.low is not None
    report(
        "profit that alternatives add",
        f"{gain.mean:.1%} ({gain.low:.1%} to {gain.high:.1%})",
        "over 0",
        gain.low > 0,
    )
    report(
        "deals with and without",
        f"{trading.overall.agent.deal_rate:.0%}, {plain.overall.agent.deal_rate:.0%}",
    )
    report("over the posted price", f"{ratio(trading.overall):.2f}x")


if __name__ == "__main__":
    one_price()
    desk()
