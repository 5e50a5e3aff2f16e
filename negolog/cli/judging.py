"""Commands that judge one proposal or offer: `classify` and `explain`."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from negolog.agent import Agent, Offer, load_agent
from negolog.cli.inputs import input_options, with_inputs
from negolog.cli.options import agent_option, json_option, limit_option, show, warn
from negolog.jsonable import jsonable
from negolog.language import literals
from negolog.limits import Limits
from negolog.logic.abduction import Proposal
from negolog.logic.explanation import Verdict

Many = tuple[str, ...]
Given = dict[str, Many]

_LITERAL_OPTIONS = {
    "--goal": "What the deal is for.",
    "--assume": "What the sender assumes of this agent.",
    "--condition": "What the sender states about itself.",
    "--heard": "What this agent heard earlier.",
    "--said": "What this agent said earlier.",
}


def judged(
    spec: str, name: str | None, partner: str | None, limits: Limits, offer: Many, given: Given
) -> tuple[Agent, Proposal | Offer, Given]:
    """The agent, the offer, and what has been heard and said, from `judging_options`."""
    parts = (given["goal"], given["assume"], given["condition"])
    if not (offer or given["goal"]):
        raise click.UsageError("Give a proposal, with --goal, or terms, with --offer, or both.")
    agent = with_inputs([load_agent(spec, name, limits=limits)])[0]
    agent = agent.towards(partner) if partner else agent
    found: Proposal | Offer = agent.terms.read_offer(list(offer)) if offer else {}
    if any(parts):
        found = Proposal(*parts, terms=dict(found))
        literals_ = parts if offer else given.values()
        _point_out_typos(agent, [member for members in literals_ for member in members])
    return agent, found, {"heard": given["heard"], "said": given["said"]}


def _judging(judge: Callable[..., None]) -> Callable[..., None]:
    """Call a command with what `judged` reads."""

    @wraps(judge)
    def command(
        spec: str,
        name: str | None,
        partner: str | None,
        limits: Limits,
        offer: Many,
        as_json: bool,
        **given: Many,
    ) -> None:
        judge(*judged(spec, name, partner, limits, offer, given), as_json)

    return judging_options(command)


def judging_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options that describe an offer, and what the agent has heard and said."""
    options = [
        click.argument("spec"),
        *(
            click.option(flag, multiple=True, metavar="LITERAL", help=f"{text} Repeatable.")
            for flag, text in _LITERAL_OPTIONS.items()
        ),
        click.option("--offer", multiple=True, metavar="ISSUE=VALUE", help="A bargaining offer."),
        click.option("--partner", metavar="NAME", help="Whom the deal is with."),
        agent_option,
        input_options,
        limit_option,
        json_option,
    ]
    for option in reversed(options):
        command = option(command)
    return command


@click.command("classify")
@_judging
def classify_command(agent: Agent, offer: Proposal | Offer, memory: Any, as_json: bool) -> None:
    """Say whether a proposal is acceptable, negotiable or rejectable."""
    verdict = agent.classify(offer, **memory)
    show(_fields(verdict) if as_json else verdict, as_json)


@click.command("explain")
@_judging
def explain_command(agent: Agent, offer: Proposal | Offer, memory: Any, as_json: bool) -> None:
    """Say why a proposal has its verdict, and what would be accepted."""
    why = agent.explain(offer, **memory)
    show(jsonable(why) | _fields(why.verdict) if as_json else why, as_json)


def _fields(verdict: Verdict) -> dict[str, Any]:
    found = {"verdict": verdict.kind, "needs_disinformation": verdict.needs_disinformation}
    return found | {"doubted": list(verdict.doubted)} if verdict.doubted else found


def _point_out_typos(agent: Agent, members: list[str]) -> None:
    if unknown := agent.knowledge.unfamiliar(literals(members)):
        from negolog.report.wording.abduction import unfamiliar

        for member, nearest in unknown.items():
            warn(f"{agent.spec.path}: {unfamiliar(member, nearest)}")
