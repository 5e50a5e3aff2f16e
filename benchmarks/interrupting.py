"""Sending real SIGINTs to a process that asks questions, and catches them as a notebook does.

`interrupt` starts this module as that process. It asks the questions of one kind over and over, and
the signal comes at a seeded, uniformly random moment of a round. Then the same objects are asked
everything again. Every other try begins with new objects, so that first uses are interrupted too.
The right answers are those of an undisturbed round on objects of their own.
"""

import select
import signal
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random

import negolog
from negolog import Proposal
from negolog.engines.clingo.grounding import ground
from negolog.engines.clingo.solver import Solver

ROOT = Path(__file__).parent.parent
Questions = list[Callable[[], object]]

PROPOSALS = [
    Proposal("low_pr", [], "student"),
    Proposal("low_pr", [], ["-student", "-senior", "-cash"]),
    Proposal("lowest_pr", [], ["cash", "mail_list"]),
    Proposal("lowest_pr", "productA", "cash"),
    Proposal("low_pr", "productA", "senior"),
    Proposal("low_pr"),
]
TRADER = """
declare issues:
price  : integer 80..120, {0}, weight 5.
lead   : integer 5..25, {0}, weight 2.
colour : {{red = 1, green = 0.5, blue = 0}}, weight 2.
declare rules:
:- deal(colour, red), deal(lead, L), L > 15.
:- deal(price, P), P < 100, not student.
"""
PIGEONS = "{ in(1..7,1..6) }. :- in(P,H), in(Q,H), P < Q. placed(P) :- in(P,_)."


def camera(name: str = "seller") -> negolog.Agent:
    return negolog.load_agent(ROOT / f"examples/camera/{name}.lp")


def load() -> Questions:
    return [lambda offer=offer: camera().classify(offer).kind for offer in PROPOSALS[:2]]


def classify() -> Questions:
    seller = camera()
    return [lambda offer=offer: seller.classify(offer).kind for offer in PROPOSALS]


def explain() -> Questions:
    seller = camera()
    return [lambda offer=offer: str(seller.explain(offer)) for offer in PROPOSALS]


def offers() -> Questions:
    seller = negolog.parse_agent(TRADER.format("up"), "seller")
    offer = {"price": 95, "lead": 10, "colour": "red"}
    return [
        seller.best_offer,
        partial(seller.acceptable, offer),
        partial(seller.acceptable, offer, heard=["student"]),
        lambda: str(seller.explain(offer | {"lead": 20})),
    ]


def aba() -> Questions:
    picnic = negolog.load_framework(ROOT / "examples/aba/picnic.pl")
    return [
        *(partial(picnic.credulous, "picnic", kind) for kind in ("preferred", "stable")),
        *(partial(picnic.skeptical, sentence) for sentence in ("picnic", "day_out")),
        lambda: set(picnic.extensions("complete")),
    ]


def dialogues() -> Questions:
    pair = camera("seller"), camera("buyer")
    traders = [negolog.parse_agent(TRADER.format(way), way) for way in ("up", "down")]
    return [
        lambda: negolog.negotiate(*pair).moves,
        lambda: negolog.bargain(traders, rounds=4).moves,
    ]


def generators() -> Questions:
    seller = camera()
    return [
        lambda: set(seller.belief_sets()),
        lambda: set(seller.most_preferred()),
        lambda: list(islice(seller.proposals(), 5)),
        lambda: list(islice(seller.responses(PROPOSALS[1]), 5)),
    ]


def long_searches() -> Questions:
    """Thousands of conflicts, so that clingo searches in a thread of its own."""
    program = ground([], PIGEONS, path="pigeons")
    solver, placed = Solver(program), [program[f"placed({n})"] for n in range(1, 8)]
    return [
        lambda: Solver(program).satisfiable(placed),
        lambda: len(solver.optimum([[(-on, 1) for on in placed]], watch=placed)),
    ]


KINDS = {
    kind.__name__: kind
    for kind in (load, classify, explain, offers, aba, dialogues, generators, long_searches)
}


def interrupt(kind: str, tries: int, seed: int = 0) -> Counter[str]:
    """How many tries were "right", "wrong", "lost" (no KeyboardInterrupt) and "fatal"."""
    random, results = Random(seed), Counter[str]()
    command = [sys.executable, "-m", "benchmarks.interrupting", kind]
    while results.total() < tries:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, cwd=ROOT, bufsize=0, **pipes) as process:
            try:
                while results.total() < tries:
                    seconds = float(process.stdout.readline())
                    time.sleep(random.uniform(0, seconds))
                    process.send_signal(signal.SIGINT)
                    process.stdin.write(b"sent\n")
                    results[process.stdout.readline().decode().split()[0]] += 1
            except (BrokenPipeError, IndexError, ValueError):
                results["fatal"] += 1
            finally:
                process.kill()
    return results


def _answers(questions: Questions) -> tuple[list[object], float]:
    start = time.perf_counter()
    return [ask() for ask in questions], time.perf_counter() - start


def _endure(questions: Questions, right: list[object], seconds: float) -> str:
    result = "lost"
    try:
        try:
            print(seconds, flush=True)
            while not select.select([sys.stdin], [], [], 0)[0]:
                if _answers(questions)[0] != right:
                    result = "wrong"
        except KeyboardInterrupt:
            result = "right" if result == "lost" else result
        sys.stdin.readline()
        return result if _answers(questions)[0] == right else "wrong"
    except Exception as error:
        print(repr(error), file=sys.stderr)
        return "wrong"


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    prepared = KINDS[sys.argv[1]]
    expected, _ = _answers(prepared())
    asked = prepared()
    durations = _answers(asked)[1], _answers(asked)[1]
    while True:
        asked = prepared()
        for duration in durations:
            print(_endure(asked, expected, duration), flush=True)
