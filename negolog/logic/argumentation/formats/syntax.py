"""The grammar of the formats whose sentences are ground terms: files of facts, and Tweety's.

Parsing gives each term a canonical spelling, so that sentences can be compared as strings.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING, Any, Literal

from negolog.errors import SpecError, excerpt
from negolog.limits import Limits
from negolog.logic.argumentation.system import BUILT, System

if TYPE_CHECKING:
    from lark import Lark, Token

Dialect = Literal["asp", "prolog", "tweety"]

Spelt = str | list[str]
"""A term in its canonical spelling, or a list of such terms."""

Entry = tuple[str, list[Spelt], int]
"""The name, the arguments and the line of a fact. Tweety's lines become flexABle's facts."""

_NAME = r"[^\W\dA-Z_][\w']*"
_QUOTED = r"""'(?:[^'\\\n]|\\.|'')*'|"(?:[^"\\\n]|\\.)*\""""

_WORD = r"(?:[a-z][A-Za-z0-9_]*|0|[1-9][0-9]*)"
_PLAIN = rf"([a-z]\w*)\(({_WORD})(?:, ?(?:({_WORD})|(\[(?:{_WORD}(?:, ?{_WORD})*)?\])))?\)\."
"""Nearly every fact has this shape, and is read thirty times faster as part of one long token."""

_DECLARING = r":-\s*(dynamic|discontiguous|multifile|style_check)|#show"

_GRAMMAR = rf"""
    facts: (fact | plain | _DECLARATION)*
    fact: NAME [terms] "."
    plain: PLAIN
    PLAIN.2: /(?:{_PLAIN}\s*){{1,1000}}/
    _DECLARATION: /({_DECLARING})\b[^.\n]*(\n[^.(\n]*)*\./

    lines: [_line] (_NEWLINE [_line])*
    _line: assumptions | assumption | rule | contrary
    assumptions: "{{" _sentences? "}}"
    assumption: sentence
    rule: sentence "<-" _sentences?
    contrary: "not" sentence "=" sentence
    _sentences: sentence (("," | ";") sentence)*
    sentence: SYMBOL [terms]
    SYMBOL: /[!-]?\w[\w']*/
    _NEWLINE.2: "\n"

    ?term: NAME [terms]                 -> compound
         | NUMBER                       -> number
         | "-" NAME [terms]             -> negative
         | "[" [term ("," term)*] "]"   -> members
    terms: "(" term ("," term)* ")"
    NAME: /{_NAME}|{_QUOTED}/
    NUMBER: /-?[0-9]+(\.[0-9]+)?/
"""

_IGNORED = {
    "asp": r"\s+|\/\*[\s\S]*?\*\/|%\*[\s\S]*?\*%|%(?!\*).*",
    "prolog": r"\s+|\/\*[\s\S]*?\*\/|%.*",
    "tweety": r"[^\S\n]+|%.*",
}
_FACT_FORMS = (
    "Write facts such as `contrary(a,p(b)).`, each with its final dot, and start comments with `%`."
)
_TWEETY_FORMS = "Write `{a, b}`, `p <- a, q` or `not a = p`, each on its own line and with no dot."


class TermSystem(System):
    """A framework whose sentences are terms. Spacing in a query does not matter."""

    limits: Limits
    dialect: Dialect

    def sentence(self, text: str) -> str:
        if text not in self.sentences:
            with suppress(SpecError):
                source = text if self.dialect == "tweety" else f"asm({text})."
                match list(entries(source, self.dialect, BUILT, self.limits)):
                    case [("asm", [term], _)]:
                        return _spelt(term)
        return text


def entries(text: str, dialect: Dialect, path: str, limits: Limits) -> Iterator[Entry]:
    """The facts that a text states, in order.

    >>> list(entries("myRule(n( 'acme' ), [a, -b(1)]).", "prolog", "", Limits()))
    [('myRule', ['n(acme)', ['a', '-b(1)']], 1)]
    >>> list(entries("{a}\\nnot a = p( 1 )", "tweety", "", Limits()))
    [('asm', ['a'], 1), ('contrary', ['a', 'p(1)'], 2)]
    """
    from lark import UnexpectedInput

    parser: Any = _parser(dialect).parse_interactive(text)
    depth = 0
    try:
        for token in parser.iter_parse():
            depth += (token in ("(", "[")) - (token in (")", "]"))
            if depth > limits.nesting:
                problem = f"brackets nest more than {limits.nesting:g} deep. "
                raise SpecError(problem + limits.way_out("nesting"), path, token.line)
        return chain.from_iterable(filter(None, parser.feed_eof()))
    except UnexpectedInput as error:
        ended = getattr(getattr(error, "token", None), "type", "") == "$END"
        at = len(text.rstrip()) if ended else error.pos_in_stream or 0
        line = text.count("\n", 0, at) + 1
        before, after = text[:at].rpartition("\n")[2], text[at:].partition("\n")[0]
        raise SpecError(_diagnosis(before, after, dialect), path, line) from None


def compound(name: str, arguments: list[Spelt]) -> str:
    """The canonical spelling of a name with its arguments."""
    return f"{name}({','.join(map(_spelt, arguments))})" if arguments else name


def _diagnosis(before: str, after: str, dialect: Dialect) -> str:
    """What is wrong with a line, which the parser could read only as far as `after`."""
    if dialect != "tweety":
        for opening in ("'", '"', "/*", "%*"):
            if after.startswith(opening) and opening[::-1] not in after[len(opening) :]:
                return f"the `{opening}` here is never closed. Close it with `{opening[::-1]}`."
        if ":-" in after:
            return (
                "this is a clause or directive, and the file is only read as data. List facts, or "
                "write only clauses, under `declare arguments:`."
            )
        if not after:
            return f"`{excerpt(before[-60:])}` has no final dot. End every fact with one."
    if (variable := re.match(r"[A-Z_]\w*", after)) and not before.rstrip().endswith(")"):
        return f"`{excerpt(variable[0])}` is a variable. Start a name with a small letter."
    problem = f"`{excerpt(after, 30)}` is out of place." if after else "this line ends too soon."
    return f"{problem} {_TWEETY_FORMS if dialect == 'tweety' else _FACT_FORMS}"


def _spelt(term: Spelt) -> str:
    return term if isinstance(term, str) else f"[{','.join(term)}]"


def _unquoted(name: str) -> str:
    plain = name[0] == "'" and name.count("'") == 2 and re.fullmatch(_NAME, name[1:-1])
    return name[1:-1] if plain else str(name)


class _Reading:
    """The Lark transformer, with a method for each grammar rule."""

    def terms(self, parts: list[Any]) -> list[Any]:
        return parts

    facts = lines = terms

    def fact(self, parts: list[Any]) -> list[Entry]:
        return [(_unquoted(parts[0]), parts[1] or [], parts[0].line)]

    def plain(self, parts: list["Token"]) -> Iterator[Entry]:
        line = parts[0].line or 1
        for name, first, second, members, gap in re.findall(rf"{_PLAIN}(\s*)", parts[0]):
            if members:
                yield name, [first, members[1:-1].replace(",", " ").split()], line
            else:
                yield name, [first, second] if second else [first], line
            line += gap.count("\n")

    def assumptions(self, parts: list[tuple[str, int]]) -> list[Entry]:
        return [("asm", [sentence], line) for sentence, line in parts]

    assumption = assumptions

    def rule(self, parts: list[tuple[str, int]]) -> list[Entry]:
        (head, line), *body = parts
        return [("rule", [head, [premise for premise, _ in body if premise != "true"]], line)]

    def contrary(self, parts: list[tuple[str, int]]) -> list[Entry]:
        (assumption, line), (contrary, _) = parts
        return [("contrary", [assumption, contrary], line)]

    def sentence(self, parts: list[Any]) -> tuple[str, int]:
        """A sentence of Tweety's format, with its line."""
        return self.compound(parts), parts[0].line

    def compound(self, parts: list[Any]) -> str:
        return compound(_unquoted(parts[0]), parts[1] or [])

    def negative(self, parts: list[Any]) -> str:
        return "-" + self.compound(parts)

    def number(self, parts: list[str]) -> str:
        return re.sub(r"^(-?)0+(?=\d)", r"\1", str(parts[0]))

    def members(self, parts: list[Spelt | None]) -> list[str]:
        return [_spelt(part) for part in parts if part is not None]


@cache
def _parser(dialect: Dialect) -> "Lark":
    from lark import Lark

    grammar = f"{_GRAMMAR}\n%ignore /{_IGNORED[dialect]}/"
    start = "lines" if dialect == "tweety" else "facts"
    return Lark(grammar, start=start, parser="lalr", transformer=_Reading())
