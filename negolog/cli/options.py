"""Options and output that the commands share."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

import click

from negolog.cli.status import warn as warn
from negolog.jsonable import jsonable
from negolog.limits import Limits
from negolog.report.wording import printable

Command = TypeVar("Command", bound=Callable[..., Any])


def together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    """One decorator that adds several options, in this order."""

    def add(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return add


def _limits(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> Limits:
    settings = (setting.partition("=") for setting in given)
    values = {name: click.FLOAT(value, option, context) for name, _, value in settings}
    return Limits(**values)


json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
seed_option = click.option(
    "--seed", default=0, show_default=True, help="The seed of all random choices."
)
agent_option = click.option(
    "--agent", "name", metavar="NAME", help="Which agent, if the file holds several."
)
limit_option = click.option(
    "--limit",
    "limits",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_limits,
    help="Change a limit, such as grounding_seconds=60.",
)


def show(result: object, as_json: bool, text: str | None = None) -> None:
    """Print a result as JSON, or else print `text`, which defaults to `str(result)`."""
    if as_json:
        click.echo(json.dumps(jsonable(result), indent=2))
    else:
        click.echo(printable(str(result) if text is None else text))
