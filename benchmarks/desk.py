"""The example's deal desk with price lists of any length, and the same policy in Rego."""

import json
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from datetime import date, timedelta
from decimal import Decimal
from multiprocessing import get_context
from pathlib import Path
from random import Random
from typing import Any

import negolog

POLICY = Path(__file__).parents[1] / "examples/desk/policy.lp"
REGO = """package desk
row := data.prices[input.sku]
total := input.price * input.seats * input.term
off["base"] := 0.05
off["segment"] := 0.05 if input.segment == "enterprise"
off["volume"] := 0.08 if input.seats >= 500
off["term"] := 0.05 if input.term >= 24
off["upfront"] := 0.03 if input.pay == "upfront"
off["charity"] := 0.20 if input.nonprofit
off["quarter"] := 0.04 if { input.today <= "2026-12-31"; input.today >= "2026-12-17" }
allowed := sum([share | some share in off])
broken contains "discount" if input.price < row.list * (1 - allowed)
broken contains "margin" if input.price < row.cost * 1.25
broken contains "minimum" if total < 5000
broken contains "large" if { total > 50000000; not input.cfo_approved }
broken contains "credit" if { input.credit_hold; input.pay != "upfront" }
allow := count(broken) == 0
"""


def price_list(size: int, seed: int = 0) -> list[dict[str, Any]]:
    random = Random(seed)
    cents = [round(500 * 500 ** random.random()) for _ in range(size)]
    return [
        {
            "sku": f"S-{n}",
            "list": Decimal(c) / 100,
            "cost": Decimal(round(c * random.uniform(0.3, 0.75))) / 100,
        }
        for n, c in enumerate(cents)
    ]


def vendor(rows: list[dict[str, Any]], *edit: str) -> negolog.Agent:
    text = POLICY.read_text()
    assert not edit or edit[0] in text
    return negolog.parse_agent(text.replace(*edit) if edit else text).with_inputs(price_list=rows)


def customer(random: Random, row: dict[str, Any]) -> dict[str, Any]:
    today = date(2026, 10, 1) + timedelta(random.randrange(182))
    segment = random.choice(["smb", "enterprise"])
    return {
        "sku": row["sku"],
        "segment": segment,
        "today": str(today),
        "credit_hold": random.random() < 0.2,
    }


def offer(random: Random, row: dict[str, Any]) -> dict[str, Any]:
    return {
        "price": (row["list"] * Decimal(random.uniform(0.6, 1))).quantize(Decimal("0.01")),
        "seats": round(10 * 5000 ** random.random()),
        "term": random.choice([12, 24, 36]),
        "pay": random.choice(["net60", "net30", "upfront"]),
    }


def each(work: Callable[[Any], object], cases: Iterable[Any]) -> float:
    """The mean elapsed seconds of a case. That counts the grounder's process too."""
    cases, start = list(cases), time.perf_counter()
    for case in cases:
        work(case)
    return (time.perf_counter() - start) / len(cases)


def rego_query(rows: list[dict[str, Any]], cases: list[dict[str, Any]]) -> tuple[float, list[bool]]:
    """The time of one query to a compiled bundle, with its input, and each case's answer."""
    with ProcessPoolExecutor(1, get_context("spawn")) as apart:  # Its allocator crashes clingo.
        return apart.submit(_rego_query, rows, cases).result()


def _rego_query(
    rows: list[dict[str, Any]], cases: list[dict[str, Any]]
) -> tuple[float, list[bool]]:
    from regopy import Input, Interpreter

    builder, runner = Interpreter(), Interpreter()
    prices = {row["sku"]: {"list": float(row["list"]), "cost": float(row["cost"])} for row in rows}
    builder.add_data_json(json.dumps({"prices": prices}))
    builder.add_module("desk.rego", REGO)
    bundle, answers = builder.build(None, ["desk/allow"]), []

    def query(case: dict[str, Any]) -> None:
        runner.set_input(Input(case))
        answers.append(runner.query_bundle_entrypoint(bundle, "desk/allow"))

    seconds = each(query, [case | {"price": float(case["price"])} for case in cases])
    return seconds, ["true" in str(answer) for answer in answers]
