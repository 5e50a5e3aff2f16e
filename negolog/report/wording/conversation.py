"""Words for a conversation's replies to the partner.

An offer that breaks a secret rule gets the same sentence as one that is merely too poor, so that
the wording does not reveal the rule.
"""

from negolog.logic.proposal import Proposal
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
        assumed = answer.offer.assumptions if answer.offer else ()
        unsaid = [worded.get(claim, claim) for claim in answer.rests_on if claim not in assumed]
        word = f" This rests on your word: {listing(unsaid)}." * bool(unsaid)
        return f"Agreed: {offer}.{word}"
    if answer.act == "refer":
        return "This needs an approval. We will get back to you."
    if answer.act == "wait":
        return "That is reserved for others just now. Try again later: you have lost no round."
    default = _DEFAULT_REASONS.get(answer.after, "")
    why = [f"{reason.rstrip('.')}." for reason in answer.reasons] or [default]
    if answer.offer is None:
        return " ".join(filter(None, [*why, "There is no deal."]))
    if answer.is_unchanged:
        amount = f" of {quote.total.text}" if quote.total else ""
        count = min(len(answer.alternatives), 2)
        also = ("", ", as does the alternative", ", as do the alternatives")[count]
        way_on = "You can accept, or make another offer." * (not answer.is_last)
        firm = "That is our best price on these terms."
        offers = [f"Our offer{amount} stands{also}.", firm if answer.is_firm else way_on]
    else:
        main = f"We can offer {offer}{', our best price on these terms' * answer.is_firm}."
        offers = [main, *_alternatives(answer)]
    last = "This is our last offer." * answer.is_last
    valid = f"Valid until {quote.valid_until}." * bool(quote.valid_until)
    until = answer.held_until and (quote.held_until or f"{answer.held_until:%Y-%m-%d %H:%M} UTC")
    held = _HELD.format(until) if until else ""
    return " ".join(filter(None, [*why, _changes(answer, quote), *offers, valid, held, last]))


def _changes(answer: Answer, quote: Quote) -> str:
    labels = {item.name: item.label.lower() for item in quote.terms}
    names = listing(labels.get(name, name) for name in answer.changed)
    return f"We have changed the {names}." * bool(answer.changed)


def _alternatives(answer: Answer) -> list[str]:
    """Each alternative, by how it differs from the main offer."""
    assert answer.offer is not None
    quoted = [quote.beside(answer.quotes[0]).removesuffix(".") for quote in answer.quotes[1:]]
    plain = (_beside(other, answer.offer) for other in answer.alternatives)
    return [f"Or {other}." for other in quoted or plain]


def _beside(offer: Proposal, main: Proposal) -> str:
    """The terms in which an offer differs from another, or all of it if there is more to say."""
    if offer.having(terms=main.terms) != main or offer.terms.keys() != main.terms.keys():
        return words(offer)
    own = {name: value for name, value in offer.terms.items() if value != main.terms[name]}
    return f"the same with {words(Proposal(terms=own))}"
