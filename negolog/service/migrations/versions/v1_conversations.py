"""Version 1: conversations, and the replies that had a key."""

from alembic import op
from sqlalchemy import JSON, Column, Double, Index, Integer, Text, inspect

revision, down_revision = "1", None


def upgrade() -> None:
    if inspect(op.get_bind()).has_table("negolog_desk"):
        return  # The release that had version 1 made these tables without Alembic.
    desk = op.create_table("negolog_desk", Column("version", Integer, nullable=False))
    op.bulk_insert(desk, [{"version": 1}])
    op.create_table(
        "negolog_conversations",
        Column("id", Text, primary_key=True),
        Column("partner", Text, nullable=False, unique=True),
        Column("token_hash", Text, nullable=False, unique=True),
        Column("inputs", JSON, nullable=False),
        Column("state", Text, nullable=False),
        Column("lines", JSON, nullable=False),
        Column("status", Text, nullable=False),
        Column("terms", JSON),
        Column("binds_until", Double, index=True),
        Column("deal", JSON),
        Column("revision", Integer, nullable=False),
        Column("changed", Double, nullable=False),
        Index("negolog_by_status", "status", "changed"),
    )
    op.create_table(
        "negolog_replies",
        Column("conversation", Text, primary_key=True),
        Column("key_hash", Text, primary_key=True),
        Column("message_hash", Text, nullable=False),
        Column("reply", JSON, nullable=False),
    )
