"""Reading an agent's sections into the parts of its negotiation knowledge base."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from negolog.engines.grounding import Source
from negolog.errors import NegologError, excerpt
from negolog.limits import Limits
from negolog.logic.abduction.phrases import Phrases, read_phrases
from negolog.spec import Spec, Statement
from negolog.spec.reader import mask_strings
from negolog.spec.rules import checked_rules, constant_names, has_effect
from negolog.terms import NAME, Literal, arguments, atom, complement, literal, signature

_LABEL = re.compile(rf"({NAME})\s*:(?!-)")
_PREFER = re.compile(r"prefer\s*\(")
_SIGNATURE = re.compile(rf"-?\s*({NAME})\s*/\s*(\d{{1,4}})")

Listed = Mapping[Literal, Statement]
"""Literals in declared order, each with the statement that declares it."""


@dataclass(frozen=True)
class Declarations:
    """The paper's <P, L, B, H, N>, and what the agent may say."""

    spec: Spec
    firm: list[Source]
    """The rules under `pr`."""
    optional: Mapping[str, Source]
    """The rules under `pa`, by name and without their labels."""
    written: Mapping[str, Statement]
    """The same rules as they were written."""
    hypotheses: Listed
    bs: Listed
    lies: Listed
    goals: Listed
    goal_preferences: Mapping[tuple[Literal, Literal], Statement]
    public: frozenset[Literal | tuple[str, int]] | None
    """The atoms and signatures under `public`; None without that section."""
    phrases: Phrases

    def is_disinformation(self, member: Literal) -> bool:
        """Whether a literal is a declared lie or bs."""
        return member in self.lies or member in self.bs

    def is_public(self, member: Literal) -> bool:
        """Whether the agent may state, confirm or deny a literal."""
        if member in self.goals or any(map(self.is_disinformation, (member, complement(member)))):
            return True
        if self.public is None:
            return "(" not in member
        return atom(member) in self.public or signature(member) in self.public


def read_declarations(spec: Spec, limits: Limits) -> Declarations:
    """Read and check everything that needs no solver."""
    constants = constant_names(spec.section("pr"))
    hypotheses, bs, lies, goals = (
        _listed(spec, section, constants, limits)
        for section in ("hypotheses", "bs", "lying", "goal")
    )
    preferences = {
        (pair[0], pair[1]): goals.pop(member)
        for member in list(goals)
        if member.startswith("prefer(") and len(pair := arguments(member)) == 2
    }
    _check_apart(hypotheses, bs, lies)
    for statement in spec.section("pr"):
        if ":" in statement.text:
            _check_firm(statement)
    firm = checked_rules(spec.section("pr"))
    written, bare = _optional(spec, hypotheses, {**bs, **lies}, limits)
    return Declarations(
        spec,
        firm,
        dict(zip(written, checked_rules(bare, constants), strict=True)),
        written,
        hypotheses,
        bs,
        lies,
        goals,
        preferences,
        _public(spec, limits),
        read_phrases(spec.section("phrases"), limits),
    )


def _listed(
    spec: Spec, section: str, constants: Collection[str], limits: Limits
) -> dict[Literal, Statement]:
    listed: dict[Literal, Statement] = {}
    for statement in spec.section(section):
        member = statement.literal(limits)
        for name in re.findall(NAME, mask_strings(member)) if constants else ():
            if name in constants:
                raise statement.error(
                    f"`{name}` is a #const, which only rules use. Give its value."
                )
        if section != "goal" and member.startswith("prefer("):
            raise statement.error("a preference between abducibles belongs under `pr`. Move it.")
        listed.setdefault(member, statement)
    return listed


def _check_apart(hypotheses: Listed, bs: Listed, lies: Listed) -> None:
    for member, statement in (*bs.items(), *lies.items()):
        if member in bs and member in lies:
            raise lies[member].error(
                f"`{member}` is under both `lying` and `bs`. Keep it under `lying` if the agent "
                "knows that it is false, and under `bs` if not."
            )
        if member in hypotheses or complement(member) in hypotheses:
            raise statement.error(
                f"`{atom(member)}` is both a hypothesis, which is about the other party, and "
                "disinformation, which is about this one. Remove one of the two."
            )


def _check_firm(statement: Statement) -> None:
    if label := _LABEL.match(statement.text):
        raise statement.error(
            f"only rules under `pa` have labels. Move this one there, or remove `{label[1]}:`. "
            f"For a conditional literal, write `{label[1]}() : ...`."
        )
    if _PREFER.match(statement.text) and ":" in mask_strings(statement.text):
        raise statement.error("a preference cannot have conditions. Write `prefer(a,b).` alone.")


def _optional(
    spec: Spec, hypotheses: Listed, told: Listed, limits: Limits
) -> tuple[dict[str, Statement], list[Statement]]:
    """The statements under `pa` by name, and each without its label."""
    named: dict[str, Statement] = {}
    bare = []
    for statement in filter(has_effect, spec.section("pa")):
        label = _LABEL.match(statement.text)
        rule = without_label(statement)
        if rule.text.startswith("#const") or _PREFER.match(rule.text):
            raise rule.error(f"`{excerpt(rule.text)}` cannot be optional. Move it to `pr`.")
        if rule.text == "." or not has_effect(rule):
            raise statement.error("this label has no rule after it. Add one, or remove it.")
        name = label[1] if label else _own_name(rule, limits)
        if not label and name in hypotheses:
            continue
        if other := named.get(name) or hypotheses.get(name) or told.get(name):
            raise statement.error(
                f"the name `{excerpt(name)}` is used twice, here and on line {other.line}. "
                "Give this rule another label."
            )
        named[name] = statement
        bare.append(rule)
    return named, bare


def without_label(statement: Statement) -> Statement:
    """A statement under `pa`, from where its rule begins."""
    if not (label := _LABEL.match(statement.text)):
        return statement
    rest = statement.text[label.end() :].lstrip()
    skipped = statement.text.count("\n", 0, len(statement.text) - len(rest))
    return Statement(rest, statement.path, statement.line + skipped)


def _own_name(rule: Statement, limits: Limits) -> str:
    """An unlabelled fact is named by its literal, and any other rule by its text."""
    try:
        return literal(rule.content, limits)
    except NegologError:
        return " ".join(rule.content.split())


def _public(spec: Spec, limits: Limits) -> frozenset[Literal | tuple[str, int]] | None:
    if "public" not in spec.sections:
        return None
    return frozenset(
        (match[1], int(match[2]))
        if (match := _SIGNATURE.fullmatch(statement.content))
        else atom(statement.literal(limits))
        for statement in spec.section("public")
    )
