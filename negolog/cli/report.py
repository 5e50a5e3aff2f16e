"""`negolog report`."""

from pathlib import Path

import click

from negolog.agent import load_agent
from negolog.cli.inputs import spec_options, with_inputs
from negolog.cli.options import show
from negolog.dialogue.transcript import TRANSCRIPT_LIMITS
from negolog.errors import NegologError
from negolog.interop.domains import load_parties
from negolog.limits import Limits
from negolog.logic.argumentation import load_framework
from negolog.protocols import load_dialogue
from negolog.report.page import write_report


@click.command("report")
@click.argument("path", metavar="FILE")
@click.argument("specs", metavar="[SPEC]...", nargs=-1)
@click.option("-o", "--output", metavar="FILE.html", required=True, help="The page to write.")
@click.option("--agent", "names", metavar="NAME", multiple=True, help="Use only this agent's spec.")
@click.option("--aba", "kind", flag_value="aba", help="FILE is an argumentation framework.")
@click.option(
    "--plans", "kind", flag_value="plans", help="FILE is the spec of an agent with plans."
)
@click.option(
    "--policy", "kind", flag_value="policy", help="FILE is a spec, whose policy is proved."
)
@spec_options
def report_command(
    path: str,
    specs: tuple[str, ...],
    output: str,
    names: tuple[str, ...],
    kind: str | None,
    limits: Limits,
    as_json: bool,
) -> None:
    """Write a saved dialogue as one HTML page, which needs no network.

    FILE is a transcript from --save. The page holds nothing private unless you add a SPEC or a
    scenario folder. It then also shows those agents' own views of the dialogue, and the figures
    that need their private data.
    """
    if Path(output).resolve() in {Path(source).resolve() for source in (path, *specs)}:
        raise NegologError("the page would overwrite its own input. Name another file.", output)
    most_names = 0 if kind == "aba" else 1
    if kind and (specs or len(names) > most_names):
        raise click.UsageError(f"--{kind} draws one file alone.")
    if kind == "aba":
        write_report(load_framework(path, limits=limits), output)
    elif kind:
        write_report(with_inputs([load_agent(path, *names, limits=limits)])[0], output)
    else:
        largest = max(limits.file_megabytes, TRANSCRIPT_LIMITS.file_megabytes)
        dialogue = load_dialogue(path, limits=limits._replace(file_megabytes=largest))
        agents = with_inputs(load_parties(specs, limits)) if specs else []
        if unknown := set(names) - {agent.name for agent in agents}:
            raise NegologError(f"no SPEC that was given holds the agent `{min(unknown)}`.")
        write_report(dialogue, output, [a for a in agents if a.name in names or not names])
    show({"report": output}, as_json, f"Wrote {output}.")
