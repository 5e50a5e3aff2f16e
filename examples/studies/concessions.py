"""The experiment of Lopes et al., section 5: how a seller's strategy affects what it earns.

In each trial the agents perceive the market, the buyer sees a conflict with the seller's advertised
price and validates it, and they bargain. The paper omits its concession factors. Ours are fitted
to its Table 4, so this is a calibration and not an independent reproduction.
"""

import json
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random

import click

import negolog
from negolog.experiments import Estimate
from negolog.logic.tactics import CONCESSION_STRATEGIES
from negolog.protocols.bargaining import Preparation, prepare, validate_conflict

MOST_PROPOSALS = 10
PERCEPTION = 0.1
MEASURES = ("payoff", "proposals", "agreed")
TABLE_4 = {
    "SHCS1": (121.8, 9.48, 0.323),
    "SHCS2": (122.9, 9.52, 0.323),
    "SRCM1": (243.3, 6.71, 0.935),
    "SRCM2": (259.2, 6.42, 1.0),
    "SLCR1": (157.2, 4.19, 1.0),
    "SLCR2": (141.2, 4.65, 1.0),
}

Figures = dict[str, dict[str, Estimate]]


def agents() -> list[Preparation]:
    """The seller and the buyer, whose plans are expanded here, once."""
    return [prepare(agent) for agent in negolog.load_agents(Path(__file__).with_suffix(".lp"))]


def trial(parties: list[Preparation], seed: int, strategy: str) -> dict[str, float]:
    """One bargain against a buyer with a random strategy."""
    random = Random(seed)
    seller, buyer = (
        party.scaled("price", random.uniform(1 - PERCEPTION, 1 + PERCEPTION)) for party in parties
    )
    strategies = {"seller": strategy, "buyer": random.choice(CONCESSION_STRATEGIES)}
    seller_opens = random.random() < 0.5

    buyer = replace(buyer, planning=buyer.planning.told("seller", seller.planning.plan.steps))
    if not validate_conflict([buyer, seller]).outcome.valid:
        raise RuntimeError("the prices differ, so the conflict must be real")
    order = [seller, buyer] if seller_opens else [buyer, seller]
    outcome = negolog.bargain(order, rounds=MOST_PROPOSALS // 2, strategies=strategies).outcome
    agreed = outcome.deal is not None
    return {
        "payoff": outcome.deal["price"] - seller.terms.issues["price"].limit if agreed else 0.0,
        # The paper's means fit best if an acceptance counts as a proposal.
        "proposals": min(outcome.proposals + 1, MOST_PROPOSALS),
        "agreed": agreed,
    }


def study(trials: int, seed: int, workers: int | None = None) -> Figures:
    """Each measure's mean for each strategy of the seller."""
    grid = {"strategy": list(TABLE_4)}
    results = negolog.run_trials(
        partial(trial, agents()), grid, repeats=trials, seed=seed, workers=workers
    )
    if results.failed:
        raise click.ClickException(str(results))
    means = {measure: results.mean(measure, by="strategy") for measure in MEASURES}
    return {name: {measure: means[measure][name] for measure in MEASURES} for name in TABLE_4}


def hypotheses(figures: Figures) -> dict[str, bool]:
    """Whether each of the paper's hypotheses holds, in both families of tactic."""

    def leads(strategy: str, measure: str, sign: int) -> bool:
        return all(
            sign * figures[strategy + family][measure].mean
            > sign * figures[other + family][measure].mean
            for family in "12"
            for other in {"SHCS", "SRCM", "SLCR"} - {strategy}
        )

    return {
        "1. Starting reasonable and conceding moderately earns most": leads("SRCM", "payoff", 1),
        "2. Starting high and conceding slowly takes longest": leads("SHCS", "proposals", 1),
        "3. Starting high and conceding slowly agrees least": leads("SHCS", "agreed", -1),
    }


def table(figures: Figures) -> str:
    """The paper's Table 4 beside our means and their 95% confidence intervals."""
    lines = []
    columns = (("Payoff", 1, 1), ("Proposals", 1, 2), ("Agreed, %", 100, 1))
    for column, (measure, (title, scale, digits)) in enumerate(zip(MEASURES, columns, strict=True)):
        lines.append(f"{title:<10}{'paper':>7}{'ours':>8}  95% interval")
        for name, printed in TABLE_4.items():
            ours = figures[name][measure]
            values = (printed[column], ours.mean, ours.low, ours.high)
            paper, mean, low, high = (f"{value * scale:.{digits}f}" for value in values)
            lines.append(f"{name:<10}{paper:>7}{mean:>8}  {low} to {high}")
        lines.append("")
    lines += [f"{claim}: {'yes' if held else 'no'}" for claim, held in hypotheses(figures).items()]
    lines.append("The paper ran 31 trials a strategy. Our concession factors are fitted to them.")
    return "\n".join(lines)


@click.command(help=__doc__)
@click.option("--trials", type=click.IntRange(2), default=200, help="Trials for each strategy.")
@click.option("--seed", default=0, help="The seed of all random choices.")
@click.option("--workers", type=click.IntRange(0), help="Processes; by default, one for each core.")
@click.option("--json", "as_json", is_flag=True, help="Print the means; `agreed` is from 0 to 1.")
def main(trials: int, seed: int, workers: int | None, as_json: bool) -> None:
    figures = study(trials, seed, workers)
    means = {name: {key: e.mean for key, e in row.items()} for name, row in figures.items()}
    click.echo(json.dumps(means, indent=2) if as_json else table(figures))


if __name__ == "__main__":
    main()
