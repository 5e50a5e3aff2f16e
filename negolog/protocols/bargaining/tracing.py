"""Where the numbers of a rule come from: the inputs, the deal, and numbers written in rules."""

from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from negolog.language import Function, Operation, Term, Variable, alternatives
from negolog.offers import Issue
from negolog.spec import Spec, Statement
from negolog.spec.syntax import ORDERS, Aggregate, Comparison, Not, Part, atoms_of, positive


class Column(NamedTuple):
    """A column of a table, or the only one of a single input."""

    name: str
    at: int


class Written(NamedTuple):
    """A number in a rule."""

    statement: Statement
    number: int | Decimal


Source = Column | Written | str
"""Where a number comes from. A string is the name of an issue."""
Flow = set[tuple[Source, int]]
"""The sources of a term, each with 1 if it adds and -1 if it subtracts.

A source has 0 if it scales a price, or goes through an operation that has no direction.
"""


class Tracer:
    """Follows a number back through the hard rules. It takes every amount to be positive."""

    def __init__(self, spec: Spec, prices: Collection[str]) -> None:
        self.spec, self.prices = spec, prices
        self._flows: dict[tuple[str, int, int], Flow] = {}
        self._heads: dict[tuple[str, int], list[tuple[Statement, Function]]] = {}
        for rule in spec.rules.rules:
            for atom in (atom for part in rule.tree.head for atom in atoms_of(part)):
                self._heads.setdefault((atom.name, len(atom.arguments)), []).append((rule, atom))

    def of_conditions(self, rule: Statement, behind: Collection[str] = ()) -> Iterator[Flow]:
        """For each comparison that a rule needs, the sources of the amount by which it holds.

        An atom without arguments stands for the rules that conclude it, unless it is `behind` us.
        """
        for part in rule.tree.body:
            way, inner = -1 if isinstance(part, Not) else 1, positive(part)
            flows = list(self._of_comparisons(inner, rule))
            if isinstance(inner, Function) and not inner.arguments and inner.name not in behind:
                for own, _ in self._heads.get((inner.name, 0), ()):
                    flows += self.of_conditions(own, {*behind, inner.name})
            yield from (times(flow, way) for flow in flows)

    def _of_comparisons(self, part: Part, rule: Statement) -> Iterator[Flow]:
        def of(term: Term) -> Flow:
            return self._of_term(term, rule, rule.tree.body)

        sides = []
        if isinstance(part, Comparison):
            sides = [(of(left), sign, of(right)) for left, sign, right in part.links()]
        elif isinstance(part, Aggregate):
            total = self._of_aggregate(part, rule, rule.tree.body)
            sides = [(total, sign, of(bound)) for sign, bound in part.guards]
        for left, sign, right in sides:
            if sign in ORDERS:
                yield times(left | times(right, -1), 1 if ">" in sign else -1)

    def of_list_price(self, issue: Issue) -> Flow:
        """The sources of the price that the agent opens from."""
        names = map(issue.names.get, ("aspiration", "high" if issue.rising else "low"))
        lines = [rule for rule in self.spec.rules.rules if rule == issue.sources["domain"]]
        flow: Flow = set()
        for name in filter(None, names):
            flow |= self.of_argument(name, 1, 0)
            for rule in lines:
                flow |= self._of_term(Variable(name), rule, rule.tree.body)
        return flow

    def of_argument(self, name: str, arity: int, at: int) -> Flow:
        """The sources of one argument of a predicate."""
        words = self.spec.vocabulary
        if name in words.inputs:
            return set() if name in words.known_inputs else {(Column(name, at), 1)}
        if (place := (name, arity, at)) not in self._flows:
            flow = self._flows[place] = set()
            for rule, atom in self._heads.get((name, arity), ()):
                flow |= self._of_term(atom.arguments[at], rule, rule.tree.body)
        return self._flows[place]

    def _of_term(self, term: Term, rule: Statement, body: Sequence[Part]) -> Flow:
        if isinstance(term, int | Decimal):
            return {(Written(rule, term), 1)}
        if isinstance(term, Variable):
            return self._of_variable(term, rule, body)
        if not isinstance(term, Operation):
            members = (member for member in alternatives(term) if member is not term)
            return set().union(*(self._of_term(member, rule, body) for member in members))
        flows = [self._of_term(part, rule, body) for part in term.arguments]
        has_price = [any(source in self.prices for source, _ in flow) for flow in flows]
        if term.operator == "-":
            flows[-1] = times(flows[-1], -1)
        elif term.operator == "/":
            flows[1] = set() if has_price[0] else times(flows[1], -1)
        elif term.operator == "*" and any(has_price):
            flows = [times(flow, int(own)) for flow, own in zip(flows, has_price, strict=True)]
        elif term.operator not in ("+", "*"):
            flows = [times(flow, 0) for flow in flows]
        return set().union(*flows)

    def _of_variable(self, variable: Variable, rule: Statement, body: Sequence[Part]) -> Flow:
        atoms = [part for part in body if isinstance(part, Function) and variable in part.arguments]
        for deal in (atom for atom in atoms if atom.name == "deal"):
            issue = deal.arguments[-2]
            return {(issue.name if isinstance(issue, Function) else min(self.prices), 1)}
        if len(atoms) == 1:
            name, arguments = atoms[0].name, atoms[0].arguments
            return self.of_argument(name, len(arguments), arguments.index(variable))
        flow: Flow = set()
        for part in () if atoms else body:  # One that joins two atoms is a key, and no amount.
            rest = [other for other in body if other is not part]
            if isinstance(part, Comparison) and part.signs == ("=",) and variable in part.terms:
                flow |= self._of_term(part.terms[part.terms[0] == variable], rule, rest)
            elif isinstance(part, Aggregate) and ("=", variable) in part.guards:
                flow |= self._of_aggregate(part, rule, rest)
        return flow

    def _of_aggregate(self, aggregate: Aggregate, rule: Statement, body: Sequence[Part]) -> Flow:
        flow: Flow = set()
        rest = [part for part in body if part is not aggregate]
        for element in aggregate.elements if aggregate.function != "#count" else ():
            for amount in element.terms[:1]:
                flow |= self._of_term(amount, rule, [*element.conditions, *rest])
        return flow


def times(flow: Flow, factor: int) -> Flow:
    """The sources of a term that is multiplied by 1, -1 or 0."""
    return {(source, way * factor) for source, way in flow}
