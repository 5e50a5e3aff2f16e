"""The owner's form for a conversation's inputs."""

import csv
import io
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from starlette.datastructures import FormData

from negolog.agent import Agent
from negolog.errors import NegologError
from negolog.protocols.conversation import policy
from negolog.quotes.words import words_of
from negolog.service.history import digest
from negolog.service.inputs import Today
from negolog.spec.forms import InputTable

_MOST_CHOICES = 500


class InputField(NamedTuple):
    """One input's place in the form. Left blank, it takes the `usual` value, if there is one."""

    name: str
    label: str
    kind: str
    choices: list[tuple[str, str]]
    usual: str | None
    value: str

    @property
    def was(self) -> str:
        """A hash of the value, by which a form that comes back shows what was changed."""
        return _hash(self.value)


def fields_of(today: Today, own: Mapping[str, Any]) -> list[InputField]:
    """A field for each single input, and for each table that the desk lacks or that is `own`."""
    agent, words = today.agent, words_of(today.agent.spec)
    usual, found = policy.input_values(agent) | dict(today.singles), []
    for name, kind in policy.input_types(agent).items():
        label = words.label(name)
        if isinstance(table := agent.inputs.declared[name], InputTable):
            if name in own or name not in agent.given:
                found.append(
                    InputField(name, label, kind, [], None, _csv(table, own.get(name, [])))
                )
        elif kind != policy.APPROVAL:
            values = policy.input_choices(agent, name)
            choices = [(one, words.text(name, one)) for one in values]
            if kind == "boolean":
                choices = [("False", "No"), ("True", "Yes")]
            default = words.text(name, usual[name]) if name in usual else None
            choices = choices if len(choices) <= _MOST_CHOICES else []
            found.append(InputField(name, label, kind, choices, default, str(own.get(name, ""))))
    return found


def changed_values(agent: Agent, form: FormData) -> dict[str, Any]:
    """The inputs that were filled in, apart from those that were left as the form had them."""
    values: dict[str, Any] = {}
    for name, kind in policy.input_types(agent).items():
        text = str(form.get(f"input:{name}", "")).strip()
        if text and _hash(text) != form.get(f"was:{name}"):
            values[name] = _rows(agent, name, text) if kind == policy.TABLE else text
    return values


def _hash(text: str) -> str:
    return digest(text.strip().replace("\r\n", "\n"))[:16]


def _csv(table: InputTable, rows: list[dict[str, Any]]) -> str:
    writer = csv.DictWriter(text := io.StringIO(), [column.name for column in table.columns])
    writer.writeheader()
    writer.writerows({name: row.get(name) for name in writer.fieldnames} for row in rows)
    return text.getvalue().replace("\r\n", "\n")


def _rows(agent: Agent, name: str, text: str) -> Any:
    """A table that was typed or pasted, read as its file would be."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, f"{name}.csv")).write_bytes(text.encode(errors="replace"))
        try:
            return policy.given_inputs(agent.with_inputs(**{name: path}), [name])[name]
        except NegologError as error:
            place = f", line {error.line}" if error.line else ""
            raise NegologError(f"`{name}`{place}: {error.problem}") from None
