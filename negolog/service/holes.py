"""Looking for the holes in a desk's policy, beside the work of serving it."""

from concurrent.futures import Future
from dataclasses import replace
from functools import lru_cache
from threading import Thread

from negolog.agent import Agent

_SOLVING_SECONDS = 10


@lru_cache(1)
def search_for_holes(agent: Agent) -> Future[list[str]]:
    """Start to look for lookups that can find nothing. Each comes with a customer and an offer."""
    found = Future[list[str]]()

    def search() -> None:
        try:
            from negolog.proofs import holes

            seconds = min(agent.limits.solving_seconds, _SOLVING_SECONDS)
            hurried = replace(agent, limits=agent.limits._replace(solving_seconds=seconds))
            found.set_result([str(hole) for hole in holes(hurried)])
        except Exception as error:
            found.set_exception(error)

    Thread(target=search, daemon=True).start()
    return found
