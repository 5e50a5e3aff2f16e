"""Real SIGINTs at seeded, random moments in each kind of Prolog query.

`python -m benchmarks.prolog_interrupts KIND TRIES` repeats a round of questions until a child
process signals it, after a delay that is uniform over two rounds. It catches the interrupt as a
notebook does, and asks the same objects again. A try is right if `KeyboardInterrupt` came, every
round gave the answers of an undisturbed one, and no Prolog module is left over.
"""

import gc
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

import negolog
from negolog.engines.prolog import OUT, Compound, Database, Module, String, library
from negolog.interop.prolog import shell

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
SELLER, BUYER = (EXAMPLES / "camera" / f"{name}.lp" for name in ("seller", "buyer"))
SYSTEM = Module("system")
PATIENCE_SECONDS = 10
SENDER = """
import os, signal, sys, time
for delay in sys.stdin:
    time.sleep(float(delay))
    os.kill(int(sys.argv[1]), signal.SIGINT)
"""

Round = Callable[[], object]


def plain(_: Path) -> Round:
    return lambda: (SYSTEM.first("succ", 1, OUT), SYSTEM.all("between", 1, 20, OUT))


def databases(folder: Path) -> Round:
    """Opening one, loading a file, a tabled search that outlasts a pulse now and then, closing."""
    (file := folder / "paths.pl").write_text(
        ":- table path/2.\npath(X, Y) :- edge(X, Y).\npath(X, Z) :- path(X, Y), edge(Y, Z).\n"
        "paths(N) :- aggregate_all(count, path(_, _), N).\n:- forall(between(1, 99999, _), true)."
    )

    def ask() -> object:
        with Database(Compound("edge", n, (n + 1) % 150) for n in range(150)) as graph:
            graph.consult(file)
            return graph.first("paths", OUT)

    return ask


def agents(_: Path) -> Round:
    """Prolog asks Python, which asks clingo and, to name a belief set, Prolog again."""
    return _goals(
        f"load_agent(s, '{SELLER.as_posix()}')",
        "acceptable(s, [[high_pr], [productA], []]), \\+ acceptable(s, [[low_pr], [], []])",
        "findall(C, proposal(s, [[low_pr], [C], []]), [senior, student, cash])",
        "forall(limit(5, s:model(M)), (M:sale, \\+ M:never))",
    )


def changes(folder: Path) -> Round:
    """Whether or not a change was made, a module's rules, literals and models agree."""
    (file := folder / "m.lp").write_text("d :- b. e :- not b.")
    agree = (
        "(m:clause(b) -> X = [b, d] ; X = [e]), findall(L, entails(m, L), X), "
        "findall(Ls, (m:model(M), findall(L, entails(M, L), Ls)), [X])"
    )
    load = f"use_asp(m, '{file.as_posix()}')"
    return _goals(load, agree, "m:retractall(b), m:e", "m:assert(b), m:d", agree, load)


def strategies(_: Path) -> Round:
    pair = negolog.load_agents(SELLER, BUYER)
    ladder = negolog.PrologStrategy(EXAMPLES / "prolog" / "ladder.pl")
    return lambda: negolog.negotiate(*pair, strategies={"buyer": ladder}).moves


def inquiry(_: Path) -> Round:
    street = negolog.load_agents(EXAMPLES / "inquiry" / "street.lp")
    return lambda: negolog.inquire(street).moves


def reallocation(_: Path) -> Round:
    neighbours = negolog.load_agents(EXAMPLES / "reallocation" / "fallbacks.lp")
    return lambda: negolog.reallocate(neighbours).moves


def plans(_: Path) -> Round:
    """Thread-local facts and tables, which each query must leave empty."""
    question = String(
        "aims_structure([fact(list(1)), fact(list(2)), rule(2, cost(C), [holds(list(C))])], "
        "[template(1, price(P), [holds(cost(P))], actions([]), [], [], P)], [0-price(_)], _, _)"
    )
    (goal,) = SYSTEM.first("term_string", OUT, question)
    return lambda: library("plans").first(goal.name, *goal.args[:3], OUT, OUT)[1]


def _goals(first: str, *others: str) -> Round:
    shell.start()
    shell.run_goal(first)

    def ask() -> None:
        for goal in others:
            assert shell.run_goal(goal), goal

    return ask


KINDS = {
    kind.__name__: kind
    for kind in (plain, databases, agents, changes, strategies, inquiry, reallocation, plans)
}


def interrupt(kind: str, tries: int) -> Counter[str]:
    """How many tries were "right", "wrong", "leaky" or "lost". The rest were "fatal"."""
    command = [sys.executable, "-m", "benchmarks.prolog_interrupts", kind, str(tries)]
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True)
    results = Counter(done.stdout.split())
    return results + Counter(fatal=tries - results.total())


def _modules() -> object:
    gc.collect()
    return SYSTEM.first("statistics", "modules", OUT)


def _endure(ask: Round, right: object, send: Callable[[], object]) -> str:
    deadline, all_right = time.monotonic() + PATIENCE_SECONDS, True
    try:
        send()
        while time.monotonic() < deadline:
            all_right &= ask() == right
        return "lost"
    except KeyboardInterrupt:
        return "right" if all_right and ask() == right else "wrong"


def main(kind: str, tries: int) -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    random, command = Random(0), [sys.executable, "-c", SENDER, str(os.getpid())]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0) as sender,
    ):
        ask = KINDS[kind](Path(folder))
        right, start = ask(), time.perf_counter()
        ask()
        seconds = time.perf_counter() - start
        gc.freeze()  # So that counting modules takes no time.
        modules = _modules()
        for _ in range(tries):
            delay = f"{random.uniform(0, 2 * seconds)}\n".encode()
            result = _endure(ask, right, partial(sender.stdin.write, delay))
            before, modules = modules, _modules()
            print("leaky" if result == "right" and modules != before else result, flush=True)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
