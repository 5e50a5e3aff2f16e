"""Replies on the deal desk, in queries of the same policy in Cedar.

Each of 20 seeded customers, new to the agent, makes 20 offers that rise from 30% of the list price
and stay illegal. Times are means, and Cedar is timed again after each customer.
"""

import time
from decimal import Decimal
from random import Random
from statistics import fmean

from benchmarks import desk
from benchmarks.measure import report

SEED, CUSTOMERS, ROUNDS = 2028, 20, 20


def main() -> None:
    rows, random = desk.price_list(200), Random(SEED)
    requests = [desk.request(desk.customer(random, row), desk.offer(random, row)) for row in rows]
    cedar, vendor = desk.cedar(rows), desk.vendor(rows)
    replies, resumptions, queries = [], [], []
    for row in random.sample(rows, CUSTOMERS + 1):
        agent, offer = vendor.with_inputs(**desk.customer(random, row)), desk.offer(random, row)
        talk, times = agent.conversation("acme", rounds=ROUNDS + 1), []
        for step in range(ROUNDS):
            price = (row["list"] * (30 + step) / 100).quantize(Decimal("0.01"))
            start = time.process_time()
            talk.receive(offer | {"price": price})
            times.append(time.process_time() - start)
        replies.append(times)
        queries.append(desk.each(cedar, requests))
        resumptions.append(desk.each(agent.resume, [talk.dumps()]))
    by_round = [fmean(times) for times in zip(*replies[1:], strict=True)]  # One customer warms up.
    mean, resuming, query = fmean(by_round), fmean(resumptions[1:]), fmean(queries[1:])
    report("a reply", f"{mean * 1000:.1f} ms, {mean / query:.0f} queries")
    report("the first reply", f"{by_round[0] / query:.0f} queries")
    late = by_round[-1] / by_round[1]
    report("the twentieth over the second", f"{late:.2f}x", "1", late <= 1)
    report("resuming, over a reply", f"{resuming / mean:.2f}x", "1", resuming <= mean)


if __name__ == "__main__":
    main()
