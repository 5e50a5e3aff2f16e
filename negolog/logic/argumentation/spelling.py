"""The one spelling of a sentence that is given in Python, so that strings can be compared."""

import re
from contextlib import suppress
from functools import lru_cache

from negolog.errors import NegologError, excerpt
from negolog.limits import DEFAULT_LIMITS
from negolog.logic.argumentation.system import BUILT, System

_NAME = r"(?:[a-z][A-Za-z0-9_]*+|0|[1-9][0-9]*+)"
_IS_SPELT = rf"-?{_NAME}\({_NAME}(?:,{_NAME})*\)"


class SpeltSystem(System):
    """A framework whose sentences went through `spelt`, as its queries then do."""

    def sentence(self, text: str) -> str:
        return spelt(text)


def spelt(text: str) -> str:
    """A term with arguments as the file readers spell it. Any other text stays as it is.

    >>> spelt("no( ann, x )"), spelt("It rains (Paris)")
    ('no(ann,x)', 'It rains (Paris)')
    """
    if "(" not in text or re.fullmatch(_IS_SPELT, text):
        return text
    return _parsed(text)


@lru_cache(maxsize=4096)
def _parsed(text: str) -> str:
    """Cached, since a sentence comes again in each rule and query that has it."""
    from negolog.language import Function, is_ground, variables
    from negolog.language.parser import TermParser
    from negolog.logic.argumentation.formats.syntax import entries

    with suppress(NegologError):
        match list(entries(f"asm({text}).", "prolog", BUILT, DEFAULT_LIMITS)):
            case [("asm", [str(term)], _)]:
                return term
    parser = TermParser(text, DEFAULT_LIMITS)
    try:
        tree = parser.term()
    except NegologError:
        return text
    if parser.token or not (isinstance(tree, Function) and tree.name):
        return text
    for variable in variables(tree):
        raise NegologError(
            f"`{excerpt(text)}` has the variable `{excerpt(variable.name)}`. Start a name with a "
            "small letter, or quote it. For variables, write `declare arguments:` in a spec."
        )
    return str(tree) if is_ground(tree) else text
