"""Words for negotiations with majority rule."""

from collections.abc import Mapping, Sequence
from typing import Any

from negolog.dialogue import Dialogue, Move
from negolog.protocols.majority import Agreement, MajorityOutcome, Warned
from negolog.protocols.majority.chair import OPPOSED
from negolog.report.wording import count, describe, listing
from negolog.report.wording.bargaining import offer_words

MOST_LISTED = 50


def say(move: Move, dialogue: Dialogue) -> str:
    """What a move says, without its sender."""
    match move.act, move.content:
        case "cfp", None:
            return "calls for a proposal, and has none of its own"
        case "cfp", offer:
            return f"opens with {terms_words(offer)}"
        case "propose", None:
            return "has no offer standing"
        case "propose" | "accept", offer:
            return f"{move.act}s {terms_words(offer)}"
        case "warn", warning:
            return f"warns for {_cause(warning.case, warning.partners)}"
        case "expel", player:
            return f"expels {player}, for the same warning on two turns in a row"
    return "opposes" if move.act == "oppose" else "rejects, and quits all its pairs"


def terms_words(offer: Any) -> str:
    """An offer in words, whether it is a bargaining offer or a proposal."""
    return offer_words(offer) if isinstance(offer, Mapping) else str(offer)


def _cause(case: int, partners: Sequence[str]) -> str:
    if case == OPPOSED:
        return f"being opposed by {listing(partners)} (case 1)"
    return f"opposing {listing(partners)} without support (case 2)"


@describe.register
def _agreement(deal: Agreement) -> str:
    return f"{deal.proposer} and {deal.accepter}, round {deal.round}: {terms_words(deal.terms)}"


@describe.register
def _warned(warning: Warned) -> str:
    fate = "warned again and expelled" if warning.expelled else "warned"
    cause = _cause(warning.case, warning.partners)
    return f"{warning.player}, round {warning.round}: {fate} for {cause}"


@describe.register
def _outcome(outcome: MajorityOutcome) -> str:
    rounds = count(outcome.rounds, "round")
    groups = [listing(sorted(group)) for group in outcome.groups]
    if outcome.status == "agreed":
        lines = [f"Global agreement after {rounds}: {groups[0]}."]
    else:
        lines = [f"No global agreement after {rounds}: {outcome.detail}."]
        lines += _section("Local group agreements", groups)
    lines += _section("Pairs agreed", list(map(_agreement, outcome.agreements)))
    lines += _section("Pairs unsettled", list(map(listing, outcome.unsettled)))
    lines += _section("Warnings", list(map(_warned, outcome.warnings)))
    for title, players in (("Expelled", outcome.expelled), ("Quit", outcome.quit)):
        if players:
            lines.append(f"{title}, and so in no group: {listing(players)}.")
    return "\n".join(lines)


def _section(title: str, items: Sequence[str]) -> list[str]:
    lines = [f"  {item}" for item in items[:MOST_LISTED]]
    if len(items) > MOST_LISTED:
        lines.append(f"  and {len(items) - MOST_LISTED:,} more, which --json and .outcome list")
    return [f"{title}:", *lines] if lines else []
