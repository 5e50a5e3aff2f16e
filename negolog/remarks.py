"""Lint warnings: things in valid specs that are seldom what their authors mean."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import ClassVar

from negolog.language import RESERVED, Function, Predicate, atom, complement, predicate, signature
from negolog.language.parser import tokens
from negolog.logic.abduction.knowledge import Knowledge
from negolog.policy.reading import named_bounds, objective_names
from negolog.quotes.checks import figures_of
from negolog.spec import Spec, Statement
from negolog.spec.forms import Inference, Input, Valued
from negolog.spec.outline import signed
from negolog.spec.reader import SECTION_NAMES
from negolog.spec.slips import is_slip
from negolog.spec.syntax import Rule
from negolog.spec.vocabulary import DEALS, RULE_SECTIONS, asked
from negolog.worded import Worded


@dataclass(frozen=True)
class Remark(Worded):
    """A doubtful statement.

    `kind` is "never holds" for a condition that nothing supplies, "optional constraint",
    "unreachable" for a goal that nothing concludes, and "no evidence" for a premise that looks like
    a slip. A hypothesis that the partner cannot answer is "unknown to" or "private to" it. A
    condition of a hard rule that nothing supplies is "only heard", and a conclusion that no rule
    asks for is "unread". An input that nothing mentions is an "unread input".
    """

    topic: ClassVar[str] = "specs"

    path: str
    line: int
    column: int
    kind: str
    subject: str = ""
    partner: str = ""
    nearest: str | None = None


def remarks(knowledge: Knowledge) -> Iterator[Remark]:
    """The doubtful statements of one agent, lazily."""
    declared, outline = knowledge.declared, knowledge.outline
    announced = {
        own.name for own in declared.spec.vocabulary.announced | declared.spec.vocabulary.given
    }
    listed = (*declared.hypotheses, *map(complement, declared.hypotheses))
    supplied = {*outline.concluding, *map(predicate, (*listed, *declared.bs, *declared.lies))}
    optional = set(declared.optional.values())
    reported: set[str] = set()
    for rule, shape in outline.shapes.items():
        if rule in optional and not rule.tree.head:
            yield _remark(rule, "optional constraint")
        for name in sorted(shape.asks - supplied - reported):
            reported.add(name)
            if atom(name) not in announced and not name.startswith(RESERVED):
                yield _remark(rule, "never holds", name, near=_meant(name, supplied))
    for goal, statement in declared.goals.items():
        if (name := signed(statement.tree)) not in supplied:
            yield _remark(statement, "unreachable", goal, near=_meant(name, supplied))
        elif goal not in knowledge.literals and not any(
            map(_has_body, outline.concluding.get(name, ()))
        ):
            yield _remark(statement, "unreachable", goal)


def rule_remarks(spec: Spec) -> Iterator[Remark]:
    """Conditions of hard rules that nothing supplies, and conclusions that nothing uses."""
    for own, (rule, _) in asked(spec.everywhere("rules", "commitments")).items():
        if own not in spec.vocabulary.supplied | DEALS:
            yield _remark(rule, "only heard", str(own))
    read = {*asked(spec.everywhere(*RULE_SECTIONS, "properties"))}
    issues = spec.everywhere("issues")
    read |= {Predicate(name, 1) for name in (*named_bounds(issues), *objective_names(issues))}
    read |= {Predicate(name, arity) for name, arity in figures_of(spec).items()}
    for rule in spec.everywhere("rules", "commitments"):
        match rule.tree:
            case Rule((Function() as head,), (_, *_)) if signature(head) not in read:
                yield _remark(rule, "unread", str(signature(head)))


def input_remarks(spec: Spec) -> Iterator[Remark]:
    """The inputs that decide nothing. A table is read if another input is one of its keys."""
    declared = spec.vocabulary.inputs
    sections = (name for name in SECTION_NAMES if name not in ("inputs", "phrases", "reasons"))
    mentioned = {word for found in spec.everywhere(*sections) for word in tokens(found.text)}
    singles = (found.tree for found in declared.values() if isinstance(found.tree, Input))
    mentioned |= {str(single.values[0]) for single in singles if single.kind == "in"}
    for name, statement in declared.items():
        if name not in mentioned:
            yield _remark(statement, "unread input", name)


def evidence_remarks(spec: Spec, others: Iterable[Spec]) -> Iterator[Remark]:
    """Premises that no agent has evidence on, and that look like typos for a known atom."""
    trees = [statement.tree for one in (spec, *others) for statement in one.everywhere("evidence")]
    known = {str((tree if isinstance(tree, Valued) else tree.conclusion).atom) for tree in trees}
    for statement in spec.everywhere("evidence"):
        for premise in statement.tree.premises if isinstance(statement.tree, Inference) else ():
            if (name := str(premise.atom)) not in known and (near := _meant(name, known)):
                yield _remark(statement, "no evidence", name, near=near)


def _meant(name: str, known: Iterable[str]) -> str | None:
    return next(
        (other for other in sorted(known) if atom(other) != atom(name) and is_slip(name, other)),
        None,
    )


def _has_body(rule: Statement) -> bool:
    return bool(rule.tree.body)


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
            yield _remark(statement, "private to", str(signature(member)), partner)


def _remark(
    statement: Statement, kind: str, subject: str = "", partner: str = "", near: str | None = None
) -> Remark:
    return Remark(statement.path, statement.line, statement.column, kind, subject, partner, near)
