"""A desk's database: an SQLite file, or a PostgreSQL server."""

import atexit
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock
from typing import Any
from weakref import WeakKeyDictionary, WeakSet

from sqlalchemy import Connection, Engine, create_engine, event, inspect, make_url, select
from sqlalchemy.engine import URL
from sqlalchemy.exc import OperationalError, SQLAlchemyError
from sqlalchemy.pool import ConnectionPoolEntry

from negolog.errors import LimitError, NegologError, missing_extra
from negolog.files import PathLike
from negolog.service.schema import DESK, VERSION

_WAIT_SECONDS, _CONNECT_SECONDS = 60, 10
_READER_MILLISECONDS = 100
_SETUP_LOCK = 0x6E65676F
_LOCK = DESK.update().filter_by(version=VERSION).values(version=VERSION)
_SERVER_URL = re.compile(r"^(postgres(?:ql)?)(?:\+\w+)?(?=://)")
_SERVER_KEYWORD = re.compile(r"(^|\s)(host|hostaddr|port|dbname|user|password|service)\s*=")
_WAY_OUT = "Give the path of an SQLite file, a postgresql:// URL, or `host=... dbname=...`."

_ENGINES = WeakSet[Engine]()
_CONNECTIONS = WeakKeyDictionary[ConnectionPoolEntry, Path]()
"""This process's connections to files, open or closed."""
_INHERITED = set[Path]()
"""The files that were open when this process was forked, which SQLite can no longer lock."""


class Unavailable(NegologError):
    """The desk cannot do this now, for no fault of the request. The same request may work later."""


class Busy(Unavailable, LimitError):
    """Other writers kept changing what a reply rested on."""


class Store:
    """Connections to a desk's database. It can be pickled, and used on both sides of a fork."""

    def __init__(self, place: PathLike) -> None:
        """Open the database, and create or migrate its tables."""
        if not isinstance(place, str | os.PathLike):
            raise NegologError(f"a store cannot be a {type(place).__name__}. {_WAY_OUT}")
        self.address = _address(place)
        """An absolute path, or what libpq takes. The latter may hold a password."""
        self._engine: Engine | None = None
        self._process = 0
        self._queue: Lock | None = None
        self._file: os.stat_result | None = None
        """The SQLite file that was opened."""
        shown = place if isinstance(self.address, Path) else "the database"
        try:
            version = self._set_up()
        except (OSError, SQLAlchemyError) as error:
            self.engine.dispose()
            raise Unavailable(f"cannot open {shown}: {_cause(error)}. {_WAY_OUT}") from None
        if version != VERSION:
            self.engine.dispose()
            raise NegologError(
                f"{shown} has schema version {version}, and this negolog reads versions up to "
                f"{VERSION}. Upgrade negolog to open it."
            )
        self.checkpoint()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_engine": None, "_process": 0, "_queue": None}

    @property
    def engine(self) -> Engine:
        """This process's pool of connections. Those of a parent process are left to it."""
        if self._engine is None:
            address = self.address
            self._engine = _file(address) if isinstance(address, Path) else _server(address)
        elif self._process != os.getpid():
            self._engine.dispose(close=False)
        if self._process != os.getpid() and isinstance(self.address, Path):
            self._queue = Lock()  # SQLite has writers sleep and retry, which is slow and unfair.
        self._process = os.getpid()
        return self._engine

    def close(self) -> None:
        """Close the connections. Any later use opens new ones."""
        self.checkpoint()
        self.engine.dispose()

    def checkpoint(self) -> None:
        """Copy SQLite's write-ahead log into its main file. A failure leaves it safe in the log.

        No writer can start while this waits for readers, so it does not wait for a slow one.
        """
        if isinstance(self.address, Path):
            with suppress(Unavailable), self.reading() as connection:
                connection.exec_driver_sql(f"PRAGMA busy_timeout = {_READER_MILLISECONDS}")
                try:
                    connection.exec_driver_sql("PRAGMA wal_checkpoint(FULL)").all()
                finally:
                    connection.exec_driver_sql(f"PRAGMA busy_timeout = {1000 * _WAIT_SECONDS}")

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A connection. A failure of the database raises `Unavailable`."""
        try:
            self._require_file()
            with self.engine.connect() as connection:
                yield connection
        except SQLAlchemyError as error:
            raise Unavailable(f"the database failed: {_cause(error)}. Try again.") from None

    def _require_file(self) -> None:
        """SQLite would go on writing to a file that has been deleted, and all would be lost."""
        with suppress(OSError):
            if self._file is None or os.path.samestat(self._file, Path(self.address).stat()):
                return
        raise Unavailable(
            "the database's file has been moved, deleted or replaced. Put it back before you stop "
            "the desk, since the latest turns are in a log under its old name."
        )

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction that excludes every other writer, on any machine.

        So commitments are checked against all other deals, and events are numbered in the order in
        which they are committed.
        """
        with self._in_turn(), self.reading() as connection, connection.begin():
            if connection.execute(_LOCK).rowcount != 1:
                raise Unavailable("a newer negolog has migrated the database. Upgrade this one.")
            yield connection

    @contextmanager
    def _in_turn(self) -> Iterator[None]:
        """Wait for this process's other writers to a file, without holding a connection."""
        _ = self.engine  # A new process gets its own queue.
        if (queue := self._queue) and not queue.acquire(timeout=_WAIT_SECONDS):
            raise Unavailable("the database is locked. Try again.")
        try:
            yield
        finally:
            if queue:
                queue.release()

    def _set_up(self) -> int | None:
        """Bring the tables up to date, unless they are newer. Return their version."""
        is_file = isinstance(self.address, Path)
        if isinstance(self.address, Path):
            if not self.address.exists():
                self.address.touch(0o600)
            self._file = self.address.stat()
        with self.engine.connect() as connection:
            if is_file:
                _write_ahead(connection)
            if (_version(connection) or 0) < VERSION:
                from negolog.service.migrations import upgrade

                lock = f"SELECT pg_advisory_xact_lock({_SETUP_LOCK})"
                connection.exec_driver_sql("BEGIN IMMEDIATE" if is_file else lock)
                upgrade(connection)
                connection.commit()
            return _version(connection)


def _write_ahead(connection: Connection) -> None:
    """Use a write-ahead log, with which a commit waits for the disk once, and no reader waits."""
    deadline = time.monotonic() + _WAIT_SECONDS
    while True:
        try:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL").all()
            return
        except OperationalError as error:  # SQLite itself does not wait for this lock.
            if "locked" not in _cause(error) or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def _version(connection: Connection) -> int | None:
    is_set_up = inspect(connection).has_table(DESK.name)
    return connection.scalar(select(DESK.c.version)) if is_set_up else None


def _cause(error: Exception) -> str:
    return " ".join(str(getattr(error, "orig", error)).split()).rstrip(".")


def _address(place: PathLike) -> Path | str:
    """The absolute path of an SQLite file, or else a connection string for libpq."""
    text = os.fspath(place)
    if _SERVER_URL.match(text):
        return _SERVER_URL.sub(r"\1", text)
    if re.match(r"sqlite(\+\w+)?://", text):
        text = make_url(text).database or ""
    elif "://" in text:
        raise NegologError(f"a desk cannot use that kind of database. {_WAY_OUT}")
    elif isinstance(place, str) and _SERVER_KEYWORD.search(text) and not text.startswith("./"):
        if os.path.isfile(text):  # noqa: PTH113  (Path.is_file raises if the name is too long.)
            raise NegologError(
                "the store names a PostgreSQL database, but a file here has that name and may hold "
                "deals. Rename the file, and give its new name to go on with it."
            )
        return text
    if not text or text.removeprefix("file:").startswith(":memory:"):
        raise NegologError(f"a desk in memory would lose its deals. {_WAY_OUT}")
    return Path(text).resolve()


def _server(address: str) -> Engine:
    try:
        from psycopg import Error
        from psycopg.conninfo import conninfo_to_dict
    except ImportError:
        raise missing_extra("postgres", "A desk on PostgreSQL") from None
    try:
        settings = conninfo_to_dict(address)
    except Error:  # Its message may quote the password.
        raise NegologError(f"the address of the database is malformed. {_WAY_OUT}") from None
    return create_engine(
        "postgresql+psycopg://",
        connect_args={"connect_timeout": _CONNECT_SECONDS, **settings, "client_encoding": "utf8"},
        isolation_level="READ COMMITTED",
        pool_pre_ping=True,
        hide_parameters=True,
    )


def _file(path: Path) -> Engine:
    # With `mode=rw`, a file that has gone is an error, and is not made again empty.
    address = URL.create("sqlite", database=path.as_uri(), query={"mode": "rw", "uri": "true"})
    engine = create_engine(address, connect_args={"timeout": _WAIT_SECONDS}, hide_parameters=True)

    @event.listens_for(engine, "connect")
    def _prepare(connection: Any, entry: ConnectionPoolEntry) -> None:
        if path in _INHERITED:
            raise Unavailable(
                "this process was forked while a thread was using the desk's file, so it cannot "
                "lock it safely. Fork before starting threads, or use `spawn`."
            )
        _CONNECTIONS[entry] = path
        connection.execute("PRAGMA synchronous = EXTRA")
        # SQLite's own `lower` knows only the letters of English.
        connection.create_function("lower", 1, lambda text: text and text.lower())

    _ENGINES.add(engine)
    return engine


@atexit.register
def _close_files() -> None:
    """Close the idle connections. The last one to close a file leaves no log beside it."""
    for engine in list(_ENGINES):
        engine.pool.dispose()


def _note_inherited() -> None:
    _INHERITED.update(path for entry, path in _CONNECTIONS.items() if entry.dbapi_connection)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_close_files, after_in_child=_note_inherited)
