"""Opponent models: guesses at what the other side wants, from its offers alone."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from math import sqrt
from random import Random
from statistics import fmean

from negolog.offers.search import distance
from negolog.policy.issues import Issue, Offer, Value
from negolog.policy.profile import Profile

Guess = Callable[[str, Value], float]
"""What a value of an issue adds to the other side's score, on any scale."""
OpponentModel = Callable[[Mapping[str, Issue], Sequence[Offer]], Guess]
"""A guess from one's own issues and the offers received so far, in order."""

FADING = 0.15
"""How quickly later offers count for less, since they have been conceded more."""
_LEVELS = 101
_SAMPLE = 500


def frequency_model(issues: Mapping[str, Issue], offers: Sequence[Offer]) -> Guess:
    """Guess that values offered early and often are liked, and that steady issues matter most.

    An offer that repeats an earlier one is ignored.

    >>> colour = Issue("colour", "qualitative", table={"red": 1, "blue": 0})
    >>> guess = frequency_model({"colour": colour}, [{"colour": "blue"}])
    >>> guess("colour", "blue"), guess("colour", "red")
    (1.0, 0.0)
    """
    counts: dict[str, dict[Value, float]] = defaultdict(lambda: defaultdict(float))
    for place, offer in enumerate({frozenset(o.items()): o for o in offers}.values()):
        for name, value in offer.items():
            if name in issues and issues[name].holds(value):
                counts[name][value] += 1 / (1 + FADING * place) ** 2
    worths = {name: _worth(issues[name], counted) for name, counted in counts.items()}
    return lambda name, value: worths[name](value) if name in worths else 0.0


def _worth(issue: Issue, counts: Mapping[Value, float]) -> Callable[[Value], float]:
    total, most = sum(counts.values()), max(counts.values())
    if issue.kind == "qualitative":
        table = {value: most / total * sqrt(count / most) for value, count in counts.items()}
        return lambda value: table.get(value, 0.0)
    first = next(iter(counts))
    drift = sum(distance(issue, first, value) * n for value, n in counts.items()) / total
    return lambda value: (1 - drift) * (1 - distance(issue, first, value))


def accuracy(guess: Guess, issues: Mapping[str, Issue], truth: Profile) -> float:
    """Pearson's correlation of guessed with true scores, over the offers in both sides' domains.

    This is the measure of Baarslag, Hendrikx, Hindriks and Jonker, "Predicting the performance of
    opponent models in automated negotiation". It is 0 if either score never varies.

    >>> up, down = (Issue("n", "integer", ((0, y), (9, 1 - y))) for y in (0, 1))
    >>> round(accuracy(lambda name, value: 5 * value, {"n": up}, Profile((down,))), 9)
    -1.0
    """
    shared = {
        n: [v for v in _values(i) if issues[n].holds(v)]
        for n, i in truth.named.items()
        if n in issues
    }
    guessed = {
        name: {v: guess(name, v) for v in values} for name, values in shared.items() if values
    }
    if truth.bonuses:
        random = Random(0)
        offers = [{n: random.choice(shared[n]) for n in guessed} for _ in range(_SAMPLE)]
        parts = [[(sum(guessed[n][v] for n, v in o.items()), truth.score(o)) for o in offers]]
    else:  # Issues vary independently over all offers, so their covariances add up.
        parts = [[(x, truth.share(n, v)) for v, x in each.items()] for n, each in guessed.items()]
    together = ours = theirs = 0.0
    for pairs in parts:
        mean_x, mean_y = (fmean(column) for column in zip(*pairs, strict=True))
        together += fmean((x - mean_x) * (y - mean_y) for x, y in pairs)
        ours += fmean((x - mean_x) ** 2 for x, _ in pairs)
        theirs += fmean((y - mean_y) ** 2 for _, y in pairs)
    return max(-1.0, min(1.0, together / sqrt(ours * theirs))) if min(ours, theirs) > 1e-24 else 0.0


def _values(issue: Issue) -> Sequence[Value]:
    """All the values of an issue or, of a wide or real range, some even levels."""
    if not issue.curve:
        return list(issue.table)
    even = (issue.along(step / (_LEVELS - 1)) for step in range(_LEVELS))
    levels = {issue.around(round(x, issue.places) if issue.step else x)[0] for x in even}
    return sorted(filter(issue.holds, {*levels, *issue.corners()}))
