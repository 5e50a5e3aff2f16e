"""How a reallocation ended."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from negolog.dialogue import Outcome
from negolog.logic.allocation import Allocation
from negolog.logic.resources import Plan, Resource


@dataclass(frozen=True)
class Transfer:
    """A resource that changed hands."""

    resource: Resource
    giver: str
    receiver: str


@dataclass(frozen=True)
class Failure:
    """The resource on which a plan failed, and who was known to hold and need it, if anyone."""

    plan: int
    resource: Resource
    keeper: str | None = None


@dataclass(frozen=True)
class FinalPosition:
    """Where one agent ends up."""

    status: str
    """"satisfied"; "unachievable", if a known holder needs a resource; or else "exhausted"."""
    plan: int
    """The first plan that its holdings satisfy, or else its last. 0 is `needs`."""
    needs: Plan
    """What that plan uses."""
    missing: Plan
    failures: tuple[Failure, ...]


@dataclass(frozen=True)
class Exchanges(Outcome):
    """What the moves show, which is all that a transcript keeps."""

    topic: ClassVar[str] = "reallocation"
    private: ClassVar[Mapping[str, str]] = dict.fromkeys(
        ("before", "holdings", "standings", "satisfied", "best"),
        "Use `transfers`, or call `reallocate` again with the specs.",
    )

    requests: int = 0
    transfers: tuple[Transfer, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Reallocation(Exchanges):
    """The public outcome, with the holdings and results that only the agents' specs can tell."""

    before: Mapping[str, frozenset[Resource]]
    holdings: Mapping[str, frozenset[Resource]]
    standings: Mapping[str, FinalPosition]
    best: Allocation | None
    """None if it was not asked for, or if grounding reached a limit, which `detail` then names."""

    @property
    def satisfied(self) -> tuple[str, ...]:
        """The agents that hold all that one of their plans uses."""
        return tuple(name for name, own in self.standings.items() if own.status == "satisfied")
