"""Reading an agent's sections into the parts of its negotiation knowledge base."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from negolog.engines.caching import cached_property
from negolog.errors import SpecError, excerpt, raise_all
from negolog.language import (
    Function,
    Literal,
    Predicate,
    atom,
    complement,
    complements,
    is_ground,
    literal,
    parse_literal,
    signature,
    spell,
    subterms,
)
from negolog.logic.explanation import Reason
from negolog.logic.justification import Justification
from negolog.logic.phrases import Phrases, read_phrases
from negolog.spec import Spec, Statement
from negolog.spec.forms import Schema
from negolog.spec.slips import plainly
from negolog.spec.syntax import Rule, uses

Listed = Mapping[Literal, Statement]
"""Literals in declared order, each with the statement that declares it."""


@dataclass(frozen=True)
class Bearing:
    """How one literal bears on a verdict.

    In an acceptance, `status` is "heard", "lie", "bs", or "not known" where a rule needs it absent.
    As an obstacle it is "assumed" (a hypothesis not yet heard), "approval" (one not yet given),
    "known false", "not known", "private" or "incompatible" (true only on other terms). In a
    rejection it is "not a goal", "no rule", "underivable", "unheard" (an answer that is needed and
    cannot be assumed), "heard" or "said". A condition that rules use, but that is no hypothesis, is
    "not believed". What the other party could still say to rule an acceptable proposal out is
    "unless".
    """

    literal: Literal
    status: str
    nearest: Literal | None = None
    """A likely spelling, if the spec never mentions this one."""


@dataclass(frozen=True)
class Declarations:
    """The paper's knowledge base <P, L, B, H, N>, and which literals the agent may disclose."""

    spec: Spec
    firm: list[Statement]
    """The rules under `pr`, and the inputs that they use."""
    optional: Mapping[str, Statement]
    """The rules under `pa`, by name."""
    hypotheses: Listed
    bs: Listed
    lies: Listed
    goals: Listed
    goal_preferences: Mapping[tuple[Literal, Literal], Statement]
    public: frozenset[Literal | Predicate] | None
    """The atoms and predicates under `public`; None without that section."""
    phrases: Phrases
    negotiates: bool
    """Whether the agent has goals or issues. If not, its rules keep plain clingo's meaning."""

    @cached_property
    def answers(self) -> frozenset[Literal]:
        """Each hypothesis and its denial: what the agent takes on the other party's word."""
        return complements(self.hypotheses).union(self.hypotheses)

    @cached_property
    def questions(self) -> frozenset[Predicate]:
        """The predicates that have hypotheses."""
        return frozenset(signature(statement.tree) for statement in self.hypotheses.values())

    def point(
        self,
        member: Literal,
        status: str,
        nearest: Literal | None = None,
        reason: Reason | None = None,
        grounds: Iterable[Justification] = (),
    ) -> Justification:
        """A justification node for a literal, with the author's phrase for it."""
        return Justification(
            member,
            status,
            reason,
            tuple(grounds),
            self.phrases.of(member),
            Bearing(member, status, nearest),
        )

    def is_unlisted(self, claim: Literal) -> bool:
        """Whether a claim is on a predicate that has hypotheses, with arguments that none lists."""
        return "(" in claim and claim not in self.answers and signature(claim) in self.questions

    def as_meant(self, unlisted: frozenset[Literal]) -> frozenset[Literal]:
        """The unlisted claims, plus the answers that differ from one only in quotes or capitals."""
        spelt = {plainly(parse_literal(claim)) for claim in unlisted}
        answers = self.answers if unlisted else ()
        return unlisted.union(m for m in answers if plainly(parse_literal(m)) in spelt)

    def is_disinformation(self, member: Literal) -> bool:
        """Whether a literal is a declared lie or bs."""
        return member in self.lies or member in self.bs

    def is_public(self, member: Literal) -> bool:
        """Whether the agent may state, confirm or deny a literal."""
        if member in self.goals or any(map(self.is_disinformation, (member, complement(member)))):
            return True
        if self.public is None:
            return "(" not in member and atom(member) not in self.spec.vocabulary.inputs
        return atom(member) in self.public or signature(member) in self.public


def read_declarations(spec: Spec, negotiates: bool, inputs: Sequence[Function]) -> Declarations:
    """Read and check everything that needs no solver. The `inputs` are facts beside `pr`."""
    hypotheses, bs, lies, goals = (
        _listed(spec.section(section)) for section in ("hypotheses", "bs", "lying", "goal")
    )
    preferences = {
        (spell(statement.tree.arguments[0]), spell(statement.tree.arguments[1])): goals.pop(member)
        for member, statement in list(goals.items())
        if _is_preference(statement.tree)
    }
    problems = [*_misplaced(spec), *_overlaps(hypotheses, bs, lies)]
    optional = _optional(spec.rules.pa, hypotheses, {**bs, **lies}, problems)
    raise_all(problems)
    return Declarations(
        spec,
        [*spec.rules.pr, *(spec.vocabulary.inputs[i.name].meaning(Rule((i,))) for i in inputs)],
        optional,
        hypotheses,
        bs,
        lies,
        goals,
        preferences,
        read_public(spec),
        read_phrases(spec.section("phrases")),
        negotiates,
    )


def _listed(statements: tuple[Statement, ...]) -> dict[Literal, Statement]:
    listed: dict[Literal, Statement] = {}
    for statement in statements:
        if isinstance(statement.tree, Schema):  # The spec is not an agent's `ground_spec`.
            raise statement.error("this question cannot take variables here. List the instances.")
        member = str(statement.tree)
        listed.setdefault(literal(member) if "." in member else member, statement)
    return listed


def _is_preference(member: object) -> bool:
    return (
        isinstance(member, Function)
        and member.name == "prefer"
        and len(member.arguments) == 2
        and not member.negative
    )


def states_preference(rule: Rule) -> bool:
    """Whether a rule concludes `prefer(a,b)`."""
    if rule.plain:
        return _is_preference(rule.head[0])
    return any(role == "concludes" and _is_preference(found) for found, role in uses(rule))


def _misplaced(spec: Spec) -> Iterator[SpecError]:
    constants = spec.rules.constants
    for section in ("hypotheses", "bs", "lying", "goal"):
        for statement in spec.section(section):
            if section != "goal" and _is_preference(statement.tree):
                yield statement.error(
                    "a preference between abducibles belongs under `pr`. Move it."
                )
            for term in subterms(*statement.tree.arguments) if constants else ():
                if isinstance(term, Function) and not term.arguments and term.name in constants:
                    problem = f"`{term.name}` is a #const, which only rules use. Give its value."
                    yield statement.error(problem, term.at)
    for statement in spec.rules.pr:
        if statement.tree.body and states_preference(statement.tree):
            yield statement.error(
                "a preference cannot have conditions. Write `prefer(a,b).` alone."
            )
    for statement in spec.rules.pa:
        if states_preference(statement.tree):
            yield statement.error(
                f"`{excerpt(statement.text)}` cannot be optional. Move it to `pr`."
            )


def _overlaps(hypotheses: Listed, bs: Listed, lies: Listed) -> Iterator[SpecError]:
    for member, statement in (*bs.items(), *lies.items()):
        if member in bs and member in lies:
            yield lies[member].error(
                f"`{member}` is under both `lying` and `bs`. Keep it under `lying` if the agent "
                "knows that it is false, and under `bs` if not."
            )
        if member in hypotheses or complement(member) in hypotheses:
            yield statement.error(
                f"`{atom(member)}` is both a hypothesis, which is about the other party, and "
                "disinformation, which is about this one. Remove one of the two."
            )


def _optional(
    statements: list[Statement], hypotheses: Listed, told: Listed, problems: list[SpecError]
) -> dict[str, Statement]:
    """The rules under `pa`, by name.

    A rule's name is its label. An unlabelled fact goes by its literal, and any other unlabelled
    rule by its text.
    """
    named: dict[str, Statement] = {}
    for statement in statements:
        rule: Rule = statement.tree
        if (name := rule.label) is None:
            is_literal = rule.fact is not None and is_ground(rule.fact)
            name = str(rule.fact) if is_literal else " ".join(statement.content.split())
            if name in hypotheses:
                continue
        if other := named.get(name) or hypotheses.get(name) or told.get(name):
            problem = f"the name `{excerpt(name)}` is used twice, here and on line {other.line}. "
            problems.append(statement.error(problem + "Give this rule another label."))
        named[name] = statement
    return named


def read_public(spec: Spec) -> frozenset[Literal | Predicate] | None:
    """The atoms and predicates under `public`; None without that section."""
    if "public" not in spec.sections:
        return None
    trees = (statement.tree for statement in spec.section("public"))
    return frozenset(tree if isinstance(tree, Predicate) else atom(str(tree)) for tree in trees)
