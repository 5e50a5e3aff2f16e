"""Reports on majority rule: the graph of agreements, with the chair's warnings."""

from collections import Counter
from collections.abc import Mapping

from negolog.agent import Agent
from negolog.dialogue import Dialogue
from negolog.protocols.majority import CHAIR
from negolog.report.blocks import (
    GREEN,
    GREY,
    RED,
    Block,
    Key,
    Picture,
    TableBlock,
    colours,
    legal_moves,
)
from negolog.report.pictures.graphs import RingNode, ring
from negolog.report.subjects.bargaining import worth_words
from negolog.report.subjects.proposals import audited
from negolog.report.wording.majority import terms_words

TITLE = "Majority rule"


def pictures(dialogue: Dialogue, agents: Mapping[str, Agent]) -> list[Block]:
    """Who agreed with whom. This is read from the moves, so an unfinished dialogue has it too."""
    moves = [move for _, move in legal_moves(dialogue)]
    warnings = Counter(name for move in moves if move.act == "warn" for name in move.recipients)
    gone = {move.sender for move in moves if move.act == "reject"}
    gone |= {move.content for move in moves if move.act == "expel"}
    members = {
        name: RingNode(colour, warnings[name], name in gone)
        for name, colour in colours(dialogue).items()
        if name != CHAIR
    }
    pairs: dict[tuple[str, str], bool] = {}
    for move in moves:
        if move.act in ("cfp", "accept"):
            for other in move.recipients:
                pairs[min(move.sender, other), max(move.sender, other)] = move.act == "accept"
    pairs = {pair: agreed for pair, agreed in pairs.items() if CHAIR not in pair}
    if not pairs:
        return []
    svg = ring(
        members,
        agreed=[pair for pair, agreed in pairs.items() if agreed],
        unsettled=[pair for pair, agreed in pairs.items() if not agreed and gone.isdisjoint(pair)],
    )
    legend = [
        Key("━", GREEN, "agreed"),
        Key("┅", GREY, "still open"),
        Key("▲", RED, "warnings"),
        Key("✖", GREY, "quit or expelled"),
    ]
    caption = "A group is a set of remaining players in which every pair agreed."
    return [Picture("Agreements", svg, caption, legend)]


def view(dialogue: Dialogue, agent: Agent) -> list[Block]:
    """The agent's deals with their utilities, and an audit of its honesty if it has knowledge."""
    rows = []
    for number, move in legal_moves(dialogue):
        if move.act == "accept" and move.involves(agent.name) and move.recipients:
            partner = move.recipients[0] if move.sender == agent.name else move.sender
            scored = isinstance(move.content, Mapping)
            worth = worth_words(agent.towards(partner).terms, move.content) if scored else ""
            rows.append((number, partner, terms_words(move.content), worth))
    deals = TableBlock("Its deals", ("Move", "With", "Terms", "Worth"), rows)
    return [deals, audited(dialogue, agent)] if agent.spec.declares("knowledge") else [deals]
