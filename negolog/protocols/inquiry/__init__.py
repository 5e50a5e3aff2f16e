"""Inquiry: agents pool inconsistent and biased evidence by asking each other.

After Lebbink, Witteman and Meyer, "Dialogue Games for Inconsistent and Biased Information".
"""

from negolog.protocols.inquiry.derivation import Derivation, Inference
from negolog.protocols.inquiry.game import Game, Review, review
from negolog.protocols.inquiry.inquiring import InquiryOutcome, inquire
from negolog.protocols.inquiry.rules import InquiryRules, move
from negolog.protocols.inquiry.theories import CognitiveState, Manifested

__all__ = [
    "CognitiveState",
    "Derivation",
    "Game",
    "Inference",
    "InquiryOutcome",
    "InquiryRules",
    "Manifested",
    "Review",
    "inquire",
    "move",
    "review",
]
