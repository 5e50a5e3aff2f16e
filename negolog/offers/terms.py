"""The terms on which an agent bargains: its profile, its hard rules and its tactics."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from negolog.engines.caching import cached_property
from negolog.errors import NegologError, excerpt
from negolog.limits import Limits
from negolog.logic.tactics import Tactics, read_tactics
from negolog.offers import search
from negolog.policy.facts import Facts, hearing
from negolog.policy.gate import Gate
from negolog.policy.issues import Heard, Issue, Offer, Value
from negolog.policy.profile import Profile, normalised
from negolog.spec import Spec

if TYPE_CHECKING:
    from negolog.logic.explanation import Verdict
    from negolog.offers.explaining import OfferExplanation
    from negolog.offers.problem import Judge
    from negolog.offers.rules import HardRules


@dataclass(frozen=True, eq=False)
class Terms:
    """What an agent can agree to, and what each offer is worth to it."""

    spec: Spec
    limits: Limits
    profile: Profile
    tactics: Tactics
    facts: Facts
    rules: HardRules | None = None
    optional: frozenset[str] = frozenset()
    """The issues that an offer may leave out although they have no default."""
    pinned: Mapping[str, Value] = field(default_factory=dict)
    """The values that the partner asked for on requested issues, which searches must keep."""

    @cached_property
    def gate(self) -> Gate:
        """The test of whether the agent would sign an offer."""
        return Gate(self.facts, self.rules, self.profile, self.optional)

    @cached_property
    def memo(self) -> dict[object, Any]:
        """A cache for the results of searches on these terms."""
        return {}

    @property
    def issues(self) -> Mapping[str, Issue]:
        """The issues by name, in declared order."""
        return self.profile.named

    def with_issues(self, issues: Iterable[Issue], optional: Iterable[str] | None = None) -> Terms:
        """A copy with some of its issues, whose limits, aspirations and weights may differ."""
        profile = replace(self.profile, issues=normalised(issues))
        kept = self.optional if optional is None else frozenset(optional)
        return replace(self, profile=profile, optional=kept)

    def across(self, partner: str, others: Mapping[str, Mapping[str, Issue]]) -> Terms:
        """These terms for one partner. `others` has the issues with each other partner."""
        if self.rules is None or not self.spec.rules.commitments:
            return self
        return replace(self, rules=self.rules.across(partner, others))

    def given(
        self, agreed: Mapping[str, Offer], standing: Mapping[str, Offer] | None = None
    ) -> Terms:
        """A copy that counts the deals with other partners, and offers that they may yet accept."""
        if self.rules is None:
            return self
        return replace(self, rules=self.rules.given(agreed, standing or {}))

    def judges(self, heard: Heard) -> list[Judge]:
        """The hard rules, paired with each set of facts under which an offer has to obey them."""
        if self.rules is None:
            return []
        from negolog.offers.problem import Judge

        return [Judge(self.rules, world) for world in self.facts.after(heard)]

    def keeping(self, offer: Offer) -> Terms:
        """These terms, with the values that an offer asks for on the requested issues."""
        if not self.profile.requested:
            return self
        asked = ((issue, offer.get(issue.name)) for issue in self.profile.requested)
        pinned = {issue.name: value for issue, value in asked if issue.holds(value)}
        if pinned == self.pinned:
            return self
        kept: Terms | None = self.memo.get("kept")
        if kept is None or kept.pinned != pinned:
            kept = self.memo["kept"] = replace(self, pinned=pinned)
        return kept

    def normalised(self, offer: Offer) -> dict[str, Value]:
        """An offer with each value in its usual type, where it has one."""
        issues, typed = self.profile.named, dict(offer)
        for name, value in typed.items():
            issue, kind = issues.get(name), type(value)
            if issue and not (kind is issue.plain_type or (kind is str and value in issue.table)):
                typed[name] = issue.normalised(value)
        return typed

    def checked(self, offer: Offer) -> dict[str, Value]:
        """An offer with each value in its usual type. An unknown issue or value is an error."""
        if not isinstance(offer := getattr(offer, "terms", None) or offer, (dict, Mapping)):
            raise NegologError(
                f"an offer maps issues to values; a {type(offer).__name__} does not."
            )
        named, issue = self.profile.named, self.profile.issue
        return {n: (named.get(n) or issue(n)).checked(value) for n, value in offer.items()}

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

    def utility(self, offer: Offer | None, time: float = 0.0) -> float:
        """What an offer, or None for no deal, is worth at a relative time from 0 to 1."""
        if not (isinstance(time, int | float) and 0 <= time <= 1):
            raise NegologError(f"time is relative, from 0 to 1, and cannot be {time!r}.")
        score = self.profile.reservation if offer is None else self.score(self.checked(offer))
        return float(score * self.profile.discount**time)

    def breakdown(self, offer: Offer) -> dict[str, float]:
        """What each issue adds to the score of an offer."""
        return self.profile.breakdown(self.checked(offer))

    def within_limits(self, offer: Offer) -> bool:
        """Whether each value that the offer gives is in its domain and meets its limit."""
        return self.gate.within_limits(offer)

    def allows(self, offer: Offer, heard: Heard = ()) -> bool:
        """Whether the gate allows an offer."""
        if self.gate.allows(offer, heard):
            return True
        usual = self.normalised(offer)
        return (
            any(usual[n] is not v for n, v in offer.items())
            and usual != offer
            and self.gate.allows(usual, heard)
        )

    def objection(self, offer: Offer, heard: Heard = ()) -> str | None:
        """Why an offer is not allowed, in words that are for the agent's owner alone."""
        if self.allows(offer, heard := hearing(heard)):
            return None
        from negolog.offers.explaining import breaches

        return str(breaches(self, offer, heard)[0])

    def first_obstacle(self, offer: Offer) -> str | None:
        """The label or line of a rule that forbids an offer, or "a limit"; None if allowed."""
        if self.allows(offer):
            return None
        broken = (judge.rules.first_broken(offer, judge.world) for judge in self.judges(()))
        rule = next(filter(None, broken), None) if self.within_limits(offer) else None
        return "a limit" if rule is None else rule.tree.label or f"line {rule.line}"

    def classify(self, offer: Offer, heard: Heard = ()) -> Verdict:
        """Acceptable if the offer is allowed, negotiable if another is, and else rejectable."""
        from negolog.offers.explaining import classify

        return classify(self, offer, heard)

    def explain(self, offer: Offer, heard: Heard = ()) -> OfferExplanation:
        """The verdict, the limits and rules that the offer breaks, and the nearest legal offer."""
        from negolog.offers.explaining import explain

        return explain(self, offer, heard)

    def require_deal(self, heard: Heard = ()) -> None:
        """Raise a `SpecError` that quotes the hard rules, if they allow no deal."""
        if self.rules is not None or not self.facts.after(heard := hearing(heard)):
            from negolog.offers.explaining import require_deal

            require_deal(self, hearing(heard))

    def best_offer(self, heard: Heard = ()) -> dict[str, Value] | None:
        """The offer worth most among those that the limits and hard rules allow."""
        return search.best_offer(self, hearing(heard))

    def nearest(self, offer: Offer, heard: Heard = ()) -> dict[str, Value] | None:
        """The allowed offer that differs least from this one."""
        return search.nearest(self, offer, hearing(heard))

    def closest(
        self, wanted: Profile, at_least: float, heard: Heard = ()
    ) -> dict[str, Value] | None:
        """The offer worth most to `wanted`, among allowed ones that score `at_least` so much."""
        return search.closest(self, wanted, at_least, hearing(heard))


def read_terms(spec: Spec, limits: Limits, facts: Facts, profile: Profile | None = None) -> Terms:
    """The terms of a spec. A `profile` from a scenario file stands in for its issues."""
    facts.inputs.require()
    given = profile
    if statements := spec.section("issues"):
        from negolog.policy.reading import named_bounds, read_issues

        profile = read_issues(statements, profile)
    if profile is None or not profile.issues:
        raise spec.error(
            f"`{spec.name}` has no issues to bargain over. Add `declare issues:`, with lines "
            "such as `price : real 80..120, up, limit 90.`",
            missing="",
        )
    rules = None
    if spec.rules.rules or spec.rules.commitments:
        from negolog.offers.rulebook import Rulebook
        from negolog.offers.rules import HardRules

        rules = HardRules(Rulebook(facts, limits, {None: profile.issues}, spec.partner))
    if statements and (names := named_bounds(statements)):
        from negolog.offers.bounds import bound

        values = {name: bound(name, statement, facts, rules) for name, statement in names.items()}
        profile = read_issues(statements, given, values)
    return Terms(spec, limits, profile, read_tactics(spec, profile.named), facts, rules)
