"""How often the default strategy misses an open deal, over 2,000 random pairs of honest agents.

The agents are those of the property tests: three goals, up to three hypotheses, optional facts,
disjunction and both negations. `find_deal`, which reads both specs, says whether a deal is open.
"""

from itertools import count
from statistics import mean

import negolog
from benchmarks.measure import report
from tests.proposals.randomness import pair

PAIRS = 2000

if __name__ == "__main__":
    lengths, missed, possible = [], 0, 0
    for seed in count(1):
        try:
            agents = [
                negolog.parse_agent(a.text(), a.name)
                for a in pair(seed, honest=True, private=False)
            ]
        except negolog.SpecError:
            continue  # It has no belief set.
        dialogue = negolog.negotiate(*agents)
        lengths.append(len(dialogue.moves))
        if negolog.find_deal(*agents):
            possible += 1
            missed += not dialogue.agreed
        if len(lengths) == PAIRS:
            break
    rate = missed / possible
    report("open deals missed", f"{missed} of {possible:,}, {rate:.2%}", "1%", rate <= 0.01)
    report("moves", f"{mean(lengths):.1f} on average, {max(lengths)} at most")
