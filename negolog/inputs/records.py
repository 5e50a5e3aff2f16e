"""The rows of a table before they have types, and how their cells are matched to its columns."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from negolog.errors import NegologError, excerpt, suggestion
from negolog.spec.forms import Input


class Record(NamedTuple):
    """A row as it was given."""

    number: int
    cells: list[object]
    """One for each declared column, in their order. An absent one is None."""
    label: str = ""
    """In a sheet or a DataFrame, the first cell with words in it, in whatever column."""


class RowError(NegologError):
    """A fault in the row whose number is `line`."""

    def __init__(self, problem: str, number: int) -> None:
        super().__init__(problem, line=number)


def heading(name: object) -> str:
    """A column's name as it is compared.

    >>> heading(" List Price")
    'list_price'
    """
    return "_".join(str(name).casefold().split())


def places_in(header: Sequence[object], columns: Sequence[Input]) -> list[int | None]:
    """Where each column is in a header.

    A column that has a default may be absent, unless the header has an undeclared name. That could
    be the same column, and then every row would take the default in silence.
    """
    names = ["" if name is None else heading(name) for name in header]
    declared = {heading(column.name) for column in columns}
    undeclared = [name for name in names if name and name not in declared]
    places: list[int | None] = []
    for column in columns:
        name = heading(column.name)
        if names.count(name) > 1:
            raise NegologError(f"the column `{column.name}` is here twice. Remove one.")
        if name not in names and (column.default is None or undeclared):
            way_out = " Add it."
            if column.default is not None:
                way_out = f" Add it, or remove `{excerpt(undeclared[0])}`, which may stand for it."
            hint = suggestion(name, undeclared) or way_out
            raise NegologError(f"the column `{column.name}` is missing.{hint}")
        places.append(names.index(name) if name in names else None)
    return places


def record_of(number: int, row: Sequence[object], places: Sequence[int | None]) -> Record:
    """The declared cells of a row of a sheet or a DataFrame."""
    cells = [None if place is None or place >= len(row) else row[place] for place in places]
    words = (cell for cell in row if isinstance(cell, str) and any(map(str.isalpha, cell)))
    return Record(number, cells, next(words, ""))


def from_dicts(rows: Sequence[Mapping[Any, object]], columns: Sequence[Input]) -> list[Record]:
    """Rows that name their own cells. One may leave out a column that has a default."""
    names = [heading(column.name) for column in columns]
    if rows:
        places_in(list({heading(key) for key in set().union(*rows)}), columns)

    @cache
    def keys_among(given: tuple[object, ...]) -> list[object]:
        keys = {heading(key): key for key in given}
        for name in names:
            if [heading(key) for key in given].count(name) > 1:
                raise NegologError(f"the column `{name}` is here twice. Remove one.")
            if name not in keys and (hint := suggestion(name, keys.keys() - names)):
                raise NegologError(f"the column `{name}` is missing.{hint}")
        return [keys.get(name, name) for name in names]

    records = []
    for number, row in enumerate(rows, 1):
        try:
            records.append(Record(number, [row.get(key) for key in keys_among(tuple(row))]))
        except NegologError as error:
            raise RowError(error.problem, number) from None
    return records


def from_frame(frame: Any, columns: Sequence[Input]) -> list[Record]:
    """The rows of a DataFrame of pandas or polars."""
    named = _pandas_columns(frame, columns[0]) if hasattr(frame, "iloc") else _polars_columns(frame)
    places = places_in([name for name, _ in named], columns)
    rows = zip(*(_values(series) for _, series in named), strict=True)
    return [record_of(number, row, places) for number, row in enumerate(rows, 1)]


def _polars_columns(frame: Any) -> list[tuple[object, Any]]:
    return [(series.name, series) for series in frame.get_columns()]


def _pandas_columns(frame: Any, first: Input) -> list[tuple[object, Any]]:
    """The columns, after the levels of the index. An unnamed index of text is the first column."""
    index, taken = frame.index, set(map(heading, frame.columns))
    is_key = index.names == [None] and index.inferred_type == "string"
    names = [first.name] if is_key else index.names
    levels = [
        (name, index.get_level_values(level))
        for level, name in enumerate(names)
        if name is not None and heading(name) not in taken
    ]
    return [*levels, *frame.items()]


def _values(series: Any) -> list[object]:
    """A column's values. `to_list` alone would turn a float32's 0.1 into 0.10000000149."""
    kind = str(series.dtype).lower().replace("float[pyarrow]", "float32")
    if kind not in ("float16", "float32"):
        return list(series.to_list())
    if hasattr(series, "cast"):  # polars, which can do without numpy.
        return [None if text is None else float(text) for text in series.cast(str)]
    return list(series.to_numpy(dtype=kind, na_value=float("nan")))
