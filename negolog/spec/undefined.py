"""Detecting rules that cannot be evaluated, so that they never count as obeyed.

clingo drops an instance that divides by zero or calculates with text, and ranks all text above all
numbers. So each rule in which that can happen gets a *detector* rule, which derives
`__undefined(N,Values)` when it does. The detector's conditions are those of the rule that can be
evaluated first, so `U > 0, P / U > 20` is never undefined, in whichever order it is written.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from negolog.engines.clingo.program import Condition, no
from negolog.errors import SpecError, excerpt
from negolog.language import (
    Function,
    Operation,
    Pool,
    Term,
    Variable,
    parse_literal,
    replaced,
    spell,
    subterms,
)
from negolog.language.arithmetic import OF_DECIMALS
from negolog.limits import LARGEST_INTEGER
from negolog.spec.binding import conditions_of, global_names, names, steps
from negolog.spec.marks import DATED, DECIMAL, Marking
from negolog.spec.outline import calculates
from negolog.spec.statement import Statement
from negolog.spec.syntax import (
    FALSE,
    ORDERS,
    Aggregate,
    Comparison,
    Element,
    Not,
    Part,
    Rule,
    own_terms,
    parts,
    positive,
    with_terms,
    written,
)
from negolog.spec.types import (
    ANYTHING,
    DATE,
    NUMBERS,
    TEXT,
    Place,
    Scope,
    Type,
    Typing,
    kinds,
    type_of,
)

if TYPE_CHECKING:
    from negolog.engines.clingo.named import NamedSolver

UNDEFINED = "__undefined"
_LOCAL = "__"
"""The prefix that keeps an element's local variables apart from the rule's in a detector."""

_AMOUNTS = NUMBERS | {DATE}
_WHOLE = ("..", "**", "&", "?", "^", "~")
_CALCULATES = "calculates with what is not a number"
_COMPARES = "compares a number with text by size"


class Fault(NamedTuple):
    """One way for a part of a rule to be undefined, and the conditions under which it is."""

    subject: str
    problem: str
    at: int
    terms: tuple[Term, ...]
    tests: tuple[Part, ...]


class Hazard(NamedTuple):
    """A fault that a statement may have, and the rule that detects it."""

    statement: Statement
    fault: Fault
    detector: Rule

    def words(self, atom: str) -> str:
        """What went wrong, with the values, given an `__undefined` atom that its rule derived."""
        values = parse_literal(atom).arguments[1]
        assert isinstance(values, Function)
        named = zip(sorted(names(*self.fault.terms)), values.arguments, strict=True)
        where = ", ".join(f"{name} = {excerpt(spell(value))}" for name, value in named)
        problem = f"`{excerpt(self.fault.subject)}` {self.fault.problem}"
        return f"{problem}, where {where}" if where else problem

    def error(self, atom: str) -> SpecError:
        """The error for a fault that happens whatever the offer."""
        return self.statement.error(
            f"this rule cannot be evaluated: {self.words(atom)}. Write numbers without quotes, or "
            "add a condition that rules this case out.",
            self.fault.at,
        )


def hazards(statements: Sequence[Statement], facts: Iterable[Function]) -> list[Hazard]:
    """Every fault that some rules may have. `facts` are samples of all that they may be given."""
    if not (suspects := [statement for statement in statements if calculates(statement.tree)]):
        return []
    rules, facts, found = [statement.tree for statement in statements], list(facts), list[Hazard]()
    typing, marking = _typing(rules, facts), Marking(rules, facts)
    for statement in suspects:
        for fault, conditions, local in _Search(statement.tree, typing, marking).faults():
            values = Function("", tuple(map(Variable, sorted(names(*fault.terms)))))
            head = _renamed(Function(UNDEFINED, (len(found), values)), local)
            tests = (_renamed(test, local) for test in fault.tests)
            found.append(Hazard(statement, fault, Rule((head,), (*conditions, *tests))))
    return found


def _typing(rules: Sequence[Rule], facts: Sequence[Function]) -> Typing:
    """Types that miss no value, so that a calculation on numbers alone needs no detector."""
    of_any_issue: dict[Place, set[object]] = defaultdict(set)
    for fact in facts:
        if fact.name == "deal" and (arity := len(fact.arguments)) > 1:
            of_any_issue["deal", arity, arity - 1] |= type_of(fact.arguments[-1], {})
    given = (Rule((fact,), plain=True) for fact in facts)
    return Typing([*given, *rules], of_any_issue, unknown=ANYTHING)


def _is_amount(term: Term, scope: Scope) -> bool:
    """Whether a term is sure to be a number or a date."""
    return kinds(type_of(term, scope)) <= _AMOUNTS


def unavoidable(
    found: Sequence[Hazard], atoms: Iterable[str], solver: "NamedSolver", given: list[Condition]
) -> Iterator[SpecError]:
    """An error for each statement that is undefined in every model that meets `given`."""
    own: dict[Statement, list[str]] = defaultdict(list)
    for name in atoms:
        own[found[hazard_of(name)].statement].append(name)
    for faults in own.values():
        if not solver.satisfiable([*given, *map(no, faults)]):
            for name in sorted(solver.model(given, faults) or ())[:1]:
                yield found[hazard_of(name)].error(name)


def hazard_of(atom: str) -> int:
    """The index of the hazard that an `__undefined` atom reports."""
    number = parse_literal(atom).arguments[0]
    assert isinstance(number, int)
    return number


Found = tuple[Fault, tuple[Part, ...], Set[str]]
"""A fault, the conditions before it, and those of its variables that are local to an element."""


class _Search:
    """The walk through one rule, in the order in which it can be evaluated."""

    def __init__(self, rule: Rule, typing: Typing, marking: Marking) -> None:
        self.marks = partial(marking.of, scope=marking.scope(rule))
        self.rule, self.typing, self.shared = rule, typing, global_names(rule)

    def faults(self) -> Iterator[Found]:
        scope = self.typing.scope(self.rule.body)
        yield from self._among(self.rule.body, scope, frozenset())
        for part in self.rule.head:
            for fault, inner, local in self._within(part, scope, in_body=False):
                yield fault, (*self.rule.body, *inner), local

    def _among(self, conditions: Sequence[Part], scope: Scope, bound: Set[str]) -> Iterator[Found]:
        """The faults of some conditions, each after those that are evaluated before it."""

        def delay(part: Part) -> int:
            if next(self._within(part, scope), None) is None:
                return 0
            return 2 if any(isinstance(t, Operation) for t in subterms(*own_terms(part))) else 1

        before: list[Part] = []
        for step in steps(conditions, self.shared, bound, delay):
            for part in step.conditions:
                outline = _without_arithmetic(part, step.bound)
                known = step.bound.union(*(names(*own_terms(one)) for one in outline))
                for fault, inner, local in self._within(part, scope):
                    if names(*fault.terms) - local <= known and not (step.solved and inner):
                        yield fault, (*before, *outline, *inner), local
            before += step.conditions

    def _within(self, part: Part, scope: Scope, in_body: bool = True) -> Iterator[Found]:
        part = positive(part)
        for fault in (*_own_faults(part, scope), *self._exact_faults(part)):
            yield fault, (), frozenset()
        aggregate = part if isinstance(part, Aggregate) else None
        for element in aggregate.elements if aggregate else (part,):
            if not isinstance(element, Element):
                continue
            conditions = conditions_of(element, in_body and aggregate is not None)
            inner = self.typing.scope(conditions, scope)
            found = [(f, before) for f, before, _ in self._among(conditions, inner, self.shared)]
            last = [
                *_arithmetic_faults(element.terms, inner),
                *self._exact_faults(Function("", element.terms)),
            ]
            if element.literal is not None and element.literal not in conditions:
                last += _own_faults(positive(element.literal), inner)
                last += self._exact_faults(positive(element.literal))
            if aggregate and aggregate.function.startswith("#sum") and element.terms:
                last += self._exact_faults(
                    Function("", (Operation("*", (element.terms[0], 1), element.at),))
                )
            if aggregate and element.terms:
                size = element.terms[0] if aggregate.function in ("#min", "#max") else 0
                for sign, guard in aggregate.guards:
                    if sign in ORDERS:
                        last += self._exact_faults(Comparison((size, guard), (sign,), element.at))
                last += _weight_faults(
                    aggregate, element, inner, self.typing.total(aggregate, scope)
                )
            local = names(*(t for p in parts(element) for t in own_terms(p))) - self.shared
            for fault, before in (*found, *((fault, conditions) for fault in last)):
                yield fault, tuple(_renamed(condition, local) for condition in before), local

    def _exact_faults(self, part: Part) -> Iterator[Fault]:
        """Dates among numbers, and fractions where only whole numbers will do."""
        terms = () if isinstance(part, Element) else own_terms(part)
        cases = [
            (t.operator, t.arguments, str(t), t.at)
            for t in subterms(*terms)
            if isinstance(t, Operation)
        ]
        for left, sign, right in part.pairs() if isinstance(part, Comparison) else ():
            cases.append(
                (
                    sign,
                    (left, right),
                    f"{spell(left)} {sign} {spell(right)}",
                    getattr(part, "at", 0),
                )
            )
        for sign, operands, subject, at in cases:
            marks = self.marks(Function("", operands))
            if marks >= DATED or (marks and sign in _WHOLE):
                sign = OF_DECIMALS.get(sign, sign) if marks >= DECIMAL else sign
                test = Comparison((Function("@undefined", (sign, *operands)), 0), (">",))
                problem = "mixes dates and numbers" if marks >= DATED else "needs a whole number"
                yield Fault(subject, problem, at, operands, (test,))


def _own_faults(part: Part, scope: Scope) -> Iterator[Fault]:
    if not isinstance(part, Element):
        yield from _arithmetic_faults(own_terms(part), scope)
    if isinstance(part, Comparison):
        for left, sign, right in part.pairs():
            if sign in ORDERS:
                subject = written(Comparison((left, right), (sign,)))
                yield from _mixed(subject, part.at, left, scope, right)
    elif isinstance(part, Aggregate) and part.function not in ("#min", "#max"):
        for sign, guard in part.guards:
            if sign in ORDERS:
                subject = f"{part.function} {{ ... }} {sign} {spell(guard)}".lstrip()
                yield from _mixed(subject, part.at, 0, scope, guard)


def _arithmetic_faults(terms: Iterable[Term], scope: Scope) -> Iterator[Fault]:
    for term in subterms(*terms):
        if not isinstance(term, Operation):
            continue
        cases: list[tuple[str, tuple[Part, ...]]] = []
        first, last = term.arguments[0], term.arguments[-1]
        if term.operator == "-" and len(term.arguments) == 1:  # A name may have a sign too.
            undefined = Element((), FALSE, (Comparison((term, term), ("=",)),))
            if not _is_amount(first, scope):
                cases.append((_CALCULATES, (undefined,)))
        else:
            others = [one for one in term.arguments if not _is_amount(one, scope)]
            cases += [(_CALCULATES, (Not(_is_number(other)),)) for other in others]
        fixed = last if isinstance(last, int) else None
        if term.operator in ("/", "\\") and not fixed:
            cases.append(("divides by zero", (Comparison((last, 0), ("=",)),)))
        if term.operator == "**" and (fixed is None or fixed < 0):
            tests = (
                Comparison((first, 0), ("=",)),
                Comparison((_in_tuple(last), _in_tuple(0)), ("<",)),
            )
            cases.append(("divides by zero", tests))
        yield from (Fault(str(term), why, term.at, (term,), tests) for why, tests in cases)


def _weight_faults(
    aggregate: Aggregate, element: Element, scope: Scope, total: Type
) -> Iterator[Fault]:
    weight = element.terms[0]
    subject = f"{aggregate.function} {{ {spell(weight)} ... }}"
    if aggregate.function.startswith("#sum") and not _is_amount(weight, scope):
        problem, test = "has a weight that is not a number", Not(_is_number(weight))
        yield Fault(subject, problem, element.at, (weight,), (test,))
    elif aggregate.function in ("#min", "#max"):
        may_be_text = TEXT in kinds(type_of(weight, scope))
        if may_be_text and kinds(total) & _AMOUNTS and not total >= ANYTHING:
            yield Fault(subject, _COMPARES, element.at, (weight,), (_is_text(weight),))
        for sign, guard in aggregate.guards:
            if sign in ORDERS:
                yield from _mixed(
                    f"{subject} {sign} {spell(guard)}", element.at, weight, scope, guard
                )


def _mixed(subject: str, at: int, left: Term, scope: Scope, right: Term) -> Iterator[Fault]:
    for number, text in ((left, right), (right, left)):
        if kinds(type_of(number, scope)) & _AMOUNTS and TEXT in kinds(type_of(text, scope)):
            yield Fault(subject, _COMPARES, at, (left, right), (_is_number(number), _is_text(text)))


def _is_number(term: Term) -> Comparison:
    return Comparison(
        (_in_tuple(-LARGEST_INTEGER), _in_tuple(term), _in_tuple(LARGEST_INTEGER)), ("<=", "<=")
    )


def _is_text(term: Term) -> Comparison:
    return Comparison(
        (_in_tuple(LARGEST_INTEGER), _in_tuple(term), _in_tuple(Function("#sup"))), ("<", "<")
    )


def tested_kind(test: Comparison) -> tuple[int, Term] | None:
    """(1, term) if a comparison tests for a number, (2, term) if for text, and else None."""
    match test.terms:
        case (_, Function("", (term,)), _) if test in (_is_number(term), _is_text(term)):
            return 1 if test == _is_number(term) else 2, term
    return None


def _in_tuple(term: Term) -> Function:
    """A term in a tuple, so that clingo does not read a comparison of it as a range."""
    return Function("", (term,))


def _without_arithmetic(part: Part, bound: Set[str]) -> tuple[Part, ...]:
    """An atom with `_` for its arithmetic, if that uses variables which only the atom binds."""
    if not isinstance(part, Function | Pool) or names(*own_terms(part)) <= bound:
        return ()

    def blank(term: Term) -> Term:
        return Variable("_") if isinstance(term, Operation) else term

    return (with_terms(part, lambda term: replaced(term, blank)),)


def _renamed(part: Part, local: Set[str]) -> Part:
    def own(term: Term) -> Term:
        return (
            Variable(_LOCAL + term.name)
            if isinstance(term, Variable) and term.name in local
            else term
        )

    renamed: Part = with_terms(part, lambda term: replaced(term, own))
    return renamed
