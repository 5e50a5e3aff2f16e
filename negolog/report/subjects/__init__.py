"""What a report shows of each subject: a protocol, a tournament, a framework, a policy or plans.

A protocol's module defines `pictures(dialogue, agents)` and `view(dialogue, agent)`. `agents` has
only the parties whose specs were given, so a page made without specs holds nothing private.
"""

from collections.abc import Mapping
from importlib import import_module
from typing import Protocol, cast

from negolog.agent import Agent
from negolog.dialogue import Dialogue
from negolog.dialogue.registry import is_built_in
from negolog.report.blocks import Block


class Subject(Protocol):
    """The interface of the module that reports on one protocol."""

    TITLE: str

    def pictures(self, dialogue: Dialogue, agents: Mapping[str, Agent]) -> list[Block]:
        """The pictures that can be drawn from the moves and these agents' specs."""

    def view(self, dialogue: Dialogue, agent: Agent) -> list[Block]:
        """One agent's private view of the dialogue, such as its verdicts or its beliefs."""


def subject_of(dialogue: Dialogue) -> Subject:
    """The module that reports on a dialogue's protocol, or `plain` if it is not built in."""
    name = dialogue.protocol if is_built_in(dialogue.rules) else "plain"
    return cast(Subject, import_module(f"{__name__}.{name}"))
