"""The text of a spec, cut into statements.

Characters that would crash or mislead an engine are refused here, so the grammar can rely on closed
strings, and on ASCII outside them. A faulty statement is noted and left out, so that one reading
finds all the faults of a file.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any

from negolog.errors import SpecError, excerpt
from negolog.files import plain_lines
from negolog.language.parser import STRING, ParseError
from negolog.limits import Limits
from negolog.spec.statement import Statement

_STRING_OR_COMMENT = re.compile(rf'{STRING}|"[^\n]*|%\*|%[^\n]*')
_IN_COMMENT = re.compile(r"%\*|\*%|%[^\n]*")
_COMMENT_BRACKET = re.compile(r"%\*|\*%")
_STRING = re.compile(STRING)
_FOREIGN = re.compile(r"[^ -~\t\n]")
_STATEMENT = re.compile(r"\s*+((?>(?:[^.]++|\.\.|(?<=\d)\.\d)*)\.(?:\s*+\[[^][]*\])?)")
_UNCLOSED = "\0"
_ASCII_FOR = {
    "←": ":-", "¬": "-", "≥": ">=", "≤": "<=", "≠": "!=", "∧": ",", "\N{LOGICAL OR}": ";",
    "“": '"', "”": '"', "„": '"', "\N{EN DASH}": "-", "—": "-", "\N{MINUS SIGN}": "-",
}  # fmt: skip


class Source:
    """Text with its comments blanked, and a copy, `masked`, with its strings blanked too."""

    def __init__(self, text: str, path: str, limits: Limits) -> None:
        self.path, self.limits = path, limits
        self.text = plain_lines(text.removeprefix("\ufeff"))
        self.problems: list[SpecError] = []
        self.left_out: list[str] = []
        """The text of each statement that could not be read."""
        self._last = (0, 1)
        if len(self.text) > limits.file_megabytes * 2**20:
            problem = f"the text is larger than {limits.file_megabytes:g} MB. "
            raise SpecError(problem + limits.way_out("file_megabytes"), path)
        if (at := self.text.find("\0")) >= 0:
            raise self.error("there is a NUL byte here. Save the file as UTF-8 text.", at)
        self._in_comment = _IN_COMMENT
        pieces = list(self._pieces())
        self.text, self.masked = ("".join(piece[side] for piece in pieces) for side in (0, 1))
        self._is_clean = not _FOREIGN.search(self.masked)

    def line(self, at: int) -> int:
        """The line of an offset. Counting on from the last one asked keeps reading linear."""
        start, line = self._last if at >= self._last[0] else (0, 1)
        self._last = (at, line + self.text.count("\n", start, at))
        return self._last[1]

    def error(self, problem: str, at: int) -> SpecError:
        """An error at an offset."""
        error = SpecError(problem, self.path, self.line(at))
        error.column = at - self.text.rfind("\n", 0, at)
        return error

    def foreign(self, start: int, end: int) -> SpecError | None:
        """The error for the first character between two offsets that a spec may not have."""
        if self._is_clean or not (found := _FOREIGN.search(self.masked, start, end)):
            return None
        import unicodedata

        at = found.start()
        line = self.masked[at : at + 200].partition("\n")[0]
        if line[0] == _UNCLOSED:
            problem = 'this string is not closed on its line, or has an escape other than \\", \\\\'
            problem += " and \\n. Close it with a straight quote, and write a backslash twice."
        elif line[0] in _ASCII_FOR:
            swaps = [f"`{_ASCII_FOR[c]}` for `{c}`" for c in dict.fromkeys(line) if c in _ASCII_FOR]
            problem = f"specs use ASCII symbols. Write {' and '.join(swaps)}."
        elif line[0].isalnum():
            before = re.split(r"\W", self.masked[max(0, at - 30) : at])[-1]
            word = excerpt(before + re.split(r"\W", line)[0])
            problem = f"names are ASCII, and `{word}` is not. As an issue, a value or an argument, "
            problem += f'write it as a string: "{word}". Otherwise choose another name.'
        else:
            name = unicodedata.name(line[0], "a control character").lower()
            problem = f"U+{ord(line[0]):04X} ({name}) may stand only in a string or a comment. "
            problem += "Delete it, or type a plain space."
        return self.error(problem, at)

    def expect_nothing(self, start: int, end: int) -> None:
        """Record an error if there is any text between two offsets, which lie in no section."""
        if stray := self.text[start:end].lstrip():
            problem = (
                f"`{excerpt(stray.splitlines()[0])}` is in no section. Put a line such as "
                "`declare pr:` above it, or start it with `%` if it is a comment."
            )
            self.leave_out(self.error(problem, end - len(stray)), start, end)

    def leave_out(self, error: SpecError, start: int, end: int) -> None:
        """Note a fault in the text between two offsets, which is then not read."""
        self.problems.append(self.foreign(start, end) or error)
        self.left_out.append(self.text[start:end])

    def statements(self, start: int, end: int, parse: Callable[[str], Any]) -> Iterator[Statement]:
        """The statements between two offsets that can be parsed, each with its tree."""
        text, masked, path = self.text, self.masked, self.path
        line, line_start, counted = self.line(start), text.rfind("\n", 0, start), start
        while match := _STATEMENT.match(masked, start, end):
            first, start = match.span(1)
            if breaks := text.count("\n", counted, first):
                line, line_start = line + breaks, text.rfind("\n", counted, first)
            counted = first
            statement = Statement(text[first:start], path, line, first - line_start)
            try:
                if start - first == 1 or (not self._is_clean and self.foreign(first, start)):
                    raise ParseError("this dot ends no statement. Remove it.")
                statement.tree = parse(statement.text)
            except ParseError as error:
                self.leave_out(statement.error(error.problem, error.at), first, start)
            else:
                yield statement
        if rest := text[start:end].lstrip():
            problem = f"`{excerpt(rest)}` has no final dot. End every statement with one."
            self.leave_out(self.error(problem, end - len(rest)), start, end)

    def _pieces(self) -> Iterator[tuple[str, str]]:
        """The text in pieces, each with comments blanked and then with strings blanked too."""
        text, done = self.text, 0
        while match := _STRING_OR_COMMENT.search(text, done):
            yield (text[done : match.start()],) * 2
            done = self._comment_end(match.start()) if match[0] == "%*" else match.end()
            found = text[match.start() : done]
            if found[0] == "%":
                yield (re.sub(r"[^\n]", " ", found),) * 2
            elif _STRING.fullmatch(found):
                yield found, '"' + " " * (len(found) - 2) + '"'
            else:  # An open string takes the rest of its line, and ends its statement.
                yield found + ".", _UNCLOSED.ljust(len(found)) + "."
        yield (text[done:],) * 2

    def _comment_end(self, start: int) -> int:
        """As in clingo, block comments nest, and a `%` within one hides the rest of its line.

        Where that would leave a comment open, as in `%* 50% off *%`, it hides nothing.
        """
        depth = 0
        for bracket in self._in_comment.finditer(self.text, start):
            depth += {"%*": 1, "*%": -1}.get(bracket[0], 0)
            if depth == 0:
                return bracket.end()
        if self._in_comment is _IN_COMMENT:
            self._in_comment = _COMMENT_BRACKET
            return self._comment_end(start)
        raise self.error("the comment opened by `%*` is never closed. End it with `*%`.", start)
