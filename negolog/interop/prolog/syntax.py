"""Converts literals and rules between clingo's syntax and Prolog terms.

clingo's `-p` is the term `-(p)`, its strings are Prolog strings, and its tuple `(a,b)` is the comma
term `(a,b)`. A rule is a term if it has only literals, `not` and comparisons; any other rule is a
Prolog string in clingo's syntax.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import date
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from typing import Any

from negolog import language
from negolog.engines.prolog import Compound, String, Var
from negolog.engines.prolog.conversion import write
from negolog.errors import NegologError, excerpt
from negolog.language import Function, Literal, Variable
from negolog.language.exact import DATE, as_decimal, given_number, number_of, written
from negolog.language.parser import NAME, TermParser, tokens
from negolog.limits import Limits

_COMPARISONS = {"=": "=", "\\=": "!=", "<": "<", ">": ">", "=<": "<=", ">=": ">="}
_IN_PROLOG = {clingo: prolog for prolog, clingo in _COMPARISONS.items()}
_PARSING_LIMITS = Limits(nesting=200)
"""Generous, since the user's limit on nesting is checked where a literal or rule is used."""

Naming = Callable[[Var], str]


def literal_term(member: Literal) -> Any:
    """A literal as a Prolog term.

    >>> print(literal_term('-maker(p1,"Acme")'))
    '-'('maker'('p1',"Acme"))
    """
    return member if member.isidentifier() else _prolog(language.parse_literal(member))


def amount_term(value: Any) -> Any:
    """An issue's value as a Prolog term.

    A decimal becomes a float if that float prints as the same number, and otherwise a string. A
    date becomes an atom.

    >>> amount_term(Decimal("71.50")), amount_term(date(2026, 12, 31))
    (71.5, '2026-12-31')
    """
    if isinstance(value, Decimal):
        return float(value) if number_of(float(value)) == value else String(f"{value:f}")
    return str(value) if isinstance(value, date) else value


def literal_text(term: Any) -> Literal:
    """A ground Prolog term as a literal."""
    return language.literal(_text(term, _refuse_variable), _PARSING_LIMITS)


def literal_pattern(term: Any) -> re.Pattern[str]:
    """A regular expression that matches every literal that unifies with a term, and few others."""
    return re.compile(".*".join(map(re.escape, _text(term, lambda _: "\0").split("\0"))))


def subterms(term: Any) -> Iterator[Any]:
    """A term and all the terms within it."""
    yield term
    if isinstance(term, Compound | list):
        for part in term if isinstance(term, list) else term.args:
            yield from subterms(part)


def is_ground(term: Any) -> bool:
    """Whether a term has no variables."""
    return not any(isinstance(part, Var) for part in subterms(term))


def rule_text(rule: Any) -> str:
    """A rule in clingo's syntax. Rules that differ only in their variables' names are spelt alike.

    >>> rule_text(Compound(":-", Compound("p", Var("_1")), Compound("q", Var("_1"), Var("_2"))))
    'p(V1) :- q(V1,_).'
    """
    uses = Counter(part for part in subterms(rule) if isinstance(part, Var))
    names = {var: f"V{n}" if uses[var] > 1 else "_" for n, var in enumerate(uses, 1)}

    def joined(goals: Any, operators: tuple[str, ...], joiner: str) -> str:
        return joiner.join(_goal_text(goal, names.__getitem__) for goal in _flat(goals, operators))

    match rule:
        case String(text):
            return text
        case Compound(":-", (body,)):
            return f":- {joined(body, (',',), ', ')}."
        case Compound(":-", (head, body)) if body != "true":
            return f"{joined(head, (';', '|'), '; ')} :- {joined(body, (',',), ', ')}."
        case Compound(":-", (head, _)) | head:
            return f"{joined(head, (';', '|'), '; ')}."


def rule_term(text: str) -> Any:
    """A statement as a Prolog term, or as a string if Prolog has no term for it.

    >>> print(rule_term("a :- not b."), rule_term("{ a }."))
    ':-'('a','not'('b')) String(text='{ a }.')
    """
    parser = TermParser(text, _PARSING_LIMITS)
    try:
        head = [] if parser.token == ":-" else [_goal(parser)]
        while head and parser.skip(";", "|"):
            head.append(_goal(parser))
        body = parser.listed(lambda: _goal(parser)) if parser.skip(":-") else ()
        parser.expect(".")
    except NegologError:
        return String(text)
    sides = [_chain(joiner, list(side)) for joiner, side in ((";", head), (",", body)) if side]
    return Compound(":-", *sides) if body else sides[0]


def rule_key(text: str) -> tuple[str, ...]:
    """A key that is equal for statements that differ only in spacing or variable names."""
    return tokens(rule_text(rule_term(text)))


def _goal(parser: TermParser) -> Any:
    if parser.skip("not"):
        return Compound("not", _goal(parser))
    left = _prolog(parser.term())
    if parser.token not in (*_IN_PROLOG, ":"):
        return left
    return Compound(_IN_PROLOG.get(parser.take(), ":"), left, _prolog(parser.term()))


def _prolog(term: language.Term) -> Any:
    if isinstance(term, int | str):
        return String(term) if isinstance(term, str) else term
    if isinstance(term, Decimal | date):
        return amount_term(term)
    if isinstance(term, Variable):
        return Var(f"_{term.at}" if term.name == "_" else term.name)
    if not isinstance(term, Function):
        raise NegologError(f"Prolog has no term for `{excerpt(str(term))}`.")
    parts = list(map(_prolog, term.arguments))
    value: Any
    if term.name:
        value = Compound(term.name, *parts) if parts else term.name
    elif len(parts) > 1 and len(_flat(parts[-1], (",",))) == 1:
        value = _chain(",", parts)
    else:  # Prolog's comma could not tell this tuple from another.
        value = Compound("", *parts)
    return Compound("-", value) if term.negative else value


def _text(term: Any, name_of: Naming) -> str:
    match term:
        case Var():
            return name_of(term)
        case int():
            return str(term)
        case float() | Fraction() if (number := given_number(term)) is not None and as_decimal(
            number
        ):
            return written(number)
        case str() if re.fullmatch(DATE, term):
            return term
        case String(text):
            return language.spell(text)
        case "#inf" | "#sup":
            return str(term)
        case str() if re.fullmatch(NAME, term):
            return term
        case Compound("-", (inner,)):
            return "-" + _text(inner, name_of)
        case Compound(",", (_, _)):
            return _text(Compound("", *_flat(term, (",",))), name_of)
        case Compound(name, parts) if not name or re.fullmatch(NAME, name):
            inner = ",".join(_text(part, name_of) for part in parts)
            return f"{name}({inner}{',' * (not name and len(parts) == 1)})"
    shown = repr(term) if isinstance(term, float) else write(term)
    raise NegologError(
        f"`{excerpt(shown)}` has no counterpart in ASP, whose terms are made of small-letter "
        'names, numbers and "strings". A rule may also be given as a string, in clingo\'s '
        "syntax."
    )


def _refuse_variable(_: Var) -> str:
    raise NegologError("this literal must be ground, but it has a variable.")


def _goal_text(goal: Any, name_of: Naming) -> str:
    match goal:
        case Compound("not" | "\\+", (inner,)):
            return "not " + _goal_text(inner, name_of)
        case Compound(":", (prefix, inner)):
            return f"{_text(prefix, name_of)}: {_text(inner, name_of)}"
        case Compound(sign, (left, right)) if sign in _COMPARISONS:
            return f"{_text(left, name_of)} {_COMPARISONS[sign]} {_text(right, name_of)}"
        case Compound(",", _):
            raise NegologError("only a body has commas, and `not` takes one literal. Add a rule.")
    return _text(goal, name_of)


def _chain(operator: str, members: list[Any]) -> Any:
    return reduce(lambda right, left: Compound(operator, left, right), reversed(members))


def _flat(term: Any, operators: tuple[str, ...]) -> list[Any]:
    members = []
    while isinstance(term, Compound) and term.name in operators and len(term.args) == 2:
        members.append(term.args[0])
        term = term.args[1]
    return [*members, term]
