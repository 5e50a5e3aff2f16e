"""Which conditions are *lookups*: those that must find a fact, since missing data is never a yes.

A lookup gives a variable a value that the rule goes on to use. It is of one of these kinds:

| kind | example |
|---|---|
| By key | `sku(S), costs(S,C)`, or `costs("freight",C)` of a table |
| By range | `tiers(Lo,Hi,F), Lo <= N, N <= Hi` |
| Of a bound | `floor(F), P < F` |
| Of a factor, which has one argument and is calculated with | `rate(R)`, beside `A * R` |
| Of a selector, which picks the row of another lookup | `tier(T), floors(T,F)` |
| Of what nothing is sure to supply | `region(R), banned(R)` |

The condition over which an aggregate runs is its *scan*, and is no lookup: a sum over nothing is 0.
"""

from collections.abc import Callable, Container, Sequence, Set
from typing import NamedTuple

from negolog.language import (
    Function,
    Operation,
    Predicate,
    Term,
    Variable,
    is_ground,
    signature,
    subterms,
)
from negolog.policy.ordering import FIRST, SELECTOR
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
    variables_of,
    within,
)
from negolog.spec.binding import names


class Lookups(NamedTuple):
    """What has to be known of a policy's predicates to tell its lookups."""

    exempt: Container[Predicate]
    sure: Container[Predicate]
    """The predicates that something in the spec is sure to supply."""
    tables: Container[Predicate]
    """The input tables, and the predicates that only facts supply."""
    rank: Callable[[Function], int]
    factors: Set[str] = frozenset()
    """The variables that the clause in hand calculates with, beside others."""

    def marked(self, clause: Clause) -> Clause:
        """A clause in which each lookup is marked."""
        concluded = names(*(head.atom for head in clause.heads))
        concluded.update(*(variables_of(s) for head in clause.heads for s in head.conditions))
        own = self._replace(factors=_factors(clause))
        return clause._replace(body=own._steps(clause.body, set(), concluded))

    def _steps(
        self, steps: Sequence[Step], outer: Set[str], result: Set[str], scan: Step | None = None
    ) -> tuple[Step, ...]:
        """Mark some steps, the last first. `result` has the variables that are used after them."""
        later: list[Step] = []
        for at, step in reversed(list(enumerate(steps))):
            bound = set(outer).union(*map(bound_by, steps[:at]))
            if isinstance(step, Match) and step is not scan:
                step = step._replace(is_lookup=self._is_lookup(step, bound, later, result))
            elif isinstance(step, Total):
                items = (self._item(step.function, item, bound) for item in step.items)
                step = step._replace(items=tuple(items))
            elif isinstance(step, ForAll):
                used = set[str]().union(*map(variables_of, step.consequences))
                atoms = (s.atom for s in step.consequences if isinstance(s, Match | Absent))
                tags = names(*atoms) or (used if _has_blank(step.conditions) else set())
                own = self._scan(step.conditions, bound, used, tags)
                step = step._replace(conditions=self._steps(step.conditions, bound, used, own))
            later.insert(0, step)
        return tuple(later)

    def _item(self, function: str, item: Item, bound: Set[str]) -> Item:
        tags: tuple[Term, ...] = ()
        if function not in ("#min", "#max"):
            tags = item.terms if function == "#count" else item.terms[1:]
        scan = self._scan(item.steps, bound, names(*item.terms), names(*tags))
        return item._replace(steps=self._steps(item.steps, bound, names(*item.terms), scan))

    def _scan(
        self, steps: Sequence[Step], outer: Set[str], result: Set[str], tags: Set[str]
    ) -> Step | None:
        """The first condition that gives an aggregate several tuples.

        If it has a key, it has to tell the tuples apart, as `orders(I,W,A)` does in the sum of a
        customer's orders. Otherwise it fetches one value, as a lookup does.
        """
        bound = set(outer)
        for step in steps:
            new = bound_by(step) - bound
            if isinstance(step, Match) and new and self._may_scan(step.atom, tags - bound):
                is_keyed = names(step.atom) & bound or step.span or self._has_fixed_key(step.atom)
                if new & (tags if is_keyed else result) or not result:
                    return step
                if self.rank(step.atom) != SELECTOR:
                    return None
            bound |= new
        return None

    def _has_fixed_key(self, atom: Function) -> bool:
        return signature(atom) in self.tables and is_ground(atom.arguments[0])

    def _is_factor(self, atom: Function) -> bool:
        return len(atom.arguments) == 1 and not self.factors.isdisjoint(names(atom))

    def _may_scan(self, atom: Function, open_tags: Set[str]) -> bool:
        """A single value is no scan, nor is a factor that leaves the tags to a later condition."""
        if self._is_factor(atom) and open_tags and open_tags.isdisjoint(names(atom)):
            return False
        return not (self.rank(atom) == FIRST and all(map(is_ground, atom.arguments[:-1])))

    def _is_lookup(
        self, step: Match, bound: Set[str], later: Sequence[Step], result: Set[str]
    ) -> bool:
        atom = step.atom
        if self.rank(atom) == FIRST or signature(atom) in self.exempt:
            return False
        given = names(atom) - bound
        if not given & set(result).union(*map(variables_of, later)):
            return False
        if names(atom) & bound or step.span or signature(atom) not in self.sure:
            return True
        if self._has_fixed_key(atom) or self._is_factor(atom):
            return True
        flowing, is_selector = set(given), self.rank(atom) == SELECTOR
        for other in within(later):
            reads = not flowing.isdisjoint(names(*outer_terms(other)))
            if reads and isinstance(other, Assign):
                flowing |= names(other.pattern)
            elif (reads and isinstance(other, Test | Between)) or (
                reads and is_selector and isinstance(other, Match) and other.is_lookup
            ):
                return True
        return False


def _factors(clause: Clause) -> set[str]:
    steps = list(within(clause.body))
    terms = [term for step in steps for term in outer_terms(step)]
    terms += (t for step in steps if isinstance(step, Total) for i in step.items for t in i.terms)
    terms += (head.atom for head in clause.heads)
    calculated = (names(term) for term in subterms(*terms) if isinstance(term, Operation))
    return set[str]().union(*(own for own in calculated if len(own) > 1))


def _has_blank(steps: Sequence[Step]) -> bool:
    """Whether an atom has a column that it ignores, in which several rows may differ."""
    return any(isinstance(s, Match) and Variable("_") in s.atom.arguments for s in steps)
