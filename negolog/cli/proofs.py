"""Questions about every deal that an agent could sign: `prove`, `extreme` and `diff`."""

import click

from negolog.agent import load_agent
from negolog.cli.inputs import input_options, with_inputs
from negolog.cli.options import agent_option, json_option, limit_option, show
from negolog.limits import Limits

FOUND = 1


@click.command("prove")
@click.argument("spec")
@agent_option
@input_options
@limit_option
@json_option
def prove_command(spec: str, name: str | None, limits: Limits, as_json: bool) -> None:
    """Prove a spec's properties, or show a deal that breaks one. That gives status 1."""
    from negolog.proofs import prove

    found = prove(*with_inputs([load_agent(spec, name, limits=limits)]))
    show({"properties": found}, as_json, "\n".join(map(str, found)))
    if not all(one.holds for one in found):
        raise click.exceptions.Exit(FOUND)


@click.command("extreme")
@click.argument("spec")
@click.option("--lowest", metavar="NAME", help="An issue, or a predicate of one argument.")
@click.option("--highest", metavar="NAME", help="An issue or a predicate to maximise.")
@click.option("--claims/--no-claims", default=True, help="Whether hypotheses may be confirmed.")
@agent_option
@input_options
@limit_option
@json_option
def extreme_command(
    spec: str,
    lowest: str | None,
    highest: str | None,
    claims: bool,
    name: str | None,
    limits: Limits,
    as_json: bool,
) -> None:
    """Find the lowest or highest value in any deal that an agent could sign."""
    from negolog.proofs import extreme

    if (lowest is None) == (highest is None):
        raise click.UsageError("Give one of --lowest and --highest.")
    (agent,) = with_inputs([load_agent(spec, name, limits=limits)])
    witness = extreme(agent, lowest=lowest, highest=highest, claims=claims)
    show(witness, as_json, None if witness else f"No deal has a value for {lowest or highest}.")


@click.command("diff")
@click.argument("old")
@click.argument("new")
@agent_option
@input_options
@limit_option
@json_option
def diff_command(old: str, new: str, name: str | None, limits: Limits, as_json: bool) -> None:
    """Show a deal that only one of two specs would sign. If there is one, the status is 1."""
    from negolog.proofs import diff

    found = diff(*with_inputs([load_agent(path, name, limits=limits) for path in (old, new)]))
    show(found, as_json)
    if found.gained or found.lost:
        raise click.exceptions.Exit(FOUND)
