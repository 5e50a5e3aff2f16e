"""A copy of an agent's terms in which each cost and threshold is known only by its band.

Two offers of equal profit would give away a cost, and a bound on a total could be narrowed by
trying many quantities. So `reciprocal` works from this copy, in which each such number is at the
edge of its band that makes the agent more cautious.

A *cost* goes into the objective, as a buyer's value does. A *threshold* is the reservation value,
or a number in a secret constraint on several issues. Either may be an input, a column of a table,
or written in a hard rule. A list price is neither, and nor is a number that multiplies a price.

A buyer of several prices offers them in the proportions that its partner asked for, and a partner
could narrow a bound on their total by trying many. So there such a bound is a threshold too.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache, partial
from typing import Any

from negolog.inputs.tables import Rows
from negolog.language import Function, Term, replaced
from negolog.language.exact import as_decimal, number_of
from negolog.offers import Terms
from negolog.policy.deals import deal_atoms
from negolog.policy.rulebook import Rulebook, rulebook_of
from negolog.protocols.bargaining.bands import band
from negolog.protocols.bargaining.tracing import Column, Flow, Tracer, Written, times
from negolog.spec import Spec, Statement
from negolog.spec.syntax import Aggregate, Rule, parts, rewritten, uses

Ways = dict[Any, int]
"""For each secret number, the way in which it is more cautious: 1 for up, and -1 for down."""


def with_banded_costs(terms: Terms, prices: Collection[str]) -> Terms:
    """Some terms with each cost and threshold at its band's edge, or themselves if all are."""
    if not prices:
        return terms
    gate, book = terms.gate, terms.gate.rulebook
    names = frozenset(terms.issues[name].declared_name for name in prices)
    bands_totals = buys_several(terms, prices)
    if (key := (with_banded_costs, book, names, bands_totals)) not in book.spec.memo:
        ways = _secrets(book, names, bands_totals)
        spec = _with_banded_rules(book.spec, {s: ways[s] for s in ways if isinstance(s, Written)})
        own = book if spec is book.spec else rulebook_of(spec, book.profile)
        book.spec.memo[key] = own, {s: ways[s] for s in ways if isinstance(s, Column)}
    banded_book, columns = book.spec.memo[key]
    values = dict(gate.inputs.values)
    for (name, at), way in columns.items():
        is_table = isinstance(value := values[name], Rows)
        values[name] = _banded_column(value, at, way) if is_table else _banded(value, way)
    banded = terms
    if banded_book is not book or values != gate.inputs.values:
        inputs = replace(gate.inputs, given=values)
        banded = replace(terms, gate=replace(gate, rulebook=banded_book, inputs=inputs))
        vars(banded)["profile"] = terms.profile  # The ranges stay as the real inputs set them.
    return _with_banded_reservation(banded) if bands_totals or _has_choices(book, names) else banded


def buys_several(terms: Terms, prices: Collection[str]) -> bool:
    """Whether there is more than one price, and the agent wants each of them low."""
    return len(prices) > 1 and not any(terms.issues[name].rising for name in prices)


def _has_choices(book: Rulebook, prices: Collection[str]) -> bool:
    assert book.profile is not None
    return len(book.profile.declared or book.profile.named) > len(prices)


def _with_banded_reservation(terms: Terms) -> Terms:
    profile = terms.profile
    if profile.reservation_name or "reservation" not in profile.sources:
        return terms
    least = profile.exact_reservation
    if not least or (edge := band(least, max(least, -least), None)[1]) == least:
        return terms
    return terms.with_profile(replace(profile, reservation=float(edge), written_reservation=edge))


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


def _secrets(book: Rulebook, prices: Collection[str], bands_totals: bool) -> Ways:
    """The costs and thresholds. A number that is both goes the way of the cost."""
    profile = book.profile
    assert profile is not None
    tracer, issues = Tracer(book.spec, prices), profile.declared or profile.named
    costs: Flow = set()
    thresholds: Flow = set().union(*_thresholds(book, tracer, bands_totals))
    sign = book.objective.sign if book.objective else 1
    if book.objective:
        costs = times(tracer.of_argument(book.objective.name, 1, 0), -sign)
    if profile.reservation_name and (bands_totals or _has_choices(book, prices)):
        thresholds |= times(tracer.of_argument(profile.reservation_name, 1, 0), sign)
    exact = {source for name in prices for source, _ in tracer.of_list_price(issues[name])}
    written = (issues[name].best for name in prices if not issues[name].names)
    listed = {number_of(price) for price in written}
    exact |= {s for s, _ in costs | thresholds if isinstance(s, Written) and s.number in listed}
    ways: Ways = {}
    for flow in (costs, thresholds):
        exact |= {source for source, way in flow if not way}
        for source, way in sorted(flow, key=lambda one: -one[1]):  # Both ways: it goes up.
            if source not in exact:
                ways.setdefault(source, way)
    return ways


def _thresholds(book: Rulebook, tracer: Tracer, bands_totals: bool) -> Iterator[Flow]:
    """The comparisons in secret constraints that give a different bound for each choice."""
    public = {statement.tree[0] for statement in book.spec.section("reasons")}
    for rule in book.spec.rules.rules:
        if rule.tree.head or rule.tree.label in public:
            continue
        is_total = bands_totals and _reads_total(book, rule)
        if not is_total and len(_issues_read(book, rule)) < 2:
            continue
        for flow in tracer.of_conditions(rule):
            issues = {source for source, _ in flow if isinstance(source, str)}
            is_one_bound = len(issues) == 1 and len(flow) <= 2  # That issue's own bands hide it.
            if issues and (is_total or not is_one_bound):
                yield flow


def _issues_read(book: Rulebook, rule: Statement) -> set[object]:
    asked = (atom.arguments[-2] for own in _with_support(book, rule) for atom in deal_atoms(own))
    return {issue.name if isinstance(issue, Function) else issue for issue in asked}


def _reads_total(book: Rulebook, rule: Statement) -> bool:
    """Whether a rule can combine several lines: by an aggregate, or by reading the deal twice."""
    rules = _with_support(book, rule)
    has_aggregate = any(isinstance(part, Aggregate) for own in rules for part in parts(*own.body))
    return has_aggregate or sum(1 for own in rules for _ in deal_atoms(own)) > 1


def _with_support(book: Rulebook, rule: Statement) -> list[Rule]:
    """A rule, and those that conclude what it reads."""
    behind = book.outline.behind(atom.name for atom, _ in uses(rule.tree))
    return [own.tree for own in (rule, *behind)]
