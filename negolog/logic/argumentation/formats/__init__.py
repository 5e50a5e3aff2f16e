"""The file formats, which are told apart by how the text opens."""

import re
from typing import TYPE_CHECKING

from negolog.errors import SpecError
from negolog.limits import Limits
from negolog.logic.argumentation.formats.iccma import read_iccma
from negolog.logic.argumentation.system import System

if TYPE_CHECKING:
    from negolog.logic.argumentation.formats.syntax import Dialect

_COMMENTS = r"(?>(?:\s*+(?:#|%(?!\*)).*)*)\s*+"

# `re` compiles these as they are needed, which for the competition's files is only the first.
_HEADER = rf"(?i){_COMMENTS}p[ \t]+a"
_GRAPH = r"""(?m)(?=\s*+[^\s#%/:])(?>(?:[^\n#(){}<=]*\n)+)[ \t]*#[ \t]*$"""
"""Lines of names, and then a line that is only `#`."""
_NUMBERED = rf"(?i){_COMMENTS}(?:[pacr][ \t]+\w|\d+[ \t]+\d)"
"""A line of the competition's formats, so the header is wrong or missing."""
_TWEETY = r"""(?m)(?>(?:\s*+(?:%\*(?s:.*?)\*%|%.*|\w+[ \t]*$))*)\s*+(?:\{|not\s|[^\n%/'"]*<-)"""
"""A set, a contrary or a rule, after any comments and lone assumptions."""
_STATED = r"(?m)^(?:[^%\n]*?\.)?[ \t]*"
_PROLOG = rf"{_STATED}(?:myAsm|myRule|myPref\w*|asm)\s*\("
"""Facts of CaSAPI, ABAplus or flexABle. In those, `%*` opens no block of comment."""
_ENCODED = rf"{_STATED}(?:(?:head|body|att)\s*\([^.]*,|rule\s*\([^.]*\[|arg\s*\()"
"""Facts that stand for a rule or an attack, as a clause would not."""
_SPEC = r"(?im)^(?:[^%\n]*\*%)?[^\S\n]*declare\s+\w[^:.(\n]*:(?!-)"

_NO_CODE = (
    r"""'(?<!\w')(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"|"""
    r"/\*(?s:.*?)(?:\*/|\Z)|%\*(?s:.*?)(?:\*%|\Z)|%.*"
)
"""Quoted text and comments."""
_BARE = r"\s*+[\w?!][^(]*+\Z"
"""Statements with no bracket at all, and so with no `assumption(...)`."""
_CLAUSE = (
    r"[\w)]\s*:-|;|\.\.|\b[A-Z]|(?:\A|\)\s*\.)\s*+(?=-?\w)"
    r"(?!(?:assumption|contrary|prefer|preferred|toBeProved|goal|query|sentence|generation_settings)\b)"
)
"""A rule, a pool, a variable, or a sentence that is stated as a fact."""


def is_spec(text: str) -> bool:
    """Whether a text has sections, and so is in the spec language."""
    return bool(re.search(_SPEC, text))


def read_system(text: str, path: str, limits: Limits) -> System:
    """Read a framework in any of the formats."""
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise SpecError("there is a NUL byte here. Save the file as UTF-8 text.", path, line)
    if re.match(_HEADER, text):
        return read_iccma(text, path, limits)
    if re.match(_GRAPH, text):
        from negolog.logic.argumentation.formats.tgf import read_tgf

        return read_tgf(text, path)
    if re.match(_NUMBERED, text):
        return read_iccma(text, path, limits)
    if is_spec(text):
        return _read_clauses(text, path, limits, has_sections=True)
    if re.match(_TWEETY, text):
        return _read_facts(text, "tweety", path, limits)
    if re.search(_PROLOG, text):
        return _read_facts(text, "prolog", path, limits)
    if not re.search(_ENCODED, code := re.sub(_NO_CODE, " ", text)):
        if re.match(_BARE, code) and "." in code:
            from negolog.logic.argumentation.formats.flexable import read_flexable

            return read_flexable(text, path)
        if re.search(_CLAUSE, code):
            return _read_clauses(text, path, limits, has_sections=False)
    return _read_facts(text, "asp", path, limits)


def _read_facts(text: str, dialect: "Dialect", path: str, limits: Limits) -> System:
    from negolog.logic.argumentation.formats.facts import read_facts

    return read_facts(text, dialect, path, limits)


def _read_clauses(text: str, path: str, limits: Limits, has_sections: bool) -> System:
    from negolog.logic.argumentation.formats.specs import read_bare, read_spec

    return (read_spec if has_sections else read_bare)(text, path, limits)
