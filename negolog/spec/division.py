"""Which values may be of a whole type, so as to refuse a `/` that could mean either division.

`/` drops the remainder of whole numbers, and is exact if either side is of a decimal type. That is
settled for a rule as a whole, since `7.0` and `7` are one term to the grounder. `marks.py` finds
where a decimal can arrive. Where whole numbers can arrive too, the rule has no one meaning.
"""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date

from negolog.spec.binding import names
from negolog.spec.kinds import Place, place_of
from negolog.spec.syntax import Aggregate, Comparison, Rule, parts, uses
from negolog.terms import Function, Operation, Pool, Term, Variable
from negolog.terms.tree import FORMULAS

Scope = Mapping[str, bool]
"""Whether each variable of a rule may be whole."""


class WholeValues:
    """The argument positions to which some facts and rules can bring a whole number or a date."""

    def __init__(self, rules: Sequence[Rule], facts: Iterable[Function]) -> None:
        self._places: set[Place] = set()
        for fact in facts:
            self._add(fact, {})
        known = None
        while known != (known := len(self._places)):
            for rule in rules:
                scope = {} if rule.plain else self.scope(rule)
                for atom in (atom for atom, role in uses(rule) if role == "concludes"):
                    self._add(atom, scope)

    def scope(self, rule: Rule) -> Scope:
        """A variable may be whole if every atom that binds it allows that."""
        scope: dict[str, bool] = {}
        for atom in (atom for atom, role in uses(rule) if role == "needs"):
            for index, argument in enumerate(atom.arguments):
                for name in names(argument):
                    scope[name] = scope.get(name, True) and place_of(atom, index) in self._places
        bound, equations = set(scope), list[tuple[Term, Term]]()
        for part in parts(*rule.head, *rule.body):
            if isinstance(part, Comparison):
                pairs = ((a, b) for a, sign, b in part.pairs() if sign == "=")
                equations += (both for pair in pairs for both in (pair, pair[::-1]))
            elif isinstance(part, Aggregate):
                weights = tuple(term for element in part.elements for term in element.terms[:1])
                total = 0 if part.function in ("", "#count") else Pool(weights)
                equations += ((guard, total) for sign, guard in part.guards if sign == "=")
        for pattern, value in equations * len(equations):  # They may come in any order.
            for name in names(pattern) - bound if may_be_whole(value, scope) else ():
                scope[name] = True
        return scope

    def _add(self, atom: Function, scope: Scope) -> None:
        for index, argument in enumerate(atom.arguments):
            if may_be_whole(argument, scope):
                self._places |= {place_of(atom, index), (atom.name, len(atom.arguments), index)}


def may_be_whole(term: Term, scope: Scope) -> bool:
    """Whether a term, or a part of a compound one, can be of a whole type."""
    match term:
        case Variable(name):
            return scope.get(name, False)
        case Operation(operator, operands):
            return operator == ".." or all(may_be_whole(operand, scope) for operand in operands)
        case Function(name) if name in FORMULAS:  # An open input has a sample for its type.
            return False
        case Function() | Pool():
            return any(may_be_whole(argument, scope) for argument in term.arguments)
    return isinstance(term, int | date)
