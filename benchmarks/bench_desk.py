"""Exact rules on the deal desk, beside a Rego engine, and how searches grow with their rules.

Times are means over seeded random customers and offers, of which about a quarter are legal. A
customer is new to the agent each time. Ratios are to one query of the same policy in Rego.
"""

import time
from random import Random

import negolog
from benchmarks import desk
from benchmarks.desk import each
from benchmarks.measure import report

SEED = 2027


def costs(rows: list[dict], *edit: str) -> tuple[float, float, float]:
    """A verdict, a new customer with a verdict, and an explanation of an illegal offer."""
    random, vendor = Random(SEED), desk.vendor(rows, *edit)
    picked = [random.choice(rows) for _ in range(101)]
    cases = [(desk.customer(random, row), desk.offer(random, row)) for row in picked]
    ours = vendor.with_inputs(**cases[0][0])
    ours.explain(cases[0][1] | {"price": 1})  # Imports, and the first grounding.
    verdict = each(ours.classify, [desk.offer(random, picked[0]) for _ in range(2000)])
    new = each(lambda case: vendor.with_inputs(**case[0]).classify(case[1]), cases[1:])
    asked = [(vendor.with_inputs(**inputs), offer) for inputs, offer in cases[1:]]
    illegal = [(agent, offer) for agent, offer in asked if not agent.acceptable(offer)]
    return verdict, new, each(lambda case: case[0].explain(case[1]), illegal)


def against_rego() -> None:
    rows, random = desk.price_list(200), Random(SEED)
    cases = [(desk.customer(random, row), desk.offer(random, row)) for row in rows]
    query, answers = desk.rego_query(rows, [inputs | offer for inputs, offer in cases] * 5)
    vendor = desk.vendor(rows)
    ours = [vendor.with_inputs(**inputs).acceptable(offer) for inputs, offer in cases]
    assert ours == answers[: len(ours)], "the two engines disagree"
    report("a Rego query", f"{query * 1000:.2f} ms")
    names = ("a verdict", "a new customer and a verdict", "an explanation and its counter-offer")
    usual = costs(rows)
    for name, seconds, target in zip(names, usual, (1, 40, 400), strict=True):
        figure = f"{seconds * 1000:.2f} ms, {seconds / query:.1f} queries"
        report(name, figure, str(target), seconds <= target * query)
    growth = costs(desk.price_list(20_000))[1] / usual[1]
    report("a customer, 20,000 rows over 200", f"{growth:.2f}x", "2x", growth <= 2)
    wide = costs(rows, "1..50000,", "1..50000000000,")
    report(
        "a range a million times wider",
        ", ".join(f"{a / b:.2f}x" for a, b in zip(wide, usual, strict=True)),
    )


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
        start = time.perf_counter()
        moves = negolog.convene(group, chair=None).moves
        seconds = time.perf_counter() - start
        report(
            f"one budget over {partners} partners",
            f"{seconds:.2f} s, {seconds / len(moves) * 1000:.2f} ms a move",
        )


if __name__ == "__main__":
    against_rego()
    growth()
