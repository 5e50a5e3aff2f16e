"""A conversation's offers as quotes, in the words of its agent's spec."""

from collections.abc import Callable, Iterable, Set
from hashlib import sha256

from negolog.agent import Agent
from negolog.errors import NegologError
from negolog.logic.proposal import Proposal
from negolog.quotes.quote import Item, Quote, quote_of


def quoted(
    facing: Agent, informed: Callable[[], Agent], offer: Proposal | None, claims: Set[str]
) -> Quote:
    """An offer as a quote. It has no figures if the agent cannot be `informed` of its inputs."""
    try:
        agent = informed()
        gate = agent.terms.gate if agent.has_issues else agent.gate(None)
    except NegologError:
        return quote_of(facing.spec, None, offer)
    claims = frozenset(claims | offer.assumptions | offer.conditions if offer else claims)
    if (found := gate.memo.get(key := (Quote, offer, claims))) is None:
        found = gate.memo[key] = quote_of(agent.spec, gate, offer, claims)
    return found


def hash_of(quotes: Iterable[Quote]) -> str:
    """A hash of all that some quotes say, in whatever order they list it."""

    def texts(items: Iterable[Item]) -> list[tuple[str, str]]:
        return sorted((item.label, item.text) for item in items)

    said = []
    for quote in quotes:
        items, lines = texts([*quote.about, *quote.terms, *quote.figures]), map(texts, quote.lines)
        said.append((quote.sentence, quote.amount, quote.currency, items, sorted(lines)))
    return sha256(repr(said).encode()).hexdigest()
