"""The tables of a desk's database, which docs/desk.md describes. `migrations/` creates them."""

import sys

from sqlalchemy import JSON, Column, Double, Index, Integer, MetaData, Table, Text, text

VERSION = 2
FOREVER = sys.float_info.max
"""Until when a deal binds."""

_PAUSED = text("paused IS NOT NULL")

SCHEMA = MetaData()
DESK = Table("negolog_desk", SCHEMA, Column("version", Integer, nullable=False))
CONVERSATIONS = Table(
    "negolog_conversations",
    SCHEMA,
    Column("id", Text, primary_key=True),
    Column("partner", Text, nullable=False, unique=True),
    Column("token_hash", Text, nullable=False, unique=True),
    Column("inputs", JSON, nullable=False),
    Column("state", Text, nullable=False),
    Column("types", Text),
    Column("lines", JSON, nullable=False),
    Column("status", Text, nullable=False),
    Column("terms", JSON(none_as_null=True)),
    Column("binds_until", Double, index=True),
    Column("share", JSON(none_as_null=True)),
    Column("holds_until", Double, index=True),
    Column("deal", JSON(none_as_null=True)),
    Column("revision", Integer, nullable=False),
    Column("changed", Double, nullable=False),
    Column("opened", Double),
    Column("paused", Text),
    Column("said", JSON),
    Column("summary", Text),
    Column("cents", Double),
    Column("currency", Text),
    Index("negolog_by_status", "status", "changed"),
    Index("negolog_by_change", "changed"),
    Index("negolog_paused", "changed", "id", sqlite_where=_PAUSED, postgresql_where=_PAUSED),
)
TOTALS = Table(
    "negolog_totals",
    SCHEMA,
    Column("status", Text, primary_key=True),
    Column("currency", Text, primary_key=True),
    Column("conversations", Integer, nullable=False),
    Column("cents", Double, nullable=False),
)
REPLIES = Table(
    "negolog_replies",
    SCHEMA,
    Column("conversation", Text, primary_key=True),
    Column("key_hash", Text, primary_key=True),
    Column("message_hash", Text, nullable=False),
    Column("reply", JSON, nullable=False),
)
EVENTS = Table(
    "negolog_events",
    SCHEMA,
    Column("id", Integer, primary_key=True),
    Column("conversation", Text, index=True),
    Column("kind", Text, nullable=False),
    Column("time", Double, nullable=False),
    Column("data", JSON, nullable=False),
)
INPUTS = Table(
    "negolog_inputs",
    SCHEMA,
    Column("name", Text, primary_key=True),
    Column("given_hash", Text),
    Column("value", JSON(none_as_null=True)),
    Column("type", Text, nullable=False),
    Column("revision", Integer, nullable=False),
    Column("changed", Double, nullable=False),
)
