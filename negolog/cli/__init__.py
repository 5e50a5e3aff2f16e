"""The `negolog` command. Each module here is a thin group of commands, imported on use."""

import io
import sys

from negolog.errors import LimitError, NegologError
from negolog.report.wording import printable

BAD_INPUT, LIMIT_REACHED = 2, 3

COMMANDS = {
    "check": "specs",
    "compile": "judging",
    "beliefs": "specs",
    "classify": "judging",
    "explain": "judging",
    "prove": "proofs",
    "extreme": "proofs",
    "diff": "proofs",
    "serve": "desk",
    "mcp": "desk",
    "deals": "proposals",
    "negotiate": "proposals",
    "audit": "proposals",
    "reallocate": "reallocation",
    "inquire": "inquiry",
    "review": "inquiry",
    "bargain": "bargaining",
    "frontier": "frontier",
    "convene": "majority",
    "aba": "aba",
    "shell": "shell",
    "tournament": "tournament",
    "report": "report",
}
"""The module that defines each command, as a function `<name>_command`."""


def main() -> None:
    """Run the command line in `sys.argv`."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if sys.argv[1:2] == ["aba"]:
        from negolog.cli.competition import answer_if_plain

        answer_if_plain(sys.argv[2:])
    from negolog.cli.group import group

    group(prog_name="negolog")


def fail(error: NegologError) -> int:
    """Print an error on standard error, and return its exit status."""
    warn(str(error))
    return LIMIT_REACHED if isinstance(error, LimitError) else BAD_INPUT


def warn(message: str) -> None:
    """Print a message on standard error."""
    print(printable(message), file=sys.stderr, flush=True)
