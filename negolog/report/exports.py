"""A tournament's tables and figures as files for a paper."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from negolog.errors import NegologError
from negolog.experiments import Estimate, Ranking
from negolog.experiments.results import csv_line
from negolog.files import PathLike, write_text
from negolog.report.rendering import require_extra
from negolog.report.wording import printable

if TYPE_CHECKING:
    from negolog.report.subjects.tournaments import Sheet

_LATEX = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        **{sign: f"{{{sign}}}" for sign in "[]*`"},  # They would join the line end or sign before.
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "|": r"\textbar{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "±": r"$\pm$",
    }
)


def export_report(ranking: Ranking, folder: PathLike) -> list[Path]:
    """Write a tournament's games as CSV, its tables as CSV and LaTeX, and its figures as files.

    Each figure comes as PDF, SVG and PNG. It makes the folder if need be, and lists the files.
    """
    if not isinstance(ranking, Ranking):
        raise NegologError("export_report takes the ranking that `tournament` returns.")
    require_extra()
    from negolog.report.pictures.canvas import as_files
    from negolog.report.subjects.tournaments import drawings, sheets

    written = [Path(folder, "games.csv")]
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
        ranking.results.save_csv(written[0])
        for name, sheet in sheets(ranking).items():
            for kind, lines in (("csv", _csv(sheet)), ("tex", _latex(sheet))):
                written.append(Path(folder, f"{name}.{kind}"))
                write_text(written[-1], lines)
        for name, drawing in drawings(ranking).items():
            for kind, content in as_files(drawing.draw).items():
                written.append(Path(folder, f"{name}.{kind}"))
                written[-1].write_bytes(content)
    except OSError as error:
        raise NegologError(f"cannot write here: {error.strerror}.", str(error.filename)) from None
    return written


def latex(text: str) -> str:
    r"""Text that LaTeX prints as it is.

    >>> print(latex("tit_for_tat & 5%"))
    tit\_for\_tat \& 5\%
    """
    return " ".join(printable(text).split()).translate(_LATEX).replace("--", "-{}-")


def _csv(sheet: Sheet) -> Iterator[str]:
    """Numbers keep all their digits, and an interval's ends get columns of their own."""
    spread = [
        any(isinstance(c, Estimate) for c in column) for column in zip(*sheet.rows, strict=True)
    ]
    yield csv_line(
        name + suffix
        for name, wide in zip(sheet.columns, spread, strict=False)
        for suffix in (("", " low", " high") if wide else ("",))
    )
    for row in sheet.rows:
        values: list[object] = []
        for cell, wide in zip(row, spread, strict=True):
            if isinstance(cell, Estimate):
                values += cell.mean, cell.low, cell.high
            else:
                values += [cell] * (3 if wide else 1)
        yield csv_line(values)


def _latex(sheet: Sheet) -> Iterator[str]:
    """A bare tabular, so that the paper chooses the float and the caption."""
    from negolog.report.subjects.tournaments import shown

    first = sheet.rows[0] if sheet.rows else sheet.columns
    yield f"% {latex(sheet.title)}. {latex(sheet.caption)}\n% It needs \\usepackage{{booktabs}}.\n"
    yield f"\\begin{{tabular}}{{{''.join('l' if isinstance(c, str) else 'r' for c in first)}}}\n"
    yield "\\toprule\n" + " & ".join(map(latex, sheet.columns)) + " \\\\\n\\midrule\n"
    for row in sheet.rows:
        cells = (
            latex(cell) if isinstance(cell, str) else latex(shown(cell)).replace("-", "$-$")
            for cell in row
        )
        yield " & ".join(cells) + " \\\\\n"
    yield "\\bottomrule\n\\end{tabular}\n"
