"""The ground terms that ASP and Prolog share, with Prolog's lists and quoted atoms."""

import re
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any

from negolog.errors import NegologError, excerpt
from negolog.limits import Limits

if TYPE_CHECKING:
    from lark import Lark

Argument = str | list[str]
"""A term in its one spelling, or a list of such."""

QUOTED = r"""(?<![\w'])'(?>(?:[^'\\\n]|\\.|'')*)'|"(?>(?:[^"\\\n]|\\.)*)\""""
_NAME = r"[^\W\dA-Z_][\w']*"

_GRAMMAR = rf"""
    fact: NAME [terms] "."
    ?term: NAME [terms]                 -> compound
         | NUMBER                       -> number
         | "-" NAME [terms]             -> negative
         | "[" [term ("," term)*] "]"   -> members
    terms: "(" term ("," term)* ")"
    NAME: /{_NAME}|{QUOTED}/
    NUMBER: /-?[0-9]+(\.[0-9]+)?/
    %ignore /\s+/
"""


def fact(text: str, limits: Limits) -> tuple[str, list[Argument]]:
    """The name and the arguments of a fact. An error's line counts from the start of `text`.

    >>> fact("myRule(n( 'acme' ), [a, -b(1)]).", Limits())
    ('myRule', ['n(acme)', ['a', '-b(1)']])
    """
    from lark import UnexpectedInput

    _check_nesting(text, limits)
    try:
        parsed: Any = _parser().parse(text)
    except UnexpectedInput as error:
        at = error.pos_in_stream or 0
        raise NegologError(_diagnosis(text, at), line=text.count("\n", 0, at) + 1) from None
    return parsed[0], parsed[1]


def spelling(text: str, limits: Limits) -> str:
    """The one spelling of a term; text that is no term stays as it is."""
    with suppress(NegologError):
        if len(arguments := fact(f"query({text}).", limits)[1]) == 1:
            return _spelt(arguments[0])
    return text


def compound(name: str, arguments: list[Argument]) -> str:
    """The one spelling of a name with its arguments."""
    return f"{name}({','.join(map(_spelt, arguments))})" if arguments else name


def _diagnosis(text: str, at: int) -> str:
    unquoted = re.sub(QUOTED, "", text)
    if ":-" in unquoted:
        return "this is a clause or a directive, and the file is only read as data. List the facts."
    if variable := re.match(r"[A-Z_]\w*", text[at:]):
        return f"`{excerpt(variable[0])}` is a variable. Start a name with a small letter."
    if not text.endswith("."):
        return f"`{excerpt(text)}` has no final dot. End every fact with one."
    return (
        f"`{excerpt(text[at:], 30)}` is out of place. Write facts such as `contrary(a,p(b)).`, "
        "each with its final dot, and start comments with `%`."
    )


def _check_nesting(text: str, limits: Limits) -> None:
    depth = 0
    for token in re.findall(rf"{QUOTED}|[][()]", text):
        depth += (token in "([") - (token in ")]")
        if depth > limits.nesting:
            problem = f"brackets nest more than {limits.nesting:g} deep. "
            raise NegologError(problem + limits.way_out("nesting"))


def _spelt(term: Argument) -> str:
    return term if isinstance(term, str) else f"[{','.join(term)}]"


def _unquoted(name: str) -> str:
    return name[1:-1] if re.fullmatch(f"'{_NAME}'", name) and name.count("'") == 2 else str(name)


class _Spelling:
    """What each rule of the grammar gives."""

    def fact(self, parts: list[Any]) -> tuple[str, list[Argument]]:
        return _unquoted(parts[0]), parts[1] or []

    def compound(self, parts: list[Any]) -> str:
        return compound(*self.fact(parts))

    def negative(self, parts: list[Any]) -> str:
        return "-" + self.compound(parts)

    def number(self, parts: list[str]) -> str:
        return re.sub(r"^(-?)0+(?=\d)", r"\1", str(parts[0]))

    def members(self, parts: list[Argument | None]) -> list[str]:
        return [_spelt(part) for part in parts if part is not None]

    def terms(self, parts: list[Argument]) -> list[Argument]:
        return parts


@cache
def _parser() -> "Lark":
    from lark import Lark

    return Lark(_GRAMMAR, start="fact", parser="lalr", transformer=_Spelling())
