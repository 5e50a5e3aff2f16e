"""A person who negotiates by proposals."""

import re
from dataclasses import dataclass

from negolog.cli.options import warn
from negolog.cli.play import ask
from negolog.errors import NegologError, suggestion
from negolog.logic.abduction import Proposal
from negolog.protocols.proposals import ACCEPT, REJECT, Reply, Seat, Strategy
from negolog.protocols.proposals.player import Choice, chosen_strategy
from negolog.report.wording.abduction import literals, proposal
from negolog.terms.parser import STRING

_FORM = "GOAL if ASSUMPTION, ... stating CONDITION, ..."
_TOKEN = re.compile(rf"{STRING}|[\w']+|\S")
_CONFESSIONS = {"unreliable": " (this rests on bs)", "deceptive": " (this rests on a lie)"}


@dataclass(frozen=True)
class Person(Strategy):
    """A strategy that asks at the prompt. `adviser` suggests replies."""

    adviser: Choice = None

    def open(self, seat: Seat) -> Reply:
        advice = chosen_strategy(self.adviser).open(seat)
        warn(f"\nYou are {seat.agent.name}, and you open.{_barred(seat)}")
        return _ask(seat, None, advice)

    def respond(self, seat: Seat, offer: Proposal) -> Reply:
        advice = chosen_strategy(self.adviser).respond(seat, offer)
        news = "The other side proposes"
        if "doubt" in seat.agent.spec.sections:  # The offer has only the conditions admitted.
            news = "With each claim that you doubt as the evidence has it, the offer is"
        warn(f"\n{news} {proposal(offer)}.{_barred(seat)}\n{seat.explain(offer)}")
        return _ask(seat, offer, advice)


def _barred(seat: Seat) -> str:
    """Why a person is asked again after assuming a claim that the witnesses did not bear out."""
    if not (barred := seat.supports.barred):
        return ""
    return f"\nThe evidence did not bear out {literals(barred)}, so no deal can rest on that."


def _ask(seat: Seat, offer: Proposal | None, advice: Reply) -> Reply:
    def read(line: str) -> Reply:
        word = line.casefold().removesuffix(".")
        if word == ACCEPT and not (offer and seat.acceptable(offer)):
            cause = "your own rules do not allow that deal" if offer else "nothing is on offer"
            raise NegologError(f"you cannot accept, as {cause}.")
        if word in (ACCEPT, REJECT):
            return ACCEPT if word == ACCEPT else REJECT
        return _supported(read_proposal(line), seat) if line else advice

    suggested = str(advice)
    if isinstance(advice, Proposal):
        suggested += _CONFESSIONS.get(seat.honesty(advice) or "", "")
    knowledge = seat.supports.knowledge
    usage = (
        f"Type accept, reject, or a proposal: {_FORM}\n"
        f"  Goals: {literals(knowledge.goals.rank)}.\n"
        f"  Assumptions, about the other side: {literals(knowledge.hypotheses)}.\n"
        "  Conditions are about you. Write a denial as -student."
    )
    return ask(seat.agent.name, suggested, usage, read)


def _supported(reply: Proposal, seat: Seat) -> Proposal:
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
    """A proposal as it is printed. Commas, `and` and spaces all separate literals.

    >>> read_proposal("low_pr, if maker(a, c); stating -student and cash.")
    Proposal(goals=['low_pr'], assumptions=['maker(a,c)'], conditions=['-student', 'cash'])
    """
    parts: dict[str, list[str]] = {"propose": [], "if": [], "stating": []}
    part, depth = parts["propose"], 0
    for token in _TOKEN.findall(line.removesuffix(".")):
        if part and (depth or token == "(" or part[-1] == "-"):
            part[-1] += " " * (token != "(") + token
            depth += (token == "(") - (token == ")")
        elif token in parts:
            part = parts[token]
        elif token not in (",", ";", "and"):
            part.append(token)
    return Proposal(*parts.values())
