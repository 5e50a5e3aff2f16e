"""The values that broke a rule, in words."""

from fractions import Fraction
from typing import Any

from negolog.errors import excerpt
from negolog.offers.formulas import formula
from negolog.spec.syntax import Aggregate
from negolog.terms import Term, is_ground, spell
from negolog.terms.exact import as_decimal

_SIGNS = {"<": "is under", "<=": "is at most", ">": "is over", ">=": "is at least", "!=": "is not"}


def comparison_words(
    left: Term | Aggregate, sign: str, right: Term, first: Any, second: Any, places: int
) -> str:
    """A comparison with the values of its sides, to `places` decimals if either is a fraction.

    >>> from decimal import Decimal
    >>> from negolog.terms import Variable
    >>> comparison_words(Variable("P"), "<", 80, Decimal("71.5"), 80, places=2)
    'P = 71.50 is under 80'
    """

    places *= any(isinstance(formula(value), Fraction) for value in (first, second))

    def side(term: Term | Aggregate, value: Term) -> str:
        if isinstance(term, Aggregate):
            return f"the {term.function} = {_figure(value, places)}"
        return excerpt(spell(term), 60) + f" = {_figure(value, places)}" * (not is_ground(term))

    return f"{side(left, first)} {_SIGNS[sign]} {side(right, second)}"


def _figure(value: Term, places: int) -> str:
    if not isinstance(number := formula(value), Fraction | int):
        return excerpt(spell(value), 60)
    digits = as_decimal(number, places)
    return excerpt(f"{digits:f}", 60) if digits is not None else f"about {float(number):.10g}"
