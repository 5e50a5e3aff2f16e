"""`negolog reallocate`."""

from typing import Any

import click

from negolog.cli.dialogues import dialogue_command
from negolog.cli.inputs import agents_in
from negolog.dialogue import Dialogue
from negolog.limits import Limits
from negolog.protocols.reallocation import SCHEDULES, reallocate


@click.command("reallocate")
@click.argument("specs", metavar="SPEC...", nargs=-1, required=True)
@click.option(
    "--policy",
    metavar="simple|reasons|FILE",
    default="reasons",
    show_default=True,
    help="The communication rules that all agents follow.",
)
@click.option(
    "--schedule",
    type=click.Choice(SCHEDULES),
    default="sequential",
    show_default=True,
    help="Who speaks next.",
)
@click.option("--best/--no-best", default=True, help="Compare with the best possible allocation.")
@dialogue_command
def reallocate_command(specs: tuple[str, ...], limits: Limits, **options: Any) -> Dialogue:
    """Let agents ask each other for the resources that they need."""
    return reallocate(agents_in(specs, limits), **options)
