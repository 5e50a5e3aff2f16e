"""Converts NegMAS outcome spaces and utility functions to negolog's issues and profiles."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from math import isclose, isfinite, prod
from random import Random
from typing import Any

from negmas.outcomes import ContiguousIssue
from negmas.preferences import AffineUtilityFunction, LinearAdditiveUtilityFunction
from negmas.preferences.discounted import ExpDiscountedUFun

from negolog.agent import Agent
from negolog.errors import NegologError
from negolog.interop.domains.common import text
from negolog.interop.domains.values import additive_profile, is_listed, sampled, stepped
from negolog.offers import Issue, Offer, Profile, Value
from negolog.spec import Spec

MOST_LISTED = 100_000
LEVELS = 201
"""How many values to probe of a real issue, or of one with over `MOST_INTEGERS` integers."""
MOST_INTEGERS = 2_000
MOST_PROBES = 2_000


def agent_from(ufun: Any, name: str | None = None, *, space: Any = None) -> Agent:
    """An agent with the utility and reservation value of a NegMAS function that is additive.

    `space` is the outcome space, if the function has none of its own.
    """
    space = getattr(ufun, "outcome_space", None) if space is None else space
    if space is None:
        raise NegologError("agent_from takes a NegMAS utility function with an outcome space.")
    translation = OutcomeMapping(space)
    profile = profile_of(ufun, translation, list(translation.issues.values()))
    return agent_with(profile, name or ufun.name)


def agent_with(profile: Profile, name: str) -> Agent:
    """An agent that has a profile and nothing else."""
    return Agent(Spec(name, f"<{name}>"), profile=profile).validated()


class OutcomeMapping:
    """Translates between the outcomes (tuples) of a NegMAS outcome space and offers (dicts).

    If an agent's `own` issues are given, values in offers take the types and spellings of those.
    """

    def __init__(self, space: Any, own: Mapping[str, Issue] | None = None) -> None:
        if not getattr(space, "issues", None):
            raise NegologError("the outcome space has no issues. Make it with negmas.make_os.")
        self.issues: dict[str, Issue] = {}
        self._theirs: dict[str, dict[Value, Any]] = {}
        for issue in space.issues:
            name = text(str(issue.name), "an issue's name")
            self.issues[name] = self._unscored_issue(name, issue, (own or {}).get(name))
        self._ours = {
            n: {v: key for key, v in values.items()} for n, values in self._theirs.items()
        }

    def offer(self, outcome: Sequence[Any]) -> Offer:
        """An outcome as an offer."""
        pairs = zip(self.issues, map(_plain, outcome), strict=True)
        return {name: self._ours.get(name, {}).get(value, value) for name, value in pairs}

    def outcome(self, offer: Offer) -> tuple[Any, ...]:
        """An offer as an outcome. The offer must give a value to every issue."""
        return tuple(self._theirs.get(n, {}).get(offer[n], offer[n]) for n in self.issues)

    def holds(self, offer: Offer) -> bool:
        """Whether an offer is an outcome of the space."""
        return all(issue.holds(offer.get(name)) for name, issue in self.issues.items())

    def _unscored_issue(self, name: str, issue: Any, own: Issue | None) -> Issue:
        qualitative = own is not None and own.kind == "qualitative"
        whole = isinstance(issue, ContiguousIssue) and issue.step == 1 and not qualitative
        if (whole or issue.is_continuous()) and isfinite(issue.max_value - issue.min_value):
            ends = (_plain(issue.min_value), 0.0), (_plain(issue.max_value), 0.0)
            return Issue(name, "integer" if whole else "real", ends)
        if not issue.is_discrete() or issue.cardinality > MOST_LISTED:
            raise NegologError(
                f"`{name}` must be a finite range, or at most {MOST_LISTED:,} values."
            )
        values = [_plain(value) for value in issue.all]
        usual = values if own is None else [own.normalised(value) for value in values]
        if not qualitative and all(type(value) in (int, float) for value in usual):
            self._theirs[name] = dict(zip(usual, values, strict=True))
            return stepped(name, usual)
        labels = (text(str(value), f"a value of `{name}`") for value in usual)
        self._theirs[name] = dict(zip(labels, values, strict=True))
        return Issue(name, "qualitative", table=dict.fromkeys(self._theirs[name], 0.0))


def profile_of(
    ufun: Any, translation: OutcomeMapping, issues: Sequence[Issue], steps: int | None = None
) -> Profile:
    """The profile of an additive utility function, found by varying one issue at a time.

    Raises if probing shows that the function is not additive. A discount that applies at each step
    is compounded over `steps`, the length of the negotiation, or applied once if that is None.
    """
    base = {issue.name: issue.corners()[0] for issue in issues}
    level = worth_of(ufun, translation, base)

    def gain(name: str, value: Value) -> float:
        return worth_of(ufun, translation, {**base, name: value}) - level

    parts = [sampled(issue, partial(gain, issue.name), _levels(issue)) for issue in issues]
    profile = additive_profile(parts, level, reservation_of(ufun))
    additive = isinstance(
        _undiscounted(ufun), LinearAdditiveUtilityFunction | AffineUtilityFunction
    )
    if not additive and not agrees(ufun, translation, profile):
        raise NegologError(
            f"this {type(ufun).__name__} is not a sum over its issues, so negolog cannot play it. "
            "Give an additive function, or put the outcomes on one issue."
        )
    if isinstance(ufun, ExpDiscountedUFun) and 0 < (ufun.discount or 1) < 1:
        times = (steps or 1) if ufun.factor == "step" else 1
        return replace(profile, discount=ufun.discount**times)
    return profile


def worth_of(ufun: Any, translation: OutcomeMapping, offer: Offer) -> float:
    """The undiscounted utility of an offer under a NegMAS function. Raises if it is not finite."""
    outcome = translation.outcome(offer)
    if (worth := _undiscounted(ufun)(outcome)) is None or not isfinite(worth):
        raise NegologError(
            f"the utility of {outcome} is {worth}. Give every outcome a number, and write "
            "constraints as an agent's hard rules."
        )
    return float(worth)


def reservation_of(ufun: Any) -> float | None:
    """The reservation value of a NegMAS function, or None if it has no finite one."""
    stated = (ufun.reserved_value, _undiscounted(ufun).reserved_value)
    return max((float(v) for v in stated if v is not None and isfinite(v)), default=None)


def agrees(ufun: Any, translation: OutcomeMapping, profile: Profile) -> bool:
    """Whether a NegMAS function and a profile give the same scores.

    They are compared on every combination of the probed values of the issues or, if there are more
    than `MOST_PROBES` of those, on a fixed random sample.
    """
    return all(
        isclose(worth_of(ufun, translation, offer), profile.score(offer), abs_tol=1e-9)
        for offer in _probes([profile.named[name] for name in translation.issues])
    )


def _probes(issues: Sequence[Issue]) -> Iterator[Offer]:
    levels, random = [_levels(issue) for issue in issues], Random(0)
    combinations: Iterator[tuple[Value, ...]] = product(*levels)
    if prod(map(len, levels)) > MOST_PROBES:
        combinations = (tuple(map(random.choice, levels)) for _ in range(MOST_PROBES))
    for values in combinations:
        yield {issue.name: value for issue, value in zip(issues, values, strict=True)}


def _levels(issue: Issue) -> Sequence[Value]:
    if is_listed(issue):
        return issue.corners()
    low, high = issue.low, issue.high
    if issue.kind == "integer" and high - low < MOST_INTEGERS:
        return range(int(low), int(high) + 1)
    even = (min(high, low + (high - low) * step / (LEVELS - 1)) for step in range(LEVELS))
    return [round(x) if issue.kind == "integer" else x for x in even]


def _undiscounted(ufun: Any) -> Any:
    return ufun.ufun if isinstance(ufun, ExpDiscountedUFun) else ufun


def _plain(value: Any) -> Any:
    return value.item() if hasattr(value, "item") else value  # NumPy's numbers.
