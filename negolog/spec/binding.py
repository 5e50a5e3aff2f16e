"""The order in which the conditions of a rule give its variables their values.

It follows clingo: a positive atom or an equation binds the variables that stand outside its
arithmetic. Failing that, `p(X+1)` is solved for X, and `1 <= X <= 9` runs over its range.
"""

from collections.abc import Callable, Iterable, Iterator, Set
from typing import NamedTuple

from negolog.language import Function, Operation, Pool, Term, Variable, subterms, variables
from negolog.spec.syntax import (
    Aggregate,
    Comparison,
    Element,
    Not,
    Part,
    Rule,
    own_terms,
    positive,
    terms_of,
)

_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!=", "!=": "="}


class BindingStage(NamedTuple):
    """Conditions that can be evaluated once those of the earlier steps have been."""

    conditions: tuple[Part, ...]
    bound: frozenset[str]
    """The variables that are bound before this stage."""
    solved: bool = False
    """Whether clingo has to solve an equation for a variable, rather than only evaluate terms."""


def names(*terms: Term) -> set[str]:
    """The variables of some terms, but for `_`."""
    return {variable.name for variable in variables(*terms)} - {"_"}


def global_names(rule: Rule) -> set[str]:
    """The variables of a rule that stand outside the elements of aggregates and conditions."""
    outer = (positive(part) for part in (*rule.head, *rule.body))
    plain = (p.literal if isinstance(p, Element) and not p.conditions else p for p in outer)
    return names(*(t for p in plain if p and not isinstance(p, Element) for t in own_terms(p)))


def matched(term: Term) -> set[str]:
    """The variables that get a value when a term is matched against one."""
    match term:
        case Variable(name) if name != "_":
            return {name}
        case Function(_, arguments):
            return set().union(*map(matched, arguments))
        case Pool(members):
            return set.intersection(*map(matched, members))
    return set()


def conditions_of(element: Element, in_body: bool) -> tuple[Part, ...]:
    """What binds the variables of an element. In a body's `{ p(X) }`, the literal does too."""
    own = (element.literal,) if in_body and element.literal is not None else ()
    return (*element.conditions, *own)


def steps(
    conditions: Iterable[Part],
    shared: Set[str],
    bound: Set[str] = frozenset(),
    delay: Callable[[Part], int] = lambda part: 0,
) -> Iterator[BindingStage]:
    """The conditions in an order in which each can be evaluated, those of least `delay` first.

    `shared` are the global variables of the rule. Chains of comparisons come link by link.
    """
    waiting = sorted((link for part in conditions for link in _links(part)), key=delay)
    known = frozenset(bound)
    while waiting:
        ready = [part for part in waiting if _is_ready(part, known, shared)]
        least = delay(ready[0]) if ready else 0
        for part in ready[:1] if least else [part for part in ready if not delay(part)]:
            yield BindingStage((part,), known)
            waiting.remove(part)
            known |= _binds(part)
        if not ready:
            group = _solvable(waiting, known)
            yield BindingStage(group, known, solved=True)
            waiting = [part for part in waiting if part not in group]
            known |= names(*terms_of(*group))


def _links(part: Part) -> list[Part]:
    """A comparison as single links with no `not`, where it can be."""
    match part:
        case Not(Not(Comparison() as inner)):
            return _links(inner)
        case Not(Comparison(terms, (sign,), at)):
            return [Comparison(terms, (_OPPOSITE[sign],), at)]
        case Comparison(_, (_, _, *_), at):
            return [Comparison((left, right), (sign,), at) for left, sign, right in part.links()]
    return [part]


def _patterns(part: Part) -> list[Term]:
    """The terms that a condition can match against a value."""
    match part:
        case Function() | Pool():
            return [part]
        case Comparison(sides, ("=",)):
            return list(sides)
        case Aggregate(_, _, guards):
            return [term for sign, term in guards if sign == "="]
    return []


def _binds(part: Part) -> set[str]:
    return set().union(*map(matched, _patterns(part)))


def _is_ready(part: Part, known: Set[str], shared: Set[str]) -> bool:
    inner = positive(part)
    if isinstance(inner, Aggregate | Element):
        elements = inner.elements if isinstance(inner, Aggregate) else (inner,)
        within = names(*terms_of(*elements)) & shared
        return within <= known and names(*own_terms(inner)) - _binds(part) <= known
    if isinstance(part, Comparison) and part.signs == ("=",):
        sides = (part.terms, part.terms[::-1])
        return any(names(b) <= known and names(a) - matched(a) <= known for a, b in sides)
    return names(*own_terms(inner)) - _binds(part) <= known


def _solvable(waiting: list[Part], known: Set[str]) -> tuple[Part, ...]:
    """The conditions to solve next, when no condition can be evaluated directly."""
    linear = [p for p in waiting if all(_is_linear(term, known) for term in own_terms(p))]
    for part in linear:
        if isinstance(part, Function | Pool):
            return (part,)
        is_equation = isinstance(part, Comparison) and part.signs == ("=",)
        if is_equation and len(names(*own_terms(part)) - known) == 1:
            return (part,)
    bounds = [p for p in linear if isinstance(p, Comparison) and not names(*p.terms) & known]
    later = set().union(*map(_binds, waiting))
    first = [part for part in bounds if not names(*part.terms) & later]
    return tuple(first or bounds or waiting)


def _is_linear(term: Term, known: Set[str]) -> bool:
    for part in subterms(term):
        if isinstance(part, Operation):
            unknown = sum(not names(operand) <= known for operand in part.arguments)
            if unknown > {"+": 2, "-": 2, "*": 1}.get(part.operator, 0):
                return False
    return True
