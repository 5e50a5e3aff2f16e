"""The file formats, which are told apart by how the text opens."""

import re

from negolog.errors import SpecError
from negolog.limits import Limits
from negolog.logic.argumentation.formats.iccma import read_iccma
from negolog.logic.argumentation.system import System

_COMMENTS = r"(?>(?:\s*+(?:#|%(?!\*)).*)*)\s*+"

# `re` compiles these as they are needed, which for the competition's files is only the first.
_HEADER = rf"(?i){_COMMENTS}p[ \t]+a"
_GRAPH = r"""(?m)(?=\s*+[^\s#%/:])(?>(?:[^\n#(){}<=]*\n)+)[ \t]*#[ \t]*$"""
"""Lines of names, and then a line that is only `#`."""
_NUMBERED = rf"(?i){_COMMENTS}(?:[pacr][ \t]+\w|\d+[ \t]+\d)"
"""A line of the competition's formats, so the header is wrong or missing."""
_TWEETY = r"""(?m)(?>(?:\s*+(?:%\*(?s:.*?)\*%|%.*|\w+[ \t]*$))*)\s*+(?:\{|not\s|[^\n%/'"]*<-)"""
"""A set, a contrary or a rule, after any comments and lone assumptions."""
_PROLOG = r"(?m)^(?:[^%\n]*?\.)?[ \t]*(?:myAsm|myRule|asm)\s*\("
"""Facts of CaSAPI or flexABle. In those, `%*` opens no block of comment."""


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
    from negolog.logic.argumentation.formats.facts import read_facts

    if re.match(_TWEETY, text):
        return read_facts(text, "tweety", path, limits)
    return read_facts(text, "prolog" if re.search(_PROLOG, text) else "asp", path, limits)
