"""Inconsistent and biased evidence: bilattice values, multi-valued theories, and doubts.

After Lebbink, Witteman and Meyer, "Dialogue Games for Inconsistent and Biased Information".
"""

from negolog.logic.evidence.bilattice import FALSE, INCONSISTENT, TRUE, UNKNOWN, Value
from negolog.logic.evidence.doubts import Doubt
from negolog.logic.evidence.language import EvidenceRule, Sentence
from negolog.logic.evidence.sections import Evidence, read_evidence
from negolog.logic.evidence.theory import Theory

__all__ = [
    "FALSE",
    "INCONSISTENT",
    "TRUE",
    "UNKNOWN",
    "Doubt",
    "Evidence",
    "EvidenceRule",
    "Sentence",
    "Theory",
    "Value",
    "read_evidence",
]
