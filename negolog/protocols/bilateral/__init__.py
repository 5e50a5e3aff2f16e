"""The player, seat and strategy interface that `negotiate`, `bargain` and `convene` share."""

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
