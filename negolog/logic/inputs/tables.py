"""A table of inputs, from a CSV or JSON file, from dicts or from a DataFrame."""

import csv
import io
import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

from negolog.errors import NegologError, SpecError, excerpt, suggestion
from negolog.files import PathLike, read_text
from negolog.limits import Limits
from negolog.logic.inputs.values import Given, typed
from negolog.spec.forms import Input, InputTable

Row = tuple[Given, ...]
Cells = Iterator[tuple[int, Mapping[Any, object]]]
"""Each row's number, and its values by the names of their columns."""

_DECIMAL_COMMA = re.compile(r"-?(\d+,\d{1,2}|\d{1,3}(\.\d{3})+,\d+|0,\d+)")
_THOUSANDS = re.compile(r"-?\d{1,3}(,\d{3})+\.\d+")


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
    is_csv = path is not None and Path(path).suffix.lower() != ".json"
    if path is None:
        cells = _records(declared, source)
    else:
        cells = (
            _lines(declared, path, limits)
            if is_csv
            else _records(declared, read_json(path, limits))
        )
    rows, first = list[Row](), dict[Given, int]()
    for number, record in cells:
        try:
            rows.append(row := _row(declared.columns, record))
            if keyed and first.setdefault(row[0], number) != number:
                raise NegologError(
                    f"`{excerpt(str(row[0]))}` is in row {first[row[0]]} too. Keep one of the two."
                )
        except NegologError as error:
            problem = f"row {number} of `{declared.name}`: {error.problem}"
            raise (SpecError if path else NegologError)(
                problem, path, number if is_csv else None
            ) from None
    if not rows and keyed:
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


def _row(columns: Sequence[Input], record: Mapping[Any, object]) -> Row:
    named = {_plain(name): value for name, value in record.items()}
    for column in columns:
        if sum(_plain(name) == _plain(column.name) for name in record) != 1:
            hint = suggestion(column.name, map(str, record))
            raise NegologError(f"it needs one column `{column.name}`.{hint}")
    return tuple(typed(column, named[_plain(column.name)]) for column in columns)


def _records(declared: InputTable, source: Any) -> Cells:
    if hasattr(source, "columns") and hasattr(source, "to_dict"):
        source = (
            source.reset_index()
            if getattr(getattr(source, "index", None), "name", None)
            else source
        )
        source = [
            dict(zip(source.columns, row, strict=True)) for row in source.itertuples(index=False)
        ]
    rows = (
        list(source)
        if isinstance(source, Iterable) and not isinstance(source, Mapping | bytes)
        else None
    )
    if rows is None or not all(isinstance(row, Mapping) for row in rows):
        raise NegologError(
            f"`{declared.name}` is a table. Give the path of a CSV or JSON file, "
            "a list with a dict for each row, or a DataFrame."
        )
    return enumerate(rows, 1)


def _lines(declared: InputTable, path: str, limits: Limits) -> Cells:
    """The rows of a CSV file. The header is the first row that names every column.

    Any rows above the header are taken for a title, and skipped.
    """
    text, wanted = read_text(path, limits), [_plain(column.name) for column in declared.columns]
    numeric = {_plain(c.name) for c in declared.columns if c.kind in ("decimal", "integer")}
    nearest: list[str] = []
    for delimiter in sorted(",;\t", key=text[:10_000].count, reverse=True):
        reader = csv.reader(
            io.StringIO(text), delimiter=delimiter, strict=True, skipinitialspace=True
        )
        header: list[str] | None = None
        try:
            for row in reader:
                if header is None:
                    names = list(map(_plain, row))
                    header = names if set(names) >= set(wanted) else None
                    nearest = max(nearest, names, key=lambda own: len(set(own) & set(wanted)))
                    if header and any(names.count(name) > 1 for name in wanted):
                        raise SpecError(
                            "a column is here twice. Remove one.", path, reader.line_num
                        )
                elif any(map(str.strip, row[len(header) :])):
                    problem = (
                        "this row has more cells than the header. "
                        f"Put quotes round a cell that has a `{delimiter}` in it."
                    )
                    raise SpecError(problem, path, reader.line_num)
                elif any(map(str.strip, row)):
                    cells = dict(zip(header, [*row, *[""] * len(header)], strict=False))
                    yield (
                        reader.line_num,
                        {n: _number(cells[n]) if n in numeric else cells[n] for n in wanted},
                    )
        except csv.Error as error:
            if header is not None:
                raise SpecError(
                    f"this is not CSV: {error}. Check its quotes.", path, reader.line_num
                ) from None
        if header is not None:
            return
    lacking = next(c.name for c in declared.columns if _plain(c.name) not in nearest)
    raise SpecError(
        f"no row names all the columns of `{declared.name}`: `{lacking}` is missing."
        f"{suggestion(lacking, nearest)} Put {', '.join(c.name for c in declared.columns)} in "
        "the header.",
        path,
        1,
    )


def _number(cell: str) -> str:
    """`11,57` or `1,170.45` as plain digits. `1,170` could be either, and stays an error."""
    if _DECIMAL_COMMA.fullmatch(cell := cell.strip()):
        return cell.replace(".", "").replace(",", ".")
    return cell.replace(",", "") if _THOUSANDS.fullmatch(cell) else cell


def _plain(name: object) -> str:
    return "_".join(str(name).casefold().split())
