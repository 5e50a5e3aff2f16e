"""A guess at what the other side wants, from its offers alone."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from math import sqrt

from negolog.logic.utility.issues import Issue, Offer, Value
from negolog.logic.utility.search import distance

FADING = 0.15
"""How quickly later offers count for less, since they have been conceded more."""


class Guess:
    """A frequency model: values offered early and often are liked, and steady issues matter.

    >>> guess = Guess({"colour": Issue("colour", "qualitative", table={"red": 1, "blue": 0})})
    >>> guess.observe({"colour": "blue"})
    >>> guess.gain()("colour", "blue"), guess.gain()("colour", "red")
    (1.0, 0.0)
    """

    def __init__(self, issues: Mapping[str, Issue]) -> None:
        self.issues = issues
        self.counts: dict[str, dict[Value, float]] = {name: defaultdict(float) for name in issues}
        self.seen = 0

    def observe(self, offer: Offer) -> None:
        """Count an offer that has not been seen before."""
        weight = 1 / (1 + FADING * self.seen) ** 2
        self.seen += 1
        for name, value in offer.items():
            if name in self.issues and self.issues[name].holds(value):
                self.counts[name][value] += weight

    def gain(self) -> Callable[[str, Value], float]:
        """What a value of an issue seems to be worth to the other side, as of now."""
        worths = {name: self._worth(name) for name, counts in self.counts.items() if counts}
        return lambda name, value: worths[name](value) if name in worths else 0.0

    def _worth(self, name: str) -> Callable[[Value], float]:
        issue, counts = self.issues[name], self.counts[name]
        total, most = sum(counts.values()), max(counts.values())
        if issue.kind == "qualitative":
            table = {value: most / total * sqrt(count / most) for value, count in counts.items()}
            return lambda value: table.get(value, 0.0)
        first = next(iter(counts))
        drift = sum(distance(issue, first, value) * n for value, n in counts.items()) / total
        return lambda value: (1 - drift) * (1 - distance(issue, first, value))
