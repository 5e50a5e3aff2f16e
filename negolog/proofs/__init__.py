"""Questions about every deal that an agent could ever sign.

A solver answers, and the gate confirms.
"""

from negolog.proofs.deep import Flaw, flaws
from negolog.proofs.questions import Difference, Property, diff, extreme, prove
from negolog.proofs.witness import Witness

__all__ = ["Difference", "Flaw", "Property", "Witness", "diff", "extreme", "flaws", "prove"]
