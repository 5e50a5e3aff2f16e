"""The values that a search tries for each issue, and what they gain."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from math import ceil, floor, log10
from typing import Any, NamedTuple

from negolog.errors import LimitError
from negolog.language.exact import as_decimal, number_of
from negolog.language.formulas import Rational
from negolog.policy.issues import Issue, Value, tidy
from negolog.policy.profile import Bonus, Profile
from negolog.policy.totals import MOST_CASES

Options = Mapping[str, Sequence[Value]]
"""The values to try, by issue. None stands for leaving the issue out."""

_DIGITS = 6


class Spread(list[Value]):
    """Sorted values of a numeric issue. Unless `listed`, the values between are options too."""

    def __init__(self, values: Iterable[Value], issue: Issue, listed: bool = False) -> None:
        super().__init__(values)
        self.issue, self.listed = issue, listed

    @property
    def is_finite(self) -> bool:
        """Whether there is no option between the values."""
        numbers, step = [value for value in self if value is not None], self.issue.step
        width = number_of(numbers[-1]) - number_of(numbers[0])
        return self.listed or bool(step and width == step * (len(numbers) - 1))


class Goal(NamedTuple):
    """Something to maximise: what each option gains, in the order of the options, and bonuses."""

    gains: Mapping[str, Sequence[float]]
    bonuses: tuple[Bonus, ...] = ()
    objective: int = 0
    """The sign with which the value of the rules' objective counts too."""


def goal_of(profile: Profile, options: Options) -> Goal:
    """A profile's score as a goal to maximise, ignoring the profile's `cap`."""
    if profile.objective:
        return Goal({}, (), profile.objective.sign)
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


def beside(issue: Issue, threshold: Any) -> list[Any]:
    """The nearest values of a numeric issue on either side of a threshold, and at it.

    A real value that has to clear a threshold does so by about a millionth of its range.

    >>> [float(x) for x in beside(Issue("n", "integer", ((0, 0), (9, 1))), Fraction(7, 2))]
    [3.0, 4.0]
    """
    step = issue.step or Fraction(10) ** (floor(log10(issue.width or 1)) - _DIGITS)
    count = Rational(threshold) / step
    found = [n * step for n in range(ceil(count) - 1, floor(count) + 2)]
    is_decimal = not issue.step and as_decimal(threshold) is not None
    return [*found, threshold] if is_decimal else found


def every_value(issue: Issue, unit: Any) -> list[Value]:
    """All the values of a numeric issue within its limit. For a real one, all whole units."""
    step = issue.step or unit
    low, high = (Fraction(number_of(end)) / step for end in issue.span)
    if high - low > MOST_CASES:
        problem = (
            f"a search would have to try over {MOST_CASES:,} values of `{issue.name}`, since "
            "rules use it in a range, a power, a choice or a recursion. Narrow its domain, or "
            "only calculate with it and compare it."
        )
        source = issue.sources.get("domain")
        raise LimitError(problem, *((source.path, source.line) if source else ()))
    return [issue.typed(n * step) for n in range(ceil(low), floor(high) + 1)]


def values_of(
    views: Sequence[Issue], marks: Iterable[Value], levels: int, most_integers: int
) -> tuple[list[Value], bool]:
    """The values to try for one issue, and whether they are all that it can take.

    Each lies within the domain and limit of every party's view of the issue. A real issue, or one
    with over `most_integers` values, is sampled at evenly spaced `levels` and at the `marks`.

    >>> values_of([Issue("a", "real", ((0, 0), (10, 1)), limit=4)], [1, 5.5], 3, 100)
    ([4.0, 5.5, 7.0, 10.0], False)
    """

    def suits(value: Value) -> bool:
        own = ((view, view.normalised(value)) for view in views)
        return all(view.holds(seen) and view.meets(seen, view.limit) for view, seen in own)

    if any(view.kind == "qualitative" for view in views):
        return list(filter(suits, views[0].table)), True
    low, high = max(number_of(v.span[0]) for v in views), min(number_of(v.span[1]) for v in views)
    coarsest = max(views, key=lambda view: view.step or 0)
    if (step := coarsest.step) and high - low < most_integers * step:
        counts = range(ceil(Fraction(low) / step), floor(Fraction(high) / step) + 1)
        return list(filter(suits, (coarsest.typed(count * step) for count in counts))), True
    first, width = float(low), float(high - low)
    steps = (tidy(first + width * level / (levels - 1)) for level in range(1, levels - 1))
    found = {value for x in (low, *steps, high, *marks) for value in coarsest.around(x)}
    return sorted(filter(suits, found)), low >= high
