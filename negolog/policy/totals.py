"""The value of an aggregate, from its tuples and their guards."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import chain, combinations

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


def merges(
    tuples: Sequence[tuple[Row, Row, Condition]], is_summed: bool, are_known: bool
) -> Iterator[Condition]:
    """The conditions under which two origins give one tuple, up to one that is sure.

    Each of `tuples` has a tuple, its origin and its guard. Weights of 0 may merge.
    """
    if are_known and len({row for row, _, _ in tuples}) == len(tuples):
        return
    known: dict[Row, dict[Row, Condition]] = defaultdict(dict)
    unknown = []
    for row, origin, guard in tuples:
        if is_unknown(row):
            unknown.append((row, origin, guard))
        elif not (is_summed and row[0] == 0):
            alike = known[row]
            alike[origin] = any_of([alike[origin], guard]) if origin in alike else guard
    pairs = (
        ((row, *one), (row, *other))
        for row, alike in known.items()
        for one, other in combinations(alike.items(), 2)
    )
    mixed = ((one, other) for one in unknown for other in tuples)
    for (row, origin, guard), (other, other_origin, other_guard) in chain(pairs, mixed):
        if origin == other_origin or (same := _same(row, other)) is False:
            continue
        if _are_apart(origin, other_origin):
            counts = not is_summed or compared("!=", row[0], 0)
            yield (merged := all_of([guard, other_guard, same, counts]))
            if merged is True:
                return


def _are_apart(origin: Row, other: Row) -> bool:
    """Whether the weights have different origins, or one condition gave different rows."""
    (rows, amount), (other_rows, other_amount) = map(_members, origin), map(_members, other)
    conditions = {row[1] for row in rows} & {row[1] for row in other_rows}
    return amount != other_amount or any(row[1] in conditions for row in rows ^ other_rows)


def _members(term: Value) -> set[Row]:
    """The members of a set that is written as nested `all(...)` terms."""
    if term == "all":
        return set()
    return set[Row]().union(*map(_members, term[1:])) if term[0] == "all" else {term}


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
