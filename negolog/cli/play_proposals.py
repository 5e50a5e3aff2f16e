"""The prompts of `negolog negotiate --play`, and the parser of what the user types."""

import re
from typing import cast

from negolog.errors import NegologError, suggestion
from negolog.language.parser import STRING
from negolog.logic.abduction import Proposal
from negolog.protocols.bilateral import ACCEPT, REJECT, Reply, Situation
from negolog.protocols.proposals import GoalsSeat
from negolog.report.wording.abduction import literals, proposal
from negolog.report.wording.proposals import said

_FORM = "GOAL if ASSUMPTION, ... stating CONDITION, ..."
_TOKEN = re.compile(rf"{STRING}|[\w']+|\S")
_NESTING = {"(": 1, ")": -1}
_ASIDES = {
    "why": "\n  Type why to ask about the other side's denial or refusal.",
    "state": "\n  Type state to give the facts of yours that defeat its answer.",
}
_DISHONESTY_NOTES = {"unreliable": " (this rests on bs)", "deceptive": " (this rests on a lie)"}


def status(situation: Situation) -> str:
    """The text shown before a turn: the other side's proposal, and the agent's verdict on it."""
    seat, offer = cast(GoalsSeat, situation.seat), situation.offer
    news = "".join(f"\n{move.sender}: {said(move)}" for move in getattr(seat, "asides", ()))
    if offer is None:
        return f"{news}\nYou are {seat.agent.name}, and you open.{_barred(seat)}"
    opening = "The other side proposes"
    if "doubt" in seat.agent.spec.sections:  # The offer omits claims that failed inquiry.
        opening = "With each claim that you doubt as the evidence has it, the offer is"
    return f"{news}\n{opening} {proposal(offer)}.{_barred(seat)}\n{seat.explain(offer)}"


def _barred(seat: GoalsSeat) -> str:
    """A note on the claims that the witnesses did not confirm, which a deal cannot assume."""
    if not (barred := seat.supports.barred):
        return ""
    return f"\nThe evidence did not bear out {literals(barred)}, so no deal can rest on that."


def suggested(offer: Proposal, situation: Situation) -> str:
    """The text of a suggested proposal, with a note if it rests on a lie or on bs."""
    return str(offer) + _DISHONESTY_NOTES.get(situation.seat.honesty(offer) or "", "")


def usage(situation: Situation) -> str:
    """The help text: the form of a reply, with the agent's goals and possible assumptions."""
    knowledge = situation.seat.agent.knowledge
    further = "".join(words for act, words in _ASIDES.items() if act in situation.acts)
    return (
        f"Type accept, reject, or a proposal: {_FORM}\n"
        f"  Goals: {literals(knowledge.goals.rank)}.\n"
        f"  Assumptions, about the other side: {literals(knowledge.hypotheses)}.\n"
        "  Conditions are about you. Write a denial as -student."
        f"{further}"
    )


def read(line: str, situation: Situation) -> Reply:
    """Parse a typed line as accept, reject or a proposal. Raises if the agent cannot say it."""
    word, offer = line.casefold().removesuffix("."), situation.offer
    if word == ACCEPT and not (offer and situation.allows(offer)):
        cause = "your own rules do not allow that deal" if offer else "nothing is on offer"
        raise NegologError(f"you cannot accept, as {cause}.")
    if word in (ACCEPT, REJECT, *_ASIDES):
        return word
    return _supported(read_proposal(line), cast(GoalsSeat, situation.seat))


def _supported(reply: Proposal, seat: GoalsSeat) -> Proposal:
    goals = seat.supports.knowledge.goals.rank
    for goal in sorted(reply.goals - set(goals)):
        way_out = suggestion(goal, [ACCEPT, REJECT, *goals]) or f" They are {literals(goals)}."
        raise NegologError(f"`{goal}` is not one of your goals.{way_out}")
    if barred := reply.assumptions & seat.supports.barred:
        raise NegologError(f"the evidence did not bear out {literals(barred)}.")
    if seat.honesty(reply) is None:
        known = seat.supports.knowledge.literals
        typos = [m for m in sorted(reply.assumptions | reply.conditions) if m not in known]
        hint = f" Nothing gives `{typos[0]}`.{suggestion(typos[0], known)}" if typos else ""
        hint = hint or " Name every assumption that the goal rests on."
        raise NegologError(
            f"your own rules, and what was said, do not support that proposal.{hint}"
        )
    return reply


def read_proposal(line: str) -> Proposal:
    """Parse a proposal in its printed form. Commas, `and` and spaces all separate literals.

    >>> read_proposal("low_pr, if maker(a, c); stating -student and cash.")
    Proposal(goals=['low_pr'], assumptions=['maker(a,c)'], conditions=['-student', 'cash'])
    """
    parts: dict[str, list[str]] = {"propose": [], "if": [], "stating": []}
    part, depth = parts["propose"], 0
    for token in _TOKEN.findall(line.removesuffix(".")):
        if part and (depth or token == "(" or part[-1] == "-"):
            part[-1] += token if token == "(" else f" {token}"
            depth += _NESTING.get(token, 0)
        elif token in parts:
            part = parts[token]
        elif token not in (",", ";", "and"):
            part.append(token)
    return Proposal(parts["propose"], parts["if"], parts["stating"])
