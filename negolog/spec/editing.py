"""Copies of a spec with statements added or removed."""

import re
from collections.abc import Iterable

from negolog.errors import NegologError, excerpt, suggestion
from negolog.limits import Limits
from negolog.spec.model import Spec, Statement
from negolog.spec.reader import SECTION_NAMES, split_statements
from negolog.terms import STRING

Texts = str | Iterable[str]


def edited(spec: Spec, section: str, add: Texts, remove: Texts, limits: Limits) -> Spec:
    """A copy of a spec with one section changed. Spacing does not matter in what is removed."""
    if section not in SECTION_NAMES:
        raise NegologError(f"unknown section `{section}`.{suggestion(section, SECTION_NAMES)}")
    path = f"<added to {section}>"
    unwanted = {_spelling(statement) for statement in _statements(remove, path, limits)}
    present = [(_spelling(s) if unwanted else "", s) for s in spec.section(section)]
    if absent := sorted(unwanted - {spelling for spelling, _ in present}):
        nearest = suggestion(absent[0], (spelling for spelling, _ in present))
        raise NegologError(f"`{excerpt(absent[0])}` is not under `{section}`.{nearest}")
    kept = [statement for spelling, statement in present if spelling not in unwanted]
    return spec.with_section(section, [*kept, *_statements(add, path, limits)])


def _statements(texts: Texts, path: str, limits: Limits) -> list[Statement]:
    if not isinstance(texts, Iterable):
        raise NegologError(f"expected statements as text, not a {type(texts).__name__}.")
    return [
        statement
        for text in ([texts] if isinstance(texts, str) else texts)
        for statement in split_statements(str(text), path, limits, final_dot_optional=True)
    ]


def _spelling(statement: Statement) -> str:
    """The statement without the spaces that mean nothing."""
    return re.sub(
        rf"({STRING})|(?<=\w)(\s)\s*(?=\w)|\s+",
        lambda match: match[1] or (" " if match[2] else ""),
        statement.text,
    )
