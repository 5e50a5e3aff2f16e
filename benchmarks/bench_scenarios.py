"""Scenarios and hard rules, beside bare clingo and NegMAS.

Rules: the best of 10^12 offers under rules between neighbouring issues, for a loaded agent, against
clingo grounding and solving a hand-written program in this process. Loading is reported apart.

Speed: each side loads a scenario with its own loader and plays one session of 100 rounds, NegMAS
with two `BoulwareTBNegotiator`s. The frontier is timed with loading too.

Strength: in NegMAS's `SAOMechanism`, each contender plays Boulware, Aspiration and MiCRO, with each
profile and as first and second mover. All get the utilities that Genius gives. NegMAS's negotiators
list the offers, so the two of over 100,000 are played only with `--all`, and the one of
10^10 offers never.

The scenarios are not distributed: NEGOLOG_TEST_DATA names the folder that holds `domains/`.
"""

import os
import random
import sys
import time
import warnings
from functools import partial
from itertools import product
from pathlib import Path
from statistics import fmean

import clingo

import negolog
from benchmarks.measure import report, seconds
from tests.offers.chain import Chain

ROUNDS = 100
SMALL = ("anl_domain00", "dog_choosing", "flight_booking", "itex_cypress", "laptop", "son_real")
LARGE = ("energy", "travel")


def bare_clingo(chain: Chain) -> None:
    worths = "".join(
        f"worth(i{i},v{v},{worth})."
        for i, row in enumerate(chain.worths[0])
        for v, worth in enumerate(row)
    )
    control = clingo.Control(["--warn=none"])
    control.add(
        worths
        + chain.rules()
        + "1 { deal(I,V) : worth(I,V,_) } 1 :- worth(I,_,_). #show deal/2."
        + "#minimize { 1000-W,I : deal(I,V), worth(I,V,W) }."
    )
    control.ground([("base", [])])
    control.solve(on_last=lambda model: model.symbols(shown=True))


def rules() -> None:
    chains = [Chain(seed) for seed in range(5)]
    negolog.parse_agent(chains[0].spec(0))
    start = time.process_time()
    agents = [negolog.parse_agent(chain.spec(0)) for chain in chains]
    loading = (time.process_time() - start) / len(chains)
    ours = fmean(seconds(agent.best_offer) for agent in agents)
    bare = fmean(seconds(partial(bare_clingo, chain)) for chain in chains)
    figure = f"{ours * 1e3:.1f} ms, {ours / bare:.2f} times bare clingo's {bare * 1e3:.1f} ms"
    report("best of 10^12 offers", figure, "at most 3 times", ours <= 3 * bare)
    report("loading its rules", f"{loading * 1e3:.0f} ms")
    pair = [agents[0], negolog.parse_agent(chains[0].spec(1), "other")]
    start = time.process_time()
    offers = negolog.bargain(pair, rounds=40).outcome.proposals
    each = (time.process_time() - start) / offers
    report("an offer in 40 rounds", f"{each * 1e3:.1f} ms, {each / bare:.2f} times bare clingo")


def our_session(folder: Path) -> int:
    return negolog.bargain(negolog.load_domain(folder), rounds=ROUNDS).outcome.proposals


def their_session(folder: Path) -> int:
    from negmas import Scenario
    from negmas.sao import BoulwareTBNegotiator, SAOMechanism

    scenario = Scenario.from_genius_folder(folder)
    mechanism = SAOMechanism(outcome_space=scenario.outcome_space, n_steps=ROUNDS)
    for function in scenario.ufuns:
        mechanism.add(BoulwareTBNegotiator(), ufun=function)
    mechanism.run()
    return len(mechanism.trace)


def their_frontier(folder: Path) -> None:
    from negmas import Scenario
    from negmas.preferences.ops import pareto_frontier

    scenario = Scenario.from_genius_folder(folder)
    pareto_frontier(scenario.ufuns, list(scenario.outcome_space.enumerate()))


def speed(domains: Path) -> None:
    for name, target, repeats in (("itex_cypress", 2, 20), ("energy", 20, 2)):
        rates = []
        for session in (our_session, their_session):
            offers = session(domains / "itex_cypress")  # Imports are paid for here.
            best = 0.0
            for _ in range(repeats):
                start = time.process_time()
                offers = session(domains / name)
                best = max(best, offers / (time.process_time() - start))
            rates.append(best)
        ours, theirs = rates
        figure = f"{ours:,.0f} offers a second, {ours / theirs:.1f} times NegMAS's {theirs:,.0f}"
        report(name, figure, f"at least {target} times", ours >= target * theirs)
    energy = domains / "energy"
    ours = seconds(lambda: negolog.pareto_frontier(negolog.load_domain(energy)))
    theirs = seconds(partial(their_frontier, energy), repeats=1)
    figure = f"{ours * 1e3:.1f} ms, {theirs / ours:.0f} times faster than NegMAS's {theirs:.1f} s"
    report("frontier of energy", figure, "at least 50 times", theirs >= 50 * ours)


def strength(domains: Path, names: tuple[str, ...]) -> None:
    import numpy
    from negmas.sao import AspirationNegotiator, BoulwareTBNegotiator, MiCRONegotiator, SAOMechanism

    from negolog.interop.negmas import NegologNegotiator, outcome_space, utility_function

    rivals = {
        "Boulware": BoulwareTBNegotiator,
        "Aspiration": AspirationNegotiator,
        "MiCRO": MiCRONegotiator,
    }
    scores = {name: [] for name in ("adaptive", *rivals)}
    for scenario in names:
        agents = negolog.load_domain(domains / scenario)
        space, functions = outcome_space(agents[0]), [utility_function(a) for a in agents]
        for name, rival, side, first in product(scores, rivals.values(), (0, 1), (True, False)):
            random.seed(0)
            numpy.random.seed(0)
            contender = (
                rivals[name]() if name in rivals else NegologNegotiator(agents[side], strategy=name)
            )
            seats = [(contender, functions[side]), (rival(), functions[1 - side])]
            mechanism = SAOMechanism(outcome_space=space, n_steps=ROUNDS)
            for negotiator, function in seats if first else seats[::-1]:
                mechanism.add(negotiator, ufun=function)
            state = mechanism.run()
            deal = state.agreement and dict(
                zip(agents[0].terms.issues, state.agreement, strict=True)
            )
            ended = min(1.0, state.step / ROUNDS)
            scores[name].append([agents[side].terms.utility(deal, t) for t in (ended, 0.0)])
    for column, what in enumerate(("discounted", "undiscounted")):
        means = {name: fmean(row[column] for row in rows) for name, rows in scores.items()}
        figure = ", ".join(f"{name} {mean:.3f}" for name, mean in means.items())
        met = means["adaptive"] >= max(means.values())
        report(f"mean {what} utility on {len(names)} scenarios", figure, "the best of them", met)


def main() -> None:
    warnings.simplefilter("ignore")
    rules()
    domains = Path(os.environ.get("NEGOLOG_TEST_DATA", ""), "domains")
    if not (domains / "energy").is_dir():
        report("beside NegMAS", "skipped, since NEGOLOG_TEST_DATA does not name the scenarios")
        return
    speed(domains)
    strength(domains, SMALL + LARGE * ("--all" in sys.argv))


if __name__ == "__main__":
    main()
