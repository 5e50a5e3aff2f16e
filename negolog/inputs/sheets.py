"""A table in a CSV file or an Excel workbook: a header, perhaps under a title, and rows."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from negolog.errors import NegologError, SpecError, suggestion
from negolog.files import read_text
from negolog.inputs.numerals import settle_numbers
from negolog.inputs.records import Record, RowError, heading, places_in, record_of
from negolog.limits import Limits
from negolog.spec.forms import InputTable

Lines = Iterator[tuple[int, Sequence[object]]]
"""Rows of cells, each with its number in the file."""


def from_csv(path: str, declared: InputTable, limits: Limits) -> list[Record]:
    """The rows of a CSV file, whose separator is the one under which it has the header."""
    text = read_text(path, limits)
    headers = {}
    for separator in sorted(",;\t", key=text[:10_000].count, reverse=True):
        lines = _csv_lines(text, separator)
        headers[separator] = header = _header(lines, declared)
        if header.is_whole:
            return _records(header, lines, declared, separator)
    raise _no_header(headers.values(), declared, path)


def from_workbook(path: str, declared: InputTable, limits: Limits) -> list[Record]:
    """The rows of the one sheet that has the header, or of the one named like the table."""
    from negolog.inputs.workbooks import read_sheets  # It needs an extra.

    sheets = {name: enumerate(rows, 1) for name, rows in read_sheets(path, limits).items()}
    headers = {name: _header(lines, declared) for name, lines in sheets.items()}
    fitting = [name for name, header in headers.items() if header.is_whole]
    if not fitting:
        raise _no_header(headers.values(), declared, path)
    chosen = [name for name in fitting if heading(name) == heading(declared.name)] or fitting
    if len(chosen) > 1:
        raise SpecError(
            f"the sheets `{chosen[0]}` and `{chosen[1]}` both have the columns of "
            f"`{declared.name}`. Name the one to read `{declared.name}`.",
            path,
        )
    return _records(headers[chosen[0]], sheets[chosen[0]], declared, separator="")


def _csv_lines(text: str, separator: str) -> Lines:
    reader = csv.reader(io.StringIO(text), delimiter=separator, strict=True, skipinitialspace=True)
    number = 1
    try:
        for row in reader:
            yield number, row
            number = reader.line_num + 1
    except csv.Error as error:
        raise RowError(f"this is not CSV: {error}. Check its quotes.", number) from None


class _Header(NamedTuple):
    number: int
    names: Sequence[object]
    missing: list[str]
    """The columns that it lacks, or none if all of those have a default."""

    @property
    def is_whole(self) -> bool:
        return not self.missing


def _no_row(declared: InputTable) -> _Header:
    return _Header(1, (), [column.name for column in declared.columns])


def _header(lines: Lines, declared: InputTable) -> _Header:
    """Read up to the first row that names every column, or give the row that names the most.

    The rows above the header are taken for a title.
    """
    optional = {column.name for column in declared.columns if column.default is not None}
    wanted = {heading(column.name): column.name for column in declared.columns}
    nearest = _no_row(declared)
    with suppress(RowError):  # Under the wrong separator, a file's quotes may be unsound.
        for number, row in lines:
            named = wanted.keys() & map(heading, row)
            missing = [name for key, name in wanted.items() if key not in named]
            if named and optional.issuperset(missing):
                return _Header(number, row, [])
            if len(missing) < len(nearest.missing):
                nearest = _Header(number, row, missing)
    return nearest


def _no_header(headers: Iterable[_Header], declared: InputTable, path: str) -> SpecError:
    nearest = min(headers, key=lambda header: len(header.missing), default=_no_row(declared))
    lacking, columns = nearest.missing[0], ", ".join(column.name for column in declared.columns)
    hint = suggestion(lacking, (heading(name) for name in nearest.names if name))
    return SpecError(
        f"no row names all the columns of `{declared.name}`: `{lacking}` is missing.{hint} "
        f"Put {columns} in the header.",
        path,
        nearest.number,
    )


def _records(header: _Header, lines: Lines, declared: InputTable, separator: str) -> list[Record]:
    """The rows under a header, less the empty ones and the header's own repeats."""
    try:
        places = places_in(header.names, declared.columns)
    except NegologError as error:
        raise RowError(error.problem, header.number) from None
    records = []
    for number, row in lines:
        if separator and not _is_empty(row[len(header.names) :]):
            raise RowError(
                "it has more cells than the header. "
                f"Put quotes round a cell that has a `{separator}` in it.",
                number,
            )
        if not _is_empty(row) and row != header.names:
            records.append(record_of(number, row, places))
    settle_numbers(records, declared.columns, separator)
    return records


def _is_empty(cells: Iterable[object]) -> bool:
    return all(cell is None or (isinstance(cell, str) and not cell.strip()) for cell in cells)
