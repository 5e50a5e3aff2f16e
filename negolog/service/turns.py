"""One change to a stored conversation: load it, act on it, and store the result.

Concurrency is optimistic. A reply is computed with no lock held. It is stored only if neither the
conversation nor the desk's inputs have changed meanwhile, and other deals still allow its offer.
"""

import json
import time
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import Connection, Row

from negolog.protocols.conversation import Answer, Conversation, resume
from negolog.protocols.conversation.conversation import Circumstances
from negolog.protocols.conversation.policy import OtherDeals
from negolog.protocols.conversation.replies import WAIT
from negolog.service import history, ledger
from negolog.service.inputs import Today, revisions
from negolog.service.schema import CONVERSATIONS, FOREVER

_EVENT_OF = {"referred": "referred", "agreed": "agreed", "no deal": "ended"}


def resumed(row: Row[Any], today: Today, others: OtherDeals | None) -> Conversation:
    """A stored conversation under today's inputs."""
    circumstances = Circumstances(
        inputs={**today.singles, **row.inputs},
        newer=[name for name, changed in today.changed.items() if changed > row.changed],
        others=others,
        lapsed=(row.binds_until or 0) <= time.time(),
        obstacle=today.obstacle,
    )
    return resume(today.agent, row.state, today=circumstances)


class Turn:
    """A conversation as it was loaded, and what is to be stored with it."""

    def __init__(self, row: Row[Any], today: Today, others: OtherDeals | None) -> None:
        self.row, self.today, self.others = row, today, others
        self.talk = resumed(row, today, others)
        self.lines: list[list[str]] = []
        self.events: list[tuple[str, dict[str, Any]]] = []
        self._before = self.talk.state.copy()
        self._offer_columns: dict[str, Any] = {}
        self._record: dict[str, Any] | None = None

    def has_changed(self, answer: Answer | None) -> bool:
        """Whether there is anything to store. A partner who is told to wait leaves no trace."""
        if answer and answer.act == WAIT:
            return self.talk.state != self._before
        return self.row.status in ledger.OPEN

    def settle(
        self, answer: Answer | None, valid_for: timedelta, hold_for: timedelta
    ) -> Answer | None:
        """Work out what now binds and until when, and return the answer with those times."""
        talk, now = self.talk, time.time()
        if talk.state.moves != self._before.moves:
            share, lapses = ledger.share_of(talk), now + valid_for.total_seconds()
            releases = min(lapses, now + hold_for.total_seconds())
            self._offer_columns = {
                "terms": share and share.terms,
                "share": share and share._asdict(),
                "binds_until": talk.binding and (FOREVER if talk.outcome else lapses),
                "holds_until": share and (FOREVER if talk.outcome else releases),
            }
            if talk.dialogue.agreed:
                self._record = history.record_of(talk)
            if answer and talk.standing:
                says_so = self.others is not None and releases < lapses
                held_until = _moment(releases) if says_so else None
                answer = replace(answer, valid_until=_moment(lapses), held_until=held_until)
        if answer:
            self.lines.append(["desk", answer.message])
        return answer

    def store(self, connection: Connection) -> bool:
        """Write the changes, unless what they rest on has changed. Return whether it did."""
        row, talk, columns = self.row, self.talk, self._columns()
        if revisions(connection) != self.today.revisions:
            return False
        if columns.get("share"):
            others = ledger.other_deals(connection, self.today.agent, row.partner)
            if others != self.others and not talk.is_legal_with(others):
                return False
        update = CONVERSATIONS.update().filter_by(id=row.id, revision=row.revision)
        if connection.execute(update, columns).rowcount != 1:
            return False
        for kind, data in self.events:
            history.add_event(connection, row.id, kind, data)
        if columns["status"] != row.status and columns["status"] in _EVENT_OF:
            offer = talk.referred or talk.binding
            history.add_event(connection, row.id, _EVENT_OF[columns["status"]], {"offer": offer})
        if self._record:
            events = history.events_of(connection, row.id)
            decisions = [event for event in events if event["kind"] in history.DECISIONS]
            deal = self._record | {"approved": self._approved, "decisions": decisions}
            connection.execute(CONVERSATIONS.update().filter_by(id=row.id), {"deal": deal})
        return True

    def _columns(self) -> dict[str, Any]:
        row, talk, state = self.row, self.talk, self.talk.state
        status = talk.outcome.status if talk.outcome else "referred" if talk.referred else "open"
        types = state.types
        if self._record and (share := self._offer_columns["share"]):
            types = types | {"issues": share["types"]["issues"]}
        return self._offer_columns | {
            "state": talk.dumps(),
            "types": json.dumps(types, sort_keys=True),
            "inputs": {name: value for name, value in row.inputs.items() if name in state.inputs},
            "lines": row.lines + self.lines,
            "status": status,
            "deal": {"approved": self._approved} if status == "referred" else None,
            "revision": row.revision + 1,
            "changed": time.time(),
        }

    @property
    def _approved(self) -> Mapping[str, str]:
        """Who gave each approval for the offer that was last referred, while it is on the table."""
        given = {data["approval"]: data["by"] for kind, data in self.events if kind == "approved"}
        return {**(self.row.deal or {}).get("approved", {}), **given}


def _moment(seconds: float) -> datetime:
    latest = datetime.max.replace(year=9000, tzinfo=UTC).timestamp()
    return datetime.fromtimestamp(int(min(seconds, latest)), UTC)
