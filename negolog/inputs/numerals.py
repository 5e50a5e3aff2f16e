"""Numbers as a spreadsheet writes them: `1,170.45`, `1 800,00` or `$6.40`.

`1.250` alone could be 1250 or 1.25, so a file has one decimal mark, which its other numbers settle.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from negolog.errors import excerpt
from negolog.inputs.records import Record, RowError
from negolog.spec.forms import Input

_MARKS = {".": "point", ",": "comma"}
_CURRENCY = re.compile(r"\s*([$€£¥₹₩₽₺₪₫₱₴₦฿])\s*")
_SPACES = " \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}"
_APOSTROPHES = "'\N{RIGHT SINGLE QUOTATION MARK}"


def _numeral(mark: str, other: str) -> re.Pattern[str]:
    """A number with this decimal mark. Groups have three digits, or two as in India's 1,23,456."""
    separator = f"[{other}{_SPACES}{_APOSTROPHES}]"
    grouped = rf"[1-9]\d{{0,2}}(?P<separator>{separator})(?:\d{{2,3}}(?P=separator))*\d{{3}}"
    return re.compile(rf"[-+]?(?:\d*|{grouped})(?:[{mark}]\d*)?(?:[eE][-+]?\d+)?")


_NUMERALS = {".": _numeral(".", ","), ",": _numeral(",", ".")}


class _Cell(NamedTuple):
    record: Record
    place: int
    text: str
    readings: dict[str, str]
    """The number in plain digits, under each decimal mark that fits it."""


def settle_numbers(records: Sequence[Record], columns: Sequence[Input], separator: str) -> None:
    """Rewrite the numbers of a file in plain digits. What is no number is left as it is.

    `separator` is what stands between the file's cells, if anything.
    """
    cells = [
        cell
        for place, column in enumerate(columns)
        if column.kind in ("decimal", "integer")
        for cell in _numbers_in(records, place, column)
    ]
    mark = _decimal_mark(cells, separator)
    for cell in cells:
        cell.record.cells[cell.place] = cell.readings[mark]


def _numbers_in(records: Sequence[Record], place: int, column: Input) -> list[_Cell]:
    cells: list[_Cell] = []
    currencies: dict[str, int] = {}
    for record in records:
        text = record.cells[place]
        if not isinstance(text, str) or text.isdecimal():
            continue
        currency, amount = _without_currency(text.strip().replace("\N{MINUS SIGN}", "-"))
        if currency:
            currencies.setdefault(currency, record.number)
        if len(currencies) > 1:
            first, number = next(iter(currencies.items()))
            problem = f"`{column.name}` is in {currency} here, and in {first} in row {number}."
            raise RowError(f"{problem} Use one currency in a column.", record.number)
        if readings := _readings(amount):
            cells.append(_Cell(record, place, text, readings))
    return cells


def _without_currency(text: str) -> tuple[str, str]:
    """The currency sign at either end, and the rest.

    >>> _without_currency("-$6.40"), _without_currency("6,40 €"), _without_currency("6$40")
    (('$', '-6.40'), ('€', '6,40'), ('', '6$40'))
    """
    if found := _CURRENCY.search(text):
        before, after = text[: found.start()], text[found.end() :]
        if (before in ("", "-", "+")) != (after == ""):
            return found[1], before + after
    return "", text


def _readings(text: str) -> dict[str, str]:
    """A number in plain digits, under each decimal mark that fits it.

    >>> _readings("1.250"), _readings("1 800,00"), _readings("n/a")
    ({'.': '1.250', ',': '1250'}, {',': '1800.00'}, {})
    """
    readings = {}
    for mark, numeral in _NUMERALS.items():
        if (found := numeral.fullmatch(text)) and text.strip("-+.,"):
            digits = text.replace(found["separator"], "") if found["separator"] else text
            readings[mark] = digits.replace(mark, ".")
    return readings


def _decimal_mark(cells: Sequence[_Cell], separator: str) -> str:
    """The one mark that fits every number of a file."""
    witnesses: dict[str, _Cell] = {}
    for cell in cells:
        if len(cell.readings) == 1:
            witnesses.setdefault(next(iter(cell.readings)), cell)
    if len(witnesses) > 1:
        (mark, first), (other, second) = witnesses.items()
        raise RowError(
            f"`{excerpt(second.text)}` has a decimal {_MARKS[other]}, and `{excerpt(first.text)}` "
            f"in row {first.record.number} has a decimal {_MARKS[mark]}. Use one throughout.",
            second.record.number,
        )
    if witnesses:
        return next(iter(witnesses))
    unsettled = [cell for cell in cells if cell.readings["."] != cell.readings[","]]
    # Commas between the cells and none in any number is how programs write, with a point.
    if not unsettled or (separator == "," and not any("," in cell.text for cell in unsettled)):
        return "."
    cell = unsettled[0]
    fraction, whole = sorted(cell.readings.values(), key=len, reverse=True)
    raise RowError(
        f"`{excerpt(cell.text)}` could be {whole} or {float(fraction):g}, and no other number "
        f"shows the file's decimal mark. Write {whole} or {fraction}0.",
        cell.record.number,
    )
