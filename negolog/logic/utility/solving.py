"""Search by clingo, for offers under hard rules or with nonlinear utilities.

Each agent's ground rules are copied in for one reading, and tied to the options. If an optimum
fails on another reading, a copy for that one is added and the search repeats.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from math import floor
from typing import NamedTuple

from negolog.engines.program import TRUE
from negolog.limits import Limits
from negolog.logic.utility.extension import Extension, Weighted
from negolog.logic.utility.issues import TOLERANCE, Value
from negolog.logic.utility.options import Goal, Options
from negolog.logic.utility.rulebook import World
from negolog.logic.utility.rules import HardRules, Reading
from negolog.spec import Statement

RANGE = 2**30
"""Gains become whole numbers that add up to at most this, since clingo's have 32 bits."""

_BRANCH_AND_BOUND = ("--opt-heuristic=sign",)
_CORE_GUIDED = ("--opt-strategy=usc,stratify", "--opt-usc-shrink=min")


class Loss(NamedTuple):
    """How far an offer falls short of a goal's `ideal`, as weights on literals."""

    ideal: float
    scale: float
    weighted: Weighted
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
        self.program = Extension()
        self._kept: list[tuple[int, Statement]] = []
        """For each constraint in each copy, the literal that says it is not broken."""
        self._legal: list[int] = []
        copies = [self.program.include(rules.book.ground(world)) for rules, world in judges]
        self.atoms = {name: self.program.one_of(len(values)) for name, values in options.items()}
        for (rules, world), moved in zip(judges, copies, strict=True):
            self._tie(rules, world, rules.heaviest, moved)
            self._keep_to_units(rules)

    def loss(self, goal: Goal, share: int = 1) -> Loss:
        """The shortfall on a goal, small enough for `share` such to be added up."""
        spread = sum(max(gains) - min(gains) for gains in goal.gains.values())
        spread += sum(abs(bonus.worth) for bonus in goal.bonuses)
        scale = RANGE / share / (spread or 1)
        ideal, weighted = 0.0, []
        for name, gains in goal.gains.items():
            ideal += (most := max(gains))
            losses = (floor((most - gain) * scale) for gain in gains)
            weighted += self.program.ladder(dict(zip(self.atoms[name], losses, strict=True)))
        for bonus in goal.bonuses:
            missed = self.program.any_of(-self._within(*span) for span in bonus.ranges)
            ideal += max(bonus.worth, 0)
            weighted.append(
                (missed if bonus.worth > 0 else -missed, floor(abs(bonus.worth) * scale))
            )
        return Loss(ideal, scale, weighted, len(goal.gains) + len(goal.bonuses) + 1)

    def reaches(self, loss: Loss, gain: float) -> int:
        """A literal that holds for each offer that gains this much, and none that is far short."""
        return -self.program.at_least(self._bound(loss.units(gain - TOLERANCE) + 1), loss.weighted)

    def exceeds(self, loss: Loss, gain: float) -> int:
        """A literal that holds for the offers that gain more than this, by more than rounding."""
        return -self.program.at_least(self._bound(loss.units(gain) - loss.rounding), loss.weighted)

    def exclude(self, offer: dict[str, Value]) -> None:
        """Rule out one offer."""
        chosen = (self.atoms[n][vs.index(offer.get(n))] for n, vs in self.options.items())
        self.program.forbid(*chosen)

    def optimum(self, costs: Sequence[Weighted], by_cores: bool = False) -> dict[str, Value] | None:
        """A legal offer of least cost, the first sum counting most.

        Search `by_cores` is far quicker for many bonuses, and far slower for tight rules.
        """
        watch = [atom for atoms in self.atoms.values() for atom in atoms]
        method = _CORE_GUIDED if by_cores else _BRANCH_AND_BOUND
        while True:
            solver = self.program.solver(self.limits, method, given=self._legal)
            if (model := solver.optimum(list(filter(None, costs)), (), watch)) is None:
                return None
            offer = {
                name: value
                for name, values in self.options.items()
                for value, atom in zip(values, self.atoms[name], strict=True)
                if atom in model and value is not None
            }
            for rules, world in self.judges:
                if (reading := rules.failing(offer, world)) is not None:
                    self._tie(rules, world, reading, self.program.include(rules.book.ground(world)))
                    break
            else:
                return offer

    def culprits(self) -> list[Statement]:
        """After a search that found nothing, constraints that are enough to explain it."""
        rules = dict(self._kept)
        core = self.program.solver(self.limits).minimal_core([], list(rules)) or []
        return list(dict.fromkeys(rules[literal] for literal in core))

    def _tie(
        self, rules: HardRules, world: World, reading: Reading, moved: Callable[[int], int]
    ) -> None:
        """Make a copy of the rules judge the chosen options, on one reading."""
        ground = rules.book.ground(world)
        self._legal.append(-moved(ground.broken))
        self._kept += [(-moved(atom), rule) for atom, rule in rules.constraints(ground)]
        for index, slot in enumerate(rules.book.slots):
            name = slot.issue.name
            if slot.partner is not None or name not in self.options:
                self.program.forbid(-moved(ground.takes(index, rules.number(index, {}, reading))))
                continue
            for value, atom in zip(self.options[name], self.atoms[name], strict=True):
                number = rules.number(index, {} if value is None else {name: value}, reading)
                self.program.forbid(atom, -moved(ground.takes(index, number)))

    def _keep_to_units(self, rules: HardRules) -> None:
        """Rule out the options that the rules cannot judge."""
        barred: dict[Statement, list[int]] = defaultdict(list)
        for slot in (slot for slot in rules.book.slots if slot.hazards):
            name, choices = slot.issue.name, [(None, TRUE)]
            if slot.partner is None and name in self.options:
                choices = list(zip(self.options[name], self.atoms[name], strict=True))
            for value, atom in choices:
                if rule := slot.undecided_by(rules.value(slot, {}) if value is None else value):
                    barred[rule].append(atom)
        for rule, atoms in barred.items():
            self._legal.append(kept := -self.program.any_of(atoms))
            self._kept.append((kept, rule))

    def _within(self, name: str, low: int, high: int) -> int:
        chosen = zip(self.options[name], self.atoms[name], strict=True)
        return self.program.any_of(a for v, a in chosen if v is not None and low <= v <= high)

    @staticmethod
    def _bound(units: int) -> int:
        return max(0, min(units, RANGE + 1))
