"""Agents that ask each other for the resources that they need.

After Hussain and Toni, "On the benefits of argumentation for negotiation".

`running.reallocate` sets up one player for each agent, and hands them to the dialogue loop with the
public `rules`. A `player` only keeps its inbox and its resources. What it says is decided in
Prolog, which `beliefs` calls: by the first of the *policy's* communication rules whose
preconditions the agent's beliefs support. The policies are `prolog/policy_simple.pl` and
`prolog/policy_reasons.pl`, and have nothing to do with the hard rules in `negolog.policy`.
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
