"""Words for a debate. Statements are written as under `declare arguments:`."""

from negolog.dialogue import Dialogue, Move
from negolog.protocols.argue import DebateOutcome, Statements
from negolog.report.wording import describe


def say(move: Move, dialogue: Dialogue) -> str:
    """What a move says, without its sender."""
    match move.act:
        case "claim":
            return f"claims {move.content}"
        case "why":
            return f"asks why {move.content}"
        case "argue":
            return f"argues {move.content}"
    return {"concede": "concedes", "retract": "retracts the claim"}.get(move.act, move.act)


@describe.register
def _statements(said: Statements) -> str:
    lines = [f"{head} :- {', '.join(body)}." if body else f"{head}." for head, body in said.rules]
    lines += [f"assumption({name})." for name in said.assumptions]
    lines += [f"contrary({name},{contrary})." for name, contrary in said.contraries]
    return " ".join(lines) or "nothing."


@describe.register
def _outcome(outcome: DebateOutcome) -> str:
    result = "stands" if outcome.accepted else "falls"
    return f"The claim {outcome.claim} {result}: {outcome.detail}."
