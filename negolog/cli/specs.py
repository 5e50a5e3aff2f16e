"""Commands that look at specs: `check` and `beliefs`."""

from collections.abc import Sequence
from itertools import islice, permutations
from os.path import isdir
from pathlib import Path

import click

from negolog.agent import Agent, load_agent
from negolog.cli import BAD_INPUT, LIMIT_REACHED
from negolog.cli.inputs import input_options, with_inputs
from negolog.cli.options import agent_option, json_option, limit_option, show, warn
from negolog.diagnosis import diagnose
from negolog.errors import SpecError
from negolog.jsonable import Json
from negolog.language import signature
from negolog.limits import Limits
from negolog.offers.explaining import require_possible
from negolog.remarks import (
    Remark,
    evidence_remarks,
    input_remarks,
    pair_remarks,
    remarks,
    rule_remarks,
)
from negolog.report.wording.specs import summary
from negolog.spec import SECTIONS

MOST_REMARKS = 10
_PROBLEM = ("path", "line", "column", "problem")


@click.command("check")
@click.argument("specs", nargs=-1, required=True)
@click.option(
    "--deep",
    is_flag=True,
    help="Also find holes, idle rules and inputs with no deal.",
)
@input_options
@limit_option
@json_option
def check_command(specs: tuple[str, ...], deep: bool, limits: Limits, as_json: bool) -> None:
    """Check spec files or a scenario's folder: list every problem, or what each agent may say."""
    agents, problems, facts = list[Agent](), list[SpecError](), []
    for path in specs:
        found, faults = _diagnosed(path, limits)
        agents, problems = agents + found, problems + faults
    agents = with_inputs(agents, all_used=not problems)
    for agent in agents:
        try:
            facts.append(_facts(agent))
        except SpecError as fault:
            problems.append(fault)
    notes: list[object] = [*doubtful(agents)]
    if deep:
        from negolog.proofs import flaws

        notes += [remark for agent in agents for remark in input_remarks(agent.spec)]
        notes += [f for a in agents if a.has_issues or a.spec.section("goal") for f in flaws(a)]
    if as_json:
        listed = [{name: getattr(error, name) for name in _PROBLEM} for error in problems]
        show({"agents": facts, "notes": notes, "problems": listed}, as_json)
    elif facts:
        show(None, as_json, "\n".join([*map(summary, facts), *map(str, notes)]))
    for error in () if as_json else problems:
        place = (error.path, error.line, error.column)
        warn(":".join(str(part) for part in place if part is not None) + f": {error.problem}")
    if problems:
        raise click.exceptions.Exit(BAD_INPUT)


def _diagnosed(path: str, limits: Limits) -> tuple[list[Agent], list[SpecError]]:
    if not isdir(path) and Path(path).suffix.lower() not in (".xml", ".json"):  # noqa: PTH112
        return diagnose(path, limits)
    from negolog.interop.domains import load_parties

    try:
        return load_parties([path], limits), []
    except SpecError as error:
        return [], [error, *error.others]


def doubtful(agents: Sequence[Agent]) -> list[Remark]:
    """The first few warnings about each agent's spec and, for a pair, about how the two fit."""
    with_knowledge = [
        a
        for a in agents
        if a.spec.declares("knowledge") and not (a.spec.partners or a.inputs.lacking)
    ]
    sources = [remarks(agent.knowledge) for agent in with_knowledge]
    sources += [rule_remarks(agent.spec) for agent in agents]
    specs = [agent.ground_spec for agent in agents if not agent.inputs.lacking]
    sources += [evidence_remarks(spec, specs) for spec in specs]
    if len(with_knowledge) == 2:
        sources += [pair_remarks(a.knowledge, b.knowledge) for a, b in permutations(with_knowledge)]
    return [remark for source in sources for remark in islice(source, MOST_REMARKS)]


@click.command("beliefs")
@click.argument("spec")
@click.option("--preferred", is_flag=True, help="Only the most preferred ones.")
@click.option(
    "--max",
    "most",
    type=click.IntRange(0),
    default=1000,
    show_default=True,
    help="Stop after so many, with status 3; 0 lists all.",
)
@agent_option
@input_options
@limit_option
@json_option
def beliefs_command(
    spec: str, preferred: bool, most: int, name: str | None, limits: Limits, as_json: bool
) -> None:
    """List an agent's belief sets."""
    agent = with_inputs([load_agent(spec, name, limits=limits)])[0]
    supports = agent.most_preferred() if preferred else agent.belief_sets()
    wanted = islice(supports, most or None)
    listed = list(wanted) if as_json else []
    for support in wanted:
        show(support, as_json=False)
    complete = next(supports, None) is None
    if as_json:
        show({"belief_sets": listed, "complete": complete}, as_json)
    if not complete:
        warn(f"There are more than {most:,}. Raise --max, or give --max 0 for all.")
        raise click.exceptions.Exit(LIMIT_REACHED)


def _facts(agent: Agent) -> dict[str, Json]:
    ready = not agent.inputs.lacking
    spec = agent.ground_spec if ready else agent.spec
    own = {name for sections in spec.partners.values() for name in sections}
    speaks = ready and spec.declares("knowledge") and own.isdisjoint(SECTIONS["knowledge"])
    sizes = {name: len(statements) for name, statements in spec.sections.items()}
    if "goal" in sizes:
        sizes["goal"] -= sum(signature(goal.tree) == ("prefer", 2) for goal in spec.section("goal"))
    if ready and agent.has_issues and agent.terms.has_rules:
        require_possible(agent.terms)
    return {
        "name": agent.name,
        "path": spec.path,
        "sections": sizes,
        "partners": list(spec.partners),
        "may_say": agent.knowledge.sayable() if speaks else None,
    }
