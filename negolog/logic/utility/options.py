"""The values that a search tries for each issue, and what they gain."""

from collections.abc import Iterable, Mapping, Sequence
from math import ceil, floor
from typing import NamedTuple

from negolog.logic.utility.issues import Issue, Value, tidy
from negolog.logic.utility.profile import Bonus, Profile

Options = Mapping[str, Sequence[Value]]
"""The values to try, by issue. None stands for leaving the issue out."""


class Goal(NamedTuple):
    """Something to maximise: what each option gains, in the order of the options, and bonuses."""

    gains: Mapping[str, Sequence[float]]
    bonuses: tuple[Bonus, ...] = ()


def goal_of(profile: Profile, options: Options) -> Goal:
    """A profile's score, before its cap."""
    gains = {name: [profile.share(name, v) for v in values] for name, values in options.items()}
    return Goal(gains, profile.bonuses)


def landmarks(profiles: Iterable[Profile], name: str) -> set[float]:
    """The values of a numeric issue at which the score of some profile bends or jumps."""
    found: set[float] = set()
    for profile in profiles:
        if name in profile.named:
            found.update(x for x, _ in profile.named[name].curve)
        for bonus in profile.bonuses:
            for issue, low, high in bonus.ranges:
                if issue == name:
                    found.update((low - 1, low, high, high + 1))
    return found


def values_of(
    views: Sequence[Issue], marks: Iterable[float], levels: int, most_integers: int
) -> tuple[list[Value], bool]:
    """The values that are within all these views of an issue, and whether none is left out.

    A real issue, or one with too many integers, gives even `levels` and the `marks`.

    >>> values_of([Issue("a", "real", ((0, 0), (10, 1)), limit=4)], [1, 5.5], 3, 100)
    ([4.0, 5.5, 7.0, 10.0], False)
    """

    def suits(value: Value) -> bool:
        return all(view.holds(value) and view.meets(value, view.limit) for view in views)

    if any(view.kind == "qualitative" for view in views):
        return list(filter(suits, views[0].table)), True
    low, high = max(view.span[0] for view in views), min(view.span[1] for view in views)
    whole = any(view.kind == "integer" for view in views)
    if whole and high - low < most_integers:
        return list(filter(suits, range(ceil(low), floor(high) + 1))), True
    steps = (tidy(low + (high - low) * step / (levels - 1)) for step in range(1, levels - 1))
    points = [low, *steps, high, *marks]
    found = {f(x) for x in points for f in (floor, ceil)} if whole else set(map(float, points))
    return sorted(filter(suits, found)), low >= high
