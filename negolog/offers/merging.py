"""Undominated sums of additive goals, found issue by issue.

A partial offer that another beats on every goal is beaten however the two are completed, so only
the undominated ones go on to the next issue.
"""

from collections.abc import Iterable, Sequence
from operator import add
from typing import Any, NamedTuple

from negolog.offers.options import Goal, Options
from negolog.policy.issues import Value

DIGITS = 10
"""Sums that agree to so many decimals are equal."""

_BATCH = 4_000

Entry = tuple[tuple[float, ...], Any]
"""Gains, and the choices that give them as a chain of (earlier choices, {issue: value})."""


class Merged(NamedTuple):
    """Undominated entries, best first for the first goal, and how much thinning may have cost."""

    entries: list[Entry]
    error: float = 0.0


def merged(stages: Iterable[Sequence[Entry]], goals: int, most: int) -> Merged:
    """The undominated ways to take one entry from each stage, thinned to `most` if need be.

    >>> a, b = [((3, 0), {"a": 1}), ((0, 1), {"a": 2})], [((1, 0), {"b": 1}), ((0, 3), {"b": 2})]
    >>> [(gains, offer_of(chain)) for gains, chain in merged([a, b], 2, 10).entries]
    [((4.0, 0.0), {'a': 1, 'b': 1}), ((3.0, 3.0), {'a': 1, 'b': 2}), ((0.0, 4.0), {'a': 2, 'b': 2})]
    """
    front: list[Entry] = [((0.0,) * goals, None)]
    error = 0.0
    pairs = max(20_000, most * (25 if goals == 2 else 3))  # Comparing more goals is dearer.
    for stage in stages:
        choices = undominated(stage)
        front, lost = _thinned(front, pairs // max(1, len(choices)))
        sums = [
            (tuple(map(add, gains, more)), (chain, choice))
            for gains, chain in front
            for more, choice in choices
        ]
        front, also_lost = _thinned(undominated(sums), most)
        error += lost + also_lost
    return Merged(front, error)


def stages_of(options: Options, goals: Sequence[Goal]) -> list[list[Entry]]:
    """One stage for each issue."""
    return [
        [
            (tuple(gains), {name: value})
            for value, *gains in zip(values, *(goal.gains[name] for goal in goals), strict=True)
        ]
        for name, values in options.items()
    ]


def offer_of(chain: Any) -> dict[str, Value]:
    """The offer that a chain of choices makes."""
    choices = []
    while chain:
        chain, choice = chain
        choices.append(choice)
    return {n: v for choice in reversed(choices) for n, v in choice.items() if v is not None}


def undominated(entries: Sequence[Entry]) -> list[Entry]:
    """The entries that no other equals or beats on every goal; of equal ones, the first."""
    scale = 10.0**DIGITS
    if entries and len(entries[0][0]) == 2:
        kept: list[Entry] = []
        best = float("-inf")
        for entry in sorted(entries, key=lambda e: (-round(e[0][0] * scale), -e[0][1])):
            if entry[0][1] > best:
                kept.append(entry)
                best = entry[0][1] + 1 / scale
        return kept
    keyed: dict[tuple[int, ...], Entry] = {}
    for entry in entries:
        keyed.setdefault(tuple(round(gain * scale) for gain in entry[0]), entry)
    ordered = sorted(keyed, reverse=True)
    front: list[tuple[int, ...]] = []
    for start in range(0, len(ordered), _BATCH):
        front += _unbeaten(front, ordered[start : start + _BATCH])
    return [keyed[key] for key in front]


def _unbeaten(front: list[tuple[int, ...]], batch: list[tuple[int, ...]]) -> list[tuple[int, ...]]:
    """Of distinct points in descending order, those in `batch` that no earlier point dominates.

    A point's possible dominators are a bit mask, which each goal narrows down.
    """
    points, first = front + batch, len(front)
    rivals = [(1 << place) - 1 for place in range(first, len(points))]
    for goal in range(1, len(points[0])):
        as_good = 0
        column = [-point[goal] for point in points]
        for place in sorted(range(len(points)), key=column.__getitem__):
            if place >= first:
                rivals[place - first] &= as_good
            as_good |= 1 << place
    return [point for point, beaten in zip(batch, rivals, strict=True) if not beaten]


def _thinned(front: list[Entry], most: int) -> tuple[list[Entry], float]:
    """Thin a front to about `most` entries, one per grid cell, and give the cell size too."""
    kept, side = front, 0.0
    while len(kept) > max(most, 2 ** len(front[0][0]) if front else 0):
        side = 1.5 * side or 0.2 / max(1, most)
        cells: dict[tuple[float, ...], Entry] = {}
        for entry in front:
            cells.setdefault(tuple(gain // side for gain in entry[0]), entry)
        kept = list(cells.values())
    return kept, side
