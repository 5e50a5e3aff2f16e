"""The test of whether an agent would sign. Every verdict, search, player and report uses it."""

from __future__ import annotations

from collections.abc import Mapping, Set
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from negolog.policy.facts import Facts, World
from negolog.terms import Literal

if TYPE_CHECKING:
    from negolog.logic.explanation import Reason
    from negolog.offers.rules import HardRules
    from negolog.policy.issues import Heard, Issue, Offer
    from negolog.policy.profile import Profile


@dataclass(frozen=True, eq=False)
class Gate:
    """An agent's domains, limits, reservation value, `pr`, hard rules and commitments."""

    facts: Facts
    rules: HardRules | None = None
    profile: Profile | None = None
    """None for a deal that is on goals alone, and has no terms."""
    optional: frozenset[str] = frozenset()
    """The issues that an offer may leave out although they have no default."""
    heard: frozenset[Literal] = frozenset()
    """The facts that the agent's owner has given it, for a deal on goals."""

    @property
    def linked(self) -> Set[str]:
        """The names of the predicates that, if heard, may change what the hard rules see."""
        return self.facts.linked

    @property
    def harmful_predicates(self) -> Set[str]:
        """The signed names of the predicates that, if heard, may break a hard rule."""
        return self.facts.harmful_predicates

    def allows(self, offer: Offer, heard: Heard = ()) -> bool:
        """Whether the agent may make or accept an offer, given the goals and facts `heard`."""
        worlds, profile = self.facts.after(heard), self.profile
        if profile is not None:
            offer = {**profile.defaults, **offer} if profile.defaults else offer
            whole = (
                len(offer) == len(profile.issues) or profile.named.keys() - offer <= self.optional
            )
            if not (self.within_limits(offer) and whole) or profile.falls_short(offer):
                return False
        rules = self.rules
        return bool(worlds) and (rules is None or all(rules.allow(offer, w) for w in worlds))

    def within_limits(self, offer: Offer) -> bool:
        """Whether each value that the offer gives is in its domain and meets its limit."""
        issues = self.profile.named if self.profile else {}
        for name, value in offer.items():
            if name not in issues or not issues[name].admits(value):
                return False
        return True

    def allows_goals(self, goals: Set[Literal], claims: Set[Literal]) -> bool:
        """Whether the agent may deal on some goals with a party that has made these claims."""
        among_others = self.rules is not None and len(self.rules.book.issues) > 1
        if among_others and len(goals) > 1:
            return False  # Commitments remember one goal with each partner.
        return self.allows({}, self._heard_with(goals, claims))

    def worlds(self, goals: Set[Literal], claims: Set[Literal]) -> tuple[World, ...]:
        """The sets of facts under which the hard rules judge a deal on these goals."""
        return self.facts.after(self._heard_with(goals, claims))

    def might_allow(self, goals: Set[Literal], claims: Set[Literal]) -> bool:
        """False if the rules forbid these goals whatever else is heard."""
        world = self.facts.at_most(self._heard_with(goals, claims))
        return self.rules is None or self.rules.allow({}, world)

    def broken_by_goals(self, goals: Set[Literal], claims: Set[Literal]) -> list[Reason]:
        """The hard rules and commitments that a deal on some goals breaks."""
        heard = self._heard_with(goals, claims)
        worlds = self.facts.after(heard) or [self.facts.at_most(heard)]
        return [reason for w in worlds if self.rules for reason in self.rules.broken({}, w)]

    def across(self, partner: str, others: Mapping[str, Mapping[str, Issue]]) -> Gate:
        """The gate for one partner. `others` has the agent's issues with each other partner."""
        return replace(self, rules=self.rules and self.rules.across(partner, others))

    def given(self, agreed: Mapping[str, Offer], standing: Mapping[str, Offer]) -> Gate:
        """A copy that counts the deals with other partners, and offers that they may yet accept."""
        return replace(self, rules=self.rules and self.rules.given(agreed, standing))

    def _heard_with(self, goals: Set[Literal], claims: Set[Literal]) -> frozenset[Literal]:
        return self.heard | goals | self.facts.admitted(claims)
