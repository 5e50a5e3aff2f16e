"""Refusing a question when a hard rule lacks a value that it needs.

A rule that takes a value from `floor(F)` never fires while there is no `floor` fact, so it would
silently allow every offer.
"""

from collections.abc import Iterator, Set

from negolog.policy.facts import Facts, World
from negolog.policy.told import Told
from negolog.spec import Statement
from negolog.spec.binding import conditions_of, matched, names
from negolog.spec.syntax import (
    Aggregate,
    Comparison,
    Element,
    Part,
    Rule,
    atoms_of,
    parts,
    terms_of,
)
from negolog.terms import Function, Pool, Predicate, may_match, parse_literal, signature

Needs = list[tuple[Statement, Function]]


def needs(facts: Facts) -> Needs:
    """The atoms that give a value to hard rules, and that nothing is sure to supply."""
    words, outline = facts.spec.vocabulary, facts.outline
    if not (words.asked.keys() - (supplied := words.firm)):
        return []
    rules = list(facts.rules)
    if facts.for_goals:
        tests = [rule for rule in rules if not rule.tree.head]
        rules = tests + outline.behind(name for rule in tests for name in outline.shapes[rule].asks)
    found = [(rule, atom) for rule in rules for atom in _giving_values(rule.tree, supplied)]
    for rule in words.outline.behind({name for own in rules for name in outline.shapes[own].asks}):
        compared = (part for part in rule.tree.body if isinstance(part, Comparison))
        used = names(*terms_of(*rule.tree.head, *compared))
        found += [
            (rule, atom)
            for atom in _giving_values(rule.tree, words.supplied)
            if matched(atom) & used or _is_key(atom, rule.tree.body, words.supplied)
        ]
    return found


def require_heard(facts: Facts, told: Told, world: World) -> None:
    """Raise a `SpecError` if a rule takes a value from an atom that no fact matches."""
    given = [parse_literal(member) for member in world.facts | told.further] if facts.needs else []
    for statement, atom in facts.needs:
        if not any(may_match(atom, fact) for fact in given):
            own = signature(atom)
            raise statement.error(
                f"this rule takes a value from `{atom}`, which nothing is sure to supply and which "
                "was not heard. Give it as `heard`, state it as a fact or, if the rule may go "
                f"without, add `#defined {own.name}/{own.arity}.`",
                atom.at,
                missing=own.name,
            )


def _giving_values(rule: Rule, supplied: Set[Predicate]) -> Iterator[Function]:
    """The atoms that nothing supplies, and that give some variable its value."""

    def among(conditions: tuple[Part, ...], outer: set[str]) -> tuple[set[str], list[Function]]:
        atoms = _atoms(conditions)
        bound = outer.union(*(matched(a) for a in atoms if signature(a) in supplied))
        lacking = (a for a in atoms if signature(a) not in supplied)
        return bound, [a for a in lacking if names(a) - bound or _is_key(a, conditions, supplied)]

    bound, found = among(rule.body, set())
    yield from found
    for side in (rule.head, rule.body):
        for part in parts(*side):
            for element in part.elements if isinstance(part, Aggregate) else (part,):
                if isinstance(element, Element):
                    in_body = side is rule.body and element is not part
                    yield from among(conditions_of(element, in_body), bound)[1]


def _is_key(atom: Function, conditions: tuple[Part, ...], supplied: Set[Predicate]) -> bool:
    """Whether an atom picks the row of a table, as `segment(S)` does in `table(S,Floor)`."""
    others = [other for other in _atoms(conditions) if signature(other) in supplied]
    keys = matched(atom).difference(*(matched(other) for other in others if other.name == "deal"))
    tables = [other for other in others if matched(other) & keys]
    return len(tables) == 1 and bool(matched(tables[0]) - matched(atom))


def _atoms(conditions: tuple[Part, ...]) -> list[Function]:
    return [a for part in conditions if isinstance(part, Function | Pool) for a in atoms_of(part)]
