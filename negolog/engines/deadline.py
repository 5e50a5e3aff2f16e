"""The time limit of an answer that takes many steps."""

from negolog.engines.clock import processor_time
from negolog.errors import LimitError
from negolog.limits import Limits


class Deadline:
    """`solving_seconds` of processor time, from now or from the last `renew`."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.renew()

    def renew(self) -> None:
        """Restart the clock, for the next answer."""
        self._end = processor_time() + self.limits.solving_seconds

    def check(self) -> float:
        """The seconds that are left. If there are none, raise `LimitError`."""
        if (left := self._end - processor_time()) <= 0:
            raise LimitError(
                f"the reasoning took over {self.limits.solving_seconds:g} seconds, so the answer "
                "is unknown. " + self.limits.way_out("solving_seconds")
            )
        return left
