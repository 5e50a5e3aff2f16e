"""Copies of a spec with statements added or removed."""

from collections.abc import Iterable

from negolog.errors import NegologError, excerpt, suggestion
from negolog.language.parser import tokens
from negolog.limits import Limits
from negolog.spec.model import Spec
from negolog.spec.reader import SECTION_NAMES, split_statements, unknown_section
from negolog.spec.statement import Statement

Texts = str | Iterable[str]


def edited(spec: Spec, section: str, add: Texts, remove: Texts, limits: Limits) -> Spec:
    """A copy of a spec with one section changed. Spacing does not matter in what is removed."""
    if section not in SECTION_NAMES:
        raise NegologError(unknown_section(str(section)))
    unwanted = {tokens(s.text): s for s in _statements(remove, section, limits)}
    present = [(tokens(s.text) if unwanted else (), s) for s in spec.section(section)]
    for absent in sorted(unwanted.keys() - {spelling for spelling, _ in present}):
        text = unwanted[absent].text
        nearest = suggestion(text, (statement.text for _, statement in present))
        raise NegologError(f"`{excerpt(text)}` is not under `{section}`.{nearest}")
    kept = [statement for spelling, statement in present if spelling not in unwanted]
    return spec.with_section(section, [*kept, *_statements(add, section, limits)])


def _statements(texts: Texts, section: str, limits: Limits) -> list[Statement]:
    if not isinstance(texts, Iterable):
        raise NegologError(f"expected statements as text, not a {type(texts).__name__}.")
    path = f"<added to {section}>"
    return [
        statement
        for text in ([texts] if isinstance(texts, str) else texts)
        for statement in split_statements(str(text), path, section, limits, final_dot_optional=True)
    ]
