"""The shares that commitments count, and keeping them and the open conversations fit for the spec.

A conversation's `share` is that of its deal or of its standing offer. It counts until
`holds_until`, so a conversation that holds nothing is never read here. Unlike a deal's record, a
share follows the names of today's spec.
"""

import json
import time
from collections import Counter
from functools import lru_cache
from itertools import count
from typing import Any

from sqlalchemy import Connection, Text, bindparam, case, cast, func, select

from negolog.agent import Agent
from negolog.errors import NegologError, excerpt
from negolog.jsonable import jsonable
from negolog.protocols.conversation import Conversation, fitting, policy, storing
from negolog.protocols.conversation.policy import OtherDeals, Share
from negolog.service.history import add_event
from negolog.service.schema import CONVERSATIONS

OPEN = ("open", "referred")
_COLUMN = CONVERSATIONS.c
_SHARES = select(_COLUMN.partner, _COLUMN.status, cast(_COLUMN.share, Text)).where(
    _COLUMN.holds_until > bindparam("now")
)
_SHARES_CACHED = 16_384


class Taken(NegologError):
    """The desk already has a conversation with a partner of this name."""


def free_name(connection: Connection, agent: Agent, partner: str, again: bool) -> None:
    """Raise `Taken` if a name is in use or, with `again`, move an ended conversation aside.

    The new conversation gets the plain name, so that every rule about that partner applies to it.
    """

    def holder(name: str) -> Any:
        query = select(_COLUMN.id, _COLUMN.status).filter_by(partner=name)
        return connection.execute(query).first()

    if (earlier := holder(partner)) is None:
        return
    if not again or earlier.status in OPEN:
        advice = "Close it first" if again else "Once it has ended, open another with `again`"
        raise Taken(f"`{excerpt(partner)}` has a conversation. {advice}, or use another name.")
    if earlier.status == "agreed" and has_commitments(agent):
        raise Taken(
            f"commitments count one deal for each name, and `{excerpt(partner)}` has one. Use "
            "another name, which they will count as another partner."
        )
    name = next(name for number in count(1) if not holder(name := f"{partner} ({number})"))
    connection.execute(CONVERSATIONS.update().filter_by(id=earlier.id), {"partner": name})
    add_event(connection, earlier.id, "superseded", {"name": name})


def has_commitments(agent: Agent) -> bool:
    """Whether any of an agent's rules concern its deals with others."""
    return bool(agent.spec.everywhere("commitments"))


def share_of(talk: Conversation) -> Share | None:
    """The share of a conversation's deal or standing offer, if it has one with terms.

    Defaults are part of it, so that it counts the same after the spec is edited.
    """
    if (offer := talk.binding) is None or not offer.terms:
        return None
    terms, inputs = policy.with_defaults(talk.agent, offer.terms), policy.input_values(talk.agent)
    today = policy.types_with(talk.base, talk.partner)
    types = {
        "inputs": {name: today["inputs"][name] for name in inputs},
        "issues": {name: today["issues"][name] for name in policy.declared_names(terms)},
    }
    return Share(jsonable(terms), inputs, types)


def other_deals(connection: Connection, agent: Agent, partner: str) -> OtherDeals | None:
    """The deals and holds of all other partners, or None if the agent has no commitments.

    An input that the spec has gained since a share was stored has its default in it, if it has one.
    Today's date is no default for an earlier deal.
    """
    if not has_commitments(agent):
        return None
    clocked = agent.spec.vocabulary.clock_inputs
    defaults = {n: value for n, value in policy.input_values(agent).items() if n not in clocked}
    others: dict[bool, dict[str, Share]] = {True: {}, False: {}}
    for name, status, text in connection.execute(_SHARES, {"now": time.time()}).all():
        if name != partner:
            share = _share_in(text)
            if not defaults.keys() <= share.inputs.keys():
                share = share._replace(inputs={**defaults, **share.inputs})
            others[status == "agreed"][name] = share
    return OtherDeals(agreed=others[True], held=others[False])


@lru_cache(maxsize=_SHARES_CACHED)
def _share_in(text: str) -> Share:
    """Every reply reads every share twice, and few have changed since the last."""
    return Share(**json.loads(text))


def add_inputs(connection: Connection, identity: str, agent: Agent, values: dict[str, Any]) -> None:
    """Give a deal's share those of some checked inputs for which it has no value yet."""
    share = connection.execute(select(_COLUMN.share).filter_by(id=identity)).scalar_one()
    types = policy.input_types(agent)
    new = {n: v for n, v in values.items() if n not in share["inputs"] and types[n] != policy.TABLE}
    if new:
        share["inputs"] |= new
        share["types"]["inputs"] |= {name: types[name] for name in new}
        connection.execute(CONVERSATIONS.update().filter_by(id=identity), {"share": share})
        add_event(connection, identity, "learnt", {"inputs": new})


def problems(connection: Connection, agent: Agent) -> list[str]:
    """What waits for the owner's word, in a sentence for each cause."""
    named = case((_COLUMN.partner.in_(agent.spec.partners), _COLUMN.partner), else_="")
    kinds = select(_COLUMN.types, named.label("named")).where(_COLUMN.status.in_(OPEN)).subquery()
    waiting = Counter[fitting.Misfit]()
    for types, partner, number in connection.execute(
        select(kinds, func.count()).group_by(*kinds.c)
    ):
        for misfit in fitting.misfits(json.loads(types), policy.types_with(agent, partner)):
            waiting[misfit] += number
    found = [
        f"{number:,} {'conversation waits' if number == 1 else 'conversations wait'}: {misfit}"
        for misfit, number in waiting.items()
    ]
    others = other_deals(connection, agent, "")
    causes = {cause: name for name, cause in fitting.miscounts(agent, others)} if others else {}
    return found + [
        f"every other conversation waits, as commitments cannot count `{excerpt(name)}`: {cause}"
        for cause, name in causes.items()
    ]


def rename(connection: Connection, agent: Agent, renamed: fitting.Renamed) -> None:
    """Give the open conversations, and all shares, today's names. No deal's record changes."""
    is_live = _COLUMN.status.in_(OPEN) | (_COLUMN.status == "agreed")
    query = select(*_COLUMN["id", "partner", "status", "inputs", "types", "share"]).where(is_live)
    for row in connection.execute(query).all():
        today, changes = policy.types_with(agent, row.partner), dict[str, Any]()
        if row.share:
            share = fitting.rename_share(Share(**row.share), renamed, today)
            if share._asdict() != row.share:
                changes["share"] = share._asdict()
        types = json.loads(row.types)
        if row.status in OPEN and fitting.renamed_types(types, renamed, today) != types:
            changes |= _renamed_columns(connection, row.id, renamed, today)
        if changes:
            update = CONVERSATIONS.update().filter_by(id=row.id)
            connection.execute(update.values(revision=_COLUMN.revision + 1, **changes))
            before = {"share": row.share, "inputs": row.inputs}
            add_event(connection, row.id, "renamed", {"renamed": renamed, "before": before})


def _renamed_columns(
    connection: Connection, identity: str, renamed: fitting.Renamed, today: policy.Types
) -> dict[str, Any]:
    row = connection.execute(select(CONVERSATIONS).filter_by(id=identity)).one()
    state = storing.loads(row.state)
    fitting.rename_state(state, renamed, today)
    return {
        "state": storing.dumps(state),
        "types": json.dumps(state.types, sort_keys=True),
        "inputs": fitting.renamed_keys(row.inputs, renamed),
        "terms": row.terms and fitting.renamed_keys(row.terms, renamed),
    }
