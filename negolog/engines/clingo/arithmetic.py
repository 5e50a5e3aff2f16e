"""The external functions that rules call during grounding. `spec/compiling.py` writes the calls.

`calculate` and `weigh` keep clingo's own integers from wrapping around. `exact` works on exact
numbers and dates.
"""

from collections import defaultdict
from datetime import date
from functools import lru_cache
from typing import Any, NamedTuple

from clingo import Function, Infimum, Number, String, Supremum, Symbol, SymbolType, Tuple_

from negolog.language.arithmetic import COMPARISONS, calculated
from negolog.language.exact import EXACT, is_native, read, written
from negolog.limits import LARGEST_INTEGER

NO, YES = Number(0), Number(1)
Result = Symbol | list[Symbol]
"""A value, or none if there is no result."""


class Amount(NamedTuple):
    """A number, or a date as its count of days."""

    value: Any
    is_date: bool = False


class Arithmetic:
    """The context of one grounding. `place` is the line and column of the latest calculation."""

    def __init__(self) -> None:
        self.place: Symbol | None = None
        self.sums: dict[tuple[Symbol, Symbol], set[Symbol]] = defaultdict(set)
        self.totals: dict[tuple[Symbol, Symbol, bool], int] = defaultdict(int)
        self.numbered: dict[Symbol, dict[Symbol, int]] = defaultdict(dict)

    def calculate(self, place: Symbol, sign: Symbol, a: Symbol, b: Symbol) -> Result:
        """An operation on clingo's integers."""
        if a.type != SymbolType.Number or b.type != SymbolType.Number:
            return []
        self.place = place
        if (result := calculated(sign.string, (a.number, b.number))) is None:
            return []
        if not is_native(result):
            raise OverflowError
        return Number(int(result))

    def weigh(self, place: Symbol, instance: Symbol, weight: Symbol, rest: Symbol) -> Symbol:
        """Return a weight unchanged, but raise `OverflowError` if its #sum could exceed 32 bits."""
        element = Tuple_([weight, rest])
        if weight.type == SymbolType.Number and element not in self.sums[place, instance]:
            self.sums[place, instance].add(element)
            side = (place, instance, weight.number > 0)
            self.totals[side] += abs(weight.number)
            if self.totals[side] > LARGEST_INTEGER:
                self.place = place
                raise OverflowError
        return weight

    def exact(self, place: Symbol, sign: Symbol, *operands: Symbol) -> Result:
        """An operation on exact numbers and dates."""
        self.place = place
        return _operation(sign.string, operands)

    def compare(self, sign: Symbol, a: Symbol, b: Symbol) -> Symbol:
        """Compare two values, giving 1 or 0.

        The sign `..` asks whether `a` is a whole number in the range that the pair `b` gives.
        """
        return Number(_comparison(sign.string, a, b))

    def every(self, *tests: Symbol) -> Symbol:
        """1 if all these comparisons gave 1, and else 0."""
        return Number(NO not in tests)

    def is_a(self, kind: Symbol, value: Symbol) -> Symbol:
        """Whether a value is a number or a date, if `kind` is 1, or else whether it is text."""
        return Number(value not in (Infimum, Supremum) and bool(_amount(value)) == (kind == YES))

    def undefined(self, sign: Symbol, *operands: Symbol) -> Symbol:
        """1 if an operation or a comparison makes no sense for these numbers and dates."""
        amounts = [amount for amount in map(_amount, operands) if amount]
        if len(amounts) < len(operands):
            return NO
        if sign.string in COMPARISONS:
            return Number(amounts[0].is_date != amounts[1].is_date)
        if sign.string == "..":
            return Number(any(operand.type != SymbolType.Number for operand in operands))
        return Number(_operation(sign.string, operands) == [])

    def index(self, instance: Symbol, element: Symbol) -> Symbol:
        """The place of an element among those of an aggregate, from 1."""
        known = self.numbered[instance]
        return Number(known.setdefault(element, len(known) + 1))

    def size(self, instance: Symbol) -> Symbol:
        """How many elements an aggregate may have."""
        return Number(len(self.numbered[instance]))

    def join(self, place: Symbol, function: Symbol, total: Symbol, element: Symbol) -> Symbol:
        """An aggregate's value so far, with one more element."""
        name, weight = function.string, next(iter(element.arguments), None)
        if name in ("#min", "#max"):
            beats = weight and _comparison("<" if name == "#min" else ">", weight, total)
            return weight if weight and beats else total
        amount = Amount(1) if name == "#count" else weight and _amount(weight)
        if not amount or amount.is_date or (name == "#sum+" and amount.value < 0):
            return total
        result = self.exact(place, String("+"), total, _symbol(amount))
        return total if isinstance(result, list) else result


@lru_cache(maxsize=2**12)
def _amount(symbol: Symbol) -> Amount | None:
    if symbol.type == SymbolType.Number:
        return Amount(symbol.number)
    name = symbol.name if symbol.type == SymbolType.Function else ""
    if name == EXACT:
        value = read(symbol.arguments[0].string)
        return Amount(value.toordinal(), True) if isinstance(value, date) else Amount(value)
    return None


def _symbol(amount: Amount) -> Symbol:
    value = amount.value
    if amount.is_date:
        value = date.fromordinal(value)
    return Number(value) if is_native(value) else Function(EXACT, [String(written(value))])


@lru_cache(maxsize=2**12)
def _operation(sign: str, operands: tuple[Symbol, ...]) -> Result:
    amounts = [amount for amount in map(_amount, operands) if amount]
    if len(amounts) < len(operands):
        first = operands[0]
        is_name = sign == "-" and len(operands) == 1 and first.type == SymbolType.Function
        return Function(first.name, first.arguments, not first.positive) if is_name else []
    dates = tuple(amount.is_date for amount in amounts)
    dated = {("+", True, False), ("+", False, True), ("-", True, False)}
    is_date = (sign, *dates) in dated
    if any(dates) and not is_date and (sign, *dates) != ("-", True, True):
        return []
    result = calculated(sign, [amount.value for amount in amounts])
    if result is None or (is_date and result not in range(1, 3_652_060)):  # Years 1 to 9999
        return []
    return _symbol(Amount(result, is_date))


@lru_cache(maxsize=2**12)
def _comparison(sign: str, a: Symbol, b: Symbol) -> bool:
    first, second = _amount(a), _amount(b)
    if sign == "..":
        low, high = b.arguments
        is_whole = first is not None and not first.is_date and first.value % 1 == 0
        return is_whole and _comparison(">=", a, low) and _comparison("<=", a, high)
    if first and second and first.is_date == second.is_date:
        return bool(COMPARISONS[sign](first.value, second.value))
    if not (first or second) and _shape(a) and _shape(a) == _shape(b):
        for pair in zip(a.arguments, b.arguments, strict=True):
            if not _comparison("=", *pair):
                return _comparison(sign, *pair)
        return sign in ("=", "<=", ">=")
    # As in clingo, numbers come before text. Dates come between them.
    ranks = (Number(one.is_date) if one else own for one, own in ((first, a), (second, b)))
    return bool(COMPARISONS[sign](*ranks))


def _shape(symbol: Symbol) -> tuple[str, int, bool] | None:
    compound = symbol.type == SymbolType.Function and symbol.arguments
    return (symbol.name, len(symbol.arguments), symbol.positive) if compound else None
