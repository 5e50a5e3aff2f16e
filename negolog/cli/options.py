"""Options and output that the commands share."""

import json

import click

from negolog.cli import warn as warn
from negolog.jsonable import jsonable
from negolog.limits import Limits
from negolog.report.wording import printable


def _limits(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> Limits:
    settings = (setting.partition("=") for setting in given)
    values = {name: click.FLOAT(value, option, context) for name, _, value in settings}
    return Limits(**values)


json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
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
