"""Reading and checking a transcript, which `saving.py` or another program wrote."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import Any, TypeVar

from negolog.dialogue.parts import UNSETTLED, Move, Outcome, Rules
from negolog.dialogue.record import Dialogue, Note, check, partial_outcome
from negolog.dialogue.registry import rules_named
from negolog.dialogue.saving import FORMAT, VERSION
from negolog.errors import NegologError, SpecError
from negolog.files import PathLike, read_text
from negolog.jsonable import Json
from negolog.limits import Limits

TRANSCRIPT_LIMITS = Limits(file_megabytes=256)
"""Large enough to load a dialogue that ran to the default `max_moves`."""

_DECIMAL = re.compile(r"-?[0-9]{1,400}(\.[0-9]{1,400})?")
T = TypeVar("T")
Readers = dict[str, Callable[[str], object]]
"""By issue, how to read a value that JSON has as a string."""
_KINDS = {
    str: "a string",
    list: "a list",
    dict: "an object",
    int: "a whole number",
    bool: "a boolean",
}


def read_transcript(path: PathLike, limits: Limits) -> Dialogue:
    """Load a dialogue. Its outcome is replayed from its moves, not taken on trust."""
    try:
        data = json.loads(read_text(path, limits), parse_constant=_refuse_constant)
        json.dumps(data, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        problem = f"this is not JSON, or it is cut short ({error.msg}). Save the dialogue again."
        raise SpecError(problem, str(path), error.lineno) from None
    except (RecursionError, ValueError):
        problem = "this holds a number, a character or a depth of nesting that no transcript has."
        raise SpecError(problem, str(path)) from None
    try:
        return from_document(data)
    except NegologError as error:
        if type(error) not in (NegologError, SpecError):
            raise
        raise SpecError(error.problem, str(path)) from None


def member(data: Json, key: str, kind: type[T], default: T | None = None) -> T:
    """One member of a JSON object, of the right type. It is required unless it has a default."""
    if not isinstance(data, dict):
        raise NegologError(f"expected an object with `{key}`.")
    value = data.get(key, default)
    if type(value) is not kind:
        raise NegologError(f"`{key}` must be {_KINDS[kind]}.")
    return value


def strings(data: Json, key: str, default: list[str] | None = None) -> tuple[str, ...]:
    """A member of a JSON object that is a list of strings."""
    values = member(data, key, list, default)
    if not all(isinstance(value, str) for value in values):
        raise NegologError(f"`{key}` must be a list of strings.")
    return tuple(values)


def _refuse_constant(name: str) -> None:
    raise ValueError(name)


def moves_in(data: Json) -> tuple[Rules[Any], tuple[str, ...], tuple[Move, ...]]:
    """The rules, parties and moves of the dialogue in some JSON data. No move is checked."""
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise NegologError(f'this is not a transcript: it lacks "format": "{FORMAT}".')
    if (version := member(data, "version", int)) not in range(1, VERSION + 1):
        raise NegologError(
            f"this transcript has format version {version}, and this negolog reads versions "
            f"1 to {VERSION}." + " Upgrade negolog to open it." * (version > VERSION)
        )
    kind = rules_named(member(data, "protocol", str))
    try:
        rules = kind.from_settings(member(data, "settings", dict, {}))
    except (TypeError, ValueError, LookupError):
        raise NegologError(f"`settings` are not those of the {kind.protocol} protocol.") from None
    parties = strings(data, "parties")
    if len(set(parties)) < len(parties):
        raise NegologError("`parties` repeats a name.")
    readers: Readers = dict.fromkeys(strings(data, "decimals", []), _decimal)
    readers |= dict.fromkeys(strings(data, "dates", []), date.fromisoformat)
    moves = tuple(
        _move(rules, move, n, readers) for n, move in enumerate(member(data, "moves", list), 1)
    )
    return rules, parties, moves


def from_document(data: Json) -> Dialogue:
    """The dialogue in some JSON data."""
    rules, parties, moves = moves_in(data)
    viewer = member(data, "viewer", str) if "viewer" in data else None
    if viewer is None:
        return Dialogue(rules, parties, moves, _outcome(data, rules, parties, moves))
    notes = tuple(
        Note(member(note, "move", int), note.get("content"))
        for note in member(data, "notes", list, [])
    )
    if viewer not in parties or not all(0 <= note.move <= len(moves) for note in notes):
        raise NegologError("`viewer` must be a party, and each note must name a move.")
    view = Dialogue(rules, parties, moves, partial_outcome(viewer), {viewer: notes}, viewer, False)
    if member(data, "complete", bool, False):
        return replace(view, outcome=_outcome(data, rules, parties, moves), complete=True)
    return view


def _move(rules: Rules[Any], data: Json, number: int, readers: Readers) -> Move:
    try:
        act = member(data, "act", str)
        return Move(
            member(data, "sender", str),
            strings(data, "recipients"),
            act,
            rules.decode(act, _exact(data.get("content"), readers)),
            member(data, "thread", str, "main"),
        )
    except NegologError as error:
        raise NegologError(f"move {number}: {error.problem}") from None


def _exact(content: Json, readers: Readers, name: str = "") -> Any:
    """A move's content, with the strings that stand for decimals and dates read as such."""
    if readers and isinstance(content, dict):
        prefix = "" if name in ("", "terms") else f"{name}."
        return {key: _exact(inner, readers, prefix + key) for key, inner in content.items()}
    if name in readers and isinstance(content, str):
        with suppress(ValueError):
            return readers[name](content)
    return content


def _decimal(text: str) -> Decimal | str:
    return Decimal(text) if _DECIMAL.fullmatch(text) else text


def _outcome(
    data: Json, rules: Rules[Any], parties: tuple[str, ...], moves: tuple[Move, ...]
) -> Outcome:
    replayed, objection = check(rules, parties, moves)
    stored = member(data, "outcome", dict, {})
    if objection is None and stored.get("status") in UNSETTLED:
        return Outcome(stored["status"], member(stored, "detail", str, ""))
    return replayed
