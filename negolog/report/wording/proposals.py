"""Words for a negotiation by proposals, and for its audit."""

from negolog.dialogue import Dialogue, Move
from negolog.protocols.proposals import Finding
from negolog.protocols.proposals.rules import ProposalOutcome
from negolog.report.wording import describe
from negolog.report.wording.abduction import literals, proposal
from negolog.report.wording.explanation import quoted


def say(move: Move, dialogue: Dialogue) -> str:
    """What a move says, without its sender."""
    if move.act == "propose" and move.content is not None:
        return f"proposes {proposal(move.content)}"
    return {"accept": "accepts", "reject": "rejects", "withdraw": "withdraws its proposal"}.get(
        move.act, move.act
    )


@describe.register
def _outcome(outcome: ProposalOutcome) -> str:
    if outcome.deal is None:
        return f"No deal: {outcome.detail}."
    return f"Agreed on {literals(outcome.deal.goals)}."


@describe.register
def _finding(finding: Finding) -> str:
    stated = f"Move {finding.move + 1}: {finding.speaker} stated {finding.literal}"
    if finding.justification and finding.justification.phrase:
        stated += f" ({finding.justification.phrase})"
    if finding.earlier is not None:
        return f"{stated}, having stated the opposite in move {finding.earlier + 1}."
    what = "a lie: it knew it to be false" if finding.kind == "lie" else "bs: it had no grounds"
    return "\n".join([f"{stated}. That is {what}.", *quoted(finding.reasons)])
