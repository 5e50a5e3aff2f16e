"""The *residual* that searches read: what is left of the hard rules for an offer of unknowns.

A search is not trusted. It may use floats, and the gate checks whatever it finds.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from negolog.engines.caching import cached_property
from negolog.language.arithmetic import COMPARISONS
from negolog.language.formulas import (
    CONDITIONS,
    FLAG,
    INTEGER,
    REAL,
    RELATIONS,
    Condition,
    Formula,
    Rational,
    any_of,
    formulas_in,
    negated,
    rational,
    substitution,
    unknown_number,
    whole_weights,
)
from negolog.offers.options import Options, Spread
from negolog.policy.evaluation import NOTHING, Evaluation
from negolog.policy.facts import World
from negolog.policy.gate import Gate
from negolog.policy.issues import Offer, Value
from negolog.policy.others import NONE_LAPSE, Reading
from negolog.policy.rulebook import Rulebook
from negolog.policy.totals import Cases
from negolog.policy.values import NUMBERS, NeedsValues

_REMEMBERED = 16


class Judge(NamedTuple):
    """A gate, with one set of the facts that its rules see."""

    gate: Gate
    world: World

    def failing(self, offer: Offer) -> Reading | None:
        """A reading on which an offer breaks a hard rule or a named bound, or None."""
        return self.gate.failing(offer, self.world, in_bounds=True)


class Residual:
    """What is left of one judge's rules, on one reading."""

    def __init__(self, run: Evaluation, book: Rulebook, issue_of: Mapping[Formula, str]) -> None:
        self.run, self.broken, self._book, self._issue_of = run, run.broken(), book, issue_of
        facts = run.relations.get(f"{book.objective.name}/1", NOTHING) if book.objective else {}
        self.worth: Cases = [(v, on) for (v,), on in facts.items() if type(v) in NUMBERS]
        """The values that the objective may have, if there is one."""
        bodies = (rule.body for rule in run.implications)
        self.nodes = formulas_in([self.broken, *bodies, *chain(*self.worth)])

    @cached_property
    def broken_by_rules(self) -> Condition:
        """`broken`, without the rules that a bound or the objective has exactly one value."""
        return self.run.broken(
            lambda one: one.clause.source.statement not in self._book.single_valued
        )

    @cached_property
    def reads(self) -> dict[Formula, frozenset[str]]:
        """The issues on which each formula depends."""
        found: dict[Formula, frozenset[str]] = {}
        for node in self.nodes:
            own = [self._issue_of[node]] if node in self._issue_of else []
            found[node] = frozenset(own).union(*map(found.__getitem__, node.parts))
        return found

    @cached_property
    def tests(self) -> list[Formula]:
        """The comparisons that clasp cannot work out for itself."""
        return [n for n in self.nodes if n.kind in RELATIONS and whole_weights(n) is None]

    @cached_property
    def is_separable(self) -> bool:
        """Whether each of the `tests` compares just one issue's number with a constant.

        An objective is arithmetic too, which clasp cannot weigh.
        """
        return not self.worth and all(is_threshold(test) for test in self.tests)

    @cached_property
    def is_linear(self) -> bool:
        """Whether it has no quotient, and no product but of a condition."""
        products = (node for node in self.nodes if node.kind in ("*", "/", "trunc"))
        return all(n.kind == "*" and any(p.kind in CONDITIONS for p in n.parts) for n in products)

    @cached_property
    def is_settled(self) -> bool:
        """Whether the offer alone decides it, with no choice left to a solver."""
        unknowns = (node for node in self.nodes if not node.parts)
        return not self.run.implications and all(node in self._issue_of for node in unknowns)


def is_threshold(test: Formula) -> bool:
    """Whether a comparison is of one unknown number with a constant."""
    return len(test.parts) == 1 and test.parts[0].kind in (INTEGER, REAL)


def root_of(threshold: Formula) -> Any:
    """The value of its unknown at which a threshold's truth changes."""
    return Rational(-threshold.constant) / threshold.weights[0]


class OpenOffer:
    """An unknown for each issue that has several options, and the residuals of some judges."""

    def __init__(self, options: Options, judges: Sequence[Judge], listed: frozenset[str]) -> None:
        """The `listed` numeric issues get a flag for each option, as qualitative ones do."""
        self.judges, self.listed = judges, listed
        self.chosen: dict[str, dict[Value, Condition]] = {}
        """The condition for each option. For one of the `numbers`, only absence is among them."""
        self.numbers: dict[str, Formula] = {}
        self.issue_of: dict[Formula, str] = {}
        self.memo: dict[object, Any] = {}
        for name, values in options.items():
            if isinstance(values, Spread) and name not in listed:
                self.numbers[name] = number = unknown_number(values.issue.step)
                self.issue_of[number.parts[0]] = name
                self.chosen[name] = {None: Formula(FLAG)} if None in values else {}
            else:
                self.chosen[name] = {v: Formula(FLAG) if values[1:] else True for v in values}
            self.issue_of |= {on: name for on in self.chosen[name].values() if on is not True}
        self._residuals: dict[tuple[Judge, Reading], Residual] = {}

    @cached_property
    def residuals(self) -> list[Residual]:
        """Each judge's residual, if no standing offer lapses."""
        return [self.residual(judge) for judge in self.judges]

    def residual(self, judge: Judge, reading: Reading = NONE_LAPSE) -> Residual:
        """The residual of a judge's rules."""
        if (judge, reading) not in self._residuals:
            terms = judge.gate.perhaps_offered({name: self._cases(name) for name in self.chosen})
            run = judge.gate.evaluated(terms, judge.world, reading, in_bounds=True)
            self._residuals[judge, reading] = Residual(run, judge.gate.rulebook, self.issue_of)
        return self._residuals[judge, reading]

    def objection(self, offer: Offer) -> Residual | None:
        """The residual for a judge and a reading on which an offer is illegal, or None."""
        for judge in self.judges:
            if (reading := judge.failing(offer)) is not None:
                return self.residual(judge, reading)
        return None

    def _cases(self, name: str) -> Cases:
        chosen = self.chosen[name]
        if name in self.numbers:
            return [(self.numbers[name], negated(chosen.get(None, False)))]
        return [(value, on) for value, on in chosen.items() if value is not None]

    def assignment(self, name: str, value: Value) -> dict[Formula, Any]:
        """The values of an issue's unknowns, if it takes one of its options."""
        flags = self.chosen[name].items()
        found: dict[Formula, Any] = {on: own == value for own, on in flags if on is not True}
        if name in self.numbers:
            number = self.numbers[name]
            count = rational(value or 0) / Rational(number.weights[0])
            found[number.parts[0]] = count
        return found

    def thresholds(self) -> dict[str, set[Any]]:
        """For each numeric issue, the constants with which the rules compare it."""
        found: dict[str, set[Any]] = defaultdict(set)
        for test in (test for own in self.residuals for test in own.tests if is_threshold(test)):
            name = self.issue_of[test.parts[0]]
            found[name].add(root_of(test) * self.numbers[name].weights[0])
        return found


class Choices:
    """A flag for every option, numbers included, so that a separable residual has no arithmetic."""

    def __init__(self, offer: OpenOffer, options: Options) -> None:
        self.offer, self.options = offer, options
        self.chosen = dict(offer.chosen)
        self.issue_of = dict(offer.issue_of)
        for name in offer.numbers:
            absent = offer.chosen[name]
            self.chosen[name] = {
                v: absent[v] if v is None else Formula(FLAG) for v in options[name]
            }
            self.issue_of |= dict.fromkeys(self.chosen[name].values(), name)

    def restated(self, residual: Residual) -> dict[Any, Any]:
        """What becomes of the formulas of a residual, once each threshold is a set of options."""
        return substitution(
            residual.nodes, {test: self._options_in(test) for test in residual.tests}
        )

    def _options_in(self, test: Formula) -> Condition:
        name = self.issue_of[test.parts[0]]
        weight = test.weights[0] / Rational(self.offer.numbers[name].weights[0])
        holds = COMPARISONS[test.kind]
        flags = ((value, on) for value, on in self.chosen[name].items() if value is not None)
        return any_of(on for v, on in flags if holds(rational(v) * weight, -test.constant))


def open_offer(options: Options, judges: Sequence[Judge]) -> OpenOffer:
    """The unknowns and residuals for some options. They are kept for options of the same shape."""
    listed, memo = frozenset[str](), judges[0].gate.searches if judges else {}
    while True:
        key = tuple(judges), listed, *(_shape(n, values, listed) for n, values in options.items())
        if (found := memo.get(key)) is None:
            if len(memo) > _REMEMBERED:
                memo.clear()
            found = memo[key] = _opened(options, judges, listed)
        if isinstance(found, OpenOffer):
            return found
        listed |= found


def _opened(options: Options, judges: Sequence[Judge], listed: frozenset[str]) -> Any:
    """An `OpenOffer` or, if the rules need the values of more issues, their names."""
    offer = OpenOffer(options, judges, listed)
    try:
        for judge in judges:
            offer.residual(judge)
    except NeedsValues as need:
        return frozenset(offer.issue_of[number] for number in need.numbers)
    return offer


def _shape(name: str, values: Sequence[Value], listed: Iterable[str]) -> tuple[object, ...]:
    if isinstance(values, Spread) and name not in listed:
        return name, Formula, values.issue.step, None in values
    return name, *values
