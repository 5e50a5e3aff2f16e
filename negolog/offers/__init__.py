"""Issues, utilities and hard rules: what an agent may agree to, and what it is worth."""

from negolog.offers.terms import Terms
from negolog.policy.issues import TOLERANCE, Issue, Offer, Value, tidy
from negolog.policy.profile import Bonus, Profile

__all__ = [
    "TOLERANCE",
    "Bonus",
    "Issue",
    "Offer",
    "Profile",
    "Terms",
    "Value",
    "tidy",
]
