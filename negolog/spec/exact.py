"""Rewriting a rule with exact or open values into rules that clingo can ground.

An *exact* value is a decimal, a date or a large integer. An *open* value is a formula over the
numbers of an offer that is not known yet.

Arithmetic and comparisons become calls to `engines/clingo/arithmetic.py`. A comparison of open
values becomes the free atom `__test(Formula)`, which is set for each offer. Equal open values may
be different formulas, so matching one is a comparison too.
"""

from collections.abc import Iterator, Sequence, Set
from datetime import date
from decimal import Decimal
from itertools import count
from typing import TYPE_CHECKING

from negolog.errors import SpecError
from negolog.spec.binding import global_names, matched, names, steps
from negolog.spec.division import may_be_whole
from negolog.spec.kinds import NUMBER
from negolog.spec.marks import DATED, DECIMAL, OPEN, PLAIN, WIDE, Marking, Marks, NeedsValues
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
from negolog.spec.undefined import tested_kind
from negolog.terms import Function, Operation, Pool, Term, Variable, has_several, subterms
from negolog.terms.arithmetic import OF_DECIMALS

if TYPE_CHECKING:
    from negolog.spec.compiling import Compilation

TEST, ELEMENT = "__test", "__element"

_ON_OPEN = ("+", "-", "*", "/", "\\", "|")
_EMPTY = {"#min": Function("#sup"), "#max": Function("#inf")}
Parts = tuple[Part, ...]


class Exact:
    """The rewriting of one rule. `helpers` are further rules and externals, as text."""

    def __init__(
        self, statement: Statement, rule: Rule, marking: Marking, key: int, program: "Compilation"
    ) -> None:
        self.statement, self.marking, self.program = statement, marking, program
        self.original, self.recursive = rule, key in program.recursive
        self.scope, self.shared = dict(marking.scope(rule)), global_names(rule)
        self.place = Function("", (statement.line, statement.column))
        self.helpers: list[Rule | str] = []
        self._keys = (f"{key}_{number}" for number in count())
        body, bound = self._conditions(rule.body, frozenset(), ())
        self.rule = Rule(tuple(self._head(p, rule, bound, body) for p in rule.head), body)

    def _marks(self, *terms: Term) -> Marks:
        return PLAIN.union(*(self.marking.of(term, self.scope) for term in terms))

    def _touched(self, part: Part) -> Marks:
        """The marks of all that is within a part, or that it is matched with."""
        return self._marks(*terms_of(part)) | self.marking.of_rule(Rule((), (part,)))

    def _fresh(self, marks: Marks = PLAIN) -> Variable:
        self.scope[name := f"__V{next(self._keys)}"] = marks
        return Variable(name)

    def _refusal(self, marks: Marks, problem: str) -> NeedsValues | SpecError:
        return NeedsValues() if marks >= OPEN else self.statement.error(problem)

    # Terms and heads.

    def _term(self, term: Term) -> Term:
        if not isinstance(term, Function | Operation | Pool) or not (marks := self._marks(term)):
            return term
        arguments = tuple(map(self._term, term.arguments))
        if isinstance(term, Operation):
            if marks >= OPEN and (term.operator not in _ON_OPEN or self.recursive):
                raise NeedsValues
            if term.operator == "/" and marks >= DECIMAL:
                self._require_one_division(term)
            if term.operator != "..":
                sign = term.operator
                sign = OF_DECIMALS.get(sign, sign) if marks >= DECIMAL else sign
                return Function("@exact", (self.place, sign, *arguments))
        return term.having(arguments)

    def _require_one_division(self, division: Operation) -> None:
        if may_be_whole(division, self.program.whole_values.scope(self.original)):
            dividend, divisor = division.arguments
            exact = Operation("/", (Operation("*", (dividend, Decimal("1.0"))), divisor))
            raise self.statement.error(
                f"`{division}` may get whole numbers, whose remainder it drops, or a decimal, "
                f"which it divides exactly. Write `{exact}` to divide exactly, or keep whole "
                "numbers and decimals in different predicates.",
                division.at,
            )

    def _head(self, part: Part, rule: Rule, bound: Set[str], before: Parts) -> Part:
        if isinstance(part, Aggregate):
            weights = (t for e in part.elements for t in e.terms[:1] if part.function != "#count")
            if marks := self._marks(*own_terms(part), *weights):
                raise self._refusal(marks, "a choice counts in whole numbers. Write a constraint.")
            elements = tuple(self._head(e, rule, bound, before) for e in part.elements)
            return Aggregate(part.function, elements, part.guards)  # type: ignore[arg-type]
        literal = part.literal if isinstance(part, Element) else part
        assert literal is not None
        alone = rule.head == (literal,) and isinstance(literal, Function | Pool)
        denies = any(atom.negative for atom, _ in uses(Rule((literal,))))
        if (denies or not alone) and self._touched(literal) >= OPEN:
            # A clash, a choice or a disjunction has to see that `p(0)` and `p(Formula)` can be one.
            raise NeedsValues
        if isinstance(positive(literal), Comparison):
            literal = self._literal(literal, bound, before)
        else:
            literal = with_terms(literal, self._term)
        if isinstance(part, Element):
            return Element(part.terms, literal, self._conditions(part.conditions, bound, before)[0])
        return literal

    # Conditions, in the order in which they give their variables values.

    def _conditions(self, parts: Parts, outer: Set[str], before: Parts) -> tuple[Parts, set[str]]:
        done, bound = list[Part](), set(outer)
        for step in steps(map(self._of_kind, parts), self.shared, outer):
            for part in step.conditions:
                if step.solved:
                    done.append(self._solved(part, bound))
                else:
                    done += self._condition(part, bound, (*before, *done))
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

    def _solved(self, part: Part, bound: Set[str]) -> Part:
        """Refuse to solve for an exact value: clingo solves `p(X+1)` only in its own integers."""
        places = (
            self.marking.at(a, n) for a, _ in uses(Rule((part,))) for n in range(len(a.arguments))
        )
        known = (
            term
            for term in subterms(*own_terms(part))
            if not isinstance(term, Operation | Function)
        )
        if marks := self._marks(*known).union(*places):
            problem = (
                f"in `{written(part)}`, a variable is not known yet. "
                "Give it its value first, as in `p(Y), X = Y - 1`."
            )
            raise self._refusal(marks, problem)
        return part

    def _condition(self, part: Part, bound: Set[str], before: Parts) -> list[Part]:
        if isinstance(positive(part), Aggregate):
            return list(self._aggregate(part, bound, before))
        if isinstance(part, Element):
            assert part.literal is not None
            conditions, inner = self._conditions(part.conditions, bound, before)
            literal = self._literal(part.literal, inner, (*before, *conditions))
            return [Element((), literal, conditions)]
        if isinstance(part, Function):
            return self._matching(part, bound, before)
        if isinstance(part, Comparison) and part.signs == ("=",):
            for pattern, value in (part.terms, part.terms[::-1]):
                if matched(pattern) - bound or Variable("_") in subterms(pattern):
                    atom, *tests = self._matching(Function("", (pattern,)), bound, (), value)
                    equation = Comparison((*own_terms(atom), self._term(value)), ("=",))
                    return [equation, *self._tested(tests, (*before, equation))]
        return [self._literal(part, bound, before)]

    def _literal(self, part: Part, bound: Set[str], before: Parts) -> Part:
        """Rewrite a literal whose variables are all bound into a single literal."""
        inner = positive(part)
        if isinstance(inner, Comparison):
            if not self._marks(*inner.terms):
                return part
            if getattr(inner.terms[0], "name", "") in ("@is_a", "@undefined"):
                return with_terms(part, self._term)  # type: ignore[no-any-return]
            return self._test(list(inner.links()), before, wanted=not _is_denied(part))
        if isinstance(inner, Pool) or not isinstance(inner, Function):
            if self._touched(inner) >= OPEN:
                raise NeedsValues
            return with_terms(part, self._term)  # type: ignore[no-any-return]
        if len(conditions := self._matching(inner, bound, before)) == 1:
            return with_terms(part, self._term)  # type: ignore[no-any-return]
        if any(isinstance(t, Pool) or getattr(t, "operator", "") == ".." for t in subterms(inner)):
            raise NeedsValues
        some = Function(f"__some{next(self._keys)}", tuple(map(Variable, sorted(names(inner)))))
        self.helpers.append(Rule((some,), (*_domain(before), *conditions)))
        return Not(some) if _is_denied(part) else some if part is inner else Not(Not(some))

    def _matching(
        self, atom: Function, bound: Set[str], before: Parts, value: Term | None = None
    ) -> list[Part]:
        """An atom with a new variable for each number that may meet an open one, and the tests.

        With a `value`, the atom only wraps a pattern for it, and the tests are left as equations.
        """
        known, equations = set(bound), list[Part]()

        def opened(term: Term, met: Marks) -> Term:
            if isinstance(term, Variable) and term.name not in known:
                known.update(names(term))
                return term
            if isinstance(term, Function):
                return term.having(tuple(opened(argument, met) for argument in term.arguments))
            numeric = isinstance(term, Variable | Operation | Pool | int | Decimal | date)
            if not (numeric and met | self._marks(term) >= OPEN):
                return self._term(term)
            if isinstance(term, Pool) and not names(term) <= known:
                raise NeedsValues
            equations.append(Comparison((fresh := self._fresh(OPEN), term), ("=",)))
            return fresh

        met = (self.marking.at(atom, n) if value is None else self._marks(value) for n in count())
        atom = atom.having(tuple(map(opened, atom.arguments, met)))
        return [atom, *(self._tested(equations, (*before, atom)) if value is None else equations)]

    def _tested(self, equations: Sequence[Part], before: Parts) -> list[Part]:
        return [self._test([(own_terms(e)[0], "=", own_terms(e)[1])], before) for e in equations]

    def _test(
        self, links: list[tuple[Term, str, Term]], before: Parts, wanted: bool = True
    ) -> Part:
        """A literal that holds if all the links do or, if that is not `wanted`, if they do not."""
        calls: list[Term] = []
        for left, sign, right in links:
            if sign == "=" and getattr(left, "operator", "") == "..":
                left, right = right, left
            if sign == "=" and isinstance(right, Operation) and right.operator == "..":
                sign, right = "..", Function("", right.arguments)
            calls.append(Function("@compare", (sign, self._term(left), self._term(right))))
        test = calls.pop()
        for call in calls:
            test = Function("@both", (1, call, test))
        test = test if wanted else Function("@both", (0, 1, test))
        if not self._marks(*(term for left, _, right in links for term in (left, right))) >= OPEN:
            return Comparison((test, 1), ("=",))
        formula = Variable("__T")
        given = (*_domain(before), Comparison((formula, test), ("=",)), _is_formula(formula))
        self.helpers.append(f"#external {TEST}(__T) : {'; '.join(map(written, given))}. [free]")
        return Function(TEST, (test,))

    # Aggregates.

    def _aggregate(self, part: Part, bound: Set[str], before: Parts) -> Iterator[Part]:
        aggregate = positive(part)
        assert isinstance(aggregate, Aggregate)
        if not self._touched(aggregate):
            yield part
            return
        own = self.marking.total(aggregate, self.scope)
        marks = own | self._marks(*(t for t in own_terms(aggregate) if names(t) <= bound))
        elements = tuple(self._element(one, bound, before) for one in aggregate.elements)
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
            problem = (
                "a rule cannot rest on its own exact total. Use whole numbers within ±2 billion."
            )
            raise self._refusal(OPEN if self.marking.lazy else marks, problem)
        outer = sorted(names(*terms_of(*aggregate.elements)) & self.shared)
        key = next(self._keys)
        instance = Function("", (key, *map(Variable, outer)))
        if own >= OPEN:
            value, formula = self._fresh(marks | OPEN), Function("__e", (function, instance))
            given: Part = Comparison((value, formula), ("=",))
            if function in _EMPTY:
                flow = self.program.flow
                if own >= DATED or flow.weights(aggregate, flow.scope(self.original.body)) - NUMBER:
                    raise NeedsValues
                # A formula always stands for a number, so an empty set gets a rule of its own.
                given = Function(f"__extreme{key}", (instance, value))
                some = Function(ELEMENT, (instance, Variable("_")))
                self.helpers += [
                    Rule((given.having((instance, result)),), (*_domain(before), condition))
                    for result, condition in ((formula, some), (_EMPTY[function], Not(some)))
                ]
            self.helpers += [
                Rule(
                    (Function(ELEMENT, (instance, Function("", e.terms))),),
                    (*_domain(before), *e.conditions),
                )
                for e in elements
            ]
        else:
            value = self._fresh(own | WIDE)
            given = self._running(function, instance, elements, _domain(before), value)
        yield given
        links = [(value, sign, term) for sign, term in aggregate.guards]
        for link in [link for link in links if link[1] == "=" and _is_pattern(link[2], bound)]:
            links.remove(link)
            yield (assignment := Comparison((link[2], value), ("=",)))
            before = (*before, assignment)
        if links:
            yield self._test(list(links), (*before, given), wanted=not _is_denied(part))

    def _element(self, element: Element, bound: Set[str], before: Parts) -> Element:
        """An element as a tuple and conditions. In `{ p(X) }`, the literal is both."""
        terms, conditions = element.terms, element.conditions
        if (literal := element.literal) is not None:
            inner = positive(literal)
            if not isinstance(inner, Function) or has_several(inner):
                raise self._refusal(
                    self._touched(element),
                    "beside exact numbers, write this count as `#count { X : p(X) }`.",
                )
            terms, conditions = (written(literal).count("not "), inner), (*conditions, literal)
        done, _ = self._conditions(conditions, bound, before)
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
            return Function(f"{ELEMENT}{key}", (which, place, members))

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


def _is_formula(term: Term) -> Comparison:
    return Comparison((term, 1), (">",))


def _domain(conditions: Parts) -> Parts:
    """Those conditions that may give variables their values."""
    kept = (part for part in conditions if not isinstance(part, Not | Element) and part != FALSE)
    return tuple(part for part in kept if getattr(part, "name", "") != TEST)
