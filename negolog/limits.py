"""How much an input may cost before negolog gives up on it."""

from dataclasses import dataclass, fields

from negolog.errors import NegologError

LARGEST_INTEGER = 2**31 - 1
"""clingo's integers have 32 bits, and wrap around in silence."""

_DEEPEST_NESTING = 200
"""Deeper terms would overflow the stacks of Python and clingo."""


@dataclass(frozen=True)
class Limits:
    """Limits on size and effort. Reaching one is an error, never the answer "no"."""

    file_megabytes: float = 16
    nesting: float = 50
    grounding_seconds: float = 8
    grounding_megabytes: float = 1500
    solving_seconds: float = 60
    prolog_seconds: float = 30

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if not (isinstance(value, int | float) and 0 < value <= 1e9):
                raise NegologError(
                    f"the limit {field.name} must be above 0 and at most 1e9, not {value!r}"
                )
        if self.nesting > _DEEPEST_NESTING:
            raise NegologError(f"the limit nesting cannot be raised past {_DEEPEST_NESTING}")

    def way_out(self, name: str) -> str:
        """A sentence that says how to raise one limit."""
        larger = 4 * getattr(self, name)
        return f"Raise the limit with --limit {name}={larger:g}, or Limits({name}={larger:g})."


DEFAULT_LIMITS = Limits()
