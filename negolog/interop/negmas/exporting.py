"""An agent's issues and utility as NegMAS objects, made only of parts that NegMAS can save."""

from collections.abc import Sequence
from itertools import pairwise
from math import inf
from typing import Any

from negmas import make_issue, make_os
from negmas.preferences import LinearAdditiveUtilityFunction, UtilityFunction
from negmas.preferences.value_fun import AffineFun, AggregatingFun, TableFun, TrapezoidalFun
from negmas.serialization import PYTHON_CLASS_IDENTIFIER, deserialize

from negolog.agent import Agent
from negolog.errors import NegologError
from negolog.interop.domains.values import is_listed
from negolog.offers import TOLERANCE, Issue, Profile


def outcome_space(agent: Agent) -> Any:
    """An agent's issues as a NegMAS outcome space. An outcome lists values in the issues' order."""
    return space_of(agent.terms.profile)


def utility_function(agent: Agent) -> Any:
    """An agent's undiscounted utility and reservation value as a NegMAS utility function.

    The function does not express the agent's limits and hard rules.
    """
    return function_of(agent.terms.profile, agent.name)


def space_of(profile: Profile) -> Any:
    """A profile's issues as an outcome space."""

    def values(issue: Issue) -> Any:
        if is_listed(issue):
            return list(issue.corners())
        if issue.kind == "date":
            raise issue.sources["domain"].error(
                "NegMAS has no dates. Count days in an integer issue."
            )
        number = int if issue.kind == "integer" else float
        return number(issue.low), number(issue.high)

    return make_os([make_issue(values(i), i.name) for i in profile.issues], name="domain")


def function_of(profile: Profile, name: str) -> Any:
    """A profile as a utility function over its own outcome space."""
    profile.require_additive()
    parts = [_value_function(issue) for issue in profile.issues], [i.weight for i in profile.issues]
    shared = {"outcome_space": space_of(profile), "reserved_value": profile.reservation}
    greatest = sum(issue.weight * issue.score(issue.best) for issue in profile.issues)
    if not profile.bonuses and greatest <= profile.cap + TOLERANCE:
        return LinearAdditiveUtilityFunction(*parts, name=name, **shared)
    rectangles = [{"worth": b.worth, "ranges": list(map(list, b.ranges))} for b in profile.bonuses]
    cap = None if profile.cap == inf else profile.cap
    return CappedUtilityFunction(*parts, rectangles, cap, name=name, **shared)


def _value_function(issue: Issue) -> Any:
    if is_listed(issue):
        return TableFun({value: issue.score(value) for value in issue.corners()})
    (low, first), (high, last) = issue.curve[0], issue.curve[-1]
    if len(issue.curve) <= 2:
        slope = (last - first) / (high - low) if low < high else 0.0
        return AffineFun(slope, first - slope * low)
    pieces = [(left, right, end - start) for (left, start), (right, end) in pairwise(issue.curve)]
    ramps = tuple(TrapezoidalFun(left, right, high, high) for left, right, _ in pieces)
    return AggregatingFun(ramps, tuple(rise for *_, rise in pieces), first)


class CappedUtilityFunction(UtilityFunction):  # type: ignore[misc]
    """A utility as Genius computes it: a weighted sum plus hyper-rectangle bonuses, up to a cap."""

    def __init__(
        self,
        values: Sequence[Any],
        weights: Sequence[float],
        rectangles: Sequence[dict[str, Any]],
        cap: float | None,
        version: int = 1,
        **keywords: Any,
    ) -> None:
        if version != 1:
            raise NegologError("this function was saved by a later negolog. Upgrade.")
        super().__init__(**keywords)
        self.values, self.weights, self.rectangles, self.cap = values, weights, rectangles, cap
        self._names = [issue.name for issue in self.outcome_space.issues]

    def eval(self, offer: tuple[Any, ...]) -> float:
        named = dict(zip(self._names, offer, strict=True))
        total = sum(w * f(v) for w, f, v in zip(self.weights, self.values, offer, strict=True))
        for rectangle in self.rectangles:
            if all(low <= named[name] <= high for name, low, high in rectangle["ranges"]):
                total += rectangle["worth"]
        return float(total if self.cap is None else min(total, self.cap))

    def to_dict(self, python_class_identifier: str = PYTHON_CLASS_IDENTIFIER) -> dict[str, Any]:
        return {
            **super().to_dict(python_class_identifier=python_class_identifier),
            python_class_identifier: f"{__name__}.{type(self).__name__}",
            "version": 1,
            "values": [f.to_dict(python_class_identifier) for f in self.values],
            "weights": list(self.weights),
            "rectangles": list(self.rectangles),
            "cap": self.cap,
        }

    @classmethod
    def from_dict(
        cls, d: dict[str, Any], python_class_identifier: str = PYTHON_CLASS_IDENTIFIER
    ) -> Any:
        d = {key: part for key, part in d.items() if key != python_class_identifier}
        return cls(**deserialize(d, python_class_identifier=python_class_identifier))
