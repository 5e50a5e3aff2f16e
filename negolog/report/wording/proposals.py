"""Words for a negotiation by proposals, and for its audit."""

from negolog.dialogue import Dialogue, Move
from negolog.logic.argumentation.debating import Statements
from negolog.logic.grounds import Grounds
from negolog.protocols.proposals import Finding
from negolog.protocols.proposals.rules import ProposalOutcome
from negolog.report.wording import describe, listing
from negolog.report.wording.abduction import literals, proposal
from negolog.report.wording.explanation import quoted


def say(move: Move, dialogue: Dialogue) -> str:
    """What a move says, without its sender."""
    return said(move)


def said(move: Move) -> str:
    """The same as `say`, since no move needs the rest of the dialogue."""
    if move.act == "propose" and move.content is not None:
        return f"proposes {proposal(move.content)}"
    if move.act == "why":
        return f"asks why {move.content}" if move.content else "asks why its proposal is refused"
    if move.act == "because" and isinstance(move.content, Grounds):
        return f"answers: {move.content}"
    if move.act in ("state", "retract") and isinstance(move.content, tuple):
        return f"{move.act}s {literals(move.content)}"
    return {"accept": "accepts", "reject": "rejects", "withdraw": "withdraws its proposal"}.get(
        move.act, move.act
    )


@describe.register
def _grounds(grounds: Grounds) -> str:
    argument = grounds.argument
    if not grounds:
        return "We have no argument that we can share."
    parts = [f"We hold that {Statements(argument.rules)}"] if argument.rules else []
    for name in argument.assumptions:
        contraries = [contrary for own, contrary in argument.contraries if own == name]
        unless = f", unless {listing(contraries, 'or')}" if contraries else ""
        parts.append(f"We assume {name}{unless}.")
    if grounds.exceptions:
        parts.append(f"An exception follows by {grounds.exceptions}")
    return " ".join(parts)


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
