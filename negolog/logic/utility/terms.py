"""The terms on which an agent bargains: its profile, its hard rules and its tactics."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from negolog.errors import NegologError, excerpt
from negolog.limits import Limits
from negolog.logic.utility.issues import TOLERANCE, Issue, Offer, Value
from negolog.logic.utility.profile import Profile, normalised
from negolog.spec import Spec

Heard = str | Iterable[str]


@dataclass(frozen=True, eq=False)
class Terms:
    """What an agent can agree to, and what each offer is worth to it."""

    spec: Spec
    limits: Limits
    profile: Profile
    rules: Any = None
    tactics: Any = None

    @property
    def issues(self) -> Mapping[str, Issue]:
        """The issues by name, in declared order."""
        return self.profile.named

    def with_issues(self, issues: Iterable[Issue]) -> Terms:
        """A copy with some of its issues, whose limits, aspirations and weights may differ."""
        return replace(self, profile=replace(self.profile, issues=normalised(issues)))

    def checked(self, offer: Offer) -> dict[str, Value]:
        """An offer with each value in its usual type. An unknown issue or value is an error."""
        if not isinstance(offer, Mapping):
            raise NegologError(
                f"an offer maps issues to values; a {type(offer).__name__} does not."
            )
        return {name: self.profile.issue(name).checked(value) for name, value in offer.items()}

    def read_offer(self, typed: str | Iterable[str]) -> dict[str, Value]:
        """An offer from items `ISSUE=VALUE`, given apart or as one text with commas between."""
        if isinstance(typed, str):
            typed = re.split(r"[,;](?=[^,;=]*=)", typed)
        offer: dict[str, Value] = {}
        for item in typed:
            name, equals, text = item.partition("=")
            if not equals:
                raise NegologError(f"write `{excerpt(item)}` as ISSUE=VALUE.")
            bare = {known.strip(): known for known in self.issues}
            name = name if name in self.issues else name.strip().strip('"')
            issue = self.profile.issue(name if name in self.issues else bare.get(name, name))
            if issue.name in offer:
                raise NegologError(f"`{issue.name}` is given twice. Remove one.")
            offer[issue.name] = issue.read(text)
        return offer

    def score(self, offer: Offer) -> float:
        """What an offer is worth, undiscounted. Its values must be in their domains."""
        return self.profile.score(offer)

    def utility(self, offer: Offer, time: float = 0.0) -> float:
        """What an offer is worth at a relative time from 0 to 1."""
        if not (isinstance(time, int | float) and 0 <= time <= 1):
            raise NegologError(f"time is relative, from 0 to 1, and cannot be {time!r}.")
        return float(self.profile.score(self.checked(offer)) * self.profile.discount**time)

    def breakdown(self, offer: Offer) -> dict[str, float]:
        """What each issue adds to the score of an offer."""
        return self.profile.breakdown(self.checked(offer))

    def within_limits(self, offer: Offer) -> bool:
        """Whether each value that the offer gives is in its domain and meets the hard constraint."""
        issues = self.profile.named
        for name, value in offer.items():
            issue = issues.get(name)
            if issue is None or not (issue.holds(value) and issue.meets(value, issue.limit)):
                return False
        return True

    def aspired(self, offer: Offer) -> bool:
        """Whether each value that the offer gives meets the soft constraint."""
        issues = self.profile.named
        return all(issues[name].meets(v, issues[name].aspiration) for name, v in offer.items())

    def allows(self, offer: Offer, heard: Heard = ()) -> bool:
        """Whether an offer, with the defaults for what it leaves out, may be made or accepted.

        It must keep to the domains, the limits, the reservation value and the hard rules.
        """
        profile = self.profile
        whole = {**profile.defaults, **offer} if profile.defaults else offer
        return (
            self.within_limits(whole)
            and (not profile.reservation or profile.score(whole) >= profile.reservation - TOLERANCE)
            and (self.rules is None or self.rules.allows(whole, heard))
        )


def read_terms(spec: Spec, limits: Limits, profile: Profile | None = None) -> Terms:
    """The terms of a spec. A `profile` from a scenario file stands in for its issues."""
    if statements := spec.section("issues"):
        from negolog.logic.utility.reading import read_issues

        profile = read_issues(statements, profile)
    if profile is None or not profile.issues:
        raise spec.error(
            f"`{spec.name}` has no issues to bargain over. Add `declare issues:`, with lines "
            "such as `price : real 80..120, up, limit 90.`"
        )
    return Terms(spec, limits, profile)
