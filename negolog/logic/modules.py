"""What every compiled module needs: sentences as terms, and the text of the files in `prolog/`.

A user's text is always written as data. What is no term of the language becomes a string in ASP,
and a quoted atom in Prolog.
"""

import re
from collections.abc import Callable, Iterable
from datetime import date
from decimal import Decimal

from negolog.engines.prolog.conversion import String, write
from negolog.errors import NegologError, excerpt
from negolog.files import resource
from negolog.language import Function, Term, is_amount, parse_term, replaced, spell
from negolog.language.exact import is_native
from negolog.language.literals import is_plain

_QUOTED = r"'[^'\\\x00-\x1f]*'"
_PROLOG_TOKEN = rf"{_QUOTED}|[a-z][A-Za-z0-9_]*+|[0-9]++"
_OWN_DIRECTIVE = r"(?ms)^:- (?:module\(.*?\]\)|set_module\([^\n]*|use_module\(\w+\))\.\n"


def asp_term(sentence: str) -> str:
    """A sentence for plain clingo, which has no decimals, dates or large integers.

    >>> print(*map(asp_term, ["-p(a,1)", "dose(0.5)", "It rains"]))
    -p(a,1) dose("0.5") "It rains"
    """

    def native(term: Term) -> Term:
        is_constant = isinstance(term, Function) and term.name == "semantics" and not term.arguments
        return spell(term) if is_constant or (is_amount(term) and not is_native(term)) else term

    if is_plain(sentence) and "semantics" not in sentence:
        return sentence
    term = _parsed(sentence)
    return spell(sentence if term is None else replaced(term, native))


def prolog_term(sentence: str) -> str:
    """A sentence for Prolog.

    >>> print(*map(prolog_term, ['-p(a,"b")', "dose(0.5)", "It rains", "sells('Acme',[a,b])"]))
    -(p(a,"b")) dose(0.5) 'It rains' sells('Acme',[a,b])
    """
    if is_plain(sentence) and sentence[0] != "-":
        return sentence
    if ("'" in sentence or "[" in sentence) and _is_prolog(sentence):
        return sentence
    term = _parsed(sentence)
    return write(sentence) if term is None else _prolog(term)


def terms_for(sentences: Iterable[str], term: Callable[[str], str]) -> Callable[[str], str]:
    """`term` for these sentences, after a check that it tells them all apart."""
    sentence_of: dict[str, str] = {}
    for sentence in sentences:
        if (other := sentence_of.setdefault(term(sentence), sentence)) != sentence:
            both = f"`{excerpt(other)}` and `{excerpt(sentence)}`"
            raise NegologError(f"{both} would be one term in the module. Rename one.")
    return {sentence: text for text, sentence in sentence_of.items()}.__getitem__


def prolog_header(name: str, exports: str, about: str) -> str:
    """The first lines of a compiled module."""
    directives = f":- encoding(utf8).\n:- module({prolog_atom(name)}, [{exports}])."
    return f"{comment(about)}\n{directives}\n"


def prolog_atom(name: str) -> str:
    """An atom, in quotes only if it needs them."""
    return name if re.fullmatch(r"[a-z][A-Za-z0-9_]*", name) else write(name)


def prolog_source(name: str) -> str:
    """A file of `prolog/`, without the directives that make it a module of its own."""
    text = resource("prolog", f"{name}.pl").read_text(encoding="utf-8")
    return re.sub(_OWN_DIRECTIVE, "", text).replace("/** <module> ", "/* ")


def comment(text: str) -> str:
    """Text as comment lines, in either language."""
    return "\n".join(f"% {line}".rstrip() for line in text.splitlines())


def _parsed(sentence: str) -> Term | None:
    try:
        term = parse_term(sentence)
    except NegologError:
        return None
    return term if spell(term) == sentence else None


def _is_prolog(sentence: str) -> bool:
    """Whether a sentence is made of atoms, numbers, compound terms and lists, as in CaSAPI."""
    shape = re.sub(_PROLOG_TOKEN, lambda found: "0" if found[0].isdigit() else "a", sentence)
    while True:
        smaller = re.sub(r"a\([a0](?:,[a0])*\)|\[(?:[a0](?:,[a0])*)?\]", "0", shape)
        if smaller == shape:
            return shape in ("a", "0")
        shape = smaller


def _prolog(term: Term) -> str:
    if isinstance(term, str):
        return write(String(term))
    if isinstance(term, date):
        return write(str(term))
    if not isinstance(term, Function):
        is_inexact = isinstance(term, Decimal) and Decimal(repr(float(term))) != term
        return write(String(spell(term))) if is_inexact else spell(term)
    inner = ",".join(map(_prolog, term.arguments))
    if not term.name:
        text = f"({inner})" if term.arguments[1:] else f"''({inner})"
    else:
        text = prolog_atom(term.name) + (f"({inner})" if inner else "")
    return f"-({text})" if term.negative else text
