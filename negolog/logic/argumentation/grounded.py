"""The grounded extension, by propagation. It settles many queries without a solver."""

from collections import defaultdict
from collections.abc import Set
from typing import NamedTuple

from negolog.engines.deadline import Deadline
from negolog.limits import Limits
from negolog.logic.argumentation.closure import Growing, Shrinking
from negolog.logic.argumentation.system import System


class Bounds(NamedTuple):
    """What is settled before any search."""

    accepted: list[str]
    """Assumptions that every extension holds, each defended by those before it."""
    certain: Set[str]
    """The sentences that the `accepted` assumptions derive."""
    possible: Set[str]
    """The sentences derived from assumptions that `accepted` does not attack: an upper bound."""


def grounded(system: System, limits: Limits) -> Bounds:
    """Accept what nothing can attack, remove what that defeats, and repeat.

    The bounds hold for every complete extension, and so under every semantics but the admissible.
    """
    deadline = Deadline(limits)
    possible = Shrinking(system)
    certain = Growing(system)
    targets = defaultdict(list)
    threats = dict.fromkeys(system.contraries, 0)
    for assumption, contraries in system.contraries.items():
        for contrary in filter(possible.proofs.__contains__, contraries):
            targets[contrary].append(assumption)
            threats[assumption] += 1

    accepted = [assumption for assumption, count in threats.items() if not count]
    derived = list(certain.proofs) + certain.add(accepted)
    while derived:
        deadline.check()
        defended = []
        for lost in possible.remove(name for new in derived for name in targets.get(new, ())):
            for assumption in targets.get(lost, ()):
                threats[assumption] -= 1
                if not threats[assumption]:
                    defended.append(assumption)
        accepted += defended
        derived = certain.add(defended)
    return Bounds(accepted, certain.proofs.keys(), possible.proofs.keys())


def unsettled(system: System) -> Bounds:
    """Bounds for admissible sets, which need not hold the grounded extension."""
    return Bounds([], Growing(system).proofs.keys(), Shrinking(system).proofs.keys())
