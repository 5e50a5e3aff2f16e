"""Words for the parts that all explanations share."""

from collections.abc import Sequence

from negolog.logic.explanation import Reason, Verdict
from negolog.logic.justification import Justification
from negolog.report.wording import describe, listing

MOST_QUOTED = 20
MOST_OUTLINED = 200


def quoted(reasons: Sequence[Reason]) -> list[str]:
    """Indented lines that quote statements with their file and line, cut to `MOST_QUOTED`."""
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
    detail = f"\n    It cannot be evaluated: {reason.detail}" if reason.detail else ""
    detail += "." if detail and not detail.endswith(".`") else ""
    detail += f"\n    Here {reason.values}." if reason.values else ""
    return f"{reason.path}:{reason.line}: {reason.text}{detail}"


@describe.register
def _justification(tree: Justification) -> str:
    """An indented outline, in which the grounds of a node are listed once."""
    lines, seen, stack = list[str](), set[int](), [(0, tree)]
    while stack and len(lines) < MOST_OUTLINED:
        depth, node = stack.pop()
        claim = f"{node.phrase or node.claim}: " * bool(node.claim)
        source = f" ({_reason(node.reason)})" if node.reason else ""
        lines.append(f"{'  ' * depth}{claim}{node.status}{source}")
        if id(node) not in seen:
            seen.add(id(node))
            stack += ((depth + 1, ground) for ground in reversed(node.grounds))
    if stack:
        lines.append("and more, which .nodes() lists")
    return "\n".join(lines)
