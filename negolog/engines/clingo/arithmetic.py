"""The external functions that rules call during grounding. `spec/compiling.py` writes the calls.

`calculate` and `weigh` keep clingo's own integers from wrapping around. `exact` works on exact
numbers and dates, and on *open* values, which are known only once there is an offer. Of those it
makes a formula: `__v(S)` is the value in slot S, `__e(Sign,A,B)` an operation, `__e("#sum",K,G)` an
aggregate, and `__day(N)` a date.
"""

from collections import defaultdict
from datetime import date
from functools import lru_cache
from typing import Any, NamedTuple

from clingo import Function, Infimum, Number, String, Supremum, Symbol, SymbolType, Tuple_

from negolog.limits import LARGEST_INTEGER
from negolog.terms.arithmetic import COMPARISONS, calculated
from negolog.terms.exact import EXACT, is_native, read, written

NO, YES = Number(0), Number(1)
Result = Symbol | list[Symbol]
"""A value, or none if there is no result."""


class Amount(NamedTuple):
    """A number, or a date as its count of days. An open one is a formula."""

    value: Any
    is_date: bool = False

    @property
    def is_open(self) -> bool:
        """Whether the value is a formula, which only an offer turns into a number."""
        return isinstance(self.value, Symbol)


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
        """An operation on exact or open values."""
        self.place = place
        return _operation(sign.string, operands)

    def compare(self, sign: Symbol, a: Symbol, b: Symbol) -> Symbol:
        """Compare two values, giving 1, 0 or a formula.

        The sign `..` asks whether `a` is a whole number in the range that the pair `b` gives.
        """
        return _comparison(sign.string, a, b)

    def both(self, wanted: Symbol, a: Symbol, b: Symbol) -> Symbol:
        """Whether two comparisons both hold, or with `wanted` 0, whether they do not."""
        joined = _joined("and", [a, b])
        return joined if wanted == YES else _comparison("=", joined, NO)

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
            beats = weight and _comparison("<" if name == "#min" else ">", weight, total) == YES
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
    if name == "__day":
        return Amount(symbol.arguments[0], True)
    return Amount(symbol) if name in ("__v", "__e") else None


def _symbol(amount: Amount) -> Symbol:
    value = amount.value
    if amount.is_open:
        return Function("__day", [value]) if amount.is_date else value
    if amount.is_date:
        value = date.fromordinal(value)
    return Number(value) if is_native(value) else Function(EXACT, [String(written(value))])


def _formula(sign: str, *amounts: Amount) -> Symbol:
    return Function("__e", [String(sign), *(_symbol(Amount(one.value)) for one in amounts)])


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
    if any(amount.is_open for amount in amounts):
        return _symbol(Amount(_formula(sign, *amounts), is_date))
    result = calculated(sign, [amount.value for amount in amounts])
    if result is None or (is_date and result not in range(1, 3_652_060)):  # Years 1 to 9999
        return []
    return _symbol(Amount(result, is_date))


@lru_cache(maxsize=2**12)
def _comparison(sign: str, a: Symbol, b: Symbol) -> Symbol:
    first, second = _amount(a), _amount(b)
    if sign == "..":
        whole = _operation("/", (a, YES))
        low, high = b.arguments
        tests = [("=", whole), (">=", low), ("<=", high)] if isinstance(whole, Symbol) else []
        return _joined("and", [_comparison(s, a, other) for s, other in tests]) if tests else NO
    if first and second and first.is_date == second.is_date:
        if first.is_open or second.is_open:
            return _formula(sign, first, second)
        return Number(COMPARISONS[sign](first.value, second.value))
    if not (first or second) and _shape(a) and _shape(a) == _shape(b):
        pairs = list(zip(a.arguments, b.arguments, strict=True))
        if sign in ("=", "!="):
            return _joined("and" if sign == "=" else "or", [_comparison(sign, *p) for p in pairs])
        result = _comparison(sign, *pairs.pop())
        for pair in reversed(pairs):
            tied = _joined("and", [_comparison("=", *pair), result])
            result = _joined("or", [_comparison(sign[0], *pair), tied])
        return result
    # As in clingo, numbers come before text. Dates come between them.
    ranks = (Number(one.is_date) if one else own for one, own in ((first, a), (second, b)))
    return Number(COMPARISONS[sign](*ranks))


def _shape(symbol: Symbol) -> tuple[str, int, bool] | None:
    compound = symbol.type == SymbolType.Function and symbol.arguments
    return (symbol.name, len(symbol.arguments), symbol.positive) if compound else None


def _joined(connective: str, tests: list[Symbol]) -> Symbol:
    settling, idle = (NO, YES) if connective == "and" else (YES, NO)
    left = [test for test in tests if test != idle]
    if settling in left or len(left) < 2:
        return settling if settling in left else next(iter(left), idle)
    return Function("__e", [String(connective), *left])
