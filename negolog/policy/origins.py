"""Where each tuple of a `#sum` or `#count` comes from, so that two rows never count as one.

The *origin* of a tuple is two sets, which are written as nested `all(...)` terms:

| set | members |
|---|---|
| The rows that give its tags | `row(N, Cells...)`, for the condition numbered N |
| The values in its weight | `cell(Predicate, Column, Cells...)`, `total(N, ...)`, `outer(Name)` |

Equal tuples are one if their weights have the same origin, and no condition gave them different
rows. A predicate that passes amounts on to a sum is *traced*: each of its facts is kept a second
time, with its origin. `totals.merges` compares origins.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence, Set
from itertools import count

from negolog.language import Function, Predicate, Term, Variable, is_ground, signature
from negolog.policy.normalising import is_total
from negolog.policy.ordering import without_blanks
from negolog.policy.program import (
    Assign,
    Clause,
    Item,
    Match,
    Step,
    Test,
    Total,
    bound_by,
    relation_of,
    variables_of,
)
from negolog.policy.strata import Stratum
from negolog.spec.binding import names

Giver = tuple[int, int]
"""The number of a step that gives a value, and the column of its atom. That of a total is 0."""


class Origins:
    """Adds origins to the clauses of some strata."""

    def __init__(
        self,
        strata: Sequence[Stratum],
        tables: Set[Predicate],
        stated: Set[Predicate],
        is_derived: Callable[[Function], bool],
        is_single: Callable[[Function], bool],
    ) -> None:
        """Only these rules supply what `is_derived`. What `is_single` has one value for a key."""
        self._tables, self._stated, self._is_single = tables, stated, is_single
        self._numbers = count(1)
        self._rules: dict[str, list[Clause]] = defaultdict(list)
        untraceable = set[str]()
        for stratum in strata:
            for clause, atom in ((c, head.atom) for c in stratum.clauses for head in c.heads):
                self._rules[name := relation_of(atom)].append(clause)
                if stratum.is_recursive or not (clause.is_definite and is_derived(atom)):
                    untraceable.add(name)
        for name in untraceable:
            del self._rules[name]
        self._columns: dict[str, list[int]] = defaultdict(list)
        """For each traced relation, the columns whose values reach a sum."""
        for clause in (clause for stratum in strata for clause in stratum.clauses):
            for _, total, outer in _totals(clause.body):
                for item in total.items if total.function.startswith("#sum") else ():
                    self._trace(item.steps, item.terms[:1], outer)

    def _trace(self, steps: Sequence[Step], amount: Sequence[Term], outer: Set[str]) -> None:
        for at, column in _givers(steps, amount, outer):
            if not isinstance(step := steps[at], Match):
                continue
            rules = self._rules.get(name := relation_of(step.atom), ())
            amounts = [(rule, rule.heads[0].atom.arguments[column]) for rule in rules]
            passes_on = not all(is_ground(term) for _, term in amounts)
            if passes_on and column not in self._columns[name]:
                self._columns[name].append(column)
                for rule, term in amounts:
                    self._trace(rule.body, [term], set())

    def added(self, clause: Clause) -> Clause:
        """A clause with the origins of the tuples in its aggregates, and of its conclusion."""
        body = list(clause.body)
        for at, total, outer in _totals(body):
            if total.function not in ("#min", "#max"):
                body[at] = self._in_total(total, outer)
        origin: tuple[Term, ...] = ()
        if clause.is_definite and relation_of(atom := clause.heads[0].atom) in self._columns:
            origin = self._of_conclusion(atom, body)
        return clause._replace(body=tuple(body), origin=origin)

    def _of_conclusion(self, atom: Function, body: list[Step]) -> tuple[Term, ...]:
        columns = self._columns[relation_of(atom)]
        givers = [_givers(body, [atom.arguments[column]], set()) for column in columns]
        amounts = [
            self._amount(body, own, set()) or [_cell(atom, column, atom.arguments)]
            for own, column in zip(givers, columns, strict=True)
        ]
        # In `spent(W,X) :- orders(_,W,_), X = #sum {...}`, the rows only name the groups.
        is_grouping = any(isinstance(body[at], Total) for own in givers for at, _ in own)
        tags = [term for at, term in enumerate(atom.arguments) if at not in columns]
        rows = [] if is_grouping else self._rows(body, tags, self._tables, through_rules=True)
        return _all(rows), *map(_all, amounts)

    def _in_total(self, total: Total, outer: Set[str]) -> Total:
        items = [self._in_item(total.function, item, outer) for item in total.items]
        if len(items) == 1 and _tuple_has_all_of_origin(items[0], outer):
            return total
        return total._replace(items=tuple(items))

    def _in_item(self, function: str, item: Item, outer: Set[str]) -> Item:
        steps, amount = list(item.steps), list[Term]()
        if function == "#count":  # A rule of its own is the way to count distinct values.
            rows = self._rows(steps, item.terms, self._tables, through_rules=False)
        else:
            weight, tags = item.terms[:1], item.terms[1:]
            amount = self._amount(steps, _givers(steps, weight, outer), outer)
            wanted = _wanted(steps, weight, outer)
            amount += (Function("outer", (name,)) for name in sorted(wanted & outer))
            rows = self._rows(steps, tags, self._tables | self._stated, through_rules=True)
        return Item(item.terms, tuple(steps), (_all(rows), _all(amount)))

    # These two give names, in `steps`, to the cells and the origins that they need.

    def _amount(self, steps: list[Step], givers: Sequence[Giver], outer: Set[str]) -> list[Term]:
        found: list[Term] = []
        for at, column in givers:
            if isinstance(step := steps[at], Total):
                shared = variables_of(step) & set(outer).union(*map(bound_by, steps[:at]))
                own: list[Term] = [next(self._numbers), *map(Variable, sorted(shared))]
                found.append(Function("total", tuple(own)))
            elif column in (columns := self._columns.get(_relation(step), ())):
                found.append(self._origins(steps, at)[1 + columns.index(column)])
            else:
                atom = _named(steps, at)
                cells = atom.arguments[:-1] if self._is_single(atom) else atom.arguments
                found.append(_cell(atom, column, cells))
        return found

    def _rows(
        self, steps: list[Step], tags: Sequence[Term], tables: Set[Predicate], through_rules: bool
    ) -> list[Term]:
        found: list[Term] = []
        for at in dict(_givers(steps, tags, set())):
            if not isinstance(step := steps[at], Match):
                continue
            if signature(step.atom) in tables:
                found.append(Function("row", (next(self._numbers), *_named(steps, at).arguments)))
            elif through_rules and relation_of(step.atom) in self._columns:
                found.append(self._origins(steps, at)[0])
        return found

    def _origins(self, steps: list[Step], at: int) -> tuple[Variable, ...]:
        step = steps[at]
        assert isinstance(step, Match)
        size = 1 + len(self._columns[relation_of(step.atom)])
        origin = tuple(Variable(f"#origin{at}_{number}") for number in range(size))
        steps[at] = step._replace(origin=origin)
        return origin


def _relation(step: Step) -> str:
    return relation_of(step.atom) if isinstance(step, Match) else ""


def _named(steps: list[Step], at: int) -> Function:
    step = steps[at]
    assert isinstance(step, Match)
    steps[at] = step._replace(atom=(atom := without_blanks(step.atom, f"cell{at}")))
    return atom


def _all(members: Sequence[Term]) -> Function:
    return Function("all", tuple(members))


def _cell(atom: Function, column: int, cells: Sequence[Term]) -> Function:
    return Function("cell", (relation_of(atom), column, *cells))


def _tuple_has_all_of_origin(item: Item, outer: Set[str]) -> bool:
    """Whether equal tuples are sure to have one origin, as when they have each row's every cell."""
    terms = names(*(term for term in item.terms if isinstance(term, Variable)))
    return names(*item.origin) <= terms | outer


def _totals(steps: Sequence[Step]) -> Iterator[tuple[int, Total, set[str]]]:
    """Each aggregate, with its number and the variables that have values before it."""
    for at, step in enumerate(steps):
        if isinstance(step, Total):
            yield at, step, set[str]().union(*map(bound_by, steps[:at]))


def _wanted(steps: Sequence[Step], terms: Sequence[Term], outer: Set[str]) -> set[str]:
    """The variables from which some terms are worked out. One that equals a total comes from it."""
    wanted = names(*terms)
    for at, step in reversed(list(enumerate(steps))):
        if isinstance(step, Assign):
            if wanted & names(step.pattern).difference(outer, *map(bound_by, steps[:at])):
                wanted |= names(step.value)
        elif isinstance(step, Test) and not step.negations:
            for pair in (names(left, right) for left, sign, right in step.links if sign == "="):
                if len(totals := set(filter(is_total, pair))) == 1 and pair & wanted:
                    wanted = wanted - pair | totals
    return wanted


def _givers(steps: Sequence[Step], terms: Sequence[Term], outer: Set[str]) -> list[Giver]:
    """Where the variables behind some terms get their values."""
    wanted, found = _wanted(steps, terms, outer) - outer, []
    for at, step in enumerate(steps):
        if isinstance(step, Match):
            found += [(at, n) for n, term in enumerate(step.atom.arguments) if names(term) & wanted]
        elif isinstance(step, Total) and step.variable.name in wanted:
            found.append((at, 0))
        wanted -= bound_by(step)
    return found
