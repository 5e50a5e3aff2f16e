"""Ground terms and literals in clingo's syntax.

A literal is a plain string, spelt as clingo prints it, so that equal literals are equal strings.
`literal` is the door through which users' text becomes one. It is safe to put in an ASP program.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from negolog.errors import NegologError, excerpt
from negolog.limits import DEFAULT_LIMITS, LARGEST_INTEGER, Limits

Literal = str

NAME = r"_*[a-z][A-Za-z0-9_']*"
# Here and elsewhere, `(?>(?:...)*)` stands for `(?:...)*+`, which Python 3.11.2 gets wrong.
STRING = r'"(?>(?:[^"\\\n\0\ud800-\udfff]++|\\["\\n])*)"'
RESERVED = "__"
"""Names that start so belong to the encodings in `asp/`."""

_WORD = r"(?!not\b)[a-z][A-Za-z0-9_]*"
_PLAIN = re.compile(rf"-?{_WORD}(?:\({_WORD}(?:,{_WORD})*\))?")
_TOKEN = re.compile(rf"{STRING}|[\w']+|#\w+|\S")


@dataclass(frozen=True)
class Function:
    """A constant, a compound term or, with an empty name, a tuple."""

    name: str
    arguments: tuple["Term", ...] = ()
    negative: bool = False

    def __str__(self) -> str:
        inner = ",".join(map(spell, self.arguments))
        if not self.name and len(self.arguments) == 1:
            inner += ","
        brackets = f"({inner})" if self.arguments or not self.name else ""
        return "-" * self.negative + self.name + brackets


Term = Function | int | str
"""A Python string here stands for a quoted string, not a constant."""


def spell(term: Term) -> str:
    r"""A term in clingo's syntax.

    >>> spell(Function("label", ('5" disk', -3), negative=True))
    '-label("5\\" disk",-3)'
    """
    if isinstance(term, str):
        return '"' + term.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
    return str(term)


def parse_term(text: str, limits: Limits = DEFAULT_LIMITS) -> Term:
    """Read a ground term. Nothing is evaluated, so arithmetic is an error.

    >>> parse_term('price("A", -3)')
    Function(name='price', arguments=('A', -3), negative=False)
    """
    reader = _Reader(text, limits)
    term = reader.term(depth=0)
    if reader.token:
        raise reader.error(f"`{excerpt(reader.token)}` is out of place")
    return term


def unquoted(term: str) -> str:
    """A spelt term for people: a string without its quotes, and anything else as it is."""
    return str(parse_term(term)) if term[0] == '"' else term


def literal(text: str, limits: Limits = DEFAULT_LIMITS) -> Literal:
    """Check a ground literal and give it its one spelling.

    >>> literal("- quality( p1 )")
    '-quality(p1)'
    """
    if not isinstance(text, str):
        raise NegologError(f'a literal is a string such as "-student", not {text!r}.')
    if _PLAIN.fullmatch(text):
        return text
    term = parse_term(text, limits)
    if not isinstance(term, Function) or not term.name or term.name.startswith("#"):
        raise NegologError(f"`{excerpt(text)}` is not a literal. Write one as `-quality(p1)`.")
    return str(term)


def literals(texts: str | Iterable[str]) -> frozenset[Literal]:
    """Check several literals. A lone string is one literal, not a sequence of letters."""
    if isinstance(texts, str) or not isinstance(texts, Iterable):
        texts = [texts]
    return frozenset(map(literal, texts))


def complement(member: Literal) -> Literal:
    """`-p` for `p`, and `p` for `-p`."""
    return member[1:] if member[0] == "-" else "-" + member


def complements(members: Iterable[Literal]) -> frozenset[Literal]:
    """The complement of each literal."""
    return frozenset(map(complement, members))


def atom(member: Literal) -> Literal:
    """The literal without its sign."""
    return member.removeprefix("-")


def predicate(member: Literal) -> str:
    """A literal's name, with its sign."""
    return member.partition("(")[0]


def signature(member: Literal) -> tuple[str, int]:
    """The name and the number of arguments of a literal, whatever its sign.

    >>> signature('-maker(f(a,b),"x,y")')
    ('maker', 2)
    """
    return predicate(atom(member)), len(arguments(member))


def arguments(member: Literal) -> list[str]:
    """The arguments of a literal, each as it is spelt.

    >>> arguments('maker(f(a,b),"x,y")')
    ['f(a,b)', '"x,y"']
    """
    inner = member.partition("(")[2][:-1]
    if '"' not in inner and "(" not in inner:
        return inner.split(",") if inner else []
    found, depth, start = [], 0, 0
    for token in re.finditer(rf"{STRING}|[(),]", member):
        depth += (token[0] == "(") - (token[0] == ")")
        if (token[0], depth) in ((",", 1), (")", 0)):
            found.append(member[start : token.start()])
        if token[0] in "(," and depth == 1:
            start = token.end()
    return found


class _Reader:
    """Recursive descent over one term. clingo's own reader crashes the process on some input."""

    def __init__(self, text: str, limits: Limits) -> None:
        self.text, self.limits = text, limits
        self.tokens: Iterator[str] = (match[0] for match in _TOKEN.finditer(text))
        self.token = next(self.tokens, "")

    def take(self) -> str:
        token, self.token = self.token, next(self.tokens, "")
        return token

    def skip(self, token: str) -> bool:
        return self.token == token and bool(self.take())

    def term(self, depth: int) -> Term:
        if depth > self.limits.nesting:
            raise self.error(
                f"it nests more than {self.limits.nesting:g} deep", self.limits.way_out("nesting")
            )
        negative = self.skip("-")
        if self.token == "(":
            return Function("", self.arguments(depth), negative)
        token = self.take()
        if re.fullmatch(NAME, token) and token != "not" and not token.startswith(RESERVED):
            return Function(token, self.arguments(depth) if self.token == "(" else (), negative)
        if re.fullmatch("0|[1-9][0-9]*", token):
            if len(token) > 10 or int(token) > LARGEST_INTEGER:
                raise self.error(f"numbers must lie within ±{LARGEST_INTEGER:,}", "Scale it down.")
            return -int(token) if negative else int(token)
        if re.fullmatch(STRING, token) and not negative:
            return re.sub(r"\\(.)", lambda m: m[1].replace("n", "\n"), token[1:-1])
        if token in ("#inf", "#sup") and not negative:
            return Function(token)
        raise self.error(*_diagnosis(token))

    def arguments(self, depth: int) -> tuple[Term, ...]:
        self.take()
        found = []
        while not self.skip(")"):
            found.append(self.term(depth + 1))
            if not self.skip(",") and self.token != ")":
                raise self.error(*_diagnosis(self.token))
        return tuple(found)

    def error(self, problem: str, way_out: str = "Write one as `-quality(p1)`.") -> NegologError:
        return NegologError(f"`{excerpt(self.text)}` is not a ground literal: {problem}. {way_out}")


def _diagnosis(token: str) -> tuple[str, ...]:
    """Why a token cannot stand in a term and, where there is one, the particular way out."""
    if not token:
        return ("it ends too soon",)
    if token == "not":
        return "`not` only stands in rules", "Write `-` for a denial."
    if token.startswith(RESERVED):
        return f"names that start with {RESERVED} are reserved", "Choose another name."
    if not token.isascii():
        return "names are ASCII", "Quote other text as a string, and write `-` for a denial."
    if token[0].isupper():
        return f"`{excerpt(token)}` is a variable", "Start a name with a small letter."
    if token in ".;":
        return "it has a range, a pool or a decimal point", "List each one, with whole numbers."
    return (f"`{excerpt(token)}` is out of place",)
