"""The desk, which keeps one agent's conversations in a database."""

import json
import secrets
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import cache
from logging import getLogger
from typing import Any, NamedTuple, TypeVar, cast

from sqlalchemy import Row, Select, bindparam, select

from negolog.agent import Agent
from negolog.errors import NegologError, excerpt
from negolog.files import PathLike
from negolog.lines import nested
from negolog.logic.proposal import Proposal
from negolog.protocols.bilateral import Choice
from negolog.protocols.conversation import (
    Answer,
    Conversation,
    Refused,
    Waiting,
    fitting,
    policy,
    resume,
)
from negolog.protocols.conversation.messages import Named, with_terms
from negolog.protocols.conversation.replies import WAIT, BadMessage
from negolog.protocols.conversation.today import Circumstances, check_choice
from negolog.quotes.quote import Quote
from negolog.quotes.words import words_of
from negolog.service import history, ledger, listing, messages
from negolog.service.history import digest
from negolog.service.inputs import DeskInputs, rename_inputs
from negolog.service.listing import Page, Search, Total
from negolog.service.schema import CONVERSATIONS, DESK, REPLIES
from negolog.service.store import Busy, Store, Unavailable
from negolog.service.turns import Turn, resumed

POLL_SECONDS = 0.2
"""How often a wait for the next event looks at the database."""
_MOST_TRIES = 50
Result = TypeVar("Result", bound=Answer | None)
_COLUMN = CONVERSATIONS.c


class Invitation(NamedTuple):
    """A new conversation's id and its partner's token. Only the token's hash is stored."""

    id: str
    token: str


class Desk:
    """One agent's conversations, in an SQLite file or on a PostgreSQL server."""

    def __init__(
        self,
        agent: Agent,
        store: PathLike = "desk.db",
        *,
        valid_for: timedelta = timedelta(days=7),
        hold_for: timedelta = timedelta(minutes=15),
        renamed: fitting.Renamed | None = None,
        strategy: Choice = None,
    ) -> None:
        """Open or create the store, and log any `problems`.

        Each offer that the agent makes holds its share of a stock or budget for `hold_for`, and
        lapses after `valid_for`. `renamed` says what became of stored inputs and issues: a new
        name, the same name if only the type changed, or None for one that is gone. `strategy` is
        for the conversations that are opened from now on, as in `Agent.conversation`.
        """
        if not isinstance(agent, Agent):
            raise NegologError(f"expected an agent, not a {type(agent).__name__}. Use load_agent.")
        if not isinstance(valid_for, timedelta) or valid_for <= timedelta(0):
            raise NegologError("`valid_for` is a length of time, such as timedelta(days=7).")
        if not isinstance(hold_for, timedelta) or hold_for < timedelta(0):
            raise NegologError("`hold_for` is a length of time, such as timedelta(minutes=15).")
        if ledger.has_commitments(agent) and agent.spec.everywhere("goal"):
            raise agent.spec.error(
                "a desk counts only terms towards commitments. Make each goal an issue's value."
            )
        check_choice(strategy, agent)
        types = policy.input_types(agent)
        policy.refuse_misread(agent, [n for n in agent.inputs.lacking if types[n] != policy.TABLE])
        if renamed:
            fitting.check_renamed(agent, renamed)
        self.agent, self.valid_for, self.hold_for = agent, valid_for, hold_for
        self.strategy, self.store = strategy, Store(store)
        if renamed:
            with self.store.writing() as connection:
                rename_inputs(connection, agent, renamed)
                ledger.rename(connection, agent, renamed)
        self.inputs = DeskInputs(agent, self.store)
        for problem in self.problems():
            getLogger("negolog").warning("%s", problem)

    def close(self) -> None:
        """Close the connections to the database."""
        self.store.close()

    # What the agent's owner calls.

    def open(
        self,
        partner: str,
        inputs: Mapping[str, object] | None = None,
        rounds: int = 10,
        *,
        by: str = "owner",
        again: bool = False,
        token: str | None = None,
    ) -> Invitation:
        """Start a conversation, in which the partner speaks first.

        `inputs` apply to this conversation alone, and may be tables, such as an order's lines. A
        name can be used only once, unless `again` is true and its conversation has ended: that one
        is then kept under the name with a number. `token` is the partner's, if you make your own.
        """
        if not isinstance(inputs := inputs or {}, Mapping):
            raise NegologError(
                f"`inputs` maps names to values; a {type(inputs).__name__} does not."
            )
        types = policy.input_types(self.agent)
        for name in (name for name in inputs if types.get(name) == policy.APPROVAL):
            raise NegologError(f"`{name}` is given for one offer at a time, with `approve`.")
        if (today := self.inputs.today()).obstacle:
            raise Waiting(today.obstacle)
        own = policy.given_inputs(today.agent.with_inputs(**inputs), inputs)
        tables = {name: own.pop(name) for name in inputs if types[name] == policy.TABLE}
        circumstances = Circumstances({**today.singles, **own}, own=list(inputs))
        agent = policy.with_inputs(today.agent, tables)
        talk = Conversation(agent, partner, rounds, self.strategy, today=circumstances)
        if tables:
            talk = resume(today.agent, talk.dumps(), talk.strategy, circumstances)
            talk.learn(**tables)
        new = Invitation(secrets.token_hex(8), token or secrets.token_urlsafe(32))
        row = {"id": new.id, "partner": partner, "token_hash": digest(new.token), "inputs": own}
        row |= {"state": talk.dumps(), "types": json.dumps(talk.state.types, sort_keys=True)}
        with self.store.writing() as connection:
            ledger.free_name(connection, self.agent, partner, again)
            start = {"lines": [], "said": [], "status": "open", "revision": 0}
            start |= dict.fromkeys(("opened", "changed"), time.time())
            connection.execute(CONVERSATIONS.insert(), row | start)
            listing.count(connection, None, start)
            history.add_event(connection, new.id, "opened", {"inputs": own | tables, "by": by})
        return new

    def new_link(self, partner: str, by: str = "owner", *, token: str | None = None) -> Invitation:
        """Give a conversation a new token. The old one, and the link with it, opens nothing."""
        new = Invitation(self._row(partner).id, token or secrets.token_urlsafe(32))
        with self.store.writing() as connection:
            update = CONVERSATIONS.update().filter_by(id=new.id)
            connection.execute(update, {"token_hash": digest(new.token)})
            history.add_event(connection, new.id, "relinked", {"by": by})
        return new

    def pause(self, partner: str, by: str = "owner") -> None:
        """Put a conversation on hold. Until `unpause`, it is `waiting` and nothing is signed."""
        self._set_paused(partner, by or "owner", is_paused=True)

    def unpause(self, partner: str, by: str = "owner") -> None:
        """Take a conversation off hold."""
        self._set_paused(partner, by, is_paused=False)

    def _set_paused(self, partner: str, by: str, is_paused: bool) -> None:
        def act(turn: Turn) -> None:
            if turn.row.status not in ledger.OPEN:
                raise BadMessage("the conversation is over.")
            if is_paused != bool(turn.row.paused):
                turn.columns["paused"] = by if is_paused else None
                turn.events.append(("paused" if is_paused else "unpaused", {"by": by}))

        self._change(partner, act)

    def approve(
        self,
        partner: str,
        approval: str | None = None,
        by: str = "owner",
        *,
        terms: Named | None = None,
        revision: int | None = None,
    ) -> Answer:
        """Approve the offer that was referred to the owner, and return the reply to the partner.

        Without `approval`, every approval that the offer needs is given. `by` goes into the deal's
        record, and `terms` are as for `Conversation.approve`. A reply of "wait" means that offers
        to others hold what this one needs: it stays referred, and can be approved later.
        """

        def act(turn: Turn) -> Answer:
            turn.require_revision(revision)
            talk = turn.talk
            offer = talk.require_referral(terms)
            names = [approval] if approval else talk.awaited or sorted(policy.approvals(talk.agent))
            if not names:
                raise NegologError("the spec has no approval left to give. Decline the offer.")
            for name in names:
                answer = talk.approve(name, terms=terms)
                if answer.act == WAIT and talk.referred:
                    break
                turn.events.append(("approved", {"approval": name, "by": by, "offer": offer}))
                if not talk.referred:
                    break
            return answer

        return self._change(partner, act)

    def decline(
        self,
        partner: str,
        by: str = "owner",
        *,
        terms: Named | None = None,
        revision: int | None = None,
    ) -> Answer:
        """Refuse to approve the referred offer, and return the reply to the partner."""

        def act(turn: Turn) -> Answer:
            turn.require_revision(revision)
            turn.events.append(("declined", {"by": by, "offer": turn.talk.referred}))
            return turn.talk.decline(terms=terms)

        return self._change(partner, act)

    def learn(self, partner: str, *more: Mapping[str, object], **inputs: object) -> None:
        """Change some inputs of one conversation, which may also be given as a mapping.

        A deal keeps its inputs. It takes only those that the spec has gained since, for commitments
        to count it by.
        """
        values = {name: value for given in (*more, inputs) for name, value in given.items()}
        self.correct(partner, values)

    def correct(self, partner: str, values: Mapping[str, object], by: str = "owner") -> None:
        """`learn`, with the name of whoever did it for the history."""

        def act(turn: Turn) -> None:
            shown = turn.standing_quote()
            turn.talk.learn(**values)
            if shown and turn.standing_quote() != shown:
                turn.lapse()
            learnt = turn.talk.state.learnt
            checked = {name: learnt[name] for name in values if name in learnt}
            turn.events.append(("learnt", {"inputs": dict.fromkeys(values) | checked, "by": by}))
            if turn.row.status == "agreed" and turn.row.share:
                with self.store.writing() as connection:
                    ledger.add_inputs(connection, turn.row.id, self.agent, checked)

        self._change(partner, act)

    def close_conversation(self, partner: str, by: str = "owner") -> Answer:
        """Withdraw any offer and end a conversation with no deal, even if it is `waiting`."""

        def act(turn: Turn) -> Answer:
            turn.events.append(("closed", {"by": by}))
            return turn.talk.close()

        return self._change(partner, act)

    def replace_inputs(self, inputs: Mapping[str, object], by: str = "owner") -> None:
        """Replace tables or other inputs of the whole desk, in every process and after a restart.

        They hold until the desk is given other values, or a table's file changes.
        """
        self.inputs.replace(inputs, by)

    # Reading. All of it works whatever has become of the policy.

    def deals(self) -> dict[str, Any]:
        """Each deal as it was made, by partner: its terms, or a `Proposal` if it is on goals."""
        query = select(*_COLUMN["partner", "terms", "types"]).filter_by(status="agreed")
        with self.store.reading() as connection:
            rows = connection.execute(query.order_by(_COLUMN.changed)).all()
        return {row.partner: self._deal(row) for row in rows}

    def conversations(self, after: str | None = None, most: int = 50, **search: Any) -> Page:
        """A page of conversations, the latest change first. `after` is the last page's `next`.

        Search by `status`, by `text`, by the dates `since` and `until`, or with `paused=True`.
        """
        with self.store.reading() as connection:
            return listing.page(connection, self._search(search), after, most)

    def totals(self, **search: Any) -> dict[str, Total]:
        """By status, how many conversations a search finds, and what they come to."""
        with self.store.reading() as connection:
            return listing.totals(connection, self._search(search))

    def to_csv(self, **search: Any) -> str:
        """All the conversations that a search finds, as CSV. No cell of it is a formula."""
        pages = [self.conversations(None, listing.MOST_LISTED, **search)]
        while after := pages[-1].next:
            pages.append(self.conversations(after, listing.MOST_LISTED, **search))
        return listing.as_csv(entry for page in pages for entry in page.entries)

    def _search(self, search: Mapping[str, Any]) -> Search:
        for name in search.keys() - {"status", "text", "since", "until", "paused"}:
            raise NegologError(f"search by status, text, since, until or paused, not by `{name}`.")
        return Search(**search, zone=words_of(self.agent.spec).zone)

    def events(self, after: int = 0, most: int = 100, wait: float = 0) -> list[dict[str, Any]]:
        """The events whose `id` is over `after`, in order. With none, wait up to `wait` seconds.

        They are numbered as they are committed, so going on from the last `id` misses none.
        """
        deadline = time.monotonic() + wait
        while True:
            with self.store.reading() as connection:
                found = history.events_after(connection, after, most)
            if found or time.monotonic() >= deadline:
                return found
            time.sleep(POLL_SECONDS)

    def record(self, partner: str) -> dict[str, Any] | None:
        """All that a deal was judged on, as docs/desk.md lists it, or None with no deal."""
        row = self._row(partner)
        return dict(row.deal) if row.status == "agreed" else None

    def history(self, partner: str) -> list[dict[str, Any]]:
        """What has been done in a conversation, in order: each event's `kind`, `time` and data."""
        identity = self._row(partner).id
        with self.store.reading() as connection:
            return history.events_of(connection, identity)

    def conversation(self, partner: str) -> Conversation:
        """A copy of a partner's conversation, for inspection. Changes to it are not stored."""
        return self._load(self._row(partner)).talk

    def waiting(self, partner: str, alone: bool = False) -> str | None:
        """Why a conversation cannot be served, or None. With `alone`, no other deal is read."""
        row = self._row(partner)
        try:
            today = self.inputs.today()
            talk = resumed(row, today, None, self.strategy) if alone else self._load(row).talk
            return talk.waiting
        except Unavailable:
            raise
        except NegologError as error:
            return str(error)

    def problems(self) -> list[str]:
        """What keeps conversations waiting for the owner: lost names, and unreadable tables."""
        today = self.inputs.today()
        with self.store.reading() as connection:
            found = ledger.problems(connection, today.agent)
        return [f"every conversation waits: {today.obstacle}", *found] if today.obstacle else found

    def check(self) -> None:
        """Raise `Unavailable` unless the database answers."""
        with self.store.reading() as connection:
            connection.scalar(select(DESK.c.version))

    def find(self, **columns: str) -> Row[Any] | None:
        """The row of the conversation with this `id`, `partner` or `token_hash`, or None."""
        if not all(isinstance(text, str) and text.isprintable() for text in columns.values()):
            return None
        with self.store.reading() as connection:
            return connection.execute(_finding(*columns), columns).first()

    def has_answered(self, row: Row[Any], key: str) -> bool:
        """Whether a message with this key has had its reply in a row's conversation."""
        return self._stored_reply(row, key) is not None

    # Messages from the partner, and replies drafted by a person or a language model.

    def receive(
        self,
        partner: str,
        message: object,
        key: str | None = None,
        *,
        terms: Named | None = None,
        by: str | None = None,
        revision: int | None = None,
    ) -> Answer:
        """Record a partner's message, and store and return the agent's reply.

        With `terms`, an acceptance binds that offer or raises `Stale`. `key` is an idempotency key.
        Repeating it with the same message gives the same reply, and with another message raises
        `BadMessage`. A blank key is no key, and a reply of "wait" does not use one up.

        `by` names whoever relays the message for the partner. With the `revision` of the row that
        the partner was shown, any change since then raises `Stale`.
        """
        said = with_terms(message, terms)
        key = None if key is None or not str(key).strip() else str(key)

        def act(turn: Turn) -> Answer:
            turn.require_revision(revision)
            answer = turn.talk.receive(said)
            if turn.row.status == "agreed" and answer.quotes:  # The past stands.
                kept = turn.row.deal.get("quote")
                return replace(answer, quotes=(Quote.from_json(kept),) if kept else ())
            return answer

        return self._change(partner, act, said, key, by)

    def hear(self, partner: str, message: object, *, terms: Named | None = None) -> None:
        """Record a partner's message, and leave the reply to `send`."""
        said = with_terms(message, terms)
        self._change(partner, lambda turn: turn.talk.hear(said), said)

    def send(
        self,
        partner: str,
        draft: object,
        paced: bool = True,
        *,
        alternatives: Sequence[object] | None = None,
    ) -> Answer:
        """Send a draft reply, or raise `Refused`. The tests are those of `Conversation.send`."""
        return self._change(
            partner, lambda turn: turn.talk.send(draft, paced, alternatives=alternatives)
        )

    # Loading, changing and storing a conversation.

    def _change(
        self,
        partner: str,
        act: Callable[[Turn], Result],
        message: object = None,
        key: str | None = None,
        by: str | None = None,
    ) -> Result:
        """Load a conversation, apply `act` and store the result. Retry if another writer won.

        A `Refused` from `act` is raised only after storing, because refusals are counted.
        """
        for _ in range(_MOST_TRIES):
            row = self._row(partner)
            issues = policy.issues_with(self.agent, partner, messages.names_in(message))
            if key is not None and (earlier := self._earlier_reply(row, key, message)):
                return cast(Result, earlier)
            turn, refusal = self._load(row), None
            answer: Answer | None = None
            try:
                answer = act(turn)
            except Refused as refused:
                refusal = refused
            if not turn.has_changed(answer):
                return cast(Result, answer)
            if message is not None:
                turn.note_message(*messages.heard_as(message, issues), by)
            answer = turn.settle(answer, self.valid_for, self.hold_for)
            with self.store.writing() as connection:
                if not turn.store(connection):
                    continue
                if key is not None and answer:
                    reply = {"conversation": row.id, "key_hash": digest(key)}
                    reply["message_hash"] = messages.message_hash(message, issues)
                    reply["reply"] = messages.stored_reply(answer, message)
                    connection.execute(REPLIES.insert(), reply)
            if refusal:
                raise refusal
            return cast(Result, answer)
        raise Busy("the desk is too busy. Try again.")

    def _stored_reply(self, row: Row[Any], key: str) -> Row[Any] | None:
        query = select(REPLIES).filter_by(conversation=row.id, key_hash=digest(key))
        with self.store.reading() as connection:
            return connection.execute(query).first()

    def _earlier_reply(self, row: Row[Any], key: str, message: object) -> Answer | None:
        if (earlier := self._stored_reply(row, key)) is None:
            return None
        issues = policy.issues_with(self.agent, row.partner, messages.names_in(message))
        is_verbatim = earlier.reply.get("verbatim") == digest(repr(message))
        if not is_verbatim and earlier.message_hash != messages.message_hash(message, issues):
            raise BadMessage("that key was used for another message. Use a new one.")
        return messages.answer_of(earlier.reply, issues)

    def _load(self, row: Row[Any]) -> Turn:
        today, others = self.inputs.today(), None
        if row.status in ledger.OPEN and ledger.has_commitments(self.agent):
            with self.store.reading() as connection:
                others = ledger.other_deals(connection, today.agent, row.partner)
        return Turn(row, today, others, self.strategy)

    def _row(self, partner: str) -> Row[Any]:
        if (row := self.find(partner=partner)) is None:
            raise NegologError(f"`{excerpt(str(partner))}` has no conversation. Call `open` first.")
        return row

    def _deal(self, row: Any) -> dict[str, Any] | Proposal:
        if not row.terms:
            return Proposal(**self._row(row.partner).deal["offer"])
        issues = policy.issues_with(self.agent, row.partner)
        typed = messages.typed_terms(row.terms, json.loads(row.types)["issues"], issues)
        return cast(dict[str, Any], nested(typed))


@cache
def _finding(*columns: str) -> Select[Any]:
    """A query by some columns. Building one costs more than running it."""
    return select(CONVERSATIONS).filter_by(**{name: bindparam(name) for name in columns})
