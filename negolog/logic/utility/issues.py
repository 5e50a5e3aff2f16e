"""Issues: their domains, what each value is worth, and the constraints of Lopes et al."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import ceil, floor
from numbers import Real
from typing import Any, Literal

from negolog.errors import NegologError, excerpt, suggestion
from negolog.spec import Statement

Value = Any
"""A number for an integer or real issue, and a string for a qualitative one."""
Offer = Mapping[str, Value]

TOLERANCE = 1e-9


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
    flexibility: int = 0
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
                return start + (end - start) * (value - left) / (right - left)
        return self.curve[-1][1]

    def meets(self, value: Value, bound: Value) -> bool:
        """Whether a value is at least as good as a limit or aspiration. Any value meets None."""
        if bound is None:
            return True
        if not self.curve:
            return self.table[value] >= self.table[bound] - TOLERANCE
        rising = self.curve[-1][1] >= self.curve[0][1]
        return bool(value >= bound - TOLERANCE if rising else value <= bound + TOLERANCE)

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

    def checked(self, value: Value) -> Value:
        """A value in the domain, in its usual type. Any other is an error that names the domain."""
        if not self.curve and type(value) is int:
            value = str(value)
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
