"""An agent that plans: its adopted plan, its problem structure and the conflicts that it sees."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple

from negolog.engines.prolog import OUT, Compound
from negolog.errors import NegologError
from negolog.limits import Limits
from negolog.logic.explanation import Reason
from negolog.offers import Terms
from negolog.plans.library import Library, is_social, read_libraries
from negolog.plans.proposals import ProposalSets
from negolog.plans.structure import Problem, read_problem, scaled
from negolog.plans.syntax import spell
from negolog.spec import Spec, Statement
from negolog.worded import Worded


class Intention(NamedTuple):
    """One template of the adopted plan, `depth` below an aim."""

    depth: int
    header: Any
    statement: Statement
    actions: tuple[str, ...]
    alternatives: tuple[tuple[str, Statement], ...]
    """The headers of the other templates that applied, each with its statement."""


@dataclass(frozen=True)
class Plan(Worded):
    """The And tree that an agent has adopted, from the top down and in order of time."""

    topic: ClassVar[str] = "plans"

    steps: tuple[Intention, ...] = ()

    @property
    def intentions(self) -> tuple[str, ...]:
        """The header of each step."""
        return tuple(spell(step.header) for step in self.steps)


@dataclass(frozen=True)
class Conflict(Worded):
    """A potential conflict of interests. What it says of the others is only believed."""

    topic: ClassVar[str] = "plans"

    own: str
    others: tuple[tuple[str, str], ...]
    """Each other agent's name, with its supposed intention."""
    axiom: Reason


@dataclass(frozen=True, eq=False)
class Planning:
    """What an agent's planning sections lead to."""

    library: Library
    plan: Plan
    problem: Problem
    following: Planning | None = None
    """The planning after the next batch under `restructuring` is added, if there is one."""

    def conflicts(self) -> list[Conflict]:
        """Each way in which the agent's plan and its beliefs about others break an axiom."""
        library = self.library
        if not (library.axioms and any(map(is_social, library.beliefs))):
            return []
        intentions = [step.header for step in self.plan.steps]
        question = library.beliefs, library.axioms, intentions, OUT
        (found,) = library.ask("plan_conflicts", "potential_conflicts", *question)
        return [
            Conflict(
                spell(own),
                tuple((str(pair.args[0]), spell(pair.args[1])) for pair in others),
                Reason.citing(library.statements[place], "axiom"),
            )
            for place, own, others in (conflict.args for conflict in found)
        ]

    def told(self, name: str, intentions: Iterable[Intention]) -> Planning:
        """A copy that believes another agent has these intentions. The adopted plan is kept."""
        facts = [Compound("fact", Compound("intends", name, step.header)) for step in intentions]
        return replace(self, library=self.library.extended(facts))

    def scaled(self, issue: str, factor: float) -> Planning:
        """A copy with every fact on one issue multiplied by a factor. This does not plan again."""
        steps = (s._replace(header=scaled(s.header, issue, factor)) for s in self.plan.steps)
        following = self.following and self.following.scaled(issue, factor)
        problem = self.problem.scaled(issue, factor)
        return Planning(self.library, Plan(tuple(steps)), problem, following)

    def proposals(self, terms: Terms) -> ProposalSets:
        """The agent's proposal sets under some terms."""
        return ProposalSets(self.problem, terms)

    def fitted(self, terms: Terms) -> Terms:
        """A copy of the terms in which an offer may leave out any issue that some plan omits.

        A fact that is no value of an issue is an error, and so are plans that give no proposal.
        """
        aim = self.library.statements[self.library.aims[0].args[0]]
        optional: set[str] = set()
        stage: Planning | None = self
        while stage is not None:
            _check_facts(stage.problem, terms)
            if not stage.problem.agenda:
                raise aim.error("no plan for this aim offers anything. End one in `price(100)`.")
            sets = stage.proposals(terms)
            if next(sets.all(), None) is None:
                raise aim.error("every plan for this aim gives some issue two values. Keep one.")
            optional |= sets.optional() | (terms.issues.keys() - stage.problem.agenda)
            stage = stage.following
        return terms.with_profile(terms.profile, optional)


def _check_facts(problem: Problem, terms: Terms) -> None:
    for node in problem.nodes:
        if node.fact and node.statement:
            try:
                terms.profile.issue(node.fact[0]).checked(node.fact[1])
            except NegologError as error:
                offered = f"a plan offers `{spell(node.header)}`, but {error.problem}"
                raise node.statement.error(offered) from None


def read_planning(spec: Spec, limits: Limits) -> Planning:
    """Plan an agent's aims, now and after each restructuring, so that any fault shows at once."""
    stages = [_expanded(library) for library in read_libraries(spec, limits)]
    planning = stages.pop()
    while stages:
        planning = replace(stages.pop(), following=planning)
    return planning


def _expanded(library: Library) -> Planning:
    if not library.aims:
        return Planning(library, Plan(), Problem(()))
    statements = library.statements
    question = library.beliefs, library.templates, library.aims, OUT, OUT
    shapes, adopted = library.ask("plans", "aims_structure", *question)
    steps = [
        Intention(
            depth,
            header,
            statements[place],
            tuple(map(spell, actions)),
            tuple((spell(other.args[1]), statements[other.args[0]]) for other in others),
        )
        for depth, place, header, actions, others in (step.args for step in adopted)
    ]
    return Planning(library, Plan(tuple(steps)), read_problem(shapes, statements))
