"""Commands about two agents and their proposals: `negotiate`, `deals` and `audit`."""

from typing import Any

import click

from negolog.cli import play_proposals
from negolog.cli.dialogues import dialogue_command
from negolog.cli.inputs import agents_in, pair_in, spec_options, witness_option
from negolog.cli.options import show, warn
from negolog.cli.play import Person, play_option
from negolog.dialogue import Dialogue
from negolog.limits import Limits
from negolog.protocols import load_dialogue
from negolog.protocols.bilateral import Choice
from negolog.protocols.proposals import STRATEGIES, audit, find_deals, negotiate


@click.command("negotiate")
@click.argument("specs", nargs=-1, required=True, metavar="SPEC SPEC")
@click.option(
    "--strategy",
    "choices",
    multiple=True,
    metavar="[NAME=]STRATEGY",
    help=f"One of {', '.join(STRATEGIES)}, or a Prolog file; for one party, or for both.",
)
@witness_option
@dialogue_command
@play_option
def negotiate_command(
    specs: tuple[str, ...],
    choices: tuple[str, ...],
    witness: tuple[str, ...],
    play: str | None,
    limits: Limits,
    **options: Any,
) -> Dialogue:
    """Let two agents negotiate by proposals. The first opens."""
    first, second = pair_in(specs, limits)
    strategies: dict[str, Choice] = {}
    for choice in choices:
        name, _, strategy = choice.rpartition("=")
        for party in [name] if name else [first.name, second.name]:
            strategies[party] = _strategy(strategy, limits)
    if play is not None:
        strategies[play] = Person(play_proposals, strategies.get(play))
    witnesses = agents_in(witness, limits, all_used=False)
    return negotiate(first, second, strategies=strategies, witnesses=witnesses, **options)


@click.command("deals")
@click.argument("specs", nargs=-1, required=True, metavar="SPEC SPEC")
@spec_options
def deals_command(specs: tuple[str, ...], limits: Limits, as_json: bool) -> None:
    """List the open deals between two agents, or why there is none."""
    from negolog.cli.specs import doubtful

    agents = pair_in(specs, limits)
    show(find_deals(*agents), as_json)
    for remark in doubtful(agents):
        warn(str(remark))


@click.command("audit")
@click.argument("transcript")
@click.argument("specs", nargs=-1, metavar="[SPEC]...")
@spec_options
def audit_command(transcript: str, specs: tuple[str, ...], limits: Limits, as_json: bool) -> None:
    """Find the lies and bs in a transcript or, with no spec, the self-contradictions."""
    findings = audit(load_dialogue(transcript), *agents_in(specs, limits))
    nothing = "No lie and no bs was stated." if specs else "No party contradicts itself."
    show({"findings": findings}, as_json, "\n".join(map(str, findings)) or nothing)


def _strategy(choice: str, limits: Limits) -> Choice:
    if not choice.lower().endswith(".pl"):
        return choice
    from negolog.interop.prolog import PrologStrategy

    return PrologStrategy(choice, limits=limits)
