"""The formulas of ground rules as expressions for Z3."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from negolog.engines.smt import Expression, Smt, all_of, any_of, sum_of
from negolog.offers.formulas import Formula
from negolog.offers.ground import Ground
from negolog.terms.arithmetic import COMPARISONS, EXACTLY

_INFINITE = 10**60
"""Stands for `#sup`, which is the `#min` of an empty set."""


class Translation:
    """The formulas of some ground rules, given an expression for each slot and for each atom."""

    def __init__(
        self,
        smt: Smt | None,
        ground: Ground,
        numbers: Mapping[int, Expression],
        atom: Callable[[str], Expression],
    ) -> None:
        """`smt` gives names to long subexpressions. Without one, they are written out."""
        self.smt, self.ground, self._numbers, self.atom = smt, ground, numbers, atom
        self._named = smt.named if smt else lambda number: number
        self._totals: dict[str, Expression] = {}

    def tie(self) -> None:
        """Require each comparison's atom to hold just when the comparison does."""
        assert self.smt is not None
        for name, test in (self.ground.tests | self.ground.lazy).items():
            self.smt.require(("=", self.atom(name), self.truth(test)))

    def condition(self, condition: str) -> Expression:
        """An atom, or `not` one."""
        return (
            ("not", self.atom(condition[4:])) if condition[:4] == "not " else self.atom(condition)
        )

    def number(self, found: Formula) -> Expression:
        """The value of a formula."""
        if not isinstance(found, tuple):
            return found
        sign, *operands = found
        if sign == "slot":
            return self._numbers[operands[0]]
        if sign[0] == "#":
            return self._total(sign, operands[0])
        first, *rest = map(self.number, operands)
        if sign == "|":
            return "ite", (">=", first, 0), first, ("-", first)
        if sign == "*" and self.smt:
            return self.smt.product(first, *rest)
        if sign in ("+", "-", "*"):
            return sign, first, *rest
        if self.smt and not isinstance(rest[0], int | Fraction):
            self.smt.is_linear = False
        quotient = ("/", first, rest[0])
        if sign == EXACTLY:
            return quotient
        down, up = ("to_int", quotient), ("-", ("to_int", ("-", quotient)))
        whole = self._named(("ite", (">=", quotient, 0), down, up))
        return whole if sign == "/" else ("-", first, ("*", rest[0], whole))

    def truth(self, test: Formula) -> Expression:
        """Whether a comparison holds."""
        sign, *operands = test
        if sign not in COMPARISONS:
            return sign, *map(self.truth, operands)
        if isinstance(operands[0], tuple) and operands[0][0] in (*COMPARISONS, "and", "or"):
            return "not", self.truth(operands[0])  # It is compared with 0.
        return "distinct" if sign == "!=" else sign, *map(self.number, operands)

    def _total(self, function: str, instance: str) -> Expression:
        if instance not in self._totals:
            counted: list[tuple[Expression, Expression]] = []
            alike: dict[object, list[tuple[Expression, Formula]]] = {}
            for name, members in self.ground.elements.get(instance, {}).items():
                weight = (
                    1
                    if function == "#count"
                    else members[2]
                    if members[2:] and isinstance(members, tuple)
                    else ""
                )
                if _is_number(weight):  # Equal tuples count once.
                    earlier = alike.setdefault(_words(members), [])
                    twice = any_of(
                        all_of([on, self._same(members, other)]) for on, other in earlier
                    )
                    counted.append((all_of([self.atom(name), ("not", twice)]), self.number(weight)))
                    earlier.append((self.atom(name), members))
            if function in ("#min", "#max"):
                beats, result = ("<", _INFINITE) if function == "#min" else (">", -_INFINITE)
                total: Expression = result
                for on, weight in counted:
                    total = self._named(
                        ("ite", all_of([on, (beats, weight, total)]), weight, total)
                    )
            else:
                if function == "#sum+":
                    counted = [(all_of([on, (">", weight, 0)]), weight) for on, weight in counted]
                total = self._named(sum_of(("ite", on, weight, 0) for on, weight in counted))
            self._totals[instance] = total
        return self._totals[instance]

    def _same(self, first: Formula, second: Formula) -> Expression:
        if _is_number(first):
            return "=", self.number(first), self.number(second)
        pairs = zip(first[2:], second[2:], strict=True) if isinstance(first, tuple) else ()
        return all_of(self._same(*pair) for pair in pairs)


def _is_number(found: Formula) -> bool:
    return not isinstance(found, str) and not (isinstance(found, tuple) and found[0] == "term")


def _words(found: Formula) -> Any:
    """A tuple with its numbers blanked. Two tuples can be equal only if these forms are."""
    if _is_number(found):
        return None
    return found if isinstance(found, str) else tuple(map(_words, found))
