"""Finding where rules may meet a value that clingo's own arithmetic cannot handle.

A *mark* on a term says that it may be a large integer, a decimal or a date. The analysis errs
towards more marks, so a rule that has none can go to clingo as it is.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from decimal import Decimal

from negolog.language import Function, Operation, Term, Variable, subterms
from negolog.language.exact import EXACT, is_native
from negolog.spec.binding import names
from negolog.spec.syntax import Aggregate, Comparison, Part, Rule, parts, terms_of, uses

Marks = frozenset[str]
Scope = Mapping[str, Marks]
"""The marks of each variable of a rule."""

PLAIN: Marks = frozenset()
WIDE: Marks = frozenset(["wide"])
"""The value may be something other than a 32-bit integer."""
DECIMAL = WIDE | {"decimal"}
"""The value has a decimal or real type, so division is exact even if the value is whole."""
DATED = WIDE | {"date"}


def own_marks(term: Term) -> Marks:
    """The marks of a constant."""
    if isinstance(term, Decimal) or (isinstance(term, Function) and term.name == EXACT):
        return DECIMAL
    if isinstance(term, date):
        return DATED
    return WIDE if isinstance(term, int) and not is_native(term) else PLAIN


class Marking:
    """The marks that some facts and rules bring to each argument of each predicate."""

    def __init__(
        self, rules: Sequence[Rule], facts: Iterable[Function], overflows: bool = False
    ) -> None:
        """With `overflows`, the result of any calculation is wide."""
        self._result = WIDE if overflows else PLAIN
        self._places: dict[tuple[str, int, int], Marks] = defaultdict(frozenset)
        for fact in facts:
            self._bring(fact, {})
        rules = [rule for rule in rules if not rule.plain]
        written = subterms(*(t for rule in rules for t in terms_of(*rule.head, *rule.body)))
        known = [*self._places.values(), self._result]
        self.is_blank = not (any(known) or any(map(own_marks, written)))
        while not self.is_blank and any([self._conclude(rule) for rule in rules]):  # noqa: C419
            pass

    def at(self, atom: Function, index: int) -> Marks:
        """The marks of what an argument of an atom is matched with."""
        return self._places.get((atom.name, len(atom.arguments), index), PLAIN)

    def of(self, term: Term, scope: Scope) -> Marks:
        """The marks of a term."""
        found = PLAIN
        for part in subterms(term):
            if isinstance(part, Variable):
                found |= scope.get(part.name, PLAIN)
            elif isinstance(part, Operation) and part.operator != "..":
                found |= self._result
            else:
                found |= own_marks(part)
        return found

    def total(self, aggregate: Aggregate, scope: Scope) -> Marks:
        """The marks of an aggregate's value. It has some if clingo cannot work it out alone."""
        found = PLAIN
        if aggregate.function not in ("", "#count"):
            weights = (term for element in aggregate.elements for term in element.terms[:1])
            found = found.union(*(self.of(weight, scope) for weight in weights))
            found |= self._result if aggregate.function.startswith("#sum") else PLAIN
        bounds = (t for sign, t in aggregate.guards if sign != "=" or not isinstance(t, Variable))
        if any(self.of(bound, scope) for bound in bounds):
            found |= WIDE
        return found

    def scope(self, rule: Rule) -> Scope:
        """The marks of a rule's variables."""
        scope: dict[str, Marks] = defaultdict(frozenset)
        if self.is_blank or rule.plain:
            return scope
        for atom, role in uses(rule):
            for index, argument in enumerate(atom.arguments if role == "needs" else ()):
                for name in names(argument):
                    scope[name] |= self.at(atom, index)
        assigning = [
            p for p in parts(*rule.head, *rule.body) if isinstance(p, Comparison | Aggregate)
        ]
        for _ in assigning:
            for pattern, marks in (
                pair for part in assigning for pair in self._assigns(part, scope)
            ):
                for name in names(pattern) if not isinstance(pattern, Operation) else ():
                    scope[name] |= marks
        return scope

    def of_rule(self, rule: Rule) -> Marks:
        """All the marks within a rule."""
        if self.is_blank or rule.plain:
            return PLAIN
        scope, terms = self.scope(rule), terms_of(*rule.head, *rule.body)
        places = (self.at(a, n) for a, _ in uses(rule) for n in range(len(a.arguments)))
        totals = (self.total(p, scope) for p in parts(*rule.body) if isinstance(p, Aggregate))
        return PLAIN.union(*places, *totals, *(self.of(term, scope) for term in terms))

    def _assigns(self, part: Part, scope: Scope) -> Iterable[tuple[Term, Marks]]:
        if isinstance(part, Aggregate):
            return [(t, self.total(part, scope)) for sign, t in part.guards if sign == "="]
        assert isinstance(part, Comparison)
        equations = [(left, right) for left, sign, right in part.pairs() if sign == "="]
        return [(a, self.of(b, scope)) for pair in equations for a, b in (pair, pair[::-1])]

    def _conclude(self, rule: Rule) -> bool:
        scope = self.scope(rule)
        heads = (atom for atom, role in uses(rule) if role == "concludes")
        return any([self._bring(atom, scope) for atom in heads])  # noqa: C419

    def _bring(self, atom: Function, scope: Scope) -> bool:
        gained, arity = False, len(atom.arguments)
        for index, argument in enumerate(atom.arguments):
            marks = self.of(argument, scope)
            if not marks <= self._places.get(place := (atom.name, arity, index), PLAIN):
                self._places[place] |= marks
                gained = True
        return gained
