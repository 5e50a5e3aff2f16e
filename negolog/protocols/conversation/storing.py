"""A conversation as versioned JSON. The format is described in docs/conversations.md."""

import json
from datetime import date
from decimal import Decimal
from typing import Any

from negolog.agent import Agent
from negolog.dialogue import Note
from negolog.dialogue.transcript import document, from_document, member, strings
from negolog.errors import NegologError, excerpt
from negolog.jsonable import Json
from negolog.logic.proposal import Proposal
from negolog.protocols.bilateral import Choice
from negolog.protocols.conversation.conversation import Conversation, ConversationState
from negolog.protocols.conversation.subjects import OtherDeals
from negolog.terms import literal

FORMAT, VERSION = "negolog-conversation", 1

_CONTAINERS: dict[str, Any] = {"tuple": tuple, "set": set, "frozenset": frozenset, "dict": dict}


def dumps(talk: Conversation) -> str:
    """A conversation as JSON, without the spec or the tables that the agent began with."""
    state, inputs = talk.state, talk.base.inputs
    data = {
        "format": FORMAT,
        "version": VERSION,
        "agent": talk.agent.name,
        "partner": talk.partner,
        "rounds": talk.rounds,
        "seed": talk.seed,
        "strategy": talk.strategy if isinstance(talk.strategy, str | None) else {"own": True},
        "inputs": inputs.as_json(tables=False),
        "learnt": talk.base.having_inputs(state.learnt).inputs.as_json(only=state.learnt),
        "weighed": state.weighed,
        "memory": _packed(state.scratch),
        "refusals": state.refusals,
        "referred": state.referred,
        "approved": state.approved,
        "declined": state.declined,
        "notes": [note._asdict() for note in state.notes],
        "transcript": document(talk.dialogue),
    }
    return json.dumps(data)


def resume(
    agent: Agent, text: str, strategy: Choice = None, others: OtherDeals | None = None
) -> Conversation:
    """Restore a conversation from the text of `dumps`.

    Where the agent's inputs differ from those that the conversation began with, the agent's are
    used from here on.
    """
    try:
        data = json.loads(text)
    except (TypeError, ValueError, RecursionError):
        raise NegologError(
            "this is not JSON, or it is cut short. Give the text from `dumps`."
        ) from None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise NegologError(f'this is not a conversation: it lacks "format": "{FORMAT}".')
    if (version := member(data, "version", int)) != VERSION:
        raise NegologError(
            f"this conversation has format version {version}, and this negolog reads version "
            f"{VERSION}. Upgrade negolog to open it."
        )
    record, partner = from_document(member(data, "transcript", dict)), member(data, "partner", str)
    name = member(data, "agent", str)
    if (objection := record.check()) or sorted(record.parties) != sorted([name, partner]):
        raise NegologError(
            "this conversation is damaged: "
            f"{objection.reason if objection else 'its parties differ.'}"
        )
    if (record.protocol == "bargaining") != agent.towards(partner).has_issues:
        raise NegologError(
            f"this conversation is by {record.protocol}, which this spec cannot go on with."
        )
    if strategy is None and not isinstance(strategy := data.get("strategy"), str | None):
        raise NegologError("this conversation had a strategy of your own. Give it as `strategy`.")

    declared, now = agent.inputs.declared, agent.inputs.as_json(tables=False)
    began = {n: v for n, v in member(data, "inputs", dict).items() if n in declared}
    changed = {n for n, value in now.items() if n not in began or began[n] != value}
    if lacking := {n: value for n, value in began.items() if n not in now}:
        agent = agent.with_inputs(**lacking)
    learnt = {
        n: v for n, v in member(data, "learnt", dict).items() if n in declared and n not in changed
    }
    given = agent.with_inputs(**learnt).given if learnt else {}
    declined, weighed = member(data, "declined", list), member(data, "weighed", dict)
    if not all(type(index) is int and 0 <= index < len(record.moves) for index in declined):
        raise NegologError("`declined` must list moves.")
    if not isinstance(memory := _unpacked(data.get("memory")), dict):
        raise NegologError("the `memory` of this conversation is damaged.")
    state = ConversationState(
        (record.parties[0], record.parties[1]),
        list(record.moves),
        [
            Note(member(note, "move", int), note.get("content"))
            for note in member(data, "notes", list)
        ],
        {name: given[name] for name in learnt},
        {literal(claim): value and literal(value) for claim, value in weighed.items()},
        memory,
        member(data, "refusals", int),
        member(data, "referred", bool),
        list(strings(data, "approved")),
        declined,
    )
    agent = agent if agent.name == name else agent.renamed(name)
    return Conversation(
        agent, partner, member(data, "rounds", int), strategy, data.get("seed", 0), state, others
    )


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
