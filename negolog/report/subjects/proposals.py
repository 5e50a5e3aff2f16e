"""Proposals: the goals that each side sought, and one side's verdicts, honesty and audit."""

from collections.abc import Iterator, Mapping

from negolog.agent import Agent
from negolog.dialogue import Dialogue
from negolog.jsonable import Json
from negolog.protocols.proposals import audit
from negolog.report.blocks import (
    GREEN,
    Block,
    Key,
    Picture,
    Text,
    colours,
    ends,
    keys,
    legal_moves,
    shortened,
)
from negolog.report.pictures.charts import Panel, Series, curves
from negolog.report.wording.abduction import literals

TITLE = "Proposals"
_MOST_JUDGED = 40


def pictures(dialogue: Dialogue, agents: Mapping[str, Agent]) -> list[Block]:
    """The goals of each proposal. No spec adds to this."""
    moves = legal_moves(dialogue)
    offers = [(n, m.sender, literals(m.content.goals)) for n, m in moves if m.act == "propose"]
    if not offers:
        return []
    series = [
        Series(colour, [(number, goals) for number, sender, goals in offers if sender == name])
        for name, colour in colours(dialogue).items()
    ]
    deal = (moves[-1][0], offers[-1][2]) if dialogue.agreed else None
    legend = keys(dialogue, dialogue.parties) + [Key("★", GREEN, "the deal")] * bool(deal)
    svg = curves([Panel("", series, deal)])
    return [Picture("Goals on the table", svg, "What each proposal asked for.", legend)]


def view(dialogue: Dialogue, agent: Agent) -> list[Block]:
    """The audit of what it stated, then each proposal as it stood for the agent at the time."""
    findings = audit(dialogue, agent)
    blocks: list[Block] = [
        Text("Audit", "\n".join(map(str, findings)), "deceptive")
        if findings
        else Text("Audit", "No lie and no bs was stated.", "honest")
    ]
    if "doubt" in agent.spec.sections and agent.name not in dialogue.notes:
        remark = (
            "What its witnesses said is not in the minutes, so its verdicts cannot be given. "
            f"Save the dialogue with --viewer {agent.name}."
        )
        return [*blocks, Text("Verdicts", remark)]
    return [*blocks, *_replay(dialogue, agent)]


def _replay(dialogue: Dialogue, agent: Agent) -> Iterator[Block]:
    offers = [(n, move) for n, move in legal_moves(dialogue) if move.act == "propose"]
    shown = {offers[index][0] for index in ends(len(offers), _MOST_JUDGED)}
    agent = agent.towards(next(name for name in dialogue.parties if name != agent.name))
    doubts = _doubts(dialogue, agent.name)
    admitted: dict[str, str | None] = {}
    heard: set[str] = set()
    said: set[str] = set()
    for number, move in offers:
        own, offer = move.sender == agent.name, move.content
        # Doubts about a received move are noted with the reply, and about its own with that move.
        for doubt in doubts.pop(number - own, ()):
            admitted[doubt["doubt"]] = doubt["admitted"]
            heard.update({doubt["admitted"]} - {None, doubt["doubt"]})
            yield _doubt(doubt)
        if own:
            if number in shown:
                honesty = (
                    agent.honesty(offer, heard=heard, said=said) or "not supported by its spec"
                )
                yield Text(f"Move {number}, its own: {honesty}", f"It proposes {offer}.", honesty)
            said |= offer.conditions
            continue
        believed = {found for c in offer.conditions if (found := admitted.get(c, c))}
        heard |= believed
        if number in shown:
            judged = type(offer)(offer.goals, offer.assumptions, believed)
            why = agent.explain(judged, heard=heard, said=said)
            yield Text(
                f"Move {number}, from {move.sender}: {why.verdict}", str(why), why.verdict.kind
            )
    if cut := shortened(len(offers), len(shown), "proposals"):
        yield Text("", cut.strip())


def _doubts(dialogue: Dialogue, name: str) -> dict[int, list[Json]]:
    notes = (note for note in dialogue.notes.get(name, ()) if isinstance(note.content, dict))
    return {note.move: note.content["inquiries"] for note in notes if "inquiries" in note.content}


def _doubt(note: Json) -> Text:
    from negolog.report.wording.inquiry import doubt_words

    return Text("Doubt", doubt_words(note))
