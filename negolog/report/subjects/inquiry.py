"""Reports on inquiry: evidence on the bilattice, and how one party came by its beliefs."""

from collections import defaultdict
from collections.abc import Mapping

from negolog.agent import Agent
from negolog.dialogue import Dialogue
from negolog.logic.evidence import UNKNOWN, Value
from negolog.protocols.inquiry import InquiryRules
from negolog.protocols.inquiry.theories import AgentTheory
from negolog.report.blocks import (
    GREY,
    Block,
    Key,
    Picture,
    TableBlock,
    colours,
    keys,
    legal_moves,
    shortened,
)
from negolog.report.pictures.charts import Series, bilattices
from negolog.report.wording.inquiry import value_words

TITLE = "Inquiry"
_MOST_ATOMS = 8


def pictures(dialogue: Dialogue, agents: Mapping[str, Agent]) -> list[Block]:
    """What each party stated of each atom and, given its spec, what it came to believe."""
    stated: dict[str, dict[str, list[Value]]] = defaultdict(lambda: defaultdict(list))
    for _, move in legal_moves(dialogue):
        speakers = stated[move.content.atom]
        if move.act == "belief":
            speakers[move.sender].append(move.content.value)
    beliefs = {name: _final_theory(dialogue, agent).beliefs() for name, agent in agents.items()}
    party_colours, atoms, drawn = colours(dialogue), {}, set()
    for atom in sorted(stated, key=lambda atom: not stated[atom])[:_MOST_ATOMS]:
        final = {name: held[atom] for name, held in beliefs.items() if atom in held}
        atoms[atom] = [
            Series(party_colours[name], _points(*said)) for name, said in stated[atom].items()
        ]
        atoms[atom] += [
            Series(party_colours[name], _points(v), hollow=True) for name, v in final.items()
        ]
        drawn |= {*stated[atom], *final}
    if not drawn:
        return []
    legend = keys(dialogue, drawn)
    if agents:
        legend.append(Key("□", GREY, "final belief"))
    caption = "A dot is a value that a party stated. Knowledge grows upwards, and truth rightwards."
    caption += shortened(len(stated), len(atoms), "atoms")
    return [Picture("Evidence on the bilattice", bilattices(atoms), caption, legend)]


def view(dialogue: Dialogue, agent: Agent) -> list[Block]:
    """The agent's final beliefs, with who told it what and which of its own statements applied."""
    theory = _final_theory(dialogue, agent)
    grounds = defaultdict(list)
    for sentence, origin, _ in theory.gains():
        if isinstance(origin, str):
            grounds[sentence.atom].append(f"{origin} said {sentence}.")
        else:
            grounds[sentence.atom].append(f"Line {origin.line}: {' '.join(origin.text.split())}")
    rows = [
        (atom, value_words(value), "\n".join(grounds[atom]))
        for atom, value in theory.beliefs().items()
        if value != UNKNOWN
    ]
    return [TableBlock("Its final beliefs", ("Atom", "Value", "Grounds"), rows)]


def _final_theory(dialogue: Dialogue, agent: Agent) -> AgentTheory:
    """The agent's theory after the moves that it sent or received. No other spec is needed."""
    rules = dialogue.rules
    assert isinstance(rules, InquiryRules)
    theory = AgentTheory(agent.name, agent.evidence, dialogue.parties, rules)
    for _, move in legal_moves(dialogue):
        if move.involves(agent.name) and not rules.malformation(move):
            theory.hear(move)
    return theory


def _points(*values: Value) -> list[tuple[float, float]]:
    return [(float(value.support), float(value.against)) for value in values]
