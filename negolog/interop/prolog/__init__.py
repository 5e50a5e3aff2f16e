"""Agents for Prolog users: the library's Python half, the shell, and strategies in Prolog."""

from negolog.interop.prolog.strategy import PrologStrategy

__all__ = ["PrologStrategy"]
