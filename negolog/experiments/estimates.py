"""Means with 95% confidence intervals, computed in one pass and constant memory, and t-tests.

SciPy is imported where it is used, so that a worker that only runs trials never pays for it.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any, ClassVar

from negolog.errors import NegologError, excerpt, suggestion
from negolog.worded import Worded

CONFIDENCE = 0.95
_Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


@dataclass(frozen=True)
class Estimate(Worded):
    """The mean of `count` values, and its 95% interval. One number alone gives no interval."""

    topic: ClassVar[str] = "experiments"

    mean: float
    low: float | None
    high: float | None
    count: int


class Tally:
    """A running mean and variance, by Welford's method."""

    def __init__(self, values: Iterable[float] = ()) -> None:
        self.count, self.mean, self.squares, self.boolean = 0, 0.0, 0.0, True
        for value in values:
            self.add(value)

    def add(self, value: float) -> None:
        """Count one more value."""
        if not isinstance(value, int | float) or not math.isfinite(value):
            raise NegologError(f"only finite numbers have a mean, not {excerpt(repr(value))}.")
        self.count += 1
        step = value - self.mean
        self.mean += step / self.count
        self.squares += step * (value - self.mean)
        self.boolean &= isinstance(value, bool)

    @property
    def standard_error(self) -> float:
        """The standard error of the mean, which takes at least two values."""
        return math.sqrt(self.squares / (self.count - 1) / self.count)

    def estimate(self) -> Estimate:
        """The mean, with Wilson's interval if every value was a bool, and else with Student's."""
        n, mean = self.count, self.mean
        if n == 0:
            raise NegologError("there are no values to take the mean of.")
        if self.boolean:
            centre = (n * mean + _Z**2 / 2) / (n + _Z**2)
            margin = _Z * math.sqrt(self.squares + _Z**2 / 4) / (n + _Z**2)
            return Estimate(mean, max(centre - margin, 0.0), min(centre + margin, 1.0), n)
        if n == 1:
            return Estimate(mean, None, None, n)
        margin = student_quantile(n - 1) * self.standard_error
        return Estimate(mean, mean - margin, mean + margin, n)


def estimate(values: Iterable[float]) -> Estimate:
    """The mean of independent values, with its interval.

    >>> print(estimate([1, 2, 3]))
    2.000 (-0.484 to 4.484)
    """
    return Tally(values).estimate()


def estimates(
    rows: Iterable[Mapping[str, Any]], column: str, by: str | Sequence[str]
) -> dict[Any, Estimate]:
    """The mean of a column for each value of `by`, or each tuple of values if it names several.

    Rows with no value in the column, such as failed trials, are left out of the count.

    >>> rows = [{"side": "a", "won": 1.0}, {"side": "a", "won": 2.0}, {"side": "a", "won": None}]
    >>> estimates(rows, "won", by="side")["a"].mean
    1.5
    """
    tallies: dict[Any, Tally] = defaultdict(Tally)
    columns: set[str] = set()
    for row in rows:
        columns.update(row)
        if row.get(column) is not None:
            group = row.get(by) if isinstance(by, str) else tuple(map(row.get, by))
            tallies[group].add(row[column])
    for name in (column, *([by] if isinstance(by, str) else by)):
        if name not in columns:
            raise NegologError(f"no row has the column `{name}`.{suggestion(name, columns)}")
    return {group: tally.estimate() for group, tally in tallies.items()}


def t_test(differences: Iterable[float]) -> float | None:
    """The two-sided p-value of Student's test that the mean is 0, or None with under two values.

    >>> round(t_test([1, 2, 3]), 4)
    0.0742
    """
    from scipy.special import stdtr

    tally = Tally(differences)
    if tally.count < 2:
        return None
    if tally.standard_error == 0:
        return 1.0 if tally.mean == 0 else 0.0
    return 2 * float(stdtr(tally.count - 1, -abs(tally.mean) / tally.standard_error))


def holm(ps: Sequence[float | None]) -> list[float | None]:
    """P-values adjusted for being tested together, by Holm's step-down method.

    >>> holm([0.04, 0.01, None, 0.03])
    [0.06, 0.03, None, 0.06]
    """
    rising = sorted((p, place) for place, p in enumerate(ps) if p is not None)
    adjusted, highest = list(ps), 0.0
    for rank, (p, place) in enumerate(rising):
        adjusted[place] = highest = min(1.0, max(highest, p * (len(rising) - rank)))
    return adjusted


def student_quantile(freedom: int) -> float:
    """The t that leaves 5% in the two tails of Student's distribution with `freedom` degrees.

    >>> round(student_quantile(10), 3)
    2.228
    """
    from scipy.special import stdtrit

    return float(stdtrit(freedom, (1 + CONFIDENCE) / 2))
