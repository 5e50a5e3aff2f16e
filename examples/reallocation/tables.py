"""Count requests when every agent needs one resource: Tables 1 and 2 of Hussain and Toni."""

import negolog

SIZES = (2, 3, 4, 5, 10)


def requests(size: int, policy: str, holder: int | None) -> int:
    """The number of requests, when the agent at the index `holder` has the resource."""
    specs = [f"declare agent a{n}: declare needs: r." for n in range(size)]
    if holder is not None:
        specs[holder] += " declare has: r."
    agents = negolog.parse_agents("\n".join(specs))
    return negolog.reallocate(agents, policy, best=False).outcome.requests


print(f"{'agents':<28}" + "".join(f"{size:>4}" for size in SIZES))
for who, holder in {"nobody": None, "the first": 0, "the last": -1}.items():
    for policy in ("simple", "reasons"):
        counts = "".join(f"{requests(size, policy, holder):>4}" for size in SIZES)
        print(f"{f'{who} holds it, {policy}':<28}{counts}")
