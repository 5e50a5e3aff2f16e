"""Tournaments: bargaining strategies play each other over scenarios, and are ranked by utility."""

import pickle
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from negolog.dialogue import Dialogue
from negolog.errors import NegologError, excerpt, suggestion
from negolog.experiments.blame import BlameLog
from negolog.experiments.design import Grid, TrialWithFailureColumns
from negolog.experiments.entries import (
    Scenarios,
    Strategies,
    TournamentSeat,
    entrants,
    fingerprint,
    seats_of,
)
from negolog.experiments.games import VERSION, Scorer, play, reference_of
from negolog.experiments.ranking import Ranking, ranked
from negolog.experiments.running import TIMEOUT, run_trials
from negolog.limits import DEFAULT_LIMITS, Limits
from negolog.protocols.bargaining import BargainingRules, StrategyFunction, strategy_named


def tournament(
    strategies: Strategies,
    scenarios: Scenarios,
    *,
    rounds: int = 100,
    limits: Limits = DEFAULT_LIMITS,
    **options: Any,
) -> Ranking:
    """Put each strategy in each seat of each scenario, against each strategy in the other seats.

    Each party opens in turn. A scenario is a path, as for `negolog bargain`, or a list of agents
    under a name. `options` are those of `run_trials`. A game scores the discounted utility of its
    deal, or of the reservation value if there is none. A party whose strategy fails scores 0.
    """
    BargainingRules(rounds)  # A bad setting is one error here, not one in every game.
    if len(players := entrants(strategies)) < 2:
        raise NegologError(f"a tournament takes at least 2 strategies, not {len(players)}.")
    seats = seats_of(scenarios, limits)
    places = {
        label: {"scenario": s.scenario, "party": s.party.name, "opener": s.order[0].name}
        for label, s in seats.items()
    }
    one_each = {seat.scenario: seat for seat in seats.values()}
    references = {name: reference_of(seat) for name, seat in one_each.items()}
    scorer = Scorer(rounds, places, references, BlameLog(options.get("timeout", TIMEOUT)))
    grid: Grid = {"seat": seats, "strategy": players, "opponent": players}
    options.setdefault("name", f"tournament {fingerprint(seats.values(), rounds)}")
    try:
        results = run_trials(TrialWithFailureColumns(scorer.game, scorer.failed), grid, **options)
    finally:
        scorer.blame.clear()
    approximate = (name for name, reference in references.items() if not reference.exact)
    replay_row = partial(_replay, players, seats, rounds, options.get("workers") == 0)
    return ranked(results, places, rounds, approximate, replay_row)


def replay(
    row: Mapping[str, Any],
    scenarios: Scenarios,
    strategies: Strategies = (),
    *,
    rounds: int = 100,
    limits: Limits = DEFAULT_LIMITS,
    here: bool = False,
) -> Dialogue:
    """Play the game of a tournament's row again, and return its dialogue.

    `scenarios` must include the row's scenario. `strategies` must include whichever of the row's
    two strategies are not built in, since a row never names code to run. `rounds` is used only if
    the row has no such column. A game that failed raises its error again, and one that ends
    differently from its row is an error.

    The game runs in a worker, where sets iterate in the order that they had in the tournament. With
    `here`, or if the game failed, it runs in this process, where a debugger works.
    """
    return _replay(entrants(strategies), seats_of(scenarios, limits), rounds, here, row)


def _replay(
    players: Mapping[str, StrategyFunction],
    seats: Mapping[str, TournamentSeat],
    rounds: int,
    here: bool,
    row: Mapping[str, Any],
) -> Dialogue:
    def number(column: str) -> int | None:
        """Read an integer column, in which CSV or pandas may have put text, a float or NaN."""
        return None if str(row.get(column)) in ("", "None", "nan") else int(float(row[column]))

    try:
        label, names = row["seat"], (row["strategy"], row["opponent"])
        seed, version, proposals = int(row["seed"]), number("version") or 1, number("proposals")
        rounds = number("rounds") or rounds
    except (LookupError, TypeError, ValueError):
        raise NegologError(f"this is not a tournament's row: {excerpt(repr(row))}.") from None
    if version > VERSION:
        raise NegologError("this row was written by a later negolog. Upgrade.")
    if label not in seats:
        raise NegologError(f"these scenarios have no seat `{label}`.{suggestion(label, seats)}")
    both = [players[name] if name in players else _built_in(name) for name in names]
    game = partial(play, seats[label], *both, rounds=rounds, seed=seed)
    dialogue = game() if here or proposals is None else _in_a_worker(game)
    outcome: Any = dialogue.outcome
    deal = row["deal"] if isinstance(row.get("deal"), dict) else outcome.deal
    has_failed = proposals is None
    if not has_failed and (proposals != outcome.proposals or not _same(deal, outcome.deal)):
        raise NegologError(
            "the game ended otherwise than its row says. Its scenario, its rounds or a strategy "
            "has changed, or a strategy does not draw all its chances from `situation.random`."
        )
    return dialogue


def _in_a_worker(game: Callable[[], Dialogue]) -> Dialogue:
    [row] = run_trials(
        lambda seed: {"pickled": pickle.dumps(game()).hex()}, workers=1, progress=False
    )
    if row["error"] is not None:
        raise NegologError(f"the game failed, although its row says otherwise: {row['error']}")
    dialogue: Dialogue = pickle.loads(bytes.fromhex(row["pickled"]))
    return dialogue


def _built_in(name: str) -> StrategyFunction:
    try:
        return strategy_named(name)
    except NegologError:
        raise NegologError(f"`{name}` is not built in, so give it among the strategies.") from None


def _same(stored: Any, deal: Any) -> bool:
    """Whether two deals are equal, allowing for the digits that a JSON reader may drop."""
    if stored is None or deal is None or stored.keys() != deal.keys():
        return stored is deal
    return all(
        abs(value - stored[name]) < 1e-9 if isinstance(value, float) else value == stored[name]
        for name, value in deal.items()
    )
