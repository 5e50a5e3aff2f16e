"""A debate over a claim, after Prakken's persuasion dialogues and Fan and Toni's ABA dialogues."""

from negolog.logic.argumentation.debating import Statements
from negolog.protocols.argue.debate import Debater, Position, argue
from negolog.protocols.argue.rules import DebateOutcome, DebateRules

__all__ = ["DebateOutcome", "DebateRules", "Debater", "Position", "Statements", "argue"]
