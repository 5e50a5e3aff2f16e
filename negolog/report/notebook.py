"""Showing results as HTML in Jupyter notebooks."""

from html import escape

from negolog.agent import Agent
from negolog.dialogue import Dialogue, Outcome
from negolog.errors import SetupError
from negolog.logic.argumentation import Framework
from negolog.logic.argumentation.disputes import Dispute
from negolog.logic.explanation import Explanation, Verdict
from negolog.report.blocks import Block
from negolog.report.rendering import render, require_extra
from negolog.report.subjects import subject_of
from negolog.report.wording import printable
from negolog.worded import Worded

MOST_MOVES = 100
MOST_STATEMENTS = 20


def html(value: Worded | Agent | Framework) -> str | None:
    """A result as HTML for a notebook's cell. Without the `report` extra, it is plain text."""
    if not isinstance(value, Worded):
        return f"<pre>{escape(_outline(value))}</pre>"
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
        pictures=_pictures(value),
    )


def _pictures(value: Worded) -> list[Block]:
    if isinstance(value, Dispute):
        from negolog.report.subjects.argue import dispute_tree

        return dispute_tree(value)
    return subject_of(value).pictures(value, {}) if isinstance(value, Dialogue) else []


def _outline(value: Agent | Framework) -> str:
    """The first statements of each kind that an agent or a framework has."""
    if isinstance(value, Agent):
        parts = {f"declare {n}:": [s.text for s in own] for n, own in value.spec.sections.items()}
    else:
        parts = {
            "Assumptions, with their contraries:": [
                f"{name}: {', '.join(found) or 'none'}" for name, found in value.contraries.items()
            ],
            "Rules:": [f"{head} <- {', '.join(body)}" for head, body in value.rules],
            "Preferences:": [f"{better} over {worse}" for better, worse in value.preferences],
        }
    lines = [repr(value)]
    for title, own in parts.items():
        if own:
            lines += [title, *(f"  {line}" for line in own[:MOST_STATEMENTS])]
        if len(own) > MOST_STATEMENTS:
            lines.append(f"  and {len(own) - MOST_STATEMENTS:,} more")
    return printable("\n".join(lines))


def _tone(result: Worded) -> str:
    match result:
        case Explanation(verdict=Verdict(kind=tone)) | Verdict(kind=tone) | Outcome(status=tone):
            return tone
    return "plain"
