"""Terms, tests and patterns, worked out from a *frame*: a list with a slot for each variable."""

from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from functools import partial
from itertools import count
from typing import Any, LiteralString

from negolog.language import Function, Operation, Term, Variable, is_ground, subterms, variables
from negolog.language.arithmetic import EXACTLY
from negolog.language.formulas import Condition, Formula, any_of
from negolog.policy.code import ROW, Code, Name
from negolog.policy.evaluation import Columns
from negolog.policy.program import AMONG, Clause, Link, Test, variables_of
from negolog.policy.values import (
    DIVISIONS,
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

_ON_KNOWN_NUMBERS: dict[str, LiteralString] = {
    "+": "{a} + {b}",
    "-": "{a} - {b}",
    "*": "checked({a} * {b})",
    "\\": "remainder({a}, {b})",
    EXACTLY: "checked(Rational({a}, {b}))",
    "<": "{a} < {b}",
    "<=": "{a} <= {b}",
    ">": "{a} > {b}",
    ">=": "{a} >= {b}",
    "=": "{a} == {b}",
    "!=": "{a} != {b}",
}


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
        """The function for `value`."""
        code = Code()
        code.write("return {value}", value=self.value(code, term))
        return code.function()

    def value(self, code: Code, term: Term) -> object:
        """Work out a term whose variables have values."""
        if isinstance(term, Variable):
            return code.slot(self.of(term))
        if is_ground(term):
            return value_of(term)
        assert isinstance(term, Operation | Function)
        parts = [self.value(code, argument) for argument in term.arguments]
        if isinstance(term, Function):
            return code.result("{row}", row=code.row(["-" * term.negative + term.name, *parts]))
        in_general = partial(_calculated, term)
        if len(parts) == 2 and term.operator in _ON_KNOWN_NUMBERS:
            return _of_two(code, term.operator, parts, in_general)
        return code.result("{general}(*{operands})", general=in_general, operands=code.row(parts))

    def row(self, code: Code, terms: Sequence[Term]) -> object:
        """Work out several terms, as a tuple."""
        if all(map(is_ground, terms)):
            return tuple(map(value_of, terms))
        return code.row([self.value(code, term) for term in terms])

    def holds(self, code: Code, test: Test) -> Name:
        """Work out whether a test holds."""
        held, *others = (self._link(code, link, test.at) for link in test.links)
        for other in others:
            held = code.result("{b} if {a} is True else both({a}, {b})", a=held, b=other)
        for _ in range(test.negations):
            held = code.result("negated({held})", held=held)
        return held

    def _link(self, code: Code, link: Link, at: int) -> Name:
        left, sign, right = link
        own = self.value(code, left)
        if sign == AMONG:
            members = frozenset(value_of(right)[1:])
            return code.result("{among}({own}, {all})", among=_is_among, own=own, all=members)
        return _of_two(code, sign, [own, self.value(code, right)], partial(_compared, link, at))

    # Patterns.

    def key(self, code: Code, atom: Function, bound: Set[str]) -> tuple[Columns, object]:
        """The arguments of an atom that have values, and their values: one alone, or a tuple."""
        columns = tuple(at for at, term in enumerate(atom.arguments) if _is_known(term, bound))
        terms = [atom.arguments[at] for at in columns]
        return columns, self.value(code, terms[0]) if len(terms) == 1 else self.row(code, terms)

    def row_matches(self, code: Code, atom: Function, bound: Set[str]) -> Iterator[Name]:
        """As `matches`, for the row in hand and the arguments that are not in the atom's key."""
        known = set(bound)
        for column, term in enumerate(atom.arguments):
            if not _is_known(term, bound):
                yield from self.matches(code, term, code.member(ROW, column), known)
                known |= names(term)

    def matches(self, code: Code, term: Term, value: object, bound: Set[str]) -> Iterator[Name]:
        """Give a term's new variables their values, and yield each condition for it to match.

        The caller has to skip where one is false, before it asks for the next.
        """
        if _is_known(term, bound):
            own = self.value(code, term)
            yield code.result("{equal}({own}, {value})", equal=equal, own=own, value=value)
        elif isinstance(term, Function):
            yield code.result(
                "type({value}) is tuple and len({value}) == {size} and {value}[0] == {name}",
                value=value,
                size=1 + len(term.arguments),
                name="-" * term.negative + term.name,
            )
            known = set(bound)
            for at, argument in enumerate(term.arguments, 1):
                yield from self.matches(code, argument, code.member(value, at), known)
                known |= names(argument)
        elif term != Variable("_"):
            assert isinstance(term, Variable)
            code.write("{slot} = {value}", slot=code.slot(self.of(term)), value=value)


def _of_two(code: Code, sign: str, operands: list[object], in_general: Callable[..., Any]) -> Name:
    """An operation or a comparison, with a short cut for known numbers."""
    return code.result(
        _ON_KNOWN_NUMBERS[sign]
        + " if type({a}) in KNOWN and type({b}) in KNOWN else {general}({a}, {b})",
        a=operands[0],
        b=operands[1],
        general=in_general,
    )


def _calculated(term: Operation, *operands: Value) -> Value:
    try:
        return calculate(term.operator, *operands)
    except Undefined as fault:
        raise Undefined(fault.problem, term) from None


def _compared(link: Link, at: int, left: Value, right: Value) -> Condition:
    try:
        return compare(link[1], left, right)
    except Undefined as fault:
        raise Undefined(fault.problem, Test((link,), at=at)) from None


def _is_among(value: Value, members: frozenset[Value]) -> Condition:
    if type(value) is not Formula:
        return value in members
    return any_of(equal(value, member) for member in members)


def _is_known(term: Term, bound: Set[str]) -> bool:
    return all(variable.name in bound for variable in variables(term))


def divisors(terms: Sequence[Term]) -> list[Operation]:
    """The divisions in some terms whose divisors may be zero, the innermost first."""
    found = (t for t in subterms(*terms) if isinstance(t, Operation) and t.operator in DIVISIONS)
    return [t for t in found if t.operator == SHARE or not _is_nonzero(t.arguments[1])][::-1]


def _is_nonzero(term: Term) -> bool:
    return is_ground(term) and value_of(term) != 0
