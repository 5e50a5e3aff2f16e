"""Refusing a `quote` section that names nothing, or that would show a partner a secret.

An input is private unless it is `shown`, and so is each column of a table. The first column of a
table, its key, is shown along with any other.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from negolog.errors import SpecError, suggestion
from negolog.language import Function, Variable, variables
from negolog.quotes.words import SLOT, Words, words_of
from negolog.spec import Spec, Statement
from negolog.spec.binding import names
from negolog.spec.forms import InputTable, IssueStatement, Label
from negolog.spec.outline import Outline, signed
from negolog.spec.syntax import Aggregate, Comparison, Not, Part, Rule, terms_of, uses
from negolog.spec.vocabulary import concluded


def faulty_quote(spec: Spec) -> Iterator[SpecError]:
    """The errors in a spec's `quote` section, and in the `{Value}` slots of its reasons."""
    words = words_of(spec)
    yield from _strangers(spec, words)
    for name in (name for name in figures_of(spec) if words.is_shown(name)):
        if secret := _secret_behind(spec, words, [Rule((), (Function(name),))]):
            yield words.sources[name].error(f"the partner would see `{name}`, which {secret}")
    seen = {*_issues(spec), *filter(words.is_shown, words.entries)}
    for slot in set(SLOT.findall(words.summary or "")) - seen:
        yield words.sources["summary "].error(
            f"`{{{slot}}}` is no issue, and nothing that is `shown`.{suggestion(slot, seen)}"
        )
    for statement in spec.section("reasons"):
        yield from _faulty_slots(spec, words, statement)


def figures_of(spec: Spec) -> dict[str, int]:
    """The predicates with an entry that the rules conclude, each with its number of arguments."""
    if (key := figures_of) not in spec.memo:
        known = concluded([*spec.vocabulary.hard, *spec.vocabulary.knowledge])
        arities = {
            own.name: own.arity for own in sorted(known, reverse=True) if own.arity in (1, 2)
        }
        others = {*_issues(spec), *spec.vocabulary.inputs}
        labelled = (name for name in words_of(spec).entries if name not in others)
        spec.memo[key] = {name: arities[name] for name in labelled if name in arities}
    found: dict[str, int] = spec.memo[key]
    return found


def _issues(spec: Spec) -> set[str]:
    trees = (statement.tree for statement in spec.everywhere("issues"))
    return {tree.name for tree in trees if isinstance(tree, IssueStatement)}


def _strangers(spec: Spec, words: Words) -> Iterator[SpecError]:
    """The entries for what the spec does not have."""
    vocabulary, figures = spec.vocabulary, figures_of(spec)
    stated = concluded(spec.everywhere("goal", "hypotheses", "bs", "lying", "pr", "pa"))
    known = {*_issues(spec), *vocabulary.inputs, *figures, *(own.name for own in stated)}
    for statement in (s for s in spec.section("quote") if isinstance(s.tree, Label)):
        subject = statement.tree.subject
        declared = getattr(vocabulary.inputs.get(subject.name), "tree", None)
        if subject.name not in known:
            near = known | {own.name for own in vocabulary.supplied}
            hint = suggestion(subject.name, near - {subject.name})
            yield statement.error(
                f"`{subject.name}` is no issue, input, claim or goal, and no figure that the rules "
                f"conclude with one argument or two.{hint}"
            )
        elif isinstance(declared, InputTable):
            columns = [column.name for column in declared.columns]
            is_column = len(subject.arguments) == 1 and str(subject.arguments[0]) in columns
            if not is_column and (subject.arguments or words.is_shown(subject.name)):
                yield statement.error(
                    f"name one column of the table, as in `{subject.name}({columns[-1]})`. "
                    f"It has {', '.join(columns)}."
                )
    if words.amount and figures.get(words.amount) != 1 and words.amount not in _issues(spec):
        yield words.sources["amount "].error(
            f"`{words.amount}` is no issue, and the rules do not conclude it with one argument."
        )


def _faulty_slots(spec: Spec, words: Words, reason: Statement) -> Iterator[SpecError]:
    label, text = reason.tree
    for rule in (s.tree for s in spec.vocabulary.hard if s.tree.label == label):
        for slot in SLOT.findall(text):
            if slot in rule_variables(rule):
                giving = Rule((Function("", (Variable(slot),)),), _giving_value(slot, rule.body))
                if secret := _secret_behind(spec, words, [giving], rule):
                    yield reason.error(f"the partner would see `{{{slot}}}`, which {secret}")
            elif "quote" in spec.sections:
                hint = suggestion(slot, rule_variables(rule))
                yield reason.error(f"`{{{slot}}}` is no variable of the rule `{label}`.{hint}")


def rule_variables(rule: Rule) -> set[str]:
    """The variables that have one value when a constraint is broken."""
    plain = (part for part in rule.body if not isinstance(part, Aggregate))
    guards = (t for part in rule.body if isinstance(part, Aggregate) for _, t in part.guards)
    return names(*terms_of(*plain), *guards)


def _giving_value(variable: str, body: Sequence[Part]) -> tuple[Part, ...]:
    """The conditions that decide a variable's value. Of an issue's value, that is the offer."""
    offered = [p for p in body if isinstance(p, Function) and (p.name, len(p.arguments)) == _DEAL]
    given = names(*(atom.arguments[1] for atom in offered))
    wanted, found = {variable} - given, list[Part]()
    waiting = [part for part in body if part not in offered and not _only_tests(part)]
    while linked := [part for part in waiting if names(*terms_of(part)) & wanted]:
        found += linked
        waiting = [part for part in waiting if part not in linked]
        wanted |= names(*terms_of(*linked)) - given
    return tuple(found)


_DEAL = ("deal", 2)


def _only_tests(part: Part) -> bool:
    if isinstance(part, Aggregate):
        return all(sign != "=" for sign, _ in part.guards)
    return isinstance(part, Not) or (isinstance(part, Comparison) and "=" not in part.signs)


def _secret_behind(
    spec: Spec, words: Words, roots: Sequence[Rule], whole: Rule | None = None
) -> str | None:
    """How some conditions depend on a secret, with the way out. They may be part of a `whole`."""
    vocabulary = spec.vocabulary
    asked = {signed(use.atom) for rule in roots for use in uses(rule)}
    behind = Outline([*vocabulary.hard, *vocabulary.knowledge]).behind(asked - {"deal"})
    rules = [statement.tree for statement in behind]
    if not set(behind).isdisjoint(vocabulary.knowledge):
        # Any constraint or preference there may decide what is believed.
        rules += [statement.tree for statement in vocabulary.knowledge]
    for rule, context in (*((root, whole or root) for root in roots), *((r, r) for r in rules)):
        for atom in (use.atom for use in uses(rule) if use.role != "concludes"):
            if (atom.name, len(atom.arguments)) == ("deal", 3):
                return "depends on the deals with other partners. Show something else."
            for subject in _inputs_read(spec, atom, context):
                if not _is_public(spec, words, subject):
                    return (
                        f"depends on the private input `{subject}`. If the partner may know that, "
                        f'add `{subject} : "Its label", shown.` under `declare quote:`.'
                    )
    return None


def _inputs_read(spec: Spec, atom: Function, rule: Rule) -> Iterable[str]:
    """The input that an atom reads or, of a table, the columns that matter to its rule."""
    if (statement := spec.vocabulary.inputs.get(atom.name)) is None:
        return ()
    if not isinstance(table := statement.tree, InputTable):
        return [atom.name]
    counts = Counter(one.name for one in variables(*terms_of(*rule.head, *rule.body)))
    read = [
        f"{table.name}({column.name})"
        for column, term in zip(table.columns, atom.arguments, strict=False)
        if not (isinstance(term, Variable) and (term.name == "_" or counts[term.name] == 1))
    ]
    return read[::-1] or [f"{table.name}({table.columns[0].name})"]


def _is_public(spec: Spec, words: Words, subject: str) -> bool:
    table = spec.vocabulary.inputs[subject.partition("(")[0]].tree
    if isinstance(table, InputTable):
        columns = [f"{table.name}({column.name})" for column in table.columns]
        if subject == columns[0]:
            return any(map(words.is_shown, columns))
    return words.is_shown(subject)
