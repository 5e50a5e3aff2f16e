"""Showing results as HTML in Jupyter notebooks."""

from negolog.dialogue import Dialogue, Outcome
from negolog.errors import SetupError
from negolog.logic.explanation import Explanation, Verdict
from negolog.report.blocks import Block, Text, diagram, outcome_of
from negolog.report.rendering import render, require_extra
from negolog.report.subjects import subject_of
from negolog.worded import Worded

MOST_MOVES = 100


def html(value: Worded) -> str | None:
    """A result as HTML for a notebook's cell. Without the `report` extra, it is plain text."""
    try:
        require_extra()
    except SetupError:
        from html import escape

        return f"<pre>{escape(str(value))}</pre>"
    return render("cell.html", blocks=_blocks(value))


def _blocks(value: Worded) -> list[Block]:
    match value:
        case Dialogue():
            pictures = subject_of(value).pictures(value, {})
            return [diagram(value, MOST_MOVES), outcome_of(value), *pictures]
        case Explanation(verdict=Verdict(kind=tone)) | Verdict(kind=tone) | Outcome(status=tone):
            return [Text("", str(value), tone)]
    return [Text("", str(value), "plain")]
