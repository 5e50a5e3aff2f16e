"""The gate for a deal on goals alone."""

from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, replace

from negolog.errors import LimitError
from negolog.language import Literal
from negolog.logic.explanation import Reason
from negolog.policy.breaking import broken_rules, require_evaluable
from negolog.policy.facts import World
from negolog.policy.gate import Gate
from negolog.policy.issues import Issue, Offer
from negolog.policy.others import Others
from negolog.subsets import subsets

MOST_APPROVALS = 10


@dataclass(frozen=True, eq=False)
class GoalsGate:
    """The hard rules and commitments that are not about terms alone, as abduction asks for them."""

    gate: Gate
    heard: frozenset[Literal] = frozenset()
    """The facts that the agent's owner has given it."""
    awaits_approvals: bool = True
    """Whether a verdict counts on approvals that may yet come."""

    @property
    def linked(self) -> Set[str]:
        """The names of the predicates that, if heard, may change what the hard rules see."""
        return self.gate.facts.linked

    @property
    def harmful_predicates(self) -> Set[str]:
        """The signed names of the predicates that, if heard, may break a hard rule."""
        return self.gate.facts.harmful_predicates

    def allows_goals(self, goals: Set[Literal], claims: Set[Literal]) -> bool:
        """Whether the agent may deal on some goals with a party that has made these claims."""
        if self.gate.others.issues and len(goals) > 1:
            return False  # Commitments remember one goal with each partner.
        if self.gate.allows({}, self._heard_with(goals, claims)):
            return True
        require_evaluable(self.gate, self._heard_with(frozenset(), claims))
        return False

    def worlds(self, goals: Set[Literal], claims: Set[Literal]) -> tuple[World, ...]:
        """The sets of facts under which the hard rules judge a deal on these goals."""
        return self.gate.facts.after(self._heard_with(goals, claims))

    def might_allow(self, goals: Set[Literal], claims: Set[Literal]) -> bool:
        """False if the rules forbid these goals whatever else is heard."""
        return not self.gate.evaluated((), self._at_most(goals, claims), stops_early=True).is_broken

    def broken_by_goals(self, goals: Set[Literal], claims: Set[Literal]) -> list[Reason]:
        """The hard rules and commitments that a deal on some goals breaks."""
        worlds = self.worlds(goals, claims) or [self._at_most(goals, claims)]
        return [reason for world in worlds for reason in broken_rules(self.gate, {}, world)]

    def with_approvals(self) -> Iterator[tuple[tuple[str, ...], "GoalsGate"]]:
        """Each set of the approvals that may yet come, fewest first, with the gate that has it."""
        yield (), self
        read = self.gate.facts.read & self.gate.inputs.approvals - self.heard
        awaited = sorted(read) if self.awaits_approvals else []
        if len(awaited) > MOST_APPROVALS:
            raise LimitError(
                f"{len(awaited)} approvals bear on goals, and at most {MOST_APPROVALS} can be "
                "weighed. Give some of them as inputs.",
                self.gate.rulebook.spec.path,
            )
        for some in subsets(awaited, least=1):
            yield some, replace(self, heard=self.heard.union(some))

    def across(self, partner: str, others: Mapping[str, Mapping[str, Issue]]) -> "GoalsGate":
        """The gate for one partner. `others` has the agent's issues with each other partner."""
        return replace(self, gate=self.gate.with_others(partner, Others(others)))

    def given(self, agreed: Mapping[str, Offer], standing: Mapping[str, Offer]) -> "GoalsGate":
        """A copy that counts the deals with other partners, and offers that they may yet accept."""
        others = Others(self.gate.others.issues, dict(agreed), dict(standing))
        return replace(self, gate=self.gate.with_others(self.gate.partner, others))

    def _at_most(self, goals: Set[Literal], claims: Set[Literal]) -> World:
        return self.gate.facts.at_most(self._heard_with(goals, claims), self.gate.inputs.approvals)

    def _heard_with(self, goals: Set[Literal], claims: Set[Literal]) -> frozenset[Literal]:
        return self.heard | goals | self.gate.facts.admitted(claims)
