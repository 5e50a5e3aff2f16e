"""Reports on a protocol from outside the package, which show only the moves and the outcome."""

from collections.abc import Mapping

from negolog.agent import Agent
from negolog.dialogue import Dialogue
from negolog.report.blocks import Block

TITLE = "Dialogue"


def pictures(dialogue: Dialogue, agents: Mapping[str, Agent]) -> list[Block]:
    """No pictures, since the meaning of the moves is unknown."""
    return []


def view(dialogue: Dialogue, agent: Agent) -> list[Block]:
    """No private view, since the meaning of the moves is unknown."""
    return []
