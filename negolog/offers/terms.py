"""The terms on which an agent bargains: its profile, its hard rules and its tactics."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from math import inf
from typing import Any

from negolog.engines.caching import cached_property
from negolog.errors import NegologError, excerpt
from negolog.inputs import Inputs
from negolog.language.exact import as_decimal, number_of
from negolog.limits import Limits
from negolog.lines import flattened
from negolog.logic.explanation import Verdict
from negolog.logic.tactics import Tactics, read_tactics
from negolog.offers import explaining, search, verdicts
from negolog.offers.bounds import resolved
from negolog.offers.explaining import OfferExplanation
from negolog.offers.residual import Judge
from negolog.policy.breaking import findings
from negolog.policy.declarations import Declarations
from negolog.policy.facts import Facts, hearing
from negolog.policy.gate import Gate
from negolog.policy.issues import Heard, Issue, Offer, Value
from negolog.policy.others import Others
from negolog.policy.profile import Profile, normalised
from negolog.policy.values import KNOWN_NUMBERS
from negolog.spec import Spec


@dataclass(eq=False)
class Terms:
    """What an agent can agree to, and what each offer is worth to it. It never changes."""

    spec: Spec
    gate: Gate
    """The test of whether the agent would sign an offer."""
    tactics: Tactics
    pinned: Mapping[str, Value] = field(default_factory=dict)
    """The values that the partner asked for on requested issues, which searches must keep."""

    @property
    def facts(self) -> Facts:
        """The source of the facts that hard rules see."""
        return self.gate.facts

    @property
    def inputs(self) -> Inputs:
        """The customer's inputs."""
        return self.gate.inputs

    @property
    def limits(self) -> Limits:
        """The limits on size and effort."""
        return self.gate.limits

    @property
    def _declarations(self) -> Declarations:
        assert self.gate.bounds is not None
        return self.gate.bounds.declarations

    @cached_property
    def profile(self) -> Profile:
        """The issues and utilities, with numbers for the bounds that the spec names."""
        return resolved(self.gate, self._declarations.profile)

    @property
    def optional(self) -> frozenset[str]:
        """The issues that an offer may leave out although they have no default."""
        return self._declarations.optional

    @cached_property
    def has_rules(self) -> bool:
        """Whether anything but fixed bounds can make an offer illegal."""
        return bool(self.gate.rulebook.hard or self.gate.rulebook.varying_bounds)

    @cached_property
    def ruled(self) -> set[str]:
        """The issues that hard rules ask about, or whose bounds vary with the deal."""
        book = self.gate.rulebook
        return {
            name
            for name, issue in self.issues.items()
            if issue.declared_name in book.read_issues
            or book.varying_bounds & {*issue.names.values()}
        }

    def unit(self, name: str) -> Any:
        """The amount of an issue that the number 1 stands for in rules."""
        return 1 / self._declarations.scales[name]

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

        def as_given(issue: Issue) -> Issue:
            """A limit that was changed no longer comes from its name."""
            if issue.limit == self.issues.get(issue.name, issue).limit:
                return issue
            return replace(issue, names={w: n for w, n in issue.names.items() if w != "limit"})

        profile = replace(self.profile, issues=normalised(map(as_given, issues)))
        return self.with_profile(profile, optional)

    def with_profile(self, profile: Profile, optional: Iterable[str] | None = None) -> Terms:
        """A copy with a variant of its profile, or with other `optional` issues."""
        kept = self.optional if optional is None else frozenset(optional)
        variant = replace(profile, is_resolved=True)
        return replace(
            self, gate=replace(self.gate, bounds=self.gate.rulebook.bounds(variant, kept))
        )

    def across(self, partner: str, others: Mapping[str, Mapping[str, Issue]]) -> Terms:
        """These terms for one partner. `others` has the issues with each other partner."""
        return self._with_others(partner, Others(others))

    def given(
        self, agreed: Mapping[str, Offer], standing: Mapping[str, Offer] | None = None
    ) -> Terms:
        """A copy that counts the deals with other partners, and offers that they may yet accept."""
        others = Others(self.gate.others.issues, dict(agreed), dict(standing or {}))
        return self._with_others(self.gate.partner, others)

    def _with_others(self, partner: str | None, others: Others) -> Terms:
        if not self.gate.rulebook.has_commitments:
            return self
        return self._copy(gate=self.gate.with_others(partner, others))

    def _copy(self, **changes: Any) -> Terms:
        """A copy that has the same profile."""
        copy = replace(self, **changes)
        vars(copy)["profile"] = self.profile
        return copy

    def judges(self, heard: Heard) -> list[Judge]:
        """The hard rules, paired with each set of facts under which an offer has to obey them."""
        return [Judge(self.gate, world) for world in self.facts.after(heard) if self.has_rules]

    def keeping(self, offer: Offer) -> Terms:
        """These terms, with the values that an offer asks for on the requested issues."""
        if not self.profile.requested:
            return self
        asked = ((issue, offer.get(issue.name)) for issue in self.profile.requested)
        return self.pinning({issue.name: value for issue, value in asked if issue.holds(value)})

    def pinning(self, pinned: Mapping[str, Value]) -> Terms:
        """These terms, with values that every search keeps."""
        if pinned == self.pinned:
            return self
        kept: Terms | None = self.memo.get("kept")
        if kept is None or kept.pinned != pinned:
            kept = self.memo["kept"] = self._copy(pinned=pinned)
        return kept

    def normalised(self, offer: Offer) -> dict[str, Value]:
        """An offer with each value in its usual type, where it has one."""
        issues, typed = self.profile.named, dict(self._flat(offer))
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
        flat = self._flat(offer)
        return {n: (named.get(n) or issue(n)).checked(value) for n, value in flat.items()}

    def _flat(self, offer: Offer) -> Offer:
        """An offer in which each line is under its issue's own name."""
        if not (profile := self.profile).has_lines:
            return offer
        return {getattr(profile.named.get(n), "name", n): v for n, v in flattened(offer).items()}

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

    def has_score(self, offer: Offer) -> bool:
        """Whether each value of an offer is in its issue's domain, as `score` requires."""
        issues = self.issues
        return all(name in issues and issues[name].holds(value) for name, value in offer.items())

    def score(self, offer: Offer, heard: Heard = ()) -> float:
        """What an offer is worth, undiscounted. Its values must be in their domains.

        With an objective this is its value, signed so that more is better, or -inf if it has none.
        """
        if not (objective := (profile := self.profile).objective):
            return profile.score(flattened(offer) if profile.has_lines else offer)
        number = self._number(objective.name, offer, heard)
        return -inf if number is None else objective.sign * float(number)

    def value(self, offer: Offer, heard: Heard = (), of: str | None = None) -> Decimal | Fraction:
        """The exact value of the objective for a whole offer, or that `of` another predicate."""
        if (name := of or (self.profile.objective and self.profile.objective.name)) is None:
            raise self.spec.error(
                f"`{self.spec.name}` has no objective. Add `maximize profit.` under `issues`, or "
                "ask for `utility`."
            )
        for lacking in self.issues.keys() - {*offer, *self.profile.defaults, *self.optional}:
            raise NegologError(f"this offer leaves out `{lacking}`, so it has no `{name}`.")
        if (number := self._number(name, offer, heard)) is None:
            raise NegologError(
                f"`{excerpt(name)}` does not have exactly one number for this offer. `explain` "
                "says which rule is at fault.",
                self.spec.path,
            )
        places = max((issue.places for issue in self.profile.issues), default=0)
        digits = as_decimal(number := number_of(number), places)
        return Fraction(number) if digits is None else digits

    def _number(self, name: str, offer: Offer, heard: Heard) -> Any:
        world = (self.facts.after(heard) or [self.facts.initial_world()])[0]
        values = self.gate.values_of(name, offer, world)
        return values[0] if len(values) == 1 and type(values[0]) in KNOWN_NUMBERS else None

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
        issues = self.issues
        return all(n in issues and issues[n].admits(v) for n, v in self._flat(offer).items())

    def allows(self, offer: Offer, heard: Heard = ()) -> bool:
        """Whether the gate allows an offer."""
        return self.gate.allows(offer, heard)

    def objection(self, offer: Offer, heard: Heard = ()) -> str | None:
        """Why an offer is not allowed, in words that are for the agent's owner alone."""
        if self.allows(offer, heard := hearing(heard)):
            return None
        return str(explaining.breaches(self, self.normalised(offer), heard)[0])

    def first_obstacle(self, offer: Offer, heard: Heard = ()) -> str | None:
        """The label or line of a rule that forbids an offer, or "a limit"; None if allowed."""
        if self.allows(offer, heard):
            return None
        found = (findings(self.gate, offer, world)[1] or () for world in self.facts.after(heard))
        sources = [finding.clause.source for own in found for finding in own]
        if any(source.kind != "rule" for source in sources) or not sources:
            return "a limit"
        rule = sources[0].statement
        return rule.tree.label or f"line {rule.line}" if rule else None

    def classify(self, offer: Offer, heard: Heard = ()) -> Verdict:
        """Acceptable if the offer is allowed, negotiable if another is, and else rejectable."""
        return verdicts.classify(self, offer, heard)

    def explain(self, offer: Offer, heard: Heard = ()) -> OfferExplanation:
        """The verdict, the limits and rules that the offer breaks, and the nearest legal offer."""
        return explaining.explain(self, offer, heard)

    def require_deal(self, heard: Heard = ()) -> None:
        """Raise a `SpecError` that quotes the hard rules, if they allow no deal."""
        explaining.require_deal(self, hearing(heard))

    def best_offer(self, heard: Heard = ()) -> dict[str, Value] | None:
        """The offer worth most among those that the agent may sign, or None."""
        if (best := search.best_offer(self, heard := hearing(heard))) is None:
            verdicts.require_evaluable(self, heard)
        return best

    def nearest(
        self, offer: Offer, heard: Heard = (), roughly: bool = False
    ) -> dict[str, Value] | None:
        """The allowed offer that differs least from this one or, `roughly`, one that is close."""
        return search.nearest(self, offer, hearing(heard), roughly)

    def closest(
        self, wanted: Profile, at_least: float, heard: Heard = ()
    ) -> dict[str, Value] | None:
        """The offer worth most to `wanted`, among allowed ones that score `at_least` so much."""
        return search.closest(self, wanted, at_least, hearing(heard))


def terms_of(spec: Spec, gate: Gate) -> Terms:
    """The terms of a spec, behind the gate for its issues."""
    if (key := (Tactics, gate.rulebook)) not in spec.memo:
        profile = gate.rulebook.profile
        assert profile is not None
        spec.memo[key] = read_tactics(spec, profile.declared or profile.named)
    return Terms(spec, gate, spec.memo[key])
