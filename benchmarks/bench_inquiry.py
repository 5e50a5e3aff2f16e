"""What one move of an inquiry costs as the system grows, against the same move in a small one.

Every rule bears on the first agent's question, so a larger system has a longer dialogue and no
idle rules. Anyone may be asked anything. The time is that of `inquire`, which compiles the
theories and referees each move, divided by the number of moves; reading the specs is left out.

- chain: each rule has the next one's conclusion as its premise, and one agent has them all.
- scattered chain: the same rules, dealt out at random, so that questions go back and forth.
- web: a binary tree of rules with partial values, in which every fifth rule points back at a
  random atom and so may close a cycle. Rules and facts are dealt out at random.
"""

from random import Random

import negolog
from benchmarks.measure import report, seconds
from negolog.protocols.inquiry import review

SHAPES = ("chain", "scattered chain", "web")
MOST_GROWTH = 3


def system(shape: str, rules: int, agents: int) -> list[negolog.Agent]:
    """Agents who hold so many rules between them. The first desires to know about p0."""
    random = Random(0)
    if shape == "web":
        inner = rules * 4 // 5
        written = [
            f"p{n} : {random.choice(['t', '1~0.5'])} :- p{2 * n + 1} : t, p{2 * n + 2} : 0.5~0."
            for n in range(inner)
        ]
        for n in random.sample(range(inner), rules - inner):
            written.append(f"p{n} : f :- p{random.randrange(inner)} : 0~0.5.")
        facts = [f"p{n} : t." for n in range(inner, 2 * inner + 1)]
    else:
        written = [f"p{n} : t :- p{n + 1} : t." for n in range(rules)]
        facts = [f"p{rules} : t."]
    held: list[list[str]] = [[] for _ in range(agents)]
    for rule in written:
        held[1 if shape == "chain" else random.randrange(agents)].append(rule)
    for fact in facts:
        held[-1 if shape == "chain" else random.randrange(agents)].append(fact)
    held[0].append("declare desires: p0 : t. p0 : f.")
    specs = (f"declare agent a{n}: declare evidence: {' '.join(own)}" for n, own in enumerate(held))
    return negolog.parse_agents("\n".join(specs))


def cost(shape: str, rules: int, agents: int) -> tuple[float, float]:
    """Microseconds to make a move, and to review one."""
    parties = system(shape, rules, agents)
    dialogue = negolog.inquire(parties)
    assert dialogue.outcome.beliefs["a0"]["p0"].support == 1
    moves = len(dialogue.moves)
    repeats = 3 if moves < 3000 else 1
    making = 1e6 * seconds(lambda: negolog.inquire(parties), repeats) / moves
    checking = 1e6 * seconds(lambda: review(dialogue, parties), repeats) / moves
    figure = f"{moves:,} moves, {making:.0f} µs to make one, {checking:.0f} µs to review one"
    report(f"{shape}, {rules:,} rules, {agents} agents", figure)
    return making, checking


def main() -> None:
    for shape in SHAPES:
        small, large = cost(shape, 100, 3), cost(shape, 1000, 3)
        growth = large[0] / small[0]
        what, target = f"{shape}, a move at 1,000 rules against 100", f"at most {MOST_GROWTH}"
        report(what, f"{growth:.2f} times", target, growth <= MOST_GROWTH)
    many = cost("web", 100, 30)
    report("web, a move among 30 agents against 3", f"{many[0] / small[0]:.2f} times")


if __name__ == "__main__":
    main()
