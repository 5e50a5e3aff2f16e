"""Bargaining strategies against each other, over scenarios, ranked by the utility that they get."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from hashlib import blake2s
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from negolog.agent import Agent, by_name
from negolog.errors import LimitError, NegologError, excerpt
from negolog.experiments.design import Grid
from negolog.experiments.estimates import Estimate, Tally, estimate
from negolog.experiments.results import Results
from negolog.experiments.running import run_trials
from negolog.files import PathLike
from negolog.limits import DEFAULT_LIMITS, Limits
from negolog.worded import Worded

if TYPE_CHECKING:
    from negolog.protocols.bargaining import Strategy

Scenario = PathLike | Sequence[Agent]


@dataclass(frozen=True)
class Standing:
    """How one strategy did. `agreed` is the share of its games that ended in a deal."""

    strategy: str
    utility: Estimate
    agreed: float
    games: int
    failed: int


@dataclass(frozen=True)
class Ranking(Worded):
    """The strategies, best first, and a row for each game."""

    topic: ClassVar[str] = "experiments"

    standings: tuple[Standing, ...]
    results: Results = field(repr=False)


class _Seat(NamedTuple):
    """One party's place in a scenario."""

    scenario: str
    agents: Sequence[Agent]
    party: Agent


def tournament(
    strategies: Iterable[Strategy | str] | Mapping[str, Strategy | str],
    scenarios: PathLike | Iterable[PathLike] | Mapping[str, Scenario],
    *,
    rounds: int = 100,
    limits: Limits = DEFAULT_LIMITS,
    **options: Any,
) -> Ranking:
    """Put each strategy in each seat of each scenario, against each strategy in the other seats.

    A scenario is a path, as for `negolog bargain`, or a list of agents under a name. `options` are
    those of `run_trials`. A game scores the discounted utility of its deal, or of the reservation
    value if there is none. One that fails scores 0, so that failing never improves a rank.
    """
    from negolog.protocols.bargaining import BargainingRules

    BargainingRules(rounds)  # A bad setting is one error here, not one in every game.
    players, seats = _players(strategies), _seats(scenarios, limits)
    grid: Grid = {"seat": seats, "strategy": players, "opponent": players}
    options.setdefault("name", f"tournament {_fingerprint(seats.values(), rounds)}")
    return _ranked(run_trials(partial(_game, rounds=rounds), grid, **options))


def _game(
    seed: int, seat: _Seat, strategy: Strategy | str, opponent: Strategy | str, rounds: int
) -> dict[str, Any]:
    from negolog.protocols.bargaining import BargainingOutcome, bargain, prepare

    chosen = {agent.name: opponent for agent in seat.agents} | {seat.party.name: strategy}
    outcome = bargain(seat.agents, rounds=rounds, strategies=chosen, seed=seed).outcome
    if not isinstance(outcome, BargainingOutcome):
        raise LimitError(f"the dialogue was cut short: {outcome.detail}.")
    time = min(outcome.proposals / (rounds * len(seat.agents)), 1.0)
    return {
        "scenario": seat.scenario,
        "party": seat.party.name,
        "utility": prepare(seat.party).terms.utility(outcome.deal, time),
        "agreed": outcome.deal is not None,
        "proposals": outcome.proposals,
    }


def _ranked(results: Results) -> Ranking:
    """Repeats of one pairing are often alike, so they count as one value in the interval."""
    pairings: dict[str, dict[tuple[str, str], Tally]] = defaultdict(lambda: defaultdict(Tally))
    agreed, failed = Counter[str](), Counter[str]()
    for row in results:
        pairings[row["strategy"]][row["seat"], row["opponent"]].add(row.get("utility", 0.0))
        agreed[row["strategy"]] += row.get("agreed", False)
        failed[row["strategy"]] += row["error"] is not None
    if results.failed == len(results):
        raise NegologError(f"every game failed: {results}")
    games = len(results) // len(pairings)
    standings = [
        Standing(
            name,
            estimate(tally.mean for tally in tallies.values()),
            agreed[name] / games,
            games,
            failed[name],
        )
        for name, tallies in pairings.items()
    ]
    return Ranking(tuple(sorted(standings, key=lambda s: -s.utility.mean)), results)


def _players(strategies: Any) -> dict[str, Strategy | str]:
    from negolog.protocols.bargaining import strategy_named

    if isinstance(strategies, str) or not isinstance(strategies, Iterable):
        strategies = [strategies]
    if isinstance(strategies, Mapping):
        named = list(strategies.items())
    else:
        named = [
            (s if isinstance(s, str) else getattr(s, "__name__", type(s).__name__), s)
            for s in strategies
        ]
    for _, strategy in named:
        if not callable(strategy_named(strategy) if isinstance(strategy, str) else strategy):
            raise NegologError(
                f"a strategy is a name or a function, not {excerpt(repr(strategy))}. "
                "A tournament takes its strategies first, and then its scenarios."
            )
    if len(named) < 2:
        raise NegologError(f"a tournament takes at least 2 strategies, not {len(named)}.")
    return _distinct(named, "strategies")


def _seats(scenarios: Any, limits: Limits) -> dict[str, _Seat]:
    from negolog.interop.domains import load_parties
    from negolog.protocols.bargaining import check_issues, prepare

    if not isinstance(scenarios, Mapping):
        paths = [scenarios] if isinstance(scenarios, str | os.PathLike) else list(scenarios)
        if not all(isinstance(path, str | os.PathLike) for path in paths):
            raise NegologError('give agents under the name of their scenario: {"name": agents}.')
        scenarios = _distinct([(Path(p).resolve().name, p) for p in paths], "scenarios")
    seats = []
    for name, given in scenarios.items():
        loaded = load_parties([given], limits) if isinstance(given, str | os.PathLike) else given
        agents = list(by_name(loaded, at_least=0).values())
        if len(agents) < 2:
            raise NegologError(
                f"the scenario `{name}` has fewer than two agents. Each scenario holds all its "
                "parties: put their specs in one file or one folder."
            )
        if len(agents) == 2:
            agents = [agents[0].towards(agents[1].name), agents[1].towards(agents[0].name)]
        check_issues([prepare(agent) for agent in agents])
        for agent in agents:
            agent.terms.require_deal()
            seats.append((f"{name}/{agent.name}", _Seat(name, agents, agent)))
    if not seats:
        raise NegologError("a tournament takes at least one scenario.")
    return _distinct(seats, "seats")


def _distinct(named: Sequence[tuple[str, Any]], plural: str) -> dict[str, Any]:
    for name, times in Counter(name for name, _ in named).items():
        if times > 1:
            raise NegologError(
                f"two {plural} are named `{name}`. Drop one or, in Python, name them in a dict."
            )
    return dict(named)


def _fingerprint(seats: Iterable[_Seat], rounds: int) -> str:
    """It changes with what the agents want, so that a resumed run cannot mix in stale rows."""
    digest = blake2s(str(rounds).encode(), digest_size=4)
    for seat in seats:
        spec = seat.party.spec
        texts = {
            (partner, name): [statement.text for statement in statements]
            for partner, sections in [(None, spec.sections), *spec.partners.items()]
            for name, statements in sections.items()
        }
        digest.update(ascii((spec.name, texts, seat.party.profile)).encode())
    return digest.hexdigest()
