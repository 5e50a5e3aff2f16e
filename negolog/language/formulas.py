"""Conditions and numbers that depend on unknowns: what is left of rules when values are not known.

A *condition* is a `bool` or a `Formula`, and a *quantity* is an exact number or a `Formula`. Each
function here gives a plain value where its operands settle one, so code that is written with them
works alike on known and unknown values.

A quantity is kept as a constant plus a weighted sum of terms. A condition can be a term, and then
counts 1 if it holds.

>>> price = unknown_number(step=1)
>>> too_low = compared("<", times(price, 3), 10)
>>> substituted([too_low], {price.parts[0]: 4})
[False]
"""

from collections.abc import Container, Iterable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from itertools import count
from math import lcm, trunc
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from negolog.language.arithmetic import COMPARISONS
from negolog.limits import LARGEST_INTEGER

if TYPE_CHECKING:
    from fractions import Fraction
else:
    from quicktions import Fraction

Rational = Fraction
"""`fractions.Fraction`, in a compiled form that is several times as fast.

Never give it text: parsing one digit, quicktions 1.24 overwrites a constant that Python shares.
"""

Condition = Any
Quantity = Any

FLAG, ATOM, INTEGER, REAL = "flag", "atom", "integer", "real"
"""The unknowns. A flag may be true or false at will, and an atom holds only if rules derive it."""
RELATIONS = (">=", ">", "=")
"""How a comparison relates its sum to 0."""
CONDITIONS = (FLAG, ATOM, "not", "and", "or", *RELATIONS)

_MOST_EXPANDED = 64
_serials = count()


class Formula:
    """An unknown, or an operation on other formulas. A formula equals only itself.

    The operations are "not", "and", "or", the `RELATIONS`, "sum", "*", "/" and "trunc".
    """

    __slots__ = ("constant", "kind", "parts", "serial", "weights")

    def __init__(
        self, kind: str, parts: Sequence[Any] = (), weights: Sequence[Any] = (), constant: Any = 0
    ) -> None:
        self.kind, self.parts = kind, parts
        self.weights, self.constant = weights, constant
        self.serial = next(_serials)
        """Greater than the serial of any of its parts."""

    def __bool__(self) -> bool:
        raise TypeError("a formula has no truth value until its unknowns have values")


class Implication(NamedTuple):
    """A ground rule: if `body` holds then one of `heads` does or, in a `choice`, any may."""

    heads: tuple[Formula, ...]
    body: Condition
    choice: bool = False


def rational(number: Any) -> Any:
    """A number's exact value. A float is the decimal that it prints as, and a date counts days."""
    if type(number) is int:
        return number
    if isinstance(number, date):
        return number.toordinal()
    return Rational(Decimal(repr(float(number))) if isinstance(number, float) else number)


def unknown_number(step: Any) -> Formula:
    """A quantity that is any multiple of `step` or, if that is None, any real number."""
    return Formula("sum", (Formula(INTEGER if step else REAL),), (rational(step or 1),))


# Conditions.


def both(first: Condition, second: Condition) -> Condition:
    """Whether two conditions hold."""
    if first is True or second is False or first is second:
        return second
    if second is True or first is False:
        return first
    return Formula("and", (first, second))


def negated(condition: Condition) -> Condition:
    """Default negation. `not not a` is not made `a`, since rules treat the two differently."""
    return not condition if type(condition) is bool else Formula("not", (condition,))


def all_of(conditions: Iterable[Condition]) -> Condition:
    """Whether all of some conditions hold."""
    return _joined("and", conditions, settling=False)


def any_of(conditions: Iterable[Condition]) -> Condition:
    """Whether at least one of some conditions holds."""
    return _joined("or", conditions, settling=True)


def implies(first: Condition, second: Condition) -> Condition:
    """Whether the second condition holds, if the first does."""
    return any_of([negated(first), second])


def _joined(kind: str, conditions: Iterable[Condition], settling: bool) -> Condition:
    unsettled: dict[Formula, None] = {}
    for condition in conditions:
        if condition is settling:
            return settling
        if type(condition) is not bool:
            unsettled[condition] = None
    if len(unsettled) > 1:
        return Formula(kind, tuple(unsettled))
    return next(iter(unsettled), not settling)


def compared(sign: str, left: Quantity, right: Quantity) -> Condition:
    """Whether two quantities stand in a relation such as `<=`."""
    if type(left) is not Formula and type(right) is not Formula:
        return COMPARISONS[sign](left, right)
    if sign == "!=":
        return any_of([compared("<", left, right), compared(">", left, right)])
    if sign[0] == "<":
        left, right, sign = right, left, sign.replace("<", ">")
    gap = weighted_sum([(left, 1), (right, -1)])
    if type(gap) is not Formula:
        return COMPARISONS[sign](gap, 0)
    if all(part.kind in CONDITIONS for part in gap.parts):
        least = gap.constant + sum(weight for weight in gap.weights if weight < 0)
        most = gap.constant + sum(weight for weight in gap.weights if weight > 0)
        if sign != "=" and COMPARISONS[sign](least, 0):
            return True
        if most < 0 or (sign == ">" and most == 0) or (sign == "=" and least > 0):
            return False
    return Formula(sign, gap.parts, gap.weights, gap.constant)


# Quantities.


def weighted_sum(summands: Iterable[tuple[Quantity, Any]]) -> Quantity:
    """The sum of some quantities or conditions, each times a known weight."""
    constant = 0
    weights: dict[Formula, Any] = {}
    for summand, weight in summands:
        if type(summand) is not Formula:
            constant += summand * weight
        elif summand.kind != "sum":
            weights[summand] = weights.get(summand, 0) + weight
        else:
            constant += summand.constant * weight
            for part, own in zip(summand.parts, summand.weights, strict=True):
                weights[part] = weights.get(part, 0) + own * weight
    kept = {part: weight for part, weight in weights.items() if weight}
    return Formula("sum", tuple(kept), tuple(kept.values()), constant) if kept else constant


def times(left: Quantity, right: Quantity) -> Quantity:
    """A product. Short sums are multiplied out, so that what is linear in them shows."""
    if type(left) is not Formula:
        return weighted_sum([(right, left)])
    if type(right) is not Formula:
        return weighted_sum([(left, right)])
    first, second = _summands(left), _summands(right)
    if len(first) > 1 and len(second) > 1 and len(first) * len(second) > _MOST_EXPANDED:
        return weighted_sum([(Formula("*", (left, right)), 1)])
    return weighted_sum((_product(a, b), v * w) for a, v in first for b, w in second)


def _summands(quantity: Formula) -> list[tuple[Any, Any]]:
    if quantity.kind != "sum":
        return [(quantity, 1)]
    found = list(zip(quantity.parts, quantity.weights, strict=True))
    return [*found, (1, quantity.constant)] if quantity.constant else found


def _product(first: Any, second: Any) -> Any:
    if type(first) is not Formula:
        return second
    if type(second) is not Formula:
        return first
    if first.kind in CONDITIONS and second.kind in CONDITIONS:
        return both(first, second)
    return Formula("*", (first, second))


def quotient(dividend: Quantity, divisor: Quantity) -> Quantity:
    """An exact quotient. It is 0 if the divisor is, a case that callers set apart beforehand."""
    if type(divisor) is not Formula:
        return times(dividend, Rational(1) / divisor) if divisor else 0
    return weighted_sum([(Formula("/", (dividend, divisor)), 1)])


def truncated(quantity: Quantity) -> Quantity:
    """A quantity without its fractional part."""
    if type(quantity) is not Formula:
        return trunc(quantity)
    return quantity if is_whole(quantity) else weighted_sum([(Formula("trunc", (quantity,)), 1)])


def is_whole(quantity: Quantity) -> bool:
    """Whether a quantity is sure to be a whole number."""
    if type(quantity) is not Formula:
        return bool(quantity.denominator == 1)
    if quantity.kind == "sum":
        return all(map(is_whole, (quantity.constant, *quantity.weights, *quantity.parts)))
    if quantity.kind == "*":
        return all(map(is_whole, quantity.parts))
    return quantity.kind not in (REAL, "/")


def whole_weights(comparison: Formula) -> tuple[list[int], int] | None:
    """The weights and constant of a comparison that counts conditions, scaled to clingo's integers.

    None if it has other terms, or if the numbers do not fit.
    """
    if not all(part.kind in CONDITIONS for part in comparison.parts):
        return None
    scale = lcm(*(number.denominator for number in (comparison.constant, *comparison.weights)))
    weights = [int(weight * scale) for weight in comparison.weights]
    fits = sum(map(abs, weights)) < LARGEST_INTEGER // 2
    return (weights, int(comparison.constant * scale)) if fits else None


# Walks.


def formulas_in(roots: Iterable[Any], besides: Container[Formula] = ()) -> list[Formula]:
    """The formulas among and within some values, each after its parts."""
    found: set[Formula] = set()
    waiting = list(roots)
    while waiting:
        node = waiting.pop()
        if type(node) is Formula and node not in found and node not in besides:
            found.add(node)
            waiting += node.parts
    return sorted(found, key=attrgetter("serial"))


def substituted(roots: Sequence[Any], values: Mapping[Formula, Any]) -> list[Any]:
    """Some conditions or quantities, with values in place of some of the formulas within them."""
    made = substitution(formulas_in(roots, besides=values), values)
    return [made.get(root, root) for root in roots]


def substitution(nodes: Iterable[Formula], values: Mapping[Formula, Any]) -> dict[Any, Any]:
    """What becomes of each formula that depends on the `values`. Parts come first in `nodes`."""
    made = dict(values)
    for node in nodes:
        if node not in made and not made.keys().isdisjoint(node.parts):
            made[node] = _rebuilt(node, [made.get(part, part) for part in node.parts])
    return made


def _rebuilt(node: Formula, parts: list[Any]) -> Any:
    match node.kind:
        case "and":
            return all_of(parts)
        case "or":
            return any_of(parts)
        case "not":
            return negated(*parts)
        case "*":
            return times(*parts)
        case "/":
            return quotient(*parts)
        case "trunc":
            return truncated(*parts)
    total = weighted_sum([*zip(parts, node.weights, strict=True), (node.constant, 1)])
    return total if node.kind == "sum" else compared(node.kind, total, 0)
