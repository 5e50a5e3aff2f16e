"""The gate for a deal on goals alone, which leaves out the hard rules that are only about terms."""

from collections.abc import Callable, Iterable

from negolog.limits import Limits
from negolog.logic.abduction import Knowledge
from negolog.logic.inputs import Inputs
from negolog.offers.rulebook import Rulebook
from negolog.offers.rules import HardRules
from negolog.policy.deals import GOAL, deal_atoms, may_be, sees_goals
from negolog.policy.facts import Facts
from negolog.policy.gate import Gate
from negolog.spec import Spec, Statement
from negolog.spec.outline import Outline
from negolog.terms import Function


def goal_gate(
    spec: Spec, limits: Limits, knowledge: Callable[[], Knowledge], inputs: Inputs
) -> Gate | None:
    """The gate for deals on goals, or None if no hard rule or commitment can forbid one."""
    facts = Facts(spec, knowledge, inputs, about_goals(spec, spec.vocabulary.hard), for_goals=True)
    if all(rule.tree.head for rule in facts.rules) and facts.outline.unsettled() is None:
        return None
    return Gate(facts, HardRules(Rulebook(facts, limits, {None: ()}, spec.partner)))


def about_goals(spec: Spec, statements: list[Statement]) -> list[Statement]:
    """Some rules, less those that are about terms alone."""
    outline = Outline(statements)

    def deals_behind(statement: Statement) -> Iterable[Function]:
        rules = [statement, *outline.behind(outline.shapes[statement].asks)]
        return (atom for rule in rules for atom in deal_atoms(rule.tree))

    def is_about_terms(statement: Statement) -> bool:
        atoms = list(deals_behind(statement))
        on_goals = (a for a in atoms if sees_goals(spec, len(a.arguments), alone=True))
        return bool(atoms) and not any(may_be(a.arguments[-2], Function(GOAL)) for a in on_goals)

    kept = [statement for statement in statements if not is_about_terms(statement)]
    needed = {*kept, *outline.behind(name for rule in kept for name in outline.shapes[rule].asks)}
    return [statement for statement in statements if statement in needed]
