"""A desk's database. The schema is described in docs/desk.md."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from sqlalchemy import (
    JSON,
    Column,
    Double,
    Engine,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    create_engine,
    event,
    inspect,
    make_url,
    select,
)
from sqlalchemy.engine import URL
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from negolog.errors import NegologError, missing_extra
from negolog.files import PathLike

VERSION = 1
_WAIT_SECONDS = 60
_SETUP_LOCK = 0x6E65676F

_schema = MetaData()
DESK = Table("negolog_desk", _schema, Column("version", Integer, nullable=False))
CONVERSATIONS = Table(
    "negolog_conversations",
    _schema,
    Column("id", Text, primary_key=True),
    Column("partner", Text, nullable=False, unique=True),
    Column("token_hash", Text, nullable=False, unique=True),
    Column("inputs", JSON, nullable=False),
    Column("state", Text, nullable=False),
    Column("lines", JSON, nullable=False),
    Column("status", Text, nullable=False),
    Column("terms", JSON(none_as_null=True)),
    Column("binds_until", Double, index=True),
    Column("deal", JSON(none_as_null=True)),
    Column("revision", Integer, nullable=False),
    Column("changed", Double, nullable=False),
    Index("negolog_by_status", "status", "changed"),
)
REPLIES = Table(
    "negolog_replies",
    _schema,
    Column("conversation", Text, primary_key=True),
    Column("key_hash", Text, primary_key=True),
    Column("message_hash", Text, nullable=False),
    Column("reply", JSON, nullable=False),
)


def connect(store: PathLike) -> Engine:
    """Open an SQLite file or a PostgreSQL URL, and set it up if it is new."""
    place = os.fspath(store)
    shown = "the database" if "://" in place else place  # A URL may hold a password.
    try:
        engine = _server(place) if "://" in place else _file(Path(place))
        with engine.connect() as connection:
            is_new = not inspect(connection).has_table(DESK.name)
        with engine.begin() as connection:
            if is_new:
                connection.exec_driver_sql(
                    "BEGIN IMMEDIATE"
                    if engine.name == "sqlite"
                    else f"SELECT pg_advisory_xact_lock({_SETUP_LOCK})"
                )
                _schema.create_all(connection)
            if (version := connection.scalar(select(DESK.c.version))) is None:
                connection.execute(DESK.insert().values(version=(version := VERSION)))
    except (OSError, SQLAlchemyError) as error:
        cause = "its URL is malformed" if isinstance(error, ArgumentError) else error
        raise NegologError(
            f"cannot open {shown}: {getattr(error, 'orig', cause)}. Give the path of an SQLite "
            "file, or a postgresql:// URL."
        ) from None
    if version != VERSION:
        raise NegologError(
            f"{shown} has schema version {version}, and this negolog reads version {VERSION}. "
            "Upgrade negolog to open it."
        )
    return engine


def _server(url: str) -> Engine:
    address = make_url(url)
    if address.get_backend_name() == "sqlite" and address.database:
        return _file(Path(address.database))
    if address.get_backend_name() not in ("postgresql", "postgres"):
        raise OSError("it is of another kind")
    try:
        address = address.set(drivername="postgresql+psycopg")
        return create_engine(address, pool_pre_ping=True, hide_parameters=True)
    except ImportError:
        raise missing_extra("postgres", "A desk on PostgreSQL") from None


def _file(path: Path) -> Engine:
    if not path.exists():
        path.touch(0o600)
    address = URL.create("sqlite", database=str(path.resolve()))
    engine = create_engine(address, connect_args={"timeout": _WAIT_SECONDS}, hide_parameters=True)

    @event.listens_for(engine, "connect")
    def _durable(connection: Any, _: object) -> None:
        with suppress(connection.OperationalError):  # Another process is also turning WAL on.
            connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = FULL")

    return engine
