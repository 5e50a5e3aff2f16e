"""What offers are worth to one agent."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import NamedTuple

from negolog.engines.caching import cached_property
from negolog.errors import NegologError, excerpt, suggestion
from negolog.policy.issues import TOLERANCE, Issue, Offer, Value
from negolog.spec import Statement


class Bonus(NamedTuple):
    """Utility that an offer earns if each of some integer issues lies in its range."""

    worth: float
    ranges: tuple[tuple[str, int, int], ...]

    def applies(self, offer: Offer) -> bool:
        """Whether the offer lies in this hyper-rectangle."""
        return all(name in offer and low <= offer[name] <= high for name, low, high in self.ranges)


@dataclass(frozen=True)
class Profile:
    """A utility function: weighted issues, a reservation value and a discount over time."""

    issues: tuple[Issue, ...]
    reservation: float = 0.0
    discount: float = 1.0
    bonuses: tuple[Bonus, ...] = ()
    """The nonlinear part of the utility."""
    cap: float = float("inf")
    """No offer is worth more than this."""
    sources: Mapping[str, Statement] = field(default_factory=dict, compare=False, repr=False)
    """The statement that set the reservation value, under the key "reservation"."""

    @cached_property
    def named(self) -> dict[str, Issue]:
        """The issues by name, in declared order."""
        return {issue.name: issue for issue in self.issues}

    @cached_property
    def defaults(self) -> dict[str, Value]:
        """The values of the issues that have a default."""
        return {issue.name: issue.default for issue in self.issues if issue.default is not None}

    @cached_property
    def requested(self) -> list[Issue]:
        """The issues that are the partner's to choose."""
        return [issue for issue in self.issues if issue.requested]

    @cached_property
    def may_fall_short(self) -> bool:
        """Whether any offer can be worth less than no deal."""
        worths = [w for i in self.issues for w in (*i.table.values(), *dict(i.curve).values())]
        worths += [bonus.worth for bonus in self.bonuses]
        return self.reservation > 0 or min(worths, default=0) < 0

    def falls_short(self, offer: Offer) -> bool:
        """Whether an offer is plainly worth less than no deal. The gate decides a close case."""
        return self.may_fall_short and self.score(offer) < self.reservation - TOLERANCE

    def issue(self, name: str) -> Issue:
        """The issue of this name. Any other name is an error that lists the issues."""
        if name not in self.named:
            known = excerpt(", ".join(f"`{known}`" for known in self.named), 200)
            hint = suggestion(str(name), self.named) or f" The issues are {known}."
            raise NegologError(f"`{excerpt(str(name))}` is not an issue.{hint}")
        return self.named[name]

    def score(self, offer: Offer) -> float:
        """The sum of weight times V(value). An absent issue scores its default, or else nothing.

        The values are not checked, since this runs for every move.
        """
        total = 0.0
        for name, default, weight, worth in self._scorers:
            if (value := offer.get(name, default)) is not None:
                total += weight * worth(value)
        for bonus in self.bonuses:
            if bonus.applies(offer):
                total += bonus.worth
        return total if total < self.cap else self.cap

    @cached_property
    def _scorers(self) -> list[tuple[str, Value, float, Callable[[Value], float]]]:
        """Each issue's name, default, weight and value function, looked up once."""
        return [
            (i.name, i.default, i.weight, i.score if i.curve else i.table.__getitem__)
            for i in self.issues
        ]

    def share(self, name: str, value: Value) -> float:
        """What a value adds to the score: 0 for an unknown issue or value. None means absent."""
        if (issue := self.named.get(name)) is None:
            return 0.0
        value = issue.default if value is None else issue.normalised(value)
        return issue.weight * issue.score(value) if issue.holds(value) else 0.0

    def breakdown(self, offer: Offer) -> dict[str, float]:
        """What each issue adds to the score."""
        return {name: self.share(name, offer.get(name)) for name in self.named}


def normalised(issues: Iterable[Issue]) -> tuple[Issue, ...]:
    """The issues with weights that sum to 1, in the same proportions."""
    given = tuple(issues)
    total = sum(issue.weight for issue in given)
    if total == 0 or abs(total - 1) < 1e-12:
        return given
    whole = sum(issue.exact_weight for issue in given)
    shares = [Fraction(issue.exact_weight, whole) for issue in given]
    return tuple(replace(i, weight=float(s), share=s) for i, s in zip(given, shares, strict=True))
