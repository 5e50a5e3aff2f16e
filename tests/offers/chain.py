"""Twelve issues of ten values, with rules between neighbours: 10^12 offers, few of them legal."""

from random import Random

ISSUES, VALUES = 12, range(10)


class Chain:
    def __init__(self, seed):
        random = Random(seed)
        self.pairs = [
            {(a, b) for a in VALUES for b in random.sample(VALUES, random.choice([2, 3, 3]))}
            for _ in range(ISSUES - 1)
        ]
        self.worths = [
            [[random.randint(0, 1000) for _ in VALUES] for _ in range(ISSUES)] for _ in range(2)
        ]

    def rules(self):
        facts = [f"fits({i},v{a},v{b})." for i, p in enumerate(self.pairs) for a, b in sorted(p)]
        constraints = [
            f":- deal(i{i},A), deal(i{i + 1},B), not fits({i},A,B)." for i in range(ISSUES - 1)
        ]
        return "\n".join(facts + constraints)

    def spec(self, party, ruled=True):
        issues = [
            f"i{i} : {{{', '.join(f'v{v} = {worth / 1000}' for v, worth in enumerate(row))}}}."
            for i, row in enumerate(self.worths[party])
        ]
        return "\n".join(["declare issues:", *issues, "declare rules:", self.rules() * ruled])

    def legal(self, offer):
        values = [int(offer[f"i{i}"][1:]) for i in range(ISSUES)]
        return all((values[i], values[i + 1]) in pairs for i, pairs in enumerate(self.pairs))

    def count(self):
        ways = [1 for _ in VALUES]
        for pairs in self.pairs:
            ways = [sum(ways[a] for a in VALUES if (a, b) in pairs) for b in VALUES]
        return sum(ways)

    def best_score(self, party):
        """By dynamic programming along the chain."""
        best, *rows = self.worths[party]
        for pairs, row in zip(self.pairs, rows, strict=True):
            best = [
                row[b] + max((best[a] for a in VALUES if (a, b) in pairs), default=-1e9)
                for b in VALUES
            ]
        return max(best) / 1000 / ISSUES
