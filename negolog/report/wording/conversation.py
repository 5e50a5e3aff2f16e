"""Words for a conversation's replies to the partner.

An offer that breaks a secret rule gets the same sentence as one that is merely too poor, so that
the wording does not reveal the rule.
"""

from negolog.protocols.conversation.replies import Answer
from negolog.quotes.quote import Quote
from negolog.report.wording import describe, listing, words

_DEFAULT_REASONS = {
    "propose": "We cannot agree to that.",
    "withdraw": "That offer is no longer open.",
}
_HELD = "It is reserved for you until {}, and then subject to availability."


@describe.register
def _answer(answer: Answer) -> str:
    if answer.act == "because":
        return " ".join(answer.reasons)
    return f"We take back {listing(answer.retracted)}. " * bool(answer.retracted) + _reply(answer)


def _reply(answer: Answer) -> str:
    offer = words(answer.offer) if answer.offer else ""
    quote = answer.quotes[0] if answer.quotes else Quote()
    offer = quote.sentence.removesuffix(".") or offer
    if answer.act == "accept":
        worded = {item.name: f"\u201c{item.text}\u201d" for item in quote.claims}
        claims = listing(worded.get(claim, claim) for claim in answer.rests_on)
        word = f" This rests on your word: {claims}." * bool(answer.rests_on)
        return f"Agreed: {offer}.{word}"
    if answer.act == "refer":
        return "This needs an approval. We will get back to you."
    if answer.act == "wait":
        return "That is reserved for others just now. Try again later: you have lost no round."
    default = _DEFAULT_REASONS.get(answer.after, "")
    why = [f"{reason.rstrip('.')}." for reason in answer.reasons] or [default]
    ending = f"We can offer {offer}." if answer.offer else "There is no deal."
    labels = {item.name: item.label.lower() for item in quote.terms}
    changed = f"We have changed {listing(labels.get(name, name) for name in answer.changed)}."
    sentences = [own.sentence.removesuffix(".") for own in answer.quotes[1:]]
    others = [f"Or {other}." for other in sentences or map(words, answer.alternatives)]
    last = "This is our last offer." * answer.is_last
    valid = f"Valid until {quote.valid_until}." * bool(quote.valid_until)
    until = answer.held_until and (quote.held_until or f"{answer.held_until:%Y-%m-%d %H:%M} UTC")
    held = _HELD.format(until) if until else ""
    return " ".join(
        filter(None, [*why, changed * bool(answer.changed), ending, *others, valid, held, last])
    )
