"""Issues: their domains, what each value is worth, and the constraints of Lopes et al."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import ceil, floor, inf
from numbers import Real
from typing import Any, Literal
from unicodedata import normalize

from negolog.errors import NegologError, excerpt, suggestion
from negolog.spec import Statement

Value = Any
"""A number for an integer or real issue, and a string for a qualitative one."""
Offer = Mapping[str, Value]
Heard = str | Iterable[str]
"""Literals that an agent has been told, which its hard rules may use."""

TOLERANCE = 1e-9
LARGEST = 1e15
"""Beyond this, floating point no longer tells whole numbers apart."""


def tidy(number: float) -> float:
    """A number without the noise that arithmetic leaves in its last digits.

    >>> tidy(0.1 + 0.2)
    0.3
    """
    return float(f"{number:.13g}")


@dataclass(frozen=True)
class Issue:
    """One thing to agree on, as one agent sees it.

    >>> price = Issue("price", "real", curve=((80, 0), (120, 1)), limit=90)
    >>> price.score(110), price.meets(89.5, price.limit)
    (0.75, False)
    """

    name: str
    kind: Literal["integer", "real", "qualitative"]
    curve: tuple[tuple[float, float], ...] = ()
    """A number's worth: straight lines through these points, which span the domain."""
    table: Mapping[str, float] = field(default_factory=dict)
    """What each value of a qualitative issue is worth."""
    weight: float = 1.0
    limit: Value = None
    """The hard constraint: no worse value will do."""
    aspiration: Value = None
    """The soft constraint, which gives way by its `flexibility`."""
    flexibility: int = 1
    default: Value = None
    """The value that it takes when an offer leaves it out."""
    sources: Mapping[str, Statement] = field(default_factory=dict, compare=False, repr=False)
    """The statement that gave its "domain", its "limit", and so on."""

    @property
    def low(self) -> Value:
        """The least value of a numeric issue."""
        return self.curve[0][0]

    @property
    def high(self) -> Value:
        """The greatest value of a numeric issue."""
        return self.curve[-1][0]

    @property
    def span(self) -> tuple[Value, Value]:
        """The least and the greatest value of a numeric issue that meet its limit."""
        if self.limit is None:
            return self.low, self.high
        return (self.limit, self.high) if self._rising else (self.low, self.limit)

    @property
    def _rising(self) -> bool:
        return self.curve[-1][1] >= self.curve[0][1]

    @property
    def best(self) -> Value:
        """The value worth most."""
        return max(self.corners(), key=self.score)

    @property
    def worst(self) -> Value:
        """The value worth least."""
        return min(self.corners(), key=self.score)

    def corners(self) -> Sequence[Value]:
        """The values between which worth changes in a straight line; all, if it is qualitative."""
        if self.kind == "qualitative":
            return list(self.table)
        if self.kind == "real":
            return [float(x) for x, _ in self.curve]
        return sorted({whole(x) for x, _ in self.curve for whole in (floor, ceil)})

    def score(self, value: Value) -> float:
        """The value function, V, for a value in the domain."""
        if not self.curve:
            return self.table[value]
        for (left, start), (right, end) in pairwise(self.curve):
            if value <= right and left < right:
                worth: float = start + (end - start) * (value - left) / (right - left)
                return worth
        return self.curve[-1][1]

    def at_least(self, score: float) -> Value:
        """The value worth least among those that meet the limit and reach a score; else the best.

        >>> lead = Issue("lead", "integer", curve=((5, 1), (25, 0)), limit=20)
        >>> lead.at_least(0.52), lead.at_least(0), lead.at_least(2)
        (14, 20, 5)
        """
        if not self.curve:
            values: list[Value] = list(self.table)
        else:
            values = [*self.corners()]
            for (left, start), (right, end) in pairwise(self.curve):
                if start < score < end or end < score < start:
                    exact = tidy(left + (right - left) * (score - start) / (end - start))
                    exact = min(max(exact, left), right)
                    values += [floor(exact), ceil(exact)] if self.kind == "integer" else [exact]
        least, found = inf, None
        for value in values:
            if score - TOLERANCE <= (worth := self.score(value)) < least:
                least, found = worth, value
        if found is None:
            return self.best
        passed = self.limit is not None and least <= self.score(self.limit)
        return self.limit if passed else found

    def meets(self, value: Value, bound: Value) -> bool:
        """Whether a value is at least as good as a limit or aspiration. Any value meets None."""
        if bound is None:
            return True
        if not self.curve:
            return self.table[value] >= self.table[bound] - TOLERANCE
        return bool(value >= bound - TOLERANCE if self._rising else value <= bound + TOLERANCE)

    def holds(self, value: object) -> bool:
        """Whether a value is in the domain."""
        if not self.curve:
            return isinstance(value, str) and value in self.table
        number: Any = value
        if type(value) not in (float, int) and (
            isinstance(value, bool) or not isinstance(value, Real)
        ):
            return False
        within = self.curve[0][0] <= number <= self.curve[-1][0]
        return bool(within and (self.kind == "real" or number == int(number)))

    def usual(self, value: Value) -> Value:
        """A qualitative value that was given as a number, such as 12, as its text.

        Accents may be composed or not.
        """
        if type(value) is str and value not in self.table:
            return next(
                (own for own in self.table if normalize("NFC", own) == normalize("NFC", value)),
                value,
            )
        if self.curve or type(value) not in (int, float):
            return value
        return str(value) if str(value) in self.table else str(value).removesuffix(".0")

    def checked(self, value: Value) -> Value:
        """A value in the domain, in its usual type. Any other is an error that names the domain."""
        if type(value) is str and value in self.table:
            return value
        value = self.usual(value)
        if not self.holds(value):
            hint = suggestion(str(value), self.table)
            raise NegologError(
                f"`{excerpt(str(value))}` is not a value of `{self.name}`, "
                f"which takes {self.domain()}.{hint}"
            )
        return {"integer": int, "real": float, "qualitative": str}[self.kind](value)

    def read(self, text: str) -> Value:
        """The value that someone typed, with or without quotes."""
        if not self.curve:
            spellings = (text, text.strip(), text.strip().removeprefix('"').removesuffix('"'))
            return self.checked(next((s for s in spellings if s in self.table), text.strip()))
        try:
            number = float(text)
        except ValueError:
            return self.checked(text.strip())
        return self.checked(int(number) if number.is_integer() else number)

    def domain(self) -> str:
        """The domain, for a message."""
        if not self.curve:
            return "one of " + excerpt(", ".join(f"`{value}`" for value in self.table), 200)
        number = "a whole number" if self.kind == "integer" else "a number"
        return f"{number} from {self.low:.12g} to {self.high:.12g}"
