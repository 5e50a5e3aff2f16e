"""The proposal, <G, S, R> in the paper."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

from negolog.errors import NegologError
from negolog.terms import Literal, literals
from negolog.worded import Worded


@dataclass(frozen=True, init=False, repr=False)
class Proposal(Worded):
    """A deal on `goals` (G), if `assumptions` (S) hold of the receiver.

    `conditions` (R) are what the sender states about itself.

    >>> Proposal(goals=["low_pr"], conditions=["cash", "- student"])
    Proposal(goals=['low_pr'], assumptions=[], conditions=['-student', 'cash'])
    """

    topic: ClassVar[str] = "abduction"

    goals: frozenset[Literal]
    assumptions: frozenset[Literal]
    conditions: frozenset[Literal]

    def __init__(
        self,
        goals: str | Iterable[str],
        assumptions: str | Iterable[str] = (),
        conditions: str | Iterable[str] = (),
    ) -> None:
        object.__setattr__(self, "goals", literals(goals))
        object.__setattr__(self, "assumptions", literals(assumptions))
        object.__setattr__(self, "conditions", literals(conditions))
        if not self.goals:
            raise NegologError("a proposal needs at least one goal.")

    def __repr__(self) -> str:
        parts = (f"{name}={sorted(members)}" for name, members in vars(self).items())
        return f"Proposal({', '.join(parts)})"
