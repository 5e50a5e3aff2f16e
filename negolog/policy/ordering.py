"""The order in which a rule's conditions are evaluated, and so give its variables their values.

A test comes as soon as its variables have values. Of the atoms, `deal` and single values come
first. Then come those whose first argument has a value, the one with the fewest new variables
first, and then the rest in the order written. The order decides which conditions are lookups, and
nothing else about what a rule means.
"""

from collections.abc import Callable, Sequence, Set
from itertools import count
from typing import Any

from negolog.language import Function, Operation, Term, Variable, replaced, subterms, variables
from negolog.policy.normalising import Guards, NormalRule, is_total, negations
from negolog.policy.program import (
    Absent,
    Assign,
    Between,
    Clause,
    ForAll,
    Head,
    Item,
    Match,
    Source,
    Step,
    Test,
    Total,
    bound_by,
)
from negolog.policy.spans import spans
from negolog.spec.binding import names
from negolog.spec.syntax import TURNED, Aggregate, Comparison, Element, Not, positive, terms_of

FIRST, SELECTOR, KEYED, WRITTEN, LATE = range(5)
"""The ranks of atoms. A *selector* has one argument, and depends on the deal or what is heard."""

ANY = Variable("_")


def ordered(source: Source, rule: NormalRule, rank: Callable[[Function], int]) -> Clause:
    """A rule as a clause. `rank` gives `FIRST`, `SELECTOR` or `WRITTEN` for each atom."""
    plain = [member.literal for member in rule.head if member.literal and not member.conditions]
    outer = [term for part in (*plain, *rule.body) for term in _outer_terms(part)]
    planner = _Planner(source, names(*outer), rank)
    body, bound = planner.steps(rule.body, set())
    heads = []
    for member in rule.head:
        assert isinstance(member.literal, Function)
        conditions, known = planner.steps(member.conditions, bound)
        planner.require(member.literal.arguments, known)
        heads.append(Head(member.literal, conditions))
    return Clause(source, tuple(heads), body, rule.choice)


def _outer_terms(part: Any) -> list[Term]:
    match part:
        case Guards(links):
            return [term for left, _, right in links for term in (left, right)]
        case Aggregate(guards=guards):
            return [term for _, term in guards]
    return [] if isinstance(part, Element) else terms_of(part)


def _is_pattern(term: Term, bound: Set[str]) -> bool:
    """Whether a term can be matched with a value: it calculates only with what is known."""
    operations = (part for part in subterms(term) if isinstance(part, Operation))
    return all(_is_known(operation, bound) for operation in operations) and _is_free(term, bound)


def _is_free(term: Term, bound: Set[str]) -> bool:
    """Whether a condition may bind a term's variables. Only its aggregate binds a total."""
    return not any(map(is_total, names(term) - bound))


def _is_known(term: Term, bound: Set[str]) -> bool:
    return all(part.name in bound for part in subterms(term) if isinstance(part, Variable))


class _Planner:
    def __init__(self, source: Source, shared: set[str], rank: Callable[[Function], int]) -> None:
        self.source, self.shared, self.rank, self._numbers = source, shared, rank, count(1)

    def steps(
        self, conditions: Sequence[Any], outer: Set[str]
    ) -> tuple[tuple[Step, ...], set[str]]:
        """The steps for some conditions, and the variables that have values after them."""
        waiting, bound, steps = list(conditions), set(outer), list[Step]()
        while waiting:
            found = (
                self._next_test(waiting, bound)
                or self._next_source(waiting, bound)
                or self._next_solved(waiting, bound)
            )
            if not found:
                self.require([t for part in waiting for t in _outer_terms(part)], bound)
                self.require(terms_of(*(p for p in waiting if not isinstance(p, Guards))), bound)
            steps += found
            bound.update(*map(bound_by, found))
        return tuple(steps), bound

    def require(self, terms: Sequence[Term], bound: Set[str]) -> None:
        """Refuse terms with a variable to which nothing gives a value."""
        found = (part.name for part in subterms(*terms) if isinstance(part, Variable))
        unsafe = [name for name in dict.fromkeys(found) if name not in bound and name[0] != "#"]
        if unsafe := [name for name in unsafe if name != "_"] or unsafe:
            assert self.source.statement is not None
            raise self.source.statement.error(
                f"{', '.join(unsafe)} {'is' if len(unsafe) == 1 else 'are'} unsafe: nothing says "
                f"which values to try. Add a positive condition such as `item({unsafe[0]})`, or "
                "start it with a small letter if it is a name."
            )

    # Conditions that have at most one outcome.

    def _next_test(self, waiting: list[Any], bound: Set[str]) -> list[Step]:
        for part in sorted(waiting, key=lambda one: isinstance(one, Aggregate | Element)):
            if not _tests_a_cell(part, waiting, bound) and (step := self._test(part, bound)):
                waiting.remove(part)
                return [step]
        return []

    def _test(self, part: Any, bound: Set[str]) -> Step | None:
        inner, is_ready = positive(part), all(_is_known(t, bound) for t in _outer_terms(part))
        match part:
            case Aggregate() | Element():
                return self._nested(part, bound)
            case Comparison((Variable() as variable, Operation("..", ends)), ("=",)):
                return Between(variable, *ends) if is_ready else None
            case Guards() if is_ready:
                return Test(*part)
            case _ if isinstance(inner, Comparison) and is_ready:
                return Test(tuple(inner.links()), negations(part), inner.at)
            case Comparison(sides, ("=",)):
                for pattern, value in (sides, sides[::-1]):
                    if _is_known(value, bound) and _is_pattern(pattern, bound):
                        return Assign(pattern, value)
            case Not() if isinstance(inner, Function):
                if names(inner) <= bound and _is_pattern(inner, bound):
                    return Absent(inner, twice=negations(part) == 2)
            case Function() if names(part) <= bound and _is_pattern(part, bound):
                return Match(part)
        return None

    def _nested(self, part: Aggregate | Element, bound: Set[str]) -> Step | None:
        elements = part.elements if isinstance(part, Aggregate) else (part,)
        if not names(*terms_of(*elements)) & self.shared <= bound:
            return None
        items = []
        for element in elements:
            steps, known = self.steps(element.conditions, bound)
            self.require(element.terms, known)
            if isinstance(part, Element):
                return ForAll(steps, self.steps([part.literal], known)[0])
            items.append(Item(element.terms, steps))
        assert isinstance(part, Aggregate)
        return Total(part.function, tuple(items), *variables(part.guards[0][1]))

    # Conditions that give values.

    def _next_source(self, waiting: list[Any], bound: Set[str]) -> list[Step]:
        ranked = [(self._rank(part, waiting, bound), at) for at, part in enumerate(waiting)]
        if not (ready := [(rank, at) for rank, at in ranked if rank is not None]):
            return []
        part = waiting.pop(min(ready)[1])
        if isinstance(part, Comparison):
            variable, span = part.terms
            assert isinstance(variable, Variable) and isinstance(span, Operation)
            return [Between(variable, *span.arguments)]
        ranges = [one for one in spans(part, waiting, bound) if one.subject <= bound]
        for test in (test for one in ranges for test in one.tests):
            waiting.remove(test)
        links = tuple(link for one in ranges for link in one.links)
        return [Match(part, span=Test(links, at=part.at) if links else None)]

    def _rank(self, part: Any, waiting: list[Any], bound: Set[str]) -> tuple[int, int] | None:
        match part:
            case Comparison((Variable(), Operation("..") as span), ("=",)):
                return (WRITTEN, 0) if _is_known(span, bound) else None
            case Function() if _is_pattern(part, bound):
                if (rank := self.rank(part)) != WRITTEN:
                    return rank, 0
                if not all(one.subject <= bound for one in spans(part, waiting, bound)):
                    return LATE, 0
                is_keyed = not bound.isdisjoint(names(*part.arguments[:1]))
                return (KEYED, len(names(part) - bound)) if is_keyed else (WRITTEN, 0)
        return None

    # What clingo solves for a variable: `p(X + 1)`, `2 * X = Y` and `1 <= X <= 9`.

    def _next_solved(self, waiting: list[Any], bound: Set[str]) -> list[Step]:
        for part in waiting:
            if isinstance(part, Comparison) and part.signs == ("=",):
                for term, value in (part.terms, part.terms[::-1]):
                    if _is_known(value, bound) and (step := _solved(term, value, bound)):
                        return [step]  # The equation stays, and tests the solution.
        for part in waiting:
            if isinstance(part, Function):
                waiting.remove(part)
                return [Match(self._opened(part, waiting, bound))]
        tests = [part for part in waiting if isinstance(part, Comparison)]
        for name in sorted(names(*terms_of(*tests)) - bound):
            low, high = (_ends(Variable(name), tests, sign, bound) for sign in "><")
            if low and high and not is_total(name):
                return [Between(Variable(name), low[0], high[0])]
        return []

    def _opened(self, atom: Function, waiting: list[Any], bound: Set[str]) -> Function:
        """An atom with a new variable for each calculation, and an equation for it in `waiting`."""

        def opened(term: Term) -> Term:
            if isinstance(term, Function):
                return term.having(tuple(map(opened, term.arguments)))
            if _is_pattern(term, bound):
                return term
            waiting.append(Comparison((variable := self._fresh(), term), ("=",), atom.at))
            return variable

        return atom.having(tuple(map(opened, atom.arguments)))

    def _fresh(self) -> Variable:
        return Variable(f"#value{next(self._numbers)}")


def _sides(tests: Sequence[Any]) -> list[tuple[Comparison, Term, str, Term]]:
    """Each plain comparison, read from the left and from the right."""
    links = [(test, *next(test.links())) for test in tests if isinstance(test, Comparison)]
    return [*links, *((test, right, TURNED[sign], left) for test, left, sign, right in links)]


def _ends(variable: Variable, tests: Sequence[Any], side: str, bound: Set[str]) -> list[Term]:
    return [
        other
        for _, one, sign, other in _sides(tests)
        if one == variable and sign[0] == side and _is_known(other, bound)
    ]


def _tests_a_cell(part: Any, waiting: Sequence[Any], bound: Set[str]) -> bool:
    """Whether an equation is about a value of an earlier atom, as in `zones(K,Z), Z = eu`.

    It waits for that atom, which would otherwise be a test of membership and no lookup.
    """
    if not (isinstance(part, Comparison) and part.signs == ("=",)):
        return False
    atoms = (one for one in waiting[: waiting.index(part)] if isinstance(one, Function))
    cells = {cell for atom in atoms for cell in atom.arguments[1:] if isinstance(cell, Variable)}
    return any(side in cells and not names(side) <= bound for side in part.terms)


def _solved(term: Term, value: Term, bound: Set[str]) -> Assign | None:
    """The step that gives a linear term's one new variable the value that makes it `value`."""
    match term:
        case Variable():
            return Assign(term, value) if term != ANY and _is_free(term, bound) else None
        case Operation("-", (inner,)):
            return _solved(inner, term.having((value,)), bound)
        case Operation("+" | "-" | "*" as sign, (left, right)):
            undone = {"+": "-", "-": "+", "*": "/"}[sign]
            if _is_known(right, bound) and not _is_known(left, bound):
                return _solved(left, Operation(undone, (value, right), term.at), bound)
            if _is_known(left, bound) and not _is_known(right, bound):
                rest = ("-", (left, value)) if sign == "-" else (undone, (value, left))
                return _solved(right, Operation(*rest, term.at), bound)
    return None


def without_blanks(atom: Function, prefix: str) -> Function:
    """An atom with a variable of its own for each `_`."""
    numbers = count(1)

    def named(term: Term) -> Term:
        return Variable(f"#{prefix}_{next(numbers)}") if term == ANY else term

    return atom.having(tuple(replaced(term, named) for term in atom.arguments))
