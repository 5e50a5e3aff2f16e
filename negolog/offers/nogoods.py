"""Merging issue by issue under hard rules, by learning nogoods from the offers that they refuse.

The merge goes ahead as if there were no rules. Where the gate refuses one of its offers, the few
values to blame are a *nogood*. Issues that share nogoods are then merged first, among themselves.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from operator import add

from negolog.engines.caching import cached_property
from negolog.engines.clingo.named import no
from negolog.offers.ground import BROKEN
from negolog.offers.merging import Entry, offer_of, stages_of, undominated
from negolog.offers.options import Goal, Options
from negolog.offers.problem import Judge
from negolog.policy.issues import Offer, Value

Nogood = Mapping[str, frozenset[Value]]
"""No legal offer has one of these values for each of these issues."""

MOST_ISSUES = 4
"""A rule that ties more issues than this, as a budget does, is left to a solver."""
MOST_ENTRIES = 20_000


class Nogoods:
    """The nogoods learnt so far from some judges' rules, over some options."""

    def __init__(self, options: Options, judges: Sequence[Judge]) -> None:
        self.options, self.judges, self.found = options, judges, list[Nogood]()
        self.suffice = all(
            judge.rules.book.is_open(judge.world) and judge.cuts(options) is not None
            for judge in judges
        )
        """False once the rules are too complex for nogoods, and the caller should use a solver."""
        self._needs: dict[tuple[int, int], dict[Value, set[str]]] = {}

    def learn(self, offer: Offer) -> bool:
        """Whether an offer is illegal. If it is, nogoods that exclude it are recorded."""
        if any(all(offer.get(n) in values for n, values in own.items()) for own in self.found):
            return True
        for number, judge in enumerate(self.judges):
            if (reading := judge.rules.failing(offer, judge.world)) is not None:
                self._blame(number, offer, judge.settled(self.options, reading))
                return True
        return False

    @cached_property
    def are_dense(self) -> bool:
        """Whether the rules tie most values to others, as when a table lists the pairs that fit."""
        programs = (judge.rules.book.ground(judge.world).program for judge in self.judges)
        rules = max((sum(len(r.body) > 1 for r in own.rules) for own in programs), default=0)
        return rules > 2 * sum(map(len, self.options.values()))

    def stages(self, goals: Sequence[Goal]) -> list[list[Entry]]:
        """A stage for each set of issues that nogoods tie, and for each other issue."""
        alone = dict(zip(self.options, stages_of(self.options, goals), strict=True))
        ties: dict[str, set[str]] = defaultdict(set)
        for nogood in self.found:
            for name in nogood:
                ties[name].update(nogood)
        stages: list[list[Entry]] = [[]] * ({} in self.found)
        while alone:
            order = [next(iter(alone))]
            # Neighbours follow each other, so that few nogoods are open at once.
            for name in order:
                order += sorted(ties[name].difference(order))
            stages.append(self._merged({name: alone.pop(name) for name in order}, len(goals)))
        return stages

    def _merged(self, stages: Mapping[str, list[Entry]], size: int) -> list[Entry]:
        """Merge linked issues. Partial offers compete only if the same nogoods may still apply."""
        nogoods = [own for own in self.found if not own.keys().isdisjoint(stages)]
        if not nogoods:
            return next(iter(stages.values()))
        fronts: dict[frozenset[int], list[Entry]] = {
            frozenset(range(len(nogoods))): [((0.0,) * size, None)]
        }
        done: set[str] = set()
        for name, stage in stages.items():
            done.add(name)
            complete = {n for n, own in enumerate(nogoods) if done >= own.keys()}
            following: dict[frozenset[int], list[Entry]] = defaultdict(list)
            for more, choice in stage:
                escaped = {
                    n
                    for n, own in enumerate(nogoods)
                    if name in own and choice[name] not in own[name]
                }
                for alive, front in fronts.items():
                    if complete.isdisjoint(left := alive - escaped):
                        following[left] += (
                            (tuple(map(add, g, more)), (chain, choice)) for g, chain in front
                        )
            fronts = {alive: undominated(front) for alive, front in following.items()}
            if sum(map(len, fronts.values())) > MOST_ENTRIES:
                self.suffice = False
                return []
        return [(gains, offer_of(chain)) for front in fronts.values() for gains, chain in front]

    def _blame(self, number: int, offer: Offer, settled: Iterable[str]) -> None:
        judge = self.judges[number]
        free, solver = judge.free(self.options), judge.rules.book.ground(judge.world).solver
        for index, name in free.items():
            if (number, index) not in self._needs:
                needs = judge.conditions(self.options, index)
                self._needs[number, index] = dict(zip(self.options[name], needs, strict=True))
        slot_of = {
            c: n
            for n, name in free.items()
            for c in sorted(self._needs[number, n][offer.get(name)])
        }
        fixed = [no(BROKEN), *settled]
        with solver.lock:
            while (core := solver.minimal_core(fixed, list(slot_of))) is not None:
                nogood = {}
                for index in {slot_of[condition] for condition in core}:
                    blamed = {condition for condition in core if slot_of[condition] == index}
                    needs_of = self._needs[number, index].items()
                    nogood[free[index]] = frozenset(v for v, own in needs_of if blamed <= own)
                self.found.append(nogood)
                self.suffice &= len(nogood) <= MOST_ISSUES
                if not (core and self.suffice):
                    return
                slot_of = {
                    condition: n for condition, n in slot_of.items() if condition not in core
                }
