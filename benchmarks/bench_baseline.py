"""Proofs and searches, beside another checkout of negolog that has a `.venv` of its own.

NEGOLOG_BASELINE names its folder. The two take turns for three rounds, each in a new process. A job
runs once on other data, to pay for imports, and is then timed from a new agent, with the processor
time of any grounder. The least of the rounds counts.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import psutil

import negolog
from benchmarks import desk
from benchmarks.bench_desk import pair
from benchmarks.measure import report
from tests.offers.chain import Chain

ROUNDS = 3


def used() -> float:
    children = (child.cpu_times() for child in psutil.Process().children(recursive=True))
    return time.process_time() + sum(times.user + times.system for times in children)


def proof(ask: Callable, size: int, seed: int) -> Callable[[], object]:
    rows = desk.price_list(size, seed)
    return lambda: ask(desk.vendor(rows))


def difference(old: str, new: str, seed: int) -> Callable[[], object]:
    rows = desk.price_list(200, seed)
    return lambda: negolog.diff(desk.vendor(rows), desk.vendor(rows, old, new))


def best_offers(seed: int) -> Callable[[], object]:
    specs = [Chain(20 * seed + n).spec(0) for n in range(20)]
    return lambda: [negolog.parse_agent(spec).best_offer() for spec in specs]


def best_offers_again(seed: int) -> Callable[[], object]:
    agents = [negolog.parse_agent(Chain(20 * seed + n).spec(0)) for n in range(20)]
    for agent in agents:
        agent.best_offer()
    return lambda: [agent.best_offer() for agent in agents]


def bargain(rules: str, seed: int) -> Callable[[], object]:
    return lambda: negolog.bargain(pair(60 if seed else 5, rules), rounds=20)


JOBS = {
    "four properties, 200 rows": partial(proof, negolog.prove, 200),
    "four properties, 2,000 rows": partial(proof, negolog.prove, 2000),
    "the lowest price": partial(proof, partial(negolog.extreme, lowest="price"), 200),
    "the highest share off": partial(proof, partial(negolog.extreme, highest="share_off"), 200),
    "a diff that finds a deal": partial(difference, "N >= 500.", "N > 500."),
    "a diff that finds none": partial(difference, "P < C * 1.25", "P * 4 < C * 5"),
    "the best of 10^12 offers, for 20 new agents": best_offers,
    "the same, asked again": best_offers_again,
    "a bargain of 60 issues, single values forbidden": partial(bargain, "single"),
    "a bargain of 60 issues, pairs forbidden": partial(bargain, "pairs"),
}


def timed() -> dict[str, float]:
    times = {}
    for name, job in JOBS.items():
        if "2,000" not in name:
            job(0)()
        work = job(1)
        start = used()
        work()
        times[name] = used() - start
    return times


def timed_in(checkout: Path, python: Path) -> dict[str, float]:
    """This file's jobs, on the package, the desk and the agents of a checkout."""
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    return json.loads(subprocess.check_output([python, __file__, "--time"], env=environment))


def main() -> None:
    if not (folder := os.environ.get("NEGOLOG_BASELINE")):
        report("beside another checkout", "skipped, since NEGOLOG_BASELINE does not name one")
        return
    ours, theirs = [], []
    for _ in range(ROUNDS):
        ours.append(timed_in(Path(__file__).parents[1], Path(sys.executable)))
        theirs.append(timed_in(Path(folder), Path(folder, ".venv/bin/python")))
    for name in JOBS:
        now, before = (min(times[name] for times in side) for side in (ours, theirs))
        report(name, f"{now:.3f} s, {now / before:.2f}x of {before:.3f} s", "1x", now <= before)


if __name__ == "__main__":
    if "--time" in sys.argv:
        print(json.dumps(timed()))
    else:
        main()
