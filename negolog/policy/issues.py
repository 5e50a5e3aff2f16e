"""Issues: their domains, what each value is worth, and the constraints of Lopes et al."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from math import ceil, floor, inf
from numbers import Real
from typing import Any, ClassVar, Literal
from unicodedata import normalize

from negolog.engines.caching import cached_property
from negolog.errors import NegologError, excerpt, suggestion
from negolog.language import Function, Term, symbol
from negolog.language.exact import Number, as_decimal, given_number, number_of
from negolog.language.formulas import rational
from negolog.lines import LineName
from negolog.spec import Statement

Value = Any
"""An `int`, a `Decimal`, a `float` or a `date`, by the kind of issue; or a listed value."""
Offer = Mapping[str, Value]
Heard = str | Iterable[str]
"""Literals that an agent has been told, which its hard rules may use."""

TOLERANCE = 1e-9
LARGEST = 1e15
"""Beyond this, floating point no longer tells whole numbers apart."""
LAST_DAY = date.max.toordinal()
_DATE = re.compile("[0-9]{4}-[0-9]{2}-[0-9]{2}")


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
    kind: Literal["integer", "decimal", "real", "date", "qualitative"]
    curve: tuple[tuple[float, float], ...] = ()
    """A number's worth: straight lines through these points, which span the domain. A date is
    its count of days here."""
    table: Mapping[Value, float] = field(default_factory=dict)
    """What each value of a qualitative issue is worth."""
    weight: float = 1.0
    limit: Value = None
    """The hard constraint: no worse value will do."""
    aspiration: Value = None
    """The soft constraint, which gives way by its `flexibility`."""
    flexibility: int = 1
    default: Value = None
    """The value that the issue takes when an offer leaves it out."""
    sources: Mapping[str, Statement] = field(default_factory=dict, compare=False, repr=False)
    """The statement that set each attribute, under "domain", "limit" and so on."""
    ends: tuple[Decimal, Decimal] | None = None
    """The exact ends of a decimal issue, each with as many places as its values have."""
    requested: bool = False
    """Whether the partner chooses the value, which then adds nothing to the score."""

    names: Mapping[str, str] = field(default_factory=dict, repr=False)
    """What names the "low" or "high" end, the "limit", the "aspiration" or the "weight"."""
    from_row: frozenset[str] = field(default=frozenset(), repr=False)
    """Which of those a line took from its row."""
    arity: int = field(default=0, repr=False)
    """The number of keys, if this only declares an issue for each line."""
    share: Number | None = field(default=None, compare=False, repr=False)
    """The weight before it was rounded to a float."""

    is_listed: ClassVar[bool] = False
    """Whether a numeric issue takes only its `corners`."""

    @cached_property
    def term(self) -> Term:
        """The issue as rules write it."""
        return term_of(self.name)

    @property
    def declared_name(self) -> str:
        """The name in the spec, which all the lines of one declaration share."""
        return self.name.path[0] if isinstance(self.name, LineName) else self.name

    def is_given(self, word: str) -> bool:
        """Whether inputs or rules set a bound, which may then be a secret."""
        return word in self.names or word in self.from_row

    @property
    def exact_weight(self) -> Number:
        """The weight as a rational number."""
        is_current = self.share is not None and float(self.share) == self.weight
        return self.share if self.share and is_current else number_of(self.weight)

    @cached_property
    def places(self) -> int:
        """The number of decimal places in a value of a decimal issue."""
        return -int(self.ends[0].as_tuple().exponent) if self.ends else 0

    @cached_property
    def plain_type(self) -> Any:
        """The type of a numeric issue's values, if Python compares it exactly and quickly."""
        return None if self.is_listed else {"integer": int, "real": float}.get(self.kind)

    @cached_property
    def step(self) -> Number | None:
        """How far apart the values of a numeric issue are. A real one has no step."""
        return None if self.kind == "real" else number_of(Fraction(1, 10**self.places))

    def typed(self, number: Number) -> Value:
        """An exact value of a numeric issue, in its usual type."""
        if self.kind == "real":
            return float(number)
        if self.kind == "date":
            return date.fromordinal(max(1, min(int(number), LAST_DAY)))
        return as_decimal(number, self.places) if self.ends else int(number)

    def number(self, given: object) -> Number | None:
        """The exact number that a value or its text stands for; None if it is of another type."""
        if self.kind != "date":
            return given_number(given)
        return None if (day := given_date(given)) is None else day.toordinal()

    def having_bounds(self, values: Mapping[str, Number]) -> "Issue":
        """A copy with numbers for some of its `names`. A range is rounded inwards."""
        issue = self
        if not values.keys().isdisjoint(("low", "high")):
            low, high = self.low, self.high
            low = self.around(values["low"])[-1] if "low" in values else low
            high = self.around(values["high"])[0] if "high" in values else high
            if low > high:
                raise self.sources["domain"].error(
                    f"a range goes from a lower number to a higher, not from {value_text(low)} to "
                    f"{value_text(high)} as for `{self.name}`. `down` prefers the low."
                )
            number: Any = number_of if self.kind in ("integer", "date") else float
            curve = (number(low), self.curve[0][1]), (number(high), self.curve[-1][1])
            issue = replace(self, curve=curve, ends=self.ends and (low, high))
        for word in ("limit", "aspiration"):
            if word in values:
                issue = replace(issue, **{word: issue._worst_meeting(values[word], word)})
        return issue

    def _worst_meeting(self, number: Number, word: str) -> Value:
        near = (*self.around(number), *self.corners())
        if not (values := [v for v in near if self.holds(v) and self.meets(v, number)]):
            written = self.typed(number) if self.kind == "date" else f"{float(number):.12g}"
            raise self.sources[word].error(
                f"the {word} is {written}, and no value of `{self.name}` meets it."
            )
        return min(values, key=self.score)

    def around(self, number: Any) -> list[Value]:
        """A number as a value or, if it lies between two values, both of them."""
        if self.step is None:
            return [float(number)]
        below, rest = divmod(rational(number), step := rational(self.step))
        return [self.typed(count * step) for count in range(below, below + 1 + bool(rest))]

    @property
    def low(self) -> Value:
        """The least value of a numeric issue."""
        return self._end(0)

    @property
    def high(self) -> Value:
        """The greatest value of a numeric issue."""
        return self._end(-1)

    def _end(self, side: int) -> Value:
        if self.kind == "date":
            return self.typed(int(self.curve[side][0]))
        return self.ends[side] if self.ends else self.curve[side][0]

    @property
    def width(self) -> float:
        """The length of a numeric issue's range."""
        return float(self.curve[-1][0] - self.curve[0][0])

    def along(self, share: float) -> float:
        """The number that lies a share of the way up a numeric issue's range."""
        return self.curve[0][0] + share * self.width

    @cached_property
    def span(self) -> tuple[Value, Value]:
        """The least and the greatest value of a numeric issue that meet its limit."""
        if self.limit is None:
            return self.low, self.high
        return (self.limit, self.high) if self.rising else (self.low, self.limit)

    @cached_property
    def rising(self) -> bool:
        """Whether a numeric issue's greatest value is worth at least as much as its least."""
        return self.curve[-1][1] >= self.curve[0][1]

    @cached_property
    def best(self) -> Value:
        """The value worth most."""
        return max(self.corners(), key=self.score)

    @cached_property
    def worst(self) -> Value:
        """The value worth least."""
        return min(self.corners(), key=self.score)

    def corners(self) -> Sequence[Value]:
        """The breakpoints of a numeric issue's curve, or all the values of a qualitative one."""
        if self.kind == "qualitative":
            return list(self.table)
        if self.ends or self.kind == "date":
            return [self.low, self.high]
        if self.kind == "real":
            return [float(x) for x, _ in self.curve]
        return sorted({whole(x) for x, _ in self.curve for whole in (floor, ceil)})

    def score(self, value: Value) -> float:
        """The value function, V, for a value in the domain."""
        if not self.curve:
            return self.table[value]
        if type(value) is Decimal:
            value = float(value)
        elif type(value) is date:
            value = value.toordinal()
        for left, right, start, end in self._segments:
            if value <= right:
                worth: float = start + (end - start) * (value - left) / (right - left)
                return worth
        return self.curve[-1][1]

    @cached_property
    def _segments(self) -> list[tuple[float, float, float, float]]:
        """The two ends of each straight piece of the curve, and then their worths."""
        return [(a, b, start, end) for (a, start), (b, end) in pairwise(self.curve) if a < b]

    @cached_property
    def _scored_corners(self) -> list[tuple[Value, float]]:
        return [(value, self.score(value)) for value in self.corners()]

    def at_least(self, score: float) -> Value:
        """The value worth least among those that meet the limit and reach a score; else the best.

        >>> lead = Issue("lead", "integer", curve=((5, 1), (25, 0)), limit=20)
        >>> lead.at_least(0.52), lead.at_least(0), lead.at_least(2)
        (14, 20, 5)
        """
        scored = self._scored_corners
        for left, right, start, end in self._segments:
            if start < score < end or end < score < start:
                exact = tidy(left + (right - left) * (score - start) / (end - start))
                exact = left if exact < left else right if exact > right else exact
                between = [exact] if self.kind == "real" else filter(self.holds, self.around(exact))
                scored = scored + [(value, self.score(value)) for value in between]
        least, found = inf, None
        for value, worth in scored:
            if score - TOLERANCE <= worth < least:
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
        if type(value) is not type(bound):
            value, bound = number_of(value), number_of(bound)
        return bool(value >= bound if self.rising else value <= bound)

    def admits(self, value: Any) -> bool:
        """Whether a value is in the domain and meets the limit."""
        if type(value) is self.plain_type:
            low, high = self.span
            return bool(low <= value <= high)
        if type(value) is str and self.limit is None:
            return value in self.table
        return self.holds(value) and self.meets(value, self.limit)

    def holds(self, value: Any) -> bool:
        """Whether a value is in the domain. A number written as text must be `normalised` first."""
        if not self.curve:
            return type(value) is not bool and isinstance(value, str | int) and value in self.table
        if type(value) is self.plain_type:
            return bool(self.curve[0][0] <= value <= self.curve[-1][0])
        if isinstance(value, str) or (number := self.number(value)) is None:
            return False
        low, high = self._exact_ends
        return low <= number <= high and not (self.step and number % self.step)

    @cached_property
    def _exact_ends(self) -> tuple[Number, Number]:
        return number_of(self.low), number_of(self.high)

    def normalised(self, value: Value) -> Value:
        """A number or text converted to the issue's own type, or unchanged if it does not fit.

        Text is compared in Unicode normal form, so the encoding of accents does not matter.
        """
        if self.curve:
            if type(value) is self.plain_type:
                return value
            if type(value) is Decimal and self.ends and value and value.same_quantum(self.ends[0]):
                return value
            if (number := self.number(value)) is None or (self.step and number % self.step):
                return value
            exact = -1e300 < number < 1e300 and number_of(typed := self.typed(number)) == number
            return typed if exact else as_decimal(number) or value
        if type(value) in (str, int) and value in self.table:
            return value
        spellings = {normalize("NFC", str(own)): own for own in self.table}
        text = normalize("NFC", str(value)) if isinstance(value, str | Real | Decimal) else ""
        if text not in spellings and (number := given_number(value)) is not None:
            return next((own for own in self.table if given_number(own) == number), value)
        return spellings.get(text, value) if type(value) is not bool else value

    def checked(self, value: Value) -> Value:
        """A value in the domain, in its usual type. Any other is an error that names the domain."""
        if type(value) is str and value in self.table:
            return value
        if not self.holds(value := self.normalised(value)):
            hint = suggestion(str(value), map(str, self.table))
            raise NegologError(
                f"`{excerpt(str(value))}` is not a value of `{self.name}`, "
                f"which takes {self.domain()}.{hint}"
            )
        return value

    def read(self, text: str) -> Value:
        """The value that someone typed, with or without quotes."""
        bare = text.strip().removeprefix('"').removesuffix('"')
        return self.checked(next((s for s in (text, text.strip()) if s in self.table), bare))

    def domain(self) -> str:
        """The domain, for a message."""
        if not self.curve:
            return "one of " + excerpt(", ".join(f"`{value}`" for value in self.table), 200)
        number = {"integer": "a whole number", "date": "a date"}.get(self.kind, "a number")
        steps = (
            f", in steps of {value_text(self.typed(self.step))}" if self.ends and self.step else ""
        )
        return f"{number} from {value_text(self.low)} to {value_text(self.high)}{steps}"


def as_float(value: Value) -> float:
    """A number, or a date's count of days."""
    return float(value.toordinal() if type(value) is date else value)


def term_of(name: str) -> Term:
    """An issue as rules write it: `price(crm)` for the line `price.crm`."""
    if isinstance(name, LineName):
        return Function(name.path[0], tuple(map(symbol, name.path[1:])))
    return symbol(name)


def given_date(value: object) -> date | None:
    """A date, or the one that text such as "2027-01-31" spells; None for anything else."""
    if isinstance(value, str) and _DATE.fullmatch(value.strip()):
        with suppress(ValueError):
            return date.fromisoformat(value.strip())
    return value if type(value) is date else None


def value_text(value: Value) -> str:
    """A value as it is printed. It reads back as the very same value.

    >>> value_text(9.0), value_text(1234567.894), value_text(Decimal("71.50"))
    ('9', '1234567.894', '71.50')
    """
    return (
        f"{value:f}"
        if isinstance(value, Decimal)
        else repr(float(value)).removesuffix(".0")
        if isinstance(value, float)
        else str(value)
    )
