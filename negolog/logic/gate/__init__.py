"""The gate, which is the one test of whether an agent would sign, and the facts that it uses."""

from negolog.logic.gate.facts import Facts, hearing
from negolog.logic.gate.gate import Gate

__all__ = ["Facts", "Gate", "hearing"]
