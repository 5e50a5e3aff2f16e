"""The tokeniser and the parser of terms, on which `spec/` builds every kind of statement.

The parser is a plain recursive descent: clingo's own parser crashes the process on some input, and
setting up a generated one takes longer than a whole verdict may.
"""

import re
from collections.abc import Callable
from datetime import date
from decimal import Decimal
from typing import TypeVar

from negolog.errors import NegologError, excerpt
from negolog.language.exact import DATE
from negolog.language.tree import Function, Operation, Pool, Term, Variable
from negolog.limits import Limits

T = TypeVar("T")

NAME = r"[_']*[a-z][A-Za-z0-9_']*"
# Here and elsewhere, `(?>(?:...)*)` stands for `(?:...)*+`, which Python 3.11.2 gets wrong.
STRING = r'"(?>(?:[^"\\\n\0\ud800-\udfff]++|\\["\\n])*)"'

MOST_OPERATORS = 200
"""Each operator nests a term one deeper, and clingo's stack is finite."""

_TOKEN = re.compile(
    rf"""\s*+(?:(?P<name>{NAME})
    |(?P<variable>[_']*[A-Z][A-Za-z0-9_']*|_(?![\w']))
    |(?P<date>{DATE})
    |(?P<number>0x[0-9A-Fa-f]+|0o[0-7]+|0b[01]+|[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?)
    |(?P<string>{STRING})
    |(?P<sign>\#sum\+|\#\w*|:-|:~|\.\.|\*\*|[<>!=]=|<>|[\w']+|\S))""",
    re.VERBOSE,
)
_BINDING = {"..": 1, "^": 2, "?": 3, "&": 4, "+": 5, "-": 5, "*": 6, "/": 6, "\\": 6, "**": 7}
_UNARY = 8
_EXTREMES = {"#inf": "#inf", "#infimum": "#inf", "#sup": "#sup", "#supremum": "#sup"}
_MOST_DIGITS, _MOST_EXPONENT = 4_000, 300


class ParseError(NegologError):
    """Text that cannot be read. `at` is the offset of the fault."""

    def __init__(self, problem: str, at: int = 0) -> None:
        super().__init__(problem)
        self.at = at


class TermParser:
    """A cursor over the tokens of some text. At the end, the token is empty."""

    def __init__(self, text: str, limits: Limits) -> None:
        self.text, self.limits = text, limits
        self.token, self.kind = "", ""
        self.at = self.end = self.taken_to = 0
        """Where the token starts and ends, and where the one before it ended."""
        self._depth = self._operators = 0
        self.take()

    # Tokens.

    def take(self) -> str:
        """Consume the current token, and return it."""
        token, self.taken_to = self.token, self.end
        if found := _TOKEN.match(self.text, self.end):
            self.kind = kind = found.lastgroup or ""
            self.token, (self.at, self.end) = found[kind], found.span(kind)
        else:
            self.token, self.kind, self.at = "", "", self.end
        return token

    def peek(self) -> str:
        """The token after this one."""
        found = _TOKEN.match(self.text, self.end)
        return found[0].lstrip() if found else ""

    def skip(self, *tokens: str) -> bool:
        """Consume the current token if it is one of these, and say whether it was."""
        return self.token in tokens and bool(self.take())

    def expect(self, token: str) -> None:
        """Consume this token, or raise `ParseError` if another comes next."""
        if not self.skip(token):
            raise self.unexpected()

    def listed(self, read: Callable[[], T], separator: str = ",") -> tuple[T, ...]:
        """Parse one or more items with `read`, with a separator between them."""
        found = [read()]
        while self.skip(separator):
            found.append(read())
        return tuple(found)

    def unexpected(self) -> ParseError:
        """The error for a token that cannot stand here."""
        problem = f"`{excerpt(self.token)}` is out of place" if self.token else "it ends too soon"
        return ParseError(problem, self.at)

    # Terms.

    def starts_term(self) -> bool:
        """Whether a term can start with the token."""
        if self.kind == "sign":
            return self.token in ("(", "-", "~", "|", *_EXTREMES)
        return self.token not in ("", "not")

    def term(self, binding: int = 0) -> Term:
        """A term, as far as its operators bind more tightly than `binding`."""
        start, left = self.at, self.operand()
        while _BINDING.get(self.token, 0) > binding:
            operator = self._operator()
            right = self.term(_BINDING[operator] - (operator == "**"))
            left = Operation(operator, (left, right), start)
        return left

    def operand(self) -> Term:
        """A term with no binary operator outside its brackets."""
        at, kind = self.at, self.kind
        if kind == "name" and self.token != "not":
            name = self.take()
            return self._bracketed(name, at) if self.token == "(" else Function(name, at=at)
        if kind == "variable":
            return Variable(self.take(), at)
        if kind == "number":
            return self.number()
        if kind == "date":
            return self.day()
        if kind == "string":
            return self.string()
        if self.token == "(":
            return self._bracketed("", at)
        if self.token in _EXTREMES:
            return Function(_EXTREMES[self.take()], at=at)
        if self.token == "-" and self.peek()[:1].isalnum():
            self.take()
            return negated(self.operand(), at)
        if self.token not in ("-", "~", "|"):
            raise self.unexpected()
        if (operator := self._operator()) == "|":
            inner = self.listed(self.term, ";")
            self.expect("|")
            return Operation("|", (Pool(inner, at) if inner[1:] else inner[0],), at)
        term = self.term(_UNARY)
        return negated(term, at) if operator == "-" else Operation("~", (term,), at)

    def number(self) -> int | Decimal:
        """A number without a sign."""
        if self.kind != "number":
            raise self.unexpected()
        exponent = self.token.lower().partition("e")[2] if self.token[1:2] != "x" else ""
        if len(self.token) > _MOST_DIGITS or abs(int(exponent or 0)) > _MOST_EXPONENT:
            problem = f"`{excerpt(self.token)}` is past the range of numbers. Use a larger unit."
            raise ParseError(problem, self.at)
        token = self.take()
        if token[1:2] in ("x", "o", "b"):
            return int(token, 0)
        return int(token) if token.isdigit() else Decimal(token)

    def day(self) -> date:
        """A date."""
        try:
            found = date.fromisoformat(self.token)
        except ValueError:
            problem = f"`{excerpt(self.token)}` is not a date. Write one as `2026-01-31`, and put "
            raise ParseError(problem + "spaces around a minus.", self.at) from None
        self.take()
        return found

    def string(self) -> str:
        """The text between a string's quotes."""
        if self.kind != "string":
            raise self.unexpected()
        return re.sub(r"\\(.)", lambda escape: escape[1].replace("n", "\n"), self.take()[1:-1])

    def _operator(self) -> str:
        self._operators += 1
        if self._operators > MOST_OPERATORS:
            raise ParseError(f"this has over {MOST_OPERATORS} operators. Split it up.")
        return self.take()

    def _bracketed(self, name: str, at: int) -> Term:
        """A function, a tuple or a term in brackets; a pool of them if there are semicolons."""
        self._depth += 1
        if self._depth > self.limits.nesting:
            problem = f"brackets nest more than {self.limits.nesting:g} deep. "
            raise ParseError(problem + self.limits.way_out("nesting"))
        self.take()
        members: list[Term] = []
        while not members or self.skip(";"):
            found, comma = [], True
            while comma and self.token not in (")", ";"):
                found.append(self.term())
                comma = self.skip(",")
            alone = not name and len(found) == 1 and not comma
            members.append(found[0] if alone else Function(name, tuple(found), at=at))
        self.expect(")")
        self._depth -= 1
        return Pool(tuple(members), at) if members[1:] else members[0]


def negated(term: Term, at: int = 0) -> Term:
    """A term under a minus sign."""
    if isinstance(term, int | Decimal):
        return -term if isinstance(term, int) or not term else term.copy_negate()
    if isinstance(term, Function) and not term.name.startswith("#"):
        return Function(term.name, term.arguments, not term.negative, at)
    if isinstance(term, Pool):
        return Pool(tuple(negated(member, at) for member in term.arguments), at)
    return Operation("-", (term,), at)


def tokens(text: str) -> tuple[str, ...]:
    """The tokens of some text.

    >>> tokens('ok :- not say("a b").')
    ('ok', ':-', 'not', 'say', '(', '"a b"', ')', '.')
    """
    return tuple(found[0].lstrip() for found in _TOKEN.finditer(text))
