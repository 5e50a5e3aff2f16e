"""Inquiry: agents pool inconsistent and biased evidence by asking each other.

After Lebbink, Witteman and Meyer, "Dialogue Games for Inconsistent and Biased Information".
"""

from negolog.protocols.inquiry.derivation import Derivation, Step
from negolog.protocols.inquiry.game import Game, Review, review
from negolog.protocols.inquiry.inquiring import InquiryOutcome, inquire
from negolog.protocols.inquiry.mind import CognitiveState, Manifested
from negolog.protocols.inquiry.rules import InquiryRules, move

__all__ = [
    "CognitiveState",
    "Derivation",
    "Game",
    "InquiryOutcome",
    "InquiryRules",
    "Manifested",
    "Review",
    "Step",
    "inquire",
    "move",
    "review",
]
