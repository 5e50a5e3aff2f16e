"""The `tactics` section: which strategy an agent bargains with, and how it is tuned."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import NamedTuple

from negolog.errors import NegologError, excerpt, suggestion
from negolog.language import Function, Term, Variable, literal, unquoted
from negolog.language.parser import tokens
from negolog.logic.haggling import Haggling, HagglingPace, checked_setting
from negolog.spec import Spec, Statement

CONCESSION_STRATEGIES = tuple(
    f"S{start}C{pace}{family}" for start in "HRL" for pace in "SMR" for family in "12"
)
"""Start high, reasonable or low; concede slowly, moderately or rapidly; by family 1 or 2."""
STRATEGY_NAMES = (*CONCESSION_STRATEGIES, "LPCM", "LPCMC", "discreet", "adaptive", "reciprocal")
BASELINE_NAMES = ("boulware", "linear", "conceder", "hardliner", "tit_for_tat", "micro")
OPENINGS = ("optimistic", "realistic", "pessimistic")
GRADES = ("stalemate", "tough", "moderate", "soft", "compromise")

_FORMS = {
    "strategy": "strategy(srcm1).",
    "threshold": "threshold(0.005).",
    "priority": "priority(price).",
    "opening": "opening(optimistic).",
    "concede": "concede(constant(tough)).` or `concede(price, total(2.5)).",
    "first_concession": "first_concession(0.10).",
    "give_back": "give_back(2).",
    "split_gap": "split_gap(0.5).",
    "close_enough": "close_enough(0.08).",
    "alternatives": "alternatives(2).",
    "haggle": "haggle(price).",
    "mention": "mention(nonprofit).",
}
_FOR_RECIPROCAL = (*HagglingPace._fields, "haggle", "mention")
_FOR_THE_PAPER = ("opening", "concede", "threshold", "priority")


class Pace(NamedTuple):
    """A concession tactic: its family, "constant" or "total", and a grade or a number."""

    family: str
    grade: str | float


@dataclass(frozen=True)
class Tactics:
    """What a spec says of how to bargain. `opening` and `paces` amend its `strategy`."""

    strategy: str | None = None
    threshold: float = 0.0
    """The agent accepts an offer that scores within this much of its own next proposal."""
    priorities: frozenset[str] = frozenset()
    opening: str | None = None
    paces: Mapping[str | None, Pace] = field(default_factory=dict)
    """The concession tactic for each issue. The key None stands for all other issues."""
    haggling: Haggling = field(default_factory=Haggling)
    settings: Mapping[str, Statement] = field(default_factory=dict, compare=False)
    """The last statement of each setting, by its word."""

    @property
    def implied(self) -> str | None:
        """The strategy that the spec names, or `reciprocal` if it has settings for that one."""
        has_pace = any(word in self.settings for word in _FOR_RECIPROCAL)
        return self.strategy or ("reciprocal" if has_pace else None)

    def require_used_by(self, strategy: str) -> None:
        """Refuse a setting that a built-in strategy would ignore."""
        is_the_papers = strategy in (*CONCESSION_STRATEGIES, "LPCM", "LPCMC")
        used = _FOR_RECIPROCAL if strategy == "reciprocal" else _FOR_THE_PAPER * is_the_papers
        for word, statement in self.settings.items():
            if word not in (*used, "strategy"):
                user = "reciprocal" if word in _FOR_RECIPROCAL else "srcm1"
                raise statement.error(
                    f"`{strategy}` takes no `{word}`. Remove it, or use a strategy that does, "
                    f"such as with `strategy({user}).`"
                )


def read_tactics(spec: Spec, issues: Collection[str]) -> Tactics:
    """An agent's tactics. A later statement overrides an earlier one, so a partner's own win."""
    tactics = Tactics()
    for statement in spec.section("tactics"):
        try:
            word = _among(tokens(statement.text)[0], _FORMS, "setting")
            tactics = _amended(tactics, word, statement, issues, spec)
        except NegologError as error:
            raise statement.error(error.problem, missing="") from None
        tactics = replace(tactics, settings={**tactics.settings, word: statement})
    if tactics.implied:
        tactics.require_used_by(tactics.implied)
    return tactics


def strategy_name(name: str) -> str:
    """A built-in strategy's name in its usual case.

    >>> strategy_name("srcm1")
    'SRCM1'
    """
    for known in (*STRATEGY_NAMES, *BASELINE_NAMES):
        if known.casefold() == name.casefold():
            return known
    raise NegologError(
        f"unknown strategy `{excerpt(name)}`.{suggestion(name, STRATEGY_NAMES)} The strategies are "
        "S{H,R,L}C{S,M,R}{1,2}, such as SRCM1, and LPCM, LPCMC, discreet, adaptive and reciprocal."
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


def _amended(
    tactics: Tactics, word: str, statement: Statement, issues: Collection[str], spec: Spec
) -> Tactics:
    settings = statement.tree[0].arguments if [*map(type, statement.tree)] == [Function] else ()
    match word, settings:
        case "concede", (*issue, Function("constant" | "total" as family, (grade,))) if (
            len(issue) < 2
        ):
            name = _among(unquoted(issue[0]), issues, "issue") if issue else None
            return replace(
                tactics, paces={**tactics.paces, name: checked_pace(family, _number(grade))}
            )
        case "threshold", (value,):
            threshold = _number(value)
            if isinstance(threshold, str) or not 0 <= threshold <= 1:
                raise NegologError(
                    f"the threshold is a score from 0 to 1, not `{excerpt(unquoted(value))}`. "
                    "For 5 on a price from 0 to 1000, write `threshold(0.005).`"
                )
            return replace(tactics, threshold=threshold)
        case "strategy", (Function(_, ()) | Variable() | str() as value,):
            return replace(tactics, strategy=strategy_name(unquoted(value)))
        case "opening", (value,):
            return replace(tactics, opening=_among(unquoted(value), OPENINGS, "opening"))
        case "priority", (value,):
            return replace(
                tactics, priorities=tactics.priorities | {_among(unquoted(value), issues, "issue")}
            )
        case _, (value,) if word in _FOR_RECIPROCAL:
            haggling = _haggling(tactics.haggling, word, value, issues, spec)
            sources = {**haggling.sources, word: statement}
            return replace(tactics, haggling=replace(haggling, sources=sources))
    raise NegologError(f"cannot read `{excerpt(statement.content)}`. Write it as `{_FORMS[word]}`")


def _haggling(
    haggling: Haggling, word: str, value: Term, issues: Collection[str], spec: Spec
) -> Haggling:
    text = unquoted(value)
    if word == "haggle":
        return replace(haggling, issues=haggling.issues | {_among(text, issues, "issue")})
    if word == "mention":
        listed = {token for line in spec.section("hypotheses") for token in tokens(line.text)}
        if tokens(text)[0] not in listed:
            raise NegologError(
                f"`{excerpt(text)}` is not under `hypotheses`.{suggestion(text, listed)}"
            )
        return replace(haggling, mentioned=(*haggling.mentioned, literal(text)))
    if isinstance(value, Function) and not value.arguments:
        if not spec.vocabulary.inputs:
            raise NegologError(f"`{excerpt(text)}` is no number, and the spec has no inputs.")
        name = _among(text, spec.vocabulary.inputs, "input")
        return replace(haggling, numbers={**haggling.numbers, word: name})
    return replace(haggling, numbers={**haggling.numbers, word: checked_setting(word, text)})


def _among(word: str, known: Collection[str], what: str) -> str:
    if word not in known:
        hint = suggestion(word, known) or f" The {what}s are {_some(known)}."
        raise NegologError(f"unknown {what} `{excerpt(word)}`.{hint}")
    return word


def _some(words: Iterable[str]) -> str:
    return excerpt(", ".join(words), 200)


def _number(term: Term) -> str | float:
    """A finite number, or else the term's text."""
    return (
        float(term)
        if isinstance(term, int | Decimal) and abs(float(term)) < 1e300
        else unquoted(term)
    )
