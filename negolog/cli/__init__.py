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
"""The module of each command, which defines it as `<name>_command`."""


def main() -> None:
    """Run the command that the process was given."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if sys.argv[1:2] == ["aba"]:
        from negolog.cli.competition import answer_if_plain

        answer_if_plain(sys.argv[2:])
    from negolog.cli.group import group

    group(prog_name="negolog")


def fail(error: NegologError) -> int:
    """Tell the user of an error, and give the exit status for it."""
    warn(str(error))
    return LIMIT_REACHED if isinstance(error, LimitError) else BAD_INPUT


def warn(message: str) -> None:
    """Tell the user something on standard error."""
    print(printable(message), file=sys.stderr, flush=True)
