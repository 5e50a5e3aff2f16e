"""Ground literals as strings, spelt as clingo prints them, so that they compare as strings.

Text from a user becomes a literal only through `literal`, whose result is safe to put
in an ASP program.
"""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from sys import intern
from typing import NamedTuple

from negolog.errors import NegologError, excerpt
from negolog.language.exact import as_decimal, number_of
from negolog.language.parser import NAME, ParseError, TermParser
from negolog.language.tree import (
    Function,
    Operation,
    Pool,
    Term,
    Variable,
    replaced,
    spell,
    subterms,
)
from negolog.limits import DEFAULT_LIMITS, LARGEST_INTEGER, Limits

Literal = str

RESERVED = "__"
"""The prefix of the names that belong to the encodings in `asp/`."""

_WORD = r"(?!not\b)[a-z][A-Za-z0-9_]*+"
_ARGUMENT = rf"(?:{_WORD}|0|[1-9][0-9]{{0,8}}+)"
PLAIN = rf"-?{_WORD}(?:\({_ARGUMENT}(?:,{_ARGUMENT})*\))?"
"""A flat literal of names and small numbers, spelt canonically. These skip the parser."""

is_plain = re.compile(PLAIN).fullmatch
_ANY_DEPTH = Limits(nesting=200)
_EXAMPLE = "Write one as `-quality(p1)`."


class Predicate(NamedTuple):
    """A name and a number of arguments. It covers the literals of both signs."""

    name: str
    arity: int

    def __str__(self) -> str:
        return f"{self.name}/{self.arity}" if self.arity else self.name


def parse_term(text: str, limits: Limits = DEFAULT_LIMITS) -> Term:
    """Read a ground term. Nothing is evaluated, so arithmetic is an error.

    >>> parse_term('price("A", -3)')
    Function(name='price', arguments=('A', -3), negative=False)
    """
    parser = TermParser(text, limits)
    try:
        term = parser.term()
        if parser.token:
            raise parser.unexpected()
    except ParseError as error:
        raise not_ground(text, misplaced(parser.token, error)) from None
    if problem := why_not_ground(term):
        raise not_ground(text, problem)
    return term


def misplaced(token: str, error: ParseError) -> str:
    """The message for a token that cannot stand in a ground literal, with advice."""
    if error.problem.endswith("."):
        return error.problem
    if token == "not":
        return "`not` only stands in rules. Write `-` for a denial."
    if not token.isascii():
        return "names are ASCII. Quote other text as a string, and write `-` for a denial."
    return f"{error.problem}. {_EXAMPLE}"


def why_not_ground(term: Term) -> str | None:
    """Why a term is not a ground term that users may write, with advice; or None if it is one."""
    for part in subterms(term):
        match part:
            case Variable(name):
                return f"`{excerpt(name)}` is a variable. Start a name with a small letter."
            case Function(name) if name.startswith(RESERVED):
                return f"names that start with {RESERVED} are reserved. Choose another name."
            case Operation("..") | Pool():
                return "it has a range or a pool. List each."
            case Operation(operator):
                return f"`{operator}` is out of place. {_EXAMPLE}"
    return None


def not_ground(text: str, problem: str) -> NegologError:
    """The error for text that is not a ground literal."""
    return NegologError(f"`{excerpt(text)}` is not a ground literal: {problem}")


def literal(text: str, limits: Limits = DEFAULT_LIMITS) -> Literal:
    """Check a ground literal, and return its canonical spelling.

    >>> literal("- quality( p1 )")
    '-quality(p1)'
    """
    if not isinstance(text, str):
        raise NegologError(f'a literal is a string such as "-student", not {text!r}.')
    if is_plain(text):
        return text
    term = parse_term(text, limits)
    if not isinstance(term, Function) or not term.name or term.name.startswith("#"):
        raise NegologError(f"`{excerpt(text)}` is not a literal. {_EXAMPLE}")
    return str(canonical(term))


def canonical(term: Term) -> Term:
    """A term in which equal numbers are written alike.

    >>> print(canonical(parse_term("rate(0.50,2.0)")))
    rate(0.5,2)
    """

    def shortest(part: Term) -> Term:
        if not isinstance(part, Decimal):
            return part
        number = number_of(part)
        return number if isinstance(number, int) else as_decimal(number) or 0

    return replaced(term, shortest)


def literals(texts: str | Iterable[str]) -> frozenset[Literal]:
    """Check several literals. A lone string is one literal, not a sequence of letters."""
    if isinstance(texts, str) or not isinstance(texts, Iterable) or hasattr(texts, "goals"):
        texts = [texts]  # type: ignore[list-item]
    elif hasattr(texts, "items"):
        raise NegologError(
            "literals come in a list, not a mapping, whose values would be ignored. Write "
            '`["approved"]` for true, and `["-approved"]` for false.'
        )
    return frozenset(map(literal, texts))


def parse_literal(member: Literal, at: int = 0) -> Function:
    """The syntax tree of a literal that is already spelt canonically."""
    if (
        '"' in member
        or member.count("(") > 1
        or "-" in member[1:]
        or "#" in member
        or "." in member
    ):
        tree = TermParser(member, _ANY_DEPTH).operand()
        assert isinstance(tree, Function)
        return tree
    return parse_plain(member, at)


def parse_plain(member: Literal, at: int = 0) -> Function:
    """The syntax tree of a literal that matches `PLAIN`."""
    name, _, inner = member.partition("(")
    parts = inner[:-1].split(",") if inner else ()
    negative = name[0] == "-"
    return Function(intern(name[negative:]), tuple(map(_constant, parts)), negative, at, member)


@lru_cache(maxsize=2**14)
def _constant(text: str) -> Term:
    """A node shared by all uses of a constant in plain literals, so it has no offset of its own."""
    return int(text) if text[0].isdigit() else Function(text, (), False, 0, text)


def unquoted(term: Term) -> str:
    """A term for people: a string without its quotes, and anything else as it is spelt."""
    return term if isinstance(term, str) else spell(term)


def symbol(text: str) -> Term:
    """A name or value as rules write it: bare if it is a constant or an integer, else a string.

    >>> print(*(spell(symbol(text)) for text in ["red", "60", "60 Gb", "Dell", "007"]))
    red 60 "60 Gb" "Dell" "007"
    """
    if re.fullmatch(NAME, text) and text != "not" and not text.startswith(RESERVED):
        return Function(text)
    integer = re.fullmatch(r"0|-?[1-9][0-9]{0,9}", text) and abs(int(text)) <= LARGEST_INTEGER
    return int(text) if integer else text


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


def signature(member: Literal | Function) -> Predicate:
    """The name and the number of arguments of a literal, whatever its sign.

    >>> signature('-maker(f(a,b),"x,y")')
    Predicate(name='maker', arity=2)
    """
    tree = parse_literal(member) if isinstance(member, str) else member
    return Predicate(tree.name, len(tree.arguments))


def arguments(member: Literal) -> list[str]:
    """The arguments of a literal, each as it is spelt.

    >>> arguments('maker(f(a,b),"x,y")')
    ['f(a,b)', '"x,y"']
    """
    return list(map(spell, parse_literal(member).arguments))
