"""The desk, which keeps one agent's conversations in a database.

Concurrency is optimistic. A reply is computed with no lock held, and is stored only if the
conversation has not changed meanwhile and other deals still allow its offer. Otherwise it is
computed again.
"""

import hashlib
import json
import os
import secrets
import sys
import time
from collections.abc import Callable, Mapping
from datetime import timedelta
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar, cast

from sqlalchemy import Connection, Row, select
from sqlalchemy.exc import IntegrityError

from negolog.agent import Agent
from negolog.errors import LimitError, NegologError, excerpt
from negolog.files import PathLike
from negolog.jsonable import jsonable
from negolog.offers import Issue
from negolog.protocols.conversation import Conversation, Refused, resume
from negolog.protocols.conversation.conversation import as_proposal
from negolog.protocols.conversation.messages import read_message
from negolog.protocols.conversation.replies import Answer, BadMessage
from negolog.protocols.conversation.subjects import OtherDeals
from negolog.service.messages import answer_of, fields_of, stored_terms
from negolog.service.store import CONVERSATIONS, DESK, REPLIES, VERSION, connect
from negolog.spec.forms import Input

_MOST_TRIES, _AGENTS_CACHED = 50, 256
_FOREVER = sys.float_info.max
Result = TypeVar("Result", bound=Answer | None)
_COLUMN = CONVERSATIONS.c


class Invitation(NamedTuple):
    """A new conversation's id and its partner's token. Only the token's hash is stored."""

    id: str
    token: str


class Taken(NegologError):
    """The desk already has a conversation with a partner of this name."""


def digest(text: str) -> str:
    """The SHA-256 of a text in hex, such as is stored in place of a secret."""
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


class Desk:
    """One agent's conversations, in an SQLite file or at a PostgreSQL URL."""

    def __init__(
        self, agent: Agent, store: PathLike = "desk.db", *, valid_for: timedelta = timedelta(7)
    ) -> None:
        """Open or create the store. Each offer that the agent makes lapses after `valid_for`."""
        if not isinstance(agent, Agent):
            raise NegologError(f"expected an agent, not a {type(agent).__name__}. Use load_agent.")
        if not isinstance(store, str | os.PathLike):
            raise NegologError("the store is the path of an SQLite file, or a PostgreSQL URL.")
        if not isinstance(valid_for, timedelta) or valid_for <= timedelta(0):
            raise NegologError("`valid_for` is a length of time, such as timedelta(days=7).")
        self._has_commitments = bool(agent.spec.everywhere("commitments"))
        if self._has_commitments and agent.spec.everywhere("goal"):
            raise agent.spec.error(
                "a desk counts only terms towards commitments. Make each goal an issue's value."
            )
        self.agent, self.store, self.valid_for = agent, store, valid_for
        self.engine = connect(store)
        self._agent_with_inputs = lru_cache(_AGENTS_CACHED)(
            lambda inputs: agent.with_inputs(**json.loads(inputs))
        )

    def __getstate__(self) -> tuple[Agent, PathLike, timedelta]:
        return self.agent, self.store, self.valid_for

    def __setstate__(self, state: tuple[Agent, PathLike, timedelta]) -> None:
        Desk.__init__(self, state[0], state[1], valid_for=state[2])

    def close(self) -> None:
        """Close the connections to the database."""
        self.engine.dispose()

    # What the agent's owner calls.

    def open(
        self, partner: str, inputs: Mapping[str, object] | None = None, rounds: int = 10
    ) -> Invitation:
        """Start a conversation, in which the partner speaks first.

        `inputs` apply to this conversation alone. A partner's name can be used only once.
        """
        if not isinstance(inputs := inputs or {}, Mapping):
            raise NegologError(
                f"`inputs` maps names to values; a {type(inputs).__name__} does not."
            )
        for name in inputs:
            if name in self.agent.inputs.declared and name not in self.conversation_inputs:
                raise NegologError(
                    f"`{name}` is not for one conversation. Give a table to the desk's agent, and "
                    "an approval with `approve`."
                )
        own = self.agent.with_inputs(**inputs).inputs.as_json(only=inputs)
        talk = self._agent_with_inputs(json.dumps(own)).conversation(partner, rounds=rounds)
        new = Invitation(secrets.token_hex(8), secrets.token_urlsafe(32))
        row: dict[str, Any] = {
            "id": new.id,
            "partner": partner,
            "token_hash": digest(new.token),
            "inputs": own,
        }
        row |= {"state": talk.dumps(), "lines": [], "status": "open", "revision": 0}
        try:
            with self.engine.begin() as connection:
                connection.execute(CONVERSATIONS.insert(), row | {"changed": time.time()})
        except IntegrityError:
            raise Taken(f"`{excerpt(partner)}` has a conversation. Use another name.") from None
        return new

    def approve(self, partner: str, approval: str | None = None, by: str = "owner") -> Answer:
        """Approve the offer that was referred to the owner, and return the reply to the partner.

        Without `approval`, every approval that the offer needs is given. `by` goes into the deal's
        record.
        """
        given: dict[str, str] = {}

        def act(talk: Conversation) -> Answer:
            if not talk.referred:
                raise NegologError("no offer waits for an approval.")
            names = [approval] if approval else talk.awaited or sorted(talk.agent.inputs.approvals)
            given.clear()
            for name in names:
                if talk.referred:
                    answer, given[name] = talk.approve(name), by
            return answer

        return self._update(partner, act, approved=given)

    def decline(self, partner: str) -> Answer:
        """Refuse to approve the referred offer, and return the reply to the partner."""
        return self._update(partner, Conversation.decline)

    def learn(self, partner: str, **inputs: object) -> None:
        """Change some inputs of one conversation."""
        self._update(partner, lambda talk: talk.learn(**inputs))

    def deals(self) -> dict[str, Any]:
        """The terms of each deal, by partner."""
        with self.engine.connect() as connection:
            query = select(_COLUMN.partner, _COLUMN.terms).where(_COLUMN.status == "agreed")
            return {row.partner: self._terms(row) for row in connection.execute(query)}

    def record(self, partner: str) -> dict[str, Any] | None:
        """A deal's offer, claims, inputs, approvals, time and spec hash, or None with no deal."""
        row = self._row(partner)
        return dict(row.deal) if row.status == "agreed" else None

    def conversation(self, partner: str) -> Conversation:
        """A copy of a partner's conversation, for inspection. Changes to it are not stored."""
        with self.engine.connect() as connection:
            others = self._other_deals(connection, partner)
        return self._resumed(self._row(partner), others)

    @property
    def conversation_inputs(self) -> dict[str, Input]:
        """The inputs that may differ between conversations: all but tables and approvals."""
        declared = self.agent.inputs.declared.items()
        return {n: own for n, own in declared if isinstance(own, Input) and own.kind != "approval"}

    def find(self, **columns: str) -> Row[Any] | None:
        """The row of the conversation with this `id`, `partner` or `token_hash`, or None."""
        if not all(isinstance(text, str) and text.isprintable() for text in columns.values()):
            return None
        with self.engine.connect() as connection:
            return connection.execute(select(CONVERSATIONS).filter_by(**columns)).first()

    def latest(self, status: str, most: int, skipped: int = 0) -> list[Row[Any]]:
        """Up to `most` rows with this status, the latest change first, after skipping `skipped`.

        The status is "open", "referred", "agreed" or "no deal".
        """
        query = select(CONVERSATIONS).filter_by(status=status).order_by(_COLUMN.changed.desc())
        with self.engine.connect() as connection:
            return list(connection.execute(query.limit(most).offset(skipped)))

    # Messages from the partner, and replies drafted by a person or a language model.

    def receive(self, partner: str, message: object, key: str | None = None) -> Answer:
        """Record a partner's message, and store and return the agent's reply.

        `key` is an idempotency key. Repeating it with the same message gives the same reply, and
        with another message raises `BadMessage`.
        """
        return self._update(partner, lambda talk: talk.receive(message), message, key)

    def hear(self, partner: str, message: object) -> None:
        """Record a partner's message, and leave the reply to `send`."""
        self._update(partner, lambda talk: talk.hear(message), message)

    def send(self, partner: str, draft: object) -> Answer:
        """Send a draft that is legal and as good as the agent's own reply, or raise `Refused`."""
        return self._update(partner, lambda talk: talk.send(draft))

    # Loading, changing and storing a conversation.

    def _update(
        self,
        partner: str,
        act: Callable[[Conversation], Result],
        message: object = None,
        key: str | None = None,
        approved: Mapping[str, str] | None = None,
    ) -> Result:
        """Load a conversation, apply `act` and store the result. Retry if another writer won.

        A `Refused` from `act` is raised only after storing, because refusals are counted.
        """
        for _ in range(_MOST_TRIES):
            row = self._row(partner)
            with self.engine.connect() as connection:
                others = self._other_deals(connection, partner)
                keyed = {"conversation": row.id, "key_hash": digest(str(key))}
                query = select(REPLIES).filter_by(**keyed)
                earlier = None if key is None else connection.execute(query).first()
            issues = self.issues(partner)
            heard = None if message is None else read_message(message, issues or None)
            keyed["message_hash"] = digest(json.dumps(jsonable(heard), sort_keys=True))
            if earlier:
                if earlier.message_hash != keyed["message_hash"]:
                    raise BadMessage("that key was used for another message. Use a new one.")
                return cast(Result, answer_of(earlier.reply, issues))
            answer: Answer | None = None
            talk, refusal = self._resumed(row, others), None
            talk.lapsed, before = (row.binds_until or 0) <= time.time(), len(talk.state.moves)
            try:
                answer = act(talk)
            except Refused as refused:
                refusal = refused
            changes = self._changed_columns(
                row, talk, len(talk.state.moves) > before, approved or {}
            )
            said = (
                [["partner", str(heard if isinstance(heard, str) else as_proposal(heard))]]
                if heard
                else []
            )
            changes["lines"] = row.lines + said + ([["desk", answer.message]] if answer else [])
            with self.engine.begin() as connection:
                if not self._store(connection, row, talk, others, changes):
                    continue
                if key is not None and answer:
                    reply = fields_of(answer) | {"after": answer.after, "is_last": answer.is_last}
                    connection.execute(REPLIES.insert(), keyed | {"reply": reply})
            if refusal:
                raise refusal
            return cast(Result, answer)
        raise LimitError("the desk is too busy. Try again.")

    def _changed_columns(
        self, row: Row[Any], talk: Conversation, has_moved: bool, approved: Mapping[str, str]
    ) -> dict[str, Any]:
        now, outcome, offer = time.time(), talk.outcome, talk.binding
        status = outcome.status if outcome else "referred" if talk.referred else "open"
        changes = {"state": talk.dumps(), "status": status, "changed": now}
        changes["revision"] = row.revision + 1
        if has_moved:
            until = _FOREVER if outcome else now + self.valid_for.total_seconds()
            # Defaults are stored too, so that the deal counts the same after the spec is edited.
            defaults = talk.agent.terms.profile.defaults if talk.agent.has_issues else {}
            terms = offer and jsonable({**defaults, **offer.terms})
            changes |= {"terms": terms, "binds_until": offer and until}
        approved = {**(row.deal or {}).get("approved", {}), **approved}
        changes["deal"] = {"approved": approved} if status == "referred" else None
        if status == "agreed":
            changes["deal"] = (
                row.deal
                if row.status == "agreed"
                else {
                    "offer": jsonable(offer),
                    "claims": jsonable(getattr(outcome, "claims", {})),
                    "inputs": talk.agent.inputs.as_json(tables=False),
                    "approved": approved,
                    "spec": self.fingerprint,
                    "time": now,
                }
            )
        return changes

    def _store(
        self,
        connection: Connection,
        row: Row[Any],
        talk: Conversation,
        others: OtherDeals | None,
        changes: Mapping[str, Any],
    ) -> bool:
        """Write the changes, unless the row has changed or other deals rule out its offer.

        Returns whether they were written.
        """
        if self._has_commitments and changes.get("terms"):
            # Writing the desk's one row takes a lock, so only one process checks commitments.
            connection.execute(DESK.update().values(version=VERSION))
            now = self._other_deals(connection, row.partner)
            if now != others and not talk.is_legal_with(now):
                return False
        query = CONVERSATIONS.update().filter_by(id=row.id, revision=row.revision)
        return connection.execute(query, changes).rowcount == 1

    def _other_deals(self, connection: Connection, partner: str) -> OtherDeals | None:
        """The deals and unexpired offers with other partners, or None with no commitments."""
        if not self._has_commitments:
            return None
        query = select(_COLUMN.partner, _COLUMN.status, _COLUMN.terms).where(
            _COLUMN.binds_until > time.time(), _COLUMN.partner != partner
        )
        agreed, standing = dict[str, Any](), dict[str, Any]()
        for row in connection.execute(query):
            (agreed if row.status == "agreed" else standing)[row.partner] = self._terms(row)
        return OtherDeals(agreed, standing)

    def _row(self, partner: str) -> Row[Any]:
        if (row := self.find(partner=partner)) is None:
            raise NegologError(f"`{excerpt(str(partner))}` has no conversation. Call `open` first.")
        return row

    def _resumed(self, row: Row[Any], others: OtherDeals | None) -> Conversation:
        inputs = {
            name: value for name, value in row.inputs.items() if name in self.conversation_inputs
        }
        return resume(self._agent_with_inputs(json.dumps(inputs)), row.state, others=others)

    def _terms(self, row: Any) -> dict[str, Any]:
        return stored_terms(row.terms or {}, self.issues(row.partner))

    def issues(self, partner: str) -> Mapping[str, Issue]:
        """The issues with a partner, whatever the inputs. There are none in a deal on goals."""
        agent = self.agent.towards(partner) if partner in self.agent.spec.partners else self.agent
        return agent.unbounded_issues if agent.has_issues else {}

    @property
    def fingerprint(self) -> str:
        """A hash of the statements of the spec, which each deal records."""
        spec = self.agent.spec
        views = {"": spec.sections, **spec.partners}.items()
        texts = {who: {n: [s.text for s in own] for n, own in view.items()} for who, view in views}
        return digest(json.dumps(texts, sort_keys=True))
