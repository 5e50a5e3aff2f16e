"""A buyer's desk works through 30 made-up suppliers, under one budget."""

from decimal import Decimal
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import negolog

HERE = Path(__file__).parent
SUPPLIERS = 30


def cents(amount: float) -> Decimal:
    return Decimal(f"{amount:.2f}")


def haggle(
    desk: negolog.Desk, name: str, buyer: negolog.Agent, supplier: negolog.Agent
) -> negolog.Proposal | None:
    """Carry offers between the desk and a supplier, and return their deal.

    Of the options in a reply, each side answers the one that suits it best.
    """
    talk = supplier.conversation("buyer", rounds=6)
    reply = talk.open()
    while reply.act == "propose":
        reply = desk.receive(name, min([reply.offer, *reply.alternatives], key=buyer.value))
        if reply.act != "propose":
            break
        reply = talk.receive(max([reply.offer, *reply.alternatives], key=supplier.value))
        if reply.act == "accept":
            reply = desk.receive(name, "accept", terms=reply.offer)
    return reply.offer if reply.act == "accept" else None


def main() -> None:
    random = Random(0)
    lists = {f"part-{n}": random.uniform(5, 200) for n in range(1, SUPPLIERS + 1)}
    units = {part: random.randrange(50, 500) for part in lists}
    parts = [{"part": p, "units": units[p], "worth": cents(lists[p])} for p in lists]
    budget = cents(0.75 * sum(units[part] * lists[part] for part in lists))
    buyer = negolog.load_agent(HERE / "buyer.lp").with_inputs(parts=parts, budget=budget)
    general, invoiced = negolog.load_agent(HERE / "supplier.lp"), Decimal(0)
    with TemporaryDirectory() as folder:
        desk = negolog.Desk(buyer, Path(folder) / "buyer.db")
        for part, price in lists.items():
            supplier = general.with_inputs(
                list=cents(price),
                cost=cents(price * random.uniform(0.5, 0.75)),
                daily_interest=random.choice(["0.0001", "0.0006"]),
            )
            desk.open(part, {"part": part}, rounds=6)
            if deal := haggle(desk, part, buyer.with_inputs(part=part), supplier):
                invoiced += units[part] * deal["price"]
                terms = f"{deal['price']}, {deal['rebate']}% back, {deal['days']} days"
            print(f"{part}, list {cents(price)}: {terms if deal else 'no deal'}")
        desk.close()
    print(f"Ordered for {invoiced:,}, of a budget of {budget:,}.")


if __name__ == "__main__":
    main()
