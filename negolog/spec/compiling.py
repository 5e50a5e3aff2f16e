"""Rules as text for the grounder, with their arithmetic checked.

clingo's integers wrap around in silence, so each sum, difference, product and power becomes a call
to `engines/arithmetic.py`. Only what clingo has to solve for a variable stays as it is.
"""

from collections.abc import Iterator
from itertools import count

from negolog.engines.grounding import Source
from negolog.spec.binding import conditions_of, global_names, names, steps
from negolog.spec.statement import Statement
from negolog.spec.syntax import Aggregate, Element, Not, Part, Rule, positive, rewritten, terms_of
from negolog.terms import Function, Operation, Term, Variable, replaced, subterms

_GROWING = ("+", "-", "*", "**")


def source(statement: Statement, rule: Rule | None = None) -> Source:
    """A statement's rule, or this rewriting of it, for the grounder."""
    rule = statement.tree if rule is None else rule
    checked = (
        rule if rule.plain else _checked(rule, Function("", (statement.line, statement.column)))
    )
    return Source(str(checked), statement, calculates=not rule.plain and checked != rule)


def _checked(rule: Rule, place: Term) -> Rule:
    solved, sums = set(_solved(rule)), count()
    shared = global_names(rule)

    def calculation(term: Term) -> Term:
        if not (isinstance(term, Operation) and term.operator in _GROWING and term.arguments[1:]):
            return term
        call = Function("@calculate", (place, term.operator, *term.arguments))
        return term if (term.at, term.operator) in solved else call

    def weighed(part: Part) -> Part:
        if isinstance(part, Not):
            return Not(weighed(part.literal))
        if not (isinstance(part, Aggregate) and part.function.startswith("#sum")):
            return part
        outer = sorted(names(*terms_of(*part.elements)) & shared)
        instance = Function("", (next(sums), *map(Variable, outer)))

        def element(one: Element) -> Element:
            weight, rest = one.terms[:1], one.terms[1:]
            calls = [Function("@weigh", (place, instance, w, Function("", rest))) for w in weight]
            return Element((*calls, *rest), one.literal, one.conditions)

        return Aggregate(part.function, tuple(map(element, part.elements)), part.guards)

    head, body, *_ = rewritten(rule, lambda term: replaced(term, calculation))
    return Rule(tuple(map(weighed, head)), tuple(map(weighed, body)), rule.label)


def _solved(rule: Rule) -> Iterator[tuple[int, str]]:
    """The place and operator of each operation that has a variable with no value yet."""
    shared = global_names(rule)
    found = list(steps(rule.body, shared))
    for side in (rule.head, rule.body):
        for part in map(positive, side):
            inner = part.elements if isinstance(part, Aggregate) else (part,)
            for element in (one for one in inner if isinstance(one, Element)):
                binds = side is rule.body and isinstance(part, Aggregate)
                found += steps(conditions_of(element, binds), shared, shared)
    for step in (step for step in found if step.solved):
        for term in subterms(*terms_of(*step.conditions)):
            if isinstance(term, Operation) and not names(term) <= step.bound:
                yield term.at, term.operator
