"""One copy of some ground rules for Z3, with each comparison tied to what it compares."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from negolog.engines.smt import Expression, Smt, all_of, any_of, sum_of
from negolog.logic.offers.formulas import Formula
from negolog.logic.offers.problem import Judge
from negolog.logic.offers.rules import Reading
from negolog.terms.arithmetic import COMPARISONS, EXACTLY

_INFINITE = 10**60
"""What stands for `#sup`, the least of nothing."""


class Copy:
    """A judge's rules on one reading, with an expression for the number in each slot."""

    def __init__(
        self, smt: Smt, judge: Judge, reading: Reading, numbers: Sequence[Expression]
    ) -> None:
        self.smt, self.judge, self.reading, self._numbers = smt, judge, reading, numbers
        self.ground = ground = judge.rules.book.ground(judge.world)
        self.definite = judge.rules.book.definite
        self.name = smt.include(ground.solver)
        self._totals: dict[str, Expression] = {}
        for name, test in (ground.tests | ground.lazy).items():
            smt.require(("=", self.atom(name), self._truth(test)))

    def atom(self, name: str) -> Expression:
        """Whether an atom holds in this copy."""
        return self.smt.atom(self.name, name)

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
        if sign in ("+", "-", "*"):
            return sign, first, *rest
        if not isinstance(rest[0], int | Fraction):
            self.smt.is_linear = False
        quotient = ("/", first, rest[0])
        if sign == EXACTLY:
            return quotient
        down, up = ("to_int", quotient), ("-", ("to_int", ("-", quotient)))
        whole = self.smt.named(("ite", (">=", quotient, 0), down, up))
        return whole if sign == "/" else ("-", first, ("*", rest[0], whole))

    def _truth(self, test: Formula) -> Expression:
        sign, *operands = test
        if sign not in COMPARISONS:
            return sign, *map(self._truth, operands)
        if isinstance(operands[0], tuple) and operands[0][0] in (*COMPARISONS, "and", "or"):
            return "not", self._truth(operands[0])  # It is compared with 0.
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
                    total = self.smt.named(
                        ("ite", all_of([on, (beats, weight, total)]), weight, total)
                    )
            else:
                if function == "#sum+":
                    counted = [(all_of([on, (">", weight, 0)]), weight) for on, weight in counted]
                total = self.smt.named(sum_of(("ite", on, weight, 0) for on, weight in counted))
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
    """A tuple without its numbers. Only tuples with the same words can be equal."""
    if _is_number(found):
        return None
    return found if isinstance(found, str) else tuple(map(_words, found))
