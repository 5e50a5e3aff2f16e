"""How an issue and its values are written in rules, which know only whole numbers."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from math import ceil, floor

from negolog.errors import LimitError, suggestion
from negolog.limits import LARGEST_INTEGER
from negolog.logic.utility.issues import Issue, Value
from negolog.spec import Statement
from negolog.terms import NAME, RESERVED, STRING, spell

MOST_VALUES = 20_000
"""Each value that rules can tell from its neighbours is an atom."""

_DECIMALS = re.compile(rf"decimals\s*\(\s*({STRING}|[^\s,]+)\s*,\s*(-?\d)\s*\)\s*\.")


def symbol(name: str) -> str:
    """A name or value in rules: bare if it is a constant or an integer, and else a string.

    >>> print(symbol("red"), symbol("60"), symbol("60 Gb"), symbol("Dell"), symbol("007"))
    red 60 "60 Gb" "Dell" "007"
    """
    constant = re.fullmatch(NAME, name) and name != "not" and not name.startswith(RESERVED)
    integer = re.fullmatch(r"0|-?[1-9][0-9]{0,9}", name) and abs(int(name)) <= LARGEST_INTEGER
    return name if constant or integer else spell(name)


@dataclass(frozen=True, eq=False)
class Slot:
    """An issue of the offer in hand or, with a `partner`, of the deal with someone else.

    Its values are numbered: a qualitative one by its place, and a number by its size in units.

    >>> rate = Slot(Issue("rate", "real", ((0, 0), (1, 1))), decimals=2)
    >>> rate.number(0.29), rate.number(0.295), rate.number(0.295, up=True)
    (29, 29, 30)
    """

    issue: Issue
    partner: str | None = None
    decimals: int = 0
    cuts: frozenset[int] | None = None
    """If rules only compare it with fixed numbers, those. It is all the same to them in between."""
    hazards: Mapping[int | None, Statement] = field(default_factory=dict)
    """The rules that do more than bound it, by each number that they compare it with, or under
    None if they calculate."""

    @cached_property
    def numbers(self) -> range:
        """The numbers of all its values."""
        if self.issue.kind == "qualitative":
            return range(len(self.issue.table))
        return range(self.number(self.issue.low), self.number(self.issue.high, up=True) + 1)

    @cached_property
    def distinct(self) -> Sequence[int]:
        """The numbers that rules can tell apart, each standing for those up to the next.

        >>> Slot(Issue("p", "integer", ((0, 0), (1000, 1))), cuts=frozenset({90, 5000})).distinct
        [0, 89, 90, 91, 1000]
        """
        if self.cuts is None or self.issue.kind == "qualitative":
            return self.numbers
        near = {cut + step for cut in self.cuts for step in (-1, 0, 1)}
        return sorted({self.numbers[0], self.numbers[-1], *(n for n in near if n in self.numbers)})

    def standing_for(self, value: Value, up: bool = False) -> int:
        """The distinct number by which rules judge a value."""
        number = self.number(value, up)
        if isinstance(self.distinct, range):
            return number
        return self.distinct[bisect_right(self.distinct, number) - 1]

    def undecided_by(self, value: Value) -> Statement | None:
        """A rule that may forbid a value although it allows the units on either side.

        Fixed comparisons treat a value as they do a unit next to it that none of them names.
        """
        if not self.hazards or value is None:
            return None
        below, above = self.number(value), self.number(value, up=True)
        if below == above:
            return None
        both = below in self.hazards and above in self.hazards
        return self.hazards.get(above if both else None)

    @cached_property
    def symbols(self) -> dict[str, int]:
        """The number of each qualitative value, by its spelling in rules."""
        return {symbol(value): number for number, value in enumerate(self.issue.table)}

    @cached_property
    def _places(self) -> dict[str, int]:
        return {value: number for number, value in enumerate(self.issue.table)}

    def number(self, value: Value, up: bool = False) -> int:
        """The number of a value. One between two units is rounded down, or `up`."""
        if isinstance(value, str):
            return self._places[value]
        # In binary, 0.29 * 100 is 28.999999999999996.
        units = Decimal(repr(float(value))).scaleb(self.decimals) if self.decimals else value
        return int(ceil(units) if up else floor(units))

    def value(self, number: int) -> float:
        """The value that is so many units."""
        return float(Decimal(number).scaleb(-self.decimals)) if self.decimals else number

    def matches(self, written: str) -> bool:
        """Whether one of its values is written so."""
        if self.issue.kind == "qualitative":
            return written in self.symbols
        return bool(re.fullmatch(r"-?\d{1,10}", written)) and int(written) in self.numbers

    def facts(self, index: int) -> str:
        """The input of `asp/offers.lp` for this slot."""
        name = symbol(self.issue.name)
        if self.partner is None:
            place = f"__own({index},{name})."
        else:
            place = f"__other({index},{symbol(self.partner)},{name})."
        if self.issue.kind == "qualitative":
            return place + "".join(f"__value({index},{n},{v})." for v, n in self.symbols.items())
        return place + "".join(f"__value({index},{n},{n})." for n in self.distinct)

    def check_unit(self, rule: Statement, stated: bool) -> None:
        """Refuse a unit in which the `rule` that mentions this issue could not tell its values."""
        issue = self.issue
        if issue.kind == "qualitative":
            return
        fact = f"`decimals({symbol(issue.name)}, {{}}).`"
        if issue.kind == "real" and not stated and issue.high - issue.low < 2:
            raise rule.error(
                f"rules have whole numbers only, and `{issue.name}` takes {issue.domain()}. Add "
                f"{fact.format(2)} to the rules, and write its values in hundredths."
            )
        first, last = self.numbers.start, self.numbers.stop - 1
        if max(-first, last) > LARGEST_INTEGER or len(self.distinct) > MOST_VALUES + 1:
            raise LimitError(
                f"`{issue.name}` runs from {first:,} to {last:,} in rules, which can tell apart "
                f"{MOST_VALUES:,} values, within ±{LARGEST_INTEGER:,}. Use a larger unit: with "
                f"{fact.format(-3)} among the rules, they count it in thousands.",
                rule.path,
                rule.line,
            )


def slots_of(
    issues: Mapping[str | None, Iterable[Issue]], statements: Iterable[Statement]
) -> tuple[list[Slot], set[str]]:
    """A slot for each issue with each partner, and the issues whose `decimals` are stated."""
    slots = [Slot(issue, partner) for partner, own in issues.items() for issue in own]
    numeric = {symbol(s.issue.name): s.issue.name for s in slots if s.issue.kind != "qualitative"}
    decimals: dict[str, int] = {}
    for statement in statements:
        if not re.match(r"decimals\b", statement.text):
            continue
        if not (match := _DECIMALS.fullmatch(statement.text)):
            raise statement.error("write `decimals(ISSUE, N).` as a fact, with N from -9 to 9.")
        if match[1] not in numeric:
            hint = suggestion(match[1], numeric)
            raise statement.error(f"`{match[1]}` is not an integer or real issue.{hint}")
        if decimals.setdefault(numeric[match[1]], int(match[2])) != int(match[2]):
            raise statement.error(f"`{match[1]}` has other decimals already. Remove one.")
    return [replace(s, decimals=decimals.get(s.issue.name, 0)) for s in slots], set(decimals)
