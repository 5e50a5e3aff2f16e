"""The syntax tree of a term, from which the statements of every section are made.

A node's `at` is its offset in the text that it was read from, and takes no part in equality. Nodes
are never changed. They are not frozen only because that would double the cost of reading a spec.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from negolog.language.exact import EXACT


@dataclass(slots=True, unsafe_hash=True)
class Function:
    """A constant, a compound term, an atom or, with an empty name, a tuple."""

    name: str
    arguments: tuple["Term", ...] = ()
    negative: bool = False
    at: int = field(default=0, compare=False, repr=False)
    spelling: str = field(default="", compare=False, repr=False)
    """The term's canonical text, if the parser had it at hand."""

    def __str__(self) -> str:
        if self.spelling:
            return self.spelling
        inner = ",".join(map(spell, self.arguments))
        if not self.name and len(self.arguments) == 1:
            inner += ","
        brackets = f"({inner})" if self.arguments or not self.name else ""
        return "-" * self.negative + self.name + brackets

    def having(self, arguments: tuple["Term", ...]) -> "Function":
        """The same function of other arguments."""
        return Function(self.name, arguments, self.negative, self.at)

    def negated(self) -> "Function":
        """A copy with the opposite sign."""
        return Function(self.name, self.arguments, not self.negative, self.at)


@dataclass(slots=True, unsafe_hash=True)
class Variable:
    """A word with a capital, or `_`."""

    name: str
    at: int = field(default=0, compare=False, repr=False)

    def __str__(self) -> str:
        return self.name


@dataclass(slots=True, unsafe_hash=True)
class Operation:
    """Arithmetic on one or two terms. `..` is a range, and `|` the absolute value."""

    operator: str
    arguments: tuple["Term", ...]
    at: int = field(default=0, compare=False, repr=False)

    def __str__(self) -> str:
        first, *second = (
            f"({t})" if isinstance(t, Operation) else spell(t) for t in self.arguments
        )
        if self.operator == "|":
            return f"|{spell(self.arguments[0])}|"
        if self.operator == "..":
            return f"{first}..{second[0]}"
        return f"{first} {self.operator} {second[0]}" if second else self.operator + first

    def having(self, arguments: tuple["Term", ...]) -> "Operation":
        """The same operation on other terms."""
        return Operation(self.operator, arguments, self.at)


@dataclass(slots=True, unsafe_hash=True)
class Pool:
    """Alternatives, as in `(a;b)`. `p(a;b)` is the pool of `p(a)` and `p(b)`."""

    arguments: tuple["Term", ...]
    at: int = field(default=0, compare=False, repr=False)

    def __str__(self) -> str:
        return f"({';'.join(map(spell, self.arguments))})"

    def having(self, arguments: tuple["Term", ...]) -> "Pool":
        """A pool of other terms."""
        return Pool(arguments, self.at)


Term = Function | Variable | Operation | Pool | int | Decimal | date | str
"""A Python string here stands for a quoted string, not a constant."""

_BRANCHING = (Function, Operation, Pool)


def spell(term: Term) -> str:
    r"""A term in clingo's syntax.

    >>> spell(Function("label", ('5" disk', -3), negative=True))
    '-label("5\\" disk",-3)'
    """
    if isinstance(term, str):
        return '"' + term.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
    return f"{term:f}" if isinstance(term, Decimal) else str(term)


def is_amount(term: object) -> bool:
    """Whether a term is a number or a date."""
    return isinstance(term, int | Decimal | date) or getattr(term, "name", "") == EXACT


def subterms(*terms: Term) -> Iterator[Term]:
    """The terms and all that is within them, each before its arguments."""
    waiting = list(reversed(terms))
    while waiting:
        yield (term := waiting.pop())
        if isinstance(term, _BRANCHING):
            waiting += reversed(term.arguments)


def variables(*terms: Term) -> list[Variable]:
    """Each use of a variable, `_` included."""
    return [term for term in subterms(*terms) if isinstance(term, Variable)]


def is_ground(term: Term) -> bool:
    """Whether a term is one value as it stands: it has no variable, pool or arithmetic."""
    return not any(isinstance(part, Variable | Operation | Pool) for part in subterms(term))


def has_several(*terms: Term) -> bool:
    """Whether the terms have a pool, a range or `_`, each of which stands for several values."""
    return any(
        isinstance(part, Pool)
        or part == Variable("_")
        or (isinstance(part, Operation) and part.operator == "..")
        for part in subterms(*terms)
    )


def alternatives(term: Term) -> list[Term]:
    """The members of a pool, or else the term itself."""
    if isinstance(term, Pool):
        return [member for part in term.arguments for member in alternatives(part)]
    return [term]


_OPEN = Variable, Operation


def may_match(pattern: Term, value: Term) -> bool:
    """Whether a term can stand for a value. A variable or a calculation can stand for any."""
    if isinstance(pattern, Pool) or isinstance(value, Pool):
        return any(may_match(p, v) for p in alternatives(pattern) for v in alternatives(value))
    if isinstance(pattern, Function) and isinstance(value, Function):
        return (
            (pattern.name, pattern.negative) == (value.name, value.negative)
            and len(pattern.arguments) == len(value.arguments)
            and all(map(may_match, pattern.arguments, value.arguments))
        )
    return isinstance(pattern, _OPEN) or isinstance(value, _OPEN) or pattern == value


def replaced(term: Term, change: Callable[[Term], Term]) -> Term:
    """A term with each of its subterms changed, the innermost first."""
    if isinstance(term, _BRANCHING) and term.arguments:
        term = term.having(tuple([replaced(part, change) for part in term.arguments]))
    return change(term)
