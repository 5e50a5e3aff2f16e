"""How `run_trials` scales, in memory and over cores.

Memory is the peak of the largest process in a whole run of trials that do next to nothing, with
every row read back for a mean. Speed-up is in wall time, so it needs two idle cores; each trial
burns about a millisecond, which is short enough to expose the cost of sharing the work out. The
baseline is a plain loop over the same function.
"""

import sys
import time
from functools import partial

from benchmarks.measure import process, report
from negolog import run_trials

TRIALS = 8000
_RUN = """
import random, sys
from negolog import run_trials
trial = lambda seed, side: {"payoff": random.Random(seed).random()}
rows = run_trials(trial, {"side": ["a", "b"]}, repeats=int(sys.argv[1]) // 2, workers=2)
print(sum(mean.count for mean in rows.mean("payoff", by="side").values()))
"""


def trial(seed: int) -> dict[str, int]:
    for _ in range(12_000):
        seed = seed * 48_271 % 2_147_483_647
    return {"last": seed}


def wall_seconds(work) -> float:
    times = []
    for _ in range(2):
        start = time.perf_counter()
        done = work()
        times.append(time.perf_counter() - start)
        assert len(done) == TRIALS and not getattr(done, "failed", 0)
    return min(times)


def main() -> None:
    costs = {}
    for trials in (10_000, 100_000, 1_000_000):
        costs[trials] = cost = process([sys.executable, "-c", _RUN, str(trials)], timeout=120)
        assert cost and int(cost.output) == trials
        report(f"{trials:,} trials", f"{cost.megabytes:.1f} MB, {cost.seconds:.1f} s")
    growth = costs[100_000].megabytes / costs[10_000].megabytes
    report("memory of 100,000 trials over 10,000", f"{growth:.2f}x", "within 10%", growth <= 1.1)

    loop = wall_seconds(lambda: [trial(seed + 1) for seed in range(TRIALS)])
    one, two = (
        wall_seconds(partial(run_trials, trial, repeats=TRIALS, workers=n, progress=False))
        for n in (1, 2)
    )
    report("one worker's time over a plain loop's", f"{one / loop:.2f}x ({loop:.1f} s)")
    report("two workers' speed over one's", f"{one / two:.2f}x", "1.7x", one / two >= 1.7)


if __name__ == "__main__":
    main()
