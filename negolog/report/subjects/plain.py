"""A dialogue under a protocol from outside the package. Its page has the moves and the outcome."""

from collections.abc import Mapping

from negolog.agent import Agent
from negolog.dialogue import Dialogue
from negolog.report.blocks import Block

TITLE = "Dialogue"


def pictures(dialogue: Dialogue, agents: Mapping[str, Agent]) -> list[Block]:
    """None."""
    return []


def view(dialogue: Dialogue, agent: Agent) -> list[Block]:
    """Nothing."""
    return []
