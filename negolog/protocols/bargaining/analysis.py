"""The Pareto frontier of a bargain, computed from every party's private utilities and rules."""

from collections.abc import Iterable, Mapping

from negolog.agent import Agent, Literals
from negolog.dialogue.parties import by_party
from negolog.errors import NegologError
from negolog.offers.frontier import LEVELS, MOST_POINTS, Frontier, frontier_of
from negolog.policy.facts import hearing
from negolog.protocols.bargaining.parties import prepared
from negolog.protocols.bargaining.preparation import Preparation


def pareto_frontier(
    agents: Iterable[Agent | Preparation],
    *,
    heard: Mapping[str, Literals] | None = None,
    levels: int = LEVELS,
    most_points: int = MOST_POINTS,
) -> Frontier:
    """The offers within everyone's limits and hard rules that no other improves on for all.

    The result is a sequence of points with `.utilities` and `.offer`, and also has `.nash`,
    `.kalai_smorodinsky` and `.distances(deal)`. A real issue is tried at `levels` values, and a
    frontier of over `most_points` is thinned; `.exact` says whether neither happened.
    """
    for name, value in (("levels", levels), ("most_points", most_points)):
        if type(value) is not int or not 2 <= value <= 1_000_000:
            raise NegologError(f"{name} must be a whole number from 2 to 1,000,000, not {value!r}.")
    parties = prepared(agents)
    learnt = {name: hearing(told) for name, told in by_party(heard, parties, "heard").items()}
    for name, party in parties.items():
        party.terms.require_deal(learnt.get(name, ()))
    return frontier_of(
        {n: party.terms for n, party in parties.items()}, learnt, levels, most_points
    )
