"""One agent's side of a negotiation with an outside partner, a message at a time."""

from negolog.protocols.conversation.conversation import Conversation
from negolog.protocols.conversation.replies import Answer, Refused
from negolog.protocols.conversation.storing import resume

__all__ = ["Answer", "Conversation", "Refused", "resume"]
