"""Words for experiments and tournaments."""

from negolog.experiments import Estimate, Ranking, Results
from negolog.report.wording import count, describe


@describe.register
def _estimate(estimate: Estimate) -> str:
    if estimate.low is None:
        return f"{estimate.mean:.3f}"
    return f"{estimate.mean:.3f} ({estimate.low:.3f} to {estimate.high:.3f})"


@describe.register
def _results(results: Results) -> str:
    planned = len(results.design)
    done = count(planned, "trial")
    if len(results) < planned:
        done = f"{len(results):,} of {done}"
    if first := next(results.failures(), None):
        failed = f"{done}, of which {results.failed:,} failed. The first failure: {first['error']}"
        return "\n".join([failed, *_not_retried(results)])
    return f"{done}, none failed."


def _not_retried(results: Results) -> list[str]:
    """Say that earlier failures were not rerun, or an error since mended would seem to persist."""
    if not results.failed_earlier:
        return []
    earlier = count(results.failed_earlier, "failure")
    return [f"{results.path} has {earlier} from an earlier run. Delete a row to run it again."]


@describe.register
def _ranking(ranking: Ranking) -> str:
    rows = [("", "strategy", "utility (95% interval)", "agreed", "failed")]
    for place, s in zip(places(ranking), ranking.standings, strict=True):
        rows.append((f"{place}.", s.strategy, str(s.utility), f"{s.agreed:.0%}", f"{s.failed:,}"))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join(f"{cell:{side}{n}}" for cell, side, n in zip(row, "><<>>", widths, strict=True))
        for row in rows
    ]
    lines.append(f"Each strategy played {count(ranking.standings[0].games, 'game')}.")
    return "\n".join([*lines, *failures(ranking)])


def places(ranking: Ranking) -> list[int]:
    """The rank of each standing, from 1. Strategies with equal means share a rank."""
    means = [standing.utility.mean for standing in ranking.standings]
    return [1 + sum(other > mean + 1e-12 for other in means) for mean in means]


def failures(ranking: Ranking) -> list[str]:
    """Sentences on the games that failed, if any did."""
    results = ranking.results
    if not (first := next(results.failures(), None)):
        return []
    lines = [
        f"{count(results.failed, 'game')} failed. Whoever caused a failure scored 0, and the "
        "others their reservation values.",
        f"The first was {first['strategy']} as {first['seat']} against {first['opponent']}, with "
        f"the seed {first['seed']}: {first['error']}",
    ]
    if unknown := sum(row.get("blamed") is None for row in results.failures()):
        lines.append(f"The means leave out {count(unknown, 'game')} with nobody to blame.")
    return [*lines, *_not_retried(results)]
