"""Finding which party's strategy made a game fail, even by hanging or killing its process.

Each game records in a temporary file whose strategy is running. The process that supervises the
game is on the same machine, whatever the executor, and reads that file when it writes the failed
game's row.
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

MarkRunning = Callable[[str | None, float], None]
"""Records which party's code is about to run, or None, and the game's relative time from 0 to 1."""

_LATE = 0.99
"""A game that uses this share of its timeout may still be counted as late, so its file is kept."""


@dataclass(frozen=True)
class BlameLog:
    """The files in which one tournament's games record whose strategy is running."""

    timeout: float
    token: str = field(default_factory=lambda: os.urandom(8).hex())

    @contextmanager
    def recording(self, seed: int) -> Iterator[MarkRunning]:
        """Give a function that writes the file of the game with this seed.

        The file is removed if the game ends in time and without an error.
        """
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
        """The party to blame for a failed game, or None, and the relative time of the failure.

        That is the party whose code was running or, after a timeout, the one that had run longest.
        The game's file is removed.
        """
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
        """Remove the files that interrupted games left behind."""
        for path in Path(tempfile.gettempdir()).glob(self._path("*").name):
            path.unlink(missing_ok=True)

    def _path(self, seed: int | str) -> Path:
        return Path(tempfile.gettempdir(), f"negolog-game-{self.token}-{seed}")
