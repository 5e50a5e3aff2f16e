"""Questions about every deal that an agent could ever sign.

Z3 searches what is left of the agent's rules when the deal is unknown. A deal that answers `prove`,
`extreme` or `diff` is put to the gate, the test that a real offer faces, before it is reported.
"""

from negolog.proofs.deep import Flaw, flaws, holes
from negolog.proofs.differences import Difference, diff
from negolog.proofs.questions import Property, extreme, prove
from negolog.proofs.witness import Witness

__all__ = [
    "Difference",
    "Flaw",
    "Property",
    "Witness",
    "diff",
    "extreme",
    "flaws",
    "holes",
    "prove",
]
