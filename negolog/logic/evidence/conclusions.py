"""A complete theory as rules of `pr`, which conclude what is `t` and deny what is `f`.

The rules follow `asp/evidence.lp`. But they keep the theory's variables, and have a predicate for
each degree that matters, so that they are stratified.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction

from negolog.language import Function, Predicate, signature
from negolog.logic.evidence.bilattice import TRUE, Value
from negolog.logic.evidence.syntax import read_value
from negolog.spec import Statement
from negolog.spec.forms import Inference, Valued
from negolog.spec.syntax import Not, Part, Rule

_SIDES = ("for", "against")


def evidence_rules(
    statements: Sequence[Statement], resolved: Sequence[Rule]
) -> Iterator[tuple[Statement, Rule]]:
    """The rules, each with its statement. `resolved` has `as_rule` of each, without `#const`."""
    values = [[read_value(s, one.value) for one in _inference(s)] for s in statements]
    degrees: dict[Predicate, set[Fraction]] = defaultdict(set)
    for rule, own in zip(resolved, values, strict=True):
        for atom, value in zip(_atoms(rule)[1:], own[1:], strict=True):
            degrees[signature(atom)].update(filter(None, value))

    for statement, rule, (value, *needs) in zip(statements, resolved, values, strict=True):
        word = getattr(statement.tree, "value", None) if needs else None
        if word and not read_value(statement, word) >= TRUE:
            continue
        atom, *premises = _atoms(rule)
        body = (*rule.body, *_needed(premises, needs))
        for side, other, degree in zip(_SIDES, reversed(_SIDES), value, strict=True):
            levels = sorted(degrees[signature(atom)] | {Fraction(0), Fraction(1)}) if degree else ()
            yield from (
                (statement, Rule((_has(atom, side, level),), body))
                for level in levels
                if level <= degree
            )
            if degree == 1:
                unopposed = Not(_has(atom, other, Fraction(0)))
                conclusion = atom if side == "for" else atom.negated()
                yield statement, Rule((conclusion,), (*body, unopposed))


def as_rule(statement: Statement) -> Rule:
    """A rule whose head lists the atoms of a fact or an inference, under its plain conditions."""
    tree = statement.tree
    return tree.rule if isinstance(tree, Inference) else Rule((tree.atom,))


def _inference(statement: Statement) -> tuple[Valued, ...]:
    tree = statement.tree
    return (tree.conclusion, *tree.premises) if isinstance(tree, Inference) else (tree,)


def _atoms(rule: Rule) -> list[Function]:
    return [atom for atom in rule.head if isinstance(atom, Function)]


def _needed(premises: Sequence[Function], needs: Sequence[Value]) -> Iterator[Part]:
    for atom, value in zip(premises, needs, strict=True):
        yield from (_has(atom, side, d) for side, d in zip(_SIDES, value, strict=True) if d)


def _has(atom: Function, side: str, degree: Fraction) -> Function:
    """That an atom has at least this much evidence on one side or, for 0, that it has some."""
    name = f"__{side}_{degree.numerator}_{degree.denominator}_{atom.name}"
    return Function(name, atom.arguments, at=atom.at)
