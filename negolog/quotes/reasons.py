"""Public reasons, with values in the place of their `{Variable}` slots."""

from collections.abc import Iterable, Mapping, Sequence

from negolog.language import Function, Variable
from negolog.logic.explanation import Reason
from negolog.policy.breaking import findings
from negolog.policy.facts import World
from negolog.policy.gate import Gate
from negolog.policy.issues import Offer
from negolog.policy.values import Value, is_unknown
from negolog.quotes.checks import rule_variables
from negolog.quotes.figures import plain
from negolog.quotes.words import SLOT, words_of
from negolog.spec import Spec
from negolog.spec.forms import InputTable
from negolog.spec.syntax import Rule


def public_reasons(
    gate: Gate, broken: Iterable[Reason], offer: Offer, worlds: Sequence[World]
) -> tuple[str, ...]:
    """What the partner may be told of the rules that an offer breaks in some worlds."""
    spec, told = gate.rulebook.spec, list[str | None]()
    texts = dict(statement.tree for statement in spec.section("reasons"))
    for label in (one.label for one in broken if one.role == "rule" and one.label in texts):
        if not SLOT.search(texts[label]):
            told.append(texts[label])
            continue
        for finding in (one for world in worlds for one in findings(gate, offer, world)[1] or ()):
            rule = getattr(finding.clause.source.statement, "tree", None)
            if isinstance(rule, Rule) and rule.label == label:
                told.append(_filled(spec, texts[label], rule, finding.bindings()))
    return tuple(dict.fromkeys(text for text in told if text is not None))


def _filled(spec: Spec, text: str, rule: Rule, values: Mapping[str, Value]) -> str | None:
    """A reason for a broken rule, or None if one of its variables has no value.

    A value is written like the issue, input, column or figure that it comes from, with no unit.
    """
    words, slots = words_of(spec), rule_variables(rule).intersection(SLOT.findall(text))
    if any(name not in values or is_unknown(values[name]) for name in slots):
        return None
    for name in slots:
        value, subject = plain(values[name]), _subject_of(spec, name, rule)
        is_number = not (isinstance(value, str) or hasattr(value, "year"))
        shown = (
            words.number(value, words.entry(subject)) if is_number else words.text(subject, value)
        )
        text = text.replace(f"{{{name}}}", shown)
    return text


def _subject_of(spec: Spec, variable: str, rule: Rule) -> str:
    for atom in (part for part in rule.body if isinstance(part, Function)):
        if Variable(variable) in atom.arguments:
            declared = getattr(spec.vocabulary.inputs.get(atom.name), "tree", None)
            if isinstance(declared, InputTable):
                column = declared.columns[atom.arguments.index(Variable(variable))]
                return f"{atom.name}({column.name})"
            return str(atom.arguments[0]).partition("(")[0] if atom.name == "deal" else atom.name
    return ""
