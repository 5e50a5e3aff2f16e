"""Version 2: holds, the types of stored names, events, totals, and the inputs of the whole desk.

Nothing that version 1 stored is changed.
"""

import json
from typing import Any

from alembic import op
from sqlalchemy import JSON, Column, Double, Integer, MetaData, Row, Table, Text, select

from negolog.errors import NegologError
from negolog.protocols.conversation.storing import loads

revision, down_revision = "2", "1"

_HOLD_SECONDS, _BATCH = 15 * 60, 1000
_EVENT_OF = {"referred": "referred", "agreed": "agreed", "no deal": "ended"}


def upgrade() -> None:
    name = "negolog_conversations"
    op.add_column(name, Column("types", Text))
    op.add_column(name, Column("share", JSON))
    op.add_column(name, Column("holds_until", Double, index=True))
    op.add_column(name, Column("opened", Double))
    op.add_column(name, Column("paused", Text))
    op.add_column(name, Column("said", JSON))
    op.add_column(name, Column("summary", Text))
    op.add_column(name, Column("cents", Double))
    op.add_column(name, Column("currency", Text))
    op.create_index("negolog_by_change", name, ["changed"])
    op.execute(f"CREATE INDEX negolog_paused ON {name} (changed, id) WHERE paused IS NOT NULL")
    op.create_table(
        "negolog_totals",
        Column("status", Text, primary_key=True),
        Column("currency", Text, primary_key=True),
        Column("conversations", Integer, nullable=False),
        Column("cents", Double, nullable=False),
    )
    op.execute(
        "INSERT INTO negolog_totals "
        "SELECT status, '', count(*), 0 FROM negolog_conversations GROUP BY status"
    )
    events = op.create_table(
        "negolog_events",
        Column("id", Integer, primary_key=True),
        Column("conversation", Text, index=True),
        Column("kind", Text, nullable=False),
        Column("time", Double, nullable=False),
        Column("data", JSON, nullable=False),
    )
    op.create_table(
        "negolog_inputs",
        Column("name", Text, primary_key=True),
        Column("given_hash", Text),
        Column("value", JSON),
        Column("type", Text, nullable=False),
        Column("revision", Integer, nullable=False),
        Column("changed", Double, nullable=False),
    )
    connection = op.get_bind()
    table = Table(name, MetaData(), autoload_with=connection)
    ids = connection.scalars(select(table.c.id).order_by(table.c.changed)).all()
    for start in range(0, len(ids), _BATCH):
        batch = select(table).where(table.c.id.in_(ids[start : start + _BATCH]))
        for row in connection.execute(batch.order_by(table.c.changed)).all():
            connection.execute(table.update().filter_by(id=row.id), _new_columns(row))
            if kind := _EVENT_OF.get(row.status):
                event = {"conversation": row.id, "kind": kind, "time": row.changed, "data": {}}
                connection.execute(events.insert(), event)
    op.execute("UPDATE negolog_desk SET version = 2")


def _new_columns(row: Row[Any]) -> dict[str, Any]:
    try:
        state = loads(row.state)
        stored, inputs = state.types, state.inputs | state.learnt
    except NegologError:  # One damaged conversation must not keep the others from opening.
        stored, inputs = {"inputs": {}, "issues": {}}, row.inputs
    columns: dict[str, Any] = {"types": json.dumps(stored, sort_keys=True)}
    columns["said"] = [{"who": who, "text": text} for who, text in row.lines]
    columns["summary"] = row.lines[-1][1] if row.lines else None
    if row.terms and row.binds_until:
        is_deal = row.status == "agreed"
        inputs = row.deal["inputs"] if is_deal else inputs
        inputs = {name: value for name, value in inputs.items() if not isinstance(value, list)}
        types = {
            "inputs": dict.fromkeys(inputs),
            "issues": {name: stored["issues"].get(name) for name in row.terms},
        }
        columns["share"] = {"terms": row.terms, "inputs": inputs, "types": types}
        hold_ends = min(row.binds_until, row.changed + _HOLD_SECONDS)
        columns["holds_until"] = row.binds_until if is_deal else hold_ends
    return columns
