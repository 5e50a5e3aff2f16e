"""Finding the fewest hypotheses and approvals that would make some terms acceptable."""

from collections.abc import Callable, Container

from negolog.errors import LimitError
from negolog.policy.facts import Facts, World, hearing
from negolog.subsets import subsets
from negolog.terms import Literal

MOST_TRIED = 2_000


def fewest_missing(
    facts: Facts,
    heard: frozenset[Literal],
    passes: Callable[[frozenset[Literal]], bool],
    might_pass: Callable[[World], bool],
    among: Container[Literal] | None = None,
) -> tuple[Literal, ...] | None:
    """A smallest set of hypotheses and approvals that `passes` when added to `heard`, or None.

    `might_pass` tests a relaxed world in which any of them may hold, which shows cheaply the ones
    that every solution needs. `among` restricts the candidates.
    """
    if not (candidates := [m for m in facts.unanswered(heard) if among is None or m in among]):
        return None
    if len(candidates) > 2:
        world = facts.at_most(heard)
        if not might_pass(world):
            return None
        needed = [
            m for m in candidates if not might_pass(world._replace(possible=world.possible - {m}))
        ]
    else:
        needed = []
    others = [member for member in candidates if member not in needed]
    for tried, some in enumerate(subsets(others)):
        if tried == MOST_TRIED:
            raise LimitError(
                f"over {MOST_TRIED:,} sets of hypotheses and approvals could bear on this offer. "
                "Give some of them as `heard`.",
                facts.spec.path,
            )
        if (found := sorted([*needed, *some])) and passes(hearing(heard.union(found))):
            return tuple(found)
    return None
