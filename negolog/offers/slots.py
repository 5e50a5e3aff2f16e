"""Slots: how hard rules see one issue of one deal, and how its values are written in them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from math import ceil, floor

from negolog.engines.caching import cached_property
from negolog.errors import LimitError
from negolog.policy.issues import Issue, Value
from negolog.spec import Statement
from negolog.spec.syntax import uses
from negolog.terms import Function, Term, spell, symbol
from negolog.terms.exact import Number, number_of, written

MOST_VALUES = 20_000
"""The limit on an issue's values, when rules need actual values and a search must try each."""


@dataclass(frozen=True, eq=False)
class Slot:
    """An issue of the offer in hand or, with a `partner`, of the deal with someone else.

    >>> Slot(Issue("rate", "real", ((0, 0), (1, 1))), decimals=2).number(0.295)
    Fraction(59, 2)
    """

    issue: Issue
    partner: str | None = None
    decimals: int = 0

    @cached_property
    def symbols(self) -> dict[Term, Value]:
        """The values of a qualitative issue, by their terms in rules."""
        return {symbol(str(value)): value for value in self.issue.table}

    @cached_property
    def unit(self) -> Number:
        """The amount of the issue that the number 1 stands for in rules."""
        return number_of(Fraction(10) ** -self.decimals)

    def number(self, value: Value) -> Number | None:
        """A numeric value in the units that rules use; None for any other value."""
        if value is None or not self.issue.curve:
            return None
        return (
            number_of(Fraction(number_of(value)) / self.unit) if self.decimals else number_of(value)
        )

    def matches(self, term: Term) -> bool:
        """Whether a term in a rule denotes one of the slot's values."""
        if not self.issue.curve:
            return term in self.symbols
        return isinstance(term, int | Decimal) and self.issue.holds(number_of(term) * self.unit)

    @property
    def span(self) -> str:
        """The range of a numeric issue, as rules see it."""
        return "..".join(
            written(self.number(end) or 0) for end in (self.issue.low, self.issue.high)
        )

    def every_value(self, issue: Issue) -> list[Value]:
        """All the values of a numeric issue within its limit. For a real one, all whole units."""
        step = issue.step or self.unit
        low, high = (Fraction(number_of(end)) / step for end in issue.span)
        if high - low > MOST_VALUES:
            problem = (
                f"a search would have to try over {MOST_VALUES:,} values of `{issue.name}`, since "
                "rules use it in a range, a power, a choice or a recursion. Narrow its domain, or "
                "only calculate with it and compare it."
            )
            source = issue.sources.get("domain")
            raise LimitError(problem, *((source.path, source.line) if source else ()))
        return [issue.typed(n * step) for n in range(ceil(low), floor(high) + 1)]

    def samples(self, partner: Term, every: bool = False) -> list[Function]:
        """Sample `deal` atoms, one for each type of value or, with `every`, each listed value.

        `partner` is the party to the offer in hand.
        """
        issue, party = self.issue, partner if self.partner is None else symbol(self.partner)
        number: Term = Decimal("0.5")
        if issue.kind == "integer" and self.decimals >= 0:
            number = max(abs(issue.low), abs(issue.high)) * 10**self.decimals
        values = {value if every else type(value): value for value in self.symbols or [number]}
        name = symbol(issue.name)
        forms = [(party, name)] if self.partner else [(party, name), (name,)]
        return [Function("deal", (*form, value)) for form in forms for value in values.values()]

    def facts(self, index: int, values: Sequence[Value] | None) -> str:
        """The slot's facts for `asp/offers.lp`. Without `values`, a number is left open."""
        name = spell(symbol(self.issue.name))
        if self.partner is None:
            text = f"__own({index},{name})."
        else:
            text = f"__other({index},{spell(symbol(self.partner))},{name})."
        if values is None:
            terms = dict(enumerate(map(spell, self.symbols) if self.symbols else [f"__v({index})"]))
        else:
            terms = {n: self.written(value) for n, value in enumerate(values) if value is not None}
            text += f"__takes({index},0)." * (len(values) == len(terms) == 1)
        return text + "".join(f"__value({index},{n},{term})." for n, term in terms.items())

    def written(self, value: Value) -> str:
        """A value as rules write it."""
        return (
            spell(symbol(str(value))) if (number := self.number(value)) is None else written(number)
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
