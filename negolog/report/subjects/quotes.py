"""The parts of a report that are in the words of a spec's `quote` section."""

from collections.abc import Iterator

from negolog.agent import Agent
from negolog.logic.proposal import Proposal
from negolog.offers import Offer, Terms
from negolog.quotes.quote import quote_of
from negolog.quotes.words import words_of
from negolog.report.blocks import Block, TableBlock, Text


def in_words(terms: Terms, offer: Offer | Proposal | None) -> str:
    """A line with an offer as the agent's partner would read it. It is empty without words."""
    if not (offer and terms.spec.section("quote")):
        return ""
    whole = offer if isinstance(offer, Proposal) else Proposal(terms=offer)
    typed = whole.having(terms=terms.normalised(whole.terms))
    return quote_of(terms.spec, terms.gate, typed).sentence + "\n"


def partners_view(agent: Agent) -> Iterator[Block]:
    """All that the spec shows a partner, and its best offer in those words."""
    if not agent.spec.section("quote"):
        return
    entries = words_of(agent.spec).entries
    if shown := [(name, entry.label) for name, entry in entries.items() if entry.shown]:
        caption = "A partner sees these, and no other input or figure."
        yield TableBlock("", ("In the spec", "Shown as"), shown, caption)
    if not agent.inputs.lacking and (best := agent.best_offer()):
        yield Text("Its best offer", in_words(agent.terms, best).strip())
