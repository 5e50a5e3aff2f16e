"""The best solution of an And-Or structure, by dynamic programming over its nodes.

A proposal has one value for each issue, so two parts of a plan that share an issue must agree on
it. Each node therefore keeps its best solution for each way of settling the issues that it shares.
The cost grows with those, and not with the number of solutions.
"""

from collections.abc import Container, Mapping, Sequence
from functools import reduce
from operator import and_, or_
from typing import Any

from negolog.engines.clock import processor_time
from negolog.errors import LimitError
from negolog.limits import Limits
from negolog.plans.structure import Node

Fact = tuple[str, Any]
Facts = frozenset[Fact]

MOST_COMBINATIONS = 200_000
_TIE = 1e-11

_Table = dict[tuple[Facts, bool], tuple[float, Facts]]
"""From the shared facts, and whether any fact is marked, to the best gain and its facts."""


class Search:
    """Finds solutions among `nodes`, where `facts` has each node's fact, if it has one."""

    def __init__(self, nodes: Sequence[Node], facts: Sequence[Fact | None], limits: Limits) -> None:
        self.nodes, self.facts, self.limits = nodes, facts, limits
        # A set of issues is a number with a bit for each.
        self.bits: dict[str, int] = {}
        self.inside: list[int] = []
        for node, fact in zip(nodes, facts, strict=True):
            issues = self.bits.setdefault(fact[0], 1 << len(self.bits)) if fact else 0
            for child in node.children:
                issues |= self.inside[child]
            self.inside.append(issues)
        self.shared = [0] * len(nodes)
        for index in reversed(range(len(nodes))):
            once = twice = 0
            for child in nodes[index].children if nodes[index].kind == "and" else ():
                once, twice = once | self.inside[child], twice | (once & self.inside[child])
            for child in nodes[index].children:
                self.shared[child] |= self.shared[index] | twice

    def unavoidable(self) -> set[str]:
        """The issues that every choice at the Or nodes leads to."""
        always: list[int] = []
        for node, inside in zip(self.nodes, self.inside, strict=True):
            below = [always[child] for child in node.children]
            always.append(reduce(and_ if node.kind == "or" else or_, below) if below else inside)
        return {name for name, bit in self.bits.items() if bit & always[-1]}

    def best(
        self, gains: Mapping[Fact, float], marked: Container[Fact] | None = None
    ) -> Facts | None:
        """The facts of the solution that gains most, using only those in `gains`; or None.

        Ties go to the preferred plan. If `marked` is given, the solution must have one of its
        facts.
        """
        deadline = processor_time() + self.limits.solving_seconds
        tables: list[_Table] = []
        for node, fact, shared in zip(self.nodes, self.facts, self.shared, strict=True):
            table: _Table = {}
            if fact is not None:
                if fact in gains:
                    own, flag = frozenset([fact]), marked is not None and fact in marked
                    self._keep(table, shared, own, flag, gains[fact], own)
            elif node.kind == "or":
                for child in node.children:
                    for (common, flag), (gain, facts) in tables[child].items():
                        self._keep(table, shared, common, flag, gain, facts)
            else:
                table[frozenset(), False] = 0.0, frozenset()
                wanted = [shared]
                for child in reversed(node.children[1:]):
                    wanted.append(wanted[-1] | self.inside[child])
                for child in node.children:
                    table = self._joined(table, tables[child], wanted.pop(), gains, deadline)
            tables.append(table)
        found = tables[-1].get((frozenset(), marked is not None))
        return found and found[1]

    def _joined(
        self, left: _Table, right: _Table, shared: int, gains: Mapping[Fact, float], deadline: float
    ) -> _Table:
        table: _Table = {}
        for (common, flag), (gain, facts) in left.items():
            for (more_common, more_flag), (more_gain, more_facts) in right.items():
                both = common | more_common
                if len(dict(both)) == len(both):
                    total = gain + more_gain - sum(gains[fact] for fact in common & more_common)
                    self._keep(table, shared, both, flag or more_flag, total, facts | more_facts)
            if len(table) > MOST_COMBINATIONS:
                raise LimitError(
                    f"parts of one plan set the same issues in over {MOST_COMBINATIONS:,} ways. "
                    "Set each issue in one part of a plan."
                )
            if processor_time() > deadline:
                raise LimitError(
                    f"no proposal was found in {self.limits.solving_seconds:g} seconds. "
                    + self.limits.way_out("solving_seconds")
                )
        return table

    def _keep(
        self, table: _Table, shared: int, common: Facts, flag: bool, gain: float, facts: Facts
    ) -> None:
        key = frozenset([fact for fact in common if self.bits[fact[0]] & shared]), flag
        if key not in table or gain > table[key][0] + _TIE:
            table[key] = gain, facts
