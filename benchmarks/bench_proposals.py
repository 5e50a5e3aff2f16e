"""Verdicts, preference, explanations and negotiation on catalogues of 300 and 3,000 products.

Each figure comes from a fresh process. negolog's time includes its grounding child, and its memory
is the larger of the two processes, less that of the same job on a catalogue of two products.
The baselines all run on the program that `negolog compile` prints:

- bare clingo grounds it and finds one answer set that holds the goal, as a whole process;
- enumeration, the paper's method, lists every belief set in clingo before comparing any;
- asprin finds one most preferred answer set, under the same pairs as a `poset` preference.
"""

import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import negolog
from benchmarks import catalogue
from benchmarks.measure import Cost, process, report, seconds
from negolog import Proposal
from negolog.dialogue import run
from negolog.logic.abduction.compiling import standalone
from negolog.protocols.proposals import Negotiator
from negolog.protocols.proposals.rules import ProposalRules

SIZES = (300, 3000)
PATIENCE = 60
OFFERS = {
    "acceptable": Proposal("high_pr", "product(p0)"),
    "negotiable": Proposal("low_pr", ["product(p0)", "quality(p0)"]),
    "rejectable": Proposal(["high_pr", "low_pr"]),
}
CLINGO = [sys.executable, "-m", "clingo", "--outf=3", "--warn=none"]
VERDICT = [sys.executable, "-m", "negolog", "classify", "--goal=low_pr", "--assume=product(p0)"]
PREFERRED = "import negolog, sys; next(negolog.load_agent(sys.argv[1]).most_preferred())"


def best_of(command: list[str], repeats: int = 3) -> Cost:
    return min(filter(None, (process(command) for _ in range(repeats))))


def write(folder: Path, products: int) -> tuple[Path, Path]:
    """The seller's spec and its compiled program."""
    spec, program = folder / f"seller{products}.lp", folder / f"program{products}.lp"
    spec.write_text(catalogue.seller(products))
    knowledge = negolog.load_agent(spec).knowledge
    program.write_text(standalone(knowledge.declared, knowledge.literals))
    return spec, program


def asprin_preference(spec: Path) -> str:
    """Fewer abducibles are better, the declared pairs ordering them. Tiers are left out."""
    knowledge = negolog.load_agent(spec).knowledge
    switch, below = knowledge.switches, knowledge.preference.order.below
    ordered = [f"not {switch[w]} >> not {switch[b]}" for b in below for w in below[b]]
    alone = [
        f"not {on}" for name, on in switch.items() if not knowledge.preference.is_mentioned(name)
    ]
    return f"#preference(p,poset) {{ {'; '.join(ordered + alone)} }}. #optimize(p)."


def against_baselines(folder: Path) -> None:
    (goal := folder / "goal.lp").write_text(":- not low_pr.")
    floor = best_of([*VERDICT, write(folder, 2)[0]])
    ours = {}
    for products in SIZES:
        spec, program = write(folder, products)
        ours[products] = cost = best_of([*VERDICT, spec])
        bare = best_of([*CLINGO, program, goal])
        ratio = cost.seconds / bare.seconds
        figure = f"{cost.seconds:.2f} s, {cost.megabytes:.0f} MB; bare clingo {bare.seconds:.2f} s"
        report(f"{products}: load and verdict", f"{figure}; {ratio:.1f}x", "3x", ratio <= 3)

        first = best_of([sys.executable, "-c", PREFERRED, spec], 2).seconds
        (preference := folder / "preference.lp").write_text(asprin_preference(spec))
        asprin = process([Path(sys.executable).with_name("asprin"), program, preference], PATIENCE)
        ratio = (asprin.seconds if asprin else PATIENCE) / first
        theirs = f"{asprin.seconds:.1f} s; " if asprin else f"unfinished after {PATIENCE} s; over "
        report(
            f"{products}: a most preferred belief set",
            f"{first:.2f} s; asprin {theirs}{ratio:.1f}x faster",
            "10x",
            ratio >= 10 if products == SIZES[-1] else None,
        )
    small, large = (ours[products] for products in SIZES)
    for what, field in (("time", 0), ("memory", 1)):
        growth = (large[field] - floor[field]) / (small[field] - floor[field])
        whole = large[field] / small[field]
        figure = f"{growth:.1f}x beyond start-up, {whole:.1f}x in all"
        report(f"ten times the catalogue, {what}", figure, "15x", growth <= 15)
    for products in (4, SIZES[0]):
        listed = process([*CLINGO, "0", write(folder, products)[1]], 5)
        report(
            f"{products}: enumeration",
            f"{listed.seconds:.2f} s" if listed else "unfinished after 5 s",
        )


def in_process(products: int) -> None:
    seller = negolog.parse_agent(catalogue.seller(products), "seller")
    buyer = negolog.parse_agent(catalogue.buyer(products), "buyer")
    players = {"seller": Negotiator(seller, "buyer"), "buyer": Negotiator(buyer, "seller")}
    start = time.process_time()
    dialogue = run(ProposalRules(), players)
    used, moves = time.process_time() - start, len(dialogue.moves)
    solves = sum(player.seat.mind.solver.solves for player in players.values())
    figure = f"{dialogue.outcome.status} in {moves} moves and {used:.2f} s, "
    figure += f"{solves / moves:.0f} solves a move"
    report(f"{products}: negotiation", figure)
    if products == SIZES[-1]:
        seller.explain(OFFERS["negotiable"])  # The one further grounding.
        for kind, offer in OFFERS.items():
            verdict = seconds(partial(seller.classify, offer), 5)
            ratio = seconds(partial(seller.explain, offer)) / verdict
            figure = f"{ratio:.1f} verdicts of {1000 * verdict:.0f} ms"
            report(f"{products}: explanation, {kind}", figure, "20", ratio <= 20)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        against_baselines(Path(scratch))
    for size in SIZES:
        in_process(size)
