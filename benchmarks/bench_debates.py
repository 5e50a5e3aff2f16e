"""The cost of a move in a debate, over frameworks ten times as large.

Each side has half the rules. In "cases" every rule bears on the claim: the proponent has many ways
to it, and the opponent an answer to three. In "a chain" the only argument needs all the rules. In
"a web" premises and contraries are drawn at random, with loops, and the figure is the median of
five seeds. A cost is the elapsed time of `argue` on loaded agents, since the grounder is another
process: the least of three runs, over the number of moves after "why". Only the first 20 of those
are played, since a debate over a large web goes on for minutes.
"""

import time
from random import Random
from statistics import median

import negolog
from benchmarks.measure import report


def cases(rules, seed):
    ways = range(rules // 4)
    pro = (f"p :- q{n}, a{n}. q{n}. assumption(a{n})." for n in ways)
    con = (f"assumption(a{n}). contrary(a{n},c{n}). c{n} :- d{n}. d{n} :- e{n}." for n in ways)
    return " ".join(pro), " ".join([*con, "e0. e1. e2."])


def chain(rules, seed):
    last = rules // 2
    pro, con = (" ".join(f"{s}{n} :- {s}{n + 1}." for n in range(last)) for s in "qc")
    return (
        f"p :- q0. {pro} q{last} :- a. assumption(a).",
        f"{con} c{last}. assumption(a). contrary(a,c0).",
    )


def web(rules, seed):
    random = Random(seed)
    assumptions, heads = [f"a{n}" for n in range(rules // 10)], [f"s{n}" for n in range(rules // 4)]

    def side():
        for name in assumptions:
            yield f"assumption({name}). contrary({name},{random.choice(heads)})."
        for _ in range(rules // 2):
            body = (random.choice(random.choice([assumptions, heads])) for _ in range(2))
            yield f"{random.choice(heads)} :- {', '.join(body)}."

    return " ".join([*side(), "p :- s0. p :- s1. p :- s2."]), " ".join(side())


def cost(texts):
    agents = [negolog.parse_agent(f"declare arguments: {t}", f"n{n}") for n, t in enumerate(texts)]
    times = []
    for _ in range(3):
        start = time.perf_counter()
        moves = negolog.argue(*agents, "p", max_moves=22).moves
        times.append((time.perf_counter() - start) / (len(moves) - 2))
    return min(times)


if __name__ == "__main__":
    shapes = {"cases": (cases, [0]), "a chain": (chain, [0]), "a web": (web, range(5))}
    for name, (shape, seeds) in shapes.items():
        small, large = (median(cost(shape(n, seed)) for seed in seeds) for n in (200, 2000))
        figure = f"{large * 1000:.0f} ms with 2,000 rules, {large / small:.1f} times that with 200"
        report(name, figure, "15 times", large <= 15 * small)
