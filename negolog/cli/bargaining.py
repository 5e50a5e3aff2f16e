"""`negolog bargain`."""

from collections.abc import Sequence
from typing import Any

import click

from negolog.cli import play_bargaining
from negolog.cli.dialogues import dialogue_command
from negolog.cli.inputs import with_inputs
from negolog.cli.play import Person, play_option
from negolog.dialogue import Dialogue
from negolog.dialogue.parties import by_party
from negolog.interop.domains import load_parties
from negolog.limits import Limits
from negolog.protocols.bargaining import bargain, validate_conflict
from negolog.protocols.bilateral import Choice


def _pairs(context: click.Context, option: click.Parameter, given: Sequence[str]) -> Any:
    pairs = [setting.partition("=") for setting in given]
    if not all(name and value for name, _, value in pairs):
        raise click.BadParameter(f"write it as {option.metavar}, where NAME is a party's.")
    return [(name, value) for name, _, value in pairs]


@click.command("bargain")
@click.argument("paths", metavar="SPEC... | FOLDER", nargs=-1, required=True)
@click.option(
    "--rounds",
    type=click.IntRange(1),
    default=100,
    show_default=True,
    help="Proposals for each party before a deadlock.",
)
@click.option(
    "--strategy",
    "chosen",
    multiple=True,
    metavar="NAME=STRATEGY",
    callback=_pairs,
    help="A party's strategy, such as SRCM1, LPCM, LPCMC or adaptive.",
)
@click.option(
    "--heard",
    multiple=True,
    metavar="NAME=LITERAL",
    callback=_pairs,
    help="Something that a party has learnt, for its hard rules.",
)
@click.option(
    "--conflict",
    type=click.IntRange(1),
    metavar="N",
    help="Do not bargain, but validate the Nth conflict that the agents see.",
)
@dialogue_command
@play_option
def bargain_command(
    paths: Sequence[str],
    rounds: int,
    chosen: Sequence[tuple[str, str]],
    heard: Sequence[tuple[str, str]],
    conflict: int | None,
    play: str | None,
    limits: Limits,
    **settings: Any,
) -> Dialogue:
    """Bargain over issues, from spec files or a Genius or GeniusWeb scenario."""
    agents = with_inputs(load_parties(paths, limits))
    if conflict is not None:
        if chosen or heard or play:
            raise click.UsageError("--conflict takes no --strategy, --heard or --play.")
        return validate_conflict(agents, index=conflict - 1, **settings)
    strategies: dict[str, Choice] = dict(chosen)
    if play is not None:
        by_party({play: None}, [agent.name for agent in agents], "--play")
        strategies[play] = Person(play_bargaining, strategies.get(play))
    learnt = {name: [fact for party, fact in heard if party == name] for name, _ in heard}
    return bargain(agents, rounds=rounds, strategies=strategies, heard=learnt, **settings)
