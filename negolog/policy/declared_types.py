"""The types of a policy, as they follow from its inputs, its issues and its rules."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from negolog.language import Function, Term, Variable, symbol
from negolog.policy.deals import GOAL, issues_everywhere, units_of
from negolog.policy.issues import Issue
from negolog.policy.profile import Profile
from negolog.spec import Spec, Statement
from negolog.spec.forms import Input
from negolog.spec.outline import Outline
from negolog.spec.syntax import Rule
from negolog.spec.types import DATE, DECIMAL, TEXT, WHOLE, Listed, Place, Span, Type, Typing
from negolog.spec.vocabulary import Vocabulary, as_rule, columns_of, predicate_of


def typing_of(
    spec: Spec, profile: Profile | None, rules: Sequence[Statement], heard: Iterable[Function] = ()
) -> Typing:
    """The types that reach some rules. The facts that are `heard` bring types of their own."""
    words = spec.vocabulary
    listed = [as_rule(statement) for statement in words.listed]
    asked = Outline([*rules, *(rule for rule in listed if rule.tree.body)]).used
    known = words.outline.behind(asked | {f"-{name}" for name in asked}) if words.knowledge else []
    trees = [*(s.tree for s in (*known, *listed, *rules)), *(Rule((fact,)) for fact in heard)]
    return Typing(trees, declared_types(spec, profile))


def declared_types(spec: Spec, profile: Profile | None) -> Mapping[Place, Type]:
    """The types of the inputs, and of the arguments of `deal`."""
    words, found = spec.vocabulary, defaultdict[Place, set[Any]](set)
    for name, statement in words.inputs.items():
        arity = predicate_of(statement.tree).arity
        for index, column in enumerate(columns_of(statement.tree, spec)[:arity]):
            found[name, arity, index] |= _of_column(column, (name, arity, index), words)
    units = units_of(words.hard)
    for issue in (issue for own in issues_everywhere(spec, profile).values() for issue in own):
        term = symbol(issue.name)
        own = _of_issue(issue, units[term][0] if term in units else 0)
        if issue.name == GOAL and not issue.sources:
            own = {Listed(words.goal_term(goal), GOAL) for goal in issue.table}
        for place in (("deal", term), ("deal", 2, 1), ("deal", 3, 2)):
            found[place] |= own
        for place in (("deal", 2, 0), ("deal", 3, 1)):
            found[place].add(
                Listed(any_line(issue.name, issue.arity) if issue.arity else term, "deal")
            )
    for name in words.inputs_of_deals:
        (column,) = columns_of(words.inputs[name].tree, spec)
        found["deal", Function(name)] |= found[name, 1, 0] or _of_column(column, (), words)
        found["deal", 3, 1].add(Listed(Function(name), "deal"))
    found["deal", 3, 0] = {TEXT, WHOLE}
    return found


def any_line(name: str, arity: int) -> Function:
    """What stands for all the lines of an issue in a type: `price(_)`."""
    return Function(name, (Variable("_"),) * arity)


def _of_column(column: Input, place: Any, words: Vocabulary) -> Type:
    values: Sequence[Term] = column.values
    match column.kind:
        case "integer" if values:
            return {_span(*values)}
        case "text":  # Where it meets a deal or a list of values, the text 12 is a number.
            return {TEXT, WHOLE} if words.text_term("1", place) == 1 else {TEXT}
        case "boolean" | "approval":
            values = [Function("true"), Function("false")]
        case "integer" | "decimal" | "date":
            return {{"integer": WHOLE, "decimal": DECIMAL, "date": DATE}[column.kind]}
    return {Listed(value, column.name) for value in values}


def _of_issue(issue: Issue, decimals: int) -> Type:
    if not issue.curve:
        return {Listed(symbol(str(value)), issue.name) for value in issue.table}
    if issue.kind == "date":
        return {DATE}
    if issue.kind != "integer" or decimals < 0:
        return {DECIMAL}
    return {_span(issue.low * 10**decimals, issue.high * 10**decimals)}


def _span(low: Any, high: Any) -> Span:
    return Span(0 if low <= 0 <= high else min(abs(low), abs(high)), max(abs(low), abs(high)))
