"""The evaluation of one clause, compiled once into a function with a loop for each condition.

The function takes a *frame*, with the values of the variables so far, and a guard. For each way in
which a step holds, it goes on to the next. On known values every guard is `True`, and on unknown
ones it is a formula. Nothing else tells the two apart.

A step that cannot be evaluated is a third outcome, as in Kleene's logic. The steps that do not
depend on it still run, and if they all hold, the clause cannot be evaluated.
"""

from collections.abc import Callable, Iterator, Sequence, Set
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple

from negolog.language import Function, Term, Variable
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
from negolog.policy.code import MOST_LOOPS, Code
from negolog.policy.evaluation import NOTHING, Evaluation, Finding, Row
from negolog.policy.expressions import Frame, Slots, divisors
from negolog.policy.program import (
    Absent,
    Assign,
    Between,
    Clause,
    ForAll,
    Head,
    Item,
    Match,
    Source,
    Step,
    Test,
    Total,
    bound_by,
    outer_terms,
    relation_of,
    traced,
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
End = Callable[[Code, Set[str], Fail], None]
"""Writes what is done once all the steps hold, given the variables that have values."""
Ways = Callable[[Frame, Condition], Iterator[Condition]]
"""Gives the guard of each way in which a step holds, and leaves its values in the frame."""

RUN, CLAUSE, FAULT, INSTANCES = range(4)
"""The first slots of a frame: the evaluation, the clause, its latest fault and its conclusions."""


class Collector(NamedTuple):
    """The steps of an aggregate's element, and the slots in which they leave what they find."""

    run: Next
    found: int
    faults: int


class CompiledClause:
    """A clause, compiled on first use to find those of its instances that may hold."""

    def __init__(self, clause: Clause) -> None:
        self.clause = clause
        self.relation = relation_of(clause.heads[0].atom) if clause.is_definite else None

    @cached_property
    def _compiled(self) -> "_Compiler":
        if self.clause.source.kind in ("rule", "property"):
            return _Compiler(self.clause)
        return _declaration(self.clause.heads, self.clause.body)

    def instances(self, run: Evaluation) -> list[Any]:
        """The instances, each as a pair of its conclusion and its guard.

        The conclusion of a definite clause is a row. That of any other is a list of triples: a
        relation, a row and the head's own condition. What is broken is reported to `run`.
        """
        instances: list[Any] = []
        compiled, clause = self._compiled, self.clause
        compiled.function([run, clause, None, instances, *compiled.slots.blanks], True)
        if clause.origin:
            name = relation_of(traced(clause.heads[0].atom, clause.origin))
            run.add(name, [(row + own, guard) for row, own, guard in instances])
            return [(row, guard) for row, _, guard in instances]
        return instances


@lru_cache(maxsize=1024)
def _declaration(heads: tuple[Head, ...], body: tuple[Step, ...]) -> "_Compiler":
    """Many partners and customers have the same declarations, which are compiled once."""
    return _Compiler(Clause(Source("domain", None), heads, body))


class _Compiler:
    """Writes the `function` for a clause, and later those for its steps that fail."""

    def __init__(self, clause: Clause) -> None:
        self.clause, self.slots = clause, Slots(clause, reserved=INSTANCES + 1)
        self.function = self._chain(clause.body, frozenset(), self._conclusion, self._report_fault)

    # Chains.

    def _chain(self, steps: Sequence[Step], bound: Set[str], end: End, fail: Fail) -> Next:
        """The function for some steps, given the variables that have values before them."""
        code = Code()
        for at, step in enumerate(steps):
            if code.loops >= MOST_LOOPS:
                rest = self._chain(steps[at:], bound, end, fail)
                code.write("{rest}(frame, {guard})", rest=rest)
                return code.function()
            otherwise = self._despite(step, steps[at + 1 :], bound, fail)
            self._dividing(code, outer_terms(step), otherwise)
            self._step(code, step, bound, otherwise)
            if isinstance(step, Match):
                self._settle_keys(code, step, bound, steps[at + 1 :])
            bound = bound | bound_by(step)
        end(code, bound, fail)
        return code.function()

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

            return self._chain(kept, bound, _pass_fault_on, fail)

        def otherwise(frame: Frame, guard: Condition, fault: Undefined) -> None:
            nonlocal then
            if guard is not False:
                then = then or chain()
                frame += self.slots.blanks[len(frame) - INSTANCES - 1 :]  # The chain's own slots.
                frame[FAULT] = fault
                then(frame, guard)

        return otherwise

    def _dividing(self, code: Code, terms: Sequence[Term], fail: Fail) -> None:
        """Set apart the cases in which some terms divide by zero, before they are worked out."""
        for division in divisors(terms):
            dividend, divisor = division.arguments
            with code.trying(fail):
                by = self.slots.value(code, divisor)
            is_zero = code.result("{equal}({by}, 0)", equal=equal, by=by)
            _unless(code, is_zero, fail, Undefined("divides by zero", division))
            if division.operator == SHARE:
                with code.trying(fail):
                    share = self.slots.value(code, dividend)
                is_lost = code.result("{drops_all}({a}, {by})", drops_all=drops_all, a=share, by=by)
                _unless(code, is_lost, fail, Undefined(DROPS_ALL, division))

    def _step(self, code: Code, step: Step, bound: Set[str], fail: Fail) -> None:
        match step:
            case Match():
                self._match(code, step, bound, fail)
            case Between() if step.variable.name not in bound:
                _each_way(code, self._between(step, fail))
            case Total():
                _each_way(code, self._total(step, bound, fail))
            case ForAll():
                _each_way(code, self._for_all(step, bound, fail))
            case _:
                with code.trying(fail):
                    for held in self._conditions(code, step, bound):
                        _provided(code, held)

    def _conditions(
        self, code: Code, step: Test | Assign | Absent | Between, bound: Set[str]
    ) -> Iterator[object]:
        """Work out, one by one, the conditions for a step that has just one outcome."""
        match step:
            case Test():
                yield self.slots.holds(code, step)
            case Assign(pattern, value):
                yield from self.slots.matches(code, pattern, self.slots.value(code, value), bound)
            case Between():
                row = self.slots.row(code, step)
                yield code.result("{is_within}(*{row})", is_within=_is_within, row=row)
            case Absent(atom, twice):
                ways = self._ways_of(atom, bound)
                absent = code.result("negated({any_of}({ways}(frame)))", any_of=any_of, ways=ways)
                yield code.result("negated({absent})", absent=absent) if twice else absent

    # Atoms and ranges.

    def _ways_of(self, atom: Function, bound: Set[str]) -> Ways:
        code = Code()
        _each_fact(code, self._candidates(code, atom, bound))
        for held in self.slots.row_matches(code, atom, bound):
            _provided(code, held)
        code.write("yield {guard}")
        return code.function()

    def _match(self, code: Code, step: Match, bound: Set[str], fail: Fail) -> None:
        atom = traced(step.atom, step.origin)
        with code.trying(fail):
            facts = self._candidates(code, atom, bound)
        code.write("if len({facts}) > 1: {spend}(frame, len({facts}))", facts=facts, spend=_spend)
        if step.is_lookup:
            found, miss = code.result("[]"), partial(_miss, step, bound, fail)
            code.afterwards(
                "if True not in {found}: {miss}(frame, {guard}, {found})", found=found, miss=miss
            )
        _each_fact(code, facts)
        with code.trying(fail):
            for fitting in self._fitting(code, atom, step.span, bound):
                _provided(code, fitting)
                if step.is_lookup:
                    code.write("held = both(held, {fitting})", fitting=fitting)
        if step.is_lookup:
            code.write("{found}.append(held)", found=found)

    def _fitting(
        self, code: Code, atom: Function, span: Test | None, bound: Set[str]
    ) -> Iterator[object]:
        yield from self.slots.row_matches(code, atom, bound)
        if span:
            yield self.slots.holds(code, span)

    def _settle_keys(self, code: Code, step: Match, bound: Set[str], rest: Sequence[Step]) -> None:
        """Let an unknown key have the value of the row in hand, if it keys a later atom too.

        Under the row's guard the two are equal, and the later atom then meets one row, not all.
        """
        keys = {term for later in rest if isinstance(later, Match) for term in later.atom.arguments}
        for column, term in enumerate(step.atom.arguments):
            if isinstance(term, Variable) and term.name in bound and term in keys:
                code.within_loop(code.slot(self.slots.of(term)), "row[{column}]", column=column)

    def _candidates(self, code: Code, atom: Function, bound: Set[str]) -> object:
        """Fetch the facts that agree with the arguments of an atom that have values."""
        (columns, key), name, run = (
            self.slots.key(code, atom, bound),
            relation_of(atom),
            code.slot(RUN),
        )
        if not columns:
            return code.result(
                "{run}.relations.get({name}, {none}).items()", run=run, name=name, none=NOTHING
            )
        if len(columns) == len(atom.arguments):
            return code.result(
                "{run}.equal_to({name}, {columns}, {key})",
                run=run,
                name=name,
                columns=columns,
                key=key,
            )
        return code.result(
            "{run}.having({name}, {columns}, {key})", run=run, name=name, columns=columns, key=key
        )

    def _between(self, step: Between, fail: Fail) -> Ways:
        slot = self.slots.of(step.variable)
        ends = list(map(self.slots.expression, (step.low, step.high)))

        def between(frame: Frame, guard: Condition) -> Iterator[Condition]:
            try:
                low, high = whole_ends(*(end(frame) for end in ends))
            except Undefined as fault:
                fail(frame, guard, Undefined(fault.problem, fault.subject or step))
                return
            if is_unknown((low, high)):
                raise NeedsValues(low, high)
            for value in range(int(low), int(high) + 1):
                _spend(frame, 1)
                frame[slot] = value
                yield guard

        return between

    # Aggregates and conditional literals.

    def _collector(
        self, steps: Sequence[Step], bound: Set[str], keep: Callable[[int], End]
    ) -> Collector:
        """Steps whose results are gathered. `keep` adds each result to the list in a slot."""
        found, faults = self.slots.extra(), self.slots.extra()

        def fail(frame: Frame, guard: Condition, fault: Undefined) -> None:
            frame[faults].append((guard, fault, frame.copy()))

        return Collector(self._chain(steps, bound, keep(found), fail), found, faults)

    def _tuples(self, item: Item, bound: Set[str], is_summed: bool = False) -> Collector:
        return self._collector(
            item.steps, bound, lambda found: partial(self._keep, item, is_summed, found)
        )

    def _keep(
        self, item: Item, is_summed: bool, found: int, code: Code, _: Set[str], fail: Fail
    ) -> None:
        """Add the tuple of an item, with its guard, to the list in the slot `found`."""
        self._dividing(code, item.terms, fail)
        with code.trying(fail):
            row = self.slots.row(code, item.terms)
            if is_summed:
                row = code.result("{summed}({row}, {item})", summed=_summed, row=row, item=item)
        kept = code.slot(found)
        if item.origin:
            own = self.slots.row(code, item.origin)
            code.write("{kept}.append(({row}, {own}, {guard}))", kept=kept, row=row, own=own)
        else:
            code.write("{kept}.append(({row}, {guard}))", kept=kept, row=row)

    def _total(self, step: Total, bound: Set[str], fail: Fail) -> Ways:
        function, slot = step.function, self.slots.of(step.variable)
        is_summed = function.startswith("#sum")
        collectors = [self._tuples(item, bound, is_summed) for item in step.items]

        def total(frame: Frame, guard: Condition) -> Iterator[Condition]:
            run, tuples, faults = frame[RUN], list[Any](), list[Any]()
            for collector in collectors:
                tuples += _gathered(collector, frame, faults)
            if step.items and step.items[0].origin:
                merged = totals.merges(tuples, is_summed, not run.has_unknown_numbers)
                faults += [(held, Undefined(MERGED, step), frame) for held in merged]
                tuples = [(row, held) for row, _, held in tuples]
            if faults and (guard := _without(faults, guard, fail)) is False:
                return
            if function in ("#min", "#max"):
                try:
                    cases = totals.extreme(function, tuples)
                except Undefined as fault:
                    fail(frame, guard, Undefined(fault.problem, step))
                    return
            else:
                value = totals.total(function, tuples, not run.has_unknown_numbers)
                cases = totals.listed(value) if run.lists_totals else [(value, True)]
            for frame[slot], held in cases:
                run.has_unknown_numbers |= type(frame[slot]) is Formula
                if (held := both(guard, held)) is not False:
                    yield held

        return total

    def _for_all(self, step: ForAll, bound: Set[str], fail: Fail) -> Ways:
        def keep(found: int, code: Code, known: Set[str], inner_fail: Fail) -> None:
            consequences = self._tuples(Item((), step.consequences), known)

            def add(frame: Frame, guard: Condition) -> None:
                faults: list[Any] = []
                follows = any_of(held for _, held in _gathered(consequences, frame, faults))
                frame[found].append(implies(_without(faults, guard, inner_fail), follows))

            code.write("{add}(frame, {guard})", add=add)

        collector = self._collector(step.conditions, bound, lambda found: partial(keep, found))

        def for_all(frame: Frame, guard: Condition) -> Iterator[Condition]:
            faults: list[Any] = []
            holds = all_of(_gathered(collector, frame, faults))
            if (guard := both(_without(faults, guard, fail), holds)) is not False:
                yield guard

        return for_all

    # Conclusions.

    def _conclusion(self, code: Code, bound: Set[str], fail: Fail) -> None:
        clause = self.clause
        if not clause.heads:
            code.write("{report}(frame, {guard}, None)", report=self._report_fault)
        elif clause.is_definite:
            item = Item(clause.heads[0].atom.arguments, (), clause.origin)
            self._keep(item, False, INSTANCES, code, bound, fail)
        else:
            code.write("{conclude}(frame, {guard})", conclude=self._any_head(bound))

    def _any_head(self, bound: Set[str]) -> Next:
        members = [
            (relation_of(atom), self._tuples(Item(atom.arguments, conditions), bound))
            for atom, conditions in self.clause.heads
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
            bindings = partial(self.slots.named, kept)
            frame[RUN].report(Finding(frame[CLAUSE], guard, fault, bindings))


def _provided(code: Code, held: object) -> None:
    """Go on only where a condition holds."""
    code.write(
        """
        if {held} is False: {skip}
        if {held} is not True: {guard} = both({guard}, {held})
        """,
        held=held,
    )


def _unless(code: Code, held: object, fail: Fail, fault: Undefined) -> None:
    """Go on only where a condition does not hold. Where it does, there is a fault."""
    code.write(
        """
        if {held} is not False:
            {fail}(frame, both({guard}, {held}), {fault})
            if {held} is True: {skip}
            {guard} = both({guard}, negated({held}))
        """,
        held=held,
        fail=fail,
        fault=fault,
    )


def _each_fact(code: Code, facts: object) -> None:
    code.loop(
        """
        for row, held in {facts}:
            {inner} = {guard} if held is True else both({guard}, held)
        """,
        facts=facts,
    )


def _each_way(code: Code, ways: Ways) -> None:
    code.loop("for {inner} in {ways}(frame, {guard}):", ways=ways)


def _pass_fault_on(code: Code, _: Set[str], fail: Fail) -> None:
    code.write("{fail}(frame, {guard}, {fault})", fail=fail, fault=code.slot(FAULT))


def _miss(
    step: Match, bound: Set[str], fail: Fail, frame: Frame, guard: Condition, found: list[Condition]
) -> None:
    """A lookup cannot be evaluated where none of the facts that it has `found` holds."""
    fail(frame, both(guard, negated(any_of(found))), Undefined(MISSING, (step, bound)))


def _is_within(value: Any, *ends: Any) -> Condition:
    low, high = whole_ends(*ends)
    if type(value) not in NUMBERS:
        return False
    is_whole = equal(truncated(value), value)
    return all_of([is_whole, compare("<=", low, value), compare("<=", value, high)])


def _summed(row: Row, item: Item) -> Row:
    if not (row and type(row[0]) in NUMBERS):
        raise Undefined("has a weight that is not a number", item)
    return row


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


def _spend(frame: Frame, steps: int) -> None:
    run = frame[RUN]
    run.steps -= steps
    if run.steps < 0:
        run.check_budget(frame[CLAUSE], len(frame[INSTANCES]))
