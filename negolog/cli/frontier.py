"""`negolog frontier`."""

import click

from negolog.cli.inputs import spec_options, with_inputs
from negolog.cli.options import show
from negolog.interop.domains import load_parties
from negolog.jsonable import jsonable
from negolog.limits import Limits
from negolog.protocols.bargaining.analysis import pareto_frontier


@click.command("frontier")
@click.argument("paths", nargs=-1, required=True, metavar="FOLDER|SPEC...")
@click.option(
    "--offer",
    multiple=True,
    metavar="ISSUE=VALUE",
    help="A deal to measure against the frontier, one issue at a time.",
)
@click.option("--levels", default=11, show_default=True, help="Values to try of a real issue.")
@spec_options
def frontier_command(
    paths: tuple[str, ...], offer: tuple[str, ...], levels: int, as_json: bool, limits: Limits
) -> None:
    """Show the Pareto frontier, with the Nash and Kalai-Smorodinsky points."""
    frontier = pareto_frontier(with_inputs(load_parties(paths, limits)), levels=levels)
    if offer:
        distances = frontier.distances(frontier.terms[0].read_offer(offer))
        show({**jsonable(frontier), "deal": distances}, as_json, f"{frontier}\n{distances}")
    else:
        show(frontier, as_json)
