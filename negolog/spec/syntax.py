"""The tree of a rule, the ways to walk and rewrite it, and its text for clingo."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from negolog.language import Function, Pool, Predicate, Term, alternatives, spell

Atom = Function | Pool
"""An atom or its denial, or a pool of them, such as `p(a;b)`."""

ORDERS = ("<", "<=", ">", ">=")


@dataclass(slots=True, unsafe_hash=True)
class Comparison:
    """A chain such as `0 < X <= 9`, with a sign between each two terms."""

    terms: tuple[Term, ...]
    signs: tuple[str, ...]
    at: int = field(default=0, compare=False, repr=False)

    def links(self) -> Iterator[tuple[Term, str, Term]]:
        """Each two neighbours, with the sign between them."""
        return zip(self.terms, self.signs, self.terms[1:], strict=False)

    def pairs(self) -> Iterator[tuple[Term, str, Term]]:
        """The links, with two tuples or like compounds compared member by member."""
        waiting = list(self.links())
        for left, sign, right in waiting:
            match left, right:
                case Function(f, xs), Function(g, ys) if f == g and len(xs) == len(ys) > 0:
                    waiting += ((x, sign, y) for x, y in zip(xs, ys, strict=True))
                case _:
                    yield left, sign, right


@dataclass(slots=True, unsafe_hash=True)
class Not:
    """Default negation."""

    literal: "Part"


@dataclass(slots=True, unsafe_hash=True)
class Element:
    """`terms : literal : conditions`, of which a conditional literal has the last two."""

    terms: tuple[Term, ...]
    literal: "Part | None"
    conditions: tuple["Part", ...]
    at: int = field(default=0, compare=False, repr=False)


@dataclass(slots=True, unsafe_hash=True)
class Aggregate:
    """`#sum { ... }` and its kin or, with an empty function, `{ ... }`."""

    function: str
    elements: tuple[Element, ...]
    guards: tuple[tuple[str, Term], ...] = ()
    """Each operator and bound, read with the aggregate on the left wherever it was written."""
    at: int = field(default=0, compare=False, repr=False)


Part = Atom | Comparison | Not | Element | Aggregate
"""A member of a head or of a body."""

TRUE, FALSE = Comparison((0, 0), ("=",)), Comparison((0, 0), ("!=",))
TURNED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}
"""For each comparison operator, the one that means the same with the sides swapped."""


class Rule(NamedTuple):
    """A fact, a rule or, with no head, a constraint. The members of a head are alternatives."""

    head: tuple[Part, ...]
    body: tuple[Part, ...] = ()
    label: str | None = None
    plain: bool = False
    """Whether the rule is known to have only ground literals, so that most checks can skip it."""

    @property
    def fact(self) -> Function | None:
        """The rule's one atom if it is a fact, and otherwise None."""
        alone = len(self.head) == 1 and not self.body
        return self.head[0] if alone and isinstance(self.head[0], Function) else None

    def given(self, *conditions: Part) -> "Rule":
        """The rule with further conditions."""
        return Rule(self.head, (*conditions, *self.body), self.label, self.plain)

    def __str__(self) -> str:
        if self.plain and not self.body:  # Most statements of a large spec.
            return f"{self.head[0]}."
        head = "; ".join(map(written, self.head))
        if not self.body:
            return f"{head}." if head else ":- ."
        joiner = ", " if self.plain or Element not in map(type, self.body) else "; "
        return f"{head} :- {joiner.join(map(written, self.body))}.".lstrip()


class Constant(NamedTuple):
    """`#const name = value.`"""

    name: str
    value: Term


class MayLack(NamedTuple):
    """`#optional costs/2.`"""

    predicate: Predicate


class Use(NamedTuple):
    """An atom where it stands in a rule."""

    atom: Function
    role: str
    """ "concludes", "needs", or "unless" under `not`."""


def written(part: Part) -> str:
    """A part in clingo's syntax."""
    match part:
        case Function():
            return part.spelling or str(part)
        case Pool():
            members = atoms_of(part)
            inner = ";".join(",".join(map(spell, member.arguments)) for member in members)
            return f"{members[0].having(())}({inner})"
        case Not(inner_part):
            return f"not {written(inner_part)}"
        case Comparison(terms, signs):
            links = (f" {sign} {spell(term)}" for sign, term in zip(signs, terms[1:], strict=True))
            return spell(terms[0]) + "".join(links)
        case Element(terms, literal, conditions):
            sides = [",".join(map(spell, terms))] if terms or literal is None else []
            if literal is not None:
                sides.append(written(literal))
            if conditions:
                sides.append(", ".join(map(written, conditions)))
            return " : ".join(sides)
    return _aggregate(part)


def _aggregate(aggregate: Aggregate) -> str:
    def element(one: Element) -> str:
        untagged = aggregate.function and one.literal is not None and not one.terms
        return ": " * bool(untagged) + written(one) or ":"

    text = f"{aggregate.function} {{ {'; '.join(map(element, aggregate.elements))} }}".lstrip()
    for sign, term in aggregate.guards[:-1]:
        text = f"{spell(term)} {TURNED[sign]} {text}"
    for sign, term in aggregate.guards[-1:]:
        text = f"{text} {sign} {spell(term)}"
    return text


def atoms_of(atom: Atom) -> list[Function]:
    """The atoms of a pool, or else the atom itself."""
    return [member for member in alternatives(atom) if isinstance(member, Function)]


def positive(part: Part) -> Part:
    """A part without the `not` before it."""
    while isinstance(part, Not):
        part = part.literal
    return part


def inside(part: Part) -> tuple[Part, ...]:
    """The parts directly within one."""
    match part:
        case Not(literal):
            return (literal,)
        case Element(_, literal, conditions):
            return conditions if literal is None else (literal, *conditions)
        case Aggregate(_, elements):
            return elements
    return ()


def parts(*outer: Part) -> Iterator[Part]:
    """Some parts and all those within them."""
    for part in outer:
        yield part
        yield from parts(*inside(part))


def own_terms(part: Part) -> tuple[Term, ...]:
    """The terms of a part itself, without those of the parts within it."""
    match part:
        case Function(_, found) | Comparison(found) | Element(found):
            return found
        case Pool():
            return tuple(term for member in atoms_of(part) for term in member.arguments)
        case Aggregate(_, _, guards):
            return tuple(term for _, term in guards)
    return ()


def terms_of(*outer: Part) -> list[Term]:
    """Every term in some parts. An atom is no term, but its arguments are."""
    return [term for part in parts(*outer) for term in own_terms(part)]


def with_terms(part: Part, change: Callable[[Term], Term]) -> Any:
    """A part with each of `terms_of` changed."""

    def each(members: Iterable[Part]) -> Any:
        return tuple(with_terms(member, change) for member in members)

    match part:
        case Function(_, arguments):
            return part.having(tuple(map(change, arguments)))
        case Pool():
            return part.having(each(atoms_of(part)))
        case Not(literal):
            return Not(with_terms(literal, change))
        case Comparison(terms, signs, at):
            return Comparison(tuple(map(change, terms)), signs, at)
        case Element(terms, literal, conditions, at):
            changed = None if literal is None else with_terms(literal, change)
            return Element(tuple(map(change, terms)), changed, each(conditions), at)
    guards = tuple((sign, change(term)) for sign, term in part.guards)
    return Aggregate(part.function, each(part.elements), guards, part.at)


def rewritten(rule: Rule, change: Callable[[Term], Term]) -> Rule:
    """A rule with each of its terms changed."""
    head, body = (tuple(with_terms(part, change) for part in side) for side in rule[:2])
    return Rule(head, body, rule.label)


def uses(rule: Rule) -> Iterator[Use]:
    """Each atom of a rule, with the part that it plays."""
    for part in rule.head:
        yield from _uses(part, "concludes")
    for part in rule.body:
        yield from _uses(part, "needs")


def _uses(part: Part, role: str) -> Iterator[Use]:
    if isinstance(part, Function | Pool):
        for atom in atoms_of(part):
            yield Use(atom, role)
    elif isinstance(part, Element):
        if part.literal is not None:
            yield from _uses(part.literal, role)
        for condition in part.conditions:
            yield from _uses(condition, "needs")
    else:
        for inner in inside(part):
            yield from _uses(inner, "unless" if isinstance(part, Not) else role)
