"""The cost of reading, grounding and one question, over ten times as many individuals.

The grounder is another process, so this is the time that passes: the least of five runs.
"""

import sys

from benchmarks.measure import process, report

SPECS = {
    "a framework": (
        """declare arguments: {facts}
        assumption(normal(X)).  contrary(normal(X), abnormal(X)).
        flies(X) :- bird(X), normal(X).  abnormal(X) :- penguin(X).""",
        "agent.framework.skeptical('flies(b1)', 'grounded')",
    ),
    "a framework with preferences": (
        """declare arguments: {facts}
        assumption(flies(X); walks(X)) :- bird(X).
        contrary(flies(X), walks(X)).  contrary(walks(X), flies(X)).
        prefer(walks(X), flies(X)) :- penguin(X).""",
        "agent.framework.extension('complete')",
    ),
    "a theory": (
        """declare pr: {facts}
        declare evidence: small(X) : t :- bird(X).
        flies(X) : 0.5~0 :- small(X) : t, bird(X), not penguin(X).""",
        "agent.evidence.theory.value('flies(b1)')",
    ),
}
PROGRAM = """
import time, negolog
spec, question = {spec!r}, {question!r}
def cost(size):
    facts = (f"bird(b{{n}}). " + f"penguin(b{{n}}). " * (n % 3 == 0) for n in range(size))
    text = spec.replace("{{facts}}", "".join(facts))
    start = time.perf_counter()
    agent = negolog.parse_agent(text)
    eval(question, {{"agent": agent}})
    return time.perf_counter() - start
print(*(min(cost(size) for _ in range(5)) for size in (200, 2000)))
"""

if __name__ == "__main__":
    for name, (spec, question) in SPECS.items():
        cost = process([sys.executable, "-c", PROGRAM.format(spec=spec, question=question)], 120)
        assert cost
        small, large = map(float, cost.output.split())
        figure = f"{large:.2f} s for 2,000 individuals, {large / small:.1f} times that for 200"
        report(name, figure, "15 times", large <= 15 * small)
