"""A conversation as versioned JSON. The format is described in docs/conversations.md."""

import json
from datetime import date
from decimal import Decimal
from typing import Any

from negolog.dialogue import Note, Table
from negolog.dialogue.record import check
from negolog.dialogue.saving import document
from negolog.dialogue.transcript import member, moves_in, strings
from negolog.errors import NegologError, excerpt
from negolog.jsonable import Json
from negolog.language import literal
from negolog.logic.proposal import Proposal, terms_of
from negolog.protocols.conversation.policy import Types
from negolog.protocols.conversation.state import ConversationState, Meaning

FORMAT, VERSION = "negolog-conversation", 2

_CONTAINERS: dict[str, Any] = {"tuple": tuple, "set": set, "frozenset": frozenset, "dict": dict}
_PLAIN = (
    *("agent", "partner", "rounds", "seed", "strategy", "inputs", "learnt", "replaced", "types"),
    *("shown", "requoted", "weighed", "refusals", "deferred"),
    *("referred", "approved", "referrals", "declined"),
)


def dumps(state: ConversationState, table: Table | None = None) -> str:
    """A conversation as JSON, without the spec or the tables that the agent began with."""
    data = {"format": FORMAT, "version": VERSION} | {name: getattr(state, name) for name in _PLAIN}
    data["memory"] = _packed(state.scratch)
    data["notes"] = [note._asdict() for note in state.notes]
    data["transcript"] = document(state.dialogue(table or state.table()))
    return json.dumps(data)


def loads(text: str) -> ConversationState:
    """The conversation in some text from `dumps`, of this version or an earlier one."""
    try:
        data = json.loads(text)
    except (TypeError, ValueError, RecursionError):
        raise NegologError(
            "this is not JSON, or it is cut short. Give the text from `dumps`."
        ) from None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise NegologError(f'this is not a conversation: it lacks "format": "{FORMAT}".')
    if (version := member(data, "version", int)) not in range(1, VERSION + 1):
        raise NegologError(
            f"this conversation has format version {version}, and this negolog reads versions "
            f"1 to {VERSION}. Upgrade negolog to open it."
        )
    rules, parties, moves = moves_in(member(data, "transcript", dict))
    agent, partner = member(data, "agent", str), member(data, "partner", str)
    _, objection = check(rules, parties, moves)
    if objection or sorted(parties) != sorted([agent, partner]):
        raise NegologError(
            "this conversation is damaged: "
            f"{objection.reason if objection else 'its parties differ.'}"
        )
    if not isinstance(memory := _unpacked(data.get("memory")), dict):
        raise NegologError("the `memory` of this conversation is damaged.")
    notes, weighed = member(data, "notes", list), member(data, "weighed", dict)
    state = ConversationState(
        agent,
        partner,
        on_terms=rules.protocol == "bargaining",
        rounds=member(data, "rounds", int),
        seed=data.get("seed", 0),
        strategy=data.get("strategy"),
        agent_opens=parties[0] == agent,
        moves=list(moves),
        notes=[Note(member(note, "move", int), note.get("content")) for note in notes],
        inputs=member(data, "inputs", dict),
        learnt=member(data, "learnt", dict),
        shown=_meanings(member(data, "shown", dict, {name: [[], None] for name in parties})),
        requoted=member(data, "requoted", bool, False),
        weighed={literal(claim): value and literal(value) for claim, value in weighed.items()},
        scratch=memory,
        refusals=member(data, "refusals", int),
        referred=member(data, "referred", bool),
        approved=list(strings(data, "approved")),
        declined=_indices(data, "declined", len(moves)),
    )
    if version == 1:
        state.types = _evident_types(state)
        state.referrals = sorted({*state.declined, *[len(state.moves) - 1] * state.referred})
    else:
        types = member(data, "types", dict)
        state.types = {section: member(types, section, dict) for section in state.types}
        state.referrals = _indices(data, "referrals", len(moves))
        state.replaced = member(data, "replaced", dict)
        state.deferred = member(data, "deferred", bool)
    return state


def _meanings(shown: Json) -> dict[str, Meaning]:
    try:
        return {party: Meaning(*meaning) for party, meaning in shown.items()}
    except TypeError:
        raise NegologError("what this conversation has `shown` is damaged.") from None


def _indices(data: Json, key: str, moves: int) -> list[int]:
    indices = member(data, key, list)
    if not all(type(index) is int and 0 <= index < moves for index in indices):
        raise NegologError(f"`{key}` must list moves.")
    return indices


def _evident_types(state: ConversationState) -> Types:
    """The types that show in the values of version 1, which did not record any.

    Only the offers that the agent made or accepted are sure to have values of the right type.
    """
    evident = {Decimal: "decimal", float: "real", list: "table"}
    inputs = {name: evident.get(type(v)) for name, v in (state.inputs | state.learnt).items()}
    issues: dict[str, str | None] = {}
    for move in state.moves:
        for name, value in terms_of(move.content or {}).items():
            issues.setdefault(name, None)
            if move.sender == state.agent and move.act != "reject":
                issues[name] = evident.get(type(value))
    return {"inputs": inputs, "issues": issues}


def _packed(value: Any) -> Json:
    """A strategy's memory as JSON. A value of a type that JSON lacks becomes `{tag: content}`."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list):
        return list(map(_packed, value))
    if isinstance(value, Decimal | date):
        return {"decimal" if isinstance(value, Decimal) else "date": str(value)}
    if isinstance(value, Proposal):
        return {"proposal": _packed(vars(value))}
    for tag, kind in _CONTAINERS.items():
        if isinstance(value, kind):
            members = (
                value.items()
                if tag == "dict"
                else sorted(value, key=repr)
                if "set" in tag
                else value
            )
            return {tag: list(map(_packed, members))}
    raise NegologError(
        f"a strategy's memory holds {excerpt(repr(value))}, which cannot be dumped. "
        "Keep plain data."
    )


def _unpacked(data: Json) -> Any:
    if isinstance(data, list):
        return list(map(_unpacked, data))
    if not isinstance(data, dict):
        return data
    readers: dict[str, Any] = {
        "decimal": Decimal,
        "date": date.fromisoformat,
        "proposal": lambda parts: Proposal(**parts),
    }
    try:
        ((tag, content),) = data.items()
        return (_CONTAINERS | readers)[tag](_unpacked(content))
    except (ValueError, KeyError, TypeError, ArithmeticError):
        raise NegologError("the `memory` of this conversation is damaged.") from None
