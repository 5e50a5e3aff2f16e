"""Verdicts, preference, explanations and negotiation on catalogues of 300 and 3,000 products.

Loading is measured on a fresh Python process. Its time includes the grounding child, and its memory
is the larger of the two. "Start-up" is the same job on a catalogue of two products. A catalogue
of 30,000 is only loaded and asked for a verdict.
The baselines all run on the program that `negolog compile` prints:

- bare clingo grounds it and finds one answer set that holds the goal, as a whole process;
- enumeration, the paper's method, lists every belief set in clingo before comparing any;
- asprin finds one most preferred answer set under the same tiers and pairs. For "once loaded",
  bare clingo's time is taken off its own.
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
from negolog.protocols.bilateral import Memory, Negotiator
from negolog.protocols.proposals import GoalsSeat
from negolog.protocols.proposals.rules import ProposalRules

SIZES = (300, 3000)
PATIENCE = 60
OFFERS = {
    "acceptable": Proposal("high_pr", "product(p0)"),
    "negotiable": Proposal("low_pr", ["product(p0)", "quality(p0)"]),
    "rejectable": Proposal(["high_pr", "low_pr"]),
}
CLINGO = [sys.executable, "-m", "clingo", "--outf=3", "--warn=none"]
LOAD = "import negolog, sys; agent = negolog.load_agent(sys.argv[1]); "
VERDICT = [sys.executable, "-c", LOAD + "agent.classify(negolog.Proposal('low_pr', 'product(p0)'))"]
PREFERRED = LOAD + "next(agent.most_preferred())"


def best_of(command: list[str], repeats: int = 3) -> Cost:
    return min(filter(None, (process(command) for _ in range(repeats))))


def write(folder: Path, products: int) -> tuple[Path, Path]:
    """The seller's spec and its compiled program."""
    spec, program = folder / f"seller{products}.lp", folder / f"program{products}.lp"
    spec.write_text(catalogue.seller(products))
    knowledge = negolog.load_agent(spec).knowledge
    program.write_text(knowledge.compiled.standalone(knowledge.literals))
    return spec, program


def asprin_preference(spec: Path) -> str:
    """Fewer lies, then less bs, then fewer of the other abducibles, as `prefer` orders them."""
    knowledge = negolog.load_agent(spec).knowledge
    switch, preference = knowledge.abducibles, knowledge.preference
    below = preference.order.below
    ordered = [f"not {switch[worse]} >> not {switch[b]}" for b in below for worse in below[b]]
    return f"""
        #preference(lies,subset) {{ __assumed(L) : __lie(L) }}.
        #preference(bs,subset) {{ __assumed(L) : __bs(L) }}.
        #preference(rest,poset) {{ {"; ".join(ordered)}; not __assumed(L) : __hypothesis(L) }}.
        #preference(all,lexico) {{ 3 :: **lies; 2 :: **bs; 1 :: **rest }}.
        #optimize(all)."""


def against_asprin(spec: Path, program: Path, bare: float, is_largest: bool) -> None:
    (preference := spec.with_name("preference.lp")).write_text(asprin_preference(spec))
    asprin = process([Path(sys.executable).with_name("asprin"), program, preference], PATIENCE)
    if asprin and "OPTIMUM FOUND" not in asprin.output:
        raise RuntimeError("asprin found no optimum")
    theirs, over = (asprin.seconds, "") if asprin else (PATIENCE, "over ")
    whole = best_of([sys.executable, "-c", PREFERRED, spec], 2).seconds
    agent = negolog.load_agent(spec)
    query = seconds(lambda: next(agent.most_preferred()), repeats=1)
    for what, ours, peer in (
        ("whole process", whole, theirs),
        ("once loaded", query, theirs - bare),
    ):
        figure = f"{ours:.2f} s; asprin {over}{peer:.1f} s; {over}{peer / ours:.1f}x faster"
        report(
            f"  most preferred, {what}", figure, "10x", peer >= 10 * ours if is_largest else None
        )


def against_baselines(folder: Path) -> None:
    (goal := folder / "goal.lp").write_text(":- not low_pr.")
    floor = best_of([*VERDICT, write(folder, 2)[0]])
    ours = {}
    for products in SIZES:
        spec, program = write(folder, products)
        ours[products] = cost = best_of([*VERDICT, spec])
        bare = best_of([*CLINGO, program, goal])
        ratio, most = cost.seconds / bare.seconds, 2 if products == SIZES[-1] else 3
        figure = f"{cost.seconds:.2f} s, {cost.megabytes:.0f} MB; bare clingo {bare.seconds:.2f} s"
        report(
            f"{products}: load and verdict", f"{figure}; {ratio:.1f}x", f"{most}x", ratio <= most
        )
        against_asprin(spec, program, bare.seconds, products == SIZES[-1])
    small, large = (ours[products] for products in SIZES)
    for what, field in (("time", 0), ("memory", 1)):
        growth = (large[field] - floor[field]) / (small[field] - floor[field])
        whole = large[field] / small[field]
        figure = f"{growth:.1f}x beyond start-up, {whole:.1f}x in all"
        report(f"ten times the catalogue, {what}", figure, "15x", growth <= 15)
    (huge := folder / "huge.lp").write_text(catalogue.seller(10 * SIZES[-1]))
    cost = best_of([*VERDICT, huge], 2)
    slower, larger = cost.seconds / large.seconds, cost.megabytes / large.megabytes
    figure = f"{cost.seconds:.1f} s, {slower:.1f}x; {cost.megabytes:.0f} MB, {larger:.1f}x"
    report("ten times again, load and verdict", figure, "12x", max(slower, larger) <= 12)
    for products in (4, SIZES[0]):
        listed = process([*CLINGO, "0", write(folder, products)[1]], 5)
        report(
            f"{products}: enumeration",
            f"{listed.seconds:.2f} s" if listed else "unfinished after 5 s",
        )


def in_process(products: int) -> None:
    seller = negolog.parse_agent(catalogue.seller(products), "seller")
    buyer = negolog.parse_agent(catalogue.buyer(products), "buyer")
    seats = {agent.name: GoalsSeat(agent, Memory()) for agent in (seller, buyer)}
    players = {name: Negotiator(seat) for name, seat in seats.items()}
    start = time.process_time()
    dialogue = run(ProposalRules(), players)
    used, moves = time.process_time() - start, len(dialogue.moves)
    solves = sum(seat.supports.solver.numbered.solves for seat in seats.values())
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
