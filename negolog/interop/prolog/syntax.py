"""Literals and rules as Prolog terms, and back to clingo's syntax.

`-p` is `-(p)`, a string is a string, and the tuple `(a,b)` is `(a,b)`. A rule is a term if it has
only literals, `not` and comparisons; any other rule is a string in clingo's syntax.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any

from negolog import terms
from negolog.engines.prolog import Compound, String, Var
from negolog.engines.prolog_terms import write
from negolog.errors import NegologError, excerpt
from negolog.limits import Limits
from negolog.spec.reader import mask_strings
from negolog.spec.rules import head_and_body
from negolog.terms import NAME, STRING, Function, Literal

_COMPARISONS = {"=": "=", "\\=": "!=", "<": "<", ">": ">", "=<": "<=", ">=": ">="}
_IN_PROLOG = {clingo: prolog for prolog, clingo in _COMPARISONS.items()}
_VARIABLE = re.compile(rf"{STRING}|(?<![\w'])(_*[A-Z][\w']*|_(?![\w']))")
_STAND_IN = "variable''"
"""A variable is read as this function, so that the reader of ground terms can read a rule."""
_DEEPEST = Limits(nesting=200)
"""The limit on nesting is checked where a literal or a rule is used."""

Naming = Callable[[Var], str]


def literal_term(member: Literal) -> Any:
    """A literal as a Prolog term.

    >>> print(literal_term('-maker(p1,"Acme")'))
    '-'('maker'('p1',"Acme"))
    """
    return member if member.isidentifier() else _prolog(terms.parse_term(member, _DEEPEST))


def literal_text(term: Any) -> Literal:
    """A ground Prolog term as a literal."""
    return terms.literal(_text(term, _refuse_variable), _DEEPEST)


def literal_pattern(term: Any) -> re.Pattern[str]:
    """A pattern that every literal which unifies with the term matches, and few others."""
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
    marked = _VARIABLE.sub(lambda m: f'{_STAND_IN}("{m[1]}",{m.start()})' if m[1] else m[0], text)
    head, body = head_and_body(marked)
    try:
        sides = [_chain(";", list(map(_goal_term, _split(head, ";|"))))] if head else []
        sides += [_chain(",", list(map(_goal_term, _split(body, ","))))] if body else []
    except NegologError:
        return String(text)
    return Compound(":-", *sides) if body else sides[0] if head else String(text)


def rule_key(text: str) -> str:
    """The same text for two statements that differ only in spacing or their variables' names."""
    return re.sub(rf"({STRING}|\bnot\s)|\s+", lambda m: m[1] or "", rule_text(rule_term(text)))


def _prolog(term: terms.Term) -> Any:
    if not isinstance(term, Function):
        return String(term) if isinstance(term, str) else term
    parts = list(map(_prolog, term.arguments))
    value: Any
    if term.name == _STAND_IN and len(parts) == 2:
        name, position = term.arguments
        value = Var(f"_{position}" if name == "_" else str(name))
    elif term.name:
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
        case String(text):
            return terms.spell(text)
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
        'names, whole numbers and "strings". A rule may also be given as a string, in clingo\'s '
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


def _goal_term(text: str) -> Any:
    if negation := re.match(r"not\s+", text):
        return Compound("not", _goal_term(text[negation.end() :]))
    sign = re.search(r"[<>!]=|[<>=:]", mask_strings(text))
    sides = [text[: sign.start()], text[sign.end() :]] if sign else [text]
    parts = [_prolog(terms.parse_term(side, _DEEPEST)) for side in sides]
    return Compound(_IN_PROLOG.get(sign[0], ":"), *parts) if sign else parts[0]


def _split(text: str, separators: str) -> list[str]:
    """The parts of a text between the separators that are in no bracket or string."""
    parts, depth, start = [], 0, 0
    for at, letter in enumerate(mask_strings(text)):
        depth += (letter in "({") - (letter in ")}")
        if letter in separators and not depth:
            parts.append(text[start:at].strip())
            start = at + 1
    return [*parts, text[start:].strip()]


def _chain(operator: str, members: list[Any]) -> Any:
    return reduce(lambda right, left: Compound(operator, left, right), reversed(members))


def _flat(term: Any, operators: tuple[str, ...]) -> list[Any]:
    members = []
    while isinstance(term, Compound) and term.name in operators and len(term.args) == 2:
        members.append(term.args[0])
        term = term.args[1]
    return [*members, term]
