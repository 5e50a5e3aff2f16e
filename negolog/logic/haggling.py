"""The numbers that set the pace of the strategy `reciprocal`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from negolog.errors import NegologError, excerpt
from negolog.language import unquoted
from negolog.language.exact import Number, given_number
from negolog.spec import Statement


class HagglingPace(NamedTuple):
    """How fast to concede. A share is of the price's range, which is usually the list price."""

    first_concession: Number = Fraction(1, 10)
    """The share that the first reply gives, at most."""
    give_back: Number = 2
    """A later reply gives this many times what the partner has just moved."""
    split_gap: Number = Fraction(7, 20)
    """No later reply closes more than this part of the gap to the partner's bid."""
    close_enough: Number = Fraction(2, 25)
    """A bid within this share of the next offer is accepted."""
    alternatives: Number = 2
    """How many further offers a reply may have."""

    @property
    def is_posted(self) -> bool:
        """Whether no bid after the first can earn anything, as with a posted price."""
        return not (self.give_back and self.split_gap) and not self.close_enough


_GREATEST = {"give_back": 10, "alternatives": 2}


@dataclass(frozen=True)
class Haggling:
    """What the `tactics` section says to `reciprocal`."""

    numbers: Mapping[str, Number | str] = field(default_factory=dict)
    """Fields of `HagglingPace`, each with its number or the name of the input that gives it."""
    sources: Mapping[str, Statement] = field(default_factory=dict, compare=False)
    issues: frozenset[str] = frozenset()
    """The issues to haggle over, if the spec names them."""
    mentioned: tuple[str, ...] = ()
    """The hypotheses that an offer may assume before the partner has claimed them."""

    def pace(self, inputs: Mapping[str, Any]) -> HagglingPace:
        """The pace for one customer's inputs."""
        found = {}
        for word, given in self.numbers.items():
            try:
                value = unquoted(inputs[given]) if isinstance(given, str) else given
                found[word] = checked_setting(word, value)
            except NegologError as error:
                raise self.sources[word].error(f"{error.problem} It is `{given}`.") from None
        return HagglingPace(**found)


def checked_setting(word: str, value: object) -> Number:
    """The number for one field of `HagglingPace`, which must be in its range."""
    number, greatest = given_number(value), _GREATEST.get(word, 1)
    is_count = word == "alternatives"
    if number is None or not 0 <= number <= greatest or (is_count and number % 1):
        hint = " For 10%, write 0.10." if greatest == 1 else ""
        raise NegologError(
            f"`{word}` takes a {'whole ' * is_count}number from 0 to {greatest}, "
            f"not {excerpt(str(value))}.{hint}"
        )
    return number
