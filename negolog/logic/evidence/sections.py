"""An agent's evidence, read from its spec. Reading does not start Prolog."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from negolog import terms
from negolog.errors import excerpt, suggestion
from negolog.limits import Limits
from negolog.logic.evidence.doubts import Doubt, predicate
from negolog.logic.evidence.language import Sentence
from negolog.logic.evidence.syntax import read_doubt, read_sentence, read_statement
from negolog.logic.evidence.theory import Theory
from negolog.spec import SECTIONS, Spec, Statement


@dataclass(frozen=True)
class Evidence:
    """What an agent brings to an inquiry."""

    theory: Theory
    """Its facts and rules."""
    sources: tuple[Statement, ...]
    """Where each statement of the theory is written."""
    desires: tuple[Sentence, ...]
    expertise: tuple[Sentence, ...] | None
    """What it may be asked; None for anything."""
    doubts: Mapping[str, Doubt]
    """Its doubts, by subject."""

    def doubt_on(self, claim: terms.Literal) -> Doubt | None:
        """The doubt on the claim's atom, or else the one on its predicate."""
        return self.doubts.get(terms.atom(claim)) or self.doubts.get(predicate(claim))


def read_evidence(spec: Spec, limits: Limits) -> Evidence:
    """Read the sections `evidence`, `desires`, `expertise` and `doubt`."""

    def sentences(section: str) -> tuple[Sentence, ...]:
        return tuple(dict.fromkeys(read_sentence(s, limits) for s in spec.section(section)))

    sources = spec.section("evidence")
    return Evidence(
        Theory(tuple(read_statement(source, limits) for source in sources), limits=limits),
        sources,
        sentences("desires"),
        sentences("expertise") if "expertise" in spec.sections else None,
        _doubts(spec, limits),
    )


def _doubts(spec: Spec, limits: Limits) -> dict[str, Doubt]:
    doubts: dict[str, Doubt] = {}
    for statement in spec.section("doubt"):
        doubt = read_doubt(statement, limits)
        if (first := doubts.setdefault(doubt.subject, doubt)) != doubt:
            raise statement.error(
                f"`{excerpt(doubt.subject)}` is already doubted on line {first.statement.line}, "
                "on other terms. Keep one of the two."
            )
    if doubts and spec.declares("knowledge"):
        _check_subjects(doubts, spec, limits)
    return doubts


def _check_subjects(doubts: Mapping[str, Doubt], spec: Spec, limits: Limits) -> None:
    """Refuse a mistyped doubt, which would leave the real claim to be taken on trust."""

    def statements(*names: str) -> list[Statement]:
        everywhere = (spec.sections, *spec.partners.values(), *spec.absent.values())
        return [s for sections in everywhere for name in names for s in sections.get(name, ())]

    assumed = [terms.atom(statement.literal(limits)) for statement in statements("hypotheses")]
    subjects = {*assumed, *map(predicate, assumed)}
    rules = "\n".join(statement.text for statement in statements(*SECTIONS["knowledge"]))
    other_names = set(re.findall(terms.NAME, rules)) - {_name(atom) for atom in assumed}
    for subject, doubt in doubts.items():
        if subject not in subjects and _name(subject) not in other_names:
            raise doubt.statement.error(
                f"`{excerpt(subject)}` matches none of the agent's hypotheses, so this doubt "
                "would never apply."
                + (suggestion(subject, subjects) or " Add it under `hypotheses`, or remove it.")
            )


def _name(subject: str) -> str:
    return re.split("[(/]", subject)[0]
