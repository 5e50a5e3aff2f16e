"""Questions about every deal that an agent could ever sign.

A solver answers, and the gate confirms.
"""

from negolog.proofs.deep import Flaw, flaws
from negolog.proofs.differences import Difference, diff
from negolog.proofs.questions import Property, extreme, prove
from negolog.proofs.witness import Witness

__all__ = ["Difference", "Flaw", "Property", "Witness", "diff", "extreme", "flaws", "prove"]
