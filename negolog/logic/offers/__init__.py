"""Issues, utilities and hard rules: what an agent may agree to, and what it is worth."""

from negolog.logic.offers.issues import TOLERANCE, Issue, Offer, Value, tidy
from negolog.logic.offers.profile import Bonus, Profile
from negolog.logic.offers.terms import Terms, read_terms

__all__ = [
    "TOLERANCE",
    "Bonus",
    "Issue",
    "Offer",
    "Profile",
    "Terms",
    "Value",
    "read_terms",
    "tidy",
]
