"""What a group's negotiation settled."""

from dataclasses import dataclass
from typing import Any, ClassVar

from negolog.dialogue import Outcome
from negolog.worded import Worded


@dataclass(frozen=True)
class Agreement(Worded):
    """One pair's deal: a mapping of issue to value, or a `Proposal`, as its proposer made it."""

    topic: ClassVar[str] = "majority"

    proposer: str
    accepter: str
    terms: Any
    round: int


@dataclass(frozen=True)
class Warned(Worded):
    """A warning that the chair gave, and whether the player was expelled for it."""

    topic: ClassVar[str] = "majority"

    player: str
    round: int
    case: int
    partners: tuple[str, ...]
    """In case 1, those who opposed the player; in case 2, those that it opposed without support."""
    expelled: bool = False


@dataclass(frozen=True)
class MajorityOutcome(Outcome):
    """The status is "agreed" only for a global agreement. Local groups stand either way."""

    topic: ClassVar[str] = "majority"

    groups: tuple[frozenset[str], ...] = ()
    """The maximal sets in which every pair agreed, the largest first. They may overlap."""
    agreements: tuple[Agreement, ...] = ()
    """Every pair's deal, in order, including those of players who later left."""
    unsettled: tuple[tuple[str, str], ...] = ()
    """The pairs that were still open at the end."""
    warnings: tuple[Warned, ...] = ()
    expelled: tuple[str, ...] = ()
    quit: tuple[str, ...] = ()
    rounds: int = 0

    def terms(self, a: str, b: str) -> Any:
        """The deal between two players, or None."""
        return next((d.terms for d in self.agreements if {d.proposer, d.accepter} == {a, b}), None)
