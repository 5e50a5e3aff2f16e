"""Making changes to a desk's stored conversations, from any number of threads and processes.

Concurrency is optimistic. A reply is computed with no lock held, and computed again if another
writer has changed what it rests on.
"""

from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any, TypeVar, cast

from sqlalchemy import Row, bindparam, select

from negolog.protocols.bilateral import Choice
from negolog.protocols.conversation import Answer, Conversation, Refused, policy
from negolog.protocols.conversation.replies import BadMessage, Stale
from negolog.quotes.quote import Quote
from negolog.service import ledger, messages
from negolog.service.history import digest
from negolog.service.inputs import DeskInputs
from negolog.service.records import Records
from negolog.service.schema import REPLIES
from negolog.service.store import Busy
from negolog.service.turns import Basis, Turn, resumed

_MOST_TRIES, _MOST_KEPT = 50, 64
_REPLY = select(REPLIES).filter_by(conversation=bindparam("id"), key_hash=bindparam("key"))
Result = TypeVar("Result", bound=Answer | None)


@dataclass(eq=False)
class Clerk:
    """Loads a conversation, acts on it, and stores the result."""

    records: Records
    inputs: DeskInputs
    strategy: Choice
    valid_for: timedelta
    hold_for: timedelta
    _kept: OrderedDict[str, Conversation] = field(default_factory=OrderedDict)
    """The conversations that this process stored last, each under the very text that it stored.

    So one that has changed elsewhere is not found. Whoever uses one takes it out first.
    """

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_kept": OrderedDict()}

    def receive(
        self,
        row: Row[Any],
        message: object,
        key: str | None = None,
        by: str | None = None,
        seen: Basis | None = None,
    ) -> Answer:
        """`Desk.receive`, for a row that has just been read.

        With the basis of the page that the partner has `seen`, any change since raises `Stale`.
        """
        key = None if key is None or not str(key).strip() else str(key)

        def act(turn: Turn) -> Answer:
            if seen is not None and seen != Basis.of(turn.row, turn.today):
                raise Stale("nothing was done, since the page was out of date.")
            answer = turn.talk.receive(message, seen=seen is not None)
            if turn.row.status == "agreed" and answer.quotes:  # The past stands.
                kept = turn.row.deal.get("quote")
                return replace(answer, quotes=(Quote.from_json(kept),) if kept else ())
            return answer

        return self.change(row, act, message, key, by)

    def change(
        self,
        row: Row[Any],
        act: Callable[[Turn], Result],
        message: object = None,
        key: str | None = None,
        by: str | None = None,
    ) -> Result:
        """Apply `act` to a row's conversation and store the result. Retry if another writer won.

        A `Refused` from `act` is raised only after storing, because refusals are counted.
        """
        store = self.records.store
        issues = policy.issues_with(self.records.agent, row.partner, messages.names_in(message))
        for tries in range(_MOST_TRIES):
            if tries:
                row = self.records.find(id=row.id) or row
            if key is not None and (earlier := self.stored_reply(row, key)):
                return cast(Result, _repeated(earlier, message, issues))
            turn, refusal = self.load(row, self._kept.pop(row.state, None)), None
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
            with store.writing() as connection:
                if not turn.store(connection):
                    continue
                if key is not None and answer:
                    reply = {"conversation": row.id, "key_hash": digest(key)}
                    reply["message_hash"] = messages.message_hash(message, issues)
                    reply["reply"] = messages.stored_reply(answer, message)
                    connection.execute(REPLIES.insert(), reply)
            if turn.columns["status"] == "agreed":
                store.checkpoint()
            self.keep(turn.columns["state"], turn.talk)
            if refusal:
                raise refusal
            return cast(Result, answer)
        raise Busy("the desk is too busy. Try again.")

    def keep(self, text: str, talk: Conversation) -> None:
        """Spare the next turn the work of reading `text`, which is what `talk` was dumped as.

        A strategy of the owner's making may remember what the text does not, so it starts afresh.
        """
        if talk.outcome is None and isinstance(talk.strategy, str | None):
            self._kept[text] = talk
            if len(self._kept) > _MOST_KEPT:
                self._kept.popitem(last=False)

    def load(self, row: Row[Any], kept: Conversation | None = None) -> Turn:
        """A row's conversation under today's inputs, among today's other deals."""
        today, others = self.inputs.today(), None
        if row.status in ledger.OPEN and ledger.has_commitments(today.agent):
            with self.records.store.reading() as connection:
                others = ledger.other_deals(connection, today.agent, row.partner)
        return Turn(row, today, others, resumed(row, today, others, self.strategy, kept=kept))

    def stored_reply(self, row: Row[Any], key: str) -> Row[Any] | None:
        """The reply that a message with this key has had in a row's conversation, or None."""
        with self.records.store.reading() as connection:
            return connection.execute(_REPLY, {"id": row.id, "key": digest(key)}).first()


def _repeated(earlier: Row[Any], message: object, issues: Any) -> Answer:
    is_verbatim = earlier.reply.get("verbatim") == digest(repr(message))
    if not is_verbatim and earlier.message_hash != messages.message_hash(message, issues):
        raise BadMessage("that key was used for another message. Use a new one.")
    return messages.answer_of(earlier.reply, issues)
