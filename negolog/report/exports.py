"""A tournament's tables and figures as files for a paper."""

from collections.abc import Iterator
from pathlib import Path

from negolog.errors import NegologError
from negolog.experiments import Estimate, Ranking
from negolog.experiments.results import csv_line
from negolog.files import PathLike, write_text
from negolog.report.rendering import require_extra
from negolog.report.result_tables import ResultTable, format_cell, tables
from negolog.report.wording import printable

_LATEX = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        # Without braces, LaTeX reads these as part of a preceding \\ or as half of a ligature.
        **{sign: f"{{{sign}}}" for sign in "[]*`"},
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

    Each figure comes as PDF, SVG and PNG. The folder is created if need be. Returns the paths of
    the files.
    """
    if not isinstance(ranking, Ranking):
        raise NegologError("export_report takes the ranking that `tournament` returns.")
    require_extra()
    from negolog.report.pictures.canvas import as_files
    from negolog.report.subjects.tournaments import drawings

    written = [Path(folder, "games.csv")]
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
        ranking.results.save_csv(written[0])
        for name, table in tables(ranking).items():
            for kind, lines in (("csv", _csv(table)), ("tex", _latex(table))):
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
    r"""Escape text so that LaTeX prints it as it is, on one line.

    >>> print(latex("tit_for_tat & 5%"))
    tit\_for\_tat \& 5\%
    """
    return " ".join(printable(text).split()).translate(_LATEX).replace("--", "-{}-")


def _csv(table: ResultTable) -> Iterator[str]:
    """A table as CSV. Numbers keep all their digits, and an interval's ends get two columns."""
    has_intervals = [
        any(isinstance(c, Estimate) for c in column) for column in zip(*table.rows, strict=True)
    ]
    yield csv_line(
        name + suffix
        for name, wide in zip(table.columns, has_intervals, strict=False)
        for suffix in (("", " low", " high") if wide else ("",))
    )
    for row in table.rows:
        values: list[object] = []
        for cell, wide in zip(row, has_intervals, strict=True):
            if isinstance(cell, Estimate):
                values += cell.mean, cell.low, cell.high
            else:
                values += [cell] * (3 if wide else 1)
        yield csv_line(values)


def _latex(table: ResultTable) -> Iterator[str]:
    """A table as a bare `tabular`, so that the paper chooses the float and the caption."""
    first = table.rows[0] if table.rows else table.columns
    yield f"% {latex(table.title)}. {latex(table.caption)}\n% It needs \\usepackage{{booktabs}}.\n"
    alignments = "".join("l" if isinstance(cell, str) else "r" for cell in first)
    yield "\\begin{tabular}{" + alignments + "}\n"
    yield "\\toprule\n" + " & ".join(map(latex, table.columns)) + " \\\\\n\\midrule\n"
    for row in table.rows:
        cells = (
            latex(cell) if isinstance(cell, str) else latex(format_cell(cell)).replace("-", "$-$")
            for cell in row
        )
        yield " & ".join(cells) + " \\\\\n"
    yield "\\bottomrule\n\\end{tabular}\n"
