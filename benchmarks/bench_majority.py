"""What a move costs among 50 players, as a ratio to its cost among 5.

Real agents split 100 in each pair, for up to 20 rounds, under the exact chair. In the mixed ring
one in five is a hard-liner and one in five abuses `oppose`, as in examples/studies/majority.py. In
the quarrelsome one, the worst case, most pairs oppose each other. Algorithm 1 then compares
potential values in nearly every turn, and each of those counts cliques.

The figure is the processor time of `convene`, which includes seating the pairs and finding the
groups, divided by the number of moves. Reading the specs is left out.
"""

from random import Random

from benchmarks.measure import report, seconds
from negolog import convene, parse_agents

RINGS = {
    "mixed": [(0.02, "never"), (0.2, "streak 3"), *[(0.2, "behind 0.1")] * 3],
    "quarrelsome": [(factor, "stalled 1. oppose behind 0.03") for factor in (0.05, 0.1, 0.2)],
}


def agents(size, kinds, random):
    lines = []
    for me in range(size):
        factor, grounds = kinds[me % len(kinds)]
        lines.append(f"declare agent p{me}: declare group: oppose {grounds}.")
        lines.append(f"declare tactics: concede(constant({factor})).")
        for other in set(range(size)) - {me}:
            demand, limit = random.randint(70, 90), random.randint(30, 45)
            wish = ("up", limit, demand) if me < other else ("down", 100 - limit, 100 - demand)
            lines.append(f"declare issues for p{other}:")
            lines.append("share : real 0..100, {}, limit {}, aspiration {}.".format(*wish))
    return parse_agents("\n".join(lines))


def cost(size, kinds, rings):
    """The microseconds that a move takes, over some rings of one size."""
    tables, dialogues = [agents(size, kinds, Random(seed)) for seed in range(rings)], []
    taken = seconds(lambda: dialogues.extend(convene(t, rounds=20) for t in tables), repeats=1)
    if any(dialogue.agreed is None for dialogue in dialogues):
        raise RuntimeError("a negotiation was cut short by a limit")
    return 1e6 * taken / sum(len(dialogue.moves) for dialogue in dialogues)


def main():
    cost(5, RINGS["mixed"], rings=1)  # The first negotiation pays for the imports.
    for name, kinds in RINGS.items():
        few, many = cost(5, kinds, rings=100), cost(50, kinds, rings=1)
        figure = f"{many:,.0f} µs against {few:,.0f} µs, {many / few:.1f} times"
        report(f"{name} ring", figure, "at most 3 times", many <= 3 * few)


if __name__ == "__main__":
    main()
