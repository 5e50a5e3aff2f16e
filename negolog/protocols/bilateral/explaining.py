"""How a negotiator answers "why?", in `negotiate` and in a conversation alike."""

from collections.abc import Set

from negolog.agent import Agent
from negolog.language import Literal, parse_literal
from negolog.logic.argumentation.system import System
from negolog.logic.grounds import Grounds, against, grounds


def answer_why(
    agent: Agent, heard: Set[Literal], denial: Literal | None, refused: object
) -> Grounds:
    """The public grounds for what the agent stated or, for None, for refusing an offer."""
    if not agent.spec.section("arguments") or (denial is None and refused is None):
        return Grounds()
    if denial is None:
        parts = (getattr(refused, name, frozenset[Literal]()) for name in ("goals", "assumptions"))
        points = against(agent.spec, *parts)
    else:
        points = [(parse_literal(denial), True)]

    def arguments(facts: Set[Literal]) -> System:
        return agent.arguments(sorted(facts))

    return grounds(points, agent.knowledge.declared, arguments, heard, agent.limits)
