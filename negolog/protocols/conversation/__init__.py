"""One agent's side of a negotiation with an outside partner, a message at a time."""

from negolog.protocols.conversation.conversation import Conversation, resume
from negolog.protocols.conversation.replies import Answer, Refused, Stale, Waiting

__all__ = ["Answer", "Conversation", "Refused", "Stale", "Waiting", "resume"]
