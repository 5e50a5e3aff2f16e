"""What a desk keeps of the past: its events, and the record of each deal. Neither ever changes."""

import hashlib
import json
import time
from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection, select

from negolog.agent import Agent
from negolog.errors import NegologError
from negolog.jsonable import jsonable
from negolog.logic.proposal import Proposal
from negolog.protocols.conversation import Conversation, policy
from negolog.service.schema import CONVERSATIONS, EVENTS

DECISIONS = ("approved", "declined")


def digest(text: str) -> str:
    """The SHA-256 of a text in hex, such as is stored in place of a secret."""
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


def fingerprint(agent: Agent) -> str:
    """A hash of the statements of an agent's spec."""
    key = fingerprint, *agent.spec.partners  # A spec shares its memo with its view for a stranger.
    if key not in (memo := agent.spec.memo):
        views = {"": agent.spec.sections, **agent.spec.partners}.items()
        texts = {who: {n: [s.text for s in own] for n, own in view.items()} for who, view in views}
        memo[key] = digest(json.dumps(texts, sort_keys=True))
    found: str = memo[key]
    return found


def add_event(
    connection: Connection,
    conversation: str | None,
    kind: str,
    data: Mapping[str, Any],
    when: float | None = None,
) -> None:
    """Append an event of one conversation or, with None, of the whole desk."""
    event = {"conversation": conversation, "kind": kind, "time": when or time.time()}
    connection.execute(EVENTS.insert(), event | {"data": jsonable(data)})


def events_of(connection: Connection, conversation: str) -> list[dict[str, Any]]:
    """The events of a conversation in order, each as its `kind`, its `time` and its data."""
    query = select(EVENTS).filter_by(conversation=conversation).order_by(EVENTS.c.id)
    return [{"kind": row.kind, "time": row.time, **row.data} for row in connection.execute(query)]


def events_after(connection: Connection, after: int, most: int) -> list[dict[str, Any]]:
    """The whole desk's events in order, from the one after a number."""
    query = select(EVENTS, CONVERSATIONS.c.partner).where(EVENTS.c.id > after)
    query = query.outerjoin(CONVERSATIONS, CONVERSATIONS.c.id == EVENTS.c.conversation)
    rows = connection.execute(query.order_by(EVENTS.c.id).limit(most))
    return [row._asdict() for row in rows]


def objective_of(talk: Conversation, offer: Proposal) -> dict[str, str] | None:
    """The `name` and the exact `value` of what the agent maximises or minimises, if anything."""
    if not (offer.terms and (objective := (terms := talk.agent.terms).profile.objective)):
        return None
    heard = terms.facts.admitted(talk.claims | offer.assumptions) | offer.goals
    try:
        value = terms.value(terms.normalised(offer.terms), heard | set(_approved(talk)))
        return {"name": objective.name, "value": jsonable(value)}
    except NegologError:
        return None


def _approved(talk: Conversation) -> list[str]:
    """The approvals that the deal has, or that the referred offer would have."""
    if talk.referred:
        return [*talk.state.approved, *talk.awaited]
    last = (note for note in talk.state.notes if note.move == len(talk.state.moves) - 1)
    return [name for note in last for name in note.content.get("approved", ())]


def record_of(talk: Conversation) -> dict[str, Any]:
    """What a deal that has just been made was judged on, apart from the owner's decisions."""
    agent, offer, state = talk.agent, talk.binding, talk.state
    assert offer is not None
    claims = {name: state.claims(name) for name in state.parties}
    replaced = {name: set(state.stated(name)) - claims[name] for name in state.parties}
    return {
        "offer": jsonable(offer),
        "terms": jsonable(policy.with_defaults(agent, offer.terms)),
        "claims": {name: sorted(own) for name, own in claims.items() if own},
        "replaced_claims": {name: sorted(own) for name, own in replaced.items() if own},
        "inputs": policy.input_values(agent) | policy.given_inputs(agent),
        "rows": policy.rows_read(agent, offer, talk.claims),
        "quote": jsonable(talk.quote(offer)),
        "objective": objective_of(talk, offer),
        "spec": fingerprint(talk.base),
        "time": time.time(),
    }
