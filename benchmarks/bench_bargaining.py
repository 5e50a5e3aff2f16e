"""Plan-based bargaining.

The concession study runs on one core through `run_trials` and the real agents: each trial scales
their plans, detects a conflict in Prolog, validates it in a dialogue, and bargains. The baseline
is the same trial as bare arithmetic, which must give the same results. Then an And-Or structure
with 10^9 solutions is expanded and opened, beside one with 10^3.
"""

from functools import partial
from random import Random

import negolog
from benchmarks.measure import report, seconds
from examples.studies import concessions
from negolog.logic.tactics import CONCESSION_STRATEGIES

TRIALS = 500
_MARKUPS = {"H": 0.55, "R": 0.35, "L": 0.15}
_FACTORS = {"S": (0.08, 10), "M": (0.2, 2.5), "R": (0.6, 1.5)}


def bare_offers(strategy: str, value: float, sign: int) -> list[float]:
    """The first six prices of a seller (sign 1) or a buyer (-1) that perceives this value."""
    opening, limit = value * (1 + sign * _MARKUPS[strategy[1]]), value * (1 - sign * 0.5)
    factor, steepness = _FACTORS[strategy[3]]
    offers = [opening]
    for _ in range(5):
        offers.append(offers[-1] + factor * (limit - offers[-1]))
        if strategy[4] == "2":
            factor = max(0, 1 - steepness * (offers[-1] - opening) / (limit - opening))
    return offers


def bare_trial(seed: int, strategy: str) -> dict[str, float]:
    """A trial of the study with no agents, plans, moves or checks."""
    random = Random(seed)
    values = [500 * random.uniform(0.9, 1.1) for _ in range(2)]
    chosen, signs = (strategy, random.choice(CONCESSION_STRATEGIES)), (1, -1)
    offers = [bare_offers(*side) for side in zip(chosen, values, signs, strict=True)]
    sender = 0 if random.random() < 0.5 else 1
    for count in range(1, 11):
        price, receiver = offers[sender][(count - 1) // 2], 1 - sender
        sign, own_next = signs[receiver], offers[receiver][count // 2]
        limit = values[receiver] * (1 - sign * 0.5)
        if sign * (price - own_next) >= -5 and sign * (price - limit) >= 0:
            payoff = price - values[0] / 2
            return {"payoff": payoff, "proposals": min(count + 1, 10), "agreed": True}
        sender = receiver
    return {"payoff": 0.0, "proposals": 10, "agreed": False}


def wide_spec(issues: int) -> str:
    """An agent that can offer any of ten values on each of so many issues."""
    names = [f"issue{n}" for n in range(issues)]
    lines = ["declare beliefs:", *(f"level({n})." for n in range(10)), "declare aims: deal."]
    lines += ["declare plans:", f"deal by {', '.join(f'{name}(_)' for name in names)}."]
    lines += [f"{name}(V) if level(V)." for name in names]
    lines += ["declare issues:", *(f"{n} : real 0..9, up, limit 2, aspiration 6." for n in names)]
    return "\n".join(lines)


def opening(issues: int) -> None:
    """Load such an agent, and let it make its realistic opening."""
    agent = negolog.parse_agent(wide_spec(issues))
    negolog.bargain([agent, agent.renamed("other")], rounds=1)


def main() -> None:
    cells = [(seed, name) for name in concessions.TABLE_4 for seed in range(TRIALS)]
    real = partial(concessions.trial, concessions.agents())
    for cell in cells[::10]:
        ours, bare = real(*cell), bare_trial(*cell)
        assert all(abs(ours[key] - bare[key]) < 1e-6 for key in bare), cell
    study = seconds(lambda: concessions.study(TRIALS, seed=0, workers=0))
    bare_loop = seconds(lambda: [bare_trial(*cell) for cell in cells])
    rate = len(cells) / study
    report("the study, on one core", f"{rate:,.0f} trials a second", "500", rate >= 500)
    report("its time over that of a bare arithmetic loop", f"{study / bare_loop:.0f} times")
    small, large = seconds(partial(opening, 3)), seconds(partial(opening, 9))
    figure = f"{large * 1000:.0f} ms, {large / small:.1f} times that among 10^3"
    report("loading and opening among 10^9 solutions", figure)


if __name__ == "__main__":
    main()
