"""Reports on validating a conflict. The moves show everything but each party's real plan."""

from collections.abc import Mapping

from negolog.agent import Agent
from negolog.dialogue import Dialogue
from negolog.report.blocks import Block, Text

TITLE = "Conflict"


def pictures(dialogue: Dialogue, agents: Mapping[str, Agent]) -> list[Block]:
    """No pictures, since the sequence diagram shows all that is public."""
    return []


def view(dialogue: Dialogue, agent: Agent) -> list[Block]:
    """The agent's plan, and the potential conflicts that it sees."""
    conflicts = [Text("A potential conflict", str(found)) for found in agent.planning.conflicts()]
    return [Text("Its plan", str(agent.planning.plan)), *conflicts]
