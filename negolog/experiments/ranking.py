"""Summarising a tournament's rows as standings, pairwise means and paired tests.

Games that differ only in who opens, or in their seed, are often alike. So intervals and tests count
each pairing, which is a party of a scenario against one opponent, as one value.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from statistics import fmean
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from negolog.errors import NegologError
from negolog.experiments.design import Row
from negolog.experiments.estimates import Estimate, Tally, estimate, holm, t_test
from negolog.experiments.results import Results
from negolog.worded import Worded

if TYPE_CHECKING:
    from negolog.dialogue import Dialogue

MEASURES = ("opponent_utility", "welfare", "pareto_distance", "nash_distance", "model_accuracy")


class Pairing(NamedTuple):
    """A party of a scenario, against one opponent."""

    scenario: str
    party: str
    opponent: str


Pairings = Mapping[Pairing, Tally]
"""One strategy's values of one column."""


@dataclass(frozen=True)
class Standing:
    """One strategy's results over all its games.

    `agreed` is the share of its games that ended in a deal, and `failed` is the number of failures
    for which it was blamed.
    """

    strategy: str
    utility: Estimate
    agreed: float
    games: int
    failed: int
    opponent_utility: Estimate | None
    welfare: Estimate | None
    pareto_distance: Estimate | None
    nash_distance: Estimate | None
    model_accuracy: Estimate | None


@dataclass(frozen=True)
class PairedTest:
    """A two-sided paired t-test of two strategies' utility, corrected for the number of tests."""

    first: str
    second: str
    difference: Estimate
    p: float | None
    p_over_scenarios: float | None
    """The p-value with one value per scenario, as a claim about new scenarios requires."""


@dataclass(frozen=True)
class Ranking(Worded):
    """A tournament's result: the strategies' standings, best first, and a row for each game."""

    topic: ClassVar[str] = "experiments"

    standings: tuple[Standing, ...]
    pairwise: Mapping[str, Mapping[str, float]]
    """Each strategy's mean utility against each opponent."""
    by_scenario: Mapping[str, Mapping[str, float]]
    """Each strategy's mean utility in each scenario."""
    comparisons: tuple[PairedTest, ...]
    rounds: int
    approximate: tuple[str, ...]
    """The scenarios whose frontier was sampled or not found."""
    results: Results = field(repr=False)
    replay: Callable[[Row], Dialogue] = field(repr=False, compare=False)
    """Plays the game of a row again."""


def ranked(
    results: Results,
    places: Mapping[str, Row],
    rounds: int,
    approximate: Iterable[str],
    replay: Callable[[Row], Dialogue],
) -> Ranking:
    """Rank the strategies by their rows. It is an error if a strategy has no scored game.

    `places` gives each seat's scenario and party, which rows of version 1 may lack.
    """
    tallies: dict[tuple[str, str], dict[Pairing, Tally]]
    tallies = defaultdict(lambda: defaultdict(Tally))
    games, failed = Counter[str](), Counter[str]()
    for row in results:
        name, place = row["strategy"], places[row["seat"]]
        pairing = Pairing(place["scenario"], place["party"], row["opponent"])
        games[name] += 1
        failed[name] += row.get("blamed") == place["party"]
        for column in ("utility", "agreed", *MEASURES):
            if (value := row.get(column)) is not None:
                tallies[name, column][pairing].add(value)
    if results.failed == len(results):
        raise NegologError(f"every game failed: {results}")
    standings = []
    for name in games:
        if (utility := _estimate(tallies[name, "utility"])) is None:
            raise NegologError(f"every game of `{name}` failed: {results}")
        measures = (_estimate(tallies[name, column]) for column in MEASURES)
        share = _mean(tallies[name, "agreed"].values())
        standings.append(Standing(name, utility, share, games[name], failed[name], *measures))
    standings.sort(key=lambda standing: -standing.utility.mean)
    utilities = {s.strategy: tallies[s.strategy, "utility"] for s in standings}
    return Ranking(
        tuple(standings),
        {name: _means(pairings, by="opponent") for name, pairings in utilities.items()},
        {name: _means(pairings, by="scenario") for name, pairings in utilities.items()},
        _comparisons(utilities),
        rounds,
        tuple(approximate),
        results,
        replay,
    )


def _mean(tallies: Iterable[Tally]) -> float:
    means, counts = zip(*((tally.mean, tally.count) for tally in tallies), strict=True)
    return fmean(means, counts)


def _weighted(means: Sequence[float], games: Sequence[int]) -> list[float]:
    """One value for each pairing, such that their plain mean is the mean over all games.

    A pairing among three parties has more games than one between two. So each pairing's deviation
    from the overall mean is scaled by its number of games, relative to the average number.

    >>> _weighted([0, 1], games=[1, 3])
    [0.375, 1.125]
    """
    mean, average_games = fmean(means, games), fmean(games)
    return [mean + (own - mean) * n / average_games for own, n in zip(means, games, strict=True)]


def _estimate(pairings: Pairings) -> Estimate | None:
    means, games = [t.mean for t in pairings.values()], [t.count for t in pairings.values()]
    return estimate(_weighted(means, games)) if pairings else None


def _means(pairings: Pairings, by: str) -> dict[str, float]:
    """Means grouped by one field of the pairing."""
    groups = defaultdict(list)
    for pairing, tally in pairings.items():
        groups[getattr(pairing, by)].append(tally)
    return {name: _mean(group) for name, group in groups.items()}


def _comparisons(utilities: Mapping[str, Pairings]) -> tuple[PairedTest, ...]:
    pairs, by_pairing, by_scenario = [], [], []
    for (first, ours), (second, theirs) in combinations(utilities.items(), 2):
        if shared := [pairing for pairing in ours if pairing in theirs]:
            gaps = [round(ours[pairing].mean - theirs[pairing].mean, 12) for pairing in shared]
            scenarios = defaultdict(list)
            for pairing, gap in zip(shared, gaps, strict=True):
                scenarios[pairing.scenario].append(gap)
            weighted = _weighted(gaps, [ours[pairing].count for pairing in shared])
            pairs.append((first, second, estimate(weighted)))
            by_pairing.append(t_test(weighted))
            by_scenario.append(t_test(map(fmean, scenarios.values())))
    tests = zip(pairs, holm(by_pairing), holm(by_scenario), strict=True)
    return tuple(PairedTest(*pair, p, over_scenarios) for pair, p, over_scenarios in tests)
