"""Reports on reallocation: who held each resource before and after."""

from collections.abc import Mapping

from negolog.agent import Agent
from negolog.dialogue import Dialogue
from negolog.report.blocks import (
    GREY,
    YELLOW,
    Block,
    Key,
    Picture,
    TableBlock,
    colours,
    legal_moves,
    shortened,
)
from negolog.report.pictures.charts import holdings
from negolog.report.wording import listing

TITLE = "Reallocation"
_MOST_RESOURCES = 30
_MOST_PARTIES = 14


def pictures(dialogue: Dialogue, agents: Mapping[str, Agent]) -> list[Block]:
    """The holdings before and after.

    The moves reveal only the resources that changed hands. Specs add the rest, and the needs.
    """
    paths = _holders(dialogue, agents)
    needs = {(name, r): None for name, agent in agents.items() for r in agent.resources.needs}
    paths |= {resource: [] for _, resource in needs if resource not in paths}
    shown: dict[str, list[str]] = {}
    names: set[str] = set()
    for resource, holders in paths.items():
        involved = names | {*holders[:1], *holders[-1:]}
        if len(shown) < _MOST_RESOURCES and len(involved) <= _MOST_PARTIES:
            shown[resource], names = holders, involved
    if not shown:
        return []
    others = [name for name in dialogue.parties if name not in names]
    names.update(others[: _MOST_PARTIES - len(names)])
    parties = {name: colour for name, colour in colours(dialogue).items() if name in names}
    legend = [Key("○", GREY, "held before"), Key("●", GREY, "held after")]
    if needs:
        legend.append(Key("■", YELLOW, "needed"))
    caption = (
        ""
        if len(agents) == len(dialogue.parties)
        else "Without its spec, a party shows only what it gave or got."
    )
    caption += shortened(len(paths), len(shown), "resources")
    caption += shortened(len(dialogue.parties), len(parties), "parties")
    return [Picture("Holdings before and after", holdings(parties, shown, needs), caption, legend)]


def view(dialogue: Dialogue, agent: Agent) -> list[Block]:
    """What the agent held before and after, and what each of its plans still lacks."""
    own, paths = agent.resources, _holders(dialogue, {agent.name: agent})
    after = [resource for resource, holders in paths.items() if holders[-1] == agent.name]
    rows = [("Held before", listing(own.has), ""), ("Held after", listing(after), "")]
    for number, plan in enumerate(own.plans):
        missing = [resource for resource in plan if resource not in after]
        result = f"lacks {listing(missing)}" if missing else "met"
        rows.append((f"Fallback {number}" if number else "Needs", listing(plan), result))
    return [TableBlock("", ("", "Resources", "At the end"), rows)]


def _holders(dialogue: Dialogue, agents: Mapping[str, Agent]) -> dict[str, list[str]]:
    """The known holders of each resource, in turn. Resources that changed hands come first."""
    paths: dict[str, list[str]] = {}
    for _, move in legal_moves(dialogue):
        if move.act == "accept":
            paths.setdefault(move.content.resource, [move.sender]).extend(move.recipients)
    for name, agent in agents.items():
        for resource in agent.resources.has:
            paths.setdefault(resource, [name])
    return paths
