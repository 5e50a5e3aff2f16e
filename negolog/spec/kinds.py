"""Type inference for rules: whether each argument and variable holds numbers, text or both.

The analysis errs towards more kinds, so a calculation that it finds to be on numbers alone needs no
check.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from negolog.language import Function, Operation, Pool, Term, Variable, is_amount
from negolog.spec.binding import conditions_of
from negolog.spec.syntax import Aggregate, Comparison, Element, Part, Rule, atoms_of, uses
from negolog.spec.types import Place, place_of

Kinds = frozenset[str]
Scope = Mapping[str, Kinds]
"""The kinds of each variable, where anything is known of it."""

NUMBER, TEXT, EXTREME = (frozenset([kind]) for kind in ("number", "text", "#inf or #sup"))
ANY = NUMBER | TEXT | EXTREME | {"unknown"}


def kinds_of(term: Term, scope: Scope) -> Kinds:
    """The kinds of value that a term can have. A name, a string and a compound are all text."""
    match term:
        case Variable(name):
            return scope.get(name, ANY)
        case Pool(members) | Operation("-", (_,) as members):
            return frozenset().union(*(kinds_of(member, scope) for member in members))
        case Function("#inf" | "#sup"):
            return EXTREME
        case Function() | str() if not is_amount(term):
            return TEXT
    return NUMBER


class Flow:
    """The kinds that some facts and rules bring to each place."""

    def __init__(self, rules: Sequence[Rule], facts: Iterable[Function]) -> None:
        self._kinds: dict[Place, Kinds] = defaultdict(frozenset)
        for fact in facts:
            self._add(fact, {})
            if fact.name == "deal" and fact.arguments[1:]:
                arity = len(fact.arguments)
                self._kinds["deal", arity, arity - 1] |= kinds_of(fact.arguments[-1], {})
        asking: dict[str, list[Rule]] = defaultdict(list)
        for rule in (rule for rule in rules if not rule.plain):
            for name in {use.atom.name for use in uses(rule) if use.role == "needs"}:
                asking[name].append(rule)
        waiting = list(reversed(rules))
        while waiting:
            for name in self._conclude(waiting.pop()):
                waiting += asking[name]

    def scope(self, conditions: Sequence[Part], outer: Scope | None = None) -> Scope:
        """The kinds of the variables, in the instances that meet some conditions."""
        scope = dict(outer or {})

        def narrow(term: Term, kinds: Kinds) -> None:
            if isinstance(term, Variable) and term.name != "_":
                scope[term.name] = scope.get(term.name, ANY) & kinds

        for part in conditions:
            if isinstance(part, Function):
                for index, argument in enumerate(part.arguments):
                    narrow(argument, self._kinds[place_of(part, index)])
        for part in (*conditions, *conditions):  # Twice, for equations that are out of order.
            if isinstance(part, Comparison) and part.signs == ("=",):
                for one, other in (part.terms, part.terms[::-1]):
                    narrow(one, kinds_of(other, scope))
            elif isinstance(part, Aggregate):
                for guard in (guard for sign, guard in part.guards if sign == "="):
                    extreme = part.function in ("#min", "#max")
                    narrow(guard, self.weights(part, scope) | EXTREME if extreme else NUMBER)
        return scope

    def weights(self, aggregate: Aggregate, scope: Scope) -> Kinds:
        """The kinds of the first terms of an aggregate's elements."""
        return frozenset().union(
            *(
                kinds_of(element.terms[0], self.scope(conditions_of(element, False), scope))
                for element in aggregate.elements
                if element.terms
            )
        )

    def _conclude(self, rule: Rule) -> set[str]:
        """Propagate kinds from a rule's body to its head. Return the predicates that changed."""
        outer, gained = {} if rule.plain else self.scope(rule.body), set()
        for part in rule.head:
            for member in part.elements if isinstance(part, Aggregate) else (part,):
                literal: Part = member
                scope = outer
                if isinstance(member, Element) and member.literal is not None:
                    literal, scope = member.literal, self.scope(member.conditions, outer)
                if isinstance(literal, Function | Pool):
                    gained |= {atom.name for atom in atoms_of(literal) if self._add(atom, scope)}
        return gained

    def _add(self, atom: Function, scope: Scope) -> bool:
        gained = False
        for index, argument in enumerate(atom.arguments):
            place, kinds = place_of(atom, index), kinds_of(argument, scope)
            if not kinds <= self._kinds[place]:
                self._kinds[place] |= kinds
                gained = True
        return gained
