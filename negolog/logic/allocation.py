"""The best allocation that an organiser who knew every spec could make."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from negolog.engines.clingo.grounding import ground_encoding
from negolog.engines.clingo.program import Program
from negolog.engines.clock import processor_time
from negolog.errors import LimitError
from negolog.limits import Limits
from negolog.logic.resources import Resource, Resources

TIME_SHARE = 0.1
"""The search's share of `solving_seconds`. The result is only a baseline, and proofs are slow."""


@dataclass(frozen=True)
class Allocation:
    """Who holds what and, for each satisfied agent, the index of the plan that it can follow."""

    holdings: Mapping[str, frozenset[Resource]]
    plans: Mapping[str, int]
    proved: bool
    """False if time ran out, so that a better one may exist."""


def best_allocation(system: Mapping[str, Resources], limits: Limits) -> Allocation:
    """Satisfy as many agents as possible, and then by the earliest plans: `asp/allocation.lp`.

    A resource that no chosen plan uses stays where it is.
    """
    facts, choices = [], {}
    for agent, (name, own) in enumerate(system.items()):
        facts += [f"holds({agent},{resource})." for resource in own.has]
        for number, plan in enumerate(own.plans):
            facts += [f"uses({agent},{number},{resource})." for resource in plan]
            facts.append(f"plan({agent},{number}).")
            choices[name, number] = f"follows({agent},{number})"
    program = ground_encoding("allocation.lp", facts, limits)
    model, proved = _optimum(program, limits)
    plans = {name: number for (name, number), atom in choices.items() if atom in model}

    holders = {resource: name for name, own in system.items() for resource in own.has}
    for name, number in plans.items():
        holders.update(dict.fromkeys(system[name].plans[number], name))
    holdings: dict[str, set[Resource]] = {name: set() for name in system}
    for resource, name in holders.items():
        holdings[name].add(resource)
    return Allocation({name: frozenset(held) for name, held in holdings.items()}, plans, proved)


def _optimum(program: Program, limits: Limits) -> tuple[set[str], bool]:
    """The best model found, and whether it is proved optimal.

    Core-guided search is quick when agents are loosely coupled, but gives no model until it has the
    optimum. Branch and bound gives ever better models, so it is the fallback.
    """
    from negolog.engines.clingo.named import NamedSolver

    seconds = limits.solving_seconds * TIME_SHARE / 2
    best: set[str] = set()  # Satisfying nobody is always possible.
    for strategy in ("usc", "bb,hier"):
        options = [f"--opt-strategy={strategy}", "--opt-heuristic=sign"]
        solver = NamedSolver(program, limits._replace(solving_seconds=seconds), options)
        deadline = processor_time() + seconds
        with suppress(LimitError):
            for model in solver.improving(program.atoms):
                best = model
                if processor_time() > deadline:
                    break
            else:
                return best, True
    return best, False
