"""The one player that makes and answers offers, whether on goals or on terms, and its strategy."""

from negolog.protocols.bilateral.player import WITH_OFFER, Floor, Negotiator, chosen, played
from negolog.protocols.bilateral.seat import Memory, Reply, Seat
from negolog.protocols.bilateral.strategy import (
    ACCEPT,
    REJECT,
    Choice,
    Situation,
    Strategy,
    StrategyFunction,
)

__all__ = [
    "ACCEPT",
    "REJECT",
    "WITH_OFFER",
    "Choice",
    "Floor",
    "Memory",
    "Negotiator",
    "Reply",
    "Seat",
    "Situation",
    "Strategy",
    "StrategyFunction",
    "chosen",
    "played",
]
