"""What a page shows of each subject: a protocol, a tournament, a framework or an agent's plans.

A protocol's module defines `pictures(dialogue, agents)` and `view(dialogue, agent)`. `agents` has
only the parties whose specs were given, so that with none a page holds nothing private.
"""

from collections.abc import Mapping
from importlib import import_module
from typing import Protocol, cast

from negolog.agent import Agent
from negolog.dialogue import Dialogue
from negolog.dialogue.registry import is_built_in
from negolog.report.blocks import Block


class Subject(Protocol):
    """A protocol's module."""

    TITLE: str

    def pictures(self, dialogue: Dialogue, agents: Mapping[str, Agent]) -> list[Block]:
        """The pictures that the moves and these agents' specs allow."""

    def view(self, dialogue: Dialogue, agent: Agent) -> list[Block]:
        """What one agent made of the dialogue."""


def subject_of(dialogue: Dialogue) -> Subject:
    """The module for a dialogue's protocol."""
    name = dialogue.protocol if is_built_in(dialogue.rules) else "plain"
    return cast(Subject, import_module(f"{__name__}.{name}"))
