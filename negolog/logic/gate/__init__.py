"""The gate: the one test of whether an agent would sign something, and the facts that it goes
on.
"""

from negolog.logic.gate.facts import Facts, hearing
from negolog.logic.gate.gate import Gate

__all__ = ["Facts", "Gate", "hearing"]
