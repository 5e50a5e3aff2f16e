"""Fill a store with made-up customers at every stage, for `make desk`: python demo.py [STORE]"""

import json
import sys
from pathlib import Path

import negolog

HERE = Path(__file__).parent


def bid(price: str, seats: int, term: int, pay: str) -> dict:
    return {"price": price, "seats": seats, "term": term, "pay": pay}


def fill(desk: negolog.Desk) -> None:
    desk.open("Alder Logistics", {"sku": "ledger", "segment": "enterprise"})
    desk.receive("Alder Logistics", bid("120.00", 250, 24, "net60"))
    offer = desk.receive("Alder Logistics", bid("128.00", 250, 36, "net30")).offer
    if desk.record("Alder Logistics") is None:
        desk.receive("Alder Logistics", "accept", terms=offer)

    desk.open("Birch Dental", {"sku": "chat"})
    desk.receive("Birch Dental", bid("6.00", 15, 12, "net30"))
    desk.receive("Birch Dental", "quit")

    desk.open("Cedar Foundation", {"sku": "wiki"})
    claim = negolog.Proposal(conditions=["nonprofit"], terms=bid("16.00", 120, 24, "net30"))
    desk.receive("Cedar Foundation", claim)

    desk.open("Dogwood Retail", {"sku": "crm"})
    desk.receive("Dogwood Retail", bid("62.00", 80, 12, "net60"))
    desk.pause("Dogwood Retail", by="Credit control")

    desk.open("Elm National Bank", {"sku": "crm", "segment": "enterprise"})
    desk.receive("Elm National Bank", bid("80.00", 20_000, 36, "upfront"))


if __name__ == "__main__":
    inputs = json.loads((HERE / "inputs.json").read_text()) | {"price_list": HERE / "prices.csv"}
    desk = negolog.Desk(negolog.load_agent(HERE / "policy.lp").with_inputs(**inputs), *sys.argv[1:])
    if not desk.conversations().entries:
        fill(desk)
    for entry in desk.conversations().entries[:5]:
        print(f"{entry.partner}: {entry.status}")
