"""The desk. A reply is worked out with no lock held, and stored only if it still holds."""

import hashlib
import json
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
from negolog.logic.offers import Issue
from negolog.protocols.conversation import Conversation, Refused, resume
from negolog.protocols.conversation.conversation import whole
from negolog.protocols.conversation.messages import read_message
from negolog.protocols.conversation.replies import Answer, BadMessage
from negolog.protocols.conversation.subjects import OtherDeals
from negolog.service.messages import answer_of, fields_of
from negolog.service.store import CONVERSATIONS, DESK, REPLIES, VERSION, connect
from negolog.spec.forms import Input

_MOST_TRIES, _CUSTOMERS_KEPT = 50, 256
_FOREVER = sys.float_info.max
Result = TypeVar("Result", bound=Answer | None)
_COLUMN = CONVERSATIONS.c


class Invitation(NamedTuple):
    """A new conversation. Its token is not stored, so this is the one time that it is seen."""

    id: str
    token: str


class Taken(NegologError):
    """A partner's name that the desk has already."""


def digest(text: str) -> str:
    """What is stored in place of a secret."""
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


class Desk:
    """One agent's conversations, in an SQLite file or at a PostgreSQL URL."""

    def __init__(
        self, agent: Agent, store: PathLike = "desk.db", *, valid_for: timedelta = timedelta(7)
    ) -> None:
        """An offer of the agent's lapses after `valid_for`."""
        if not isinstance(agent, Agent):
            raise NegologError(f"expected an agent, not a {type(agent).__name__}. Use load_agent.")
        if not isinstance(valid_for, timedelta) or valid_for <= timedelta(0):
            raise NegologError("`valid_for` is a length of time, such as timedelta(days=7).")
        self._is_committed = bool(agent.spec.everywhere("commitments"))
        if self._is_committed and agent.spec.everywhere("goal"):
            raise agent.spec.error(
                "a desk counts only terms towards commitments. Make each goal an issue's value."
            )
        self.agent, self.store, self.valid_for = agent, store, valid_for
        self.engine = connect(store)
        self._customer = lru_cache(_CUSTOMERS_KEPT)(
            lambda inputs: agent.with_inputs(**json.loads(inputs))
        )

    def __getstate__(self) -> tuple[Agent, PathLike, timedelta]:
        return self.agent, self.store, self.valid_for

    def __setstate__(self, state: tuple[Agent, PathLike, timedelta]) -> None:
        Desk.__init__(self, state[0], state[1], valid_for=state[2])

    def close(self) -> None:
        """Close the connections to the database."""
        self.engine.dispose()

    # The owner.

    def open(
        self, partner: str, inputs: Mapping[str, object] | None = None, rounds: int = 10
    ) -> Invitation:
        """Start a conversation, in which the partner speaks first."""
        for name in (inputs := inputs or {}):
            if name in self.agent.inputs.declared and name not in self.askable:
                raise NegologError(
                    f"`{name}` is not for one conversation. Give a table to the desk's agent, and "
                    "an approval with `approve`."
                )
        own = self.agent.with_inputs(**inputs).inputs.as_json(only=inputs)
        talk = self._customer(json.dumps(own)).conversation(partner, rounds=rounds)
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
        """Give an approval for the offer that was referred, or else all that it awaits."""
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

        return self._change(partner, act, approved=given)

    def decline(self, partner: str) -> Answer:
        """Refuse to approve the offer that was referred."""
        return self._change(partner, Conversation.decline)

    def learn(self, partner: str, **inputs: object) -> None:
        """Change some inputs of one conversation."""
        self._change(partner, lambda talk: talk.learn(**inputs))

    def deals(self) -> dict[str, Any]:
        """The terms of each deal, by partner."""
        with self.engine.connect() as connection:
            query = select(_COLUMN.partner, _COLUMN.terms).where(_COLUMN.status == "agreed")
            return {row.partner: self._typed(row.terms) for row in connection.execute(query)}

    def record(self, partner: str) -> dict[str, Any] | None:
        """All that a deal rests on: its offer, inputs, claims, approvals and spec."""
        row = self._row(partner)
        return dict(row.deal) if row.status == "agreed" else None

    def conversation(self, partner: str) -> Conversation:
        """A copy to look at. What is done with it is not stored."""
        with self.engine.connect() as connection:
            others = self._others(connection, partner)
        return self._resumed(self._row(partner), others)

    @property
    def askable(self) -> dict[str, Input]:
        """The inputs that one conversation may have of its own."""
        declared = self.agent.inputs.declared.items()
        return {n: own for n, own in declared if isinstance(own, Input) and own.kind != "approval"}

    def find(self, **columns: str) -> Row[Any] | None:
        """The row with an `id`, `partner` or `token_hash`."""
        if not all(isinstance(text, str) and text.isprintable() for text in columns.values()):
            return None
        with self.engine.connect() as connection:
            return connection.execute(select(CONVERSATIONS).filter_by(**columns)).first()

    def latest(self, status: str, most: int, skipped: int = 0) -> list[Row[Any]]:
        """Rows that are "open", "referred", "agreed" or "no deal", the last to change first."""
        query = select(CONVERSATIONS).filter_by(status=status).order_by(_COLUMN.changed.desc())
        with self.engine.connect() as connection:
            return list(connection.execute(query.limit(most).offset(skipped)))

    # The partner, and a drafter.

    def receive(self, partner: str, message: object, key: str | None = None) -> Answer:
        """Hear a message and reply. The same `key` again gives the same reply."""
        return self._change(partner, lambda talk: talk.receive(message), message, key)

    def hear(self, partner: str, message: object) -> None:
        """Hear a message, and leave the reply to `send`."""
        self._change(partner, lambda talk: talk.hear(message), message)

    def send(self, partner: str, draft: object) -> Answer:
        """Send a draft that is legal and paced, or raise `Refused`."""
        return self._change(partner, lambda talk: talk.send(draft))

    # One change.

    def _change(
        self,
        partner: str,
        act: Callable[[Conversation], Result],
        message: object = None,
        key: str | None = None,
        approved: Mapping[str, str] | None = None,
    ) -> Result:
        for _ in range(_MOST_TRIES):
            row = self._row(partner)
            with self.engine.connect() as connection:
                others = self._others(connection, partner)
                keyed = {"conversation": row.id, "key_hash": digest(str(key))}
                query = select(REPLIES).filter_by(**keyed)
                earlier = None if key is None else connection.execute(query).first()
            heard = None if message is None else read_message(message, self.issues or None)
            keyed["message_hash"] = digest(json.dumps(jsonable(heard), sort_keys=True))
            if earlier:
                if earlier.message_hash != keyed["message_hash"]:
                    raise BadMessage("that key was used for another message. Use a new one.")
                return cast(Result, answer_of(earlier.reply, self.issues))
            answer: Answer | None = None
            talk, refusal = self._resumed(row, others), None
            talk.lapsed, before = (row.binds_until or 0) <= time.time(), len(talk.state.moves)
            try:
                answer = act(talk)
            except Refused as refused:
                refusal = refused
            changes = self._changes(row, talk, len(talk.state.moves) > before, approved or {})
            said = (
                [["partner", str(heard if isinstance(heard, str) else whole(heard))]]
                if heard
                else []
            )
            changes["lines"] = row.lines + said + ([["desk", answer.message]] if answer else [])
            with self.engine.begin() as connection:
                if not self._store(connection, row, talk, others, changes):
                    continue
                if key is not None and answer:
                    reply = fields_of(answer) | {"after": answer.after}
                    connection.execute(REPLIES.insert(), keyed | {"reply": reply})
            if refusal:
                raise refusal
            return cast(Result, answer)
        raise LimitError("the desk is too busy. Try again.")

    def _changes(
        self, row: Row[Any], talk: Conversation, has_moved: bool, approved: Mapping[str, str]
    ) -> dict[str, Any]:
        now, outcome, offer = time.time(), talk.outcome, talk.binding
        status = outcome.status if outcome else "referred" if talk.referred else "open"
        changes = {"state": talk.dumps(), "status": status, "changed": now}
        changes["revision"] = row.revision + 1
        if has_moved:
            until = _FOREVER if outcome else now + self.valid_for.total_seconds()
            changes |= {"terms": offer and jsonable(offer.terms), "binds_until": offer and until}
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
                    "spec": self._fingerprint,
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
        """False if the conversation has moved on, or if other deals now rule its offer out."""
        if self._is_committed and changes.get("terms"):
            connection.execute(DESK.update().values(version=VERSION))  # One writer at a time.
            now = self._others(connection, row.partner)
            if now != others and not talk.holds_beside(now):
                return False
        query = CONVERSATIONS.update().filter_by(id=row.id, revision=row.revision)
        return connection.execute(query, changes).rowcount == 1

    def _others(self, connection: Connection, partner: str) -> OtherDeals | None:
        if not self._is_committed:
            return None
        query = select(_COLUMN.partner, _COLUMN.status, _COLUMN.terms).where(
            _COLUMN.binds_until > time.time(), _COLUMN.partner != partner
        )
        agreed, standing = dict[str, Any](), dict[str, Any]()
        for row in connection.execute(query):
            (agreed if row.status == "agreed" else standing)[row.partner] = self._typed(row.terms)
        return OtherDeals(agreed, standing)

    def _row(self, partner: str) -> Row[Any]:
        if (row := self.find(partner=partner)) is None:
            raise NegologError(f"`{excerpt(str(partner))}` has no conversation. Call `open` first.")
        return row

    def _resumed(self, row: Row[Any], others: OtherDeals | None) -> Conversation:
        inputs = {name: value for name, value in row.inputs.items() if name in self.askable}
        return resume(self._customer(json.dumps(inputs)), row.state, others=others)

    def _typed(self, terms: Mapping[str, Any]) -> Any:
        return read_message(terms, self.issues) if terms else {}

    @property
    def issues(self) -> Mapping[str, Issue]:
        """The issues, for any customer. There are none if the talk is on goals alone."""
        return self.agent.unbounded_issues if self.agent.has_issues else {}

    @property
    def _fingerprint(self) -> str:
        spec = self.agent.spec
        views = {"": spec.sections, **spec.partners}.items()
        texts = {who: {n: [s.text for s in own] for n, own in view.items()} for who, view in views}
        return digest(json.dumps(texts, sort_keys=True))
