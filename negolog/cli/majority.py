"""`negolog convene`."""

import warnings
from dataclasses import replace
from typing import Any

import click

from negolog.cli.dialogues import dialogue_command
from negolog.cli.inputs import agents_in, with_inputs, witness_option
from negolog.cli.options import warn
from negolog.dialogue import Dialogue
from negolog.interop.domains import load_parties
from negolog.limits import Limits
from negolog.logic.groups import MAX_CLIQUES
from negolog.logic.thresholds import METHODS
from negolog.protocols import load_dialogue
from negolog.protocols.majority import Chair, IdleChairWarning, convene, opposing_rate
from negolog.protocols.majority.rules import ROUNDS


@click.command("convene", context_settings={"show_default": True})
@click.argument("specs", metavar="SPEC... | FOLDER", nargs=-1, required=True)
@click.option(
    "--chair",
    "method",
    type=click.Choice([*METHODS, "none"], case_sensitive=False),
    default=Chair.method,
    help="How the chair sets its limits.",
)
@click.option(
    "--rate",
    type=float,
    help=f"The usual probability of opposing a partner in a turn.  [default: {Chair.rate}]",
)
@click.option(
    "--rate-from",
    metavar="TRANSCRIPT",
    multiple=True,
    help="Estimate the rate from an earlier transcript. Repeat for several.",
)
@click.option("--risk", default=Chair.risk, help="The permitted false warnings in a turn.")
@click.option("--patience", default=Chair.patience, help="Turns at a limit before a warning.")
@click.option("--rounds", default=ROUNDS, help="Rounds after the opening one.")
@click.option("--stalemate/--no-stalemate", default=True, help="Stop when equals only oppose.")
@click.option("--max-cliques", default=MAX_CLIQUES, help="The most groups that a search lists.")
@witness_option
@dialogue_command
def convene_command(
    specs: tuple[str, ...],
    method: str,
    rate: float | None,
    rate_from: tuple[str, ...],
    risk: float,
    patience: int,
    witness: tuple[str, ...],
    limits: Limits,
    **options: Any,
) -> Dialogue:
    """Let every pair among three or more agents negotiate, under majority rule."""
    if rate_from and rate is not None:
        raise click.UsageError("give --rate or --rate-from, not both.")
    if rate_from:
        rate = opposing_rate(load_dialogue(path) for path in rate_from)
        warn(f"The rate of opposing in these transcripts is {rate:.3g}.")
    # Build the chair even for `--chair none`, so that a setting out of range is still reported.
    chair = Chair(rate=Chair.rate if rate is None else rate, risk=risk, patience=patience)
    seated = None if method == "none" else replace(chair, method=method)
    agents = with_inputs(load_parties(specs, limits))
    witnesses = agents_in(witness, limits, all_used=False)
    with warnings.catch_warnings(action="always", category=IdleChairWarning):
        warnings.showwarning = lambda message, *_, **__: warn(str(message))
        return convene(agents, chair=seated, witnesses=witnesses, **options)
