"""The spec language: one grammar, statements as trees with positions, and the checks on them."""

from negolog.spec.model import SECTIONS, Spec
from negolog.spec.reader import read_specs, split_specs, split_statements
from negolog.spec.statement import Statement

__all__ = ["SECTIONS", "Spec", "Statement", "read_specs", "split_specs", "split_statements"]
