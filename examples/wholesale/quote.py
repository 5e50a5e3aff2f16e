"""A shop haggles over an order of three lines."""

from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

import negolog

HERE = Path(__file__).parent
ORDER = {"fork": 40, "tyre": 200, "bell": 500}
FIRST_BID = {"fork": Decimal("105.00"), "tyre": Decimal("21.00"), "bell": Decimal("4.50")}

wholesaler = negolog.load_agent(HERE / "policy.lp", "wholesaler").with_inputs(
    catalogue=HERE / "catalogue.csv",
    order=[{"sku": sku, "units": units} for sku, units in ORDER.items()],
)
talk = wholesaler.conversation("shop")
for percent in range(100, 130, 4):
    prices = {sku: round(price * percent / 100, 2) for sku, price in FIRST_BID.items()}
    bid = {"price": prices, "days": 30, "delivery": date.today() + timedelta(21)}
    print("shop:", ", ".join(f"{sku} at {price}" for sku, price in prices.items()))
    reply = talk.receive(bid)
    if reply.act == "refer":  # The manager would have to approve, and does not.
        reply = talk.decline()
    print("wholesaler:", reply)
    if talk.outcome:
        break
print(f"The profit is {wholesaler.value(talk.binding):,.2f}.")
