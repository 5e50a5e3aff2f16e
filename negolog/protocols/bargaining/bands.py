"""Round values of an issue, which cut its range into bands. They depend on its domain alone.

A strategy that offers only such values shows no more of a secret bound than the band that it is in.
"""

from fractions import Fraction
from functools import lru_cache
from math import floor, log10

from negolog.language.exact import Number, number_of

WIDTH = Fraction(1, 20)
"""A band is at most this share of its values, and of the range."""
_FINEST = Fraction(1, 1000)
"""The narrowest band, used near zero, as a rough share of the range."""
_WEDNESDAY = 3


@lru_cache(maxsize=256)
def edges(low: Number, high: Number, step: Number | None, relative: bool) -> tuple[Number, ...]:
    """The ends of a range and the round values between, evenly spaced unless `relative`.

    >>> found = [x for x in edges(0, 1000, 1, True) if x >= 100]
    >>> all(high <= low * (1 + WIDTH) for low, high in zip(found, found[1:]))
    True
    >>> [float(x) for x in edges(80, 87, None, False)][:3]
    [80.0, 80.2, 80.4]
    """
    width = Fraction(high - low)
    if not width:
        return (low,)
    finest = max(Fraction(step or 0), _round_below(width * _FINEST))
    widest = max(finest, _round_below(width * WIDTH))
    found, at = {low, high}, Fraction(0)
    nearest = min(max(low, 0), high)
    if relative and max(nearest, -nearest) * WIDTH < widest:
        while (band := at * WIDTH) < widest and at < max(high, -low):
            found |= {at, -at}
            unit = max(finest if band < finest else _round_below(band / 2), Fraction(step or 0))
            at = max(floor((at + band) / unit), floor(at / unit) + 1) * unit
    counts = range(floor(low / widest), floor(high / widest) + 1)
    found |= {count * widest for count in counts if abs(count * widest) >= at} | {at, -at}
    return tuple(sorted(x for x in found if low <= x <= high and not (step and x % step)))


def band(
    value: Number, width: Number, step: Number | None, finer: int = 1
) -> tuple[Number, Number]:
    """The round values on either side of one value, in a range of some width, or twice itself.

    Unlike `edges`, this takes no longer in a wide range, and keeps small amounts apart there.

    >>> band(137, 50_000, 1), band(7, 50_000, 1), band(137, 50, 1)
    ((135, 140), (7, 7), (136, 138))
    """
    size = max(min(abs(float(value)), float(width)), float(width) * 1e-6) * float(WIDTH)
    unit = max(_round_below(size / finer), step or 0)
    below = number_of(value // unit * unit)
    return below, below if below == value else number_of(below + unit)


def week(day: Number) -> tuple[Number, Number]:
    """The Wednesdays on either side of a count of days. A rule on weekends touches neither.

    >>> from datetime import date
    >>> [str(date.fromordinal(day)) for day in week(date(2027, 3, 1).toordinal())]
    ['2027-02-24', '2027-03-03']
    """
    return day - (day - _WEDNESDAY) % 7, day + (_WEDNESDAY - day) % 7


def _round_below(number: Fraction | float) -> Fraction:
    """The greatest of ..., 0.2, 0.5, 1, 2, 5, 10, ... that is at most `number`."""
    exponent, rest = divmod(log10(number) + 1e-12, 1)
    return _round(5 if rest >= log10(5) else 2 if rest >= log10(2) else 1, int(exponent))


@lru_cache(maxsize=256)
def _round(digit: int, exponent: int) -> Fraction:
    return digit * Fraction(10) ** exponent
