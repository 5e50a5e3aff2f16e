"""Inputs: typed facts from the owner's own systems, which the other party can never set."""

from negolog.inputs.inputs import Inputs

__all__ = ["Inputs"]
