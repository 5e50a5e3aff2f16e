"""An experiment's rows. They stay on disk, as JSON Lines, so memory does not grow with them."""

import csv
import io
import json
import os
import sys
import tempfile
import weakref
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import BinaryIO, ClassVar, overload

from negolog.errors import NegologError, SpecError
from negolog.experiments.design import Design, Row
from negolog.experiments.estimates import Estimate, estimates
from negolog.files import PathLike, write_text
from negolog.jsonable import Json
from negolog.worded import Worded

_OPENING = b'{"experiment": '
_SUCCESS = b'"error": null}\n'
_LONGEST_LINE = 2**26
_WAY_OUT = "Name another file for the rows, or delete this one to start again."


class Results(Worded):
    """The finished rows, as dicts in the grid's order. `pandas.DataFrame(results)` loads them."""

    topic: ClassVar[str] = "experiments"

    def __init__(self, design: Design, path: PathLike | None) -> None:
        self.design = design
        self.failed = 0
        """How many of the rows have an `error`."""
        self.failed_earlier = 0
        """How many failed rows the file had before this run. Their trials were not rerun."""
        self._count = 0
        self._offsets = array("q", [-1]) * len(design)
        self._cleanup = None
        if path is None:
            handle, path = tempfile.mkstemp(prefix="negolog-rows-", suffix=".jsonl")
            os.close(handle)
            self._cleanup = weakref.finalize(self, Path(path).unlink, missing_ok=True)
        self.path = Path(path).absolute()
        if self.path.suffix.lower() == ".csv":
            problem = "rows are kept as JSON Lines. Name a .jsonl file; CSV is a separate export."
            raise NegologError(problem, str(path))

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Row]:
        with self._opened("rb") as file:
            for start in self._offsets:
                if start >= 0:
                    file.seek(start)
                    yield _row(file.readline(), self.path)

    def __repr__(self) -> str:
        return f"<Results of {self.design.name}: {len(self):,} rows, {self.failed:,} failed>"

    def failures(self) -> Iterator[Row]:
        """The rows of trials that raised, ran out of time or killed their worker."""
        return (row for row in (self if self.failed else ()) if row["error"] is not None)

    @overload
    def mean(self, column: str) -> Estimate: ...

    @overload
    def mean(self, column: str, by: str | Sequence[str]) -> dict[Json, Estimate]: ...

    def mean(
        self, column: str, by: str | Sequence[str] | None = None
    ) -> Estimate | dict[Json, Estimate]:
        """The mean of a column with its 95% interval: of all rows, or in each group `by` names."""
        if 0 < self.failed == len(self):
            raise NegologError(f"there is no mean of `{column}`: {self}")
        if by is not None:
            return estimates(self, column, by)
        if not (overall := estimates(self, column, ())):
            raise NegologError(f"no row has a value in the column `{column}`.")
        return overall[()]

    def save_csv(self, path: PathLike) -> None:
        """Export the rows. Text that a spreadsheet would run as a formula gets an apostrophe."""
        if Path(path).exists() and Path(path).samefile(self.path):
            raise NegologError("this file holds the rows. Name another for the CSV.", str(path))
        if Path(path).suffix.lower() not in (".csv", ".txt", ""):  # Never overwrite a spec.
            raise NegologError("the export is CSV. Name a file that ends in .csv.", str(path))
        columns = list({column: None for row in self for column in row if column != "error"})
        columns.append("error")
        rows = ([row.get(column) for column in columns] for row in self)
        write_text(path, chain([csv_line(columns)], map(csv_line, rows)))

    def keep(self) -> None:
        """Keep the rows' file after this object is gone, even if the file is a temporary one."""
        if self._cleanup:
            self._cleanup.detach()

    def missing(self) -> Iterator[int]:
        """The numbers of the trials that have no row yet."""
        return (number for number, start in enumerate(self._offsets) if start < 0)

    @contextmanager
    def recording(self) -> Iterator[None]:
        """Open and lock the file for `add`, and index the rows that it already has."""
        with self._opened("a+b") as self._file:
            self._lock()
            self._file.seek(0)
            self._resume()
            self.failed_earlier = self.failed
            yield

    def add(self, lines: Iterable[tuple[int, bytes]]) -> None:
        """Append finished rows, each given as its trial's number and its line of JSON."""
        for number, line in lines:
            start = self._file.tell()
            self._file.write(line)
            self._index(number, start, failed=not line.endswith(_SUCCESS))
        self._file.flush()

    def _index(self, number: int, start: int, failed: bool) -> None:
        self._offsets[number] = start
        self._count += 1
        self.failed += failed

    def _resume(self) -> None:
        start = 0
        for place, line in enumerate(iter(lambda: self._file.readline(_LONGEST_LINE), b""), 1):
            torn = not line.endswith(b"\n") and len(line) < _LONGEST_LINE
            if torn and _OPENING.startswith(line[: len(_OPENING)]):
                self._file.truncate(start)  # The last run ended in mid-write.
                break
            if line.strip():
                row = _row(line, self.path, place)
                if (number := self.design.number(row)) is None:
                    problem = "this row comes from another function, seed, grid or setting."
                    raise SpecError(f"{problem} {_WAY_OUT}", str(self.path), place)
                if self._offsets[number] < 0:
                    self._index(number, start, failed=row["error"] is not None)
            if torn:
                self._file.write(b"\n")
            start += len(line)
        self._file.seek(0, os.SEEK_END)

    def _lock(self) -> None:
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise NegologError("another run is writing these rows.", str(self.path)) from None

    @contextmanager
    def _opened(self, mode: str) -> Iterator[BinaryIO]:
        try:
            with self.path.open(mode) as file:
                yield file  # type: ignore[misc]
        except OSError as error:
            problem = f"cannot keep rows in this file: {error.strerror or error}."
            raise NegologError(problem, str(self.path)) from None


def read_rows(path: PathLike) -> Iterator[Row]:
    """The rows in an experiment's file, in the order in which they finished."""
    try:
        with Path(path).open("rb") as file:
            for place, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE), b""), 1):
                if line.strip():
                    yield _row(line, Path(path), place)
    except OSError as error:
        raise SpecError(f"cannot read this file: {error.strerror}.", str(path)) from None


def _row(line: bytes, path: Path, place: int | None = None) -> Row:
    try:
        row = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        row = None
    if not isinstance(row, dict) or "error" not in row:
        problem = "this is not a row of an experiment, as UTF-8 JSON Lines."
        raise SpecError(f"{problem} {_WAY_OUT}", str(path), place)
    return row


def csv_line(values: Iterable[Json]) -> str:
    """A line of CSV. Text that a spreadsheet would run as a formula gets an apostrophe."""
    line = io.StringIO()
    csv.writer(line).writerow(map(_cell, values))
    return line.getvalue().encode(errors="backslashreplace").decode()


def _cell(value: Json) -> Json:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return "'" + value
    return value
