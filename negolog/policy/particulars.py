"""The profile for one customer: an issue for each line, and the weights that inputs set."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from negolog.errors import excerpt, raise_all
from negolog.language import parse_term, symbol, unquoted
from negolog.language.exact import number_of
from negolog.lines import LineName
from negolog.policy.breaking import faults_of
from negolog.policy.evaluation import NOTHING, Evaluation
from negolog.policy.gate import Gate
from negolog.policy.issues import Issue
from negolog.policy.profile import Profile, normalised
from negolog.policy.reading import check_aspiration, check_weights
from negolog.policy.reasons import error_of
from negolog.policy.values import KNOWN_NUMBERS, Value, is_date, shown, value_of
from negolog.spec.forms import LINE

MOST_LINES = 1_000


def particular(gate: Gate) -> Profile:
    """The profile of a gate's rulebook, as its inputs settle it."""
    book, world = gate.rulebook, gate.facts.initial_world()
    assert book.profile is not None
    for issue in book.profile.declared.values():
        if (LINE if issue.arity else issue.names.get("weight")) in book.varying:
            raise issue.sources["domain"].error(
                f"what `{issue.name}` reads varies with the deal, a claim or an approval. Its "
                "conditions and its weight may read only inputs, and what follows from those."
            )
    run = gate.before_offer(world, book.stages(world.heard))
    needed = book.outline.behind([LINE])
    faults = (one for one in faults_of(run) if one.clause.source.statement in needed)
    raise_all(error_of(one, run, book.spec) for one in faults)
    declared = book.profile.declared.values()
    issues = [
        _weighed(one, run) for own in declared for one in (_lines(own, run) if own.arity else [own])
    ]
    if not book.profile.objective:
        check_weights(issues)
    return replace(book.profile, issues=normalised(issues), general=book.profile)


def only_number(name: str, run: Evaluation, issue: Issue | None, statement: Any) -> Any:
    """The one value of a predicate: a date's count of days for a date `issue`, else a number."""
    facts = run.relations.get(f"{name}/1", NOTHING)
    match list(facts.items()):
        case [((value,), True)] if (number := number_for(issue, value)) is not None:
            return number
    found = ", ".join(f"{name}({shown(value)})" for (value,) in list(facts)[:5]) or "none"
    raise statement.error(
        f"`{name}` must have one value once the inputs are known, and that a {_kind(issue)}. "
        f"It has {found}."
    )


def number_for(issue: Issue | None, value: Value) -> Any:
    """A known value that can bound an issue, as a number. Any other gives None."""
    if _kind(issue) == "date":
        value = value[1] if is_date(value) else None
    return value if type(value) in KNOWN_NUMBERS else None


def _kind(issue: Issue | None) -> str:
    return "date" if issue and issue.kind == "date" else "number"


def _lines(declared: Issue, run: Evaluation) -> Iterator[Issue]:
    """An issue for each way in which the conditions of a declaration hold."""
    statement, seen = declared.sources["domain"], set[str]()
    rows = [row for row in run.relations.get(f"{LINE}/2", NOTHING) if row[0][0] == declared.name]
    if len(rows) > MOST_LINES:
        raise statement.error(f"this gives {len(rows):,} issues, and the limit is {MOST_LINES:,}.")
    for (_, *keys), (_, *values) in rows:
        name = LineName(declared.name, *(_key_text(key, declared) for key in keys))
        if name in seen:
            raise statement.error(f"`{excerpt(name)}` has two sets of bounds. Mend its rows.")
        seen.add(name)
        given = dict(zip(statement.tree.variables, values, strict=True))
        yield _line(replace(declared, name=name, arity=0), given)


def _key_text(key: Value, declared: Issue) -> str:
    """The text by which an offer names a line. It has to lead back to the same key."""
    text = unquoted(parse_term(key)) if type(key) is str else shown(key)
    if value_of(symbol(text)) != key:
        raise declared.sources["domain"].error(
            f"`{excerpt(shown(key))}` cannot name a line of `{declared.name}`. Take each key from "
            "a column of text or whole numbers, or write it as a bare name."
        )
    return text


def _line(issue: Issue, given: dict[str, Value]) -> Issue:
    """An issue with the values of its declaration's variables."""
    numbers = {}
    for word, variable in issue.names.items():
        if variable in given:
            own = None if word == "weight" else issue
            numbers[word] = number_for(own, given[variable])
            if numbers[word] is None:
                raise issue.sources["domain"].error(
                    f"`{variable}` is `{excerpt(shown(given[variable]))}` for `{issue.name}`, and "
                    f"must be a {_kind(own)}."
                )
    names = {word: name for word, name in issue.names.items() if word not in numbers}
    issue = replace(issue.having_bounds(numbers), names=names, from_row=frozenset(numbers))
    check_aspiration(issue)
    return _with_weight(issue, numbers["weight"]) if "weight" in numbers else issue


def _weighed(issue: Issue, run: Evaluation) -> Issue:
    if "weight" not in issue.names:
        return issue
    return _with_weight(
        issue, only_number(issue.names["weight"], run, None, issue.sources["weight"])
    )


def _with_weight(issue: Issue, weight: Any) -> Issue:
    if weight < 0:
        raise issue.sources["weight"].error(
            f"the weight of `{issue.name}` is {shown(weight)}, and cannot be negative."
        )
    names = {word: name for word, name in issue.names.items() if word != "weight"}
    return replace(issue, weight=float(weight), share=number_of(weight), names=names)
