"""What all protocols share: moves, rules, players, the loop that runs them, and its record."""

from negolog.dialogue.loop import MAX_MOVES, MAX_SECONDS, Table, run
from negolog.dialogue.parts import PASS, Move, Outcome, Player, Rules, Turn, View
from negolog.dialogue.record import Dialogue, Note, Objection, check

__all__ = [
    "MAX_MOVES",
    "MAX_SECONDS",
    "PASS",
    "Dialogue",
    "Move",
    "Note",
    "Objection",
    "Outcome",
    "Player",
    "Rules",
    "Table",
    "Turn",
    "View",
    "check",
    "run",
]
