"""How many opposers are too many, and how few are no support (Zhang et al., section 3.7).

Both ways of setting the limits take `partners` (N), the background probability of opposing `rate`
(lambda), the permitted false warnings in a player's turn `risk` (epsilon) and `patience` (T).
"""

from itertools import accumulate
from math import exp, lgamma, log, sqrt
from typing import NamedTuple


class Thresholds(NamedTuple):
    """The lower limit LL and the upper limit UL on the number of a player's opposers."""

    lower: float
    upper: float


def chebyshev(partners: int, rate: float, risk: float, patience: int) -> Thresholds:
    """The paper's limits, unrounded.

    >>> [round(limit, 3) for limit in chebyshev(4, rate=0.3, risk=0.1, patience=3)]
    [-0.303, 2.703]
    """
    per_turn = _per_case(risk) ** (1 / patience)
    spread = sqrt(partners * rate * (1 - rate) / per_turn)
    return Thresholds(rate * partners - spread, rate * partners + spread)


def exact(partners: int, rate: float, risk: float, patience: int) -> Thresholds:
    """The tightest limits that keep to the risk, from the binomial distribution itself.

    The lower limit allows for a player having `partners` targets to oppose, which the paper's
    derivation does not: see `test_plain_quantiles_break_the_permitted_risk`.

    >>> exact(4, rate=0.3, risk=0.1, patience=3)
    Thresholds(lower=1, upper=2)
    """
    per_case = _per_case(risk)
    at_least = [*reversed(list(accumulate(reversed(_binomial(partners, rate))))), 0.0]
    upper = next(k for k in range(1, partners + 2) if at_least[k] <= per_case ** (1 / patience))
    others_at_most = list(accumulate(_binomial(partners - 1, rate)))
    safe = (
        k
        for k in range(1, upper)
        if partners * rate * others_at_most[k - 1] ** patience <= per_case
    )
    return Thresholds(max(safe, default=0), upper)


METHODS = {"exact": exact, "chebyshev": chebyshev}


def _per_case(risk: float) -> float:
    """p = 1 - sqrt(1 - epsilon), in a form that does not round a tiny risk to zero."""
    return max(risk / (1 + sqrt(1 - risk)), 1e-300)


def _binomial(n: int, rate: float) -> list[float]:
    """P(B = k) for each k from 0 to n. Logarithms keep large n within the range of floats."""
    ways = (lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) for k in range(n + 1))
    return [exp(w + k * log(rate) + (n - k) * log(1 - rate)) for k, w in enumerate(ways)]
