"""The value of an aggregate, from its tuples and their guards."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce

from negolog.language.formulas import (
    CONDITIONS,
    Condition,
    Formula,
    Quantity,
    all_of,
    any_of,
    both,
    compared,
    negated,
    times,
    weighted_sum,
)
from negolog.policy.evaluation import Guarded, Row
from negolog.policy.values import (
    GREATEST,
    LEAST,
    NeedsValues,
    Value,
    compare,
    equal,
    is_unknown,
)

Cases = list[tuple[Value, Condition]]
"""Values, each with the condition under which it is the value."""

MOST_CASES = 20_000


def total(function: str, tuples: Sequence[Guarded], are_known: bool) -> Quantity:
    """The `#count`, `#sum` or `#sum+` of some tuples. Equal tuples count once."""
    summands, plain = [], 0
    for row, guard in _distinct(tuples, are_known):
        weight = 1 if function == "#count" else row[0]
        if function == "#sum+":
            guard = both(guard, compared(">", weight, 0))
        if guard is True and type(weight) is not Formula:
            plain += weight
        else:
            summands.append((times(guard, weight), 1))
    return weighted_sum([(plain, 1), *summands]) if summands else plain


def _distinct(tuples: Sequence[Guarded], are_known: bool) -> Iterable[Guarded]:
    """Each tuple, guarded so that it holds only if no equal one before it does."""
    merged: dict[Row, Condition] = {}
    for row, guard in tuples:
        merged[row] = guard if guard is True or row not in merged else any_of([merged[row], guard])
    if are_known:
        return merged.items()
    found = [fact for fact in merged.items() if not is_unknown(fact[0])]
    for row, guard in (fact for fact in merged.items() if is_unknown(fact[0])):
        repeats = any_of(both(other_guard, _same(row, other)) for other, other_guard in found)
        found.append((row, both(guard, negated(repeats))))
    return found


def _same(first: Row, second: Row) -> Condition:
    """As `equal`, from the tags backwards, since they nearly always tell two tuples apart."""
    return len(first) == len(second) and all_of(map(equal, reversed(first), reversed(second)))


def merges(tuples: Sequence[tuple[Row, Row, Condition]]) -> Iterator[Condition]:
    """The conditions under which two different table rows give one tuple, up to one that is sure.

    Each of `tuples` has a tuple, the cells of the rows behind it, and its guard.
    """
    known: dict[Row, list[tuple[Row, Row, Condition]]] = defaultdict(list)
    unknown = [one for one in tuples if is_unknown(one[0])]
    for one in tuples:
        if not is_unknown(one[0]):
            known[one[0]].append(one)
    pairs = (
        (one, other)
        for alike in known.values()
        for at, one in enumerate(alike)
        for other in alike[:at]
    )
    mixed = ((one, other) for one in unknown for other in tuples)
    for group in (pairs, mixed):
        for (row, cells, guard), (other, other_cells, other_guard) in group:
            if cells != other_cells and (same := _same(row, other)) is not False:
                yield (merged := all_of([guard, other_guard, same]))
                if merged is True:
                    return


def extreme(function: str, tuples: Sequence[Guarded]) -> Cases:
    """The `#min` or the `#max` of some tuples. That of none is `#sup` or `#inf`."""
    beats, of_none = ("<", GREATEST) if function == "#min" else (">", LEAST)
    weights = [(row[0], guard) for row, guard in tuples if row]
    sure = (weight for weight, guard in weights if guard is True and not is_unknown(weight))
    best = reduce(lambda one, other: other if compare(beats, other, one) else one, sure, of_none)
    rivals: dict[Value, Condition] = {best: True}
    for weight, guard in weights:
        if compare(beats, weight, best) is not False:
            rivals[weight] = any_of([rivals.get(weight, False), guard])

    def is_beaten(weight: Value) -> Condition:
        return any_of(both(guard, compare(beats, other, weight)) for other, guard in rivals.items())

    cases = ((weight, both(guard, negated(is_beaten(weight)))) for weight, guard in rivals.items())
    return [case for case in cases if case[1] is not False]


def listed(quantity: Quantity) -> Cases:
    """A case for each value of a total that only conditions decide; else the total as it is."""
    if type(quantity) is not Formula or any(p.kind not in CONDITIONS for p in quantity.parts):
        return [(quantity, True)]
    values = {quantity.constant}
    for weight in quantity.weights:
        values |= {value + weight for value in values}
        if len(values) > MOST_CASES:
            raise NeedsValues(quantity)
    return [(value, compared("=", quantity, value)) for value in sorted(values)]
