"""Reports on proposals: the goals that each side sought, and one side's verdicts and honesty."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from negolog.agent import Agent
from negolog.dialogue import Dialogue, Move
from negolog.errors import NegologError
from negolog.language import Literal, complements, literal
from negolog.logic.abduction import Proposal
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
from negolog.report.wording.inquiry import doubt_words

TITLE = "Proposals"
_MOST_JUDGED = 40
_TELLING = ("propose", "state", "retract")


def pictures(dialogue: Dialogue, agents: Mapping[str, Agent]) -> list[Block]:
    """The goals of each proposal. These are public, so `agents` is not used."""
    moves = legal_moves(dialogue)
    offers = [(n, m.sender, literals(m.content.goals)) for n, m in moves if m.act == "propose"]
    if not offers:
        return []
    series = [
        Series(colour, [(number, goals) for number, sender, goals in offers if sender == name])
        for name, colour in colours(dialogue).items()
    ]
    deal, legend = None, keys(dialogue, dialogue.parties)
    if dialogue.agreed:
        (accepted_at, _), (_, _, goals) = moves[-1], offers[-1]
        deal = accepted_at, goals
        legend.append(Key("★", GREEN, "the deal"))
    svg = curves([Panel("", series, deal)])
    return [Picture("Goals on the table", svg, "What each proposal asked for.", legend)]


def view(dialogue: Dialogue, agent: Agent) -> list[Block]:
    """An audit of the agent's statements, then its judgement of each proposal at the time."""
    if "doubt" in agent.spec.sections and agent.name not in dialogue.notes:
        remark = (
            "What its witnesses said is not in the minutes, so its verdicts cannot be given. "
            f"Save the dialogue with --viewer {agent.name}."
        )
        return [audited(dialogue, agent), Text("Verdicts", remark)]
    return [audited(dialogue, agent), *_replay(dialogue, agent)]


def audited(dialogue: Dialogue, agent: Agent) -> Text:
    """A block that lists the lies and bs that an agent stated, or says why there is no audit."""
    try:
        findings = audit(dialogue, agent)
    except NegologError as error:
        if type(error) is not NegologError:  # Subclasses mean a limit or a faulty spec.
            raise
        return Text("Audit", f"There is none: {error}")
    if findings:
        return Text("Audit", "\n".join(map(str, findings)), "deceptive")
    return Text("Audit", "No lie and no bs was stated.", "honest")


def _replay(dialogue: Dialogue, agent: Agent) -> Iterator[Block]:
    offers = [(n, move) for n, move in legal_moves(dialogue) if move.act in _TELLING]
    shown = {offers[index][0] for index in ends(len(offers), _MOST_JUDGED)}
    if cut := shortened(len(offers), len(shown), "proposals"):
        yield Text("", cut.strip())
    agent = agent.towards(next(name for name in dialogue.parties if name != agent.name))
    doubts = _doubts(dialogue, agent.name)
    admitted: dict[Literal, Literal | None] = {}
    heard: set[Literal] = set()
    said: set[Literal] = set()
    for number, move in offers:
        own, offer = move.sender == agent.name, move.content
        if move.act == "retract":
            (said if own else heard).difference_update(offer)
            yield Text(f"Move {number}, from {move.sender}", f"It retracts {literals(offer)}.")
            continue
        # A doubt is noted with the agent's next move, which is this one or the reply to it.
        for claim, result, words in doubts.pop(number - 1 if own else number, ()):
            admitted[claim] = result
            if result and result != claim:
                heard.add(result)
            yield Text("Doubt", words)
        if move.act == "state":
            facts = offer if own else filter(None, (admitted.get(c, c) for c in offer))
            (said if own else heard).update(facts)
        elif own:
            if number in shown:
                honesty = agent.honesty(offer, heard=heard, said=said) or "unsupported"
                yield Text(f"Move {number}, its own: {honesty}", f"It proposes {offer}.", honesty)
            said |= offer.conditions
        else:
            believed = {found for c in offer.conditions if (found := admitted.get(c, c))}
            story = complements(filter(agent.knowledge.declared.is_disinformation, said))
            heard = set(agent.knowledge.certainties.remembered(heard, believed - story))
            if number in shown:
                judged = Proposal(offer.goals, offer.assumptions, believed)
                why = agent.explain(
                    judged, heard=heard, said=said - _next_retracted(offers, number)
                )
                title = f"Move {number}, from {move.sender}: {why.verdict}"
                yield Text(title, str(why), why.verdict.kind)


def _next_retracted(moves: list[tuple[int, Move]], number: int) -> set[Literal]:
    """What the move after this one retracts."""
    following = (move for n, move in moves if n == number + 1 and move.act == "retract")
    return {member for move in following for member in move.content}


def _doubts(dialogue: Dialogue, name: str) -> dict[int, list[tuple[Literal, Literal | None, str]]]:
    """The claims that a party doubted, by the index of the move that followed its inquiry.

    Each entry has the claim, the literal that was admitted or None, and the inquiry in words.
    """
    doubts = defaultdict(list)
    for index, note in dialogue.notes.get(name, ()):
        try:
            for inquiry in note.get("inquiries", ()):
                result = None if inquiry["admitted"] is None else literal(inquiry["admitted"])
                doubts[index].append((literal(inquiry["doubt"]), result, doubt_words(inquiry)))
        except (AttributeError, LookupError, TypeError):
            problem = f"the note on move {index + 1} is malformed. Save the dialogue again."
            raise NegologError(problem) from None
    return doubts
