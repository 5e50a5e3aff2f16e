"""Rewriting a rule with *exact* values, which are decimals, dates and large integers, for clingo.

Arithmetic and comparisons become calls to `engines/clingo/arithmetic.py`, and an aggregate of exact
values becomes a running total.
"""

from collections.abc import Iterator, Sequence, Set
from decimal import Decimal
from itertools import count
from typing import TYPE_CHECKING

from negolog.language import Function, Operation, Pool, Term, Variable, has_several, subterms
from negolog.language.arithmetic import OF_DECIMALS
from negolog.spec.binding import global_names, matched, names, steps
from negolog.spec.marks import DECIMAL, PLAIN, WIDE, Marking, Marks
from negolog.spec.statement import Statement
from negolog.spec.syntax import (
    FALSE,
    TRUE,
    Aggregate,
    Comparison,
    Element,
    Not,
    Part,
    Rule,
    own_terms,
    positive,
    terms_of,
    uses,
    with_terms,
    written,
)
from negolog.spec.types import WHOLE, kinds, type_of
from negolog.spec.undefined import tested_kind

if TYPE_CHECKING:
    from negolog.spec.compiling import Compilation

_EMPTY = {"#min": Function("#sup"), "#max": Function("#inf")}
Parts = tuple[Part, ...]


class Exact:
    """The rewriting of one rule. `helpers` are further rules, some of them as text."""

    def __init__(
        self, statement: Statement, rule: Rule, marking: Marking, key: int, program: "Compilation"
    ) -> None:
        self.statement, self.marking, self.program = statement, marking, program
        self.recursive = key in program.recursive
        self.scope, self.shared = dict(marking.scope(rule)), global_names(rule)
        self.place = Function("", (statement.line, statement.column))
        self.helpers: list[Rule | str] = []
        self._keys = (f"{key}_{number}" for number in count())
        self._require_one_division(rule)
        body, bound = self._conditions(rule.body, frozenset())
        self.rule = Rule(tuple(self._head(part, bound) for part in rule.head), body)

    def _marks(self, *terms: Term) -> Marks:
        return PLAIN.union(*(self.marking.of(term, self.scope) for term in terms))

    def _touched(self, part: Part) -> Marks:
        """The marks of all that is within a part, or that it is matched with."""
        return self._marks(*terms_of(part)) | self.marking.of_rule(Rule((), (part,)))

    def _require_one_division(self, rule: Rule) -> None:
        """Refuse a `/` that both whole numbers and decimals can reach.

        `7.0` and `7` are one term to the grounder, so the kind of division is settled for the rule.
        """
        if not any(map(self._divides_exactly, subterms(*terms_of(*rule.head, *rule.body)))):
            return
        for part, scope in self.program.typing.scoped(rule):
            for term in subterms(*own_terms(part)):
                if self._divides_exactly(term) and WHOLE in kinds(type_of(term, scope)):
                    assert isinstance(term, Operation)
                    dividend, divisor = term.arguments
                    exact = Operation("/", (Operation("*", (dividend, Decimal("1.0"))), divisor))
                    raise self.statement.error(
                        f"`{term}` may get whole numbers, whose remainder it drops, or a decimal, "
                        f"which it divides exactly. Write `{exact}` to divide exactly, or keep "
                        "whole numbers and decimals in different predicates.",
                        term.at,
                    )

    def _divides_exactly(self, term: Term) -> bool:
        return isinstance(term, Operation) and term.operator == "/" and self._marks(term) >= DECIMAL

    # Terms and heads.

    def _term(self, term: Term) -> Term:
        if not isinstance(term, Function | Operation | Pool) or not (marks := self._marks(term)):
            return term
        arguments = tuple(map(self._term, term.arguments))
        if isinstance(term, Operation) and (sign := term.operator) != "..":
            sign = OF_DECIMALS.get(sign, sign) if marks >= DECIMAL else sign
            return Function("@exact", (self.place, sign, *arguments))
        return term.having(arguments)

    def _head(self, part: Part, bound: Set[str]) -> Part:
        if isinstance(part, Aggregate):
            weights = (t for e in part.elements for t in e.terms[:1] if part.function != "#count")
            if self._marks(*own_terms(part), *weights):
                raise self.statement.error("a choice counts in whole numbers. Write a constraint.")
            elements = tuple(self._head(element, bound) for element in part.elements)
            return Aggregate(part.function, elements, part.guards)  # type: ignore[arg-type]
        return self._condition(part, bound)

    # Conditions, in the order in which they give their variables values.

    def _conditions(self, parts: Parts, outer: Set[str]) -> tuple[Parts, set[str]]:
        done, bound = list[Part](), set(outer)
        for step in steps(map(self._of_kind, parts), self.shared, outer):
            for part in step.conditions:
                if step.solved:
                    done.append(self._solved(part))
                elif isinstance(positive(part), Aggregate):
                    done += self._aggregate(part, bound, tuple(done))
                else:
                    done.append(self._condition(part, bound))
                if not isinstance(part, Not | Element):
                    bound |= names(*own_terms(part))
        return tuple(done), bound

    def _of_kind(self, part: Part) -> Part:
        """Rewrite a type test, since clingo's term order misplaces exact values."""
        inner = positive(part)
        kind = tested_kind(inner) if isinstance(inner, Comparison) else None
        if not (kind and self._marks(kind[1])):
            return part
        test = Comparison((Function("@is_a", kind), 0), (">",))
        return Not(test) if _is_denied(part) else test

    def _solved(self, part: Part) -> Part:
        """Refuse to solve for an exact value: clingo solves `p(X+1)` only in its own integers."""
        places = (
            self.marking.at(a, n) for a, _ in uses(Rule((part,))) for n in range(len(a.arguments))
        )
        known = (
            term
            for term in subterms(*own_terms(part))
            if not isinstance(term, Operation | Function)
        )
        if self._marks(*known).union(*places):
            raise self.statement.error(
                f"in `{written(part)}`, a variable is not known yet. "
                "Give it its value first, as in `p(Y), X = Y - 1`."
            )
        return part

    def _condition(self, part: Part, bound: Set[str]) -> Part:
        if isinstance(part, Element):
            assert part.literal is not None
            conditions, _ = self._conditions(part.conditions, bound)
            return Element(part.terms, self._literal(part.literal), conditions)
        is_equation = isinstance(part, Comparison) and part.signs == ("=",)
        if is_equation and any(_takes_a_value(side, bound) for side in own_terms(part)):
            return self._with_calls(part)
        return self._literal(part)

    def _literal(self, part: Part) -> Part:
        inner = positive(part)
        if not (isinstance(inner, Comparison) and self._marks(*inner.terms)):
            return self._with_calls(part)
        if getattr(inner.terms[0], "name", "") in ("@is_a", "@undefined"):
            return self._with_calls(part)
        return self._test(list(inner.links()), wanted=not _is_denied(part))

    def _with_calls(self, part: Part) -> Part:
        rewritten: Part = with_terms(part, self._term)
        return rewritten

    def _test(self, links: list[tuple[Term, str, Term]], wanted: bool) -> Part:
        """A literal that holds if all the links do or, if that is not `wanted`, if they do not."""
        calls: list[Term] = []
        for left, sign, right in links:
            if sign == "=" and getattr(left, "operator", "") == "..":
                left, right = right, left
            if sign == "=" and isinstance(right, Operation) and right.operator == "..":
                sign, right = "..", Function("", right.arguments)
            calls.append(Function("@compare", (sign, self._term(left), self._term(right))))
        return Comparison((Function("@every", tuple(calls)), int(wanted)), ("=",))

    # Aggregates.

    def _aggregate(self, part: Part, bound: Set[str], before: Parts) -> Iterator[Part]:
        aggregate = positive(part)
        assert isinstance(aggregate, Aggregate)
        if not self._touched(aggregate):
            yield part
            return
        own = self.marking.total(aggregate, self.scope)
        marks = own | self._marks(*(t for t in own_terms(aggregate) if names(t) <= bound))
        elements = tuple(self._element(one, bound) for one in aggregate.elements)
        function = aggregate.function or "#count"
        if not marks:
            counted = Aggregate(function, elements, aggregate.guards)
            yield (
                Not(counted)
                if _is_denied(part)
                else counted
                if part is aggregate
                else Not(Not(counted))
            )
            return
        if self.recursive:
            raise self.statement.error(
                "a rule cannot rest on its own exact total. Use whole numbers within ±2 billion."
            )
        outer = sorted(names(*terms_of(*aggregate.elements)) & self.shared)
        key = next(self._keys)
        instance = Function("", (key, *map(Variable, outer)))
        value = Variable(f"__V{key}")
        self.scope[value.name] = own | WIDE
        yield self._running(function, instance, elements, _domain(before), value)
        links = [(value, sign, term) for sign, term in aggregate.guards]
        for link in [link for link in links if link[1] == "=" and _is_pattern(link[2], bound)]:
            links.remove(link)
            yield Comparison((link[2], value), ("=",))
        if links:
            yield self._test(list(links), wanted=not _is_denied(part))

    def _element(self, element: Element, bound: Set[str]) -> Element:
        """An element as a tuple and conditions. In `{ p(X) }`, the literal is both."""
        terms, conditions = element.terms, element.conditions
        if (literal := element.literal) is not None:
            inner = positive(literal)
            if not isinstance(inner, Function) or has_several(inner):
                raise self.statement.error(
                    "beside exact numbers, write this count as `#count { X : p(X) }`."
                )
            terms, conditions = (written(literal).count("not "), inner), (*conditions, literal)
        done, _ = self._conditions(conditions, bound)
        return Element(tuple(map(self._term, terms)), None, done)

    def _running(
        self,
        function: str,
        instance: Function,
        elements: Sequence[Element],
        domain: Parts,
        value: Variable,
    ) -> Part:
        """Add rules for a running total of the elements, and return the final total's atom."""
        key = instance.arguments[0]
        n, total, one, anywhere = Variable("__N"), Variable("__S"), Variable("__E"), Variable("__I")
        size = Function("@size", (anywhere,))

        def element(place: Term, members: Term, which: Term = anywhere) -> Function:
            return Function(f"__element{key}", (which, place, members))

        def partial(place: Term, sum_: Term, which: Term = anywhere) -> Function:
            return Function(f"__total{key}", (which, place, sum_))

        for found in elements:
            members = Function("", found.terms)
            head = element(Function("@index", (instance, one)), one, instance)
            equation = Comparison((one, members), ("=",))
            self.helpers.append(Rule((head,), (*domain, *found.conditions, equation)))
        following = Operation("+", (n, 1))
        joined = Function("@join", (self.place, function, total, one))
        more = Comparison((n, size), ("<",))
        self.helpers += [
            str(Rule((partial(0, _EMPTY.get(function, 0), instance),), domain or (TRUE,))),
            str(Rule((partial(following, joined),), (partial(n, total), element(following, one)))),
            str(
                Rule(
                    (partial(following, total),),
                    (partial(n, total), more, Not(element(following, Variable("_")))),
                )
            ),
        ]
        return partial(Function("@size", (instance,)), value, instance)


def _is_pattern(term: Term, bound: Set[str]) -> bool:
    return bool(names(term) - bound) or Variable("_") in subterms(term)


def _is_denied(part: Part) -> bool:
    return isinstance(part, Not) and not isinstance(part.literal, Not)


def _takes_a_value(term: Term, bound: Set[str]) -> bool:
    return bool(matched(term) - bound) or Variable("_") in subterms(term)


def _domain(conditions: Parts) -> Parts:
    """Those conditions that may give variables their values."""
    return tuple(p for p in conditions if not isinstance(p, Not | Element) and p != FALSE)
