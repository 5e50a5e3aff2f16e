"""`negolog tournament`."""

from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any

import click

from negolog.cli.dialogues import show_dialogue
from negolog.cli.importing import named_or_imported
from negolog.cli.options import json_option, limit_option, seed_option, show, warn
from negolog.cli.status import INTERRUPTED
from negolog.errors import NegologError, missing_extra
from negolog.experiments import Interrupted, Ranking, read_rows, replay, tournament
from negolog.experiments.entries import distinct
from negolog.experiments.running import TIMEOUT
from negolog.report.exports import export_report
from negolog.report.page import check_report, write_report
from negolog.report.rendering import require_extra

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
    help="A strategy to enter: a built-in one, or your own as MODULE:FUNCTION or FILE.py:FUNCTION. "
    "Repeat it, or put commas between names.",
)
@click.option("--rounds", default=100, show_default=True, help="Proposals for each party.")
@click.option("--repeats", default=1, show_default=True, help="Games of each pairing.")
@seed_option
@click.option("--rows", metavar="FILE", help="Keep the games here as JSON Lines, and resume.")
@click.option("--csv", metavar="FILE", help="Export the games as CSV.")
@click.option("--report", metavar="FILE.html", help="Write the tables and figures as one page.")
@click.option("--export", metavar="FOLDER", help="Write them as CSV, LaTeX, PDF, SVG and PNG.")
@click.option(
    "--replay",
    "game",
    type=int,
    metavar="SEED",
    help="Only show the game of --rows with this seed.",
)
@click.option("--save", metavar="FILE", help="With --replay, save that game's transcript.")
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
    report: str | None,
    export: str | None,
    game: int | None,
    save: str | None,
    dask: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Play bargaining strategies against each other, and rank them.

    A SCENARIO is a Genius, GeniusWeb or NegMAS folder, a folder of specs, or a spec of several
    agents. A folder with several domains gives a scenario for each.
    """
    players = _players([name.strip() for given in strategies for name in given.split(",")])
    if game is not None:
        settings = {name: options[name] for name in ("rounds", "limits")}
        again = partial(replay, _row(rows, game), scenarios, players, **settings)
        show_dialogue(again, save, viewer=None, as_json=as_json)
        return
    if save:
        raise click.UsageError("--save goes with --replay. To keep all games, use --rows.")
    if report:
        check_report(report)
    if export:
        require_extra()
    try:
        with ExitStack() as stack:
            executor = stack.enter_context(_client(dask)).get_executor() if dask else None
            ranking = tournament(players, scenarios, output=rows, executor=executor, **options)
    except Interrupted as stop:
        warn(f"Interrupted: {stop}. To resume, run this again with --rows {stop.results.path}")
        raise click.exceptions.Exit(INTERRUPTED) from None
    show(ranking, as_json)
    _write(ranking, csv, export, report)


def _write(ranking: Ranking, csv: str | None, export: str | None, report: str | None) -> None:
    """Write the files that were asked for. If one fails, keep the games, which took long."""
    try:
        if csv:
            ranking.results.save_csv(csv)
        if export:
            export_report(ranking, export)
        if report:
            write_report(ranking, report)
    except NegologError:
        ranking.results.keep()
        warn(f"The games are kept. To export them, add --rows {ranking.results.path}")
        raise


def _players(entries: Sequence[str]) -> dict[str, Any]:
    """The strategies by name. An imported one is named after its function, if that is unique."""
    short = Counter(entry.rpartition(":")[2] for entry in entries)
    named = []
    for entry in entries:
        name = entry.rpartition(":")[2]
        strategy = named_or_imported(entry)
        named.append((name if short[name] == 1 else entry, strategy))
    return distinct(named, "strategies")


def _row(rows: str | None, seed: int) -> dict[str, Any]:
    if rows is None:
        raise click.UsageError("--replay needs --rows, the file that holds the game.")
    if row := next((row for row in read_rows(rows) if row.get("seed") == seed), None):
        return row
    raise NegologError(f"no row has the seed {seed}. Give a value from the column `seed`.", rows)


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
