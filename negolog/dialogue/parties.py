"""Checks on who takes part in a dialogue, and on settings given by name."""

from collections.abc import Collection, Mapping
from typing import TypeVar

from negolog.agent import Agent
from negolog.errors import NegologError, excerpt, resembled, suggestion

T = TypeVar("T")


def check_partners(parties: Mapping[str, Agent], closed: bool = False) -> None:
    """Refuse `for NAME` sections and commitments that seem to misname a party.

    Sections for somebody who is absent are fine: one spec serves many dialogues. If `closed`, a
    commitment may name only the parties and the partners that the agent has sections for.
    """
    for name, agent in parties.items():
        own = agent.spec.partners
        bare = [other for other in parties if other != name and other not in own]
        for partner, sections in own.items():
            if partner == name:
                problem = f"{name} has sections for itself. Name a partner, or drop `for {name}`."
            elif partner not in parties and (meant := resembled(partner, bare)):
                problem = (
                    f"{name} has sections for `{partner}`, who is not here, and none for `{meant}`."
                    f" Correct the name or, if they differ, add `declare pr for {meant}:`."
                )
            else:
                continue
            first = next((s for statements in sections.values() for s in statements), None)
            raise (first or agent.spec).error(problem)
        if agent.spec.everywhere("commitments"):
            from negolog.policy.spelling import check_committed

            others = [other for other in parties if other != name]
            check_committed(agent.spec.committed_to(others), others, closed)


def by_party(given: Mapping[str, T] | None, names: Collection[str], what: str) -> Mapping[str, T]:
    """Check that the argument called `what` maps only parties' names, and return it."""
    if given is not None and not isinstance(given, Mapping):
        raise NegologError(f"`{what}` maps parties' names to values, as in {{'seller': ...}}.")
    for name in given or ():
        if name not in names:
            hint = suggestion(str(name), names) or f" The parties are {', '.join(names)}."
            raise NegologError(f"`{excerpt(str(name))}`, under {what}, is not a party.{hint}")
    return given or {}
