"""Checked arithmetic for the grounder, since clingo's integers wrap around in silence.

`spec/compiling.py` rewrites each calculation as a call to `Arithmetic`, which raises past 32 bits.
The first argument of a call is the line and column of its rule.
"""

from collections import defaultdict

from clingo import Number, Symbol, SymbolType, Tuple_

from negolog.limits import LARGEST_INTEGER
from negolog.terms.arithmetic import calculated


class Arithmetic:
    """Calculations that raise where clingo's own would wrap around."""

    def __init__(self) -> None:
        self.overflowed: list[int] = []
        self.sums: dict[tuple[Symbol, Symbol], set[Symbol]] = defaultdict(set)
        self.totals: dict[tuple[Symbol, Symbol, bool], int] = defaultdict(int)

    def calculate(self, place: Symbol, operator: Symbol, a: Symbol, b: Symbol) -> list[Symbol]:
        """The result of an operation, or none if it is undefined."""
        if a.type != SymbolType.Number or b.type != SymbolType.Number:
            return []
        if (result := calculated(operator.string, (a.number, b.number))) is None:
            return []
        self._check(place, result)
        return [Number(result)]

    def weigh(self, place: Symbol, instance: Symbol, weight: Symbol, rest: Symbol) -> Symbol:
        """Pass a weight on, keeping the largest and smallest total that its #sum can reach."""
        element = Tuple_([weight, rest])
        if weight.type == SymbolType.Number and element not in self.sums[place, instance]:
            self.sums[place, instance].add(element)
            side = (place, instance, weight.number > 0)
            self.totals[side] += abs(weight.number)
            self._check(place, self.totals[side])
        return weight

    def _check(self, place: Symbol, number: int) -> None:
        if abs(number) > LARGEST_INTEGER:
            self.overflowed = [part.number for part in place.arguments]
            raise OverflowError
