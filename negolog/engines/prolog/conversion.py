"""Prolog terms as Python values, and their conversion to and from canonical Prolog text.

An atom is a `str`, an integer an `int`, a rational a `Fraction`, a float a `float` and a list a
`list`. Strings, variables and compound terms have classes here.
"""

import math
import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

from negolog.errors import NegologError, excerpt


@dataclass(frozen=True, slots=True)
class String:
    """A string in double quotes, which is not the atom with the same text."""

    text: str


@dataclass(frozen=True, slots=True)
class Var:
    """A variable. Within one call, equal names are the same variable."""

    name: str


@dataclass(frozen=True, slots=True, init=False)
class Compound:
    """A compound term: `Compound("-", "student")` is `-student`."""

    name: str
    args: tuple[Any, ...]

    def __init__(self, name: str, *args: Any) -> None:
        object.__setattr__(self, "name", name)
        object.__setattr__(self, "args", args)

    def __str__(self) -> str:
        return write(self)


_UNSAFE = re.compile(r"""['"\\\x00-\x1f\x7f\ud800-\udfff]""")
_NOT_FINITE = {"inf": "1.0Inf", "-inf": "-1.0Inf", "nan": "1.5NaN"}
_TOKEN = re.compile(
    r"""(?:'(?>(?:[^'\\]++|\\[x0-7][0-9A-Fa-f]*\\|\\.)*)'|\[\]|[^][(),|'"]++)\(?"""
    r"""|"(?>(?:[^"\\]++|\\[x0-7][0-9A-Fa-f]*\\|\\.)*)"|[][)|]"""
)
_ESCAPE = re.compile(r"\\(?:x([0-9A-Fa-f]+)\\|([0-7]+)\\|(.))")
_CONTROLS = dict(zip("abfnrtve", "\a\b\f\n\r\t\v\x1b", strict=True))


def write(term: Any) -> str:
    r"""A term as text that Prolog reads back as that term, whatever its atoms hold.

    Tuples are written as lists, and booleans as `true` and `false`.

    >>> print(write(Compound("says", "it's", [Fraction(1, 3), String("ok")])))
    'says'('it\x27\s',[1r3,"ok"])
    """
    try:
        return _written(term)
    except RecursionError:
        raise NegologError("a term nests too deeply to be sent to Prolog.") from None


def _written(term: Any) -> str:
    if isinstance(term, str):
        return f"'{_UNSAFE.sub(_escaped, term)}'"
    if isinstance(term, Compound):
        return f"{_written(term.name)}({','.join(map(_written, term.args))})"
    if isinstance(term, list | tuple):
        return f"[{','.join(map(_written, term))}]"
    if isinstance(term, bool):
        return "true" if term else "false"
    if isinstance(term, int):
        return str(Decimal(term))  # str() refuses an int of more than 4,300 digits.
    if isinstance(term, float):
        return f"{term:.17e}" if math.isfinite(term) else _NOT_FINITE[str(term)]
    if isinstance(term, String):
        return f'"{_UNSAFE.sub(_escaped, term.text)}"'
    if isinstance(term, Var):
        return "_V" + term.name.encode().hex()
    if isinstance(term, Fraction):
        return f"{_written(term.numerator)}r{_written(term.denominator)}"
    raise TypeError(f"{type(term).__name__} is not a Prolog term")


def _escaped(match: re.Match[str]) -> str:
    if match[0] >= "\ud800":
        raise NegologError(f"{excerpt(match.string)!a} is not valid Unicode text.")
    return f"\\x{ord(match[0]):x}\\"


def read(text: str) -> Any:
    """Parse a term that Prolog wrote with `quoted(true)` and `ignore_ops(true)`.

    >>> read("f(-(a),['B',2r3])")
    Compound(name='f', args=(Compound(name='-', args=('a',)), ['B', Fraction(2, 3)]))
    """
    members: list[Any] = []
    enclosing: list[tuple[str, list[Any]]] = []
    for token in _TOKEN.findall(text):
        if token[-1] == "(" or token == "[":
            enclosing.append((token, members))
            members = []
        elif token == "|":
            enclosing[-1] = token, enclosing[-1][1]
        elif token == ")" or token == "]":
            opening, outer = enclosing.pop()
            outer.append(_closed(opening, members))
            members = outer
        else:
            members.append(_atomic(token))
    return members[0]


def _closed(opening: str, members: list[Any]) -> Any:
    if opening == "[":
        return members
    if opening == "|":
        partial_list = members.pop()
        for member in reversed(members):
            partial_list = Compound("[|]", member, partial_list)
        return partial_list
    return Compound(_unquoted(opening[:-1]) if opening[0] == "'" else opening[:-1], *members)


def _atomic(token: str) -> Any:
    first = token[0]
    if first == "'":
        return _unquoted(token)
    if first == '"':
        return String(_unquoted(token))
    if "}" in token and token != "{}":
        raise NegologError("a dict cannot be sent from Prolog to Python. Use a list of pairs.")
    if "0" <= first <= "9" or (first == "-" and "0" <= token[1:2] <= "9"):
        return _number(token)
    if first == "_":
        return Var(token)
    return [] if token == "[]" else token


def _number(token: str) -> int | float | Fraction:
    if token.startswith("0x"):  # The address in a blob, as in <stream>(0x7f3a).
        return int(token, 16)
    if "." in token:
        return float(re.sub(r"1\.\d+(?=Inf|NaN)", "", token))
    numerator, _, denominator = token.partition("r")
    whole = int(Decimal(numerator))
    return Fraction(whole, int(Decimal(denominator))) if denominator else whole


def _unquoted(token: str) -> str:
    return _ESCAPE.sub(_unescaped, token[1:-1])


def _unescaped(match: re.Match[str]) -> str:
    hexadecimal, octal, letter = match.groups()
    if letter:
        return _CONTROLS.get(letter, letter)
    return chr(int(hexadecimal, 16) if hexadecimal else int(octal, 8))
