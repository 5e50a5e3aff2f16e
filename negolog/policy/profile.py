"""What offers are worth to one agent."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import NamedTuple

from negolog.engines.caching import cached_property
from negolog.errors import NegologError, excerpt, suggestion
from negolog.language.exact import Number, number_of
from negolog.lines import LineName
from negolog.policy.issues import TOLERANCE, Issue, Offer, Value
from negolog.spec import Statement


class Bonus(NamedTuple):
    """Utility that an offer earns if each of some integer issues lies in its range."""

    worth: float
    ranges: tuple[tuple[str, int, int], ...]

    def applies(self, offer: Offer) -> bool:
        """Whether the offer lies in this hyper-rectangle."""
        return all(name in offer and low <= offer[name] <= high for name, low, high in self.ranges)


class Objective(NamedTuple):
    """`maximize profit.` or `minimize spend.`"""

    name: str
    sign: int
    """1 if more is better, and else -1. An offer's score is its value times this."""
    statement: Statement


@dataclass(frozen=True)
class Profile:
    """A utility function: weighted issues or an objective, a reservation value and a discount."""

    issues: tuple[Issue, ...]
    reservation: float = 0.0
    discount: float = 1.0
    bonuses: tuple[Bonus, ...] = ()
    """The nonlinear part of the utility."""
    cap: float = float("inf")
    """No offer is worth more than this."""
    sources: Mapping[str, Statement] = field(default_factory=dict, compare=False, repr=False)
    """The statement that set the reservation value, under the key "reservation"."""
    objective: Objective | None = None
    reservation_name: str | None = None
    """The predicate that gives the reservation value, if one does."""
    written_reservation: Number | None = field(default=None, compare=False, repr=False)
    """The reservation value before it was rounded to a float."""
    declared: Mapping[str, Issue] = field(default_factory=dict, compare=False, repr=False)
    """The issues as the spec declares them, if inputs decide their lines or their weights."""
    general: "Profile | None" = field(default=None, compare=False, repr=False)
    """The profile for any inputs, if this is the one for some."""
    is_resolved: bool = field(default=False, compare=False, repr=False)
    """Whether each bound that has a name has its number too."""

    @property
    def exact_reservation(self) -> Number:
        """The reservation value as a rational number."""
        written = self.written_reservation
        is_current = written is not None and float(written) == self.reservation
        return written if written and is_current else number_of(self.reservation)

    @cached_property
    def has_lines(self) -> bool:
        """Whether some issues come from the rows of a table."""
        return any(issue.arity for issue in self.declared.values())

    def line(self, name: str) -> Issue | None:
        """The declaration for a name such as `price.crm`, under that name, whatever the inputs."""
        own = self.declared.get(name.partition(".")[0])
        if own is None or not own.arity:
            return None
        path = name.path if isinstance(name, LineName) else name.split(".", own.arity)
        return replace(own, name=LineName(*path), arity=0) if len(path) == own.arity + 1 else None

    def require_additive(self) -> None:
        """Refuse a question that needs a score which adds up over the issues."""
        if self.objective:
            raise self.objective.statement.error(
                f"this needs a score that adds up over the issues, and `{self.objective.name}` is "
                "whatever the rules calculate. Use the default strategy, or give the issues "
                "weights and worths in place of the objective."
            )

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
        if self.objective or self.reservation_name:
            return "reservation" in self.sources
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
        self.require_additive()
        return [
            (i.name, i.default, i.weight, i.score if i.curve else i.table.__getitem__)
            for i in self.issues
        ]

    def share(self, name: str, value: Value) -> float:
        """What a value adds to the score: 0 for an unknown issue or value. None means absent."""
        self.require_additive()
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
