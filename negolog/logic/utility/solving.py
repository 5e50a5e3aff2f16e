"""Search by clingo, for offers under hard rules or with nonlinear utilities.

Each agent's ground rules are copied in for one reading, and tied to the options. If an optimum
fails on another reading, a copy for that one is added and the search repeats.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from math import floor
from typing import NamedTuple

from negolog.engines.builder import Builder
from negolog.engines.grounding import ground_encoding
from negolog.engines.named import Cost, NamedSolver, no
from negolog.engines.program import Condition, Program
from negolog.limits import Limits
from negolog.logic.utility.issues import TOLERANCE, Value
from negolog.logic.utility.options import Goal, Options
from negolog.logic.utility.rulebook import BROKEN, World, takes
from negolog.logic.utility.rules import HardRules, Reading
from negolog.spec import Statement

RANGE = 2**30
"""Gains become whole numbers that add up to at most this, since clingo's have 32 bits."""

_BRANCH_AND_BOUND = ("--opt-heuristic=sign",)
_CORE_GUIDED = ("--opt-strategy=usc,stratify", "--opt-usc-shrink=min")


class Loss(NamedTuple):
    """How far an offer falls short of a goal's `ideal`, as weights on conditions."""

    ideal: float
    scale: float
    weighted: Cost
    rounding: int
    """The most units that rounding the weights can take off an offer's loss."""

    def units(self, gain: float) -> int:
        """The most that an offer with this gain can lose. Weights are rounded down."""
        return floor((self.ideal - gain) * self.scale + 0.01)


class Problem:
    """The offers that some options make and that the rules of some agents allow."""

    def __init__(
        self, options: Options, judges: Sequence[tuple[HardRules, World]], limits: Limits
    ) -> None:
        self.options, self.judges, self.limits = options, judges, limits
        self._kept: dict[Condition, Statement] = {}
        """Each constraint in each copy, by the condition that it is not broken."""
        self._legal: list[Condition] = []
        self._copies = 0
        self.program = Builder(judges[0][0].book.ground(judges[0][1]).program if judges else None)
        self.program.include(_choice(tuple(map(len, options.values())), limits), "offer:")
        self.atoms = {
            name: [f"offer:chosen({index},{option})" for option in range(len(values))]
            for index, (name, values) in enumerate(options.items())
        }
        for rules, world in judges:
            self._tie(rules, world, rules.heaviest)
            self._keep_to_units(rules)

    def loss(self, goal: Goal, share: int = 1) -> Loss:
        """The shortfall on a goal, small enough for `share` such to be added up."""
        spread = sum(max(gains) - min(gains) for gains in goal.gains.values())
        spread += sum(abs(bonus.worth) for bonus in goal.bonuses)
        scale = RANGE / share / (spread or 1)
        ideal, weighted = 0.0, dict[Condition, int]()
        for name, gains in goal.gains.items():
            ideal += (most := max(gains))
            losses = (floor((most - gain) * scale) for gain in gains)
            weighted |= self.program.ladder(dict(zip(self.atoms[name], losses, strict=True)))
        for bonus in goal.bonuses:
            missed = self.program.any_of(no(self._within(*span)) for span in bonus.ranges)
            ideal += max(bonus.worth, 0)
            weighted[missed if bonus.worth > 0 else no(missed)] = floor(abs(bonus.worth) * scale)
        return Loss(ideal, scale, weighted, len(goal.gains) + len(goal.bonuses) + 1)

    def require(self, loss: Loss, gain: float) -> None:
        """Keep each offer that gains this much, and none that is far short."""
        self.program.forbid(self._loses(loss, loss.units(gain - TOLERANCE) + 1))

    def require_better(self, losses: Sequence[Loss], gains: Sequence[float]) -> None:
        """Keep the offers that gain more on one of the goals, by more than rounding."""
        pairs = zip(losses, gains, strict=True)
        self.program.forbid(
            *(self._loses(loss, loss.units(g) - loss.rounding) for loss, g in pairs)
        )

    def exclude(self, offer: dict[str, Value]) -> None:
        """Rule out one offer."""
        chosen = (self.atoms[n][vs.index(offer.get(n))] for n, vs in self.options.items())
        self.program.forbid(*chosen)

    def optimum(self, costs: Sequence[Cost], by_cores: bool = False) -> dict[str, Value] | None:
        """A legal offer of least cost, the first sum counting most.

        Search `by_cores` is far quicker for many bonuses, and far slower for tight rules.
        """
        watch = [atom for atoms in self.atoms.values() for atom in atoms]
        method = _CORE_GUIDED if by_cores else _BRANCH_AND_BOUND
        while True:
            legal = Builder(self.program.program())
            for condition in self._legal:
                legal.forbid(no(condition))
            solver = NamedSolver(legal.program(), self.limits, method)
            if (model := solver.optimum((), watch, costs)) is None:
                return None
            offer = {
                name: value
                for name, values in self.options.items()
                for value, atom in zip(values, self.atoms[name], strict=True)
                if atom in model and value is not None
            }
            for rules, world in self.judges:
                if (reading := rules.failing(offer, world)) is not None:
                    self._tie(rules, world, reading)
                    break
            else:
                return offer

    def culprits(self) -> list[Statement]:
        """After a search that found nothing, constraints that are enough to explain it."""
        solver = NamedSolver(self.program.program(), self.limits)
        core = solver.minimal_core([], list(self._kept)) or []
        return list(dict.fromkeys(self._kept[condition] for condition in core))

    def _tie(self, rules: HardRules, world: World, reading: Reading) -> None:
        """Make a copy of the rules judge the chosen options, on one reading."""
        ground, copy = rules.book.ground(world), f"{self._copies}:" if self._copies else ""
        if copy:
            self.program.include(ground.program, copy)
        self._copies += 1
        self._legal.append(no(copy + BROKEN))
        self._kept |= {no(copy + atom): rule for atom, rule in rules.constraints(ground).items()}
        for index, slot in enumerate(rules.book.slots):
            name = slot.issue.name
            if slot.partner is not None or name not in self.options:
                self.program.forbid(no(copy + takes(index, rules.number(index, {}, reading))))
                continue
            for value, atom in zip(self.options[name], self.atoms[name], strict=True):
                number = rules.number(index, {} if value is None else {name: value}, reading)
                self.program.forbid(atom, no(copy + takes(index, number)))

    def _keep_to_units(self, rules: HardRules) -> None:
        """Rule out the options that the rules cannot judge."""
        barred: dict[Statement, list[Condition]] = defaultdict(list)
        for slot in (slot for slot in rules.book.slots if slot.hazards):
            name, choices = slot.issue.name, [(None, no(self.program.any_of([])))]
            if slot.partner is None and name in self.options:
                choices = list(zip(self.options[name], self.atoms[name], strict=True))
            for value, atom in choices:
                if rule := slot.undecided_by(rules.value(slot, {}) if value is None else value):
                    barred[rule].append(atom)
        for rule, atoms in barred.items():
            self._legal.append(kept := no(self.program.any_of(atoms)))
            self._kept[kept] = rule

    def _within(self, name: str, low: int, high: int) -> Condition:
        chosen = zip(self.options[name], self.atoms[name], strict=True)
        return self.program.any_of(a for v, a in chosen if v is not None and low <= v <= high)

    def _loses(self, loss: Loss, units: int) -> Condition:
        return self.program.at_least(max(0, min(units, RANGE + 1)), loss.weighted)


@lru_cache(maxsize=64)
def _choice(sizes: tuple[int, ...], limits: Limits) -> Program:
    facts = (f"options({index},{size})." for index, size in enumerate(sizes))
    return ground_encoding("choice.lp", facts, limits)
