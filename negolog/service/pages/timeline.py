"""A conversation's history for its owner: all that was said and done, and by whom."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from negolog.errors import NegologError
from negolog.protocols.conversation import Conversation
from negolog.protocols.conversation.state import as_proposal
from negolog.quotes.words import Words

_MOST_EXPLAINED = 10
_DONE = {
    "opened": "opened the conversation",
    "approved": "gave the approval",
    "declined": "declined to approve the offer",
    "learnt": "corrected the details",
    "closed": "closed the conversation",
    "paused": "put the conversation on hold",
    "unpaused": "took the conversation off hold",
    "relinked": "made a new link, which ended the old one",
    "renamed": "renamed stored inputs or issues",
    "superseded": "opened another conversation with this customer",
}


class Step(NamedTuple):
    """A message, which is `said`, or something that was `done` by someone."""

    time: float | None
    said: Mapping[str, Any] | None = None
    by: str = ""
    done: str = ""
    detail: str = ""
    """For the owner alone: the changes made, or the policy's view of a message."""


def timeline(
    words: Words,
    talk: Conversation,
    said: list[dict[str, Any]],
    events: Iterable[Mapping[str, Any]],
    is_judged: bool,
) -> list[Step]:
    """The steps in order. Only if `is_judged` are the latest bids put to today's policy."""
    bids = [one["move"] for one in said if one["who"] == "partner" and one.get("offer")]
    judged = bids[-_MOST_EXPLAINED:] if is_judged else []
    steps = []
    for one in said:
        is_explained = one.get("offer") and one.get("move") in judged
        detail = explained(talk, one["move"]) if is_explained else ""
        steps.append(Step(one.get("time"), one, detail=detail))
    for event in (event for event in events if event["kind"] in _DONE):
        done = _DONE[event["kind"]]
        if "approval" in event:
            done += f" \u201c{words.label(event['approval'])}\u201d"
        inputs = event.get("inputs", {}).items()
        detail = ", ".join(f"{words.label(n)}: {input_text(words, n, v)}" for n, v in inputs)
        steps.append(Step(event["time"], None, event.get("by", "owner"), done, detail))
    return sorted(steps, key=lambda step: step.time or 0)


def input_text(words: Words, name: str, value: Any) -> str:
    """A stored input in a few words."""
    if isinstance(value, list):
        return f"{len(value):,} row{'s' * (len(value) != 1)}"
    return "dropped" if value is None else words.text(name, value)


def explained(talk: Conversation, move: int) -> str:
    """Today's verdict on a bid, with the claims that were in force when it was made."""
    moves = talk.state.moves
    if move >= len(moves) or (offer := as_proposal(moves[move].content)) is None:
        return ""
    claims = talk.state.claims(talk.partner, before=move + 1)
    try:
        whole = offer.having(conditions=claims) if claims or offer.goals else offer.terms
        return str(talk.agent.explain(whole))
    except NegologError as error:
        return str(error)
