"""Offer search with Z3, for rules that calculate with an offer's numbers.

Every offer that Z3 finds is checked against the hard rules themselves before it is returned.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import pairwise
from math import ceil, floor

from negolog.engines.smt import Expression, Session, Smt, all_of, any_of, sum_of
from negolog.errors import LimitError
from negolog.limits import Limits
from negolog.offers.ground import BROKEN, takes
from negolog.offers.options import Goal, Options, Spread
from negolog.offers.problem import Judge
from negolog.offers.rules import NONE_LAPSE, Reading
from negolog.offers.translating import Translation
from negolog.policy.issues import TOLERANCE, Offer, Value
from negolog.spec import Statement
from negolog.terms.exact import Number, number_of

MOST_DIGITS = 12
"""The most decimal places in a real value. An offer gets the fewest that keep it optimal."""
MOST_RETRIES = 200
_SLACK = Fraction(1, 10**9)
_CLOSE = Fraction(1, 10**7)


class SmtSearch:
    """An `OfferSearch` by Z3, which also tries the values between those of a `Spread`."""

    def __init__(self, options: Options, judges: Sequence[Judge], limits: Limits) -> None:
        self.options, self.judges, self.smt = options, judges, Smt(limits)
        self.numbers: dict[str, Expression] = {}
        """The value of each numeric issue."""
        self.chosen: dict[str, dict[Value, Expression]] = {}
        """A Boolean for each listed option. For a `Spread`, only absence is listed."""
        self.copies: list[tuple[Judge, Reading]] = []
        self._kept: dict[Expression, Statement] = {}
        self._gains: dict[int, tuple[Goal, Expression]] = {}
        self._precision = _SLACK / 1000
        for name, values in options.items():
            self._declare(name, values)
        for judge in judges:
            self._add_rules(judge, NONE_LAPSE)

    def require(self, goal: Goal, gain: float) -> None:
        if gain > sum(min(gains, default=0) for gains in goal.gains.values()) or goal.bonuses:
            self.smt.require((">=", self.gain(goal), _rational(gain) - _SLACK / 2))
            self._precision = _SLACK * 10  # A finer optimum under a bound is a knapsack problem.

    def require_better(self, goals: Sequence[Goal], gains: Sequence[float]) -> None:
        pairs = zip(goals, gains, strict=True)
        self.smt.require(
            any_of((">", self.gain(goal), _rational(g) + _SLACK * 2) for goal, g in pairs)
        )

    def exclude(self, offer: Offer) -> None:
        self.smt.require(("not", all_of(self._has(n, offer.get(n)) for n in self.options)))

    def optimum(self, *goals: Goal) -> dict[str, Value] | None:
        objectives = [self.gain(goal) for goal in goals]
        ceilings = [
            _rational(
                sum(max(g, default=0) for g in goal.gains.values())
                + sum(max(b.worth, 0) for b in goal.bonuses)
            )
            + _SLACK / 10**4
            for goal in goals
        ]
        return self.best(list(zip(objectives, ceilings, strict=True)))

    def best(self, objectives: Sequence[tuple[Expression, Number]]) -> dict[str, Value] | None:
        """A legal offer that maximises each objective in turn. Each comes with an upper bound."""
        for _ in range(MOST_RETRIES):
            with self.smt.session(
                ("not", self.smt.atom(n, BROKEN)) for n in range(len(self.copies))
            ) as session:
                if not session.check():
                    return None
                for objective, ceiling in objectives:
                    best = session.maximum(objective, ceiling, self._precision)
                    session.keep(
                        (">=", objective, best - (_CLOSE if self._reals else _SLACK / 1000))
                    )
                offer = self._rounded(session)
                unsettled = (n for n, (j, _) in enumerate(self.copies) if not j.rules.book.definite)
                if any(map(session.refutes, unsettled)):
                    continue
            for judge in self.judges:
                if (reading := judge.rules.failing(offer, judge.world)) is not None:
                    if (judge, reading) not in self.copies:
                        self._add_rules(judge, reading)
                    self.exclude(offer)
                    break
            else:
                return offer
        raise LimitError("the search found no offer that can be written in decimals.")

    def culprits(self) -> list[Statement]:
        with self.smt.session([]) as session:
            return list(dict.fromkeys(self._kept[rule] for rule in session.core(list(self._kept))))

    def gain(self, goal: Goal) -> Expression:
        """An offer's gain as an expression, interpolated linearly between a spread's options."""
        if id(goal) not in self._gains:
            parts = [self._gain(name, gains) for name, gains in goal.gains.items()]
            for bonus in goal.bonuses:
                spans = (
                    all_of(
                        [
                            ("not", self.chosen[n].get(None, False)),
                            ("<=", low, self.numbers[n], high),
                        ]
                    )
                    for n, low, high in bonus.ranges
                )
                parts.append(("ite", all_of(spans), _rational(bonus.worth), 0))
            self._gains[id(goal)] = goal, self.smt.named(sum_of(parts))
        return self._gains[id(goal)][1]

    def _gain(self, name: str, gains: Sequence[float]) -> Expression:
        values, chosen = self.options[name], self.chosen[name]
        worth = dict(zip(values, gains, strict=True))
        if not isinstance(values, Spread):
            return sum_of(
                ("ite", chosen[value], _rational(gain), 0) for value, gain in worth.items()
            )
        points = [(number_of(value), gain) for value, gain in worth.items() if value is not None]
        bends = [points[0]]
        for (x, y), (right, end) in pairwise(points[1:]):
            left, start = bends[-1]
            if abs(start + (end - start) * float((x - left) / (right - left)) - y) > 1e-13:
                bends.append((x, y))
        result: Expression = _rational(points[-1][1])
        for (left, start), (right, end) in reversed(list(pairwise([*bends, points[-1]]))):
            if left < right:
                slope = _rational(
                    (end - start) * float((points[-1][0] - points[0][0]) / (right - left))
                ) / (points[-1][0] - points[0][0])
                line = ("+", _rational(start), ("*", slope, ("-", self.numbers[name], left)))
                result = (
                    line
                    if right == points[-1][0]
                    else ("ite", ("<=", self.numbers[name], right), line, result)
                )
        return ("ite", chosen[None], _rational(worth[None]), result) if None in worth else result

    def _declare(self, name: str, values: Sequence[Value]) -> None:
        smt, present = self.smt, [value for value in values if value is not None]
        if isinstance(values, Spread):
            self.chosen[name] = {None: smt.boolean()} if None in values else {}
            step = values.issue.step
            self.numbers[name] = ("*", step, smt.integer()) if step else smt.real()
            smt.require(("<=", number_of(present[0]), self.numbers[name], number_of(present[-1])))
            if values.listed:
                smt.require(any_of(("=", self.numbers[name], number_of(one)) for one in present))
            return
        chosen = self.chosen[name] = dict(zip(values, smt.one_of(len(values)), strict=True))
        if not any(isinstance(value, str) for value in present):
            self.numbers[name] = (
                number_of(present[0])
                if len(present) == 1
                else sum_of(("ite", chosen[value], number_of(value), 0) for value in present)
            )

    @property
    def _reals(self) -> list[str]:
        return [
            n
            for n, own in self.options.items()
            if isinstance(own, Spread) and not (own.issue.step or own.listed)
        ]

    def _has(self, name: str, value: Value) -> Expression:
        chosen = self.chosen[name]
        if value is None or not isinstance(self.options[name], Spread):
            return chosen.get(value, False)
        return all_of(
            [("not", chosen.get(None, False)), ("=", self.numbers[name], number_of(value))]
        )

    def _add_rules(self, judge: Judge, reading: Reading) -> None:
        """Add a copy of a judge's rules for one `Reading`, linked to the offer's variables."""
        rules, numbers, taken = judge.rules, list[Expression](), list[tuple[str, Expression]]()
        for index, slot in enumerate(rules.book.slots):
            name, fallback = slot.issue.name, rules.value(slot, {}, reading)
            if slot.partner is not None or name not in self.options:
                numbers.append(slot.number(fallback) or 0)
                taken.append((takes(index, slot.issue.place(fallback)), True))
                continue
            absent = self.chosen[name].get(None, False)
            taken.append((takes(index, slot.issue.place(fallback)), absent))
            if slot.issue.curve:
                own = self.numbers.get(name, 0)
                own = (
                    ("ite", absent, number_of(fallback), own)
                    if absent and fallback is not None
                    else own
                )
                numbers.append(("*", Fraction(1) / slot.unit, own) if slot.decimals else own)
                taken.append((takes(index, 0), ("not", absent)))
            else:
                numbers.append(0)
                listed = ((v, on) for v, on in self.chosen[name].items() if v is not None)
                taken += [(takes(index, slot.issue.place(value)), on) for value, on in listed]
        self.copies.append((judge, reading))
        ground = rules.book.ground(judge.world)
        atoms = partial(self.smt.atom, self.smt.include(ground.solver))
        (copy := Translation(self.smt, ground, dict(enumerate(numbers)), atoms)).tie()
        for atom, condition in taken:
            self.smt.require(("=>", condition, copy.atom(atom)))
        constraints = rules.constraints(copy.ground).items()
        self._kept |= {("not", copy.atom(atom)): rule for atom, rule in constraints}

    def _rounded(self, session: Session) -> dict[str, Value]:
        """The offer in the session's model, once each real value has a short decimal."""
        for name in self._reals:
            keep_rounded(session, self.numbers[name], self.options[name])
        offer = {}
        for name, values in self.options.items():
            listed = [value for value, on in self.chosen[name].items() if session.value(on)]
            if isinstance(values, Spread) and not listed:
                offer[name] = values.issue.typed(session.value(self.numbers[name]))
            elif listed[0] is not None:
                offer[name] = listed[0]
        return offer


def keep_rounded(session: Session, number: Expression, options: Sequence[Value] = ()) -> None:
    """Fix a real number at the first of its roundings that the session allows, if any."""
    for value in _roundings(session.value(number), options):
        if session.check(("=", number, value)):
            session.keep(("=", number, value))
            return


def _roundings(value: Number, options: Sequence[Value]) -> Iterator[Number]:
    """The nearest option, and then ever longer decimals on either side of a value."""
    listed = (number_of(one) for one in options if one is not None)
    tried: list[Number] = sorted(listed, key=lambda x: (x - value) ** 2)[:1]
    for digits in range(MOST_DIGITS + 1):
        scaled = value * 10**digits
        sides = sorted({floor(scaled), ceil(scaled)}, key=lambda side: abs(side - scaled))
        tried += [Fraction(side, 10**digits) for side in sides]
    return iter(dict.fromkeys(tried))


def _rational(gain: float) -> Fraction:
    """A gain without the noise of floating point, so that equal gains tie."""
    simple = Fraction(gain).limit_denominator(10**6)
    return (
        simple if abs(simple - gain) < TOLERANCE / 10**6 else Fraction(round(gain * 10**14), 10**14)
    )
