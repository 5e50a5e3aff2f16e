"""Merging issue by issue under hard rules, by learning nogoods from the offers that they refuse.

The merge goes ahead as if there were no rules. Where the gate refuses one of its offers, the few
values to blame are a *nogood*. Issues that share nogoods are then merged first, among themselves.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from operator import add
from typing import Any

from negolog.engines.caching import cached_property
from negolog.language.formulas import Formula, formulas_in, substitution
from negolog.offers.merging import Entry, offer_of, stages_of, undominated
from negolog.offers.options import Goal, Options
from negolog.offers.residual import Judge, Residual, open_offer
from negolog.policy.issues import Offer, Value

Nogood = Mapping[str, frozenset[Value]]
"""No legal offer has one of these values for each of these issues."""

MOST_ISSUES = 4
"""A rule that ties more issues than this, as a budget does, is left to a solver."""
MOST_ENTRIES = 20_000


class Nogoods:
    """The nogoods learnt so far from some judges' rules, over some options."""

    def __init__(self, options: Options, judges: Sequence[Judge]) -> None:
        self.options, self.offer, self.found = options, open_offer(options, judges), list[Nogood]()
        self.suffice = all(own.is_separable and own.is_settled for own in self.offer.residuals)
        """False once the rules are too complex for nogoods, and the caller should use a solver."""
        self._truths: dict[Formula, dict[Value, bool]] = {}

    def learn(self, offer: Offer) -> bool:
        """Whether an offer is illegal. If it is, nogoods that exclude it are recorded."""
        if any(all(offer.get(n) in values for n, values in own.items()) for own in self.found):
            return True
        if (residual := self.offer.objection(offer)) is None:
            return False
        values: dict[Formula, object] = {}
        for name in self.options:
            values |= self.offer.assignment(name, offer.get(name))
        truths = substitution(residual.nodes, values)
        findings = residual.run.findings
        guards = [True] if residual.broken is True else [finding.guard for finding in findings]
        broken = [guard for guard in guards if truths.get(guard, guard) is True]
        nogoods = [self._blame(guard, offer, residual, truths) for guard in broken]
        self.found += nogoods
        self.suffice &= bool(nogoods) and all(len(nogood) <= MOST_ISSUES for nogood in nogoods)
        return True

    @cached_property
    def are_dense(self) -> bool:
        """Whether the rules tie most values to others, as when a table lists the pairs that fit."""
        rules = max((len(own.run.findings) for own in self.offer.residuals), default=0)
        return rules > 2 * sum(map(len, self.options.values()))

    def stages(self, goals: Sequence[Goal]) -> list[list[Entry]]:
        """A stage for each set of issues that nogoods tie, and for each other issue."""
        alone = dict(zip(self.options, stages_of(self.options, goals), strict=True))
        ties: dict[str, set[str]] = defaultdict(set)
        for nogood in self.found:
            for name in nogood:
                ties[name].update(nogood)
        stages: list[list[Entry]] = []
        if {} in self.found:  # The empty nogood forbids every offer.
            stages.append([])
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

    def _blame(
        self, guard: Any, offer: Offer, residual: Residual, truths: Mapping[Any, Any]
    ) -> Nogood:
        """Values of a few issues that are enough for a guard to hold, as it does for an offer."""
        nogood: dict[str, frozenset[Value]] = {}
        waiting, seen = [] if guard is True else [guard], set[Formula]()
        while waiting:
            if (node := waiting.pop()) in seen:
                continue
            seen.add(node)
            issues, truth = residual.reads[node], truths[node]
            if len(issues) > 1 and node.kind in ("not", "and", "or"):
                alike = [part for part in node.parts if truths[part] is truth]
                is_decided_by_one = node.kind == ("or" if truth else "and")
                waiting += alike[:1] if is_decided_by_one else node.parts
                continue
            for name in issues:
                own = self._giving(node, name, truth) if len(issues) == 1 else {offer.get(name)}
                nogood[name] = nogood.get(name, frozenset(own)) & own
        return nogood

    def _giving(self, node: Formula, name: str, truth: bool) -> set[Value]:
        """The options of an issue for which a formula that reads no other has a truth value."""
        if node not in self._truths:
            within = formulas_in([node])
            self._truths[node] = {
                value: substitution(within, self.offer.assignment(name, value))[node]
                for value in self.options[name]
            }
        return {value for value, own in self._truths[node].items() if own is truth}
