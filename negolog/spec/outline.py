"""The predicate dependency graph of some rules: which predicates each concludes and needs.

Grounding drops a rule that can never apply, so only its syntax tree can show a user why it does
not. Predicates go by their signed name here, whatever their arity.
"""

from collections import defaultdict
from collections.abc import Container, Iterable
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from negolog.engines.caching import cached_property
from negolog.language import Function, Operation, Pool, Variable, subterms, variables
from negolog.spec.statement import Statement
from negolog.spec.syntax import (
    ORDERS,
    Aggregate,
    Comparison,
    Not,
    Part,
    Rule,
    own_terms,
    parts,
    uses,
)


class Shape(NamedTuple):
    """The predicates of one rule."""

    concludes: frozenset[str]
    needs: frozenset[str]
    unless: frozenset[str]
    """The predicates under `not`."""

    @property
    def asks(self) -> frozenset[str]:
        """The predicates in the rule's conditions, under `not` or otherwise."""
        return self.needs | self.unless


def signed(atom: Function) -> str:
    """The name of an atom, with its sign."""
    return "-" + atom.name if atom.negative else atom.name


def shape_of(rule: Rule) -> Shape:
    """The predicates of a rule, by the part that they play."""
    found = list(uses(rule))
    return Shape(
        *(
            frozenset(signed(use.atom) for use in found if use.role == role)
            for role in Shape._fields
        )
    )


class Outline:
    """Some rules, by the predicates that they conclude."""

    def __init__(self, statements: Iterable[Statement]) -> None:
        self.shapes = {statement: shape_of(statement.tree) for statement in statements}
        self.concluding: dict[str, list[Statement]] = defaultdict(list)
        for statement, shape in self.shapes.items():
            for name in shape.concludes:
                self.concluding[name].append(statement)
        self.used = {name for shape in self.shapes.values() for name in shape.asks}

    def behind(self, names: Iterable[str], stop: Container[str] = ()) -> list[Statement]:
        """The rules that these predicates depend on, not following the predicates in `stop`."""
        frontier = sorted(names)
        seen, found = set(frontier), []
        while frontier:
            for rule in self.concluding.get(frontier.pop(0), ()):
                found.append(rule)
                fresh = sorted(n for n in self.shapes[rule].asks - seen if n not in stop)
                seen.update(fresh)
                frontier += fresh
        return list(dict.fromkeys(found))

    def following(self, names: Iterable[str]) -> set[str]:
        """Some predicates, with all that depend on them."""
        found, shapes = set(names), set(self.shapes.values())
        while more := {n for s in shapes if s.asks & found for n in s.concludes} - found:
            found |= more
        return found

    def linked(self, names: Iterable[str]) -> set[str]:
        """The unsigned names that any chain of rules ties to these."""
        groups = {
            frozenset(n.lstrip("-") for n in s.concludes | s.asks) for s in self.shapes.values()
        }
        found = {name.lstrip("-") for name in names}
        while more := {name for group in groups if group & found for name in group} - found:
            found |= more
        return found

    def harmful_predicates(self) -> set[str]:
        """The signed predicates whose truth may break a constraint. This errs towards more."""
        if self.unsettled() is not None:
            return self.used | {_opposite(name) for name in self.concluding}
        plain = {s: all(map(_is_literal, s.tree.body)) for s in self.shapes}
        waiting = [(s, True) for s in self.shapes if not s.tree.head or calculates(s.tree)]
        seen = set[tuple[str, bool]]()
        for statement, holding in waiting:
            shape = self.shapes[statement]
            signs = [(n, holding) for n in shape.needs] + [(n, not holding) for n in shape.unless]
            if not plain[statement]:  # An aggregate may count either way.
                signs = [(name, sign) for name in shape.asks for sign in (True, False)]
            for name, sign in set(signs) - seen:
                seen.add((name, sign))
                waiting += [(rule, sign) for rule in self.concluding.get(name, ())]
        return {name for name, sign in seen if sign}

    @cached_property
    def is_definite(self) -> bool:
        """Whether any facts give exactly one model, once the constraints are set aside."""
        return self.unsettled() is None

    @property
    def is_stratified(self) -> bool:
        """Whether any facts give at most one model."""
        return not self.undecided

    @cached_property
    def undecided(self) -> set[str]:
        """The predicates that rules choose, or that are on a cycle through `not`."""
        found = set[str]()
        for statement, shape in self.shapes.items():
            head, body = statement.tree[:2]
            is_plain = len(head) == 1 and isinstance(head[0], Function | Pool)
            loose = shape.unless if all(map(_is_literal, body)) else shape.asks
            if head and (not is_plain or (loose and statement in self.behind(loose))):
                found |= shape.concludes
        return found

    def unsettled(self) -> set[str] | None:
        """The predicates that rules choose or that cycles may leave open; None if there is neither.

        With neither, any facts give exactly one model, once the constraints are set aside.
        """
        needs: dict[str, set[str]] = defaultdict(set)
        chosen, definite = set[str](), True
        for statement, shape in self.shapes.items():
            for name in shape.concludes:
                needs[name] |= shape.asks
            head = statement.tree.head
            plain = len(head) == 1 and isinstance(head[0], Function | Pool)
            if head and not (plain and min(shape.concludes)[0] != "-"):
                definite, chosen = False, chosen | shape.concludes
        try:
            TopologicalSorter(needs).prepare()
        except CycleError:
            return chosen | {name for name, asked in needs.items() if asked}
        return None if definite else chosen


def _is_literal(part: Part) -> bool:
    atom = part.literal if isinstance(part, Not) else part
    return isinstance(atom, Function | Comparison)


def _opposite(name: str) -> str:
    return name[1:] if name[0] == "-" else "-" + name


def totalled(rule: Rule) -> frozenset[str]:
    """The predicates in aggregates whose value a rule assigns to a variable."""
    if rule.plain:
        return frozenset()

    def is_assigned(total: Aggregate) -> bool:
        return any(sign == "=" and isinstance(guard, Variable) for sign, guard in total.guards)

    assigned = filter(is_assigned, (p for p in parts(*rule.body) if isinstance(p, Aggregate)))
    return shape_of(Rule((), tuple(assigned))).asks


def calculates(rule: Rule) -> bool:
    """Whether a rule has any arithmetic, or anything compared by size."""
    for part in () if rule.plain else parts(*rule.head, *rule.body):
        if isinstance(part, Comparison) and not set(part.signs).isdisjoint(ORDERS):
            return True
        if isinstance(part, Aggregate) and (
            part.function not in ("", "#count") or variables(*own_terms(part))
        ):
            return True
        if any(isinstance(term, Operation) for term in subterms(*own_terms(part))):
            return True
    return False
