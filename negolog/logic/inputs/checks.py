"""Declarations of inputs that cannot work, and rules that could never match an input."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from negolog.errors import NegologError, SpecError, excerpt, suggestion
from negolog.logic.inputs.values import typed
from negolog.spec import Spec, Statement
from negolog.spec.forms import Input, InputTable, IssueStatement, Range
from negolog.spec.slips import AS_THERE, meant_value, without_quotes
from negolog.spec.syntax import uses
from negolog.spec.vocabulary import columns_of, predicate_of
from negolog.terms import (
    Function,
    Term,
    alternatives,
    is_amount,
    is_ground,
    signature,
    spell,
    symbol,
)


def faulty_inputs(spec: Spec) -> Iterator[SpecError]:
    """An error for each unusable input declaration, and each rule that misuses an input."""
    words, seen = spec.vocabulary, set[str]()
    for statement in spec.elsewhere("inputs"):
        yield statement.error("inputs are the same for all partners. Drop `for NAME`.")
    for statement in spec.section("inputs"):
        if (name := statement.tree.name) in seen or name == "deal":
            yield statement.error(f"the name `{name}` is taken. Choose another.")
        seen.add(name)
        if problem := _problem(statement.tree, spec):
            yield statement.error(problem, missing=name)
            return
    listed = spec.everywhere("hypotheses", "bs", "lying", "goal")
    for statement in (s for s in listed if signature(s.tree) in words.given):
        yield statement.error(
            f"`{statement.tree.name}` is an input, which only its owner sets. Rename one."
        )
    rules = (*words.knowledge, *words.hard, *words.properties)
    for statement in rules:
        yield from _uses(statement, spec)
    yield from _mismatched(spec)


def _mismatched(spec: Spec) -> Iterator[SpecError]:
    """Inputs and facts that rules join, though their types or quotes keep them from matching."""
    words = spec.vocabulary
    issues = (s.tree for s in spec.everywhere("issues") if isinstance(s.tree, IssueStatement))
    fractional = [
        issue.name
        for issue in issues
        if any(isinstance(d, Range) and d.kind != "integer" for d in issue.domains)
    ]
    for group, joined in words.joined_inputs.items():
        texts = [column for _, column in joined if column.kind == "text"]
        for issue in fractional if texts else ():
            if words.places.are_joined(group, ("deal", symbol(issue))):
                yield joined[0][0].error(
                    f"rules compare the issue `{issue}` with the text `{texts[0].name}`, and the "
                    "two never match. Declare it `decimal`."
                )
        for statement, column in joined:
            if texts and column.kind not in ("text", "one of"):
                yield statement.error(
                    f"rules compare the {column.kind} `{column.name}` with the text "
                    f"`{texts[0].name}`, and the two never match. Give both one type."
                )
            for value, (first, *_) in words.places.values(group).items():
                if value not in column.values and without_quotes(value) in column.values:
                    yield first.statement.error(
                        f"`{excerpt(spell(value))}` never matches `{column.name}`, which has "
                        f"`{excerpt(spell(without_quotes(value)))}`. {AS_THERE}",
                        first.at,
                    )


def _problem(declared: Input | InputTable, spec: Spec) -> str | None:
    if isinstance(declared, InputTable):
        names = [column.name.casefold() for column in declared.columns]
        if len(set(names)) < len(names):
            return "two columns have the same name. Rename one."
        if any(column.kind in ("approval", "in") for column in declared.columns):
            return "a column is text, an integer, a decimal, a date, a boolean or `{a, b}`."
        return None
    tables = [n for n, s in spec.vocabulary.inputs.items() if isinstance(s.tree, InputTable)]
    if declared.kind == "in" and declared.values[0] not in tables:
        return f"`{declared.values[0]}` is no table.{suggestion(str(declared.values[0]), tables)}"
    if declared.default and declared.kind == "approval":
        return "an approval is false until it is given, so it has no default."
    try:
        if declared.default:
            typed(columns_of(declared, spec)[0], declared.default.text)
    except NegologError as error:
        return f"the default does not fit: {error.problem}"
    return None


def _uses(statement: Statement, spec: Spec) -> Iterator[SpecError]:
    words = spec.vocabulary
    for atom, role in uses(statement.tree):
        if atom.name not in words.inputs or signature(atom) != predicate_of(
            own := words.inputs[atom.name].tree
        ):
            continue
        if role == "concludes":
            yield statement.error(
                f"`{atom.name}` is an input, so no rule gives it. Use another name.", atom.at
            )
        elif getattr(own, "kind", "") == "approval" and statement in words.knowledge:
            yield statement.error(
                "only hard rules see an approval. Move this under `rules`.", atom.at
            )
        elif atom.negative and atom.arguments:
            yield statement.error(f"`-{atom.name}` never holds. Write `not {atom.name}`.", atom.at)
        for index, column in enumerate(columns_of(own, spec) if atom.arguments else ()):
            written = words.places.values((atom.name, len(atom.arguments), index))
            places = {
                t: (statement, atom.at) for t in alternatives(atom.arguments[index]) if is_ground(t)
            }
            if column.kind == "one of":  # Also where a helper passes it on.
                places |= {
                    t: ws[0][:2]
                    for t, ws in written.items()
                    if not any(w.stated for w in ws) and _is_like_one(t, column)
                }
            for term, (where, at) in places.items():
                if not _may_be(column, term):
                    hint = suggestion(spell(term).strip('"'), map(spell, column.values))
                    kind = "value" if column.kind == "one of" else f"{column.kind} value"
                    yield where.error(
                        f"`{excerpt(spell(term))}` is no {kind} of `{column.name}`, so this rule "
                        f"would never work.{hint if column.kind == 'one of' else ''}",
                        at,
                    )


def _is_like_one(term: Term, column: Input) -> bool:
    return meant_value(term, column.values) is not None


def _may_be(column: Input, term: Term) -> bool:
    if column.kind == "one of":
        return term in column.values
    if column.kind == "boolean":
        return term in (Function("true"), Function("false"))
    if column.kind == "text":
        return not is_amount(term) and not getattr(term, "arguments", ())
    return isinstance(term, date if column.kind == "date" else int | Decimal)
