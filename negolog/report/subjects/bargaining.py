"""Reports on bargaining: concession curves, the Pareto frontier, and each offer's verdict."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from math import isfinite
from typing import NamedTuple

from negolog.agent import Agent
from negolog.dialogue import Dialogue, Move
from negolog.errors import NegologError, SpecError
from negolog.logic.abduction import Proposal
from negolog.logic.explanation import Explanation
from negolog.offers import Offer, Terms
from negolog.offers.claims import OfferJudge
from negolog.policy.facts import hearing
from negolog.protocols.bargaining import prepare
from negolog.protocols.bargaining.analysis import pareto_frontier
from negolog.report.blocks import (
    GREEN,
    GREY,
    INK,
    Block,
    Key,
    Picture,
    TableBlock,
    Text,
    colours,
    ends,
    keys,
    legal_moves,
    shortened,
)
from negolog.report.pictures.charts import Panel, Series, curves, plane
from negolog.report.subjects.quotes import in_words

TITLE = "Bargaining"
_MOST_PANELS = 8
_MOST_JUDGED = 40
_DEAL = Key("★", GREEN, "the deal")


class Numbered(NamedTuple):
    """A move, and its number from 1."""

    number: int
    move: Move


def pictures(dialogue: Dialogue, agents: Mapping[str, Agent]) -> list[Block]:
    """Any pictures that the given agents' utilities allow, then the offers on each issue."""
    moves = [
        Numbered(n, replace(m, content=getattr(m.content, "terms", m.content)))
        for n, m in legal_moves(dialogue)
    ]
    offers = [one for one in moves if one.move.act == "propose"]
    if not offers:
        return []
    deal = moves[-1] if dialogue.agreed else None
    blocks: list[Block] = []
    if len(agents) == len(dialogue.parties) == 2:
        blocks += _plane(dialogue, [agents[name] for name in dialogue.parties], offers, deal)
    if agents:
        blocks.append(_concessions(dialogue, list(agents.values()), offers, deal))
    return blocks + _issues(dialogue, offers, deal)


def view(dialogue: Dialogue, agent: Agent) -> list[Block]:
    """The agent's issues, then each offer's utility to it and why it is acceptable or not."""
    offers = [(n, move) for n, move in legal_moves(dialogue) if move.act == "propose"]
    terms = _terms(dialogue, agent)
    shown = [offers[index] for index in ends(len(offers), _MOST_JUDGED)]
    remark = "Offers are judged by the spec as given, before any restructuring"
    if agent.name in dialogue.notes:
        remark += ", on what the agent had heard."
    else:
        remark += f". What it had heard is only in its own copy: save with --viewer {agent.name}."
    remark += shortened(len(offers), len(shown), "offers")
    blocks: list[Block] = [_issue_table(terms), Text("", remark)]
    for number, move in shown:
        try:
            why = _judged(dialogue, terms, number, move)
        except SpecError as error:
            return [*blocks, Text("Verdicts", f"There are none: {error}", "limit")]
        whose = "its own offer" if move.sender == agent.name else f"{move.sender}'s offer"
        text = in_words(terms, move.content) + str(why)
        blocks.append(Text(f"Move {number}, {whose}", text, why.verdict.kind))
    return blocks


def worth(terms: Terms, offer: Offer) -> float | None:
    """An offer's undiscounted utility or its objective's value; None if it has none."""
    issues = terms.issues
    known = all(n in issues and issues[n].holds(v) for n, v in terms.normalised(offer).items())
    if known and terms.profile.objective:
        with suppress(NegologError):
            return float(terms.value(terms.checked(offer)))
        return None
    return terms.utility(offer) if known else None


def worth_words(terms: Terms, offer: Offer) -> str:
    """An offer's undiscounted utility as text for a table."""
    if (found := worth(terms, offer)) is None:
        return "outside its issues"
    return f"{found:,.2f}" if terms.profile.objective else f"{found:.3f}"


def _terms(dialogue: Dialogue, agent: Agent) -> Terms:
    """The agent's issues and offer rules, as they applied in this dialogue."""
    others = [name for name in dialogue.parties if name != agent.name]
    return prepare(agent.towards(others[0]) if len(others) == 1 else agent).terms


def _heard(dialogue: Dialogue, name: str) -> list[str]:
    """The literals that a party was given as `heard`, if the transcript has that party's notes."""
    notes = (
        note.content for note in dialogue.notes.get(name, ()) if isinstance(note.content, dict)
    )
    return next((note["heard"] for note in notes if "heard" in note), [])


def _judged(dialogue: Dialogue, terms: Terms, number: int, move: Move) -> Explanation:
    """Explain the agent's verdict on an offer, given the claims that others had made by then.

    For an offer of the agent's own, that offer's assumptions count as claims too.
    """
    name, offer = terms.spec.name, move.content
    earlier = (
        m.content for m in dialogue.moves[:number] if m.act == "propose" and m.sender != name
    )
    claims = frozenset().union(*(getattr(one, "conditions", ()) for one in earlier))
    if isinstance(offer, Proposal) and move.sender == name:
        claims, offer = claims | offer.assumptions, offer.having(assumptions=(), conditions=())
    judge = OfferJudge(terms, hearing(_heard(dialogue, name)), claims)
    if not offer:
        return terms.explain({})
    return judge.explain(offer if isinstance(offer, Proposal) else Proposal(terms=offer))


def _issue_table(terms: Terms) -> TableBlock:
    rows = [
        (
            name,
            f"{issue.weight:.3g}" * (not terms.profile.objective),
            *map(_value, (issue.best, issue.aspiration, issue.limit)),
        )
        for name, issue in terms.issues.items()
    ]
    return TableBlock("Its issues", ("Issue", "Weight", "Best", "Aspiration", "Limit"), rows)


def _value(value: object) -> str:
    if value is None:
        return ""
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def _issues(dialogue: Dialogue, offers: Sequence[Numbered], deal: Numbered | None) -> list[Block]:
    issues = list(dict.fromkeys(issue for _, move in offers for issue in move.content))
    panels = []
    for issue in issues[:_MOST_PANELS]:
        values = [(n, move.sender, move.content.get(issue)) for n, move in offers]
        settled = None
        if deal and issue in deal.move.content:
            settled = deal.number, deal.move.content[issue]
        panels.append(Panel(issue, _series(dialogue, values), settled))
    caption = "What each party asked for." + shortened(len(issues), len(panels), "issues")
    legend = _legend(dialogue, offers, deal)
    return [Picture("Offers, issue by issue", curves(panels), caption, legend)] if panels else []


def _concessions(
    dialogue: Dialogue, agents: Sequence[Agent], offers: Sequence[Numbered], deal: Numbered | None
) -> Picture:
    panels = []
    for agent in agents[:_MOST_PANELS]:
        terms = _terms(dialogue, agent)
        values = [(n, move.sender, worth(terms, move.content)) for n, move in offers]
        final = deal and worth(terms, deal.move.content)
        settled = None if deal is None or final is None else (deal.number, final)
        title, floor = f"Worth to {agent.name}", terms.profile.reservation
        if objective := terms.profile.objective:
            title = f"{agent.name}'s {objective.name}"
            floor = objective.sign * floor if isfinite(floor) else 0
        panels.append(Panel(title, _series(dialogue, values), settled, floor))
    legend = _legend(dialogue, offers, deal)
    if any(panel.floor for panel in panels):
        legend.append(Key("┅", GREY, "reservation value"))
    caption = "Each party's offers, undiscounted." + shortened(len(agents), len(panels), "agents")
    return Picture("Concessions", curves(panels), caption, legend)


def _plane(
    dialogue: Dialogue, pair: Sequence[Agent], offers: Sequence[Numbered], deal: Numbered | None
) -> list[Block]:
    title = "Offers and the Pareto frontier"
    try:
        frontier = pareto_frontier(pair, heard={a.name: _heard(dialogue, a.name) for a in pair})
    except NegologError as error:
        return [Text(title, f"Not drawn: {error}", "limit")]

    def point(offer: Offer) -> tuple[float, float] | None:
        first, second = (worth(terms, offer) for terms in frontier.terms)
        return None if first is None or second is None else (first, second)

    series = [
        Series(colour, [p for _, m in offers if m.sender == name and (p := point(m.content))])
        for name, colour in colours(dialogue).items()
    ]
    legend = [*_legend(dialogue, offers, deal), Key("━", GREY, "frontier")]
    fair = {}
    if frontier.nash and frontier.kalai_smorodinsky:
        fair = {"s": frontier.nash.utilities, "D": frontier.kalai_smorodinsky.utilities}
        legend += [Key("□", INK, "Nash"), Key("◇", INK, "Kalai-Smorodinsky")]
    settled = deal and point(deal.move.content)
    svg = plane(dialogue.parties, [p.utilities for p in frontier], series, fair, settled)
    caption = f"{frontier.distances(deal.move.content)} " if deal and settled else ""
    caption += "The frontier keeps to both sides' limits and rules"
    return [
        Picture(title, svg, caption + ("." if frontier.exact else "; it is not exact."), legend)
    ]


def _series(dialogue: Dialogue, values: Sequence[tuple[int, str, object]]) -> list[Series]:
    return [
        Series(colour, [(n, y) for n, sender, y in values if sender == name and y is not None])
        for name, colour in colours(dialogue).items()
    ]


def _legend(dialogue: Dialogue, offers: Sequence[Numbered], deal: Numbered | None) -> list[Key]:
    proposers = keys(dialogue, {move.sender for _, move in offers})
    return [*proposers, _DEAL] if deal else proposers
