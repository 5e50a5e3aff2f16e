"""Type inference: which values each argument of each predicate, and each variable, can have.

A type is a set of *members*, and errs towards more of them. A member is a kind of value, such as
any `DECIMAL`; or one `Listed` value; or a `Span` of whole numbers; or, as a `Within`, a member of
an argument of a compound term.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

from negolog.language import Function, Operation, Pool, Term, Variable, is_ground, spell
from negolog.language.exact import EXACT
from negolog.spec.binding import conditions_of, names
from negolog.spec.syntax import (
    Aggregate,
    Comparison,
    Element,
    Part,
    Rule,
    atoms_of,
    inside,
    own_terms,
    uses,
)

WHOLE, DECIMAL, DATE, TEXT, EXTREME = "whole number", "decimal", "date", "text", "#inf or #sup"
"""The kinds. Names, strings and compound terms are all text."""
NUMBERS = frozenset([WHOLE, DECIMAL])

Place = tuple[object, ...]
Type = Set[Any]
Scope = Mapping[str, Type]
"""The type of each variable."""

NONE: Type = frozenset()
ANYTHING: Type = frozenset([WHOLE, DECIMAL, DATE, TEXT, EXTREME, "unknown"])
_DEEPEST = 4
_LARGEST_TOLD_APART = 1000


class Listed(NamedTuple):
    """One of the values that a declaration lists, and the name of what it declares."""

    value: Term
    of: str


class Span(NamedTuple):
    """Whole numbers whose absolute values lie between these."""

    least: int
    most: int


class Within(NamedTuple):
    """A member of one argument of a compound term."""

    argument: tuple[str, int, int]
    member: Any
    depth: int


def place_of(atom: Function, index: int) -> Place:
    """An argument of a predicate, whatever its sign. Each issue's value is a place of its own."""
    arity = len(atom.arguments)
    if atom.name == "deal" and index == arity - 1 > 0:
        if isinstance(issue := atom.arguments[-2], Function) and issue.arguments:
            return "deal", Function(issue.name)  # All the lines of `price(S)` are alike.
        if is_ground(issue):
            return "deal", issue
    return atom.name, arity, index


def kind_of(member: Any) -> str:
    """The kind of the values that a member stands for."""
    if isinstance(member, Listed):
        return WHOLE if isinstance(member.value, int) else TEXT
    return WHOLE if isinstance(member, Span) else TEXT if isinstance(member, Within) else member


def kinds(own: Type) -> set[str]:
    """The kinds of value in a type."""
    return set(map(kind_of, own))


def type_of(term: Term, scope: Scope) -> Type:
    """The type of a term."""
    match term:
        case Variable(name):
            return scope.get(name, NONE)
        case int():
            return {Span(abs(term), abs(term)) if abs(term) <= _LARGEST_TOLD_APART else WHOLE}
        case Decimal() | Function("__x"):
            return {DECIMAL}
        case date():
            return {DATE}
        case Pool(members):
            return set[Any]().union(*(type_of(member, scope) for member in members))
        case Operation(sign, operands):
            return _result(sign, [kinds(type_of(operand, scope)) for operand in operands])
        case Function("#inf" | "#sup"):
            return {EXTREME}
        case Function(name, arguments) if name != EXACT:
            nested = (
                Within((name, len(arguments), index), member, getattr(member, "depth", 0) + 1)
                for index, argument in enumerate(arguments)
                for member in type_of(argument, scope)
            )
            return {TEXT, *(member for member in nested if member.depth <= _DEEPEST)}
    return {TEXT}


def _result(sign: str, operands: list[set[str]]) -> Type:
    if sign == "..":
        return {WHOLE}
    first, last = operands[0], operands[-1]
    found = {WHOLE} if WHOLE in first & last else set()
    found |= {DECIMAL} & (first | last)
    if len(operands) == 1:
        return found | ({TEXT} & first) if sign == "-" else found
    if sign == "-" and DATE in first & last:
        found.add(WHOLE)
    if (DATE in first and last & NUMBERS) or (sign == "+" and DATE in last and first & NUMBERS):
        found.add(DATE)
    return found


def common(first: Type, second: Type) -> Type:
    """The type of what is of two types. A whole number that equals a decimal is a decimal."""

    def admitted(own: Type, other: Type) -> Iterator[Any]:
        others = kinds(other)
        listed = {member.value for member in other if isinstance(member, Listed)}
        closed = others - {kind_of(m) for m in other if not isinstance(m, Listed)}
        for member in own:
            if (kind := kind_of(member)) == DECIMAL:
                fits = bool(others & NUMBERS)
            elif kind in closed:
                fits = isinstance(member, Listed) and member.value in listed
            else:
                fits = kind in others
            if fits:
                yield member

    return {*admitted(first, second), *admitted(second, first)}


class Typing:
    """The types that some declarations and rules bring to each place.

    A few values cannot be traced, such as those in a pool or deep inside a term. They have the type
    `unknown`: `NONE` for a caller that looks for sure mistakes, and `ANYTHING` for one that must
    miss no value.
    """

    def __init__(
        self, rules: Sequence[Rule], declared: Mapping[Place, Type], unknown: Type = NONE
    ) -> None:
        self._unknown = unknown
        self._types: dict[Place, set[Any]] = defaultdict(set)
        for place, own in declared.items():
            self._types[place] |= own
        asking: dict[str, list[Rule]] = defaultdict(list)
        for rule in (rule for rule in rules if not rule.plain):
            for name in {use.atom.name for use in uses(rule) if use.role == "needs"}:
                asking[name].append(rule)
        waiting = {id(rule): rule for rule in reversed(rules)}
        while waiting:
            for name in self._conclude(waiting.popitem()[1]):
                waiting |= {id(rule): rule for rule in asking[name]}

    def at(self, atom: Function, index: int) -> Type:
        """The type of what an argument of an atom is matched with."""
        return self._types.get(place_of(atom, index), NONE)

    def scope(self, conditions: Sequence[Part], outer: Scope | None = None) -> Scope:
        """The types of the variables, in the instances that meet some conditions."""
        scope, unknown = dict(outer or {}), self._unknown
        places = [pair for part in conditions for pair in self._arguments(part)]
        for term, own in sorted(places, key=lambda pair: isinstance(pair[0], Operation)):
            self._narrow(scope, term, own)
        matched = set(scope)
        equations = [part for part in conditions if isinstance(part, Comparison | Aggregate)]
        for name in names(*(term for part in equations for term in own_terms(part))):
            scope.setdefault(name, unknown)
        for part in equations * len(equations):  # They may be written in any order.
            for pattern, own in self._assigned(part, scope):
                if getattr(pattern, "name", None) not in matched:
                    self._narrow(scope, pattern, own)
        return scope

    def _arguments(self, part: Part) -> Iterator[tuple[Term, Type]]:
        """Each argument of a condition that is an atom, with the type that it is matched with."""
        untraced = self._unknown if isinstance(part, Pool) else NONE
        for atom in atoms_of(part) if isinstance(part, Function | Pool) else ():
            for index, term in enumerate(atom.arguments):
                yield term, untraced or self.at(atom, index)

    def _narrow(self, scope: dict[str, Type], pattern: Term, own: Type) -> None:
        """Note in a scope that a pattern is matched with a value of some type."""
        unknown = self._unknown
        if isinstance(pattern, Variable) and pattern.name != "_":
            if (known := scope.get(pattern.name, unknown)) == unknown:
                scope[pattern.name] = own
            elif own != unknown:
                scope[pattern.name] = common(known, own)
        elif isinstance(pattern, Function):
            for index, argument in enumerate(pattern.arguments):
                wanted = pattern.name, len(pattern.arguments), index
                nested = {m.member for m in own if isinstance(m, Within) and m.argument == wanted}
                self._narrow(scope, argument, unknown or nested)
        elif isinstance(pattern, Operation | Pool):  # Solved for its variable, or tried in turn.
            is_moved = isinstance(pattern, Operation) and any(
                kinds(type_of(argument, scope)) == {DATE} for argument in pattern.arguments
            )
            # In `Day + N`, what moves a date is a number.
            needed = {WHOLE} if is_moved and kinds(own) == {DATE} else kinds(own)
            for argument in pattern.arguments:
                if not scope.get(getattr(argument, "name", "")):
                    self._narrow(scope, argument, unknown or needed)

    def _assigned(self, part: Comparison | Aggregate, scope: Scope) -> Iterator[tuple[Term, Type]]:
        if isinstance(part, Aggregate):
            yield from ((t, self.total(part, scope)) for sign, t in part.guards if sign == "=")
        else:
            pairs = [(left, right) for left, sign, right in part.links() if sign == "="]
            for pattern, value in (both for pair in pairs for both in (pair, pair[::-1])):
                yield pattern, type_of(value, scope)

    def total(self, aggregate: Aggregate, scope: Scope) -> Type:
        """The type of an aggregate's value."""
        if aggregate.function in ("", "#count"):
            return {WHOLE}
        elements = (element for element in aggregate.elements if element.terms)
        weights = set[Any]().union(*(type_of(e.terms[0], self.within(e, scope)) for e in elements))
        if aggregate.function in ("#min", "#max"):
            return weights | {EXTREME}
        return kinds(weights | self._unknown) & NUMBERS  # A sum of nothing is 0.

    def within(self, element: Element, scope: Scope, in_body: bool = False) -> Scope:
        """The types of the variables in an element."""
        return self.scope(conditions_of(element, in_body), scope)

    def scoped(self, rule: Rule) -> Iterator[tuple[Part, Scope]]:
        """Each part of a rule, nested ones too, with the types of the variables where it stands."""

        def walk(members: Iterable[Part], scope: Scope, counted: bool) -> Iterator[Any]:
            for part in members:
                own = self.within(part, scope, counted) if isinstance(part, Element) else scope
                yield part, own
                yield from walk(inside(part), own, isinstance(part, Aggregate) and in_body)

        scope = self.scope(rule.body)
        for side in (rule.head, rule.body):
            in_body = side is rule.body
            yield from walk(side, scope, False)

    def _conclude(self, rule: Rule) -> set[str]:
        """Bring types from a rule's body to its head, and return the predicates that changed."""
        outer, changed = {} if rule.plain else self.scope(rule.body), set()
        for part in rule.head:
            for member in part.elements if isinstance(part, Aggregate) else (part,):
                literal: Part = member
                scope = outer
                if isinstance(member, Element) and member.literal is not None:
                    literal, scope = member.literal, self.within(member, outer)
                for atom in atoms_of(literal) if isinstance(literal, Function | Pool) else ():
                    for index, argument in enumerate(atom.arguments):
                        known = self._types[place_of(atom, index)]
                        if not (own := type_of(argument, scope)) <= known:
                            known |= own
                            changed.add(atom.name)
        return changed


def described(own: Type) -> str:
    """A type in words, as in "a date" or "one of smb, large"."""
    if own and all(isinstance(member, Listed) for member in own):
        return "one of " + ", ".join(sorted({spell(member.value) for member in own}))
    return " or ".join(
        kind if kind in (TEXT, EXTREME) else f"a {kind}" for kind in sorted(kinds(own))
    )
