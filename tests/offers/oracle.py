"""Random agents whose utilities and rules are also plain Python, to check by listing offers."""

from dataclasses import replace
from itertools import product
from random import Random

import negolog
from negolog.offers import Bonus

DOMAINS = {"a": ["x", "y", "z"], "b": ["x", "Y y", 3], "m": range(-1, 4), "n": range(4)}
WRITTEN = {"x": "x", "y": "y", "z": "z", "Y y": '"Y y"', 3: "3"}
OFFERS = [dict(zip(DOMAINS, values, strict=True)) for values in product(*DOMAINS.values())]


def random_rule(random, number):
    """A rule, and a test of whether an offer breaks it."""
    a, b, k = random.choice(DOMAINS["a"]), random.choice(DOMAINS["b"]), random.randint(0, 3)
    return random.choice(
        [
            (f":- deal(a,{a}), deal(b,{WRITTEN[b]}).", lambda o: (o["a"], o["b"]) == (a, b)),
            (f":- deal(m,M), M > {k}, not deal(a,{a}).", lambda o: o["m"] > k and o["a"] != a),
            (f":- deal(m,M), deal(n,N), M + N < {k}.", lambda o: o["m"] + o["n"] < k),
            (f":- deal(_,{k}).", lambda o: k in (o["m"], o["n"]) or o["b"] == k),
            (":- deal(a,V), deal(b,V).", lambda o: o["a"] == o["b"]),
            (f":- not 1 {{ deal(n,{k}..3) }}.", lambda o: o["n"] < k),
            (
                f"{{ s{number}(0..2) }} = 1. :- s{number}(S), deal(m,M), deal(n,N), M+S != N.",
                lambda o: not 0 <= o["n"] - o["m"] <= 2,
            ),
        ]
    )


class Party:
    def __init__(self, seed, rules=None, nonlinear=False):
        random = Random(seed)
        self.weights = {name: random.randint(1, 5) for name in DOMAINS}
        self.worths, self.limits, lines = {}, {}, ["declare issues:"]
        for name, values in DOMAINS.items():
            if name in "ab":
                worths = [random.randint(0, 10) / 10 for _ in values]
                entries = (f"{WRITTEN[v]} = {w}" for v, w in zip(values, worths, strict=True))
                domain = "{" + ", ".join(entries) + "}"
            else:
                way = random.choice(["up", "down"])
                worths = [i / (len(values) - 1) for i in range(len(values))]
                worths = worths if way == "up" else worths[::-1]
                domain = f"integer {values[0]}..{values[-1]}, {way}"
            self.worths[name] = dict(zip(values, worths, strict=True))
            if random.random() < 0.25:
                self.limits[name] = limit = random.choice(values)
                domain += f", limit {WRITTEN.get(limit, limit)}"
            lines.append(f"{name} : {domain}, weight {self.weights[name]}.")
        self.reservation = random.choice([0, 0, 0.4, 0.7])
        lines += [f"reservation {self.reservation}.", "declare rules:"]
        count = random.randint(0, 4) if rules is None else rules
        self.rules = {len(lines) + 1 + n: random_rule(random, n) for n in range(count)}
        text = "\n".join([*lines, *(rule for rule, _ in self.rules.values())])
        self.agent = negolog.parse_agent(text, f"p{seed}")
        self.bonuses = [
            Bonus(random.randint(-3, 5) / 10, (("m", low, low + 1), ("n", random.randint(0, 2), 3)))
            for low in (-1, 0, 2) * nonlinear
        ]
        if nonlinear:
            profile = replace(self.agent.terms.profile, bonuses=tuple(self.bonuses))
            spec = self.agent.spec.with_section("issues", [])
            self.agent = negolog.Agent(spec, profile=profile)

    def score(self, offer):
        total = sum(self.weights[name] * self.worths[name][v] for name, v in offer.items())
        earned = [w for w, spans in self.bonuses if all(a <= offer[n] <= b for n, a, b in spans)]
        return total / sum(self.weights.values()) + sum(earned)

    def broken(self, offer):
        """The lines of the rules that an offer breaks."""
        return {line for line, (_, breaks) in self.rules.items() if breaks(offer)}

    def legal(self, offer):
        within = all(self.worths[n][offer[n]] >= self.worths[n][v] for n, v in self.limits.items())
        return within and not self.broken(offer)

    def allows(self, offer):
        return self.legal(offer) and self.score(offer) >= self.reservation - 1e-9


def undominated(vectors):
    distinct = {tuple(round(x, 9) for x in vector) for vector in vectors}
    return sorted(
        (v for v in distinct if not any(w != v and all(map(float.__ge__, w, v)) for w in distinct)),
        reverse=True,
    )
