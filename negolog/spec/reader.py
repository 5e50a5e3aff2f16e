"""Splitting spec text into agents, sections and statements.

This is also where characters that would crash or mislead an engine are refused, so every section
can rely on closed strings, ASCII outside them, and bounded nesting.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from negolog.errors import SpecError, excerpt, suggestion
from negolog.files import PathLike, plain_lines, read_text
from negolog.limits import DEFAULT_LIMITS, Limits
from negolog.spec.model import SECTIONS, Spec, Statement
from negolog.terms import STRING

SECTION_NAMES = [name for names in SECTIONS.values() for name in names]

_STRING_OR_COMMENT = re.compile(rf'{STRING}|"|%\*|%[^\n]*')
_COMMENT_BRACKET = re.compile(r"%\*|\*%")
_FOREIGN = re.compile(r"[^ -~\t\n]")
_HEADER = re.compile(r"declare(?<![\w']declare)\s+(?=\w)([^:.(\n]*+)\s*(:(?!-))?", re.IGNORECASE)
_STATEMENT = re.compile(r"\s*+((?>(?:[^.]++|\.\.|(?<=\d)\.\d)*)\.)")
_BRACKET = re.compile(r"[()\[\]{}]")
_ASCII_FOR = {
    "←": ":-", "¬": "-", "≥": ">=", "≤": "<=", "≠": "!=", "∧": ",", "\N{LOGICAL OR}": ";",
    "“": '"', "”": '"', "„": '"', "\N{EN DASH}": "-", "—": "-", "\N{MINUS SIGN}": "-",
}  # fmt: skip


def read_specs(path: PathLike, limits: Limits = DEFAULT_LIMITS) -> list[Spec]:
    """The agents of a file, in declared order. A lone agent is named after the file."""
    return split_specs(read_text(path, limits), str(path), Path(path).stem, limits)


def split_specs(text: str, path: str, name: str, limits: Limits = DEFAULT_LIMITS) -> list[Spec]:
    """The agents of some text; `name` is for one that no `declare agent` line names.

    >>> [spec] = split_specs("declare has: r1.\\nr2.", "a.lp", "a")
    >>> [(statement.text, statement.line) for statement in spec.section("has")]
    [('r1.', 1), ('r2.', 2)]
    """
    source = _Source(text, path, limits)
    headers = list(_HEADER.finditer(source.masked))
    ends = [header.start() for header in headers] + [len(source.masked)]
    source.expect_nothing(0, ends[0])
    if not headers:
        raise SpecError("there is no agent here. Start a section, such as `declare pr:`.", path, 1)

    agents: dict[str, _Draft] = {}
    draft = None
    for header, end in zip(headers, ends[1:], strict=True):
        line = source.line(header.start())
        section, subject = _header(header, path, line)
        if section == "agent":
            if draft is not None and draft.implicit:
                problem = "this section belongs to no agent. Put `declare agent NAME:` above it."
                raise SpecError(problem, path, draft.line)
            if subject in agents:
                raise SpecError(f"agent `{subject}` is declared twice. Rename one.", path, line)
            source.expect_nothing(header.end(), end)
            draft = agents[subject] = _Draft(line, implicit=False)
            continue
        if draft is None:
            draft = agents[name] = _Draft(line, implicit=True)
        sections = draft.sections.setdefault(subject, {})
        sections.setdefault(section, []).extend(source.statements(header.end(), end))
    return [draft.spec(agent, path) for agent, draft in agents.items()]


def split_statements(
    text: str, path: str, limits: Limits = DEFAULT_LIMITS, *, final_dot_optional: bool = False
) -> list[Statement]:
    """The statements of text that has no sections."""
    source = _Source(text, path, limits)
    if final_dot_optional and source.text.strip()[-1:] not in ".":
        source = _Source(source.text.rstrip() + ".", path, limits)
    if header := _HEADER.search(source.masked):
        raise source.error("expected statements only. Remove the `declare` line.", header.start())
    return list(source.statements(0, len(source.masked)))


def mask_strings(text: str) -> str:
    """The text with the inside of each string blanked, so that syntax can be searched for."""
    if '"' not in text:
        return text
    return re.sub(STRING, lambda string: '"' + " " * (len(string[0]) - 2) + '"', text)


def _header(header: re.Match[str], path: str, line: int) -> tuple[str, str]:
    """The section that a header opens, and the agent or partner that it names, if any."""
    section, *rest = header[1].split()
    section = section.lower()
    if section != "agent" and section not in SECTION_NAMES:
        nearest = suggestion(section, [*SECTION_NAMES, "agent"])
        way_out = nearest or f" The sections are {', '.join(SECTION_NAMES)}."
        raise SpecError(f"unknown section `{excerpt(section)}`.{way_out}", path, line)
    named = rest if section == "agent" else rest[1:]
    well_named = len(named) == 1 and re.fullmatch(r"[\w-]+", named[0])
    if section == "agent" and not (header[2] and well_named):
        raise SpecError(
            "write `declare agent NAME:`, with a one-word name and a colon.", path, line
        )
    if section != "agent" and not (
        header[2] and (not rest or (rest[0].lower() == "for" and well_named))
    ):
        problem = f"write `declare {section}:` or `declare {section} for NAME:`, with the colon."
        raise SpecError(problem, path, line)
    return section, "".join(named)


class _Draft:
    """An agent being read. Its sections are by partner, and "" holds the general ones."""

    def __init__(self, line: int, implicit: bool) -> None:
        self.line, self.implicit = line, implicit
        self.sections: dict[str, dict[str, list[Statement]]] = {}

    def spec(self, name: str, path: str) -> Spec:
        partners = {
            partner: {section: tuple(found) for section, found in sections.items()}
            for partner, sections in self.sections.items()
        }
        return Spec(name, path, self.line, partners.pop("", {}), partners)


class _Source:
    """Text with its comments blanked, and a copy, `masked`, with its strings blanked too."""

    def __init__(self, text: str, path: str, limits: Limits) -> None:
        self.path, self.limits = path, limits
        self.text = plain_lines(text.removeprefix("\ufeff"))
        self._last = (0, 1)
        if len(self.text) > limits.file_megabytes * 2**20:
            problem = f"the text is larger than {limits.file_megabytes:g} MB. "
            raise SpecError(problem + limits.way_out("file_megabytes"), path)
        if (at := self.text.find("\0")) >= 0:
            raise self.error("there is a NUL byte here. Save the file as UTF-8 text.", at)
        self.text = "".join(self._without_comments())
        self.masked = mask_strings(self.text)
        if foreign := _FOREIGN.search(self.masked):
            raise self._foreign(foreign.start())

    def line(self, at: int) -> int:
        """The line of an offset. Counting on from the last one asked keeps reading linear."""
        start, line = self._last if at >= self._last[0] else (0, 1)
        self._last = (at, line + self.text.count("\n", start, at))
        return self._last[1]

    def error(self, problem: str, at: int) -> SpecError:
        return SpecError(problem, self.path, self.line(at))

    def expect_nothing(self, start: int, end: int) -> None:
        if stray := self.text[start:end].lstrip():
            raise self.error(
                f"`{excerpt(stray.splitlines()[0])}` is in no section. Put a line such as "
                "`declare pr:` above it, or start it with `%` if it is a comment.",
                end - len(stray),
            )

    def statements(self, start: int, end: int) -> Iterator[Statement]:
        text, masked, path, nesting = self.text, self.masked, self.path, self.limits.nesting
        line, line_start, counted = self.line(start), text.rfind("\n", 0, start), start
        while match := _STATEMENT.match(masked, start, end):
            first, start = match.span(1)
            if breaks := text.count("\n", counted, first):
                line, line_start = line + breaks, text.rfind("\n", counted, first)
            counted = first
            if start - first > nesting:
                self._check_nesting(first, start)
            elif start - first == 1:
                raise self.error("this dot ends no statement. Remove it.", first)
            yield Statement(text[first:start], path, line, first - line_start)
        if rest := text[start:end].lstrip():
            problem = f"`{excerpt(rest)}` has no final dot. End every statement with one."
            raise self.error(problem, end - len(rest))

    def _check_nesting(self, start: int, end: int) -> None:
        depth = 0
        for bracket in _BRACKET.finditer(self.masked, start, end):
            depth += 1 if bracket[0] in "([{" else -1
            if depth > self.limits.nesting:
                problem = f"brackets nest more than {self.limits.nesting:g} deep. "
                raise self.error(problem + self.limits.way_out("nesting"), start)

    def _without_comments(self) -> Iterator[str]:
        text, done = self.text, 0
        while match := _STRING_OR_COMMENT.search(text, done):
            yield text[done : match.start()]
            if match[0] == '"':
                raise self.error(
                    'this string is not closed on its line, or has an escape other than \\", \\\\ '
                    "and \\n. Close it with a straight quote, and write a backslash twice.",
                    match.start(),
                )
            done = self._comment_end(match.start()) if match[0] == "%*" else match.end()
            found = text[match.start() : done]
            yield found if found[0] == '"' else re.sub(r"[^\n]", " ", found)
        yield text[done:]

    def _comment_end(self, start: int) -> int:
        depth = 0
        for bracket in _COMMENT_BRACKET.finditer(self.text, start):
            depth += 1 if bracket[0] == "%*" else -1
            if depth == 0:
                return bracket.end()
        raise self.error("the comment opened by `%*` is never closed. End it with `*%`.", start)

    def _foreign(self, at: int) -> SpecError:
        import unicodedata

        line = self.masked[at:].partition("\n")[0]
        if line[0] in _ASCII_FOR:
            swaps = [f"`{_ASCII_FOR[c]}` for `{c}`" for c in dict.fromkeys(line) if c in _ASCII_FOR]
            return self.error(f"specs use ASCII symbols. Write {' and '.join(swaps)}.", at)
        if line[0].isalnum():
            before = re.split(r"\W", self.masked[max(0, at - 30) : at])[-1]
            word = excerpt(before + re.split(r"\W", line)[0])
            problem = f'names are ASCII, and `{word}` is not. Quote it as a string: name("{word}").'
            return self.error(problem, at)
        name = unicodedata.name(line[0], "a control character").lower()
        problem = f"U+{ord(line[0]):04X} ({name}) may stand only in a string or a comment. "
        return self.error(problem + "Delete it, or type a plain space.", at)
