"""The inputs of a whole desk: those that it was given, unless a file or the owner has newer ones.

For each input, the database has the hash of what a desk was last given, and any value that the
owner has put in its place since. What a desk is newly given replaces that value, so that no other
process goes back to what it was started with.
"""

import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from negolog.agent import Agent
from negolog.errors import NegologError
from negolog.protocols.conversation import fitting, policy
from negolog.service.history import add_event
from negolog.service.schema import INPUTS
from negolog.service.store import Store

_REVISIONS = select(INPUTS.c.name, INPUTS.c.revision)
_RECENT_NANOSECONDS = 2 * 10**9
"""A file that is younger may be written again with no change to its times."""


class Today(NamedTuple):
    """A desk's inputs at one moment."""

    agent: Agent
    """The desk's agent with its newest tables, and no single input."""
    singles: Mapping[str, Any]
    changed: Mapping[str, float]
    """When each table last changed."""
    revisions: Mapping[str, int]
    obstacle: str | None = None
    """Why the newest inputs cannot be had. Nothing is signed under older ones."""


class DeskInputs:
    """Keeps track of a desk's inputs, in one process."""

    def __init__(self, agent: Agent, store: Store) -> None:
        self._store, self._singles = store, policy.given_inputs(agent)
        self._agent = policy.with_tables_only(agent)
        files = ((name, Path(path).absolute()) for name, path in policy.table_files(agent).items())
        self._files = {name: path for name, path in files if path.is_file()}
        self._hashes = {name: policy.input_digest(agent, name) for name in agent.given}
        self._stamps: dict[str, object] = {}
        self._announced: dict[str, str | None] = {}
        self._today: Today | None = None
        self._lock = Lock()
        with suppress(NegologError):  # `today` reports it.
            self._read_files()
        self._announce(self._hashes)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_today": None, "_lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=Lock())

    def today(self) -> Today:
        """The newest inputs. Only what has changed is read again."""
        with self._lock:
            obstacle = None
            try:
                self._read_files()
            except NegologError as error:
                obstacle = str(error)
            in_files = {name: self._hashes[name] for name in self._files}
            if not obstacle and in_files != self._announced:
                self._announce(in_files)
                self._announced, self._today = in_files, None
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
            for name, value in checked.items():
                self._write(connection, name, {"value": value}, time.time())
            add_event(connection, None, "replaced", {"inputs": sorted(checked), "by": by})

    def _read_files(self) -> None:
        for name, path in self._files.items():
            if (stamp := _stamp(path)) is None or stamp != self._stamps.get(name):
                agent = self._agent.with_inputs(**{name: path})
                if (digest := policy.input_digest(agent, name)) != self._hashes[name]:
                    self._agent, self._hashes[name] = agent, digest
                self._stamps[name] = stamp

    def _announce(self, hashes: Mapping[str, str | None]) -> None:
        """Record what this desk was given, where it differs from what the last one was."""
        query = select(INPUTS.c.name, INPUTS.c.given_hash)
        with self._store.reading() as connection:
            if hashes.items() <= {*map(tuple, connection.execute(query))}:
                return
        with self._store.writing() as connection:
            stored = {row.name: row for row in connection.execute(select(INPUTS))}
            for name, digest in hashes.items():
                if (row := stored.get(name)) is None:
                    written = _written(self._files.get(name))
                    self._write(connection, name, {"given_hash": digest}, written)
                elif row.given_hash != digest:
                    value = None if row.value is None else self._given(name)
                    columns = {"given_hash": digest, "value": value}
                    self._write(connection, name, columns, time.time())

    def _given(self, name: str) -> Any:
        """The value or the rows that this process was given for an input, as JSON."""
        if name in self._singles:
            return self._singles[name]
        return policy.given_inputs(self._agent, [name])[name]

    def _write(
        self, connection: Connection, name: str, columns: dict[str, Any], changed: float
    ) -> None:
        columns |= {"type": policy.input_types(self._agent)[name], "changed": changed}
        update = INPUTS.update().filter_by(name=name).values(revision=INPUTS.c.revision + 1)
        if not connection.execute(update.values(columns)).rowcount:
            connection.execute(INPUTS.insert(), columns | {"name": name, "revision": 0})

    def _combined(self, connection: Connection) -> Today:
        rows = connection.execute(select(INPUTS)).all()
        put = [row for row in rows if row.value is not None]
        today = Today(
            self._agent,
            self._singles | {row.name: row.value for row in put if row.type != policy.TABLE},
            {row.name: row.changed for row in rows if row.type == policy.TABLE},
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
        if time.time_ns() - status.st_ctime_ns < _RECENT_NANOSECONDS:
            return path.read_bytes()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _written(path: Path | None) -> float:
    return min(path.stat().st_mtime, time.time()) if path else 0.0
