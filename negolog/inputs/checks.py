"""Declarations of inputs that cannot work, and rules that could never match an input."""

from collections.abc import Iterator

from negolog.errors import NegologError, SpecError, suggestion
from negolog.inputs.values import typed
from negolog.language import (
    signature,
)
from negolog.spec import Spec, Statement
from negolog.spec.forms import Input, InputTable
from negolog.spec.syntax import uses
from negolog.spec.vocabulary import columns_of, concluded, predicate_of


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
    for statement in (*words.listed, *rules):
        for own in concluded([statement]) - words.given:
            if own.name in words.inputs:
                yield statement.error(
                    f"`{own.name}` is an input, so no rule gives it. Use another name.", missing=""
                )


def _problem(declared: Input | InputTable, spec: Spec) -> str | None:
    if isinstance(declared, InputTable):
        if problem := next(filter(None, (_unfit_default(own) for own in declared.columns)), None):
            return problem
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
    return _unfit_default(columns_of(declared, spec)[0]._replace(default=declared.default), True)


def _unfit_default(column: Input, is_single: bool = False) -> str | None:
    try:
        if column.default and not (is_single and column.reads_clock):
            typed(column, column.default.text)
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
