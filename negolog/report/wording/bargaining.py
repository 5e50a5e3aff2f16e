"""Words for offers, and for the moves and outcomes of bargaining."""

from collections.abc import Mapping
from typing import Any

from negolog.dialogue import Dialogue, Move
from negolog.lines import flattened
from negolog.logic.proposal import Proposal
from negolog.policy.issues import value_text
from negolog.protocols.bargaining.rules import BargainingOutcome
from negolog.report.wording import count, describe, words

_PLAIN = {
    "accept": "I accept.",
    "reject": "I reject that.",
    "acknowledge": "I yield the floor.",
    "agree": "We are all agreed.",
    "withdraw": "I withdraw my offer.",
    "quit": "I break off.",
    "restructure": "We are in deadlock. Let us start afresh.",
}


def offer_words(offer: Mapping[str, Any] | Proposal) -> str:
    """An offer on one line. No number is rounded, so a legal offer is still legal as printed.

    >>> offer_words({"price": 109.44, "lead": 9.0, "colour": "red"})
    'price = 109.44, lead = 9, colour = red'
    """
    if isinstance(offer, Proposal):
        return words(offer)
    pairs = flattened(offer).items()
    return ", ".join(f"{issue} = {value_text(value)}" for issue, value in pairs) or "nothing"


def say(move: Move, dialogue: Dialogue) -> str:
    """What a move says, without its sender."""
    if move.act == "propose":
        return f"I propose {offer_words(move.content)}."
    if move.act == "option":
        return f"One option is {offer_words(move.content)}."
    if move.act == "critique":
        ranked = ", then ".join(sorted(move.content, key=move.content.get)) or "nothing"
        return f"No. What matters most to me is {ranked}."
    return _PLAIN[move.act]


@describe.register
def _outcome(outcome: BargainingOutcome) -> str:
    after = f"after {count(outcome.proposals, 'proposal')}"
    if outcome.deal is None:
        return f"No deal {after}: {outcome.detail}."
    return f"Agreed {after}: {offer_words(outcome.deal)}."
