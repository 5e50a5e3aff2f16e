"""Replies and explanations for money, in Cedar queries as `bench_desk` has them.

A reply is the mean over the three replies to a new customer who bids 70%, 74% and 78% of list, and
counts giving the inputs. A quote is the wholesaler's example with a seeded catalogue, and a new
order each time. Under one sum, four decimal issues with weights have a floor on their total, and
the time is that of a new agent's first reply.
"""

import contextlib
import io
import runpy
import time
from decimal import Decimal
from functools import partial
from pathlib import Path
from random import Random

import negolog
from benchmarks import desk
from benchmarks.bench_desk import customers, in_turns
from benchmarks.desk import each
from benchmarks.measure import report

EXAMPLES = Path(__file__).parents[1] / "examples"
SHARES = [Decimal(share) for share in ("0.70", "0.74", "0.78")]


def replies(agent: negolog.Agent, inputs: dict, bids: list[dict]) -> float:
    start, count = time.process_time(), 0
    talk = agent.with_inputs(**inputs).conversation("customer")
    for bid in bids:
        if talk.outcome is None:
            count += 1
            if talk.receive(bid).act == "refer":
                talk.decline()
    return (time.process_time() - start) / count


def on_the_desk(vendor: negolog.Agent, rows: list[dict], random: Random) -> float:
    times = []
    for row in random.choices(rows, k=5):
        offer = desk.offer(random, row)
        bids = [offer | {"price": round(row["list"] * share, 2)} for share in SHARES]
        times.append(replies(vendor, desk.customer(random, row), bids))
    return sum(times) / len(times)


def on_a_quote(wholesaler: negolog.Agent, rows: list[dict], lines: int, random: Random) -> float:
    picked = random.sample(rows, lines)
    order = [{"sku": row["sku"], "units": random.randint(1, 50)} for row in picked]
    rest = {"days": 30, "delivery": "2027-02-01"}
    bids = [
        {"price": {row["sku"]: round(row["list"] * share, 2) for row in picked}, **rest}
        for share in SHARES
    ]
    return replies(wholesaler, {"order": order, "today": "2027-01-04"}, bids)


def under_one_sum(random: Random) -> float:
    issues = [f"i{n} : decimal 0.00..5000.00, up, weight {random.randint(1, 9)}." for n in range(4)]
    rule = f":- #sum {{ V, I : deal(I, V) }} < {random.randint(9000, 15000)}."
    agent = negolog.parse_agent(f"declare issues: {' '.join(issues)} declare rules: {rule}")
    return replies(agent, {}, [{f"i{n}": random.randint(1000, 2000) for n in range(4)}])


def explanation(vendor: negolog.Agent, rows: list[dict], random: Random) -> float:
    cases = customers(random, rows, 50)
    return each(lambda case: vendor.with_inputs(**case[0]).explain(case[1]), cases)


def in_queries() -> None:
    rows = desk.price_list(200)
    cedar, vendor = desk.cedar(rows), desk.vendor(rows)
    wholesaler = negolog.load_agent(EXAMPLES / "wholesale/policy.lp").with_inputs(catalogue=rows)
    times = in_turns(
        query=lambda random: each(cedar, [desk.request(*c) for c in customers(random, rows)]),
        desk=partial(on_the_desk, vendor, rows),
        ten=partial(on_a_quote, wholesaler, rows, 10),
        hundred=partial(on_a_quote, wholesaler, rows, 100),
        sum=under_one_sum,
        why=partial(explanation, vendor, rows),
    )
    for what, name, target in (
        ("a reply on the desk", "desk", 250),
        ("a reply on a quote of 10 lines", "ten", 2500),
        ("a first reply on four decimals under one sum", "sum", 25_000),
        ("a new customer's explanation, without its counter-offer", "why", 10),
    ):
        queries = times[name] / times["query"]
        figure = f"{times[name] * 1000:.2f} ms, {queries:,.0f} queries"
        report(what, figure, f"{target:,}", queries <= target)
    ratio = times["hundred"] / times["ten"]
    report("a reply on 100 lines over 10", f"{ratio:.1f}x", "15x", ratio <= 15)


def suppliers() -> None:
    start = time.perf_counter()
    with contextlib.redirect_stdout(io.StringIO()):
        runpy.run_path(str(EXAMPLES / "suppliers/buy.py"), run_name="__main__")
    seconds = time.perf_counter() - start
    report("the buyer's 30 conversations", f"{seconds:.1f} s", "60 s", seconds <= 60)


if __name__ == "__main__":
    in_queries()
    suppliers()
