"""Deciding whether one name is a typo (a *slip*) for another, or a name of its own.

A slip is reported as an error, so the test is strict: `a1` and `b1`, `plan_a` and `plan_b`, and
`cfo_approved` and `ceo_approved` are all different names.
"""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress

from negolog.errors import NegologError, edits
from negolog.language import (
    Function,
    Term,
    is_amount,
    is_ground,
    parse_term,
    replaced,
    spell,
    symbol,
    unquoted,
)
from negolog.language.exact import DATE

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+|[^\x00-\x7f]+")
AS_THERE = "Use the same quotes and capitals, and the same encoding of accents."
_KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")


def is_slip(written: str, meant: str) -> bool:
    """Whether two names differ in capitals or underscores, or by one slip within a word.

    >>> [is_slip(name, "late_payer") for name in ("late_payr", "latePayer", "late_buyer")]
    [True, True, False]
    """
    if written == meant or abs(len(written) - len(meant)) > 3:
        return False
    first, second = ([word.lower() for word in _WORD.findall(name)] for name in (written, meant))
    if "".join(first) == "".join(second):
        return len("".join(first)) > 2
    if len(first) != len(second):
        return False
    (one, other), *more = (pair for pair in zip(first, second, strict=True) if pair[0] != pair[1])
    if more or not (one + other).isalpha():
        return False
    size = max(len(one), len(other))
    if edits(one, other, 1) > 1:
        return size > 5 and _undoubled(one) == _undoubled(other)
    if len(one) != len(other):
        return size >= 4
    changed = [a + b for a, b in zip(one, other, strict=True) if a != b]
    if len(changed) == 2:
        return size >= 3
    beside = any(changed[0] in row or changed[0][::-1] in row for row in _KEY_ROWS)
    return size >= 5 or (size == 4 and beside)


def without_quotes(term: Term) -> Term:
    """A term with each string unquoted where it can be, and its accents in normal form.

    >>> print(without_quotes(Function("id", ("acme", "7", "Big Co"))))
    id(acme,7,"Big Co")
    """

    def bare(part: Term) -> Term:
        if isinstance(part, str) and re.fullmatch(rf"-?[0-9]{{1,99}}\.[0-9]{{1,99}}|{DATE}", part):
            with suppress(NegologError):
                return parse_term(part)
        return symbol(unicodedata.normalize("NFC", part)) if isinstance(part, str) else part

    return replaced(term, bare)


def plainly(term: Term) -> str:
    """What is left of a value without its quotes and capitals.

    >>> plainly("Acme") == plainly(Function("acme"))
    True
    """
    return spell(without_quotes(term)).replace('"', "").casefold()


def likenesses(name: str) -> set[str]:
    """Index keys for a name. Any typo for the name shares at least one of them."""
    letters = "".join(_WORD.findall(name)).lower()
    return {
        letters,
        _undoubled(letters),
        *(letters[:n] + letters[n + 1 :] for n in range(len(letters))),
    }


def meant_value(value: Term, known: Iterable[Term]) -> Term | None:
    """The known value that this one is another spelling of: by its quotes, capitals or a slip."""
    bare, text = without_quotes(value), unquoted(value)
    for other in known:
        if other != value and is_ground(other):
            words = not any(is_amount(term) or _is_compound(term) for term in (value, other))
            if without_quotes(other) == bare or (words and is_slip(text, unquoted(other))):
                return other
    return None


def _is_compound(term: Term) -> bool:
    return isinstance(term, Function) and bool(term.arguments or term.negative)


def _undoubled(word: str) -> str:
    return re.sub(r"(.)\1+", r"\1", word)
