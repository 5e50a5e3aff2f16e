"""Resolving a name that a spec uses for an issue's bound, limit or aspiration."""

from decimal import Decimal

from negolog.errors import SpecError, suggestion
from negolog.offers.formulas import formula
from negolog.offers.rules import HardRules
from negolog.policy.facts import Facts
from negolog.spec import Statement
from negolog.terms import Function, Predicate, parse_literal
from negolog.terms.exact import EXACT, Number


def bound(name: str, statement: Statement, facts: Facts, rules: HardRules | None) -> Number:
    """The one number that an input, `pr` or the hard rules give `name/1`, whatever the offer."""
    words, found = facts.spec.vocabulary, list[Function]()
    if Predicate(name, 1) in words.given:
        found = facts.inputs.facts([], whole=[name])
    elif Predicate(name, 1) in words.known:
        program = facts.knowledge().program
        found = _instances(name, list(program.atoms))
        found *= all(program.is_fact(str(fact)) for fact in found)
    elif rules is not None:
        book, world = rules.book, facts.initial_world()
        for listed in [None] * book.is_open(world) + [((None,),) * len(book.slots)]:
            program = book.ground(world, listed).program
            found = _instances(name, list(program.atoms))
            if not all(program.is_fact(str(fact)) for fact in found):
                found = []
            if not (found and str(found[0]).startswith(f"{name}(__e(")):
                break
    match found:
        case [Function(_, (value,))] if (
            isinstance(value, int | Decimal) or getattr(value, "name", "") == EXACT
        ):
            number: Number = formula(value)
            return number
    raise unknown_bound(name, statement, facts) or statement.error(
        f"`{name}` must have one value once the inputs are known, and that a number, whatever is "
        f"offered or heard. It has {', '.join(map(str, found[:5])) or 'none'}."
    )


def unknown_bound(name: str, statement: Statement, facts: Facts) -> SpecError | None:
    """The error for a name that nothing supplies, or None if something does."""
    known = [own.name for own in facts.spec.vocabulary.supplied if own.arity == 1]
    problem = f"`{name}` is no number, input or predicate of one argument.{suggestion(name, known)}"
    return None if name in known else statement.error(problem, missing=name)


def _instances(name: str, atoms: list[str]) -> list[Function]:
    own = (parse_literal(atom) for atom in atoms if atom.startswith(f"{name}("))
    return [fact for fact in own if len(fact.arguments) == 1]
