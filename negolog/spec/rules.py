"""An agent's rules with each `#const` substituted and evaluated, ready to check and compile.

This is also where constructs that clingo would silently misread are refused, in any program.
"""

from collections.abc import Iterable, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from itertools import chain, islice
from typing import NamedTuple

from negolog.errors import SpecError, excerpt, raise_all
from negolog.language import (
    RESERVED,
    Function,
    Operation,
    Pool,
    Predicate,
    Term,
    Variable,
    alternatives,
    is_amount,
    replaced,
    subterms,
    variables,
)
from negolog.language.arithmetic import TOO_LARGE, calculated
from negolog.language.parser import negated
from negolog.spec.slips import without_quotes
from negolog.spec.statement import Statement
from negolog.spec.syntax import (
    ORDERS,
    Aggregate,
    Comparison,
    Constant,
    Rule,
    atoms_of,
    own_terms,
    parts,
    rewritten,
    terms_of,
)

Constants = Mapping[str, Term]

MOST_SUBTERMS = 1_000
"""The limit on the size of a `#const`, since each definition can double the one before."""

_QUOTED_NUMBER = "a quoted number is text, which is greater than every number. Remove the quotes."


class RuleSections(NamedTuple):
    """The statements of each section whose trees are rules."""

    pr: list[Statement]
    pa: list[Statement]
    rules: list[Statement]
    commitments: list[Statement]
    properties: list[Statement]
    constants: Constants
    """The `#const` values of `pr`, which hold in every section."""


def read_rules(sections: Mapping[str, Iterable[Statement]]) -> RuleSections:
    """The rules of a spec. Hard rules may have constants of their own, besides those of `pr`."""
    pr, pa, rules, commitments, properties = (
        sections.get(name, ()) for name in RuleSections._fields[:5]
    )
    problems = [
        statement.error(f"`{excerpt(statement.text)}` cannot be optional. Move it to `pr`.")
        for statement in pa
        if isinstance(statement.tree, Constant)
    ]
    issues = sections.get("issues", ())
    lines = [s.meaning(s.tree.rule) for s in issues if getattr(s.tree, "keys", ())]
    general = _constants(pr, {}, problems)
    hard = _constants([*rules, *commitments, *properties], general, problems)
    found = RuleSections(
        list(_resolved(pr, general, problems)),
        list(_resolved(pa, general, problems)),
        [*_resolved(lines, hard, problems), *_resolved(rules, hard, problems)],
        list(_resolved(commitments, hard, problems)),
        list(_resolved(properties, hard, problems)),
        general,
    )
    raise_all(problems)
    return found


def _constants(
    statements: Iterable[Statement], outer: Constants, problems: list[SpecError]
) -> Constants:
    own: dict[str, Statement] = {}
    for statement in statements:
        if isinstance(constant := statement.tree, Constant):
            if (first := own.setdefault(constant.name, statement)) is not statement:
                problem = f"`{constant.name}` is defined on line {first.line} already. Remove one."
                problems.append(statement.error(problem))
            if any(map(_is_several, subterms(constant.value))):
                problem = "a `#const` is one value, with no variable, pool or range. Write a fact."
                problems.append(statement.error(problem))
    names = {
        name: [t.name for t in subterms(s.tree.value) if _is_word(t) and isinstance(t, Function)]
        for name, s in own.items()
    }
    values = dict(outer)
    try:
        for name in filter(own.__contains__, TopologicalSorter(names).static_order()):
            rule = Rule((Function("const", (own[name].tree.value,)),))
            for statement in _resolved([own[name].meaning(rule)], values, problems):
                values[name] = statement.tree.fact.arguments[0]
                if next(islice(subterms(values[name]), MOST_SUBTERMS, None), None) is not None:
                    problem = f"`{name}` has over {MOST_SUBTERMS:,} parts. Write facts instead."
                    raise own[name].error(problem)
    except CycleError as error:
        name = error.args[1][0]
        problems.append(own[name].error(f"`{name}` is defined by itself. Give it a value."))
    raise_all(problems)
    return values


def _resolved(
    statements: Iterable[Statement], constants: Constants, problems: list[SpecError]
) -> Iterator[Statement]:
    for statement in statements:
        rule = statement.tree
        if not isinstance(rule, Rule):
            continue
        if rule.plain and (not constants or _words(rule).isdisjoint(constants)):
            yield statement
            continue
        try:
            yield statement.meaning(_evaluated(statement, constants))
        except SpecError as error:
            problems.append(error)


def _evaluated(statement: Statement, constants: Constants) -> Rule:
    def value(term: Term) -> Term:
        match term:
            case Function(name, ()) if name in constants:
                return negated(constants[name], term.at) if term.negative else constants[name]
            case Operation("-", (inner,)):
                return negated(inner, term.at)
            case Operation(operator, operands) if all(type(n) is int for n in operands):
                try:
                    result = calculated(operator, operands)
                except OverflowError:
                    raise statement.error(TOO_LARGE, term.at) from None
                # `25 / 100` and `125 / 100` stay, so that the checks of a hard rule can see them.
                is_markup = result == 1 and operands[-1] == 100 and operands[0] != 100
                is_lost = operator == "/" and (is_markup or (result == 0 and operands[0] != 0))
                return result if isinstance(result, int) and not is_lost else term
        return term

    for at, problem in chain(
        _reserved_names(statement.tree), _words_as_numbers(statement.tree, constants)
    ):
        raise statement.error(problem, at)
    return rewritten(statement.tree, lambda term: replaced(term, value))


def _reserved_names(rule: Rule) -> Iterator[tuple[int, str]]:
    """The offset and message for each name with the prefix that is reserved for the encodings."""
    for part in parts(*rule.head, *rule.body):
        at = getattr(part, "at", 0)
        atoms = atoms_of(part) if isinstance(part, Function | Pool) else own_terms(part)
        for term in subterms(*atoms):
            at = getattr(term, "at", 0) or at
            is_written = isinstance(term, Function | Variable) and term.at >= 0
            if is_written and term.name.startswith(RESERVED):  # type: ignore[union-attr]
                yield at, f"names that start with {RESERVED} are reserved. Choose another."


def _words_as_numbers(rule: Rule, constants: Constants) -> Iterator[tuple[int, str]]:
    """The offset and message for each name used as a number, which clingo would accept silently."""

    def words(*terms: Term) -> list[Function]:
        named = (t for term in terms for t in alternatives(term) if isinstance(t, Function))
        return [
            t for t in named if t.name[:1] not in "#" and (t.arguments or t.name not in constants)
        ]

    for part in parts(*rule.head, *rule.body):
        links = list(part.links()) if isinstance(part, Comparison) else []
        if isinstance(part, Aggregate):
            links = [(Variable("_"), sign, guard) for sign, guard in part.guards]
        for left, sign, right in links:
            for term, other in ((left, right), (right, left)):
                if isinstance(term, str) and is_amount(without_quotes(term)) and sign in ORDERS:
                    yield getattr(part, "at", 0), _QUOTED_NUMBER
                for word in words(term):
                    if is_amount(other):
                        yield word.at, _compared(word, sign, other, word_first=term is left)
                    elif sign in ORDERS and not word.arguments:
                        yield word.at, _not_a_number(word.name, "compared by size", rule)
        for term in subterms(*own_terms(part)):
            if isinstance(term, Operation) and term.arguments[1:]:
                for word in words(*term.arguments):
                    yield word.at, _not_a_number(word.name, "used in arithmetic", rule)


def _compared(word: Function, sign: str, number: Term, word_first: bool) -> str:
    if word.arguments:
        return _not_a_number(word.name, "compared with one")
    true = sign == "!=" or sign[0] == (">" if word_first else "<")
    variable = word.name.lstrip("_'")[0].upper()
    form = f"{{}} {sign} {number}" if word_first else f"{number} {sign} {{}}"
    return (
        f"`{excerpt(form.format(word))}` is always {str(true).lower()}, because it compares "
        f"the word `{word.name}` with a number. "
        f"Write `{word.name}({variable}), {form.format(variable)}`."
    )


def _not_a_number(name: str, use: str, rule: Rule | None = None) -> str:
    known = variables(*terms_of(*rule.body)) if rule else ()
    if meant := next((v for v in known if v.name.casefold() == name.casefold()), None):
        return f"`{name}` is a name, not a number, so it cannot be {use}. Did you mean `{meant}`?"
    return (
        f"`{name}` is a name, not a number, so it cannot be {use}. Get a value as in "
        f"`{name}(X)`, define it with `#const {name} = 1.`, or join words with `_`."
    )


def _words(rule: Rule) -> set[str]:
    """The names in the arguments of a plain rule."""
    atoms = (part for part in (*rule.head, *rule.body) if isinstance(part, Function))
    return {term.name for atom in atoms for term in atom.arguments if isinstance(term, Function)}


def _is_word(term: Term) -> bool:
    return isinstance(term, Function) and not term.arguments


def _is_several(term: Term) -> bool:
    return isinstance(term, Variable | Pool) or getattr(term, "operator", "") == ".."


def announced(statements: Iterable[Statement]) -> set[Predicate]:
    """The predicates that `#defined` statements name."""
    return {statement.tree for statement in statements if isinstance(statement.tree, Predicate)}
