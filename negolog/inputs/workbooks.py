"""The cells of an Excel workbook, through openpyxl."""

import io
import re
import warnings
from contextlib import closing
from dataclasses import dataclass
from typing import Any
from zipfile import ZipFile

from negolog.errors import NegologError, SpecError, excerpt, missing_extra
from negolog.files import read_bytes
from negolog.limits import Limits

try:
    from openpyxl import load_workbook
    from openpyxl.cell.read_only import EMPTY_CELL
    from openpyxl.utils import column_index_from_string
except ImportError:
    raise missing_extra("xlsx", "reading an Excel workbook") from None

_UNPACKED = 4
"""Unpacked, a workbook may be this many times as large as a file."""
_MERGED = re.compile(r'mergeCell ref="([A-Z]+)([1-9][0-9]*):[A-Z]+([0-9]+)"')


@dataclass(frozen=True)
class NoValue:
    """A cell such as `#N/A`. It is not empty, so it takes no default, and it fits no type."""

    shown: str

    def __str__(self) -> str:
        return self.shown


class _Room:
    """The bytes that are left for an unpacked workbook."""

    def __init__(self, limits: Limits) -> None:
        self._limits, self._left = limits, _UNPACKED * limits.file_megabytes * 2**20

    def take(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            way_out = self._limits.way_out("file_megabytes")
            raise NegologError(f"the workbook is too large once it is unpacked. {way_out}")


def read_sheets(path: str, limits: Limits) -> dict[str, list[list[object]]]:
    """The rows of each sheet that is not hidden. A formula gives the result that was saved."""
    data = io.BytesIO(read_bytes(path, limits))
    try:
        written = _cells(data, limits, results=False)
        has_formulas = any(
            cell.data_type == "f" for rows in written.values() for row in rows for cell in row
        )
        saved = _cells(data, limits, results=True) if has_formulas else written
    except NegologError as error:
        raise SpecError(error.problem, path) from None
    except Exception as error:  # A damaged file fails in openpyxl with whatever it runs into.
        raise SpecError(
            f"this is not a sound workbook: {excerpt(str(error))}. "
            "Save it again as .xlsx, with no password.",
            path,
        ) from None
    return {
        name: [list(map(_value, *pair)) for pair in zip(rows, saved[name], strict=True)]
        for name, rows in written.items()
    }


def _cells(data: io.BytesIO, limits: Limits, results: bool) -> dict[str, list[list[Any]]]:
    """Each sheet's cells, with either the formulas or their results."""
    room = _Room(limits)
    room.take(sum(part.file_size for part in ZipFile(data).infolist()))
    with (
        warnings.catch_warnings(action="ignore"),  # They are about styles and the like.
        closing(load_workbook(data, read_only=True, data_only=results, keep_links=False)) as book,
    ):
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        return {sheet.title: _rows(sheet, room) for sheet in visible}


def _rows(sheet: Any, room: _Room) -> list[list[Any]]:
    """A sheet's cells. One that is merged over several rows is in each of them."""
    sheet.reset_dimensions()  # Some programs write wrong ones, which would drop rows.
    rows = []
    for row in sheet.iter_rows():
        room.take(32 + 4 * len(row))  # Gaps are not in the XML, but they take memory.
        rows.append(list(row))
    with sheet._get_source() as xml:  # When openpyxl streams a sheet, it ignores merging.
        merged = _MERGED.findall(xml.read().decode())
    for letters, first, last in merged:
        column, top = column_index_from_string(letters) - 1, int(first) - 1
        for row in rows[top + 1 : int(last)]:
            room.take(4 * (column + 1))
            row += [EMPTY_CELL] * (column + 1 - len(row))
            row[column] = rows[top][column] if column < len(rows[top]) else EMPTY_CELL
    return rows


def _value(written: Any, saved: Any) -> object:
    if saved.data_type == "e":
        return NoValue(f"{saved.value} (an error in the sheet)")
    if written.data_type == "f" and saved.value is None and saved.data_type != "str":
        return NoValue("=... (no result is saved: save the file from Excel)")
    if isinstance(saved.value, float):
        shown = float(f"{saved.value:.15g}")  # As in Excel, where 0.1 + 0.2 is 0.3.
        return int(shown) if shown.is_integer() and abs(shown) < 1e15 else shown
    return saved.value
