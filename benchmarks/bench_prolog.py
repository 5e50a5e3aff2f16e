"""The Prolog bridge: the cost of a query beside plain pyswip's, and memory over long runs.

Both sides ask the same goals of the same Prolog in this process, and pyswip's are given as ready
text. Memory is the resident size, compared between the end of a warm-up and the end of the run,
after both garbage collectors have run. It is flat if it grows by less than 5 MB.
`interrupts.py` has the method for Ctrl-C.
"""

import gc
import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import negolog
from benchmarks.measure import report, seconds
from benchmarks.prolog_interrupts import KINDS, interrupt
from negolog.engines.prolog import OUT, Compound, Database, Module, String
from negolog.interop.prolog import shell

EXAMPLES = Path(__file__).parent.parent / "examples"
SELLER, BUYER = (EXAMPLES / "camera" / f"{name}.lp" for name in ("seller", "buyer"))
SYSTEM, USER = Module("system"), Module("user")
FLAT_MEGABYTES = 5


def megabytes() -> float:
    gc.collect()
    SYSTEM.holds("garbage_collect_clauses")
    SYSTEM.holds("garbage_collect_atoms")
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(os.getpid())])) / 1024


def growth(what: str, times: int, step: Callable[[int], object]) -> None:
    for n in range(times // 5):
        step(times + n)
    before = megabytes()
    for n in range(times):
        step(n)
    grown = megabytes() - before
    report(f"{times:,} {what}", f"{grown:+.1f} MB", "flat", grown < FLAT_MEGABYTES)


def compare(what: str, ours: Callable[[], object], goal: str, times: int = 3000) -> None:
    from pyswip import Prolog

    def microseconds(query: Callable[[], object]) -> float:
        return seconds(lambda: [query() for _ in range(times)], repeats=5) / times * 1e6

    bridge, plain = microseconds(ours), microseconds(lambda: list(Prolog.query(goal)))
    figure = f"{bridge:.0f} us, pyswip {plain:.0f} us, ratio {bridge / plain:.2f}"
    report(what, figure, "no slower", bridge <= plain)


def costs() -> None:
    move = Compound("request", "r1", [Compound("needs", "a", "r1"), Compound("has", "b", "r2")])
    compare("no result", lambda: SYSTEM.holds("true"), "true")
    compare("one number", lambda: SYSTEM.first("succ", 1, OUT), "succ(1, X)")
    compare("a nested term", lambda: SYSTEM.first("=", move, OUT), f"X = {move}")
    compare("20 answers", lambda: SYSTEM.all("between", 1, 20, OUT), "between(1, 20, X)", 500)


def memory(folder: Path) -> None:
    tabled = folder / "tabled.pl"
    tabled.write_text(":- table spare/1.\nspare(R) :- has(R).\n")
    strategy = negolog.PrologStrategy(EXAMPLES / "prolog" / "ladder.pl")
    agents = negolog.load_agents(SELLER, BUYER)

    def database(n: int) -> None:
        with Database(Compound("has", f"r{n}_{k}") for k in range(50)) as agent:
            agent.consult(tabled)
            assert len(agent.all("spare", OUT)) == 50

    def agent(_: int) -> None:
        USER.holds("load_agent", "s", str(SELLER))
        assert USER.holds("most_preferred", "s", OUT)
        USER.holds("unload_module", "s")

    def dialogue(_: int) -> None:
        negolog.negotiate(*agents, strategies={"buyer": strategy}, max_moves=2)

    growth("queries", 100_000, lambda n: SYSTEM.first("=", [f"a{n}", String(f"é{n}")], OUT))
    growth("agents' databases, with a file and tables", 1000, database)
    growth("agents loaded from a spec and unloaded", 1000, agent)
    growth("dialogues with a Prolog strategy", 1000, dialogue)


def catalogue(folder: Path, size: int = 3000) -> None:
    spec = folder / "shop.lp"
    spec.write_text(
        f"declare pr: product(1..{size}). high :- sell(_,high). low :- sell(_,low).\n"
        "declare hypotheses: cash. declare goal: high. low. prefer(high,low).\n"
        "declare public: product/1. declare pa:\n"
        + "".join(f"h{n}: sell({n},high). l{n}: sell({n},low) :- cash.\n" for n in range(size))
    )
    USER.holds("load_agent", "shop", str(spec))
    agent = negolog.load_agent(spec)
    ours = seconds(lambda: USER.first("proposal", "shop", OUT))
    python = seconds(lambda: next(agent.proposals()))
    report(f"first proposal among {size:,} products", f"{ours:.2f} s, from Python {python:.2f} s")


def interrupts(tries: int = 500) -> None:
    for kind in KINDS:
        results = interrupt(kind, tries)
        figure = ", ".join(f"{count} {result}" for result, count in results.items())
        report(f"Ctrl-C in {kind}", figure, "all right", results["right"] == tries)


def main() -> None:
    shell.start()
    costs()
    with tempfile.TemporaryDirectory() as folder:
        memory(Path(folder))
        catalogue(Path(folder))
    interrupts()


if __name__ == "__main__":
    main()
