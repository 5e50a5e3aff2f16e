"""Agents that ask each other for the resources that they need.

After Hussain and Toni, "On the benefits of argumentation for negotiation".
"""

from negolog.protocols.reallocation.outcome import (
    Exchanges,
    Failure,
    FinalPosition,
    Reallocation,
    Transfer,
)
from negolog.protocols.reallocation.rules import SCHEDULES, Message, ReallocationRules
from negolog.protocols.reallocation.running import reallocate

__all__ = [
    "SCHEDULES",
    "Exchanges",
    "Failure",
    "FinalPosition",
    "Message",
    "Reallocation",
    "ReallocationRules",
    "Transfer",
    "reallocate",
]
