"""What a spec file holds once it is read. Each capability takes its own sections from this."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

from negolog.engines.caching import cached_property
from negolog.errors import SpecError
from negolog.hooks import hook
from negolog.spec.rules import RuleSections, read_rules
from negolog.spec.statement import Statement
from negolog.spec.vocabulary import Vocabulary

SECTIONS = {
    "inputs": ("inputs",),
    "knowledge": ("pr", "pa", "lying", "bs", "hypotheses", "goal", "public", "phrases"),
    "resources": ("has", "needs", "fallbacks", "knows"),
    "evidence": ("evidence", "desires", "expertise", "doubt"),
    "framework": ("arguments",),
    "planning": ("beliefs", "aims", "plans", "conflicts", "acquaintances", "restructuring"),
    "terms": ("issues", "tactics"),
    "hard_rules": ("rules", "commitments", "properties", "reasons"),
    "membership": ("group",),
    "words": ("quote",),
}
"""The section names, under the part of an agent that each builds."""

_READING_CONCLUSIONS = ("pr", "pa", "goal", "rules", "commitments", "properties", "issues")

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
    """The sections of other partners, after `towards`."""
    partner: str | None = None
    """The one party that the agent deals with, after `towards`."""

    def section(self, name: str) -> tuple[Statement, ...]:
        """The statements of a section; none if it is not declared."""
        return self.sections.get(name, ())

    def elsewhere(self, *names: str) -> list[Statement]:
        """The statements of some sections that hold only in dealings with other partners."""
        others = (*self.partners.values(), *self.absent.values())
        return [found for sections in others for name in names for found in sections.get(name, ())]

    def everywhere(self, *names: str) -> list[Statement]:
        """The statements of some sections, with those for each partner."""
        return [found for name in names for found in self.section(name)] + self.elsewhere(*names)

    def declares(self, part: str) -> bool:
        """Whether any section of this part of an agent is declared."""
        is_concluded = part == "knowledge" and self._has_conclusions
        return is_concluded or any(name in self.sections for name in SECTIONS[part])

    @property
    def _has_conclusions(self) -> bool:
        """Whether it has arguments or evidence, and also rules or goals for them to reach."""
        has_them = bool(self.section("arguments") or self.section("evidence"))
        return has_them and not self.sections.keys().isdisjoint(_READING_CONCLUSIONS)

    @cached_property
    def rules(self) -> RuleSections:
        """The statements of the rule sections, with each `#const` substituted.

        `pr` goes on with the rules that `arguments` and `evidence` stand for.
        """
        written = read_rules(self.sections)
        if not self._has_conclusions:
            return written
        return written._replace(pr=written.pr + hook("conclusions")(self, written))

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """The predicates and values of its rules."""
        # It gets a twin, since a cycle would keep a large tree until the collector had walked it.
        twin = replace(self)
        vars(twin)["rules"] = self.rules
        return Vocabulary(twin)

    @cached_property
    def memo(self) -> dict[object, Any]:
        """A cache of compiled rules, shared by all agents that differ only in their inputs."""
        return {}

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle only the fields. Cached results are not worth sending to another process."""
        return Spec, tuple(getattr(self, own.name) for own in fields(self))

    def with_section(self, name: str, statements: Iterable[Statement]) -> "Spec":
        """A copy in which one section holds these statements."""
        return replace(self, sections={**self.sections, name: tuple(statements)})

    def without(self, unwanted: Collection[Statement]) -> "Spec":
        """A copy that lacks some statements."""

        def kept(sections: Sections) -> Sections:
            return {n: tuple(s for s in own if s not in unwanted) for n, own in sections.items()}

        partners = {partner: kept(sections) for partner, sections in self.partners.items()}
        return replace(self, sections=kept(self.sections), partners=partners)

    def towards(self, *partners: str) -> "Spec":
        """The spec that holds in a dealing with these partners."""
        merged = dict(self.sections)
        for partner in partners:
            for name, statements in self.partners.get(partner, {}).items():
                merged[name] = merged.get(name, ()) + statements
        absent = {name: own for name, own in self.partners.items() if name not in partners}
        facing = replace(
            self,
            sections=merged,
            partners={},
            absent={**self.absent, **absent},
            partner=partners[0] if len(partners) == 1 else None,
        )
        if self.partners.keys().isdisjoint(partners):  # The same rules need not be compiled again.
            vars(facing).update(memo=self.memo, rules=self.rules)
        return facing

    def committed_to(self, partners: Iterable[str]) -> "Spec":
        """A copy in which the commitments for these partners hold towards everyone.

        A deal with one party must not break what the agent has committed to with another.
        """
        general, own = self.section("commitments"), dict(self.partners)
        for name in filter(own.__contains__, partners):
            general += own[name].get("commitments", ())
            own[name] = {k: found for k, found in own[name].items() if k != "commitments"}
        return replace(self.with_section("commitments", general), partners=own)

    def error(self, problem: str, missing: str | None = None) -> SpecError:
        """An error about the agent as a whole."""
        return Statement("", self.path, self.line).error(problem, missing=missing)
