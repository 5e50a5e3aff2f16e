"""The default strategy against ports of competition winners, in a round robin of 100 steps.

Every two players meet on every scenario, once on each side, with the second profile opening in the
return game. Utilities are undiscounted. The scenarios are the bilateral linear ones that
NEGOLOG_TEST_DATA names, and generated ones from the seed that is given, by default one that the
strategy was not tuned on. The ports' clocks are made to reach 0.9999, or their last rules never
fire.
"""

import os
import random
import sys
import warnings
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import permutations
from pathlib import Path
from statistics import fmean

import negolog
from benchmarks.measure import report

STEPS, GENERATED, SEED = 100, 4, 9100
GIVEN = ("anl_domain00", "dog_choosing", "flight_booking", "itex_cypress", "laptop")
FIELD = (
    "Atlas3Agent",
    "LuckyAgent2022",
    "BoulwareAgent",
    "NiceTitForTat",
    "CUHKAgent",
    "HardHeaded",
    "MICROAgent",
)
OURS = "discreet"


def scenario(key: str | int) -> list[negolog.Agent]:
    if isinstance(key, str):
        agents = negolog.load_domain(key)
        return [replace(agent, profile=replace(agent.profile, discount=1.0)) for agent in agents]
    draw = random.Random(key)
    sizes, agents = [draw.randint(3, 6) for _ in range(draw.randint(3, 5))], []
    for name in ("a", "b"):
        lines = ["declare issues:"]
        for n, size in enumerate(sizes):
            worths = [draw.random() for _ in range(size)]
            table = ", ".join(f"v{v} = {w / max(worths):.2f}" for v, w in enumerate(worths))
            lines.append(f"i{n} : {{{table}}}, weight {draw.randint(1, 9)}.")
        agents.append(negolog.parse_agent("\n".join(lines), name))
    return agents


def game(key: str | int, names: tuple[str, str]) -> list[float]:
    import negmas_negolog
    import numpy
    from negmas.sao import SAOMechanism

    from negolog.interop.negmas import NegologNegotiator, outcome_space, utility_function

    warnings.simplefilter("ignore")
    random.seed(0)
    numpy.random.seed(0)
    agents = scenario(key)
    mechanism = SAOMechanism(outcome_space=outcome_space(agents[0]), n_steps=STEPS)
    seats = list(zip(names, agents, strict=True))
    for name, agent in seats if names[0] < names[1] else seats[::-1]:
        if name in FIELD:
            clock = {"_get_relative_time": lambda _, state: min(0.9999, state.step / (STEPS - 1))}
            player = type(name, (getattr(negmas_negolog, name),), clock)()
        else:
            player = NegologNegotiator(agent, strategy=name)
        mechanism.add(player, ufun=utility_function(agent))
    agreement = mechanism.run().agreement
    deal = agreement and dict(zip(agents[0].terms.issues, agreement, strict=True))
    return [agent.terms.utility(deal) for agent in agents]


def main(seed: int) -> None:
    domains = Path(os.environ.get("NEGOLOG_TEST_DATA", ""), "domains")
    keys = [str(domains / name) for name in GIVEN if (domains / name).is_dir() and seed == SEED]
    games = [
        (key, pair)
        for key in [*keys, *range(seed, seed + GENERATED)]
        for pair in permutations((OURS, *FIELD), 2)
    ]
    scores, margins = defaultdict(list), []
    with ProcessPoolExecutor() as pool:
        for (_, pair), worths in zip(games, pool.map(game, *zip(*games, strict=True)), strict=True):
            for name, own, other in zip(pair, worths, worths[::-1], strict=True):
                scores[name].append(own)
                margins += [own - other] * (name == OURS)
    means = sorted(((fmean(own), name) for name, own in scores.items()), reverse=True)
    figure = ", ".join(f"{name} {mean:.3f}" for mean, name in means)
    report(f"mean utility in {len(games)} games", figure, "first", means[0][1] == OURS)
    report(
        "its utility less its opponent's",
        f"{fmean(margins):+.3f}",
        "over -0.08",
        fmean(margins) > -0.08,
    )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else SEED)
