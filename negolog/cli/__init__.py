"""The `negolog` command. Each module here is a thin group of commands, imported on use."""

import io
import sys
from importlib import import_module
from typing import Any

import click

from negolog.errors import LimitError, NegologError

BAD_INPUT, LIMIT_REACHED = 2, 3

COMMANDS = {
    "check": "specs",
    "compile": "specs",
    "beliefs": "specs",
    "classify": "judging",
    "explain": "judging",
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


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"{__name__}.{COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, f"{cmd_name}_command")
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except NegologError as error:
            from negolog.report.wording import printable

            click.echo(printable(str(error)), err=True)
            ctx.exit(LIMIT_REACHED if isinstance(error, LimitError) else BAD_INPUT)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="negolog")
def main() -> None:
    """Negotiating agents whose rules are logic programs.

    The exit status is 0 for any answer, 2 for bad input and 3 when a limit is reached.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
