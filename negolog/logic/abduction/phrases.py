"""The `phrases` section: an author's words for literals, such as `quality(P): "{P} is good".`"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from negolog.errors import NegologError
from negolog.limits import Limits
from negolog.spec import Statement
from negolog.terms import NAME, STRING, Literal, arguments, parse_term, predicate, spell, unquoted

_VARIABLE = r"_|_*[A-Z][A-Za-z0-9_']*"
_PHRASE = re.compile(rf"(-?)\s*({NAME})\s*(\(.*\))?\s*:\s*({STRING})", re.DOTALL)
_SLOT = re.compile(rf"\{{({_VARIABLE})\}}")


@dataclass(frozen=True)
class Phrases:
    """Patterns and their words, by signed predicate, in declared order."""

    patterns: dict[tuple[str, int], list[tuple[list[str], str]]]

    def of(self, member: Literal) -> str | None:
        """The words of the first pattern that a literal matches."""
        found = arguments(member)
        for pattern, text in self.patterns.get((predicate(member), len(found)), ()):
            if (values := _match(pattern, found)) is not None:
                return _fill(text, values)
        return None


def read_phrases(statements: Iterable[Statement], limits: Limits) -> Phrases:
    """Read the section."""
    patterns: dict[tuple[str, int], list[tuple[list[str], str]]] = {}
    for statement in statements:
        if not (match := _PHRASE.fullmatch(statement.content)):
            raise statement.error('write a phrase as `quality(P): "{P} is of good quality".`')
        sign, name, bracketed, text = match.groups()
        try:
            pattern = [_argument(part.strip(), limits) for part in arguments(bracketed or "")]
        except NegologError as error:
            raise statement.error(error.problem) from None
        for slot in _SLOT.findall(text):
            if slot not in pattern or slot == "_":
                raise statement.error(
                    f"`{{{slot}}}` is not a variable of `{name}`. Check its name."
                )
        patterns.setdefault((sign + name, len(pattern)), []).append((pattern, unquoted(text)))
    return Phrases(patterns)


def _argument(text: str, limits: Limits) -> str:
    return text if re.fullmatch(_VARIABLE, text) else spell(parse_term(text, limits))


def _match(pattern: list[str], found: list[str]) -> dict[str, str] | None:
    values: dict[str, str] = {}
    for wanted, value in zip(pattern, found, strict=True):
        is_variable = re.fullmatch(_VARIABLE, wanted)
        if wanted != "_" and value != (values.setdefault(wanted, value) if is_variable else wanted):
            return None
    return values


def _fill(text: str, values: dict[str, str]) -> str:
    return _SLOT.sub(lambda slot: unquoted(values[slot[1]]), text)
