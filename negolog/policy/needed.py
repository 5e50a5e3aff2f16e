"""Refusing a question when `pr` lacks a value on which a hard rule depends.

`pr` keeps clingo's meaning, so it has no lookups. But a rule of it that takes a value from
`floor(F)` never fires while nothing supplies `floor`, and a hard rule would then miss its result.
"""

from collections.abc import Iterable, Set

from negolog.language import Function, Literal, Predicate, may_match, parse_literal, signature
from negolog.spec import Statement
from negolog.spec.binding import matched, names
from negolog.spec.syntax import Comparison, Rule, terms_of, uses
from negolog.spec.vocabulary import Vocabulary

Needs = list[tuple[Statement, Function]]


def needs(words: Vocabulary, asked: Iterable[str]) -> Needs:
    """The atoms that nothing supplies, and that give values to the rules behind some predicates."""
    if not words.asked.keys() - words.supplied:
        return []
    rules = words.outline.behind(asked)
    return [(rule, atom) for rule in rules for atom in _giving_values(rule.tree, words.supplied)]


def require_heard(needed: Needs, heard: Set[Literal]) -> None:
    """Raise a `SpecError` if no heard fact matches one of the atoms that are needed."""
    for statement, atom in needed:
        if not any(may_match(atom, parse_literal(member)) for member in heard):
            own = signature(atom)
            raise statement.error(
                f"this rule takes a value from `{atom}`, which nothing is sure to supply and which "
                "was not heard. Give it as `heard`, state it as a fact or, if the rule may go "
                f"without, add `#defined {own.name}/{own.arity}.`",
                atom.at,
                missing=own.name,
            )


def _giving_values(rule: Rule, supplied: Set[Predicate]) -> list[Function]:
    """The atoms that nothing supplies, and that give a value or pick the row of a table."""
    atoms = [atom for atom, role in uses(rule) if role == "needs"]
    tables = [matched(atom) for atom in atoms if signature(atom) in supplied]
    compared = (part for part in rule.body if isinstance(part, Comparison))
    used = names(*terms_of(*rule.head, *compared)).difference(*tables)

    def is_key(own: set[str]) -> bool:
        joined = [table for table in tables if table & own]
        return len(joined) == 1 and bool(joined[0] - own)

    lacking = (atom for atom in atoms if signature(atom) not in supplied)
    return [atom for atom in lacking if matched(atom) & used or is_key(matched(atom))]
