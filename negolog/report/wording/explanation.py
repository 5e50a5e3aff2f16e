"""Words for the parts that all explanations share."""

from collections.abc import Sequence

from negolog.logic.explanation import Reason, Verdict
from negolog.report.wording import describe, listing

MOST_QUOTED = 20


def quoted(reasons: Sequence[Reason]) -> list[str]:
    """Statements with their places, as an indented list that stops before it floods the screen."""
    lines = [f"  {_reason(reason)}" for reason in reasons[:MOST_QUOTED]]
    if len(reasons) > MOST_QUOTED:
        lines.append(f"  and {len(reasons) - MOST_QUOTED:,} more, which --json and .reasons list")
    return lines


@describe.register
def _verdict(verdict: Verdict) -> str:
    text = verdict.kind + ", but only with disinformation" * verdict.needs_disinformation
    doubted = (
        f" (if {listing(verdict.doubted)} {'are' if verdict.doubted[1:] else 'is'} true, which it "
        "doubts)"
    )
    return text + doubted * bool(verdict.doubted)


@describe.register
def _reason(reason: Reason) -> str:
    detail = f"\n    It cannot be evaluated: {reason.detail}." if reason.detail else ""
    return f"{reason.path}:{reason.line}: {reason.text}{detail}"
