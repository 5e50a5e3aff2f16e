"""Does the chair help? Five players split 100 in each of their ten pairs, under four regimes.

One player is a hard-liner, one abuses `oppose`, and three are ordinary. Zhang et al. report no
experiment, so this one is ours. Its gain rests on the assumption that a warned player concedes;
--deaf shows what is left without it.

    python examples/studies/majority.py --runs 2000
"""

import argparse
import json
import warnings
from random import Random
from statistics import fmean

from negolog import convene, parse_agents, run_trials
from negolog.protocols.majority import Chair, IdleChairWarning

CHAIRS = {"no-oppose": None, "no-chair": None, "chebyshev": "chebyshev", "exact": "exact"}

ORDINARY = ("ordinary1", "ordinary2", "ordinary3")
# Each player's concession factor, and when it opposes.
PLAYERS = {
    "hardliner": (0.02, "never"),
    "abuser": (0.2, "streak 3"),
    **dict.fromkeys(ORDINARY, (0.2, "behind 0.1")),
}


def spec(name, ring, regime, deaf, random):
    """A player's spec. A pair's one issue is the share of whichever name sorts first."""
    factor, grounds = PLAYERS[name]
    lines = [
        f"declare agent {name}:",
        f"declare tactics: concede(constant({factor})).",
        f"declare group: oppose {'never' if regime == 'no-oppose' else grounds}.",
        "warned ignore." if deaf and name == "hardliner" else "warned concede 0.5.",
    ]
    for partner in ring:
        if partner != name:
            demand, limit = random.uniform(70, 90), random.uniform(30, 45)
            wish = ("up", limit, demand) if name < partner else ("down", 100 - limit, 100 - demand)
            lines.append(f"declare issues for {partner}:")
            lines.append("share : real 0..100, {}, limit {}, aspiration {}.".format(*wish))
    return "\n".join(lines)


def share(outcome, name):
    """What a player got, on average, from its deals with ordinary players."""
    deals = {partner: outcome.terms(name, partner) for partner in ORDINARY}
    shares = [d["share"] if name < p else 100 - d["share"] for p, d in deals.items() if d]
    return {name: sum(shares), f"{name}_deals": len(shares)}


def trial(seed, regime, rate, deaf):
    random = Random(seed)
    ring = random.sample(list(PLAYERS), len(PLAYERS))
    agents = parse_agents("\n".join(spec(name, ring, regime, deaf, random) for name in ring))
    chair = CHAIRS[regime] and Chair(CHAIRS[regime], rate)
    with warnings.catch_warnings(action="ignore", category=IdleChairWarning):
        outcome = convene(agents, chair=chair, rounds=20, stalemate=False, seed=seed).outcome
    return {
        "agreed": outcome.status == "agreed",
        "pairs": len(outcome.agreements) / 10,
        "expelled": bool(outcome.expelled),
        **share(outcome, "hardliner"),
        **share(outcome, "abuser"),
    }


def study(runs, seed=0, regimes=tuple(CHAIRS), rate=0.3, deaf=False):
    """For each regime: the rates of global agreement, of pairs agreed and of runs with an
    expulsion, and the mean shares of the hard-liner and the abuser.
    """
    results = run_trials(
        lambda seed, regime: trial(seed, regime, rate, deaf),
        {"regime": list(regimes)},
        repeats=runs,
        seed=seed,
        workers=0 if runs <= 200 else None,
    )
    if results.failed:
        raise SystemExit(str(results))
    summary = {}
    for regime in regimes:
        rows = [row for row in results if row["regime"] == regime]
        figures = {key: fmean(row[key] for row in rows) for key in ("agreed", "pairs", "expelled")}
        for name in ("hardliner", "abuser"):
            deals = sum(row[f"{name}_deals"] for row in rows)
            figures[f"{name}_share"] = sum(row[name] for row in rows) / deals if deals else None
        summary[regime] = figures
    return summary


def table(summary):
    yield "regime     global  pairs  expulsion  hard-liner's share  abuser's share"
    for regime, row in summary.items():
        shares = (row["hardliner_share"], row["abuser_share"])
        hard, abuser = ("no deals" if share is None else f"{share:.1f}" for share in shares)
        rates = f"{row['agreed']:>6.1%} {row['pairs']:>6.1%} {row['expelled']:>10.1%}"
        yield f"{regime:<10} {rates} {hard:>19} {abuser:>15}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=20, help="runs for each regime")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rate", type=float, default=0.3, help="the chair's rate of opposing")
    parser.add_argument("--deaf", action="store_true", help="the hard-liner ignores warnings")
    parser.add_argument("--json", action="store_true", help="print one JSON document")
    options = parser.parse_args()
    if options.runs < 1 or not 0 < options.rate < 1:
        parser.error("--runs must be at least 1, and --rate between 0 and 1")
    found = study(options.runs, options.seed, rate=options.rate, deaf=options.deaf)
    print(json.dumps(found, indent=2) if options.json else "\n".join(table(found)))
