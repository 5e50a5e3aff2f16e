"""Reading spec text into agents, their sections and their statements."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from negolog.errors import excerpt, raise_all, suggestion
from negolog.files import PathLike, read_text
from negolog.language.parser import ParseError
from negolog.limits import DEFAULT_LIMITS, Limits
from negolog.spec.grammar import parse
from negolog.spec.model import SECTIONS, Spec
from negolog.spec.source import Source
from negolog.spec.statement import Statement

SECTION_NAMES = [name for names in SECTIONS.values() for name in names]

_HEADER = re.compile(r"declare(?<![\w']declare)\s+(?=\w)([^:.(\n]*+)\s*(:(?!-))?", re.IGNORECASE)
_OTHER_WORDS = {
    **dict.fromkeys(["fact", "facts", "knowledge", "constraints"], "pr"),
    **dict.fromkeys(["abducibles", "options", "choices"], "pa"),
    **dict.fromkeys(["lie", "lies"], "lying"),
    **dict.fromkeys(["assumptions", "questions"], "hypotheses"),
    **dict.fromkeys(["aba", "framework"], "arguments"),
}
"""What people call a section before they know its name."""


def read_specs(path: PathLike, limits: Limits = DEFAULT_LIMITS) -> list[Spec]:
    """The agents of a file, in declared order. A lone agent is named after the file."""
    return split_specs(read_text(path, limits), str(path), Path(path).stem, limits)


def split_specs(text: str, path: str, name: str, limits: Limits = DEFAULT_LIMITS) -> list[Spec]:
    """The agents of some text; `name` is for one that no `declare agent` line names.

    >>> [spec] = split_specs("declare has: r1.\\nr2.", "a.lp", "a")
    >>> [(statement.text, statement.line) for statement in spec.section("has")]
    [('r1.', 1), ('r2.', 2)]
    """
    source = Source(text, path, limits)
    specs = readable_specs(source, name)
    raise_all(source.problems)
    return specs


def readable_specs(source: Source, name: str) -> list[Spec]:
    """The agents of a source. Faulty statements are left out, and noted in `source.problems`."""
    headers = list(_HEADER.finditer(source.masked))
    ends = [header.start() for header in headers] + [len(source.masked)]
    source.expect_nothing(0, ends[0])
    if not headers and not source.problems:
        raise source.error("there is no agent here. Start a section, such as `declare pr:`.", 0)

    agents: dict[str, _Draft] = {}
    draft = None
    for header, end in zip(headers, ends[1:], strict=True):
        try:
            if foreign := source.foreign(*header.span()):
                raise ParseError(foreign.problem)
            section, subject = _header(header)
        except ParseError as error:
            source.problems.append(source.error(error.problem, header.start()))
            source.left_out.append(source.text[header.end() : end])
            continue
        if section == "agent":
            if draft is not None and draft.implicit:
                problem = "this section belongs to no agent. Put `declare agent NAME:` above it."
                source.problems.append(source.error(problem, draft.at))
            elif subject in agents:
                problem = f"agent `{subject}` is declared twice. Rename one."
                source.problems.append(source.error(problem, header.start()))
            source.expect_nothing(header.end(), end)
            draft = agents[subject] = _Draft(header.start(), implicit=False)
            continue
        if draft is None:
            draft = agents[name] = _Draft(header.start(), implicit=True)
        read = partial(parse, section=section, limits=source.limits)
        sections = draft.sections.setdefault(subject, {})
        sections.setdefault(section, []).extend(source.statements(header.end(), end, read))
    return [draft.spec(agent, source) for agent, draft in agents.items()]


def split_statements(
    text: str,
    path: str,
    section: str | Callable[[str], Any],
    limits: Limits = DEFAULT_LIMITS,
    *,
    final_dot_optional: bool = False,
) -> list[Statement]:
    """The statements of text that has no headers, read as those of a section or by a function."""
    source = Source(text, path, limits)
    if final_dot_optional and source.masked.strip()[-1:] not in ".":
        source = Source(source.text.rstrip() + ".", path, limits)
    if header := _HEADER.search(source.masked):
        raise source.error("expected statements only. Remove the `declare` line.", header.start())
    read = partial(parse, section=section, limits=limits) if isinstance(section, str) else section
    statements = list(source.statements(0, len(source.masked), read))
    raise_all(source.problems)
    return statements


def unknown_section(name: str) -> str:
    """The problem with a word that names no section."""
    hint = suggestion(name, [*SECTION_NAMES, "agent"])
    if name in _OTHER_WORDS:
        hint = f" Did you mean `{_OTHER_WORDS[name]}`?"
    way_out = hint or f" The sections are {', '.join(SECTION_NAMES)}."
    return f"unknown section `{excerpt(name)}`.{way_out}"


def _header(header: re.Match[str]) -> tuple[str, str]:
    """The section that a header opens, and the agent or partner that it names, if any."""
    section, *rest = header[1].split()
    section = section.lower()
    if section != "agent" and section not in SECTION_NAMES:
        raise ParseError(unknown_section(section))
    named = rest if section == "agent" else rest[1:]
    well_named = len(named) == 1 and re.fullmatch(r"[\w-]+", named[0])
    if section == "agent" and not (header[2] and well_named):
        raise ParseError("write `declare agent NAME:`, with a one-word name and a colon.")
    if section != "agent" and not (
        header[2] and (not rest or (rest[0].lower() == "for" and well_named))
    ):
        raise ParseError(
            f"write `declare {section}:` or `declare {section} for NAME:`, with the colon."
        )
    return section, "".join(named)


@dataclass
class _Draft:
    """An agent being read. Its sections are by partner, and "" holds the general ones."""

    at: int
    implicit: bool
    sections: dict[str, dict[str, list[Statement]]] = field(default_factory=dict)

    def spec(self, name: str, source: Source) -> Spec:
        partners = {
            partner: {section: tuple(found) for section, found in sections.items()}
            for partner, sections in self.sections.items()
        }
        return Spec(name, source.path, source.line(self.at), partners.pop("", {}), partners)
