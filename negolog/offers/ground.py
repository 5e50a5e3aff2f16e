"""Grounded hard rules, and solving them for one offer."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from negolog.engines.clingo.named import NamedSolver, no
from negolog.engines.clingo.program import Condition, Program
from negolog.engines.clock import processor_time
from negolog.errors import LimitError
from negolog.limits import Limits
from negolog.offers.formulas import (
    Between,
    Formula,
    Values,
    formula,
    slots_in,
    total,
    value_of,
    within,
)
from negolog.spec.undefined import UNDEFINED, Hazard
from negolog.terms import parse_literal, spell

BROKEN = "__broken"
Conditions = tuple[Condition, ...]
Groups = list[list[tuple[Condition, Condition]]]
"""Groups of slots. Each slot is given as the atom for its value and the atom for its absence."""


def takes(slot: int, number: int | None) -> str:
    """The atom that says a slot has the value with this index or, for None, is absent."""
    return f"__takes({slot},{'absent' if number is None else number})"


class Ground:
    """The rules with `asp/offers.lp`, given some facts. Hold `solver.lock` for a question."""

    def __init__(self, program: Program, found: list[Hazard], limits: Limits) -> None:
        self.program, self.solver, self.hazards = program, NamedSolver(program, limits), found
        self.undefined = [name for name in program.atoms if found and name.startswith(UNDEFINED)]
        self.tests: dict[str, Formula] = {}
        """The comparisons that depend only on the offer's numbers, by their atoms."""
        self.lazy: dict[str, Formula] = {}
        """The comparisons with an aggregate, whose value depends on which elements hold."""
        self.elements: dict[str, dict[str, Formula]] = defaultdict(dict)
        """For each instance of an aggregate, the tuple of each element."""
        for name in program.atoms:
            if name.startswith("__test(__"):
                test = formula(parse_literal(name).arguments[0])
                is_lazy = any(part[0][0] == "#" for part in within(test))
                (self.lazy if is_lazy else self.tests)[name] = test
            elif name.startswith("__element("):
                instance, members = parse_literal(name).arguments
                self.elements[spell(instance)][name] = formula(members)
        self.reads = {name: slots_in(test) for name, test in self.tests.items()}
        self._members = [name for own in self.elements.values() for name in own]
        self._guess: Conditions = tuple(map(no, self.lazy))
        self._only_model = lru_cache(maxsize=1024)(self._solved)
        self._settled_elements = lru_cache(maxsize=64)(self._consequences)
        self._linked: tuple[Groups, Condition] | None = None

    def outcomes(self, values: Values) -> list[Condition]:
        """The solver assumptions that give each of `tests` its truth value for these numbers."""
        return [name if value_of(test, values) else no(name) for name, test in self.tests.items()]

    def is_unbroken(self, fixed: Sequence[Condition], values: Values) -> bool:
        """Whether an offer breaks no constraint, for rules with exactly one model per offer.

        Each round settles the aggregates of one more layer of rules, and soon nothing changes.
        """
        given = (*fixed, *self.outcomes(values))
        for _ in range(len(self.lazy) + 2):
            if (true := self._only_model(given + self._guess)) is None:
                return False
            guess = self._decided(self.lazy, values, true, true) if self.lazy else ()
            if guess == self._guess:
                return BROKEN not in true
            self._guess = guess
        return self.model([no(BROKEN), *fixed], values) is not None

    def model(
        self, fixed: Sequence[Condition], values: Values, watch: Iterable[Condition] = ()
    ) -> set[Condition] | None:
        """A model in which every comparison's atom agrees with the numbers, or None.

        What is known of the elements bounds each aggregate. Where the bounds settle no comparison,
        an element is tried both ways.
        """
        limits, members = self.solver.numbered.limits, self._members
        deadline = processor_time() + limits.solving_seconds
        branches = [((*fixed, *self.outcomes(values)), self.lazy)]
        while branches:
            given, waiting = branches.pop()
            if not waiting:
                if (found := self.solver.model(given, watch)) is not None:
                    return found
            elif processor_time() > deadline:
                problem = "the sums in these rules took too long to settle. "
                raise LimitError(problem + limits.way_out("solving_seconds"))
            elif (known := self._settled_elements(given)) is not None:
                possible = {name for name in members if no(name) not in known}
                if decided := self._decided(waiting, values, known, possible):
                    left = {n: t for n, t in waiting.items() if not {n, no(n)} & {*decided}}
                    branches.append(((*given, *decided), left))
                else:
                    element = next(name for name in members if name in possible - known)
                    branches += [((*given, side), waiting) for side in (no(element), element)]
        return None

    def all_or_none(self, groups: Groups) -> Condition:
        """A switch under which, in each group, all the slots have their values or all are absent.

        It is kept until the groups change, since every new switch slows the solver a little.
        """
        if self._linked is None or self._linked[0] != groups:
            stale, self._linked = self._linked, None
            if stale:
                self.solver.release(stale[1])
            switch = self.solver.switch()
            for group in groups:
                lapses = group[0][1]
                for present, absent in group:
                    self.solver.forbid([switch, lapses, no(absent)])
                    self.solver.forbid([switch, no(lapses), no(present)])
            self._linked = groups, switch
        return self._linked[1]

    def _consequences(self, given: Conditions) -> set[Condition] | None:
        return self.solver.consequences(given, [*self._members, *map(no, self._members)])

    def _solved(self, given: Conditions) -> set[Condition] | None:
        return self.solver.model(given, [BROKEN, *self._members])

    def _decided(
        self, tests: dict[str, Formula], values: Values, sure: set[str], possible: set[str]
    ) -> Conditions:
        found: dict[str, object] = {}

        def totals(function: str, instance: str) -> object:
            if instance not in found:
                own = self.elements.get(instance, {})
                tuples = {
                    n: value_of(one, values, totals) for n, one in own.items() if n in possible
                }
                found[instance] = total(
                    function, (tuples[n] for n in tuples if n in sure), tuples.values()
                )
            return found[instance]

        results = ((name, value_of(test, values, totals)) for name, test in tests.items())
        return tuple(n if holds else no(n) for n, holds in results if type(holds) is not Between)
