"""A copy of an agent's terms in which each cost is known only by its band.

Two offers of equal profit would give away the cost, and so would a floor that is tried on many
choices. So `reciprocal` works from this copy, and what it sends depends on a cost's band alone.

A *cost* is a number that goes into the objective, does not multiply a price, and is no list price.
It may be an input, a column of a table, or written in a hard rule. A buyer's value is one too.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache, partial
from typing import Any, NamedTuple

from negolog.inputs.tables import Rows
from negolog.language import Function, Operation, Term, Variable, alternatives, replaced
from negolog.language.exact import as_decimal, number_of
from negolog.offers import Issue, Terms
from negolog.policy.rulebook import rulebook_of
from negolog.protocols.bargaining.bands import band
from negolog.spec import Spec, Statement
from negolog.spec.syntax import Aggregate, Comparison, Part, atoms_of, rewritten


class Column(NamedTuple):
    """A column of a table, or the only one of a single input."""

    name: str
    at: int


class Written(NamedTuple):
    """A number in a rule."""

    statement: Statement
    number: int | Decimal


Source = Column | Written | None
"""Where a number comes from. None is a price of the deal."""
Flow = set[tuple[Source, int]]
"""The sources of a term, each with 1 if it adds, -1 if it subtracts and 0 if it scales a price."""
Ways = dict[Any, int]
"""For each cost, the way in which it is worse for the agent: 1 for up, and -1 for down."""


def with_banded_costs(terms: Terms, prices: Collection[str]) -> Terms:
    """Some terms with each cost at the worse edge of its band, or themselves if it is there."""
    gate, book = terms.gate, terms.gate.rulebook
    if book.objective is None:
        return terms
    names = frozenset(terms.issues[name].declared_name for name in prices)
    if (key := (with_banded_costs, book, names)) not in book.spec.memo:
        assert book.profile is not None
        issues = book.profile.declared or book.profile.named
        ways = _costs(book.spec, [issues[name] for name in names], *book.objective[:2])
        written = {cost: way for cost, way in ways.items() if isinstance(cost, Written)}
        spec = _with_banded_rules(book.spec, written)
        own = book if spec is book.spec else rulebook_of(spec, book.profile)
        book.spec.memo[key] = own, {c: way for c, way in ways.items() if isinstance(c, Column)}
    banded_book, columns = book.spec.memo[key]
    values = dict(gate.inputs.values)
    for (name, at), way in columns.items():
        is_table = isinstance(value := values[name], Rows)
        values[name] = _banded_column(value, at, way) if is_table else _banded(value, way)
    if banded_book is book and values == gate.inputs.values:
        return terms
    inputs = replace(gate.inputs, given=values)
    banded = replace(terms, gate=replace(gate, rulebook=banded_book, inputs=inputs))
    vars(banded)["profile"] = terms.profile  # The ranges stay as the real inputs set them.
    return banded


def _banded(value: Any, way: int) -> Any:
    if type(value) not in (int, Decimal) or not value:
        return value
    number, is_whole = number_of(value), type(value) is int
    edge = band(number, max(number, -number), 1 if is_whole else None)[way > 0]
    return edge if is_whole else as_decimal(edge, max(-value.as_tuple().exponent, 0))


@lru_cache(16)
def _banded_column(table: Rows, at: int, way: int) -> Rows:
    edges = {cell: _banded(cell, way) for cell in table.index(at)}
    rows = [(*row[:at], edges[row[at]], *row[at + 1 :]) for row in table.rows]
    return table if rows == table.rows else Rows(rows, table.path)


def _with_banded_rules(spec: Spec, ways: Ways) -> Spec:
    def banded(statement: Statement, term: Term) -> Term:
        way = ways.get(Written(statement, term)) if isinstance(term, int | Decimal) else None
        return _banded(term, way) if way else term

    changed = {
        rule: rule.meaning(rewritten(rule.tree, partial(replaced, change=partial(banded, rule))))
        for (rule, number), way in ways.items()
        if _banded(number, way) != number
    }
    rules = (changed.get(rule, rule) for rule in spec.section("rules"))
    return spec.with_section("rules", rules) if changed else spec


def _costs(spec: Spec, prices: Sequence[Issue], objective: str, sign: int) -> Ways:
    tracer = _Tracer(spec, {issue.name for issue in prices})
    flow = tracer.of_argument(objective, 1, 0)
    known = {source for source, way in flow if not way or source is None}
    known |= {source for issue in prices for source, _ in tracer.of_list_price(issue)}
    costs = [(source, -way * sign) for source, way in flow if source not in known]
    return dict(sorted(costs, key=lambda cost: cost[1]))  # One that counts both ways goes up.


class _Tracer:
    """Follows a number back through the hard rules, to the inputs and numbers that make it."""

    def __init__(self, spec: Spec, prices: Collection[str]) -> None:
        self.spec, self.prices = spec, prices
        self._flows: dict[tuple[str, int, int], Flow] = {}
        self._heads: dict[tuple[str, int], list[tuple[Statement, Function]]] = {}
        for rule in spec.rules.rules:
            for part in rule.tree.head:
                for atom in atoms_of(part):
                    self._heads.setdefault((atom.name, len(atom.arguments)), []).append(
                        (rule, atom)
                    )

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
        has_price = [any(source is None for source, _ in flow) for flow in flows]
        if term.operator == "-":
            flows[-1] = _times(flows[-1], -1)
        elif term.operator == "/":
            flows[1] = set() if has_price[0] else _times(flows[1], -1)
        elif term.operator == "*" and any(has_price):
            flows = [_times(flow, int(own)) for flow, own in zip(flows, has_price, strict=True)]
        return set().union(*flows)

    def _of_variable(self, variable: Variable, rule: Statement, body: Sequence[Part]) -> Flow:
        atoms = [part for part in body if isinstance(part, Function) and variable in part.arguments]
        for deal in (atom for atom in atoms if atom.name == "deal"):
            issue = deal.arguments[-2]
            is_price = not isinstance(issue, Function) or issue.name in self.prices
            return {(None, 1)} if is_price else set()
        if len(atoms) == 1:
            name, arguments = atoms[0].name, atoms[0].arguments
            return self.of_argument(name, len(arguments), arguments.index(variable))
        flow: Flow = set()
        for part in () if atoms else body:  # One that joins two atoms is a key, and no amount.
            rest = [other for other in body if other is not part]
            if isinstance(part, Comparison) and part.signs == ("=",) and variable in part.terms:
                flow |= self._of_term(part.terms[part.terms[0] == variable], rule, rest)
            elif isinstance(part, Aggregate) and ("=", variable) in part.guards:
                for element in part.elements if part.function != "#count" else ():
                    flow |= self._of_term(element.terms[0], rule, [*element.conditions, *rest])
        return flow


def _times(flow: Flow, factor: int) -> Flow:
    return {(source, way * factor) for source, way in flow}
