"""The best allocation that an organiser who knew every spec could make."""

from collections.abc import Mapping
from dataclasses import dataclass

from negolog.engines.grounding import encoding, ground
from negolog.limits import Limits
from negolog.logic.resources import Resource, Resources


@dataclass(frozen=True)
class Allocation:
    """Who holds what, and the plan that this satisfies, from 0, for each agent that has one."""

    holdings: Mapping[str, frozenset[Resource]]
    plans: Mapping[str, int]


def best_allocation(system: Mapping[str, Resources], limits: Limits) -> Allocation:
    """Satisfy as many agents as possible, and then by the earliest plans: `asp/allocation.lp`.

    A resource that no chosen plan uses stays where it is.
    """
    from negolog.engines.solver import Solver

    facts, choices = [], {}
    for agent, (name, own) in enumerate(system.items()):
        facts += [f"holds({agent},{resource})." for resource in own.has]
        for number, plan in enumerate(own.plans):
            facts += [f"uses({agent},{number},{resource})." for resource in plan]
            facts.append(f"plan({agent},{number}).")
            choices[name, number] = f"follows({agent},{number})"
    text = "\n".join([encoding("allocation.lp"), *facts])
    program = ground([], text, path="allocation.lp", limits=limits)

    # The costs are the encoding's own, so one empty level is enough to ask for their optimum.
    solver = Solver(program, limits, ["--opt-strategy=usc"])
    model = solver.optimum([[]], watch=program.atoms.values())
    assert model is not None, "satisfying nobody is always possible"
    plans = {name: number for (name, number), atom in choices.items() if program[atom] in model}

    holders = {resource: name for name, own in system.items() for resource in own.has}
    for name, number in plans.items():
        holders.update(dict.fromkeys(system[name].plans[number], name))
    holdings: dict[str, set[Resource]] = {name: set() for name in system}
    for resource, name in holders.items():
        holdings[name].add(resource)
    return Allocation({name: frozenset(held) for name, held in holdings.items()}, plans)
