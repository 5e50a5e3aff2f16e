"""The state of one evaluation: its facts, what it has found to be broken, and its budget."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import itemgetter
from time import thread_time
from types import MappingProxyType
from typing import Any, NamedTuple

from negolog.errors import LimitError
from negolog.language.formulas import Condition, Implication, any_of, both
from negolog.limits import Limits
from negolog.policy.program import Clause
from negolog.policy.values import (
    KNOWN_NUMBERS,
    MISSING,
    NeedsValues,
    Undefined,
    Value,
    equal,
    is_unknown,
)

Row = tuple[Value, ...]
Guarded = tuple[Row, Condition]
"""The arguments of a fact, and its *guard*: the condition under which it holds."""
Fact = tuple[str, Row, Condition]
"""A relation's name, with a row and a guard."""
Columns = tuple[int, ...]

_STEPS_BETWEEN_CHECKS = 20_000
_BYTES_OF_A_FACT = 400
_PLAIN = KNOWN_NUMBERS | {str}


class Relation(dict[Row, Condition]):
    """The facts of one predicate, each with its guard. It is indexed on first use."""

    indexes: Mapping[Columns, dict[Any, list[Guarded]]] = MappingProxyType({})
    _unknown: list[Guarded] | None = None

    def include(self, facts: Iterable[Guarded]) -> None:
        """Add some facts. One that is here already now holds under either guard."""
        for row, guard in facts:
            self[row] = guard if guard is True or row not in self else any_of([self[row], guard])
        if self.indexes or self._unknown is not None:
            vars(self).clear()

    def having(self, columns: Columns, key: Any) -> Sequence[Guarded]:
        """The facts with a key in some columns, where no value is unknown.

        The key is one value for one column, and otherwise a tuple.
        """
        if (index := self.indexes.get(columns)) is None:
            index, key_of = {}, itemgetter(*columns)
            for fact in self.items():
                index.setdefault(key_of(fact[0]), []).append(fact)
            self.indexes = {**self.indexes, columns: index}
        return index.get(key, ())

    def perhaps_having(self, columns: Columns, key: Any) -> Sequence[Guarded]:
        """The facts that may have a key, each guarded by the condition that it does."""
        key_of = itemgetter(*columns)
        if is_unknown(key):
            sure, unsure = (), list(self.items())
        else:
            sure = self.having(columns, key)  # type: ignore[assignment]
            if not (unsure := [f for f in self.unknown_facts() if is_unknown(key_of(f[0]))]):
                return sure
        guarded = ((row, both(guard, equal(key_of(row), key))) for row, guard in unsure)
        return [*sure, *(fact for fact in guarded if fact[1] is not False)]

    def unknown_facts(self) -> list[Guarded]:
        """The facts that have an unknown value."""
        if self._unknown is None:
            self._unknown = [fact for fact in self.items() if is_unknown(fact[0])]
        return self._unknown


NOTHING = Relation()


class Finding(NamedTuple):
    """Under `guard`, a constraint is broken or, with a `fault`, a clause cannot be evaluated."""

    clause: Clause
    guard: Condition
    fault: Undefined | None
    bindings: Callable[[], Mapping[str, Value]]
    """Gives the values that the clause's variables had."""

    @property
    def is_miss(self) -> bool:
        """Whether the fault is a lookup that finds nothing."""
        return self.fault is not None and self.fault.problem == MISSING


class Evaluation:
    """What follows from some facts so far. A `continued` one leaves its origin as it is."""

    __slots__ = (
        "_budget",
        "_owned",
        "findings",
        "has_unknown_numbers",
        "implications",
        "is_broken",
        "limits",
        "lists_totals",
        "relations",
        "steps",
    )

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.relations: dict[str, Relation] = {}
        self.findings: list[Finding] = []
        self.implications: list[Implication] = []
        """The ground rules for what is not stratified, which a solver has to settle."""
        self.is_broken = False
        """Whether some finding holds whatever the unknowns are."""
        self.has_unknown_numbers = False
        self.lists_totals = False
        """Whether a total that is not known is split into a case for each of its values."""
        self.steps = _STEPS_BETWEEN_CHECKS
        """What is left of the work that may be done before `check_budget` is due."""
        self._owned: set[str] = set()
        self._budget: float | None = None

    def continued(self) -> "Evaluation":
        """A copy to go on with, which shares each relation until it adds to it."""
        copy = Evaluation(self.limits)
        copy.relations.update(self.relations)
        copy.findings += self.findings
        copy.implications += self.implications
        copy.is_broken, copy.has_unknown_numbers = self.is_broken, self.has_unknown_numbers
        copy.lists_totals = self.lists_totals
        return copy

    def having(self, name: str, columns: Columns, key: Any) -> Sequence[Guarded]:
        """The facts of a relation that may have a key in some columns."""
        relation = self.relations.get(name, NOTHING)
        if self.has_unknown_numbers and (is_unknown(key) or relation.unknown_facts()):
            return relation.perhaps_having(columns, key)
        index = relation.indexes.get(columns)
        return relation.having(columns, key) if index is None else index.get(key, ())

    def equal_to(self, name: str, columns: Columns, key: Any) -> Sequence[Guarded]:
        """As `having`, for a key in all the columns, which needs no index."""
        relation = self.relations.get(name, NOTHING)
        if self.has_unknown_numbers and (is_unknown(key) or relation.unknown_facts()):
            return relation.perhaps_having(columns, key)
        row = key if len(columns) > 1 else (key,)
        return ((row, relation[row]),) if row in relation else ()

    def add(self, name: str, facts: Sequence[Guarded]) -> None:
        """Add facts to a relation."""
        if name not in self._owned:
            self._owned.add(name)
            if name not in self.relations and len(new := Relation(facts)) == len(facts):
                self.relations[name] = new
                return
            self.relations[name] = Relation(self.relations.get(name, NOTHING))
        self.relations[name].include(facts)

    def include(self, facts: Iterable[Fact]) -> None:
        """Add facts from outside the rules."""
        grouped: dict[str, list[Guarded]] = {}
        for name, row, guard in facts:
            if guard is not False:
                grouped.setdefault(name, []).append((row, guard))
            if guard is not True or not _PLAIN.issuperset(map(type, row)):
                self.has_unknown_numbers |= is_unknown(row)
        for name, own in grouped.items():
            self.add(name, own)

    def has_bad_value(self) -> bool:
        """Whether the offer is sure to have an unknown issue, or a value outside its domain."""
        sure = (finding for finding in self.findings if finding.guard is True)
        return any(f.clause.source.kind in ("unknown", "domain") and not f.is_miss for f in sure)

    def report(self, finding: Finding) -> None:
        """Record that a constraint is broken, or a clause cannot be evaluated."""
        self.findings.append(finding)
        self.is_broken = self.is_broken or finding.guard is True

    def broken(self, counts: Callable[[Finding], bool] = lambda _: True) -> Condition:
        """The condition that one of the findings that count holds."""
        return any_of(finding.guard for finding in self.findings if counts(finding))

    def check_budget(self, clause: Clause, pending: int = 0) -> None:
        """Raise `LimitError` if the time or the memory is spent. `pending` facts are on the way."""
        self.steps, limits = _STEPS_BETWEEN_CHECKS, self.limits
        if self._budget is None:
            self._budget = thread_time() + limits.grounding_seconds
        facts = pending + len(self.findings) + sum(len(self.relations[n]) for n in self._owned)
        if thread_time() > self._budget:
            name, amount = "grounding_seconds", f"{limits.grounding_seconds:g} seconds"
        elif facts * _BYTES_OF_A_FACT > limits.grounding_megabytes * 2**20:
            name, amount = "grounding_megabytes", f"{limits.grounding_megabytes:g} MB"
        else:
            return
        place = clause.source.statement
        raise LimitError(
            f"evaluating the rules took over {amount}, and had got to this one. Look for a rule "
            f"that never stops, or a join of large tables. {limits.way_out(name)}",
            *((place.path, place.line) if place else ()),
        )


def with_totals_listed(evaluate: Callable[[bool], Evaluation], path: str) -> Evaluation:
    """Evaluate, and if a total over choices has to be known, again with `lists_totals`.

    If an unknown number has to be known, `NeedsValues` reaches the caller, who may list its values.
    """
    for lists_totals in (False, True):
        try:
            return evaluate(lists_totals)
        except NeedsValues as need:
            if need.numbers:
                raise
    raise LimitError(
        "a total over choices is used in a range, a power, a choice or a recursion, and has too "
        "many values to try each. Only calculate with it and compare it.",
        path,
    )
