"""Words for the parts that all explanations share."""

from collections.abc import Sequence

from negolog.logic.explanation import Reason, Verdict
from negolog.report.wording import describe

MOST_QUOTED = 20


def quoted(reasons: Sequence[Reason]) -> list[str]:
    """Statements with their places, as an indented list that stops before it floods the screen."""
    lines = [f"  {_reason(reason)}" for reason in reasons[:MOST_QUOTED]]
    if len(reasons) > MOST_QUOTED:
        lines.append(f"  and {len(reasons) - MOST_QUOTED:,} more, which --json and .reasons list")
    return lines


@describe.register
def _verdict(verdict: Verdict) -> str:
    return verdict.kind + ", but only with disinformation" * verdict.needs_disinformation


@describe.register
def _reason(reason: Reason) -> str:
    return f"{reason.path}:{reason.line}: {reason.text}"
