"""The desk over HTTP, beside bare conversations in one process.

Four clients each play conversations of ten low offers with one customer of the example, after a
round to warm up. Times are elapsed, and the clients share the machine with the server, so the
server's processor time for a reply is given too. The large store is filled with copies of one open
conversation. Under a stock, the copies are of a deal, or of a standing offer with or without its
hold, and the time is the median of nine replies, which the two stores give in turns. Each reads its
conversation afresh, since on a busy desk the other shares change between its turns. For the
owner's first page, a store has equal numbers of open conversations, referrals and deals, and the
time is the median processor time of 21 visits, in turns.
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
from itertools import pairwise
from pathlib import Path
from statistics import median, quantiles

import psutil
from fastapi.testclient import TestClient

import negolog
from benchmarks.desk import POLICY, each
from benchmarks.measure import report
from negolog.service.access import Access
from negolog.service.api import application
from negolog.service.schema import CONVERSATIONS

CLIENTS, TALKS = 4, 60
OFFERS = [{"price": f"{40 + n}.00", "seats": 600, "term": 24, "pay": "net60"} for n in range(10)]
STOCK = """declare issues: price : integer 1..100, up, limit 50. units : integer 1..100, requested.
declare commitments: stock: :- #sum { N, Who : deal(Who, units, N) } > 1000000."""
INPUTS = POLICY.with_name("inputs.json")


def served(store: Path, workers: int) -> tuple[float, float, float]:
    """Replies a second, the 99th percentile of their times, and the processor time of one."""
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
            moments = [time.perf_counter()]
            for offer in OFFERS:
                post(path, new["token"], {"terms": offer})
                moments.append(time.perf_counter())
            return [end - start for start, end in pairwise(moments)]

        def spent() -> float:
            family = [own := psutil.Process(server.pid), *own.children()]
            return sum(sum(process.cpu_times()[:2]) for process in family)

        try:
            with ThreadPoolExecutor(CLIENTS) as pool:
                list(pool.map(talk, range(-2 * CLIENTS, 0)))
                before = 0.0
                while spent() - before > 0.05:  # It looks for holes when it starts.
                    before = spent()
                    time.sleep(1)
                before, start = spent(), time.perf_counter()
                times = [one for own in pool.map(talk, range(TALKS)) for one in own]
                rate = len(times) / (time.perf_counter() - start)
                return rate, quantiles(times, n=100)[-1], (spent() - before) / len(times)
        finally:
            server.terminate()


def bare(agent: negolog.Agent) -> tuple[float, float]:
    """Replies a second, and the processor time of one."""

    def talk(_: object) -> None:
        each(agent.conversation("acme", rounds=11).receive, OFFERS)

    talk(None)
    before, rate = time.process_time(), len(OFFERS) / each(talk, range(TALKS))
    return rate, (time.process_time() - before) / TALKS / len(OFFERS)


def copy(desk: negolog.Desk, partner: str, times: int) -> None:
    row, names = desk.find(partner=partner)._asdict(), ("id", "partner", "token_hash")
    with desk.store.writing() as connection:
        copies = [row | dict.fromkeys(names, f"{partner} {n}") for n in range(times)]
        copies = [own | {"changed": row["changed"] - n} for n, own in enumerate(copies)]
        connection.execute(CONVERSATIONS.insert(), copies)


def among(agent: negolog.Agent, store: Path, stored: int) -> float:
    desk = negolog.Desk(agent, store)
    desk.open("acme", rounds=11)
    copy(desk, "acme", stored - 1)
    desk.receive("acme", OFFERS[0])
    return each(lambda offer: desk.receive("acme", offer), OFFERS[1:])


def first_pages(agent: negolog.Agent, folder: Path, sizes: tuple[int, int]) -> list[float]:
    """The processor time of the owner's first page, for stores of these sizes."""
    address, clients = f"/owner/{Access(None, 'owner').page_key}/", []
    deal = {"price": "80.00", "seats": 100, "term": 36, "pay": "upfront"}
    offers = {"open": OFFERS[0], "agreed": deal, "referred": deal | {"seats": 40_000}}
    for stored in sizes:
        desk = negolog.Desk(agent, folder / f"page of {stored}.db")
        for status, offer in offers.items():
            desk.open(status)
            desk.receive(status, offer)
            assert desk.find(partner=status).status == status
            copy(desk, status, stored // 3)
        clients.append(TestClient(application(desk, "owner")))

    def visit(client: TestClient) -> float:
        before = time.process_time()
        assert client.get(address).status_code == 200
        return time.process_time() - before

    times = [list(map(visit, clients)) for _ in range(21)]
    return [median(own) for own in zip(*times, strict=True)]


def under_a_stock(folder: Path, sizes: tuple[int, int], price: int, hold: int = 0) -> list[float]:
    """A reply's time among copies of a deal, or of an offer that holds for some minutes."""
    shop, desks = negolog.parse_agent(STOCK, "shop"), []
    for stored in sizes:
        store = folder / f"{stored} at {price} for {hold}.db"
        earlier = negolog.Desk(shop, store, hold_for=timedelta(minutes=hold))
        earlier.open("earlier")
        earlier.receive("earlier", {"price": price, "units": 10})
        copy(earlier, "earlier", stored - 1)
        desks.append(desk := negolog.Desk(shop, store))
        desk.clerk.keep = lambda text, talk: None
        desk.open("acme", rounds=11)
        desk.receive("acme", {"price": 1, "units": 10})
    bids = [{"price": 2 + n, "units": 10} for n in range(9)]
    times = [[each(partial(desk.receive, "acme"), [bid]) for desk in desks] for bid in bids]
    return [median(own) for own in zip(*times, strict=True)]


def main(folder: Path) -> None:
    inputs = json.loads(INPUTS.read_text()) | {"price_list": POLICY.with_name("prices.csv")}
    agent = negolog.load_agent(POLICY).with_inputs(**inputs)
    usual, cost = bare(agent)
    report("bare conversations", f"{usual:.0f} replies a second, of {cost * 1000:.1f} ms each")
    for workers in (1, 2):
        rate, slowest, cost = served(folder / f"{workers}.db", workers)
        figure = f"{rate:.0f} a second, {rate / usual:.2f}x; 99% within {slowest * 1000:.0f} ms"
        figure += f"; {cost * 1000:.1f} ms of processor time each"
        report(f"{workers} worker(s)", figure, "150 and 0.5x", rate >= max(150, usual / 2))
    few, many = first_pages(agent, folder, (100, 100_000))
    figure = f"{many / few:.2f}x, at {many * 1000:.0f} ms"
    report("the owner's first page, of 100,000 over 100", figure, "2x", many <= 2 * few)
    few, many = (among(agent, folder / f"of{n}.db", n) for n in (100, 100_000))
    report("a reply among 100,000 over one among 100", f"{many / few:.2f}x", "2x", many <= 2 * few)
    few, many = under_a_stock(folder, (100, 5000), price=1)
    figure = f"{many / few:.2f}x, at {many * 1000:.1f} ms"
    report("under a stock, among 5,000 idle offers over 100", figure, "2x", many <= 2 * few)
    for what, price in (("deals", 100), ("live holds", 1)):
        few, many = under_a_stock(folder, (100, 1000), price, hold=15)
        figure = f"{many / few:.1f}x, at {many * 1000:.0f} ms"
        report(f"under a stock, among 1,000 {what} over 100", figure, "10x", many <= 10 * few)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
