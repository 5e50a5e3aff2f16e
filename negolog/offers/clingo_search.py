"""Offer search with clingo among listed options, under hard rules or with nonlinear utilities.

Each `Judge`'s ground rules are copied in for one `Reading` of the standing offers, and linked to
the options. If an optimum fails on another reading, a copy for that one is added and the search
repeats.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import floor
from typing import NamedTuple

from negolog.engines.clingo.builder import Builder
from negolog.engines.clingo.grounding import ground_encoding
from negolog.engines.clingo.named import Cost, NamedSolver, no
from negolog.engines.clingo.program import Condition, Program
from negolog.limits import Limits
from negolog.offers.ground import BROKEN, takes
from negolog.offers.options import Goal, Options
from negolog.offers.problem import Judge
from negolog.offers.rules import NONE_LAPSE, Reading
from negolog.policy.issues import TOLERANCE, Offer, Value
from negolog.spec import Statement

RANGE = 2**30
"""Gains become whole numbers that add up to at most this, since clingo's have 32 bits."""

_BRANCH_AND_BOUND = ("--opt-heuristic=sign",)
_CORE_GUIDED = ("--opt-strategy=usc,stratify", "--opt-usc-shrink=min")


class _Loss(NamedTuple):
    """How far an offer falls short of a goal's `ideal`, as weights on conditions."""

    goal: Goal
    ideal: float
    scale: float
    weighted: Cost

    def units(self, gain: float) -> int:
        """The most that an offer with this gain can lose. Weights are rounded down."""
        return floor((self.ideal - gain) * self.scale + 0.01)


class ClingoSearch:
    """An `OfferSearch` by clingo, which picks one listed option for each issue."""

    def __init__(self, options: Options, judges: Sequence[Judge], limits: Limits) -> None:
        self.options, self.judges, self.limits = options, judges, limits
        self._kept: dict[Condition, Statement] = {}
        """Each constraint in each copy, by the condition that it is not broken."""
        self._legal: list[Condition] = []
        self._losses: dict[int, _Loss] = {}
        self.atoms = {
            name: [f"offer:chosen({index},{option})" for option in range(len(values))]
            for index, (name, values) in enumerate(options.items())
        }
        if not judges:
            self._start(None)
        for judge in judges:
            self._add_rules(judge, NONE_LAPSE)

    def require(self, goal: Goal, gain: float) -> None:
        loss = self._loss(goal)
        self.program.forbid(self._loses(loss, loss.units(gain - TOLERANCE) + 1))

    def require_better(self, goals: Sequence[Goal], gains: Sequence[float]) -> None:
        rounding = len(self.options) + max(len(goal.bonuses) for goal in goals) + 1
        pairs = zip(map(self._loss, goals), gains, strict=True)
        self.program.forbid(*[self._loses(loss, loss.units(g) - rounding) for loss, g in pairs])

    def exclude(self, offer: Offer) -> None:
        chosen = (self.atoms[n][vs.index(offer.get(n))] for n, vs in self.options.items())
        self.program.forbid(*chosen)

    def optimum(self, *goals: Goal) -> dict[str, Value] | None:
        """A legal offer that gains most, the first goal counting most.

        Core-guided search is far quicker for many bonuses, and far slower for tight bounds.
        """
        watch = [atom for atoms in self.atoms.values() for atom in atoms]
        costs = [self._loss(goal).weighted for goal in goals]
        by_cores = len(self._losses) == 1 and any(goal.bonuses for goal in goals)
        while True:
            legal = Builder(self.program.program())
            for condition in self._legal:
                legal.forbid(no(condition))
            method = _CORE_GUIDED if by_cores else _BRANCH_AND_BOUND
            solver = NamedSolver(legal.program(), self.limits, method)
            if (model := solver.optimum((), watch, costs)) is None:
                return None
            offer = {
                name: value
                for name, values in self.options.items()
                for value, atom in zip(values, self.atoms[name], strict=True)
                if atom in model and value is not None
            }
            for judge in self.judges:
                if (reading := judge.rules.failing(offer, judge.world)) is not None:
                    self._add_rules(judge, reading)
                    self.exclude(offer)
                    break
            else:
                return offer

    def culprits(self) -> list[Statement]:
        solver = NamedSolver(self.program.program(), self.limits)
        core = solver.minimal_core([], list(self._kept)) or []
        return list(dict.fromkeys(self._kept[condition] for condition in core))

    def _start(self, base: Program | None) -> None:
        self.program = Builder(base)
        self.program.include(_choice(tuple(map(len, self.options.values())), self.limits), "offer:")

    def _add_rules(self, judge: Judge, reading: Reading) -> None:
        """Add a copy of a judge's rules for one `Reading`, linked to the chosen options."""
        (rules, world), options = judge, self.options
        book, free = rules.book, judge.free(options)
        if book.is_open(world) and judge.cuts(options) is not None:
            ground, settled = book.ground(world), judge.settled(options, reading)
            needs = {index: judge.conditions(options, index) for index in free}
        else:
            listed = tuple(
                tuple(
                    rules.value(slot, {} if v is None else {slot.issue.name: v}, reading)
                    for v in options.get(slot.issue.name, [None])[: None if n in free else 1]
                )
                for n, slot in enumerate(book.slots)
            )
            ground = book.ground(world, listed)
            taken = [
                [{takes(n, None if v is None else at)} for at, v in enumerate(own)]
                for n, own in enumerate(listed)
            ]
            settled = [
                atom for n, own in enumerate(taken) if n not in free for one in own for atom in one
            ]
            needs = {index: taken[index] for index in free}
        copy = f"{len(self._legal)}:" if self._legal else ""
        if copy:
            self.program.include(ground.program, copy)
        else:
            self._start(ground.program)

        def lacking(condition: Condition) -> Condition:
            return copy + condition[4:] if condition.startswith("not ") else no(copy + condition)

        self._legal.append(no(copy + BROKEN))
        self._kept |= {no(copy + atom): rule for atom, rule in rules.constraints(ground).items()}
        for condition in settled:
            self.program.forbid(lacking(condition))
        for index, name in free.items():
            for atom, conditions in zip(self.atoms[name], needs[index], strict=True):
                for condition in sorted(conditions):
                    self.program.forbid(atom, lacking(condition))

    def _loss(self, goal: Goal) -> _Loss:
        if id(goal) not in self._losses:
            spread = sum(
                max(gains, default=0) - min(gains, default=0) for gains in goal.gains.values()
            )
            scale = RANGE / (spread + sum(abs(bonus.worth) for bonus in goal.bonuses) or 1)
            ideal, weighted = 0.0, dict[Condition, int]()
            for name, gains in goal.gains.items():
                ideal += (most := max(gains, default=0))
                losses = (floor((most - gain) * scale) for gain in gains)
                weighted |= self.program.ladder(dict(zip(self.atoms[name], losses, strict=True)))
            for bonus in goal.bonuses:
                missed = self.program.any_of(no(self._within(*span)) for span in bonus.ranges)
                ideal += max(bonus.worth, 0)
                weighted[missed if bonus.worth > 0 else no(missed)] = floor(
                    abs(bonus.worth) * scale
                )
            self._losses[id(goal)] = _Loss(goal, ideal, scale, weighted)
        return self._losses[id(goal)]

    def _within(self, name: str, low: int, high: int) -> Condition:
        chosen = zip(self.options[name], self.atoms[name], strict=True)
        return self.program.any_of(a for v, a in chosen if v is not None and low <= v <= high)

    def _loses(self, loss: _Loss, units: int) -> Condition:
        return self.program.at_least(max(0, min(units, RANGE + 1)), loss.weighted)


@lru_cache(maxsize=64)
def _choice(sizes: tuple[int, ...], limits: Limits) -> Program:
    facts = (f"options({index},{size})." for index, size in enumerate(sizes))
    return ground_encoding("choice.lp", facts, limits)
