"""The `phrases` section: an author's words for literals, such as `quality(P): "{P} is good".`"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from negolog.language import Function, Literal, Term, Variable, parse_literal, replaced, unquoted
from negolog.language.literals import why_not_ground
from negolog.spec import Statement
from negolog.spec.binding import names
from negolog.spec.forms import Phrase

_SLOT = re.compile(r"\{(_|_*[A-Z][A-Za-z0-9_']*)\}")


@dataclass(frozen=True)
class Phrases:
    """Patterns and their words, by the name of their predicate, in declared order."""

    patterns: Mapping[str, list[Phrase]]

    def of(self, member: Literal) -> str | None:
        """The words of the first pattern that a literal matches."""
        tree = parse_literal(member)
        for pattern, text in self.patterns.get(tree.name, ()):
            values: dict[str, Term] = {}
            if _match(pattern, tree, values):
                return _filled(text, values)
        return None


def read_phrases(statements: Iterable[Statement]) -> Phrases:
    """Read the section."""
    patterns: dict[str, list[Phrase]] = defaultdict(list)
    for statement in statements:
        pattern, text = phrase = statement.tree
        if problem := why_not_ground(
            replaced(pattern, lambda t: 0 if isinstance(t, Variable) else t)
        ):
            raise statement.error(
                f"a phrase is for one literal, which may have variables, but {problem}"
            )
        for slot in set(_SLOT.findall(text)) - names(pattern):
            raise statement.error(
                f"`{{{slot}}}` is not a variable of `{pattern.name}`. Check its name."
            )
        patterns[pattern.name].append(phrase)
    return Phrases(dict(patterns))


def _filled(text: str, values: Mapping[str, Term]) -> str:
    return _SLOT.sub(lambda slot: unquoted(values[slot[1]]), text)


def _match(pattern: Term, value: Term, values: dict[str, Term]) -> bool:
    if isinstance(pattern, Variable):
        return pattern.name == "_" or values.setdefault(pattern.name, value) == value
    if not (isinstance(pattern, Function) and isinstance(value, Function)):
        return pattern == value
    pairs = zip(pattern.arguments, value.arguments, strict=False)
    same = pattern.having(()) == value.having(()) and len(pattern.arguments) == len(value.arguments)
    return same and all(_match(*pair, values) for pair in pairs)
