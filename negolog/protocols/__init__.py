"""The five protocols, each a `Rules`, its players and the function that starts it."""

from importlib import import_module
from typing import Any

from negolog.dialogue import Dialogue, Rules
from negolog.dialogue.transcript import TRANSCRIPT_LIMITS, read_transcript
from negolog.errors import NegologError, excerpt
from negolog.files import PathLike
from negolog.limits import Limits

RULES = {
    "proposals": "proposals.rules:ProposalRules",
    "reallocation": "reallocation.rules:ReallocationRules",
    "inquiry": "inquiry.rules:InquiryRules",
    "bargaining": "bargaining.rules:BargainingRules",
    "conflict": "bargaining.conflict:ConflictRules",
    "majority": "majority.rules:MajorityRules",
}
"""Where the rules of each protocol are. They are imported on use, since some start Prolog."""


def rules_named(protocol: str) -> type[Rules[Any]]:
    """The rules of a protocol, by its name in transcripts."""
    if protocol not in RULES:
        known = ", ".join(RULES)
        raise NegologError(f"unknown protocol `{excerpt(protocol)}`. The protocols are {known}.")
    module, name = RULES[protocol].split(":")
    rules: type[Rules[Any]] = getattr(import_module(f"{__name__}.{module}"), name)
    return rules


def load_dialogue(path: PathLike, *, limits: Limits = TRANSCRIPT_LIMITS) -> Dialogue:
    """Read a transcript that `Dialogue.save` or another program wrote."""
    return read_transcript(path, rules_named, limits)
