"""A statement: its text, its place and its tree."""

from dataclasses import dataclass, field, replace
from typing import Any

from negolog.errors import SpecError


@dataclass(slots=True, unsafe_hash=True)
class Statement:
    """One statement as written, with its final dot. Comments are blanked; line breaks stay."""

    text: str
    path: str
    line: int
    column: int = 1
    tree: Any = field(default=None, compare=False, repr=False)
    """The syntax tree, whose type depends on the section: see `syntax.py` and `forms.py`."""

    @property
    def content(self) -> str:
        """The text without its final dot."""
        return self.text[:-1].rstrip()

    def meaning(self, tree: Any) -> "Statement":
        """The same statement with a rewritten tree."""
        return Statement(self.text, self.path, self.line, self.column, tree)

    def error(self, problem: str, at: int = 0, missing: str | None = None) -> SpecError:
        """An error at the character with offset `at`."""
        error = SpecError(problem, self.path, self.line + self.text.count("\n", 0, at))
        line_start = self.text.rfind("\n", 0, at)
        error.column = self.column + at if line_start < 0 else at - line_start
        error.missing = missing
        return error


@dataclass(slots=True, unsafe_hash=True)
class Derived(Statement):
    """One of the rules that a statement of `arguments` or `evidence` is translated into."""

    number: int = 0
    """What tells it from the other rules of the same statement."""

    def meaning(self, tree: Any) -> "Derived":
        return replace(self, tree=tree)
