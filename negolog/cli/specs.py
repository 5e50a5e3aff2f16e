"""Commands that look at specs: `check`, `compile` and `beliefs`."""

from collections.abc import Sequence
from itertools import islice, permutations

import click

from negolog.agent import Agent, load_agent
from negolog.cli import LIMIT_REACHED
from negolog.cli.options import agent_option, json_option, limit_option, show, warn
from negolog.jsonable import Json
from negolog.limits import Limits
from negolog.logic.abduction.compiling import standalone
from negolog.logic.abduction.remarks import Remark, pair_remarks, remarks, rule_remarks
from negolog.report.wording.specs import summary
from negolog.spec import SECTIONS

MOST_REMARKS = 10


@click.command("check")
@click.argument("specs", nargs=-1, required=True)
@limit_option
@json_option
def check_command(specs: tuple[str, ...], limits: Limits, as_json: bool) -> None:
    """Check spec files or a scenario's folder, and list what each agent may say."""
    from negolog.interop.domains import load_parties

    agents = load_parties(specs, limits)
    facts, notes = list(map(_facts, agents)), doubtful(agents)
    lines = [*map(summary, facts), *map(str, notes)]
    show({"agents": facts, "notes": notes}, as_json, "\n".join(lines))


def doubtful(agents: Sequence[Agent]) -> list[Remark]:
    """The first few remarks on each agent and, if there are just two, on how they fit together."""
    thinkers = [a for a in agents if a.spec.declares("knowledge") and not a.spec.partners]
    sources = [remarks(agent.knowledge) for agent in thinkers]
    sources += [rule_remarks(agent.spec) for agent in agents]
    if len(thinkers) == 2:
        sources += [pair_remarks(a.knowledge, b.knowledge) for a, b in permutations(thinkers)]
    return [remark for source in sources for remark in islice(source, MOST_REMARKS)]


@click.command("compile")
@click.argument("spec")
@agent_option
@limit_option
@json_option
def compile_command(spec: str, name: str | None, limits: Limits, as_json: bool) -> None:
    """Print an agent as a program for plain clingo."""
    knowledge = load_agent(spec, name, limits=limits).knowledge
    program = standalone(knowledge.declared, knowledge.literals)
    show({"program": program}, as_json, program)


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
@limit_option
@json_option
def beliefs_command(
    spec: str, preferred: bool, most: int, name: str | None, limits: Limits, as_json: bool
) -> None:
    """List an agent's belief sets."""
    agent = load_agent(spec, name, limits=limits)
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
    spec = agent.spec
    own = {name for sections in spec.partners.values() for name in sections}
    speaks = spec.declares("knowledge") and own.isdisjoint(SECTIONS["knowledge"])
    if spec.section("rules") and (agent.profile or "issues" in spec.sections):
        agent.terms.require_deal()
    return {
        "name": agent.name,
        "path": spec.path,
        "sections": {name: len(statements) for name, statements in spec.sections.items()},
        "partners": list(spec.partners),
        "may_say": agent.knowledge.sayable() if speaks else None,
    }
