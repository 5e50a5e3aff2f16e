"""`--input NAME=VALUE` and `--inputs FILE.json`, for every command that loads a spec."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from negolog.agent import Agent
from negolog.errors import NegologError, SpecError, excerpt

Command = TypeVar("Command", bound=Callable[..., Any])


def input_options(command: Command) -> Command:
    """Add `--input` and `--inputs` to a command, which applies them by calling `given`."""

    def keep(context: click.Context, option: click.Parameter, value: tuple[str, ...]) -> None:
        context.meta[f"negolog.{option.name}"] = value

    texts = {
        "--input": ("NAME=VALUE", "Give an input; for a table, its file. Repeatable."),
        "--inputs": ("FILE.json", "Give the inputs in a JSON object. Repeatable."),
    }
    for flag, (metavar, text) in reversed(texts.items()):
        add = click.option(
            flag, multiple=True, metavar=metavar, help=text, expose_value=False, callback=keep
        )
        command = add(command)
    return command


def with_inputs(agents: Sequence[Agent], all_used: bool = True) -> list[Agent]:
    """The agents, each with those inputs from the command line that its spec declares.

    With `all_used`, an input that no agent declares is an error. A table's file named in an
    `--inputs` file is relative to that file.
    """
    meta = click.get_current_context().meta
    if not (meta.get("negolog.input") or meta.get("negolog.inputs")):
        return list(agents)
    from negolog.logic.inputs.tables import read_json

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
    return [
        agent.with_inputs(
            **{name: v for name, v in values.items() if name in agent.inputs.declared}
        )
        for agent in agents
    ]
