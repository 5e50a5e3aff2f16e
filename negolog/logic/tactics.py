"""The `tactics` section: which strategy an agent bargains with, and how it is tuned."""

import math
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from negolog.errors import NegologError, excerpt, suggestion
from negolog.spec import Spec
from negolog.terms import STRING, unquoted

CONCESSION_STRATEGIES = tuple(
    f"S{start}C{pace}{family}" for start in "HRL" for pace in "SMR" for family in "12"
)
"""Start high, reasonable or low; concede slowly, moderately or rapidly; by family 1 or 2."""
STRATEGY_NAMES = (*CONCESSION_STRATEGIES, "LPCM", "LPCMC", "adaptive")
OPENINGS = ("optimistic", "realistic", "pessimistic")
GRADES = ("stalemate", "tough", "moderate", "soft", "compromise")

_FORMS = {
    "strategy": "strategy(srcm1).",
    "threshold": "threshold(0.005).",
    "priority": "priority(price).",
    "opening": "opening(optimistic).",
    "concede": "concede(constant(tough)).` or `concede(price, total(2.5)).",
}
_NAME = rf"{STRING}|[\w']+"
_CALL = re.compile(r"(\w+)\s*\((.*)\)", re.DOTALL)
_CONCESSION = re.compile(rf"(?:({_NAME})\s*,\s*)?(constant|total)\s*\(([^()]*)\)")


class Pace(NamedTuple):
    """A concession tactic: its family, "constant" or "total", and a grade or a number."""

    family: str
    grade: str | float


@dataclass(frozen=True)
class Tactics:
    """What a spec says of how to bargain. `opening` and `paces` amend its `strategy`."""

    strategy: str | None = None
    threshold: float = 0.0
    """It accepts an offer that scores within this of its own next proposal."""
    priorities: frozenset[str] = frozenset()
    opening: str | None = None
    paces: Mapping[str | None, Pace] = field(default_factory=dict)
    """By issue. None stands for all the others."""


def read_tactics(spec: Spec, issues: Collection[str]) -> Tactics:
    """An agent's tactics. A later statement overrides an earlier one, so a partner's own win."""
    tactics = Tactics()
    for statement in spec.section("tactics"):
        try:
            tactics = _amended(tactics, statement.content, issues)
        except NegologError as error:
            raise statement.error(error.problem) from None
        if tactics.strategy == "adaptive" and (tactics.opening or tactics.paces):
            problem = "`adaptive` takes no `opening` or `concede`. Remove them, or the strategy."
            raise statement.error(problem)
    return tactics


def strategy_name(name: str) -> str:
    """A built-in strategy's name in its usual case.

    >>> strategy_name("srcm1")
    'SRCM1'
    """
    for known in STRATEGY_NAMES:
        if known.casefold() == name.casefold():
            return known
    raise NegologError(
        f"unknown strategy `{excerpt(name)}`.{suggestion(name, STRATEGY_NAMES)} The strategies are "
        "S{H,R,L}C{S,M,R}{1,2}, such as SRCM1, and LPCM, LPCMC and adaptive."
    )


def checked_pace(family: str, grade: str | float) -> Pace:
    """A tactic whose grade is known, or whose number is in its family's range."""
    if isinstance(grade, str):
        return Pace(family, _among(grade, GRADES, "grade"))
    if family == "constant" and not 0 <= grade <= 1:
        raise NegologError(f"a constant factor lies from 0 to 1, and cannot be {grade}.")
    if not grade >= 0:
        raise NegologError(f"the lambda of a total-dependent tactic is 0 or more, not {grade}.")
    return Pace(family, grade)


def _amended(tactics: Tactics, text: str, issues: Collection[str]) -> Tactics:
    call = _CALL.fullmatch(text)
    word = call[1] if call else re.split(r"\W", text)[0]
    form = _FORMS[_among(word, _FORMS, "setting")]
    argument = call[2].strip() if call else ""
    if word == "concede" and (parts := _CONCESSION.fullmatch(argument)):
        issue = _among(unquoted(parts[1]), issues, "issue") if parts[1] else None
        pace = checked_pace(parts[2], _number(parts[3].strip()))
        return replace(tactics, paces={**tactics.paces, issue: pace})
    if word == "threshold" and argument:
        threshold = _number(argument)
        if isinstance(threshold, str) or not 0 <= threshold <= 1:
            raise NegologError(
                f"the threshold is a score from 0 to 1, not `{excerpt(argument)}`. "
                "For 5 on a price from 0 to 1000, write `threshold(0.005).`"
            )
        return replace(tactics, threshold=threshold)
    if word == "concede" or not re.fullmatch(_NAME, argument):
        raise NegologError(f"cannot read `{excerpt(text)}`. Write it as `{form}`")
    name = unquoted(argument)
    if word == "strategy":
        return replace(tactics, strategy=strategy_name(name))
    if word == "opening":
        return replace(tactics, opening=_among(name, OPENINGS, "opening"))
    return replace(tactics, priorities=tactics.priorities | {_among(name, issues, "issue")})


def _among(word: str, known: Collection[str], what: str) -> str:
    if word not in known:
        hint = suggestion(word, known) or f" The {what}s are {_some(known)}."
        raise NegologError(f"unknown {what} `{excerpt(word)}`.{hint}")
    return word


def _some(words: Iterable[str]) -> str:
    return excerpt(", ".join(words), 200)


def _number(text: str) -> str | float:
    """The finite number that some text spells, or else the text."""
    try:
        return float(text) if math.isfinite(float(text)) else text
    except ValueError:
        return text
