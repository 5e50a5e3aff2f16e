"""How an issue and its values are written in rules, which know only whole numbers."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from math import ceil, floor

from negolog.engines.caching import cached_property
from negolog.errors import LimitError
from negolog.limits import LARGEST_INTEGER
from negolog.logic.utility.issues import Issue, Value
from negolog.spec import Statement
from negolog.spec.syntax import uses
from negolog.terms import Function, Term, spell, symbol

MOST_VALUES = 20_000
"""Each value that rules can tell from its neighbours is an atom."""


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
    def symbols(self) -> dict[Term, int]:
        """The number of each qualitative value, by its term in rules."""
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

    def matches(self, written: Term) -> bool:
        """Whether one of its values is written so."""
        if self.issue.kind == "qualitative":
            return written in self.symbols
        return isinstance(written, int) and written in self.numbers

    def samples(self, partner: Term, every: bool = False) -> list[Function]:
        """`deal` atoms with each kind of value that it takes, or with `every` word.

        `partner` is for the offer in hand.
        """
        name, party = (
            symbol(self.issue.name),
            partner if self.partner is None else symbol(self.partner),
        )
        values = {value if every else type(value): value for value in self.symbols or [0]}.values()
        forms = [(party, name)] if self.partner else [(party, name), (name,)]
        return [Function("deal", (*form, value)) for form in forms for value in values]

    def facts(self, index: int) -> str:
        """The input of `asp/offers.lp` for this slot."""
        name = spell(symbol(self.issue.name))
        if self.partner is None:
            place = f"__own({index},{name})."
        else:
            place = f"__other({index},{spell(symbol(self.partner))},{name})."
        if self.issue.kind == "qualitative":
            return place + "".join(
                f"__value({index},{n},{spell(v)})." for v, n in self.symbols.items()
            )
        return place + "".join(f"__value({index},{n},{n})." for n in self.distinct)

    def check_unit(self, rule: Statement, stated: bool) -> None:
        """Refuse a unit in which the `rule` that mentions this issue could not tell its values."""
        issue = self.issue
        if issue.kind == "qualitative":
            return
        fact = f"`decimals({spell(symbol(issue.name))}, {{}}).`"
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


def slots_of(issues: Mapping[str | None, Iterable[Issue]], units: Mapping[Term, int]) -> list[Slot]:
    """A slot for each issue with each partner."""
    pairs = ((partner, issue) for partner, own in issues.items() for issue in own)
    return [Slot(issue, partner, units.get(symbol(issue.name), 0)) for partner, issue in pairs]


def units_of(statements: Iterable[Statement]) -> dict[Term, tuple[int, Statement]]:
    """The number of decimals in which rules count each issue that `decimals` names."""
    found: dict[Term, tuple[int, Statement]] = {}
    for statement in statements:
        if any(
            role == "concludes" and atom.name == "decimals" for atom, role in uses(statement.tree)
        ):
            match statement.tree.fact:
                case Function(_, (issue, int(places)), False) if abs(places) <= 9:
                    if found.setdefault(issue, (places, statement))[0] != places:
                        raise statement.error(
                            f"`{spell(issue)}` has other decimals already. Remove one."
                        )
                case _:
                    raise statement.error(
                        "write `decimals(ISSUE, N).` as a fact, with N from -9 to 9."
                    )
    return found
