"""The evaluation of one clause, compiled once into a chain of functions.

Each function takes a *frame*, with the values of the variables so far, and a guard. It calls the
next one for each way in which its step holds. On known values every guard is `True`, and on
unknown ones it is a formula. Nothing else tells the two apart.

A step that cannot be evaluated is a third outcome, as in Kleene's logic. The steps that do not
depend on it still run, and if they all hold, the clause cannot be evaluated.
"""

from collections.abc import Callable, Sequence, Set
from functools import partial
from typing import Any, NamedTuple

from negolog.language import Function, Term
from negolog.language.formulas import (
    Condition,
    Formula,
    all_of,
    any_of,
    both,
    implies,
    negated,
    truncated,
)
from negolog.policy import totals
from negolog.policy.evaluation import NOTHING, Evaluation, Finding, Guarded
from negolog.policy.expressions import Frame, Slots, divisors
from negolog.policy.program import (
    Absent,
    Assign,
    Between,
    Clause,
    ForAll,
    Item,
    Match,
    Step,
    Test,
    Total,
    bound_by,
    outer_terms,
    relation_of,
    variables_of,
)
from negolog.policy.values import (
    DROPS_ALL,
    MERGED,
    MISSING,
    NUMBERS,
    SHARE,
    NeedsValues,
    Undefined,
    compare,
    drops_all,
    equal,
    is_unknown,
    whole_ends,
)

Next = Callable[[Frame, Condition], None]
Fail = Callable[[Frame, Condition, Undefined], None]

RUN, FAULT, INSTANCES = range(3)
"""The first slots of a frame: the evaluation, the latest fault, and what the clause concludes."""


class Collector(NamedTuple):
    """The steps of an aggregate's element, and the slots in which they leave what they find."""

    run: Next
    found: int
    faults: int


class CompiledClause:
    """A clause, as a function from an evaluation to the instances of the clause that may hold."""

    def __init__(self, clause: Clause) -> None:
        self.clause, self.slots = clause, Slots(clause, reserved=INSTANCES + 1)
        self.relation = relation_of(clause.heads[0].atom) if clause.is_definite else None
        self._first = self._chain(clause.body, frozenset(), self._conclusion, self._report_fault)

    def __call__(self, run: Evaluation) -> list[Any]:
        """The instances, each as a pair of its conclusion and its guard.

        The conclusion of a definite clause is a row. That of any other is a list of triples: a
        relation, a row and the head's own condition. What is broken is reported to `run`.
        """
        instances: list[Any] = []
        frame = [run, None, instances, *self.slots.blanks]
        self._first(frame, True)
        if self.clause.row:
            for guard in totals.merges(instances):
                self._report_fault(frame, guard, Undefined(MERGED, self.clause.heads[0].atom))
            return [(row, guard) for row, _, guard in instances]
        return instances

    # Chains.

    def _chain(
        self, steps: Sequence[Step], bound: Set[str], end: Callable[[Set[str]], Next], fail: Fail
    ) -> Next:
        """The function for some steps. `end` makes the one that follows them."""
        known = [frozenset(bound)]
        for step in steps:
            known.append(known[-1] | bound_by(step))
        then = end(known[-1])
        for at, step in reversed(list(enumerate(steps))):
            otherwise = self._despite(step, steps[at + 1 :], known[at], fail)
            then = self._step(step, known[at], then, otherwise)
            then = self._dividing(outer_terms(step), then, otherwise)
        return then

    def _despite(self, step: Step, rest: Sequence[Step], bound: Set[str], fail: Fail) -> Fail:
        """What follows if a step cannot be evaluated: those of the rest that do without it."""

        then: Next | None = None  # There may be exponentially many, so each is made when needed.

        def chain() -> Next:
            lacking, kept = bound_by(step) - bound, []
            known = set(bound)
            for other in rest:
                if lacking.isdisjoint(variables_of(other)):
                    kept.append(other)
                    known |= bound_by(other)
                else:
                    lacking |= bound_by(other) - known

            def end(frame: Frame, guard: Condition) -> None:
                fail(frame, guard, frame[FAULT])

            return self._chain(kept, bound, lambda _: end, fail)

        def otherwise(frame: Frame, guard: Condition, fault: Undefined) -> None:
            nonlocal then
            if guard is not False:
                then = then or chain()
                frame += self.slots.blanks[len(frame) - INSTANCES - 1 :]  # The chain's own slots.
                frame[FAULT] = fault
                then(frame, guard)

        return otherwise

    def _dividing(self, terms: Sequence[Term], then: Next, fail: Fail) -> Next:
        """Set apart the cases in which some terms divide by zero, before `then` works them out."""
        for division in reversed(divisors(terms)):
            then = self._nonzero(division, then, fail)
        return then

    def _nonzero(self, division: Any, then: Next, fail: Fail) -> Next:
        dividend, divisor = map(self.slots.expression, division.arguments)
        is_share = division.operator == SHARE  # Its divisor is a constant, and is not 0.
        problem = DROPS_ALL if is_share else "divides by zero"

        def nonzero(frame: Frame, guard: Condition) -> None:
            try:
                by = divisor(frame)
                is_zero = drops_all(dividend(frame), by) if is_share else equal(by, 0)
            except Undefined as fault:
                return fail(frame, guard, fault)
            if is_zero is not False:
                fail(frame, both(guard, is_zero), Undefined(problem, division))
            if is_zero is not True:
                then(frame, both(guard, negated(is_zero)))

        return nonzero

    def _step(self, step: Step, bound: Set[str], then: Next, fail: Fail) -> Next:
        match step:
            case Match():
                return self._match(step, bound, then, fail)
            case Between():
                return self._between(step, bound, then, fail)
            case Total():
                return self._total(step, bound, then, fail)
            case ForAll():
                return self._for_all(step, bound, then, fail)
            case Test():
                return _provided(self.slots.test(step), then, fail)
            case Assign(pattern, value):
                matches, given = self.slots.pattern(pattern, bound), self.slots.expression(value)
                return _provided(lambda frame: matches(frame, given(frame)), then, fail)
        return _provided(self._absence(step, bound), then, fail)

    # Atoms.

    def _match(self, step: Match, bound: Set[str], then: Next, fail: Fail) -> Next:
        candidates = self._candidates(step.atom, bound)
        copied, fits = self.slots.row_pattern(step.atom, bound, step.span)
        is_lookup, clause = step.is_lookup, self.clause

        def match(frame: Frame, guard: Condition) -> None:
            try:
                facts = candidates(frame)
            except Undefined as fault:
                return fail(frame, guard, fault)
            if len(facts) > 1:
                _spend(frame, len(facts), clause)
            found = []
            for row, held in facts:
                for slot, column in copied:
                    frame[slot] = row[column]
                if fits is not None:
                    try:
                        held = both(held, fits(frame, row))
                    except Undefined as fault:
                        fail(frame, both(guard, held), fault)
                        continue
                    if held is False:
                        continue
                found.append(held)
                then(frame, guard if held is True else both(guard, held))
            if is_lookup and True not in found:
                fail(frame, both(guard, negated(any_of(found))), Undefined(MISSING, (step, bound)))

        return match

    def _candidates(self, atom: Function, bound: Set[str]) -> Callable[[Frame], Any]:
        """The facts that agree with the arguments of an atom that have values."""
        name = relation_of(atom)
        columns, key_of = self.slots.key(atom, bound)
        is_whole_row = len(columns) == len(atom.arguments)

        def everything(frame: Frame) -> Any:
            return frame[RUN].relations.get(name, NOTHING).items()

        def keyed(frame: Frame) -> Any:
            run, key = frame[RUN], key_of(frame)
            relation = run.relations.get(name, NOTHING)
            if run.has_unknown_numbers and (is_unknown(key) or relation.unknown_facts()):
                return relation.perhaps_having(columns, key)
            if not is_whole_row:
                return relation.having(columns, key)
            row = key if len(columns) > 1 else (key,)
            return ((row, relation[row]),) if row in relation else ()

        return keyed if columns else everything

    def _absence(self, step: Absent, bound: Set[str]) -> Callable[[Frame], Condition]:
        candidates = self._candidates(step.atom, bound)
        _, fits = self.slots.row_pattern(step.atom, bound)

        def absence(frame: Frame) -> Condition:
            if not (facts := candidates(frame)):
                return not step.twice
            present = any_of(both(held, fits(frame, row)) if fits else held for row, held in facts)
            return negated(negated(present)) if step.twice else negated(present)

        return absence

    def _between(self, step: Between, bound: Set[str], then: Next, fail: Fail) -> Next:
        slot, ends = self.slots.of(step.variable), self.slots.row((step.low, step.high))

        def is_within(frame: Frame) -> Condition:
            (low, high), value = whole_ends(*ends(frame)), frame[slot]
            if type(value) not in NUMBERS:
                return False
            is_whole = equal(truncated(value), value)
            return all_of([is_whole, compare("<=", low, value), compare("<=", value, high)])

        def each(frame: Frame, guard: Condition) -> None:
            try:
                low, high = whole_ends(*ends(frame))
            except Undefined as fault:
                return fail(frame, guard, Undefined(fault.problem, fault.subject or step))
            if is_unknown((low, high)):
                raise NeedsValues(low, high)
            for value in range(int(low), int(high) + 1):
                _spend(frame, 1, self.clause)
                frame[slot] = value
                then(frame, guard)

        return _provided(is_within, then, fail) if step.variable.name in bound else each

    # Aggregates and conditional literals.

    def _collector(
        self, steps: Sequence[Step], bound: Set[str], keep: Callable[[Set[str], Any, Fail], Next]
    ) -> Collector:
        """Steps whose results are gathered. `keep` makes the function that adds each result."""
        found, faults = self.slots.extra(), self.slots.extra()

        def fail(frame: Frame, guard: Condition, fault: Undefined) -> None:
            frame[faults].append((guard, fault, frame.copy()))

        run = self._chain(steps, bound, lambda known: keep(known, found, fail), fail)
        return Collector(run, found, faults)

    def _tuples(self, item: Item, bound: Set[str], is_summed: bool = False) -> Collector:
        terms, cells = self.slots.row(item.terms), self.slots.row(item.row)

        def keep(_: Set[str], found: int, fail: Fail) -> Next:
            def add(frame: Frame, guard: Condition) -> None:
                try:
                    row = terms(frame)
                except Undefined as fault:
                    return fail(frame, guard, fault)
                if is_summed and not totals.is_weight(row):
                    return fail(frame, guard, Undefined("has a weight that is not a number", item))
                frame[found].append((row, cells(frame), guard) if item.row else (row, guard))

            return self._dividing(item.terms, add, fail)

        return self._collector(item.steps, bound, keep)

    def _total(self, step: Total, bound: Set[str], then: Next, fail: Fail) -> Next:
        function, slot = step.function, self.slots.of(step.variable)
        parts = [(i, self._tuples(i, bound, function.startswith("#sum"))) for i in step.items]

        def total(frame: Frame, guard: Condition) -> None:
            run, tuples, faults = frame[RUN], list[Guarded](), list[Any]()
            for item, collector in parts:
                found = _gathered(collector, frame, faults)
                if item.row:
                    merged = totals.merges(found)
                    faults += [(held, Undefined(MERGED, item), frame) for held in merged]
                    found = [(row, held) for row, _, held in found]
                tuples += found
            if faults and (guard := _without(faults, guard, fail)) is False:
                return None
            if function in ("#min", "#max"):
                try:
                    cases = totals.extreme(function, tuples)
                except Undefined as fault:
                    return fail(frame, guard, Undefined(fault.problem, step))
            else:
                value = totals.total(function, tuples, not run.has_unknown_numbers)
                cases = totals.listed(value) if run.lists_totals else [(value, True)]
            for frame[slot], held in cases:
                run.has_unknown_numbers |= type(frame[slot]) is Formula
                if (held := both(guard, held)) is not False:
                    then(frame, held)

        return total

    def _for_all(self, step: ForAll, bound: Set[str], then: Next, fail: Fail) -> Next:
        def keep(known: Set[str], found: int, inner_fail: Fail) -> Next:
            consequences = self._tuples(Item((), step.consequences), known)

            def add(frame: Frame, guard: Condition) -> None:
                faults: list[Any] = []
                follows = any_of(held for _, held in _gathered(consequences, frame, faults))
                frame[found].append(implies(_without(faults, guard, inner_fail), follows))

            return add

        collector = self._collector(step.conditions, bound, keep)

        def for_all(frame: Frame, guard: Condition) -> None:
            faults: list[Any] = []
            holds = all_of(_gathered(collector, frame, faults))
            if (guard := both(_without(faults, guard, fail), holds)) is not False:
                then(frame, guard)

        return for_all

    # Conclusions.

    def _conclusion(self, bound: Set[str]) -> Next:
        clause = self.clause
        if not clause.heads:
            return partial(self._report_fault, fault=None)
        if clause.is_definite:
            item = Item(clause.heads[0].atom.arguments, (), clause.row)
            terms, cells = self.slots.row(item.terms), self.slots.row(item.row)

            def conclude(frame: Frame, guard: Condition) -> None:
                try:
                    row = terms(frame)
                except Undefined as fault:
                    return self._report_fault(frame, guard, fault)
                frame[INSTANCES].append((row, cells(frame), guard) if item.row else (row, guard))

            return self._dividing(item.terms, conclude, self._report_fault)
        members = [
            (relation_of(atom), self._tuples(Item(atom.arguments, conditions), bound))
            for atom, conditions in clause.heads
        ]

        def conclude_any(frame: Frame, guard: Condition) -> None:
            faults: list[Any] = []
            heads = [(name, *one) for name, own in members for one in _gathered(own, frame, faults)]
            if (guard := _without(faults, guard, self._report_fault)) is not False:
                frame[INSTANCES].append((heads, guard))

        return conclude_any

    def _report_fault(self, frame: Frame, guard: Condition, fault: Undefined | None) -> None:
        if guard is not False:
            kept = frame.copy()
            kept[RUN] = kept[INSTANCES] = None  # They would make a circle of references.
            frame[RUN].report(Finding(self.clause, guard, fault, partial(self.slots.named, kept)))


def _provided(holds: Callable[[Frame], Condition], then: Next, fail: Fail) -> Next:
    """A step that has one outcome."""

    def provided(frame: Frame, guard: Condition) -> None:
        try:
            held = holds(frame)
        except Undefined as fault:
            return fail(frame, guard, fault)
        if held is not False:
            then(frame, guard if held is True else both(guard, held))

    return provided


def _gathered(collector: Collector, frame: Frame, faults: list[Any]) -> list[Any]:
    """Run a collector, and add what it cannot evaluate to `faults`."""
    found: list[Any] = []
    frame[collector.found], frame[collector.faults] = found, faults
    collector.run(frame, True)
    return found


def _without(faults: list[Any], guard: Condition, fail: Fail) -> Condition:
    """Report the faults within a step, and give the guard under which there is none."""
    for held, fault, frame in faults:
        fail(frame, both(guard, held), fault)
        if held is True:
            break
    return both(guard, negated(any_of(held for held, _, _ in faults)))


def _spend(frame: Frame, steps: int, clause: Clause) -> None:
    run = frame[RUN]
    run.steps -= steps
    if run.steps < 0:
        run.check_budget(clause, len(frame[INSTANCES]))
