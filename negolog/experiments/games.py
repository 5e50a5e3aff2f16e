"""One game of a tournament, and its row."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from math import dist, inf
from statistics import fmean
from typing import NamedTuple

from negolog.dialogue import Dialogue
from negolog.errors import LimitError
from negolog.experiments.blame import Notes, Running
from negolog.experiments.design import Row
from negolog.experiments.entries import Placing
from negolog.logic.offers import TOLERANCE, Terms
from negolog.logic.offers.frontier import LEVELS
from negolog.logic.offers.learning import accuracy
from negolog.protocols.bargaining import (
    BargainingOutcome,
    Reply,
    Situation,
    StrategyFunction,
    bargain,
)
from negolog.protocols.bargaining.analysis import pareto_frontier
from negolog.protocols.bargaining.parties import prepared

VERSION = 2
"""Of the rows. Those of version 1 do not say so, and have no deal, welfare or distances."""
FINE_LEVELS = 101
"""The frontier tries a real issue at so many levels, unless hard rules make each one a search."""

Point = tuple[float, ...]


class Yardstick(NamedTuple):
    """What a scenario's games are measured by. Points list the parties in declared order."""

    reservations: dict[str, float]
    discounts: dict[str, float]
    frontier: Sequence[Point] = ()
    nash: Point | None = None
    exact: bool = False

    def distances(self, point: Point) -> Row:
        """A sampled frontier has gaps, so a point that none of its points beats is on it."""
        beaten = any(
            all(theirs >= ours - TOLERANCE for theirs, ours in zip(best, point, strict=True))
            and dist(best, point) > TOLERANCE
            for best in self.frontier
        )
        nearest = min(dist(best, point) for best in self.frontier) if beaten else 0.0
        return {
            "pareto_distance": nearest if self.frontier else None,
            "nash_distance": self.nash and dist(self.nash, point),
        }


def yardstick_of(seat: Placing) -> Yardstick:
    """The yardstick of a seat's scenario."""
    terms = _terms(seat)
    plain = Yardstick(
        {name: own.profile.reservation for name, own in terms.items()},
        {name: own.profile.discount for name, own in terms.items()},
    )
    searched = any(own.rules or own.profile.bonuses for own in terms.values())
    try:
        found = pareto_frontier(seat.agents, levels=LEVELS if searched else FINE_LEVELS)
    except LimitError as error:
        warnings.warn(f"the games of `{seat.scenario}` get no distances: {error}", stacklevel=2)
        return plain
    nash = found.nash.utilities if found.nash else None
    return plain._replace(frontier=[p.utilities for p in found], nash=nash, exact=found.exact)


@dataclass(frozen=True)
class Scorer:
    """Makes the rows of a tournament. It holds only plain data, so any process can have it."""

    rounds: int
    places: Mapping[str, Row]
    """The `scenario`, `party` and `opener` of each seat."""
    yardsticks: Mapping[str, Yardstick]
    notes: Notes

    def game(
        self, seed: int, seat: Placing, strategy: StrategyFunction, opponent: StrategyFunction
    ) -> Row:
        """Play one game."""
        with self.notes.kept(seed) as running:
            watched = (partial(_watched, running, s) for s in (strategy, opponent))
            dialogue = play(seat, *watched, rounds=self.rounds, seed=seed)
            if not isinstance(outcome := dialogue.outcome, BargainingOutcome):
                raise LimitError(f"the dialogue was cut short: {outcome.detail}.")
            terms, deal = _terms(seat), outcome.deal
            time = min(outcome.proposals / (self.rounds * len(terms)), 1.0)
            running(seat.party.name, time)
            learnt = _accuracy(strategy, seat.party.name, terms, dialogue)
            running(None, time)
            scores = {name: own.utility(deal) for name, own in terms.items()}
            facts = {"deal": deal, "proposals": outcome.proposals, "model_accuracy": learnt}
            return {**self._row(seat.label, scores, time), "agreed": deal is not None, **facts}

    def failed(self, heading: Row) -> Row:
        """Whoever failed scores nothing. To the others, it is as if that party had walked away."""
        blamed, time = self.notes.culprit(heading["seed"])
        scores = self.yardsticks[self.places[heading["seat"]]["scenario"]].reservations
        if blamed is None:
            row = self._row(heading["seat"], scores, time)
            return {**dict.fromkeys(row), **self._opening(heading["seat"])}
        return self._row(heading["seat"], scores, time, blamed)

    def _opening(self, seat: str) -> Row:
        return {"version": VERSION, "rounds": self.rounds, **self.places[seat]}

    def _row(
        self, seat: str, scores: Mapping[str, float], time: float, blamed: str | None = None
    ) -> Row:
        """The row of a game with no deal, whose parties end with these undiscounted scores."""
        place = self.places[seat]
        yardstick = self.yardsticks[place["scenario"]]
        utilities = {name: s * yardstick.discounts[name] ** time for name, s in scores.items()}
        if blamed is not None:
            utilities[blamed] = min(0.0, utilities[blamed])
        return {
            **self._opening(seat),
            "utility": utilities[place["party"]],
            "opponent_utility": fmean(u for n, u in utilities.items() if n != place["party"]),
            "welfare": sum(utilities.values()),
            **yardstick.distances(tuple(scores.values())),
            "agreed": False,
            **dict.fromkeys(("deal", "proposals", "model_accuracy")),
            "blamed": blamed,
        }


def play(
    seat: Placing, strategy: StrategyFunction, opponent: StrategyFunction, *, rounds: int, seed: int
) -> Dialogue:
    """The dialogue of one game. Only its rounds and the tournament's timeout cut it short."""
    chosen = {agent.name: opponent for agent in seat.agents} | {seat.party.name: strategy}
    return bargain(
        seat.order, rounds=rounds, strategies=chosen, seed=seed, max_moves=2**62, max_seconds=inf
    )


def _watched(running: Running, strategy: StrategyFunction, situation: Situation) -> Reply:
    """A strategy answers for all that happens until another runs, such as an illegal reply."""
    running(situation.name, situation.time)
    waiting = situation.seat.at_end
    count, reply = len(waiting), strategy(situation)
    if waiting[count:]:
        waiting.insert(count, lambda _: running(situation.name, situation.time))
    return reply


def _terms(seat: Placing) -> dict[str, Terms]:
    return {name: party.terms for name, party in prepared(seat.agents).items()}


def _accuracy(
    strategy: StrategyFunction, name: str, terms: Mapping[str, Terms], dialogue: Dialogue
) -> float | None:
    """How well the strategy's `model` knows the others at the end, if it has one."""
    model = getattr(strategy, "model", None)
    offers = [dict(m.content) for m in dialogue.moves if m.act == "propose" and m.sender != name]
    if not callable(model) or not offers:
        return None
    issues = terms[name].issues
    guess = model(issues, offers)
    return fmean(accuracy(guess, issues, own.profile) for n, own in terms.items() if n != name)
