"""How a reallocation ended."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from negolog.dialogue import Outcome
from negolog.errors import NegologError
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
class Standing:
    """Where one agent ends up."""

    status: str
    """"satisfied"; "unachievable", if a known holder needs a resource; or else "exhausted"."""
    plan: int
    """The first plan that its holdings satisfy, or else its last. 0 is `needs`."""
    needs: Plan
    """What that plan uses."""
    missing: Plan
    failures: tuple[Failure, ...]


class _Private(NegologError, AttributeError):
    """A part of an outcome that only the parties' specs can give."""


@dataclass(frozen=True)
class Exchanges(Outcome):
    """What the moves show, which is all that a transcript keeps."""

    topic: ClassVar[str] = "reallocation"

    requests: int = 0
    transfers: tuple[Transfer, ...] = ()

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if name not in ("before", "holdings", "standings", "satisfied", "best"):
                return super().__getattr__(name)
            raise _Private(
                f"`{name}` is private, so a transcript does not keep it. Use `transfers`, or call "
                "`reallocate` again with the specs."
            )


@dataclass(frozen=True, kw_only=True)
class Reallocation(Exchanges):
    """The same and, for whoever gave all the specs, what only those can tell."""

    before: Mapping[str, frozenset[Resource]]
    holdings: Mapping[str, frozenset[Resource]]
    standings: Mapping[str, Standing]
    best: Allocation | None
    """None if it was not asked for, or if grounding reached a limit, which `detail` then names."""

    @property
    def satisfied(self) -> tuple[str, ...]:
        """The agents that hold all that one of their plans uses."""
        return tuple(name for name, own in self.standings.items() if own.status == "satisfied")
