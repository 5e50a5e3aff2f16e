"""Things in valid specs that are seldom what their authors mean."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from negolog.errors import nearest
from negolog.logic.abduction.knowledge import Knowledge
from negolog.logic.utility.conditions import unsupplied
from negolog.spec import Spec, Statement
from negolog.terms import atom, complement, predicate
from negolog.worded import Worded


@dataclass(frozen=True)
class Remark(Worded):
    """A doubtful statement.

    `kind` is "never holds" for a condition that nothing supplies, "optional constraint", and for a
    hypothesis that the partner cannot answer, "unknown to" or "private to". A condition of a hard
    rule that nothing supplies is "only heard".
    """

    topic: ClassVar[str] = "specs"

    path: str
    line: int
    kind: str
    subject: str = ""
    partner: str = ""
    nearest: str | None = None


def remarks(knowledge: Knowledge) -> Iterator[Remark]:
    """The doubtful statements of one agent, lazily."""
    declared, outline = knowledge.declared, knowledge.outline
    listed = (*declared.hypotheses, *map(complement, declared.hypotheses))
    supplied = {*outline.concluding, *map(predicate, (*listed, *declared.bs, *declared.lies))}
    optional = set(declared.written.values())
    reported: set[str] = set()
    for rule, shape in outline.shapes.items():
        if rule in optional and not shape.concludes:
            yield _remark(rule, "optional constraint")
        for name in sorted((shape.needs | shape.unless) - supplied - reported):
            reported.add(name)
            yield _remark(rule, "never holds", name, near=nearest(name, supplied))


def rule_remarks(spec: Spec) -> Iterator[Remark]:
    """The conditions of hard rules and commitments that nothing in the spec supplies."""
    for rule, name, others in unsupplied(spec):
        yield _remark(rule, "only heard", name, near=nearest(name, others))


def pair_remarks(asker: Knowledge, other: Knowledge) -> Iterator[Remark]:
    """The hypotheses of one agent that another keeps private, or seems to spell otherwise."""
    partner = other.declared.spec.name
    strangers = other.unfamiliar(asker.hypotheses)
    asked = set(map(atom, asker.hypotheses))
    for member, statement in asker.declared.hypotheses.items():
        near = strangers.get(member)
        if near and atom(near) not in asked and predicate(atom(near)) != predicate(atom(member)):
            yield _remark(statement, "unknown to", member, partner, near)
        elif member not in strangers and not other.declared.is_public(member):
            yield _remark(statement, "private to", member, partner)


def _remark(
    statement: Statement, kind: str, subject: str = "", partner: str = "", near: str | None = None
) -> Remark:
    return Remark(statement.path, statement.line, kind, subject, partner, near)
