"""`--input NAME=VALUE` and `--inputs FILE.json`, for every command that loads a spec."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from negolog.cli.options import json_option, limit_option, together
from negolog.errors import NegologError, SpecError, excerpt
from negolog.limits import Limits

if TYPE_CHECKING:
    from negolog.agent import Agent


def _kept_option(flag: str, metavar: str, text: str) -> Callable[[Any], Any]:
    """An option that is kept for `with_inputs`, instead of being passed to the command."""

    def keep(context: click.Context, option: click.Parameter, value: tuple[str, ...]) -> None:
        context.meta[f"negolog.{option.name}"] = value

    return click.option(
        flag, multiple=True, metavar=metavar, help=text, expose_value=False, callback=keep
    )


input_options = together(
    _kept_option("--input", "NAME=VALUE", "Give an input; for a table, its file. Repeatable."),
    _kept_option("--inputs", "FILE.json", "Give the inputs in a JSON object. Repeatable."),
)
spec_options = together(input_options, limit_option, json_option)
"""The options of any command that loads specs. It receives `limits` and `as_json`."""
witness_option = click.option(
    "--witness", multiple=True, metavar="SPEC", help="Third parties to ask in doubt."
)


def agents_in(specs: Sequence[str], limits: Limits, all_used: bool = True) -> list[Agent]:
    """The agents in some spec files, with their inputs, as for `with_inputs`."""
    from negolog.agent import load_agents  # `negolog aba` takes inputs, and seldom needs agents.

    return with_inputs(load_agents(specs, limits=limits), all_used)


def has_inputs() -> bool:
    """Whether the command line gives any input."""
    meta = click.get_current_context().meta
    return bool(meta.get("negolog.input") or meta.get("negolog.inputs"))


def with_inputs(agents: Sequence[Agent], all_used: bool = True) -> list[Agent]:
    """The agents, each with those inputs from the command line that its spec declares.

    With `all_used`, an input that no agent declares is an error. A table's file named in an
    `--inputs` file is relative to that file.
    """
    meta = click.get_current_context().meta
    if not has_inputs():
        return list(agents)
    from negolog.inputs.tables import read_json

    declared = {name: own for agent in agents for name, own in agent.inputs.declared.items()}
    values: dict[str, object] = {}
    for path in meta["negolog.inputs"] if agents else ():
        if not isinstance(found := read_json(path, agents[0].limits), dict):
            raise SpecError('inputs are one JSON object, such as {"sku": "S-1"}.', path)
        for name, value in found.items():
            is_file = hasattr(declared.get(name), "columns") and isinstance(value, str)
            values[name] = Path(path).parent / value if is_file else value
    for item in meta["negolog.input"]:
        name, equals, text = item.partition("=")
        if not equals:
            raise NegologError(f"write `{excerpt(item)}` as NAME=VALUE.")
        values[name.strip()] = text
    if all_used and agents and (unknown := [name for name in values if name not in declared]):
        # Let an agent raise the error for the undeclared name.
        max(agents, key=lambda agent: len(agent.inputs.declared)).with_inputs(**{unknown[0]: None})

    def own_values(agent: Agent) -> dict[str, object]:
        return {name: value for name, value in values.items() if name in agent.inputs.declared}

    return [agent.with_inputs(**own_values(agent)) for agent in agents]


def pair_in(specs: tuple[str, ...], limits: Limits) -> tuple[Agent, Agent]:
    """The two agents of some files, with their inputs."""
    agents = agents_in(specs, limits)
    if len(agents) != 2:
        names = ", ".join(agent.name for agent in agents)
        raise NegologError(f"this takes two agents, and was given {len(agents)}: {names}.")
    return agents[0], agents[1]
