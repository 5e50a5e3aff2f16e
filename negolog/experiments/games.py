"""Playing one game of a tournament, and scoring it as a row."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from math import dist, inf
from statistics import fmean
from typing import NamedTuple

from negolog.dialogue import Dialogue
from negolog.errors import LimitError
from negolog.experiments.blame import BlameLog, MarkRunning
from negolog.experiments.design import Row
from negolog.experiments.entries import TournamentSeat
from negolog.offers import TOLERANCE, Terms
from negolog.offers.frontier import LEVELS
from negolog.offers.learning import accuracy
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
"""The version of the rows. Version 1 has no `version` column, and no deal, welfare or distances."""
FINE_LEVELS = 101
"""How many values of a real issue are tried for the Pareto frontier.

With hard rules or bonuses each value costs a search, so the smaller `LEVELS` is used.
"""

Point = tuple[float, ...]


class ScenarioReference(NamedTuple):
    """The reservation values, discounts, Pareto frontier and Nash point of a scenario.

    A point lists the parties' utilities in the order in which the scenario declares them.
    """

    reservations: dict[str, float]
    discounts: dict[str, float]
    frontier: Sequence[Point] = ()
    nash: Point | None = None
    exact: bool = False

    def distances(self, point: Point) -> Row:
        """The columns for a point's distances from the Pareto frontier and the Nash point.

        A sampled frontier has gaps, so a point that no frontier point dominates is at distance 0.
        """
        dominated = any(
            all(theirs >= ours - TOLERANCE for theirs, ours in zip(best, point, strict=True))
            and dist(best, point) > TOLERANCE
            for best in self.frontier
        )
        nearest = min(dist(best, point) for best in self.frontier) if dominated else 0.0
        return {
            "pareto_distance": nearest if self.frontier else None,
            "nash_distance": self.nash and dist(self.nash, point),
        }


def reference_of(seat: TournamentSeat) -> ScenarioReference:
    """The reference for a seat's scenario. If a limit is reached, warn and omit the frontier."""
    terms = _terms(seat)
    plain = ScenarioReference(
        {name: own.profile.reservation for name, own in terms.items()},
        {name: own.profile.discount for name, own in terms.items()},
    )
    searched = any(own.has_rules or own.profile.bonuses for own in terms.values())
    try:
        found = pareto_frontier(seat.agents, levels=LEVELS if searched else FINE_LEVELS)
    except LimitError as error:
        warnings.warn(f"the games of `{seat.scenario}` get no distances: {error}", stacklevel=2)
        return plain
    nash = found.nash.utilities if found.nash else None
    return plain._replace(frontier=[p.utilities for p in found], nash=nash, exact=found.exact)


@dataclass(frozen=True)
class Scorer:
    """Plays a tournament's games and makes their rows. It is plain data, to be sent to workers."""

    rounds: int
    places: Mapping[str, Row]
    """The `scenario`, `party` and `opener` of each seat."""
    references: Mapping[str, ScenarioReference]
    blame: BlameLog

    def game(
        self,
        seed: int,
        seat: TournamentSeat,
        strategy: StrategyFunction,
        opponent: StrategyFunction,
    ) -> Row:
        """Play one game, with `strategy` in the seat and `opponent` in the others, for its row."""
        with self.blame.recording(seed) as running:
            watched = (partial(_watched, running, s) for s in (strategy, opponent))
            dialogue = play(seat, *watched, rounds=self.rounds, seed=seed)
            if not isinstance(outcome := dialogue.outcome, BargainingOutcome):
                raise LimitError(f"the dialogue was cut short: {outcome.detail}.")
            terms, deal = _terms(seat), outcome.deal
            time = min(outcome.proposals / (self.rounds * len(terms)), 1.0)
            running(seat.party.name, time)
            model_accuracy = _accuracy(strategy, seat.party.name, terms, dialogue)
            running(None, time)
            scores = {name: own.utility(deal) for name, own in terms.items()}
            facts = {"deal": deal, "proposals": outcome.proposals, "model_accuracy": model_accuracy}
            return {**self._row(seat.label, scores, time), "agreed": deal is not None, **facts}

    def failed(self, heading: Row) -> Row:
        """The columns of a failed game.

        The party to blame scores at most 0, and the others get their discounted reservation values,
        as if it had walked away. With nobody to blame, the measures are None.
        """
        blamed, time = self.blame.culprit(heading["seed"])
        scores = self.references[self.places[heading["seat"]]["scenario"]].reservations
        if blamed is None:
            row = self._row(heading["seat"], scores, time)
            return {**dict.fromkeys(row), **self._seat_columns(heading["seat"])}
        return self._row(heading["seat"], scores, time, blamed)

    def _seat_columns(self, seat: str) -> Row:
        return {"version": VERSION, "rounds": self.rounds, **self.places[seat]}

    def _row(
        self, seat: str, scores: Mapping[str, float], time: float, blamed: str | None = None
    ) -> Row:
        """The row for these undiscounted scores, with the deal's columns set for no deal."""
        place = self.places[seat]
        reference = self.references[place["scenario"]]
        utilities = {name: s * reference.discounts[name] ** time for name, s in scores.items()}
        if blamed is not None:
            utilities[blamed] = min(0.0, utilities[blamed])
        return {
            **self._seat_columns(seat),
            "utility": utilities[place["party"]],
            "opponent_utility": fmean(u for n, u in utilities.items() if n != place["party"]),
            "welfare": sum(utilities.values()),
            **reference.distances(tuple(scores.values())),
            "agreed": False,
            **dict.fromkeys(("deal", "proposals", "model_accuracy")),
            "blamed": blamed,
        }


def play(
    seat: TournamentSeat,
    strategy: StrategyFunction,
    opponent: StrategyFunction,
    *,
    rounds: int,
    seed: int,
) -> Dialogue:
    """Play one game. The loop's limits are lifted, as `rounds` and the timeout already bound it."""
    chosen = {agent.name: opponent for agent in seat.agents} | {seat.party.name: strategy}
    return bargain(
        seat.order, rounds=rounds, strategies=chosen, seed=seed, max_moves=2**62, max_seconds=inf
    )


def _watched(running: MarkRunning, strategy: StrategyFunction, situation: Situation) -> Reply:
    """Call a strategy, after recording that its party is running.

    The party is blamed for any failure until another strategy runs, such as an illegal reply. It is
    recorded again before the `at_end` callbacks that its strategy registers.
    """
    running(situation.name, situation.time)
    callbacks = situation.seat.at_end
    count, reply = len(callbacks), strategy(situation)
    if callbacks[count:]:
        callbacks.insert(count, lambda _: running(situation.name, situation.time))
    return reply


def _terms(seat: TournamentSeat) -> dict[str, Terms]:
    return {name: party.terms for name, party in prepared(seat.agents).items()}


def _accuracy(
    strategy: StrategyFunction, name: str, terms: Mapping[str, Terms], dialogue: Dialogue
) -> float | None:
    """The final accuracy of the strategy's opponent `model`, averaged over the other parties.

    It is None if the strategy has no model, or the others made no offer.
    """
    model = getattr(strategy, "model", None)
    offers = [dict(m.content) for m in dialogue.moves if m.act == "propose" and m.sender != name]
    if not callable(model) or not offers:
        return None
    issues = terms[name].issues
    guess = model(issues, offers)
    return fmean(accuracy(guess, issues, own.profile) for n, own in terms.items() if n != name)
