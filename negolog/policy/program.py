"""The small language into which all that decides legality is translated.

A clause has no pools, and its body is a list of steps in the order in which they are evaluated. A
step needs the values of some variables, and may give values to others.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from negolog.language import Function, Term, Variable
from negolog.spec import Statement
from negolog.spec.binding import names

Link = tuple[Term, str, Term]
"""A comparison of two terms."""
AMONG = "in"
"""The sign of a link whose right side is a tuple of all the values that the left may have."""


class Test(NamedTuple):
    """All the links hold. It stands under `not` as many times as `negations` says."""

    links: tuple[Link, ...]
    negations: int = 0
    at: int = 0


class Match(NamedTuple):
    """A fact matches the atom, and passes the test of its `span`, if there is one.

    If no fact does, a plain condition is false, but a *lookup* cannot be evaluated.
    """

    atom: Function
    is_lookup: bool = False
    span: Test | None = None
    origin: tuple[Variable, ...] = ()
    """The variables that take the fact's origin, if a sum needs it: see `origins.py`."""


class Absent(NamedTuple):
    """`not atom` or, if `twice`, `not not atom`."""

    atom: Function
    twice: bool = False


class Assign(NamedTuple):
    """A value matches a pattern."""

    pattern: Term
    value: Term


class Between(NamedTuple):
    """A variable is a whole number in a range."""

    variable: Variable
    low: Term
    high: Term


class Item(NamedTuple):
    """An element of an aggregate: a tuple for each way through some steps."""

    terms: tuple[Term, ...]
    steps: tuple["Step", ...]
    origin: tuple[Term, ...] = ()


class Total(NamedTuple):
    """A variable takes the `#sum`, `#sum+`, `#count`, `#min` or `#max` of a set of tuples."""

    function: str
    items: tuple[Item, ...]
    variable: Variable


class ForAll(NamedTuple):
    """A conditional literal: wherever the conditions hold, the consequences do."""

    conditions: tuple["Step", ...]
    consequences: tuple["Step", ...]


Step = Test | Match | Absent | Assign | Between | Total | ForAll


class Source(NamedTuple):
    """What a clause was translated from.

    `kind` is "rule" or "property", or names a declaration: "unknown" for the list of issues,
    "domain", "limit" or "reservation".
    """

    kind: str
    statement: Statement | None
    issue: str | None = None


class Head(NamedTuple):
    """An atom that a clause concludes. In a disjunction, it may have conditions of its own."""

    atom: Function
    conditions: tuple[Step, ...] = ()


class Clause(NamedTuple):
    """If the body holds, one of the heads does or, in a `choice`, may. With none, it is broken."""

    source: Source
    heads: tuple[Head, ...]
    body: tuple[Step, ...]
    choice: bool = False
    origin: tuple[Term, ...] = ()
    """That of the conclusion, if a sum will add it up."""

    @property
    def is_definite(self) -> bool:
        """Whether the clause has just one thing to conclude, and no choice about it."""
        return len(self.heads) == 1 and not (self.choice or self.heads[0].conditions)


def relation_of(atom: Function) -> str:
    """The signed name and arity of an atom, as in `-late/1`."""
    return f"{'-' * atom.negative}{atom.name}/{len(atom.arguments)}"


def traced(atom: Function, origin: Sequence[Term]) -> Function:
    """The atom under which a fact is kept with its origin; the atom itself if it has none."""
    if not origin:
        return atom
    return Function(f"__{relation_of(atom)}", (*atom.arguments, *origin))


def within(steps: Sequence[Step]) -> Iterator[Step]:
    """Some steps, and all those that are nested in them."""
    for step in steps:
        yield step
        if isinstance(step, Total):
            for item in step.items:
                yield from within(item.steps)
        elif isinstance(step, ForAll):
            yield from within(step.conditions + step.consequences)


def atoms_read(clause: Clause) -> list[Function]:
    """The atoms that a clause asks about, with `not` or without."""
    steps = [*clause.body, *(step for head in clause.heads for step in head.conditions)]
    return [step.atom for step in within(steps) if isinstance(step, Match | Absent)]


def outer_terms(step: Step) -> tuple[Term, ...]:
    """The terms of a step, without those of the steps that are nested in it."""
    match step:
        case Test(links):
            return tuple(term for left, _, right in links for term in (left, right))
        case Match(atom, _, span, origin):
            return atom.arguments + origin + (outer_terms(span) if span else ())
        case Absent(atom):
            return atom.arguments
        case Assign() | Between():
            return tuple(step)
        case Total(variable=variable):
            return (variable,)
    return ()


def variables_of(step: Step) -> set[str]:
    """The variables anywhere in a step."""
    steps = list(within([step]))
    items = (item for one in steps if isinstance(one, Total) for item in one.items)
    terms = [term for one in steps for term in outer_terms(one)]
    return names(*terms, *(term for item in items for term in item.terms))


def bound_by(step: Step) -> set[str]:
    """The variables that are sure to have values after a step."""
    return names(*outer_terms(step))
