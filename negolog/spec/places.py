"""Which argument positions rules join, and which values are written in each.

A place is an argument of a predicate, or an argument within one. A variable that stands in two
places joins them: a value only matches there if it is spelt in the same way in both.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from typing import NamedTuple

from negolog.language import (
    Function,
    Operation,
    Pool,
    Predicate,
    Term,
    Variable,
    alternatives,
    is_amount,
    is_ground,
    signature,
    subterms,
)
from negolog.spec.binding import global_names
from negolog.spec.statement import Statement
from negolog.spec.syntax import (
    ORDERS,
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
from negolog.spec.types import Place, place_of


class Written(NamedTuple):
    """Where a value is written, and whether it is stated there rather than asked for."""

    statement: Statement
    at: int
    place: Place
    stated: bool


Values = dict[Term, list[Written]]


class Places:
    """The places of some statements, each of which is a rule or one literal."""

    def __init__(self, statements: Iterable[Statement]) -> None:
        self._joined: dict[Place, Place] = {}
        self._written: list[tuple[Term, Written]] = []
        self._compounds: list[tuple[Place, Predicate]] = []
        numeric: list[Place] = []
        for number, statement in enumerate(statements):
            tree = statement.tree
            rule = tree if isinstance(tree, Rule) else Rule((tree,))
            stated = {id(use.atom) for use in uses(rule) if use.role == "concludes"}
            walk = _Walk(self, statement, number, global_names(rule), stated)
            for part in (*rule.head, *rule.body):
                numeric += walk.part(part, scope=None)
        self._numeric = set(map(self.group, numeric))
        self._values: dict[Place, Values] = defaultdict(lambda: defaultdict(list))
        for value, written in self._written:
            self._values[self.group(written.place)][value].append(written)
        self._of_deals = {
            self.group(p) for p in [*self._joined, *self._joined.values()] if p[0] == "deal"
        }
        self._shapes: dict[Place, set[Predicate]] = defaultdict(set)
        for place, shape in self._compounds:
            self._shapes[self.group(place)].add(shape)

    def shapes(self, place: Place) -> set[Predicate]:
        """The names of the compound terms in a place, with their numbers of arguments."""
        return self._shapes.get(self.group(place), set())

    def values(self, place: Place) -> Values:
        """What is written in a place, and in those joined with it."""
        return self._values.get(self.group(place), {})

    def groups(self) -> Iterable[Values]:
        """The values of each set of joined places."""
        return self._values.values()

    def is_numeric(self, place: Place) -> bool:
        """Whether a rule calculates with what stands in a place, or ranks it against a number."""
        return self.group(place) in self._numeric

    def has_deal(self, place: Place) -> bool:
        """Whether rules compare what stands in a place with a part of a deal."""
        return self.group(place) in self._of_deals

    def are_joined(self, first: Place, second: Place) -> bool:
        """Whether rules carry values between two places, or compare them."""
        return self.group(first) == self.group(second)

    def join(self, first: Place, second: Place) -> None:
        """Note that a rule joins two places."""
        first, second = self.group(first), self.group(second)
        if first != second:
            self._joined[first] = second

    def write(self, value: Term, written: Written) -> None:
        """Note a value, or a pattern for one."""
        if isinstance(value, Function) and value.arguments:
            self._compounds.append((written.place, signature(value)))
        if is_ground(value):
            self._written.append((value, written))

    def group(self, place: Place) -> Place:
        """The one place that stands for all those joined with this one."""
        path = []
        while place in self._joined:
            path.append(place)
            place = self._joined[place]
        self._joined.update(dict.fromkeys(path, place))
        return place


def filled(atom: Function) -> Iterator[tuple[Place, Term]]:
    """Each place of an atom, with the term that stands in it."""
    for index, argument in enumerate(atom.arguments):
        yield from _nested(place_of(atom, index), argument)


def _nested(place: Place, term: Term) -> Iterator[tuple[Place, Term]]:
    for member in alternatives(term):
        yield place, member
        if isinstance(member, Function):
            for index, argument in enumerate(member.arguments):
                yield from _nested((*place, member.name, len(member.arguments), index), argument)


class _Walk(NamedTuple):
    """The walk through one statement. A variable is a place too, within its scope."""

    places: Places
    statement: Statement
    number: int
    shared: Set[str]
    stated: Set[int]

    def part(self, part: Part, scope: int | None) -> Iterator[Place]:
        """Record a part's values and joins, and yield the variables that it uses as numbers."""
        scope = id(part) if isinstance(part, Element) else scope
        operations = (t for t in subterms(*own_terms(part)) if isinstance(t, Operation))
        numbers = [term for t in operations if t.arguments[1:] for term in t.arguments]
        if isinstance(part, Function | Pool):
            for atom in atoms_of(part):
                for place, term in filled(atom):
                    self._fill(place, term, scope, atom.at, id(atom) in self.stated)
        elif isinstance(part, Comparison):
            for left, sign, right in part.pairs():
                for one, other in ((left, right), (right, left)):
                    if sign in ORDERS and (is_amount(other) or isinstance(other, Operation)):
                        numbers.append(one)
                    elif isinstance(one, Variable):
                        for place, term in _nested(self._variable(one, scope), other):
                            self._fill(place, term, scope, part.at, stated=False)
        elif isinstance(part, Aggregate) and part.function not in ("#min", "#max"):
            numbers += own_terms(part)
            for element in part.elements if part.function.startswith("#sum") else ():
                weights = (term for term in element.terms[:1] if isinstance(term, Variable))
                yield from (self._variable(weight, id(element)) for weight in weights)
        elif isinstance(part, Aggregate):
            for _, guard in part.guards:
                place = self._variable(guard, scope) if isinstance(guard, Variable) else (id(part),)
                self._fill(place, guard, scope, part.at, stated=False)
                for element in (element for element in part.elements if element.terms):
                    self._fill(place, element.terms[0], id(element), part.at, stated=False)
        yield from (self._variable(term, scope) for term in numbers if isinstance(term, Variable))
        for inner in inside(part):
            yield from self.part(inner, scope)

    def _fill(self, place: Place, term: Term, scope: int | None, at: int, stated: bool) -> None:
        if isinstance(term, Variable):
            self.places.join(place, self._variable(term, scope))
        else:
            self.places.write(term, Written(self.statement, at, place, stated))

    def _variable(self, variable: Variable, scope: int | None) -> Place:
        if variable.name == "_":
            return self.number, variable.at
        return self.number, variable.name, None if variable.name in self.shared else scope
