"""What one request costs among 10 agents and among 100, setting up the agents included.

Everyone needs one resource that nobody holds, as in Table 1 of Hussain and Toni, so the number
of requests is known in advance, and each agent's beliefs grow with the number of agents.
"""

from benchmarks.measure import report, seconds
from negolog import parse_agents, reallocate

SETTINGS = (("simple", "sequential"), ("reasons", "round-robin"), ("reasons", "concurrent"))


def per_request(size: int, policy: str, schedule: str, repeats: int) -> float:
    """The processor time of a whole run, divided by its requests."""
    agents = parse_agents("".join(f"declare agent a{n}: declare needs: r.\n" for n in range(size)))
    outcomes = []

    def run() -> None:
        outcomes.append(reallocate(agents, policy, schedule, best=False).outcome)

    time = seconds(run, repeats)
    assert outcomes[-1].requests >= size * (size - 1) / 2
    return time / outcomes[-1].requests


def main() -> None:
    for policy, schedule in SETTINGS:
        few, many = per_request(10, policy, schedule, 5), per_request(100, policy, schedule, 1)
        figure = (
            f"{few * 1e6:.0f} us among 10, {many * 1e6:.0f} us among 100: {many / few:.1f} times"
        )
        report(f"a request, {policy} and {schedule}", figure, "at most 5 times", many <= 5 * few)


if __name__ == "__main__":
    main()
