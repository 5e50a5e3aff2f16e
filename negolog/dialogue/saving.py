"""Writing a dialogue as a versioned JSON file. The format is described in docs/transcripts.md."""

from __future__ import annotations

import json
from datetime import date
from decimal import Decimal
from typing import TYPE_CHECKING

from negolog.files import PathLike, write_text
from negolog.jsonable import Json, jsonable
from negolog.lines import LineName

if TYPE_CHECKING:
    from negolog.dialogue.record import Dialogue

FORMAT = "negolog-transcript"
VERSION = 3
"""The newest format version.

Only options, arguing, and offers with lines or dates need it. Decimals, withdrawals and offers that
combine terms with claims need version 2, and any other dialogue is saved as version 1.
"""


def document(dialogue: Dialogue) -> dict[str, Json]:
    """A dialogue as JSON data. Notes are included only in a viewer's own copy."""
    rules = dialogue.rules
    data = {
        "format": FORMAT,
        "version": 1,
        "protocol": rules.protocol,
        "settings": jsonable(rules.settings()),
        "parties": list(dialogue.parties),
        "outcome": jsonable(dialogue.outcome),
    }
    if dialogue.viewer is not None:
        notes = dialogue.notes.get(dialogue.viewer, ())
        data |= {"viewer": dialogue.viewer, "complete": dialogue.complete}
        data["notes"] = [{"move": note.move, "content": jsonable(note.content)} for note in notes]
    data["moves"] = [
        {
            "sender": move.sender,
            "recipients": list(move.recipients),
            "act": move.act,
            "content": rules.encode(move.act, move.content),
            "thread": move.thread,
        }
        for move in dialogue.moves
    ]
    offers = [getattr(move.content, "terms", move.content) for move in dialogue.moves]
    terms = [term for offer in offers if isinstance(offer, dict) for term in offer.items()]
    decimals, dates = (sorted({n for n, v in terms if type(v) is kind}) for kind in (Decimal, date))
    withdrawn = any(m.act == "withdraw" and m.content is None for m in dialogue.moves)
    moves = data.pop("moves")
    has_new_acts = any(move.act in ("option", "why", "retract") for move in dialogue.moves)
    if (
        dates
        or has_new_acts
        or "explaining" in data["settings"]
        or any(isinstance(name, LineName) for name, _ in terms)
    ):
        data |= {"version": VERSION, "decimals": decimals, "dates": dates}
    elif decimals or withdrawn or any(getattr(m.content, "terms", None) for m in dialogue.moves):
        data |= {"version": 2, "decimals": decimals}
    return data | {"moves": moves}


def write_transcript(dialogue: Dialogue, path: PathLike) -> None:
    """Save a dialogue with one move to a line, so that transcripts give readable diffs."""

    def dump(value: Json) -> str:
        return json.dumps(value, ensure_ascii=False)

    def entry(key: str, value: Json) -> str:
        if key in ("moves", "notes") and value:
            return f'"{key}": [\n    ' + ",\n    ".join(map(dump, value)) + "\n  ]"
        return f'"{key}": {dump(value)}'

    entries = (entry(key, value) for key, value in document(dialogue).items())
    write_text(path, "{\n  " + ",\n  ".join(entries) + "\n}\n")
