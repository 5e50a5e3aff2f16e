"""Commands that judge one proposal or offer: `classify`, `explain` and `compile`."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

import click

from negolog.agent import Agent, Offer, load_agent
from negolog.cli.inputs import input_options, with_inputs
from negolog.cli.options import agent_option, json_option, limit_option, show, warn
from negolog.jsonable import jsonable
from negolog.limits import Limits
from negolog.logic.abduction import Proposal
from negolog.logic.explanation import Verdict
from negolog.terms import literals

Many = tuple[str, ...]

_LITERAL_OPTIONS = {
    "--goal": "What the deal is for.",
    "--assume": "What the sender assumes of this agent.",
    "--condition": "What the sender states about itself.",
    "--heard": "What this agent heard earlier.",
    "--said": "What this agent said earlier.",
}


def _judging(judge: Callable[..., None], optional: bool = False) -> Callable[..., None]:
    """Give a command the options that describe an offer, and what the agent has heard and said."""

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
        parts = (given["goal"], given["assume"], given["condition"])
        if optional and not (offer or any(given.values())):
            return judge(with_inputs([load_agent(spec, name, limits=limits)])[0], None, {}, as_json)
        if not (offer or given["goal"]):
            raise click.UsageError("Give a proposal, with --goal, or terms, with --offer, or both.")
        agent = with_inputs([load_agent(spec, name, limits=limits)])[0]
        agent = agent.towards(partner) if partner else agent
        judged: Proposal | Offer = agent.terms.read_offer(list(offer)) if offer else {}
        if any(parts):
            judged = Proposal(*parts, terms=dict(judged))
            literals_ = parts if offer else given.values()
            _point_out_typos(agent, [member for members in literals_ for member in members])
        return judge(agent, judged, {"heard": given["heard"], "said": given["said"]}, as_json)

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


@click.command("compile")
@partial(_judging, optional=True)
def compile_command(
    agent: Agent, offer: Proposal | Offer | None, memory: Any, as_json: bool
) -> None:
    """Print an agent as a program for plain clingo.

    Given --goal, the program gives the verdict on that proposal. Given --offer, it has an answer
    set just if the agent would sign those terms.
    """
    from negolog.policy.facts import hearing
    from negolog.standalone import legality_program, ungrounded_parts, verdict_program

    if offer is None:
        knowledge = agent.knowledge
        program = knowledge.compiled.standalone(knowledge.literals) + ungrounded_parts(agent.spec)
    elif not isinstance(offer, Proposal):
        program = legality_program(agent.terms, offer, hearing(memory["heard"]))
    elif offer.terms:
        raise click.UsageError("compile takes a proposal on goals, or --offer with --heard.")
    else:
        program = verdict_program(agent.supports(**memory), offer)
    show({"program": program}, as_json, program)


def _fields(verdict: Verdict) -> dict[str, Any]:
    found = {"verdict": verdict.kind, "needs_disinformation": verdict.needs_disinformation}
    return found | {"doubted": list(verdict.doubted)} if verdict.doubted else found


def _point_out_typos(agent: Agent, members: list[str]) -> None:
    if unknown := agent.knowledge.unfamiliar(literals(members)):
        from negolog.report.wording.abduction import unfamiliar

        for member, nearest in unknown.items():
            warn(f"{agent.spec.path}: {unfamiliar(member, nearest)}")
