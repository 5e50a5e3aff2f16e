"""Whose fault it was when a game fails, even by a hang or by the death of its process.

A game keeps a note on disk of whose strategy is running. The process that watches it is on the
same machine, whatever the executor, and reads the note when it writes the failed game's row.
"""

import json
import os
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

Running = Callable[[str | None, float], None]
"""Says whose code runs from now on, if anyone's, and at what relative time of the game."""

_LATE = 0.99
"""A game that ends this near its timeout may yet be counted as late, so its note is kept."""


@dataclass(frozen=True)
class Notes:
    """The notes of one tournament's games."""

    timeout: float
    token: str = field(default_factory=lambda: os.urandom(8).hex())

    @contextmanager
    def kept(self, seed: int) -> Iterator[Running]:
        """Keep a game's note, and remove it if the game goes well."""
        path, spent = self._path(seed), defaultdict[str | None, float](float)
        path.unlink(missing_ok=True)
        start = since = time.monotonic()
        current: str | None = None

        def running(party: str | None, at: float) -> None:
            nonlocal current, since
            now = time.monotonic()
            spent[current] += now - since
            current, since = party, now
            file.seek(0)
            file.write(json.dumps([party, at, start, now, list(spent.items())]).encode() + b"\n")

        with path.open("xb", buffering=0) as file:
            yield running
        if time.monotonic() - start < _LATE * self.timeout:
            path.unlink(missing_ok=True)

    def culprit(self, seed: int) -> tuple[str | None, float]:
        """Who was running or, past the timeout, had run longest; and the game's relative time."""
        path = self._path(seed)
        try:
            party, at, start, since, totals = json.loads(path.read_bytes().partition(b"\n")[0])
        except (OSError, ValueError):
            return None, 0.0
        finally:
            path.unlink(missing_ok=True)
        if (now := time.monotonic()) - start >= _LATE * self.timeout:
            spent = defaultdict[str | None, float](float, totals)
            spent[party] += now - since
            party = max(spent, key=spent.__getitem__)
        return party, at

    def clear(self) -> None:
        """Remove the notes of games that were interrupted."""
        for path in Path(tempfile.gettempdir()).glob(self._path("*").name):
            path.unlink(missing_ok=True)

    def _path(self, seed: int | str) -> Path:
        return Path(tempfile.gettempdir(), f"negolog-game-{self.token}-{seed}")
