"""Lists of a desk's conversations: in pages, by status, date or text, with totals and as CSV."""

import csv
import io
import json
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from decimal import Decimal
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, func, select, tuple_

from negolog.errors import NegologError, excerpt
from negolog.quotes.words import places_of
from negolog.service.schema import CONVERSATIONS, TOTALS

STATUSES = ("referred", "open", "agreed", "no deal")
COUNTED = ("referred", "agreed")
"""The statuses whose amounts are added up."""
MOST_LISTED = 1000
_COLUMN = CONVERSATIONS.c
_LISTED = _COLUMN[
    *("id", "partner", "status", "opened", "changed", "paused", "binds_until"),
    *("terms", "summary", "cents", "currency"),
]
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


class Entry(NamedTuple):
    """One conversation in a list. `summary` and `amount` are those of its latest offer."""

    id: str
    partner: str
    status: str
    opened: datetime | None
    changed: datetime
    paused: bool
    valid_until: datetime | None
    terms: dict[str, Any] | None
    """The terms of the deal or of the desk's standing offer, as JSON."""
    summary: str | None
    amount: Decimal | None
    currency: str | None


class Page(NamedTuple):
    """Some conversations, the latest change first, and what to give as `after` for the rest."""

    entries: list[Entry]
    next: str | None


class Total(NamedTuple):
    """How many conversations have a status, and what they come to in each currency."""

    conversations: int
    amounts: dict[str, Decimal]


@dataclass(frozen=True)
class Search:
    """Which conversations to list. The dates are those of the latest change, and both count."""

    status: str | None = None
    text: str = ""
    """A part of the partner's name or of the offer's summary, or the start of the id."""
    since: date | None = None
    until: date | None = None
    paused: bool = False
    zone: tzinfo = UTC

    def conditions(self) -> Iterator[ColumnElement[bool]]:
        """The search as SQL."""
        if self.status is not None:
            if self.status not in STATUSES:
                known = ", ".join(f'"{status}"' for status in STATUSES)
                raise NegologError(f"`{excerpt(str(self.status))}` is no status. They are {known}.")
            yield _COLUMN.status == self.status
        if text := "".join(filter(str.isprintable, self.text)).strip().lower():
            words = (func.lower(own) for own in (_COLUMN.partner, _COLUMN.summary))
            in_name, in_summary = (own.contains(text, autoescape=True) for own in words)
            yield in_name | in_summary | _COLUMN.id.startswith(text, autoescape=True)
        if self.since:
            yield _COLUMN.changed >= self._seconds(self.since)
        if self.until:
            whole_day = 0 if isinstance(self.until, datetime) else timedelta(days=1).total_seconds()
            yield _COLUMN.changed < self._seconds(self.until) + whole_day
        if self.paused:
            yield _COLUMN.paused.is_not(None)

    def _seconds(self, when: date) -> float:
        if not isinstance(when, date):
            raise NegologError(f"`since` and `until` are dates, not `{excerpt(repr(when))}`.")
        moment = when if isinstance(when, datetime) else datetime.combine(when, time())
        return moment.replace(tzinfo=moment.tzinfo or self.zone).timestamp()


def page(connection: Connection, search: Search, after: str | None, most: int) -> Page:
    """Up to `most` of the conversations that a search finds, from where the last page ended."""
    if type(most) is not int or not 1 <= most <= MOST_LISTED:
        raise NegologError(f"a page has from 1 to {MOST_LISTED} conversations.")
    query = select(*_LISTED).where(*search.conditions())
    if after:
        query = query.where(tuple_(_COLUMN.changed, _COLUMN.id) < _place(after))
    order = _COLUMN.changed.desc(), _COLUMN.id.desc()
    rows = connection.execute(query.order_by(*order).limit(most + 1)).all()
    rest = f"{rows[most - 1].changed!r}_{rows[most - 1].id}" if rows[most:] else None
    return Page([_entry(row) for row in rows[:most]], rest)


def _place(after: str) -> tuple[float, str]:
    changed, _, identity = after.partition("_")
    try:
        if identity and identity.isprintable():
            return float(changed), identity
    except ValueError:
        pass
    raise NegologError("`after` is the `next` of an earlier page.")


def _entry(row: Row[Any]) -> Entry:
    def moment(seconds: float | None) -> Any:
        return seconds and datetime.fromtimestamp(min(seconds, 2e11), UTC)

    return Entry(
        row.id,
        row.partner,
        row.status,
        moment(row.opened),
        moment(row.changed),
        bool(row.paused),
        moment(row.binds_until) if row.status == "open" else None,
        row.terms,
        row.summary,
        None if row.cents is None else amount_of(row.cents, row.currency),
        row.currency,
    )


def cents_of(amount: str | None, currency: str | None) -> float | None:
    """An amount in the currency's smallest unit. A double holds it exactly up to 9e15."""
    cents = math.inf if amount is None else float(Decimal(amount).scaleb(places_of(currency)))
    return cents if math.isfinite(cents) else None


def amount_of(cents: float, currency: str | None) -> Decimal:
    """The inverse of `cents_of`."""
    return Decimal(f"{int(cents)}e-{places_of(currency)}")


def totals(connection: Connection, search: Search) -> dict[str, Total]:
    """The total of each status. Those of the whole desk are kept, and read no conversation."""
    query: Any = select(*TOTALS.c["status", "currency", "conversations", "cents"])
    if search.text or search.since or search.until or search.paused:
        groups = _COLUMN["status", "currency"]
        query = select(*groups, func.count(), func.sum(_COLUMN.cents)).group_by(*groups)
        query = query.where(*search.conditions())
    found = {status: Total(0, {}) for status in STATUSES}
    for status, currency, conversations, cents in connection.execute(query):
        count, amounts = found[status]
        if currency and conversations and status in COUNTED:
            amounts[currency] = amount_of(cents or 0, currency)
        found[status] = Total(count + conversations, amounts)
    return found


def count(connection: Connection, before: Any, after: dict[str, Any]) -> None:
    """Move a conversation between the totals, given its row, if it had one, and its new columns."""

    def part(columns: Any) -> tuple[str, str, float]:
        is_counted = columns["status"] in COUNTED and columns.get("cents") is not None
        amount = (columns["currency"], columns["cents"]) if is_counted else ("", 0.0)
        return columns["status"], *amount

    old = before and before._asdict()
    parts = [(part((old or {}) | after), 1), *([(part(old), -1)] if old else [])]
    if old and parts[0][0] == parts[1][0]:
        return
    for (status, currency, cents), sign in parts:
        key = {"status": status, "currency": currency}
        update = TOTALS.update().filter_by(**key)
        update = update.values(
            conversations=TOTALS.c.conversations + sign, cents=TOTALS.c.cents + sign * cents
        )
        if not connection.execute(update).rowcount:
            connection.execute(TOTALS.insert(), key | {"conversations": 1, "cents": cents})


def as_csv(entries: Iterable[Entry]) -> str:
    """A row for each conversation, with a column for each single issue, for a spreadsheet."""
    fixed = ("id", "partner", "status", "opened", "changed", "amount", "currency", "summary")
    rows = []
    for entry in entries:
        terms = {f"terms.{name}": value for name, value in (entry.terms or {}).items()}
        rows.append({name: getattr(entry, name) for name in fixed} | terms)
    columns = list(dict.fromkeys([*fixed, *(name for row in rows for name in row)]))
    writer = csv.writer(text := io.StringIO())
    writer.writerow(columns)
    writer.writerows([_cell(row.get(name)) for name in columns] for row in rows)
    return text.getvalue()


def _cell(value: Any) -> Any:
    """A value for a spreadsheet. Text that it would take for a formula gets an apostrophe.

    >>> _cell("=1+1"), _cell(" @x"), _cell("-5.00"), _cell("acme")
    ("'=1+1", "' @x", '-5.00', 'acme')
    """
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds")
    if isinstance(value, dict):
        return json.dumps(value)
    if not isinstance(value, str) or value.removeprefix("-").replace(".", "", 1).isdigit():
        return value
    return "'" + value if value.lstrip(" ").startswith(_FORMULA_STARTS) else value
