"""What the protocols need to hold an agent to its `commitments`, which span all its partners."""

import re
from collections.abc import Container, Iterator, Mapping, Set
from dataclasses import replace

from negolog.agent import Agent
from negolog.logic.membership import GOAL, goal_issue
from negolog.logic.utility import Issue, Profile, Terms, read_terms
from negolog.terms import Literal

_DEAL_ON_GOAL = re.compile(rf"\bdeal\s*\([^,]*,\s*(?:{GOAL}\b|[A-Z_])")


def absent(agent: Agent, present: Container[str]) -> Iterator[tuple[str, Mapping[str, Issue]]]:
    """The agent's issues with partners that it has sections for, but who are not here."""
    for partner in agent.spec.partners:
        if partner not in present:
            facing = agent.towards(partner)
            if facing.profile or facing.spec.section("issues"):
                yield partner, facing.terms.issues
            elif facing.spec.section("goal"):
                yield partner, {GOAL: goal_issue(facing.knowledge.declared.goals)}


def goal_terms(agent: Agent) -> Terms:
    """The agent's goals as one issue, with those of its facts that commitments may draw on."""
    goals = goal_issue(agent.knowledge.declared.goals)
    general = tuple(
        rule for rule in agent.spec.section("rules") if not re.search(r"^:-|\bdeal\b", rule.text)
    )
    spec = replace(agent.spec, sections={"pr": agent.spec.section("pr")})
    terms = read_terms(spec, agent.limits, Profile((goals,)))
    return replace(terms, spec=spec.with_section("rules", general))


def is_free(terms: Terms, goals: Set[Literal], heard: frozenset[Literal]) -> bool:
    """Whether terms that commitments bind allow a deal on these goals. They see one at a time."""
    return len(goals) == 1 and terms.allows({GOAL: min(goals)}, heard)


def bound_goals(agent: Agent, partner: str) -> Terms | None:
    """Its goals with one partner, under its commitments; None if these leave goals alone."""
    commitments = agent.spec.section("commitments")
    if not any(_DEAL_ON_GOAL.search(rule.text) for rule in commitments):
        return None
    relevant = [c for c in commitments if _DEAL_ON_GOAL.search(c.text) or "deal" not in c.text]
    others = dict(absent(agent, [partner]))
    return goal_terms(agent.towards(partner)).across(relevant, partner, others)
