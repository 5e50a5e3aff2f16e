"""The player that asks a strategy for each move, and refuses any that breaks the agent's rules."""

from collections.abc import Mapping
from random import Random
from typing import Any, NamedTuple

from negolog.dialogue import PASS, Dialogue, Move, Rules, Turn, View, run
from negolog.errors import NegologError, StrategyError, excerpt
from negolog.protocols.bilateral.seat import Reply, Seat
from negolog.protocols.bilateral.strategy import (
    REJECT,
    Choice,
    Situation,
    Strategy,
    StrategyFunction,
    is_offer,
)

WITH_OFFER = ("propose", "accept", "reject", "agree")


class Floor(NamedTuple):
    """What a protocol tells the party whose turn it is."""

    acts: tuple[str, ...]
    offer: Any
    """The offer on the table."""
    others: tuple[str, ...] = ()
    time: float = 0.0
    """The share of the allowed proposals that have been made, from 0 to 1."""
    turns_left: int = 1_000_000
    """How many more proposals this party can make."""


class Negotiator:
    """One party to a negotiation or a bargain, whichever protocol carries it."""

    def __init__(self, seat: Seat, strategy: Choice = None) -> None:
        self.name, self.seat, self.strategy = seat.agent.name, seat, chosen(strategy, seat)

    def hear(self, move: Move) -> None:
        seat, own = self.seat, move.sender == self.name
        match move.act:
            case "propose" | "option" if own:
                seat.make(move.content)
            case "propose":
                seat.receive(move.sender, move.content)
            case "accept":
                seat.conclude(accepting=own)
            case "critique" if not own:
                seat.memory.critique = dict(move.content)
            case "restructure":
                seat.restructure()

    def speak(self, view: View) -> Turn:
        seat, floor = self.seat, view.public
        reply: Reply = floor.acts[0]
        if reply == "restructure" and not seat.preparation.can_restructure:
            return PASS
        if reply in ("propose", "accept"):  # Otherwise the protocol leaves nothing to choose.
            reply = self.decide(floor, view.random)
        act, offer = (reply, floor.offer) if isinstance(reply, str) else ("propose", reply)
        content = offer if act in WITH_OFFER else self._ranks() if act == "critique" else None
        return Turn(Move(self.name, floor.others, act, content), seat.note(reply, floor.offer))

    def situation(self, floor: Floor, pressed: float = 0.0) -> Situation:
        """The `Situation` that the strategy is given for this turn."""
        offer = None if floor.offer is None else self.seat.as_heard(floor.offer)
        return Situation(self.seat, offer, floor.acts, floor.time, floor.turns_left, pressed)

    def decide(self, floor: Floor, random: Random, pressed: float = 0.0) -> Reply:
        """Ask the strategy for an offer or an act. An illegal reply raises `StrategyError`."""
        seat, situation = self.seat, self.situation(floor, pressed)
        seat.random, seat.alternatives = random, []
        reply = self.strategy(situation)
        # Each further round has settled a doubted claim for good, so there are only so many.
        while is_offer(reply) and not seat.vouches_for(reply):
            reply = self.strategy(situation)
        act = "propose" if is_offer(reply) else reply
        if act in ("propose", "quit") and act not in floor.acts:
            reply = REJECT
        if reply == "accept":  # The strategy may have altered its own copy of the offer.
            situation = self.situation(floor)
        if problem := situation.objection(reply):
            raise StrategyError(f"{self.name}'s strategy was stopped: {problem}")
        return str(reply) if isinstance(reply, str) else seat.checked(reply)

    def _ranks(self) -> dict[str, int]:
        """The content of a critique: each issue's rank by weight, which hides the weights."""
        issues = sorted(self.seat.terms.issues.values(), key=lambda issue: -issue.weight)
        return {issue.name: rank for rank, issue in enumerate(issues, 1)}


def played(
    rules: Rules[Any], players: Mapping[str, Negotiator], seed: int, moves: int, seconds: float
) -> Dialogue:
    """Run a dialogue among negotiators, then call their strategies' `at_end` callbacks."""
    for player in players.values():
        player.seat.parties = tuple(players)
    dialogue = run(rules, players, seed=seed, max_moves=moves, max_seconds=seconds)
    for player in players.values():
        for tell in player.seat.at_end:
            tell(dialogue.outcome)
    return dialogue


def chosen(choice: Choice, seat: Seat) -> StrategyFunction:
    """The strategy that a user named or gave."""
    if choice is None or isinstance(choice, str):
        return seat.strategy(choice)
    if isinstance(choice, type) and issubclass(choice, Strategy):
        return choice()
    if not callable(choice):
        raise NegologError(
            f"{excerpt(repr(choice))} is not a strategy. Give a name or a function, or subclass "
            "negolog.Strategy."
        )
    return choice
