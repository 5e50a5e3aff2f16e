"""The validation of a conflict. Its moves say all, save what each party really intends."""

from collections.abc import Mapping

from negolog.agent import Agent
from negolog.dialogue import Dialogue
from negolog.report.blocks import Block, Text

TITLE = "Conflict"


def pictures(dialogue: Dialogue, agents: Mapping[str, Agent]) -> list[Block]:
    """None: the sequence diagram is the picture."""
    return []


def view(dialogue: Dialogue, agent: Agent) -> list[Block]:
    """Its plan, and the conflicts that it sees."""
    conflicts = [Text("A potential conflict", str(found)) for found in agent.planning.conflicts()]
    return [Text("Its plan", str(agent.planning.plan)), *conflicts]
