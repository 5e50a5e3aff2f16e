"""The example's deal desk with price lists of any length, and the same policy in Cedar."""

import json
import time
from collections.abc import Callable, Iterable
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from random import Random
from typing import Any

import negolog

POLICY = Path(__file__).parents[1] / "examples/desk/policy.lp"
# Cedar has only whole numbers, so money is in cents, discounts in per cent and a date is YYYYMMDD.
CEDAR = """
permit (principal, action, resource);
forbid (principal, action, resource) when {
  context.price * 100 < resource.list * (95
    - (if context.segment == "enterprise" then 5 else 0)
    - (if context.seats >= 500 then 8 else 0)
    - (if context.term >= 24 then 5 else 0)
    - (if context.pay == "upfront" then 3 else 0)
    - (if context.nonprofit then 20 else 0)
    - (if 20261217 <= context.today && context.today <= 20261231 then 4 else 0))
};
forbid (principal, action, resource) when { context.price * 100 < resource.cost * 125 };
forbid (principal, action, resource) when { context.price * context.seats * context.term < 500000 };
forbid (principal, action, resource) when {
  context.price * context.seats * context.term > 5000000000 && !context.cfo_approved
};
forbid (principal, action, resource) when { context.credit_hold && context.pay != "upfront" };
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
    """The mean processor seconds of a case."""
    cases, start = list(cases), time.process_time()
    for case in cases:
        work(case)
    return (time.process_time() - start) / len(cases)


def cedar(rows: list[dict[str, Any]]) -> Callable[[dict[str, Any]], bool]:
    """Whether Cedar allows a request. Its policies and the price list are parsed beforehand."""
    import cedarpy

    products = [
        {
            "uid": {"type": "Product", "id": row["sku"]},
            "attrs": {"list": int(row["list"] * 100), "cost": int(row["cost"] * 100)},
            "parents": [],
        }
        for row in rows
    ]
    policies = cedarpy.PolicySet.from_str(CEDAR)
    entities = cedarpy.Entities.from_json_str(json.dumps(products))
    return lambda request: cedarpy.is_authorized(request, policies, entities).allowed


def request(inputs: dict[str, Any], offer: dict[str, Any]) -> dict[str, Any]:
    """A customer's inputs and an offer, as a request to Cedar."""
    numbers = {"price": int(offer["price"] * 100), "today": int(inputs["today"].replace("-", ""))}
    context = inputs | offer | numbers | {"nonprofit": False, "cfo_approved": False}
    return {
        "principal": {"type": "Customer", "id": "acme"},
        "action": {"type": "Action", "id": "buy"},
        "resource": {"type": "Product", "id": context.pop("sku")},
        "context": context,
    }
