"""Exit statuses, and messages on standard error. This needs no click, which is slow to import."""

import sys

from negolog.errors import LimitError, NegologError
from negolog.report.wording import printable

BAD_INPUT, LIMIT_REACHED, INTERRUPTED = 2, 3, 130


def fail(error: NegologError) -> int:
    """Print an error on standard error, and return its exit status."""
    warn(str(error))
    return LIMIT_REACHED if isinstance(error, LimitError) else BAD_INPUT


def warn(message: str) -> None:
    """Print a message on standard error."""
    print(printable(message), file=sys.stderr, flush=True)
