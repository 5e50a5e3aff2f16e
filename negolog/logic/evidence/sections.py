"""An agent's evidence, read from its spec. Reading does not start Prolog."""

from collections.abc import Mapping
from dataclasses import dataclass

from negolog import language
from negolog.errors import excerpt, suggestion
from negolog.language.literals import canonical
from negolog.limits import Limits
from negolog.logic.evidence.doubts import Doubt, predicate
from negolog.logic.evidence.language import Sentence
from negolog.logic.evidence.syntax import read_doubt, read_sentence, read_statement
from negolog.logic.evidence.theory import Theory
from negolog.logic.phrases import Phrases, read_phrases
from negolog.spec import Spec, Statement
from negolog.spec.vocabulary import LISTED_SECTIONS, RULE_SECTIONS, asked, concluded


@dataclass(frozen=True)
class Evidence:
    """What an agent brings to an inquiry."""

    theory: Theory
    """The agent's facts and rules."""
    sources: tuple[Statement, ...]
    """Where each statement of the theory is written."""
    desires: tuple[Sentence, ...]
    expertise: tuple[Sentence, ...] | None
    """What the agent may be asked about; None for anything."""
    doubts: Mapping[str, Doubt]
    """The agent's doubts, by subject."""
    phrases: Phrases

    def doubt_on(self, claim: language.Literal) -> Doubt | None:
        """The doubt on the claim's atom, or else the one on its predicate."""
        return self.doubts.get(language.atom(claim)) or self.doubts.get(predicate(claim))


def read_evidence(spec: Spec, limits: Limits) -> Evidence:
    """Read the sections `evidence`, `desires`, `expertise` and `doubt`."""

    def sentences(section: str) -> tuple[Sentence, ...]:
        return tuple(dict.fromkeys(map(read_sentence, spec.section(section))))

    sources = spec.section("evidence")
    return Evidence(
        Theory(tuple(map(read_statement, sources)), limits=limits),
        sources,
        sentences("desires"),
        sentences("expertise") if "expertise" in spec.sections else None,
        _doubts(spec),
        read_phrases(spec.section("phrases")),
    )


def _doubts(spec: Spec) -> dict[str, Doubt]:
    doubts: dict[str, Doubt] = {}
    for statement in spec.section("doubt"):
        doubt = read_doubt(statement)
        if (first := doubts.setdefault(doubt.subject, doubt)) != doubt:
            raise statement.error(
                f"`{excerpt(doubt.subject)}` is already doubted on line {first.statement.line}, "
                "on other terms. Keep one of the two."
            )
    if doubts and spec.declares("knowledge"):
        _check_subjects(doubts, spec)
    return doubts


def _check_subjects(doubts: Mapping[str, Doubt], spec: Spec) -> None:
    """Refuse a mistyped doubt, which would leave the real claim to be taken on trust."""
    assumed = [language.atom(str(canonical(s.tree))) for s in spec.everywhere("hypotheses")]
    subjects = {*assumed, *map(predicate, assumed)}
    statements = spec.everywhere(*RULE_SECTIONS, *LISTED_SECTIONS, "goal")
    names = {own.name for own in (*concluded(statements), *asked(statements))}
    other_names = names - set(map(language.predicate, assumed))
    for subject, doubt in doubts.items():
        if (
            subject not in subjects
            and (name := doubt.statement.tree.subject.name) not in other_names
        ):
            raise doubt.statement.error(
                f"`{excerpt(subject)}` matches none of the agent's hypotheses, so this doubt "
                "would never apply."
                + (suggestion(subject, subjects) or " Add it under `hypotheses`, or remove it."),
                missing=name,
            )
