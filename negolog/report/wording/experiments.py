"""Words for experiments and tournaments."""

from negolog.experiments import Estimate, Results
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
        return f"{done}, of which {results.failed:,} failed. The first failure: {first['error']}"
    return f"{done}, none failed."
