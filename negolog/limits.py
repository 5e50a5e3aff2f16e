"""Limits on the size of an input, and on the time and memory that reasoning may take."""

from typing import NamedTuple, Self

from negolog.errors import NegologError, suggestion

LARGEST_INTEGER = 2**31 - 1
"""clingo's integers have 32 bits, and wrap around in silence."""

_DEEPEST_NESTING = 200
"""Deeper terms would overflow the stacks of Python and clingo."""


# Not a dataclass: every command imports this, and `dataclasses` would be a fifth of the run
# time of a quick command.
class _Values(NamedTuple):
    file_megabytes: float = 16
    nesting: float = 50
    grounding_seconds: float = 8
    grounding_megabytes: float = 1500
    solving_seconds: float = 60
    prolog_seconds: float = 30


class Limits(_Values):
    """Limits on size and effort. Reaching one is an error, never the answer "no".

    >>> Limits(grounding_seconds=60).grounding_seconds
    60
    """

    __slots__ = ()

    def __new__(cls, *values: float, **named: float) -> Self:
        for name in named.keys() - cls._fields:
            hint = suggestion(name, cls._fields) or f" The limits are {', '.join(cls._fields)}."
            raise NegologError(f"unknown limit `{name}`.{hint}")
        limits = super().__new__(cls, *values, **named)
        for name, value in limits._asdict().items():
            if not (isinstance(value, int | float) and 0 < value <= 1e9):
                raise NegologError(f"{name} must be above 0 and at most 1e9, not {value!r}")
        if limits.nesting > _DEEPEST_NESTING:
            raise NegologError(f"the limit nesting cannot be raised past {_DEEPEST_NESTING}")
        return limits

    def way_out(self, name: str) -> str:
        """A sentence that says how to raise one limit."""
        larger = 4 * getattr(self, name)
        return f"Raise the limit with --limit {name}={larger:g}, or Limits({name}={larger:g})."


DEFAULT_LIMITS = Limits()
