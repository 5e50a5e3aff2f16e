"""The desk over HTTP, beside bare conversations in one process.

Four clients each play conversations of ten low offers with one customer of the example, after a
round to warm up. Times are elapsed, and the clients share the machine with the server. The large
store is filled with copies of one open conversation. Under a stock, the copies are of a deal, or of
an offer that still stands and whose hold has ended, and the time is the median of nine replies,
which the two stores give in turns.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from statistics import median, quantiles

import negolog
from benchmarks.desk import POLICY, each
from benchmarks.measure import report
from negolog.service.schema import CONVERSATIONS

CLIENTS, TALKS = 4, 12
OFFERS = [{"price": f"{40 + n}.00", "seats": 600, "term": 24, "pay": "net60"} for n in range(10)]
STOCK = """declare issues: price : integer 1..100, up, limit 50. units : integer 1..100, requested.
declare commitments: stock: :- #sum { N, Who : deal(Who, units, N) } > 1000000."""
INPUTS = POLICY.with_name("inputs.json")


def served(store: Path, workers: int) -> tuple[float, float]:
    """Replies a second, and the 99th percentile of their times."""
    command = [Path(sys.executable).with_name("negolog"), "serve", POLICY, "--inputs", INPUTS]
    command += ["--store", store, "--port", "0", "--workers", str(workers)]
    env = os.environ | {"NEGOLOG_TOKEN": "owner"}
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as server:
        address = re.search(r"http://([\d.:]+)", server.stdout.readline())[1]

        def post(path: str, token: str, body: dict) -> dict:
            headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
            (client := HTTPConnection(address)).request("POST", path, json.dumps(body), headers)
            answer = client.getresponse()
            assert answer.status == 200
            return json.load(answer)

        def talk(number: int) -> list[float]:
            new = post("/conversations", "owner", {"partner": f"p{number}", "rounds": 11})
            path = f"/conversations/{new['id']}/messages"
            return [each(lambda o: post(path, new["token"], {"terms": o}), [o]) for o in OFFERS]

        try:
            with ThreadPoolExecutor(CLIENTS) as pool:
                list(pool.map(talk, range(-CLIENTS, 0)))
                start = time.perf_counter()
                times = [one for own in pool.map(talk, range(TALKS)) for one in own]
                return len(times) / (time.perf_counter() - start), quantiles(times, n=100)[-1]
        finally:
            server.terminate()


def bare(agent: negolog.Agent) -> float:
    def talk(_: object) -> None:
        each(agent.conversation("acme", rounds=11).receive, OFFERS)

    talk(None)
    return len(OFFERS) / each(talk, range(4))


def copy(desk: negolog.Desk, partner: str, times: int) -> None:
    row, names = desk.find(partner=partner)._asdict(), ("id", "partner", "token_hash")
    with desk.store.writing() as connection:
        copies = [row | dict.fromkeys(names, f"p{n}") for n in range(times)]
        connection.execute(CONVERSATIONS.insert(), copies)


def among(agent: negolog.Agent, store: Path, stored: int) -> float:
    desk = negolog.Desk(agent, store)
    desk.open("acme", rounds=11)
    copy(desk, "acme", stored - 1)
    desk.receive("acme", OFFERS[0])
    return each(lambda offer: desk.receive("acme", offer), OFFERS[1:])


def under_a_stock(folder: Path, sizes: tuple[int, int], price: int) -> list[float]:
    """A reply's time among copies of a conversation that ended in a deal, or in an idle offer."""
    shop, desks = negolog.parse_agent(STOCK, "shop"), []
    for stored in sizes:
        store = folder / f"{stored} at {price}.db"
        earlier = negolog.Desk(shop, store, hold_for=timedelta(0))
        earlier.open("earlier")
        earlier.receive("earlier", {"price": price, "units": 10})
        copy(earlier, "earlier", stored - 1)
        desks.append(desk := negolog.Desk(shop, store))
        desk.open("acme", rounds=11)
        desk.receive("acme", {"price": 1, "units": 10})
    bids = [{"price": 2 + n, "units": 10} for n in range(9)]
    times = [[each(partial(desk.receive, "acme"), [bid]) for desk in desks] for bid in bids]
    return [median(own) for own in zip(*times, strict=True)]


def main(folder: Path) -> None:
    inputs = json.loads(INPUTS.read_text()) | {"price_list": POLICY.with_name("prices.csv")}
    agent = negolog.load_agent(POLICY).with_inputs(**inputs)
    report("bare conversations", f"{(usual := bare(agent)):.0f} replies a second")
    for workers in (1, 2):
        rate, slowest = served(folder / f"{workers}.db", workers)
        figure = f"{rate:.0f} a second, {rate / usual:.2f}x; 99% within {slowest * 1000:.0f} ms"
        report(f"{workers} worker(s)", figure, "0.5x", rate >= usual / 2)
    few, many = (among(agent, folder / f"of{n}.db", n) for n in (100, 100_000))
    report("a reply among 100,000 over one among 100", f"{many / few:.2f}x", "2x", many <= 2 * few)
    few, many = under_a_stock(folder, (100, 5000), price=1)
    figure = f"{many / few:.2f}x, at {many * 1000:.1f} ms"
    report("under a stock, among 5,000 idle offers over 100", figure, "2x", many <= 2 * few)
    few, many = under_a_stock(folder, (100, 1000), price=100)
    figure = f"{many / few:.1f}x, at {many * 1000:.0f} ms"
    report("under a stock, among 1,000 deals over 100", figure, "10x", many <= 10 * few)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
