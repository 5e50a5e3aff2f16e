"""Rules without their shorthands, as clingo reads them.

Afterwards there are no pools, a range stands only in `X = A..B`, and a body's aggregate only in
`V = #sum { ... }`. A head is empty, a disjunction of atoms, or the choice of one atom.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, count, islice, product
from typing import Any, NamedTuple

from negolog.language import Function, Operation, Pool, Term, Variable, replaced, subterms
from negolog.spec import Statement
from negolog.spec.syntax import (
    Aggregate,
    Comparison,
    Element,
    Not,
    Part,
    Rule,
    atoms_of,
    positive,
    with_terms,
)

MOST_ALTERNATIVES = 100_000


class Guards(NamedTuple):
    """Comparisons of an aggregate's value that stand under `not` together."""

    links: tuple[tuple[Term, str, Term], ...]
    negations: int
    at: int


class NormalRule(NamedTuple):
    """A rule in which each member of the head is an `Element`, with or without conditions."""

    head: tuple[Element, ...]
    body: tuple[Any, ...]
    choice: bool = False


def normalised(statement: Statement, rule: Rule) -> Iterator[NormalRule]:
    """The rules that one stands for."""
    if rule.plain:
        yield NormalRule(tuple(Element((), atom, ()) for atom in rule.head), rule.body)
        return
    normaliser = _Normaliser(statement)
    for members in normaliser.unpooled((*rule.head, *rule.body)):
        yield from normaliser.rules(members[: len(rule.head)], members[len(rule.head) :])


def is_total(variable: str) -> bool:
    """Whether a variable stands for the value of an aggregate."""
    return variable.startswith(("#sum", "#count", "#min", "#max"))


def negations(part: Part) -> int:
    """How many times `not` stands before a part."""
    return 1 + negations(part.literal) if isinstance(part, Not) else 0


def _denied(part: Part) -> Part:
    """`not part`, where three negations are as one."""
    return Not(positive(part)) if negations(part) == 2 else Not(part)


class _Normaliser:
    def __init__(self, statement: Statement) -> None:
        self.statement, self._numbers = statement, count(1)

    def _fresh(self, name: str) -> Variable:
        """A variable that no rule can have, since its name starts with `#`."""
        return Variable(f"{name}{next(self._numbers)}")

    # Pools.

    def unpooled(self, members: Sequence[Any]) -> list[tuple[Any, ...]]:
        """Each way to take one alternative of each pool in some parts or terms."""
        found = list(islice(product(*map(self._alternatives, members)), MOST_ALTERNATIVES + 1))
        if len(found) > MOST_ALTERNATIVES:
            raise self.statement.error(
                f"the pools here stand for over {MOST_ALTERNATIVES:,} rules. State the values as "
                "facts, and use variables."
            )
        return found

    def _alternatives(self, node: Any) -> list[Any]:
        match node:
            case Pool(members):
                return list(chain.from_iterable(map(self._alternatives, members)))
            case Function(_, arguments) | Operation(_, arguments) if arguments:
                return [node.having(own) for own in self.unpooled(arguments)]
            case Not(inner):
                return [Not(own) for own in self._alternatives(inner)]
            case Comparison(terms, signs, at):
                return [Comparison(own, signs, at) for own in self.unpooled(terms)]
            case Aggregate(function, elements, guards, at):
                every = tuple(chain.from_iterable(map(self._elements, elements)))
                signs = tuple(sign for sign, _ in guards)
                bounds = self.unpooled([term for _, term in guards])
                pairs = (tuple(zip(signs, own, strict=True)) for own in bounds)
                return [Aggregate(function, every, own, at) for own in pairs]
        return [node]

    def _elements(self, element: Element) -> list[Element]:
        return [
            Element(terms, literal, conditions, element.at)
            for terms in self.unpooled(element.terms)
            for literal in self._alternatives(element.literal)
            for conditions in self.unpooled(element.conditions)
        ]

    # Heads.

    def rules(self, head: Sequence[Part], body: Sequence[Part]) -> Iterator[NormalRule]:
        conditions = self._conditions(body)
        if head and isinstance(choice := head[0], Aggregate):
            for element in choice.elements:
                if isinstance(element.literal, Function):
                    own = self._conditions(element.conditions)
                    atom = self._without_ranges(element.literal, own)
                    yield NormalRule((Element((), atom, ()),), (*conditions, *own), choice=True)
            if choice.guards:
                yield NormalRule((), (*conditions, *self._conditions([Not(choice)])))
            return
        members: list[Element] = []
        for part in head:
            element = part if isinstance(part, Element) else Element((), part, ())
            for one in self._elements(element):
                assert one.literal is not None
                if isinstance(one.literal, Function):
                    own = self._conditions(one.conditions)
                    atom = self._without_ranges(one.literal, own if own else conditions)
                    members.append(Element((), atom, tuple(own)))
                else:  # What cannot be concluded is tested instead.
                    test = Element((), _denied(one.literal), one.conditions)
                    conditions += self._conditions([test])
        yield NormalRule(tuple(members), tuple(conditions))

    # Conditions.

    def _conditions(self, parts: Sequence[Part]) -> list[Any]:
        found: list[Any] = []
        for part in parts:
            inner, ranges = positive(part), list[Part]()
            if isinstance(part, Element) and part.literal and not part.conditions:
                found += self._conditions(self._only(part.literal))
            elif isinstance(part, Element):
                found += self._conditional(part)
            elif isinstance(inner, Aggregate):
                found += self._aggregate(inner, negations(part))
            elif isinstance(part, Comparison) and len(part.signs) > 1:
                chained = self._without_ranges(part, ranges)
                found += [Comparison((a, b), (sign,), part.at) for a, sign, b in chained.links()]
            elif _is_keyed_by_range(part):  # The range comes first, so that each key is looked up.
                found.append(self._without_ranges(part, found))
            else:
                found.append(self._without_ranges(part, ranges))
            found += ranges
        return found

    def _only(self, literal: Part) -> list[Part]:
        if len(alternatives := self._alternatives(literal)) > 1:
            raise self.statement.error("a pool cannot stand before `:`. Use a variable.")
        return alternatives

    def _conditional(self, element: Element) -> Iterator[Element]:
        assert element.literal is not None
        if any(getattr(term, "operator", "") == ".." for term in _terms(element.literal)):
            raise self.statement.error("a range cannot stand before `:`. Use a variable.")
        (literal,) = self._only(element.literal)
        for conditions in self.unpooled(element.conditions):
            yield Element((), literal, tuple(self._conditions(conditions)), element.at)

    def _aggregate(self, aggregate: Aggregate, denials: int) -> list[Any]:
        function = aggregate.function or "#count"
        value, elements = self._fresh(function), tuple(map(self._item, aggregate.elements))
        found: list[Any] = [Aggregate(function, elements, (("=", value),), aggregate.at)]
        links = []
        for sign, term in aggregate.guards:
            bound = self._without_ranges(Function("", (term,)), found).arguments[0]
            links.append((value, sign, bound))
        if denials:
            return [*found, Guards(tuple(links), denials, aggregate.at)]
        return [*found, *(Comparison((a, b), (sign,), aggregate.at) for a, sign, b in links)]

    def _item(self, element: Element) -> Element:
        """An element as a tuple and conditions. In `{ p(X) }`, the literal is both."""
        conditions = self._conditions(element.conditions)
        terms = self._without_ranges(Function("", element.terms), conditions).arguments
        if element.literal is not None:
            literal = self._without_ranges(element.literal, conditions)
            if isinstance(literal, Function):
                literal = with_terms(literal, lambda term: replaced(term, self._named))
            inner = positive(literal)
            counted = inner if isinstance(inner, Function) else Function("", _terms(inner))
            terms = terms or (negations(literal), counted)
            conditions += self._conditions([literal])
        return Element(terms, None, tuple(conditions), element.at)

    def _named(self, term: Term) -> Term:
        return self._fresh("#any") if term == Variable("_") else term

    def _without_ranges(self, part: Any, equations: list[Any]) -> Any:
        """A part with a variable for each range. The ranges are added to `equations`."""

        def named(term: Term) -> Term:
            if not (isinstance(term, Operation) and term.operator == ".."):
                return term
            equations.append(Comparison((variable := self._fresh("#range"), term), ("=",)))
            return variable

        match part:
            case Comparison((Variable() as own, Operation("..") as span), ("=",)) | Comparison(
                (Operation("..") as span, Variable() as own), ("=",)
            ):
                ends = tuple(replaced(end, named) for end in span.arguments)
                return Comparison((own, span.having(ends)), ("=",), part.at)
        return with_terms(part, lambda term: replaced(term, named))


def _is_keyed_by_range(part: Part) -> bool:
    """Whether a condition is like `rates(1..3, R)`."""
    if not isinstance(part, Function) or len(part.arguments) < 2:
        return False
    return any(getattr(term, "operator", "") == ".." for term in subterms(part.arguments[0]))


def _terms(literal: Part) -> tuple[Term, ...]:
    inner = positive(literal)
    if isinstance(inner, Comparison):
        return tuple(subterms(*inner.terms))
    return tuple(subterms(*atoms_of(inner))) if isinstance(inner, Function | Pool) else ()
