"""Terms, tests and patterns, as functions of a *frame*: a list with a slot for each variable."""

from collections.abc import Callable, Mapping, Sequence, Set
from itertools import count
from operator import itemgetter
from typing import Any

from negolog.language import Function, Operation, Term, Variable, is_ground, subterms, variables
from negolog.language.arithmetic import COMPARISONS
from negolog.language.formulas import Condition, Formula, all_of, any_of, both, negated
from negolog.policy.evaluation import Columns, Row
from negolog.policy.program import AMONG, Clause, Link, Test, variables_of
from negolog.policy.values import (
    DIVISIONS,
    KNOWN_NUMBERS,
    ON_KNOWN_NUMBERS,
    SHARE,
    Undefined,
    Value,
    calculate,
    compare,
    equal,
    value_of,
)
from negolog.spec.binding import names

Frame = list[Any]
Expression = Callable[[Frame], Value]
Pattern = Callable[[Frame, Value], Condition]
"""Gives a pattern's new variables their values, and says whether the rest of it matches."""


class Slots:
    """The place of each of a clause's variables in its frames."""

    def __init__(self, clause: Clause, reserved: int) -> None:
        steps = [*clause.body, *(step for head in clause.heads for step in head.conditions)]
        own = sorted(set[str]().union(*map(variables_of, steps)))
        self._slots = {name: slot for slot, name in enumerate(own, reserved)}
        self._unused = count(reserved + len(own))
        self.blanks: list[None] = [None] * len(own)
        """What a new frame has after its reserved slots."""

    def of(self, variable: Variable) -> int:
        """The slot of a variable."""
        return self._slots[variable.name]

    def extra(self) -> int:
        """A slot that no variable has. A frame that was made before it may be too short."""
        self.blanks.append(None)
        return next(self._unused)

    def named(self, frame: Frame) -> dict[str, Value]:
        """The values in a frame, by the names of their variables."""
        return {name: frame[slot] for name, slot in self._slots.items() if frame[slot] is not None}

    def frame(self, values: Mapping[str, Value]) -> Frame:
        """The inverse of `named`, if no slot is reserved."""
        return [values.get(name) for name in self._slots]

    def expression(self, term: Term) -> Expression:
        """The value of a term whose variables have values."""
        if isinstance(term, Variable):
            return itemgetter(self.of(term))
        if is_ground(term):
            constant = value_of(term)
            return lambda frame: constant
        if isinstance(term, Operation):
            return self._operation(term)
        assert isinstance(term, Function)
        name, arguments = "-" * term.negative + term.name, self.row(term.arguments)
        return lambda frame: (name, *arguments(frame))

    def row(self, terms: Sequence[Term]) -> Callable[[Frame], Row]:
        """The values of several terms."""
        if all(map(is_ground, terms)):
            constant = tuple(map(value_of, terms))
            return lambda frame: constant
        if terms[1:] and all(isinstance(term, Variable) for term in terms):
            return itemgetter(*map(self.of, variables(*terms)))
        first, *others = members = list(map(self.expression, terms))
        if not others:
            return lambda frame: (first(frame),)
        return lambda frame: tuple([member(frame) for member in members])

    def _operation(self, term: Operation) -> Expression:
        sign, quickly = term.operator, ON_KNOWN_NUMBERS.get(term.operator)

        def result(*operands: Value) -> Value:
            try:
                return calculate(sign, *operands)
            except Undefined as fault:
                raise Undefined(fault.problem, term) from None

        if quickly is None or len(term.arguments) == 1:
            operands = self.row(term.arguments)
            return lambda frame: result(*operands(frame))
        left, right = map(self.expression, term.arguments)

        def operation(frame: Frame) -> Value:
            first, second = left(frame), right(frame)
            if type(first) in KNOWN_NUMBERS and type(second) in KNOWN_NUMBERS:
                return quickly(first, second)
            return result(first, second)

        return operation

    def test(self, test: Test) -> Callable[[Frame], Condition]:
        """Whether a test holds."""
        links = [self._link(link, test.at) for link in test.links]
        if len(links) == 1 and not test.negations:
            return links[0]

        def holds(frame: Frame) -> Condition:
            result: Condition = True
            for link in links:
                if (held := link(frame)) is not True:
                    result = both(result, held)
            for _ in range(test.negations):
                result = negated(result)
            return result

        return holds

    def _membership(self, term: Term, members: Term) -> Callable[[Frame], Condition]:
        own, values = self.expression(term), frozenset(value_of(members)[1:])

        def holds(frame: Frame) -> Condition:
            value = own(frame)
            if type(value) is not Formula:
                return value in values
            return any_of(equal(value, member) for member in values)

        return holds

    def _link(self, link: Link, at: int) -> Callable[[Frame], Condition]:
        if link[1] == AMONG:
            return self._membership(link[0], link[2])
        left, sign, right = self.expression(link[0]), link[1], self.expression(link[2])
        quickly = COMPARISONS[sign]

        def holds(frame: Frame) -> Condition:
            first, second = left(frame), right(frame)
            if type(first) in KNOWN_NUMBERS and type(second) in KNOWN_NUMBERS:
                return quickly(first, second)
            try:
                return compare(sign, first, second)
            except Undefined as fault:
                raise Undefined(fault.problem, Test((link,), at=at)) from None

        return holds

    # Patterns.

    def key(self, atom: Function, bound: Set[str]) -> tuple[Columns, Expression]:
        """The arguments of an atom that have values, and their values: one alone, or a tuple."""
        columns = tuple(at for at, term in enumerate(atom.arguments) if _is_known(term, bound))
        terms = [atom.arguments[at] for at in columns]
        return columns, self.expression(terms[0]) if len(terms) == 1 else self.row(terms)

    def row_pattern(
        self, atom: Function, bound: Set[str], test: Test | None = None
    ) -> tuple[list[tuple[int, int]], Callable[[Frame, Row], Condition] | None]:
        """How to match the other arguments of an atom with a row.

        The result has a slot and a column for each new variable that is a whole argument, and then
        the function for all the rest and for `test`, if there is anything left.
        """
        copied, rest, known = [], [], set(bound)
        for column, term in enumerate(atom.arguments):
            if _is_known(term, bound) or term == Variable("_"):
                continue
            if isinstance(term, Variable) and term.name not in known:
                copied.append((self.of(term), column))
            else:
                rest.append((self.pattern(term, known), column))
            known |= names(term)
        holds = test and self.test(test)

        def fits(frame: Frame, row: Row) -> Condition:
            held = all_of(matches(frame, row[column]) for matches, column in rest)
            return both(held, holds(frame)) if holds and held is not False else held

        return copied, fits if rest or holds else None

    def pattern(self, term: Term, bound: Set[str]) -> Pattern:
        """How to match a term with a value."""
        if _is_known(term, bound):
            own = self.expression(term)
            return lambda frame, value: equal(own(frame), value)
        if term == Variable("_"):
            return lambda frame, value: True
        if isinstance(term, Variable):
            slot = self.of(term)

            def take(frame: Frame, value: Value) -> bool:
                frame[slot] = value
                return True

            return take
        assert isinstance(term, Function)
        shape, known, members = ("-" * term.negative + term.name, len(term.arguments)), {*bound}, []
        for argument in term.arguments:
            members.append(self.pattern(argument, known))
            known |= names(argument)

        def compound(frame: Frame, value: Value) -> Condition:
            if type(value) is not tuple or (value[0], len(value) - 1) != shape:
                return False
            return all_of(own(frame, part) for own, part in zip(members, value[1:], strict=True))

        return compound


def _is_known(term: Term, bound: Set[str]) -> bool:
    return all(variable.name in bound for variable in variables(term))


def divisors(terms: Sequence[Term]) -> list[Operation]:
    """The divisions in some terms whose divisors may be zero, the innermost first."""
    found = (t for t in subterms(*terms) if isinstance(t, Operation) and t.operator in DIVISIONS)
    return [t for t in found if t.operator == SHARE or not _is_nonzero(t.arguments[1])][::-1]


def _is_nonzero(term: Term) -> bool:
    return is_ground(term) and value_of(term) != 0
