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
    done = f"{len(results):,} of " * (len(results) < planned) + count(planned, "trial")
    if first := next(results.failures(), None):
        failed = f"{done}, of which {results.failed:,} failed. The first failure: {first['error']}"
        return "\n".join([failed, *_not_retried(results)])
    return f"{done}, none failed."


def _not_retried(results: Results) -> list[str]:
    """Without this, an error that has since been mended would seem to persist."""
    if not results.failed_earlier:
        return []
    earlier = count(results.failed_earlier, "failure")
    return [f"{results.path} has {earlier} from an earlier run. Delete a row to run it again."]


@describe.register
def _ranking(ranking: Ranking) -> str:
    means = [standing.utility.mean for standing in ranking.standings]
    rows = [("", "strategy", "utility (95% interval)", "agreed", "failed")]
    for s in ranking.standings:
        place = 1 + sum(mean > s.utility.mean + 1e-12 for mean in means)
        rows.append((f"{place}.", s.strategy, str(s.utility), f"{s.agreed:.0%}", f"{s.failed:,}"))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join(f"{cell:{side}{n}}" for cell, side, n in zip(row, "><<>>", widths, strict=True))
        for row in rows
    ]
    lines.append(f"Each strategy played {count(ranking.standings[0].games, 'game')}.")
    if first := next(ranking.results.failures(), None):
        lines.append(
            f"{count(ranking.results.failed, 'game')} failed and scored 0. The first was "
            f"{first['strategy']} as {first['seat']} against {first['opponent']}: {first['error']}"
        )
    return "\n".join([*lines, *_not_retried(ranking.results)])
