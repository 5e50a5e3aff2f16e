"""`negolog inquire` and `negolog review`."""

from dataclasses import replace
from typing import Any

import click

from negolog.cli.dialogues import dialogue_command
from negolog.cli.inputs import agents_in, spec_options
from negolog.cli.options import show
from negolog.dialogue import Dialogue
from negolog.errors import NegologError
from negolog.jsonable import jsonable
from negolog.limits import Limits
from negolog.protocols import load_dialogue
from negolog.protocols.inquiry import InquiryOutcome, inquire, review
from negolog.protocols.inquiry.game import moves_of

_why_option = click.option(
    "--why",
    nargs=2,
    multiple=True,
    metavar="NAME ATOM",
    help="Show who said what, and which rules led to this belief.",
)
Beliefs = tuple[tuple[str, str], ...]


@click.command("inquire")
@click.argument("specs", nargs=-1, required=True, metavar="SPEC...")
@_why_option
@dialogue_command
def inquire_command(
    specs: tuple[str, ...], why: Beliefs, limits: Limits, **options: Any
) -> Dialogue:
    """Let agents pool evidence by asking each other."""
    if why and click.get_current_context().params["viewer"] is not None:
        raise click.UsageError("--why quotes every party's rules, so it cannot go with --viewer.")
    dialogue = inquire(agents_in(specs, limits), **options)
    outcome = dialogue.outcome
    assert isinstance(outcome, InquiryOutcome)
    derivations = tuple(outcome.why(name, atom) for name, atom in why)
    return replace(dialogue, outcome=replace(outcome, derivations=derivations))


@click.command("review")
@click.argument("transcript")
@click.argument("specs", nargs=-1, required=True, metavar="SPEC...")
@click.option("--after", type=click.IntRange(0), metavar="N", help="Stop after move N.")
@click.option("--state", multiple=True, metavar="NAME", help="Show this party's cognitive state.")
@_why_option
@spec_options
def review_command(
    transcript: str,
    specs: tuple[str, ...],
    after: int | None,
    state: tuple[str, ...],
    why: Beliefs,
    limits: Limits,
    as_json: bool,
) -> None:
    """Check a saved inquiry: name the role of each move, or say why it is illegal."""
    dialogue, agents = load_dialogue(transcript), agents_in(specs, limits)
    moves = moves_of(dialogue, agents)
    if after is not None and after > len(moves):
        raise NegologError(f"there is no move {after}: the last is {len(moves)}.", transcript)
    result = review(moves[:after], agents)
    states = [result.game.state(name) for name in state]
    derivations = [result.game.why(name, atom) for name, atom in why]
    data = jsonable(result) | {
        "objection": result.objection and result.objection._asdict(),
        "states": states,
        "derivations": derivations,
    }
    show(data, as_json, "\n\n".join(map(str, [result, *states, *derivations])))
