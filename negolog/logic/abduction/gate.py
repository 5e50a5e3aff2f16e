"""What abduction asks of an agent's hard rules, which lie above it."""

from collections.abc import Iterator, Set
from typing import Protocol

from negolog.language import Literal
from negolog.logic.explanation import Reason


class GoalGate(Protocol):
    """The hard rules and commitments that bear on a deal on goals."""

    @property
    def linked(self) -> Set[str]:
        """The names of the predicates that, if heard, may change what the rules see."""

    @property
    def harmful_predicates(self) -> Set[str]:
        """The signed names of the predicates that, if heard, may break a rule."""

    def allows_goals(self, goals: Set[Literal], claims: Set[Literal]) -> bool:
        """Whether the agent may deal on some goals with a party that has made these claims."""

    def might_allow(self, goals: Set[Literal], claims: Set[Literal]) -> bool:
        """False if the rules forbid these goals whatever else is heard."""

    def with_approvals(self) -> Iterator[tuple[tuple[str, ...], "GoalGate"]]:
        """Each set of the approvals that may yet come, fewest first, with the gate that has it."""

    def broken_by_goals(self, goals: Set[Literal], claims: Set[Literal]) -> list[Reason]:
        """The rules that a deal on some goals breaks."""
