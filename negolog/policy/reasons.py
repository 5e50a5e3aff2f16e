"""An evaluation's findings as reasons and errors, with the values that led to them."""

from collections.abc import Iterator, Mapping, Sequence, Set
from typing import Any

from negolog.errors import SpecError, excerpt, nearest
from negolog.language import (
    Function,
    Operation,
    Term,
    Variable,
    is_ground,
    replaced,
    signature,
    spell,
)
from negolog.language.arithmetic import OF_DECIMALS
from negolog.language.formulas import Rational
from negolog.logic.explanation import Reason
from negolog.policy.evaluation import NOTHING, Evaluation, Finding
from negolog.policy.expressions import Slots
from negolog.policy.normalising import is_total
from negolog.policy.program import (
    Between,
    Item,
    Link,
    Match,
    Test,
    Total,
    outer_terms,
    relation_of,
)
from negolog.policy.values import DROPS_ALL, MERGED, MISSING, SHARE, Value, is_unknown, shown
from negolog.spec import Spec
from negolog.spec.binding import names

_SIGNS = {"<": "is under", "<=": "is at most", ">": "is over", ">=": "is at least", "!=": "is not"}
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!=", "!=": "="}
_AS_WRITTEN = {SHARE: "/", **{exact: sign for sign, exact in OF_DECIMALS.items()}}
_MOST_KEYS = 20_000


def reason_of(finding: Finding, run: Evaluation, spec: Spec, places: int = 0) -> Reason:
    """The rule of a finding, with what cannot be evaluated or with the values that break it."""
    statement = finding.clause.source.statement
    assert statement is not None
    if finding.fault is not None:
        what, way_out = _fault_words(finding, run, spec)
        has_advice = finding.fault.problem in (MISSING, MERGED, DROPS_ALL)
        detail = f"{what}. {way_out}".removesuffix(".") if has_advice else what
        return Reason.citing(statement, "rule", detail)
    return Reason.citing(statement, "rule", None, ", and ".join(_figures(finding, places)) or None)


def error_of(finding: Finding, run: Evaluation, spec: Spec) -> SpecError:
    """The error for a rule that cannot be evaluated, whatever the offer."""
    statement, fault = finding.clause.source.statement, finding.fault
    assert statement is not None and fault is not None
    what, way_out = _fault_words(finding, run, spec)
    atom = fault.subject[0].atom if fault.problem == MISSING else None
    return statement.error(
        f"this rule cannot be evaluated: {what}. {way_out}",
        getattr(atom or fault.subject, "at", 0),
        missing=atom.name if atom else None,
    )


def _figures(finding: Finding, places: int) -> Iterator[str]:
    """Each comparison of a broken constraint, as in "P = 71.50 is under C * 1.25 = 75.00"."""
    slots = Slots(finding.clause, 0)
    bindings = finding.bindings()
    frame = slots.frame(bindings)
    for step in finding.clause.body:
        if not isinstance(step, Test) or (step.negations and step.links[1:]):
            continue
        for left, sign, right in step.links:
            sign = _OPPOSITE[sign] if step.negations == 1 else sign
            values = [slots.expression(side)(frame) for side in (left, right)]
            if sign == "=" or is_unknown(tuple(values)):
                continue
            digits = places * any(type(v) is Rational and v.denominator > 1 for v in values)
            first, second = (
                _side(*pair, digits) for pair in zip((left, right), values, strict=True)
            )
            yield f"{first} {_SIGNS[sign]} {second}"


def _side(term: Term, value: Value, places: int) -> str:
    text = excerpt(_written(term))
    return text if is_ground(term) else f"{text} = {excerpt(shown(value, places))}"


def _written(term: Term, values: Mapping[str, Value] = {}) -> str:
    """A term as its author wrote it, with some values in place of their variables."""

    def original(part: Term) -> Term:
        if isinstance(part, Operation):
            return Operation(_AS_WRITTEN.get(part.operator, part.operator), part.arguments)
        if not isinstance(part, Variable):
            return part
        if part.name in values and not is_unknown(values[part.name]):
            return Variable(shown(values[part.name]))
        if is_total(part.name):
            return Variable(f"the {part.name.rstrip('0123456789')}")
        return Variable("_") if part.name[0] == "#" else part

    return spell(replaced(term, original))


def _fault_words(finding: Finding, run: Evaluation, spec: Spec) -> tuple[str, str]:
    """What went wrong, and the way out."""
    assert finding.fault is not None
    problem, subject, values = finding.fault.problem, finding.fault.subject, finding.bindings()
    if problem == MISSING:
        return _missing(subject[0], subject[1], values, run, spec)
    text, terms = _subject(subject)
    if problem == MERGED:
        text = "; ".join(_subject(item)[0] for item in subject.items)
        once = "the distinct values" if subject.function == "#count" else "their `#max`"
        return (
            f"`{excerpt(text)}` {problem}, which would count once",
            "If both should count, add a column that tells them apart, such as an id. If not, "
            f"conclude {once} in a rule of their own.",
        )
    known = (name for name in sorted(names(*terms)) if name in values and name[0] != "#")
    where = [f"{n} = {excerpt(shown(values[n]))}" for n in known if not is_unknown(values[n])]
    what = f"`{excerpt(text)}` {problem}" + f", where {', '.join(where)}" * bool(where)
    if problem == DROPS_ALL:
        dividend, divisor = map(_written, subject.arguments)
        whole = f"({dividend} - ({dividend}) \\ {divisor}) / {divisor}"
        exact = f"{text}.0" if divisor.isdigit() else f"{dividend} * 1.0 / ({divisor})"
        return what, f"Write `{exact}` to divide exactly, or `{whole}` to count whole lots."
    if any('"' in shown(values[name]) for name in names(*terms) if name in values) or '"' in text:
        return what, "Write numbers without quotes, or add a condition that rules this case out."
    return what, "Add a condition that rules this case out."


def _subject(subject: Any) -> tuple[str, Sequence[Term]]:
    """The text and the terms of what cannot be evaluated."""
    match subject:
        case Test(((left, sign, right),)):
            return f"{_written(left)} {sign} {_written(right)}", (left, right)
        case Between(_, low, high):
            return f"{_written(low)}..{_written(high)}", (low, high)
        case Item(terms):
            return ",".join(map(_written, terms)), terms[:1]
        case Total(function, items):
            return f"{function} {{ ... }}", [term for item in items for term in item.terms[:1]]
        case None:
            return "a range", ()
    return _written(subject), (subject,)


def _missing(
    step: Match, bound: Set[str], values: Mapping[str, Value], run: Evaluation, spec: Spec
) -> tuple[str, str]:
    atom, own, words = step.atom, signature(step.atom), spec.vocabulary
    keys = {name: values[name] for name in bound & names(*outer_terms(step)) if name in values}
    what = f"`{excerpt(_written(atom, keys), 100)}` {MISSING}"
    if step.span:
        what += f" with {' and '.join(_link(link, keys) for link in step.span.links)}"
    declared = f"{own.name}/{own.arity}"
    if own not in words.firm | words.described - words.known:
        return (
            f"{what}, since nothing is sure to supply it and it was not heard",
            "Give it as `heard`, state it as a fact or, if the rule may go without, add "
            f"`#defined {declared}.`",
        )
    supply = "Add the row" if own in words.given else "Add a rule or a fact for this case"
    hint = _near_miss(atom, keys, run).strip()
    return what, f"{hint} {supply} or, if there may be none, add `#optional {declared}.`".strip()


def _link(link: Link, values: Mapping[str, Value]) -> str:
    return f"{_written(link[0], values)} {link[1]} {_written(link[2], values)}"


def _near_miss(atom: Function, keys: Mapping[str, Value], run: Evaluation) -> str:
    """A sentence on a key that the relation has in another spelling, or nothing."""
    rows = list(run.relations.get(relation_of(atom), NOTHING))[:_MOST_KEYS]
    for at, term in enumerate(atom.arguments):
        wanted = keys.get(term.name) if isinstance(term, Variable) else _written(term)
        texts = {row[at].strip('"') for row in rows if type(row[at]) is str}
        text = wanted.strip('"') if isinstance(wanted, str) else None
        if text is not None and text not in texts and (meant := nearest(text, texts)):
            return f"It has `{meant}`, which is spelt otherwise."
    return ""
