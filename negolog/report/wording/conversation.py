"""What a conversation tells the partner. A secret rule and a poor offer get the same sentence."""

from negolog.protocols.conversation.replies import Answer
from negolog.report.wording import describe, words

_NEWS = {"propose": "We cannot agree to that.", "withdraw": "That offer is no longer open."}


@describe.register
def _answer(answer: Answer) -> str:
    offer = words(answer.offer) if answer.offer else ""
    if answer.act == "accept":
        return f"Agreed: {offer}."
    if answer.act == "refer":
        return "This needs an approval. We will get back to you."
    news = [f"{reason.rstrip('.')}." for reason in answer.reasons] or [_NEWS.get(answer.after, "")]
    ending = f"We can offer {offer}." if answer.offer else "There is no deal."
    return " ".join(filter(None, [*news, ending]))
