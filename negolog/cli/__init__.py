"""The `negolog` command. Each module here is a thin group of commands, imported on use."""

import io
import sys

from negolog.cli.status import BAD_INPUT, LIMIT_REACHED

__all__ = ["BAD_INPUT", "LIMIT_REACHED", "main"]


def main() -> None:
    """Run the command line in `sys.argv`."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if sys.argv[1:2] == ["aba"]:
        from negolog.cli.competition import answer_if_plain

        answer_if_plain(sys.argv[2:])
    from negolog.cli.group import group

    group(prog_name="negolog")
