"""The translation of the `issues` section: domains, defaults, limits and the reservation value.

An offer comes in as facts. Most are `deal(Issue,Value)` at once. Where a default or a unit applies,
they are `__offer(Issue,Value)`, and the `opening` clauses conclude `deal`. The `checks` are
constraints. One with a named bound looks its value up, so it holds for the deal in hand.
"""

from collections.abc import Iterator, Mapping
from datetime import date
from decimal import Decimal
from itertools import pairwise
from math import isfinite
from typing import Any

from negolog.language import Function, Operation, Term, Variable, symbol
from negolog.language.arithmetic import EXACTLY
from negolog.language.exact import EXACT, as_decimal, given_number, number_of
from negolog.language.formulas import Condition, Formula, Rational, rational
from negolog.lines import flattened
from negolog.policy.evaluation import Fact
from negolog.policy.issues import Issue, Offer
from negolog.policy.profile import Profile
from negolog.policy.program import (
    AMONG,
    Absent,
    Assign,
    Clause,
    Head,
    Item,
    Link,
    Match,
    Source,
    Step,
    Test,
    Total,
)
from negolog.policy.values import DATE, Value, value_of

OFFER, PARTNER, WORTH, LIMIT = "__offer", "__partner", "__worth", "__limit"
VALUE, SCORE = Variable("Value"), Variable("Score")
BOUNDS = {"low": Variable("Low"), "high": Variable("High"), "limit": Variable("Limit")}
RESERVATION = Variable("Reservation")

_NO_VALUE = '"no value"'
_LONGEST = 400


class Declarations:
    """The clauses for a profile, and the way from an offer's values to those of rules."""

    def __init__(
        self,
        profile: Profile,
        optional: frozenset[str],
        decimals: Mapping[Term, int],
        has_commitments: bool,
    ) -> None:
        """An offer may leave out the `optional` issues. Rules count some issues in `decimals`."""
        self.profile, self.optional = profile, optional
        self.scales = {
            issue.name: Rational(10) ** decimals.get(symbol(issue.declared_name), 0)
            for issue in profile.issues
        }
        self.places = {
            name: (self._relation(issue), value_of(issue.term), _listed_values(issue))
            for name, issue in profile.named.items()
        }
        """For each issue: the relation of its fact, its name in rules, and its listed values."""
        self._dates = {issue.name for issue in profile.issues if issue.kind == "date"}
        self.numbers: list[Function] = []
        """The worths and limits, as facts. So profiles that differ in these share their clauses."""
        self.opening = [c for i in profile.issues for c in self._opening(i, has_commitments)]
        self.checks = [self._unknown_issue(), *(c for i in profile.issues for c in self._bounds(i))]
        self.checks += [self._reservation()] if profile.may_fall_short else []

    def _relation(self, issue: Issue) -> str:
        is_direct = issue.default is None and self.scales[issue.name] == 1
        return "deal/2" if is_direct else f"{OFFER}/2"

    def facts(self, offer: Offer) -> tuple[Fact, ...]:
        """The facts for an offer, whatever it has in it."""
        offer = flattened(offer) if self.profile.has_lines else offer
        return tuple([self.fact(name, value) for name, value in offer.items()])

    def fact(self, name: str, given: Any, guard: Condition = True) -> Fact:
        """The fact for one of an offer's terms. What is no value of its type breaks the domain."""
        if (place := self.places.get(name)) is None:
            return f"{OFFER}/2", (value_of(symbol(str(name))), _NO_VALUE), guard
        relation, own_name, listed = place
        kind = type(given)
        if name in self._dates:
            value: Value = date_in(self.profile.named[name], given)
        elif kind is Formula or (kind is int and listed is None):
            value = given
        elif listed is None:
            issue = self.profile.named[name]
            value = number_in(issue.normalised(given) if issue.is_listed else given)
        elif (kind is str or kind is int) and given in listed:
            value = listed[given]
        else:
            issue = self.profile.named[name]
            value = listed[own] if issue.holds(own := issue.normalised(given)) else _NO_VALUE
        return relation, (own_name, value), guard

    # Clauses.

    def _opening(self, issue: Issue, has_commitments: bool) -> Iterator[Clause]:
        name, scale = issue.term, self.scales[issue.name]
        source = Source("domain", issue.sources.get("domain"), issue.name)

        def concluding(value: Term, *body: Step) -> Clause:
            value = value if scale == 1 else Operation("*", (value, exactly(scale)))
            return Clause(source, (Head(Function("deal", (name, value))),), body)

        if self._relation(issue) != "deal/2":
            yield concluding(VALUE, Match(Function(OFFER, (name, VALUE))))
        if issue.default is not None:
            absent = Absent(Function(OFFER, (name, Variable("_"))))
            yield concluding(_term(issue, issue.default), absent)
        if has_commitments:
            partner = Variable("Partner")
            body = Match(Function(PARTNER, (partner,))), Match(Function("deal", (name, VALUE)))
            yield Clause(source, (Head(Function("deal", (partner, name, VALUE))),), body)

    def _value(self, issue: Issue, variable: Variable = VALUE, needed: bool = False) -> list[Step]:
        """The steps that give a variable the value of an issue, in the issue's own units."""
        name, scale = issue.term, self.scales[issue.name]
        if scale == 1:
            return [Match(Function("deal", (name, variable)), needed)]
        counted = Variable(f"{variable.name}Counted")
        unscaled = Operation(EXACTLY, (counted, exactly(scale)))
        return [Match(Function("deal", (name, counted)), needed), Assign(variable, unscaled)]

    def _unknown_issue(self) -> Clause:
        issue, known = Variable("Issue"), Function("", tuple(i.term for i in self.profile.issues))
        body = Match(Function(OFFER, (issue, Variable("_")))), Test(((issue, AMONG, known),), 1)
        return Clause(Source("unknown", None), (), body)

    def _bounds(self, issue: Issue) -> Iterator[Clause]:
        """The constraints that an issue has a value, within its domain and its limit."""
        steps = self._value(issue, needed=issue.name not in self.optional)
        links: list[Link] = []
        if not issue.curve or issue.is_listed:
            links.append((VALUE, AMONG, _tuple(issue, issue.corners())))
        else:
            low, high = _bound(issue, "low", steps), _bound(issue, "high", steps)
            links += [(low, "<=", VALUE), (VALUE, "<=", high)]
            if issue.step and issue.kind != "date":
                links.append((Operation("\\", (VALUE, exactly(issue.step))), "=", 0))
        source = Source("domain", issue.sources.get("domain"), issue.name)
        yield Clause(source, (), (*steps, Test(tuple(links), negations=1)))
        if issue.limit is None and "limit" not in issue.names:
            return
        steps = self._value(issue)
        if issue.curve:
            link: Link = VALUE, "<" if issue.rising else ">", self._limit(issue, steps)
        else:
            worse = [v for v, worth in issue.table.items() if worth < issue.table[issue.limit]]
            link = VALUE, AMONG, _tuple(issue, worse)
        source = Source("limit", issue.sources.get("limit"), issue.name)
        yield Clause(source, (), (*steps, Test((link,))))

    def _limit(self, issue: Issue, steps: list[Step]) -> Term:
        """The limit of a range. The lookup of its value is added to `steps`."""
        if "limit" in issue.names:
            return _bound(issue, "limit", steps)
        self.numbers.append(Function(LIMIT, (issue.term, exactly(issue.limit))))
        steps.append(Match(Function(LIMIT, (issue.term, BOUNDS["limit"])), is_lookup=True))
        return BOUNDS["limit"]

    def _reservation(self) -> Clause:
        """The constraint that the score, or the objective, reaches the reservation value."""
        profile, objective = self.profile, self.profile.objective
        source, sign = Source("reservation", profile.sources.get("reservation")), "<"
        if objective:
            body: list[Step] = [Match(Function(objective.name, (SCORE,)))]
            sign = "<" if objective.sign > 0 else ">"
        elif profile.cap < profile.reservation:
            return Clause(source, (), ())
        else:
            body = [self._score()]
        if profile.reservation_name:
            body.append(Match(Function(profile.reservation_name, (RESERVATION,)), is_lookup=True))
            least: Term = RESERVATION
        else:
            least = exactly(profile.exact_reservation * (objective.sign if objective else 1))
        return Clause(source, (), (*body, Test(((SCORE, sign, least),))))

    def _score(self) -> Total:
        profile = self.profile
        items = [item for issue in profile.issues if issue.weight for item in self._shares(issue)]
        for number, bonus in enumerate(profile.bonuses):
            steps: list[Step] = []
            for at, (name, low, high) in enumerate(bonus.ranges):
                if name not in profile.named:
                    break
                steps += self._value(profile.named[name], value := Variable(f"Value{at}"))
                steps.append(Test(((low, "<=", value), (value, "<=", high))))
            else:
                items.append(Item((exactly(bonus.worth), Function("bonus"), number), tuple(steps)))
        return Total("#sum", tuple(items), SCORE)

    def _shares(self, issue: Issue) -> Iterator[Item]:
        """What an issue adds to the score, as its weight times the worth of its value."""
        name, weight, steps = issue.term, issue.exact_weight, self._value(issue)
        if not issue.curve or issue.is_listed:
            for value in issue.corners():
                share = exactly(weight * number_of(issue.score(value)))
                self.numbers.append(Function(WORTH, (name, _term(issue, value), share)))
            share = Variable("Share")
            yield Item((share, name), (*steps, Match(Function(WORTH, (name, VALUE, share)))))
            return
        points = [(exactly(x), weight * number_of(worth)) for x, worth in issue.curve]
        if not issue.names.keys().isdisjoint(("low", "high")) or issue.ends or issue.kind == "date":
            low, high = (_rounded_end(issue, end, steps) for end in ("low", "high"))
            points = [(low, points[0][1]), (high, points[-1][1])]
        for (left, start), (right, end) in pairwise(points):
            along = Operation(EXACTLY, (_minus(VALUE, left), _minus(right, left)))
            line = Operation("+", (exactly(start), Operation("*", (exactly(end - start), along))))
            is_first = left is points[0][0]
            within: list[Link] = [(left, "<", right)] if is_first else [(left, "<", VALUE)]
            within += [] if right is points[-1][0] else [(VALUE, "<=", right)]
            yield Item((line, name), (*steps, *(Test((link,)) for link in within)))
        if issue.names:  # A range that has shrunk to one value.
            alone = Test(((points[0][0], ">=", points[-1][0]),))
            yield Item((exactly(points[-1][1]), name), (*steps, alone))


def exactly(number: Any) -> Term:
    """A number or a date as a term."""
    if isinstance(number, date):
        return number
    number = number_of(number)
    if isinstance(number, int):
        return number
    digits = as_decimal(number)
    return Function(EXACT, (str(number),)) if digits is None else digits


def number_in(value: Any) -> Value:
    """The number that was given, perhaps as text; or a value that no issue has."""
    if type(value) is Decimal and value.is_finite() and abs(value.adjusted()) < _LONGEST:
        return Rational(value)
    if type(value) is float and isfinite(value):
        return rational(value)
    return _NO_VALUE if (number := given_number(value)) is None else rational(number)


def date_in(issue: Issue, value: Any) -> Value:
    """As `number_in`, for a date. A formula stands for its count of days."""
    days = value if type(value) is Formula else issue.number(value)
    return _NO_VALUE if days is None else (DATE, days)


def _listed_values(issue: Issue) -> dict[Any, Value] | None:
    return None if issue.curve else {value: value_of(_term(issue, value)) for value in issue.table}


def _term(issue: Issue, value: Any) -> Term:
    return exactly(value) if issue.curve else symbol(str(value))


def _tuple(issue: Issue, values: Any) -> Function:
    return Function("", tuple(_term(issue, value) for value in values))


def _minus(left: Term, right: Term) -> Term:
    return Operation("-", (left, right))


def _bound(issue: Issue, word: str, steps: list[Step]) -> Term:
    """An end of a range, or a limit. For a name, the lookup of its value is added to `steps`."""
    if word not in issue.names:
        return exactly(getattr(issue, word))
    steps.append(Match(Function(issue.names[word], (BOUNDS[word],)), is_lookup=True))
    return BOUNDS[word]


def _rounded_end(issue: Issue, word: str, steps: list[Step]) -> Term:
    """The least or the greatest value in a range."""
    end = _bound(issue, word, steps)
    if word not in issue.names or not issue.step or issue.kind == "date":
        return end
    step, inwards = exactly(issue.step), "+" if word == "low" else "-"
    beyond = Operation("-", (end,)) if word == "low" else end
    excess = Operation("\\", (Operation("+", (Operation("\\", (beyond, step)), step)), step))
    return Operation(inwards, (end, excess))
