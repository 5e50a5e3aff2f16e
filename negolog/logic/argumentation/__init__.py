"""Assumption-based argumentation (ABA), with Dung's abstract frameworks as a special case.

After Bondarenko, Dung, Kowalski and Toni, "An abstract, argumentation-theoretic approach to
default reasoning".
"""

from negolog.logic.argumentation.framework import SEMANTICS, Framework, load_framework

__all__ = ["SEMANTICS", "Framework", "load_framework"]
