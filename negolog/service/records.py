"""Reading a desk's conversations, deals and events. It works whatever has become of the policy."""

import json
import time
from collections.abc import Mapping
from functools import cache
from typing import Any, cast

from sqlalchemy import Row, Select, bindparam, select

from negolog.agent import Agent
from negolog.errors import NegologError, excerpt
from negolog.lines import nested
from negolog.logic.proposal import Proposal
from negolog.protocols.conversation import policy
from negolog.quotes.words import words_of
from negolog.service import history, listing, messages
from negolog.service.listing import Page, Search, Total
from negolog.service.schema import CONVERSATIONS, DESK
from negolog.service.store import Store

POLL_SECONDS = 0.2
"""How often a wait for the next event looks at the database."""
_COLUMN = CONVERSATIONS.c


class Records:
    """The part of a `Desk` that only reads."""

    def __init__(self, agent: Agent, store: Store) -> None:
        self.agent, self.store = agent, store

    def close(self) -> None:
        """Close the connections to the database."""
        self.store.close()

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
