"""One change to a stored conversation, and all that is stored with it.

It is stored only if neither the conversation nor the desk's inputs have changed since they were
read, and other deals still allow its offer.
"""

import json
import time
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, bindparam

from negolog.inputs import inputs
from negolog.logic.proposal import Proposal
from negolog.protocols.bilateral import Choice
from negolog.protocols.conversation import Answer, Conversation, resume
from negolog.protocols.conversation.policy import OtherDeals
from negolog.protocols.conversation.replies import WAIT, Stale
from negolog.protocols.conversation.today import Circumstances
from negolog.quotes.quote import Quote
from negolog.quotes.words import words_of
from negolog.report.wording import printable
from negolog.service import history, ledger, listing
from negolog.service.inputs import Today, revisions
from negolog.service.schema import CONVERSATIONS, FOREVER

_EVENT_OF = {"referred": "referred", "agreed": "agreed", "no deal": "ended"}
_UPDATE = CONVERSATIONS.update().filter_by(id=bindparam("this"), revision=bindparam("loaded"))


def resumed(
    row: Row[Any],
    today: Today,
    others: OtherDeals | None,
    strategy: Choice = None,
    to_show: bool = False,
    kept: Conversation | None = None,
) -> Conversation:
    """A stored conversation under today's inputs. One that is only `to_show` ignores a pause.

    `kept` is a conversation that was dumped as the row's `state`, and that nothing else is using.
    """
    is_paused = row.paused and not to_show
    newer = (name for name, changed in today.changed.items() if changed > row.changed)
    circumstances = Circumstances(
        inputs={**today.singles, **row.inputs},
        clocked=today.agent.spec.vocabulary.clock_inputs,
        newer=[name for name in newer if name not in row.inputs],
        others=others,
        own=list(row.inputs),
        lapsed=(row.binds_until or 0) <= time.time(),
        obstacle=f"{row.paused} has put it on hold." if is_paused else today.obstacle,
        own_strategy=None if isinstance(strategy, str) else strategy,
    )
    if kept is not None and kept.base is today.agent:
        kept.go_on(circumstances)
        return kept
    return resume(today.agent, row.state, today=circumstances)


class Basis(NamedTuple):
    """All that a conversation's quotes depend on in one process."""

    revision: int
    inputs: Mapping[str, int]
    day: str

    @staticmethod
    def of(row: Row[Any], today: Today) -> "Basis":
        """The basis of a stored conversation under some inputs."""
        return Basis(row.revision, today.revisions, str(inputs.today()))


class Turn:
    """A conversation as it was loaded, and what is to be stored with it."""

    def __init__(
        self, row: Row[Any], today: Today, others: OtherDeals | None, talk: Conversation
    ) -> None:
        self.row, self.today, self.others, self.talk = row, today, others, talk
        self.lines: list[list[str]] = []
        self.said: list[dict[str, Any]] = []
        """The same messages in parts, each with its time, for the pages."""
        self.columns: dict[str, Any] = {}
        self._started = time.time()
        self.events: list[tuple[str, dict[str, Any]]] = []
        self._before = self.talk.state.copy()
        self._record: dict[str, Any] | None = None

    def require_revision(self, revision: int | None) -> None:
        """Raise `Stale` if the conversation has changed since a page showed this revision."""
        if revision not in (None, self.row.revision):
            raise Stale("nothing was done, since the conversation had moved on.")

    def lapse(self) -> None:
        """Let the standing offer lapse, and free what it holds."""
        self.columns |= {"binds_until": self._started, "holds_until": self._started}

    def has_changed(self, answer: Answer | None) -> bool:
        """Whether there is anything to store. A partner who is told to wait leaves no trace."""
        if answer and answer.act == WAIT:
            return self.talk.state != self._before
        return self.row.status in ledger.OPEN

    def note_message(self, act: str, offer: Proposal | None, by: str | None) -> None:
        """Keep a message of the partner's, which someone may have relayed."""
        talk = self.talk
        quote = offer and self._listed(talk.quote(offer))
        text = quote.sentence if quote and talk.has_words else str(offer or act)
        self.lines.append(["partner", text])
        said = {"who": "partner", "time": self._started, "act": act, "by": by}
        made = (at for at, move in enumerate(talk.state.moves) if move.sender == talk.partner)
        said |= {"offer": quote and quote.sentence, "move": max(made, default=None)}
        if act == "accept" and (self.row.binds_until or 0) <= self._started:
            said["lapsed"] = True
        self.said.append(said)
        if by is not None:
            self.events.append(("relayed", {"by": by, "act": act, "offer": offer}))

    def _listed(self, quote: Quote) -> Quote:
        """Make an offer the one that lists show."""
        cents = listing.cents_of(quote.amount, quote.currency)
        summary = printable(quote.summary)
        self.columns |= {"summary": summary, "cents": cents, "currency": quote.currency}
        return quote

    def settle(
        self, answer: Answer | None, valid_for: timedelta, hold_for: timedelta
    ) -> Answer | None:
        """Work out what to store, such as what binds and until when. Return the answer, dated."""
        talk, now = self.talk, time.time()
        if talk.state.moves != self._before.moves:
            share, lapses = ledger.share_of(talk), now + valid_for.total_seconds()
            releases = min(lapses, now + hold_for.total_seconds())
            self.columns |= {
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
                answer = self._dated(answer, _moment(lapses), held_until)
        if (offer := talk.binding or talk.referred) and not talk.waiting:
            self._listed(talk.quote(offer))
        if answer:
            self.lines.append(["desk", answer.message])
            said = {"who": "desk", "time": now, "act": answer.act, "after": answer.after}
            offered = answer.offer and talk.quote(answer.offer).sentence
            said["others"] = [talk.quote(other).sentence for other in answer.alternatives]
            said |= {"is_firm": answer.is_firm, "is_unchanged": answer.is_unchanged}
            self.said.append(said | {"offer": offered, "reasons": answer.reasons})
        self.columns = self._columns()
        return answer

    def _dated(self, answer: Answer, lapses: datetime, releases: datetime | None) -> Answer:
        quotes = answer.quotes
        if quotes:
            moment = words_of(self.talk.agent.spec).moment
            held = moment(releases.timestamp()) if releases else ""
            times = {"valid_until": moment(lapses.timestamp()), "held_until": held}
            quotes = tuple(replace(quote, **times) for quote in quotes)  # type: ignore[arg-type]
        return replace(answer, valid_until=lapses, held_until=releases, quotes=quotes)

    def store(self, connection: Connection) -> bool:
        """Write the changes, unless what they rest on has changed. Return whether it did."""
        row, talk, columns = self.row, self.talk, self.columns
        if revisions(connection) != self.today.revisions:
            return False
        if columns.get("share"):
            others = ledger.other_deals(connection, self.today.agent, row.partner)
            if others != self.others and not talk.is_legal_with(others):
                return False
        unchanged = {"this": row.id, "loaded": row.revision}
        columns["changed"] = self.today.now()
        if connection.execute(_UPDATE, columns | unchanged).rowcount != 1:
            return False
        listing.count(connection, row, columns)
        for kind, data in self.events:
            history.add_event(connection, row.id, kind, data, self._started)
        if columns["status"] != row.status and columns["status"] in _EVENT_OF:
            data = {"offer": (offer := talk.referred or talk.binding)}
            if offer:
                quote = talk.quote(offer)
                data |= {name: getattr(quote, name) for name in ("summary", "amount", "currency")}
            history.add_event(connection, row.id, _EVENT_OF[columns["status"]], data)
        if self._record:
            events = history.events_of(connection, row.id)
            decisions = [event for event in events if event["kind"] in history.DECISIONS]
            deal = self._record | {"approved": self._approved, "decisions": decisions}
            deal["relayed"] = [event for event in events if event["kind"] == "relayed"]
            connection.execute(CONVERSATIONS.update().filter_by(id=row.id), {"deal": deal})
        return True

    def _columns(self) -> dict[str, Any]:
        row, talk, state = self.row, self.talk, self.talk.state
        status = talk.outcome.status if talk.outcome else "referred" if talk.referred else "open"
        types = state.types
        if self._record and (share := self.columns["share"]):
            types = types | {"issues": share["types"]["issues"]}
        return self.columns | {
            "state": talk.dumps(),
            "types": json.dumps(types, sort_keys=True),
            "inputs": {name: value for name, value in row.inputs.items() if name in state.inputs},
            "lines": row.lines + self.lines,
            "said": row.said + self.said,
            "status": status,
            "paused": self.columns.get("paused", row.paused) if status in ledger.OPEN else None,
            "deal": {"approved": self._approved} if status == "referred" else None,
            "revision": row.revision + 1,
        }

    @property
    def _approved(self) -> Mapping[str, str]:
        """Who gave each approval for the offer that was last referred, while it is on the table."""
        given = {data["approval"]: data["by"] for kind, data in self.events if kind == "approved"}
        return {**(self.row.deal or {}).get("approved", {}), **given}


def _moment(seconds: float) -> datetime:
    latest = datetime.max.replace(year=9000, tzinfo=UTC).timestamp()
    return datetime.fromtimestamp(int(min(seconds, latest)), UTC)
