"""Words for offers, and for the moves and outcomes of bargaining."""

from collections.abc import Mapping
from typing import Any

from negolog.dialogue import Dialogue, Move
from negolog.protocols.bargaining.rules import BargainingOutcome
from negolog.report.wording import count, describe

_PLAIN = {
    "accept": "I accept.",
    "reject": "I reject that.",
    "acknowledge": "I yield the floor.",
    "agree": "We are all agreed.",
    "quit": "I break off.",
    "restructure": "We are in deadlock. Let us start afresh.",
}


def offer_words(offer: Mapping[str, Any]) -> str:
    """An offer on one line, with seven significant digits in a number, and at least its cents.

    >>> offer_words({"price": 109.44000001, "lead": 9.0, "colour": "red"})
    'price = 109.44, lead = 9, colour = red'
    """
    facts = (f"{issue} = {_value(value)}" for issue, value in offer.items())
    return ", ".join(facts) or "nothing"


def _value(value: Any) -> str:
    if not isinstance(value, float):
        return str(value)
    return f"{value:.{max(7, len(str(int(abs(value)))) + 2)}g}"


def say(move: Move, dialogue: Dialogue) -> str:
    """What a move says, without its sender."""
    if move.act == "propose":
        return f"I propose {offer_words(move.content)}."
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
