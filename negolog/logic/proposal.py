"""The proposal, <G, S, R> in the paper."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from negolog.errors import NegologError
from negolog.jsonable import jsonable
from negolog.language import Literal, literals
from negolog.lines import flattened, nested
from negolog.worded import Worded


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Proposal(Worded):
    """A deal on `goals` (G), on `terms` or on both, if `assumptions` (S) hold of the receiver.

    `conditions` (R) are what the sender states about itself.

    >>> Proposal(goals=["low_pr"], conditions=["cash", "- student"])
    Proposal(goals=['low_pr'], assumptions=[], conditions=['-student', 'cash'])
    """

    topic: ClassVar[str] = "abduction"

    goals: frozenset[Literal]
    assumptions: frozenset[Literal]
    conditions: frozenset[Literal]
    terms: Mapping[str, Any]

    def __init__(
        self,
        goals: str | Iterable[str] = (),
        assumptions: str | Iterable[str] = (),
        conditions: str | Iterable[str] = (),
        terms: Mapping[str, Any] | None = None,
    ) -> None:
        if not isinstance(terms, Mapping | None):
            raise NegologError(f"terms map issues to values; a {type(terms).__name__} does not.")
        object.__setattr__(self, "goals", literals(goals))
        object.__setattr__(self, "assumptions", literals(assumptions))
        object.__setattr__(self, "conditions", literals(conditions))
        object.__setattr__(self, "terms", flattened(terms or {}))
        if not (self.goals or self.terms):
            raise NegologError("a proposal needs at least one goal, or some terms.")

    def having(self, **parts: Any) -> "Proposal":
        """A copy in which some parts differ."""
        return Proposal(**vars(self) | parts)

    def nested(self) -> "Proposal":
        """An equal proposal with its lines under their declared names, as users are given it."""
        if (terms := nested(self.terms)) is self.terms:
            return self
        object.__setattr__(copy := self.having(), "terms", terms)
        return copy

    def as_json(self) -> dict[str, Any]:
        """The proposal as JSON data. `terms` is left out if it is empty."""
        return {
            name: jsonable(part) for name, part in vars(self).items() if part or name != "terms"
        }

    def keys(self) -> Iterable[str]:
        """The issues in `terms`, so that `dict(offer)` works on a proposal as on a plain offer."""
        return self.terms.keys()

    def __iter__(self) -> Iterator[str]:
        return iter(self.terms)

    def __getitem__(self, issue: str) -> Any:
        return self.terms[issue]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Proposal) and self._parts() == other._parts()

    def __hash__(self) -> int:
        *claims, terms = self._parts()
        return hash((*claims, frozenset(terms.items())))

    def _parts(self) -> tuple[Any, ...]:
        return self.goals, self.assumptions, self.conditions, self.terms and flattened(self.terms)

    def __repr__(self) -> str:
        parts = (
            f"{name}={sorted(vars(self)[name])}" for name in ("goals", "assumptions", "conditions")
        )
        return f"Proposal({', '.join(parts)}{f', terms={self.terms}' * bool(self.terms)})"


def terms_of(offer: Proposal | Mapping[str, Any]) -> Mapping[str, Any]:
    """The terms of an offer, which is either a `Proposal` or a plain mapping."""
    return offer.terms if isinstance(offer, Proposal) else offer
