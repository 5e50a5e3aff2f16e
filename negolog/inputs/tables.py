"""A table of inputs, from a CSV, Excel or JSON file, from dicts or from a DataFrame."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

from negolog.errors import NegologError, SetupError, SpecError, excerpt
from negolog.files import PathLike, read_text
from negolog.inputs.records import Record, RowError, from_dicts, from_frame
from negolog.inputs.sheets import from_csv, from_workbook
from negolog.inputs.totals import refuse_totals
from negolog.inputs.values import Given, typed_cell
from negolog.limits import Limits
from negolog.spec.forms import Input, InputTable

Row = tuple[Given, ...]


class Rows:
    """Typed rows, which can be looked up by any column."""

    def __init__(self, rows: list[Row], path: str | None = None) -> None:
        self.rows, self.path = rows, path
        self._indexes: dict[int, dict[Given, list[Row]]] = {}

    def having(self, column: int, value: Given) -> list[Row]:
        """The rows with this value in a column."""
        return self.index(column).get(value, [])

    def index(self, column: int) -> Mapping[Given, list[Row]]:
        """The rows by their value in a column."""
        if column not in self._indexes:
            index = defaultdict(list)
            for row in self.rows:
                index[row[column]].append(row)
            self._indexes[column] = dict(index)
        return self._indexes[column]


def read_table(declared: InputTable, source: object, keyed: bool, limits: Limits) -> Rows:
    """Read and check a table. If it is `keyed`, no two rows share their first value."""
    path = os.fspath(source) if isinstance(source, str | os.PathLike) else None
    kind = SpecError if path else NegologError
    try:
        records = _in_file(declared, path, limits) if path else _in_memory(declared, source)
        refuse_totals(records, declared.columns)
        rows = [_typed(declared.columns, record) for record in records]
        if keyed:
            _refuse_repeated_keys(records, rows)
    except RowError as error:
        line = error.line if path and Path(path).suffix.lower() != ".json" else None
        raise kind(f"row {error.line} of `{declared.name}`: {error.problem}", path, line) from None
    except (SpecError, SetupError):
        raise
    except NegologError as error:
        raise kind(f"in `{declared.name}`, {error.problem}", path) from None
    if keyed and not rows:
        raise NegologError(f"`{declared.name}` has no rows. Add some.", path)
    return Rows(rows, path)


def read_json(path: PathLike, limits: Limits) -> Any:
    """A JSON file, with its numbers exact."""

    def members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            raise ValueError("an object has the same name twice")
        return found

    try:
        return json.loads(read_text(path, limits), parse_float=Decimal, object_pairs_hook=members)
    except (ValueError, RecursionError) as error:
        cause, line = getattr(error, "msg", error), getattr(error, "lineno", None)
        raise SpecError(f"this is not sound JSON: {cause}.", str(path), line) from None


def _in_file(declared: InputTable, path: str, limits: Limits) -> list[Record]:
    match Path(path).suffix.lower():
        case ".json":
            return _in_memory(declared, read_json(path, limits))
        case ".xlsx" | ".xlsm":
            return from_workbook(path, declared, limits)
        case ".xls" | ".xlsb" | ".ods" | ".numbers" as suffix:
            raise SpecError(f"a {suffix} file cannot be read. Save it as .xlsx or as CSV.", path)
    return from_csv(path, declared, limits)


def _in_memory(declared: InputTable, source: object) -> list[Record]:
    if hasattr(source, "get_columns") or (hasattr(source, "iloc") and hasattr(source, "columns")):
        return from_frame(source, declared.columns)
    if isinstance(source, Iterable) and not isinstance(source, Mapping | str | bytes):
        rows = list(source)
        if all(isinstance(row, Mapping) for row in rows):
            return from_dicts(rows, declared.columns)
    raise NegologError(
        "rows are wanted, as it is a table. Give the path of a CSV, Excel or JSON file, "
        "a list with a dict for each row, or a DataFrame."
    )


def _typed(columns: Sequence[Input], record: Record) -> Row:
    try:
        return tuple(map(typed_cell, columns, record.cells))
    except NegologError as error:
        raise RowError(error.problem, record.number) from None


def _refuse_repeated_keys(records: Sequence[Record], rows: Sequence[Row]) -> None:
    first: dict[Given, int] = {}
    for record, (key, *_) in zip(records, rows, strict=True):
        if first.setdefault(key, record.number) != record.number:
            problem = f"`{excerpt(str(key))}` is in row {first[key]} too. Keep one of the two."
            raise RowError(problem, record.number)
