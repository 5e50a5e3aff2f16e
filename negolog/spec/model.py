"""What a spec file holds once it is split. Each capability reads its own sections from this."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from negolog import terms
from negolog.errors import NegologError, SpecError
from negolog.limits import DEFAULT_LIMITS, Limits

SECTIONS = {
    "knowledge": ("pr", "pa", "lying", "bs", "hypotheses", "goal", "public", "phrases"),
    "resources": ("has", "needs", "fallbacks", "knows"),
    "evidence": ("evidence", "desires", "expertise", "doubt"),
    "planning": ("beliefs", "aims", "plans", "conflicts", "acquaintances", "restructuring"),
    "terms": ("issues", "rules", "tactics"),
    "membership": ("group", "commitments"),
}
"""The section names, under the part of an agent that each builds."""


class Statement(NamedTuple):
    """One statement as written, with its final dot. Comments are blanked; line breaks stay."""

    text: str
    path: str
    line: int
    column: int = 1

    @property
    def content(self) -> str:
        """The text without its final dot."""
        return self.text[:-1].rstrip()

    def error(self, problem: str, at: int = 0) -> SpecError:
        """An error on this statement's line, or on that of the character at offset `at`."""
        return SpecError(problem, self.path, self.line + self.text.count("\n", 0, at))

    def literal(self, limits: Limits = DEFAULT_LIMITS) -> terms.Literal:
        """The statement read as one ground literal."""
        try:
            return terms.literal(self.content, limits)
        except NegologError as error:
            several = "," in self.content or len(self.content.split()) > 1
            raise self.error(error.problem + " End each one with a dot." * several) from None


Sections = Mapping[str, tuple[Statement, ...]]


@dataclass(frozen=True)
class Spec:
    """One agent's statements, by section. A section that is declared but empty is present."""

    name: str
    path: str
    line: int = 1
    sections: Sections = field(default_factory=dict)
    partners: Mapping[str, Sections] = field(default_factory=dict)
    """What `declare SECTION for NAME:` adds when the agent deals with NAME."""
    absent: Mapping[str, Sections] = field(default_factory=dict)
    """The sections of other partners, after `towards`. Only checks of spelling read them."""

    def section(self, name: str) -> tuple[Statement, ...]:
        """The statements of a section; none if it is not declared."""
        return self.sections.get(name, ())

    def declares(self, part: str) -> bool:
        """Whether any section of this part of an agent is declared."""
        return any(name in self.sections for name in SECTIONS[part])

    def with_section(self, name: str, statements: Iterable[Statement]) -> "Spec":
        """A copy in which one section holds these statements."""
        return replace(self, sections={**self.sections, name: tuple(statements)})

    def towards(self, *partners: str) -> "Spec":
        """The spec that holds in a dealing with these partners."""
        merged = dict(self.sections)
        for partner in partners:
            for name, statements in self.partners.get(partner, {}).items():
                merged[name] = merged.get(name, ()) + statements
        absent = {name: own for name, own in self.partners.items() if name not in partners}
        return replace(self, sections=merged, partners={}, absent={**self.absent, **absent})

    def error(self, problem: str) -> SpecError:
        """An error about the agent as a whole."""
        return SpecError(problem, self.path, self.line)
