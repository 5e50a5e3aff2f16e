"""A caterer and a client plan a party, each under hard rules that the other does not know."""

from pathlib import Path

import negolog

caterer, client = agents = negolog.load_domain(Path(__file__).parent)

print(caterer.explain(client.best_offer()), end="\n\n")

dialogue = negolog.bargain(agents, rounds=10)
print(dialogue, end="\n\n")
print(negolog.pareto_frontier(agents).distances(dialogue.outcome.deal))
