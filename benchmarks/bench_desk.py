"""Exact rules on the deal desk, beside Cedar, and how searches grow with their rules.

A time is the mean over seeded random customers and offers, of which about a quarter are legal. What
is compared takes turns for nine rounds, each with cases of its own, and the median round counts. A
*query* is one call of `cedarpy.is_authorized` on the same policy, with the policy and the price
list parsed and the request built beforehand. Both engines must give the same answers.

In the joined desk, a product's cost is in a second table, under a key that the first gives. The
explained offer breaks one rule in ten, each on an issue of its own or on a pair of them.
"""

import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from random import Random
from statistics import median

import negolog
from benchmarks import desk
from benchmarks.desk import each
from benchmarks.measure import report

SEED, ROUNDS, CASES = 2027, 9, 200
Timer = Callable[[Random], float]


def in_turns(**timers: Timer) -> dict[str, float]:
    """The median of each timer. All get the same seed in a round, and the first round warms up."""
    times = defaultdict(list)
    for turn in range(ROUNDS + 1):
        for name, timer in timers.items():
            times[name].append(timer(Random(SEED + turn)))
    return {name: median(own[1:]) for name, own in times.items()}


def customers(random: Random, rows: list[dict], size: int = CASES) -> list[tuple[dict, dict]]:
    picked = random.choices(rows, k=size)
    return [(desk.customer(random, row), desk.offer(random, row)) for row in picked]


def verdict(vendor: negolog.Agent, rows: list[dict], random: Random) -> float:
    """A new offer from a customer whom the agent has judged before."""
    cases = []
    for row in random.choices(rows, k=10):
        agent = vendor.with_inputs(**desk.customer(random, row))
        agent.classify(desk.offer(random, row) | {"price": "0.01"})
        cases += [(agent, desk.offer(random, row)) for _ in range(CASES // 10)]
    return each(lambda case: case[0].classify(case[1]), cases)


def new_customer(vendor: negolog.Agent, rows: list[dict], random: Random) -> float:
    cases = customers(random, rows)
    return each(lambda case: vendor.with_inputs(**case[0]).classify(case[1]), cases)


def explanation(vendor: negolog.Agent, rows: list[dict], random: Random) -> float:
    asked = [(vendor.with_inputs(**inputs), offer) for inputs, offer in customers(random, rows, 10)]
    illegal = [(agent, offer) for agent, offer in asked if not agent.acceptable(offer)]
    return each(lambda case: str(case[0].explain(case[1])), illegal)


def against_cedar() -> None:
    rows = desk.price_list(200)
    cedar, vendor = desk.cedar(rows), desk.vendor(rows)
    for inputs, offer in customers(Random(SEED), rows, 1000):
        ours = vendor.with_inputs(**inputs).acceptable(offer)
        assert ours == cedar(desk.request(inputs, offer)), "the two engines disagree"

    def query(random: Random) -> float:
        return each(cedar, [desk.request(*case) for case in customers(random, rows)])

    wide = desk.vendor(rows, "1..50000,", "1..50000000000,")
    for what, timer, target in (
        ("a verdict", verdict, 1),
        ("a new customer and a verdict", new_customer, 3),
        ("an explanation and its counter-offer", explanation, None),
    ):
        times = in_turns(
            query=query, ours=partial(timer, vendor, rows), wide=partial(timer, wide, rows)
        )
        ours, queries = times["ours"], times["ours"] / times["query"]
        figure = f"{ours * 1e6:,.0f} µs, {queries:.1f} queries of {times['query'] * 1e6:.0f} µs"
        report(what, figure, str(target), queries <= target if target else None)
        report("  with a range a million times wider", f"{times['wide'] / ours:.2f}x")


def joined_vendor(rows: list[dict]) -> negolog.Agent:
    text = desk.POLICY.read_text()
    for old, new in (
        ("cost : decimal).", "part : text).\nparts(part : text, cost : decimal)."),
        ("price_list(S, _, C).", "price_list(S, _, K), parts(K, C)."),
    ):
        assert old in text
        text = text.replace(old, new)
    return negolog.parse_agent(text).with_inputs(
        price_list=[row | {"part": f"P-{n}"} for n, row in enumerate(rows)],
        parts=[{"part": f"P-{n}", "cost": row["cost"]} for n, row in enumerate(rows)],
    )


def tables() -> None:
    few, many = desk.price_list(200), desk.price_list(20_000)
    for what, vendor in (("one table", desk.vendor), ("joined tables", joined_vendor)):
        times = in_turns(
            few=partial(new_customer, vendor(few), few),
            many=partial(new_customer, vendor(many), many),
        )
        ratio = times["many"] / times["few"]
        report(f"a customer, {what}, 20,000 rows over 200", f"{ratio:.2f}x", "2x", ratio <= 2)


def explaining(rules: int, random: Random) -> float:
    """The first explanation, in words, by a new agent with this many rules over ten issues."""
    lines = ["declare issues:", *(f"i{n} : integer 0..1000, up." for n in range(10))]
    lines.append("declare rules:")
    for n in range(rules):
        first, second = random.sample(range(10), 2)
        floor = random.randrange(501, 900) if n % 10 == 0 else random.randrange(500)
        if n // 10 % 2:
            lines.append(f"r{n}: :- deal(i{first},X), deal(i{second},Y), X + Y < {2 * floor}.")
        else:
            lines.append(f"r{n}: :- deal(i{first},X), X < {floor}.")
    agent = negolog.parse_agent("\n".join(lines))
    return each(lambda offer: str(agent.explain(offer)), [{f"i{n}": 500 for n in range(10)}])


def explanations() -> None:
    times = in_turns(few=partial(explaining, 50), many=partial(explaining, 500))
    ratio = times["many"] / times["few"]
    figure = f"{times['many'] * 1000:.0f} ms, {ratio:.1f}x"
    report("an explanation, 500 rules over 50", figure, "about 10x", ratio <= 12)


def pair(issues: int, rules: str) -> list[negolog.Agent]:
    """Two agents with random worths for issues of ten values, and one rule for each issue."""
    agents = []
    for name in ("a", "b"):
        random = Random(f"{SEED} {issues} {name}")
        lines = ["declare issues:"]
        for n in range(issues):
            worths = ", ".join(f"v{v} = {random.random():.2f}" for v in range(10))
            lines.append(f"i{n} : {{{worths}}}, weight {random.randint(1, 9)}.")
        lines.append("declare rules:")
        for n in range(issues):
            atoms = [n, (n + random.randrange(1, issues)) % issues][: 1 + (rules == "pairs")]
            lines.append(
                ":- " + ", ".join(f"deal(i{i},v{random.randrange(10)})" for i in atoms) + "."
            )
        agents.append(negolog.parse_agent("\n".join(lines), name))
    return agents


def growth() -> None:
    for rules, (few, many) in (("single", (20, 60)), ("pairs", (20, 60)), ("pairs", (30, 45))):
        small, large = (
            each(lambda both: negolog.bargain(both, rounds=20), [pair(n, rules)])
            for n in (few, many)
        )
        report(
            f"a bargain, {rules} forbidden, {many} issues over {few}",
            f"{large:.2f} s, {large / small:.1f}x",
        )
    report(
        "the frontier of 15 issues", f"{each(negolog.pareto_frontier, [pair(15, 'pairs')]):.2f} s"
    )
    for partners in (4, 12, 40):
        budget = f"declare commitments: :- #sum {{ F,W : deal(W,fee,F) }} > {partners * 55}."
        fee = "declare issues: fee : integer 0..100, "
        group = [negolog.parse_agent(f"{fee} down. {budget}", "buyer")]
        group += [negolog.parse_agent(f"{fee} up, limit 30.", f"s{n}") for n in range(partners)]
        start = time.process_time()
        moves = negolog.convene(group, chair=None).moves
        seconds = time.process_time() - start
        report(
            f"one budget over {partners} partners",
            f"{seconds:.2f} s, {seconds / len(moves) * 1000:.2f} ms a move",
        )


if __name__ == "__main__":
    against_cedar()
    tables()
    explanations()
    growth()
