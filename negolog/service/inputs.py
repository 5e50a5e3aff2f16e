"""The inputs of a whole desk: those that it was given, unless a file or the owner has newer ones.

For each input, the database has the hash of what a desk was last given, and any value that the
owner has put in its place since. What a desk is newly given replaces that value, so that no other
process goes back to what it was started with. A file that has been written is compared with that
hash, and not with what this process last read, since another may have seen a version between.
"""

import time
from collections.abc import Mapping
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, select

from negolog.agent import Agent
from negolog.errors import NegologError
from negolog.protocols.conversation import fitting, policy
from negolog.service.history import add_event
from negolog.service.schema import INPUTS
from negolog.service.store import Store, Unavailable

_REVISIONS = select(INPUTS.c.name, INPUTS.c.revision)
_RECENT_NANOSECONDS = 2 * 10**9
"""A file that is younger may be written again with no change to its times."""


class Today(NamedTuple):
    """A desk's inputs at one moment."""

    agent: Agent
    """The desk's agent with its newest tables, and no single input."""
    singles: Mapping[str, Any]
    changed: Mapping[str, float]
    """When each input last changed."""
    revisions: Mapping[str, int]
    obstacle: str | None = None
    """Why the newest inputs cannot be had. Nothing is signed under older ones."""

    def now(self) -> float:
        """The time, but not before these inputs changed by the clock of another machine."""
        return max([time.time(), *self.changed.values()])


class DeskInputs:
    """Keeps track of a desk's inputs, in one process."""

    def __init__(self, agent: Agent, store: Store) -> None:
        self._store, self._singles = store, policy.given_inputs(agent)
        self._agent = policy.with_tables_only(agent)
        files = ((name, Path(path).absolute()) for name, path in policy.table_files(agent).items())
        self._files = {name: path for name, path in files if path.is_file()}
        self._hashes = {name: policy.input_digest(agent, name) for name in agent.given}
        self._stamps: dict[str, object] = {}
        """What each file was like when it was last taken up."""
        self._today: Today | None = None
        self._lock = Lock()
        for name in self._hashes:
            self._take_up(name, "a start of the desk")  # `today` reports a file that is broken.

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_today": None, "_lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=Lock())

    def today(self) -> Today:
        """The newest inputs. Only what has changed is read again."""
        with self._lock:
            obstacle = self._follow_files()
            with self._store.reading() as connection:
                if self._today is None or self._today.revisions != revisions(connection):
                    self._today = self._combined(connection)
                    policy.forget_copies()
            return self._today._replace(obstacle=obstacle) if obstacle else self._today

    def replace(self, values: Mapping[str, object], by: str) -> None:
        """Check some values, and put them in place of the desk's own in every process."""
        types = policy.input_types(self._agent)
        for name in values:
            if types.get(name) == policy.APPROVAL:
                raise NegologError(f"`{name}` is given for one offer at a time, with `approve`.")
        checked = policy.given_inputs(self.today().agent.with_inputs(**values), values)
        with self._store.writing() as connection:
            before = policy.input_values(self._agent) | self._singles | _put(connection)
            for name, value in checked.items():
                is_news = types[name] == policy.TABLE or before.get(name) != value
                self._write(connection, name, {"value": value}, time.time() if is_news else None)
            add_event(connection, None, "replaced", {"inputs": sorted(checked), "by": by})

    def _follow_files(self) -> str | None:
        """Take up each file that has been written. Return why one cannot be read, if so."""
        obstacles = [self._take_up(name, "a change of the file") for name in self._files]
        return next(filter(None, obstacles), None)

    def _take_up(self, name: str, cause: str) -> str | None:
        """Record what this desk is given for an input, if it is new. Return why its file fails."""
        stamp = _stamp(self._files[name]) if name in self._files else None
        if stamp is not None and stamp == self._stamps.get(name):
            return None
        try:
            self._read_file(name)
            with self._store.reading() as connection:
                row = _row(connection, name)
            if row is None or row.given_hash != self._hashes[name]:
                with self._store.writing() as connection:
                    self._read_file(name)  # Another process may have recorded a later version.
                    self._announce(connection, name, cause)
        except Unavailable:
            raise
        except NegologError as error:
            return str(error)
        self._stamps[name] = stamp
        return None

    def _read_file(self, name: str) -> None:
        if name in self._files:
            agent = self._agent.with_inputs(**{name: self._files[name]})
            if (digest := policy.input_digest(agent, name)) != self._hashes[name]:
                self._agent, self._hashes[name], self._today = agent, digest, None

    def _announce(self, connection: Connection, name: str, cause: str) -> None:
        columns = {"given_hash": self._hashes[name]}
        if (row := _row(connection, name)) is None:
            self._write(connection, name, columns, _written(self._files.get(name)))
        elif row.given_hash != self._hashes[name]:
            differs = row.value != (given := self._given(name))
            is_news = differs or name not in self._singles
            if differs and row.value is not None:
                columns["value"] = given
                add_event(connection, None, "replaced", {"inputs": [name], "by": cause})
            self._write(connection, name, columns, time.time() if is_news else None)

    def _given(self, name: str) -> Any:
        """The value or the rows that this process was given for an input, as JSON."""
        if name in self._singles:
            return self._singles[name]
        return policy.given_inputs(self._agent, [name])[name]

    def _write(
        self, connection: Connection, name: str, columns: dict[str, Any], changed: float | None
    ) -> None:
        """With no time at which it `changed`, an input does not override what has been learnt."""
        columns |= {"type": policy.input_types(self._agent)[name]}
        columns |= {} if changed is None else {"changed": changed}
        update = INPUTS.update().filter_by(name=name).values(revision=INPUTS.c.revision + 1)
        if not connection.execute(update.values(columns)).rowcount:
            first = {"name": name, "revision": 0, "changed": 0.0}
            connection.execute(INPUTS.insert(), first | columns)

    def _combined(self, connection: Connection) -> Today:
        rows = connection.execute(select(INPUTS)).all()
        put = [row for row in rows if row.value is not None]
        today = Today(
            self._agent,
            self._singles | {row.name: row.value for row in put if row.type != policy.TABLE},
            {row.name: row.changed for row in rows},
            {row.name: row.revision for row in rows},
        )
        stored = {"inputs": {row.name: row.type for row in put}}
        for misfit in fitting.misfits(stored, policy.types_with(self._agent, "")):
            return today._replace(obstacle=str(misfit))
        try:
            tables = {row.name: row.value for row in put if row.type == policy.TABLE}
            return today._replace(
                agent=self._agent.with_inputs(**tables) if tables else self._agent
            )
        except NegologError as error:
            return today._replace(obstacle=f"a table that was put no longer fits: {error}")


def revisions(connection: Connection) -> dict[str, int]:
    """How often each input of the desk has changed."""
    rows = connection.execute(_REVISIONS)
    return {row.name: row.revision for row in rows}


def _row(connection: Connection, name: str) -> Row[Any] | None:
    return connection.execute(select(INPUTS).filter_by(name=name)).first()


def _put(connection: Connection) -> dict[str, Any]:
    """The values that stand in place of those that the desk was given."""
    rows = connection.execute(select(INPUTS).where(INPUTS.c.value.is_not(None)))
    return {row.name: row.value for row in rows}


def rename_inputs(connection: Connection, agent: Agent, renamed: fitting.Renamed) -> None:
    """Give the desk's own inputs today's names and types."""
    types = policy.input_types(agent)
    for row in connection.execute(select(INPUTS).where(INPUTS.c.name.in_(renamed))).all():
        new = renamed[row.name]
        if new == row.name and types.get(row.name) == row.type:
            continue
        connection.execute(INPUTS.delete().filter_by(name=row.name))
        if new in types and row.value is not None:
            connection.execute(INPUTS.delete().filter_by(name=new))
            columns = {"name": new, "type": types[new], "revision": row.revision + 1}
            connection.execute(INPUTS.insert(), row._asdict() | columns)


def _stamp(path: Path) -> object:
    """Something that changes whenever a file does, or None if only reading it can tell."""
    try:
        status = path.stat()
        is_recent = time.time_ns() - status.st_ctime_ns < _RECENT_NANOSECONDS
        content = path.read_bytes() if is_recent else None
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns, content


def _written(path: Path | None) -> float:
    return min(path.stat().st_mtime, time.time()) if path else 0.0
