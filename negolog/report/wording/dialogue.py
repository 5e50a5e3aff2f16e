"""Words for any dialogue. What a move says comes from its protocol's own module."""

from importlib import import_module

from negolog.dialogue import Dialogue, Move, Outcome
from negolog.dialogue.registry import PROTOCOLS, is_built_in
from negolog.errors import NegologError
from negolog.report.wording import describe, listing, words


def say(move: Move, dialogue: Dialogue) -> str:
    """What a move says, without its sender."""
    if not is_built_in(dialogue.rules):
        if own := getattr(PROTOCOLS.get(dialogue.protocol), "say", None):
            return str(own(move))
        return move.act + ("" if move.content is None else f" {move.content}")
    wording = import_module(f"{__package__}.{dialogue.protocol}")
    return str(wording.say(move, dialogue))


@describe.register
def _dialogue(dialogue: Dialogue) -> str:
    width = len(str(len(dialogue.moves)))
    lines = []
    asides = _private_inquiries(dialogue)
    for number, move in enumerate(dialogue.moves, 1):
        lines += [f"{'':{width}}  (in private: {aside})" for aside in asides.get(number - 1, ())]
        to = f" to {listing(move.recipients)}" if len(dialogue.parties) > 2 else ""
        lines.append(f"{number:>{width}}. {move.sender}{to}: {say(move, dialogue)}")
    return "\n".join([*lines, words(dialogue.outcome)])


def _private_inquiries(dialogue: Dialogue) -> dict[int, list[str]]:
    """The viewer's private inquiries in words, by the index of the move that followed them."""
    asides: dict[int, list[str]] = {}
    for note in dialogue.notes.get(dialogue.viewer or "", ()):
        if isinstance(note.content, dict) and isinstance(note.content.get("inquiries"), list):
            from negolog.report.wording.inquiry import doubt_words

            try:
                asides.setdefault(note.move, []).extend(map(doubt_words, note.content["inquiries"]))
            except (LookupError, TypeError, ValueError):
                raise NegologError(f"the note on move {note.move + 1} is malformed.") from None
    return asides


@describe.register
def _outcome(outcome: Outcome) -> str:
    status = "Cut short, so the result is unknown" if outcome.status == "limit" else outcome.status
    return status[0].upper() + status[1:] + (f": {outcome.detail}." if outcome.detail else ".")
