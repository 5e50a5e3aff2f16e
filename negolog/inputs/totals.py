"""Telling a row of totals, which a spreadsheet has under its data, from a row of data."""

import math
import re
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from negolog.errors import excerpt
from negolog.inputs.records import Record, RowError
from negolog.language import unquoted
from negolog.spec.forms import Input

_TOTAL = re.compile(
    r"\b(grand |sub[- ]?)?(totals?|totale|totaal|sum|summe|gesamt|suma|somme)\b", re.IGNORECASE
)


def refuse_totals(records: Sequence[Record], columns: Sequence[Input]) -> None:
    """Refuse a last row that is labelled just "Total", and any "North total" that adds up others.

    The word alone would not do, since a product or a supplier may have it in its name.
    """
    members = {unquoted(v) for column in columns if column.kind == "one of" for v in column.values}
    numeric = [n for n, column in enumerate(columns) if column.kind in ("decimal", "integer")]
    labelled = [
        (above, record)
        for above, record in enumerate(records)
        if _TOTAL.search(record.label) and record.label.strip() not in members
    ]
    if not labelled:
        return
    amounts = [[_amount(record.cells[place]) for record in records] for place in numeric]
    sums = [list(accumulate(column, initial=0.0)) for column in amounts]
    for above, record in labelled:
        is_bare = _TOTAL.fullmatch(record.label.strip(" :"))
        adds_up = any(
            column[above] != 0 and math.isclose(column[above], running[above])
            for column, running in zip(amounts, sums, strict=True)
        )
        is_last = record is records[-1]
        if (is_bare and is_last and above > 0) or (adds_up and (is_bare or above > 1)):
            raise RowError(
                f"`{excerpt(record.label)}` looks like a row of totals. Remove it or, if it is "
                "data, make it the first row.",
                record.number,
            )


def _amount(cell: Any) -> float:
    try:
        amount = float(cell)
    except (TypeError, ValueError, OverflowError):
        return 0
    return amount if math.isfinite(amount) else 0
