"""How often the default strategy misses an open deal, or signs a forbidden one.

The agents are random honest pairs from the property tests: three goals, up to three hypotheses,
optional facts, disjunction and both negations. `find_deal`, which reads both specs, says whether a
deal is open. The tests' brute-force oracle says whether a deal breaks a party's rules, given all
that is certain of the other party in that deal. The strategy was tuned on seeds below 100,000.

In a second run, an agent is sure of the opposite of 40% of the facts that it asks the other about.
"""

import sys
from functools import partial
from itertools import count
from statistics import mean

import negolog
from benchmarks.measure import report
from tests.proposals.oracle import Oracle, forbids
from tests.proposals.randomness import disputing_pair, pair, told

PAIRS = 2000
FIRST_SEED = 1_000_000


def measure(kind, pair_of, first_seed):
    lengths, missed, forbidden, possible, deals = [], [], [], 0, 0
    for seed in count(first_seed):
        blueprints = pair_of(seed)
        try:
            agents = [negolog.parse_agent(a.text(), a.name) for a in blueprints]
        except negolog.SpecError:
            continue  # It has no belief set.
        dialogue = negolog.negotiate(*agents)
        lengths.append(len(dialogue.moves))
        if negolog.find_deal(*agents):
            possible += 1
            missed += [seed] * (not dialogue.agreed)
        if dialogue.agreed:
            deals += 1
            (a, b), heard, goals = (
                map(Oracle, blueprints),
                told(dialogue),
                dialogue.outcome.deal.goals,
            )
            forbidden += [seed] * (forbids(a, b, goals, heard) or forbids(b, a, goals, heard[::-1]))
        if len(lengths) == PAIRS:
            break
    rate = len(missed) / possible
    report(
        f"{kind}: open deals missed",
        f"{len(missed)} of {possible:,}, {rate:.2%}",
        "1%",
        rate <= 0.01,
    )
    report(
        f"{kind}: forbidden deals signed", f"{len(forbidden)} of {deals:,}", "none", not forbidden
    )
    report(f"{kind}: moves", f"{mean(lengths):.1f} on average, {max(lengths)} at most")
    report(f"{kind}: seeds", f"missed {missed}, forbidden {forbidden}")


if __name__ == "__main__":
    first = int(sys.argv[1]) if sys.argv[1:] else FIRST_SEED
    measure("no dispute", partial(pair, honest=True, private=False), first)
    measure("facts in dispute", disputing_pair, first)
