"""Issues, utilities and hard rules: what an agent may agree to, and what it is worth."""

from negolog.logic.utility.issues import TOLERANCE, Issue, Offer, Value, tidy
from negolog.logic.utility.profile import Bonus, Profile
from negolog.logic.utility.terms import Terms, read_terms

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
