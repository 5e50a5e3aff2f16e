"""The Python side of the Prolog library, of `negolog shell` and of strategies in Prolog."""

from negolog.interop.prolog.strategy import PrologStrategy

__all__ = ["PrologStrategy"]
