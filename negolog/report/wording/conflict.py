"""Words for the conversation that validates a conflict."""

from negolog.dialogue import Dialogue, Move
from negolog.protocols.bargaining.conflict import ConflictOutcome
from negolog.report.wording import describe, listing


def say(move: Move, dialogue: Dialogue) -> str:
    """What a move says, without its sender."""
    match move.act:
        case "inform":
            return "I think that our plans conflict."
        case "request":
            return f"Do you intend {listing(move.content)}?"
        case "confirm" | "deny":
            return "Yes, I do." if move.act == "confirm" else "No, I do not."
        case "declare" if move.content is None:
            return "Then that is no conflict."
        case "declare":
            others = (f"{name}'s {listing(own)}" for name, own in move.content.others.items())
            return f"Then my {move.content.intention} conflicts with {listing(others)}."
    return "Understood."


@describe.register
def _outcome(outcome: ConflictOutcome) -> str:
    if outcome.valid is None:
        return f"The conflict is not validated: {outcome.detail}."
    return "The conflict is real." if outcome.valid else "The conflict was only supposed."
