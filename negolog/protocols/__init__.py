"""The protocols, each a `Rules`, its players and the function that starts it."""

from negolog.dialogue import Dialogue
from negolog.dialogue.registry import PROTOCOLS, Registered
from negolog.dialogue.registry import register_protocol as register_protocol
from negolog.dialogue.transcript import TRANSCRIPT_LIMITS, read_transcript
from negolog.files import PathLike
from negolog.limits import Limits

_BUILT_IN = {
    "proposals": "proposals.rules:ProposalRules",
    "reallocation": "reallocation.rules:ReallocationRules",
    "inquiry": "inquiry.rules:InquiryRules",
    "bargaining": "bargaining.rules:BargainingRules",
    "conflict": "bargaining.conflict:ConflictRules",
    "argue": "argue.rules:DebateRules",
    "majority": "majority.rules:MajorityRules",
}
"""Where each protocol's rules are. They are imported on use, since some start Prolog."""

PROTOCOLS.update({name: Registered(f"{__name__}.{rules}") for name, rules in _BUILT_IN.items()})


def load_dialogue(path: PathLike, *, limits: Limits = TRANSCRIPT_LIMITS) -> Dialogue:
    """Read a transcript that `Dialogue.save` or another program wrote."""
    return read_transcript(path, limits)
