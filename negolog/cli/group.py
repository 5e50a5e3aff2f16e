"""The click group behind `negolog`, which imports each command's module only when needed."""

from importlib import import_module
from typing import Any

import click

from negolog.cli.status import fail
from negolog.errors import NegologError

COMMANDS = {
    "check": "specs",
    "compile": "compiling",
    "beliefs": "specs",
    "classify": "judging",
    "explain": "judging",
    "prove": "proofs",
    "extreme": "proofs",
    "diff": "proofs",
    "simulate": "simulating",
    "tune": "simulating",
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
    "argue": "debate",
    "aba": "aba",
    "shell": "shell",
    "tournament": "tournament",
    "report": "report",
}
"""The module that defines each command, as a function `<name>_command`."""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"negolog.cli.{COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, f"{cmd_name}_command")
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except NegologError as error:
            ctx.exit(fail(error))


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="negolog")
def group() -> None:
    """Negotiating agents whose rules are logic programs.

    The exit status is 0 for any answer, 1 when prove or diff finds a deal or a goal given to shell
    fails, 2 for bad input and 3 when a limit is reached.
    """
