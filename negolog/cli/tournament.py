"""`negolog tournament`."""

from contextlib import ExitStack
from typing import Any

import click

from negolog.cli.options import json_option, limit_option, show, warn
from negolog.errors import NegologError, missing_extra
from negolog.experiments import Interrupted, tournament
from negolog.experiments.running import TIMEOUT

INTERRUPTED = 130
_STRATEGIES = ("adaptive", "SHCS1", "SRCM1", "SLCR1")


@click.command("tournament")
@click.argument("scenarios", metavar="SCENARIO...", nargs=-1, required=True)
@click.option(
    "-s",
    "--strategy",
    "strategies",
    metavar="NAME",
    multiple=True,
    default=_STRATEGIES,
    show_default=True,
    help="A strategy to enter. Repeat it, or put commas between names.",
)
@click.option("--rounds", default=100, show_default=True, help="Proposals for each party.")
@click.option("--repeats", default=1, show_default=True, help="Games of each pairing.")
@click.option("--seed", default=0, show_default=True, help="The seed of all random choices.")
@click.option("--rows", metavar="FILE", help="Keep the games here as JSON Lines, and resume.")
@click.option("--csv", metavar="FILE", help="Export the games as CSV.")
@click.option("--workers", type=int, help="How many games run at once.  [default: one a core]")
@click.option("--timeout", default=TIMEOUT, show_default=True, help="Seconds for one game.")
@click.option("--dask", metavar="ADDRESS", help="Run on the Dask scheduler at this address.")
@limit_option
@json_option
def tournament_command(
    scenarios: tuple[str, ...],
    strategies: tuple[str, ...],
    rows: str | None,
    csv: str | None,
    dask: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Play bargaining strategies against each other, and rank them.

    A SCENARIO is a Genius or GeniusWeb folder, a folder of specs, or a spec of several agents.
    """
    names = [name.strip() for given in strategies for name in given.split(",")]
    try:
        with ExitStack() as stack:
            executor = stack.enter_context(_client(dask)).get_executor() if dask else None
            ranking = tournament(names, scenarios, output=rows, executor=executor, **options)
    except Interrupted as stop:
        warn(f"Interrupted: {stop}. To resume, run this again with --rows {stop.results.path}")
        raise click.exceptions.Exit(INTERRUPTED) from None
    show(ranking, as_json)
    try:
        if csv:
            ranking.results.save_csv(csv)
    except NegologError:
        ranking.results.keep()
        warn(f"The games are kept. To export them, add --rows {ranking.results.path}")
        raise


def _client(address: str) -> Any:
    try:
        import distributed
    except ImportError:
        raise missing_extra("dask", "--dask") from None
    connect: Any = distributed.Client
    try:
        return connect(address, timeout=10)
    except (OSError, ValueError) as error:
        raise click.BadParameter(f"no scheduler answers: {error}", param_hint="--dask") from None
