"""Showing results as HTML in Jupyter notebooks."""

from html import escape

from negolog.dialogue import Dialogue, Outcome
from negolog.errors import SetupError
from negolog.logic.explanation import Explanation, Verdict
from negolog.report.rendering import render, require_extra
from negolog.report.subjects import subject_of
from negolog.worded import Worded

MOST_MOVES = 100


def html(value: Worded) -> str | None:
    """A result as HTML for a notebook's cell. Without the `report` extra, it is plain text."""
    try:
        require_extra()
    except SetupError:
        return f"<pre>{escape(str(value))}</pre>"
    dialogue = value if isinstance(value, Dialogue) else None
    result = dialogue.outcome if dialogue else value
    return render(
        "cell.html",
        dialogue=dialogue,
        most_moves=MOST_MOVES,
        result=result,
        tone=_tone(result),
        pictures=subject_of(dialogue).pictures(dialogue, {}) if dialogue else [],
    )


def _tone(result: Worded) -> str:
    match result:
        case Explanation(verdict=Verdict(kind=tone)) | Verdict(kind=tone) | Outcome(status=tone):
            return tone
    return "plain"
