"""Many parties, with majority rule: Zhang et al., *A Model for Multi-party Negotiations*."""

from negolog.protocols.majority.chair import Chair, opposing_rate
from negolog.protocols.majority.convening import IdleChairWarning, convene
from negolog.protocols.majority.outcome import Agreement, MajorityOutcome, Warned
from negolog.protocols.majority.ring import CHAIR
from negolog.protocols.majority.rules import MajorityRules

__all__ = [
    "CHAIR",
    "Agreement",
    "Chair",
    "IdleChairWarning",
    "MajorityOutcome",
    "MajorityRules",
    "Warned",
    "convene",
    "opposing_rate",
]
