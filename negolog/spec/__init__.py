"""The spec language: agents, their sections, and statements that know their file and line."""

from negolog.spec.model import SECTIONS, Spec, Statement
from negolog.spec.reader import read_specs, split_specs, split_statements

__all__ = ["SECTIONS", "Spec", "Statement", "read_specs", "split_specs", "split_statements"]
