"""Finding mistakes that clingo would accept, and that would silently switch a rule off.

These checks are for agents that have goals or issues. A plain program keeps clingo's meaning.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator

from negolog.errors import SpecError, excerpt, suggestion
from negolog.language import (
    Function,
    Pool,
    Predicate,
    Term,
    Variable,
    has_several,
    is_ground,
    may_match,
    signature,
    spell,
    unquoted,
    variables,
)
from negolog.spec.binding import global_names, matched, names
from negolog.spec.outline import Outline
from negolog.spec.places import Values, filled
from negolog.spec.slips import AS_THERE, likenesses, meant_value, without_quotes
from negolog.spec.statement import Statement
from negolog.spec.syntax import Aggregate, Comparison, Element, Rule, parts, terms_of, uses, written
from negolog.spec.vocabulary import (
    DEALS,
    LISTED_SECTIONS,
    RULE_SECTIONS,
    Vocabulary,
    asked,
    concluded,
)


def mistakes(words: Vocabulary, has_issues: bool) -> Iterator[SpecError]:
    """An error for each mistake in a spec that would silently switch a rule off."""
    yield from _misplaced(words, has_issues)
    yield from _misspelt(words, has_issues)
    statements = [s for s in words.knowledge + words.hard + words.properties if not s.tree.plain]
    for statement in statements:
        yield from _capitalised(statement, words)
        yield from _collapsing_sums(statement)
        yield from _mislabelled(statement)
    yield from _unmatched(words, statements)
    yield from _unlabelled(words)
    yield from _missing_colon(words)
    texts = (s.text for s in words.spec.everywhere(*RULE_SECTIONS, *LISTED_SECTIONS, "goal"))
    if any('"' in text for text in texts):  # Most large specs have no string, and are spared this.
        for values in words.places.groups():
            yield from _quoted_and_bare(values)


def _misplaced(words: Vocabulary, has_issues: bool) -> Iterator[SpecError]:
    """What `pr` and `pa` ask for but cannot see: the deal, and what the hard rules conclude."""
    wanted = asked(words.knowledge) if words.hard else words.asked
    for predicate in (DEALS | concluded(words.hard)) & (wanted.keys() - words.known):
        statement, atom = wanted[predicate]
        if predicate in DEALS:
            section = "rules" if predicate.arity == 2 else "commitments"
            problem = f"only hard rules see `deal`. Move this rule under `declare {section}:`."
        elif predicate not in words.announced:
            problem = f"only hard rules supply `{predicate}`, and `pr` and `pa` cannot see them. "
            problem += "Move what supplies it to `pr`, or this rule to `rules`."
        else:
            continue
        yield statement.error(problem, atom.at)
    if DEALS & words.known and (has_issues or words.hard):
        for statement in words.knowledge + words.listed:
            if DEALS & concluded([statement]):
                yield statement.error(
                    "`deal` is the offer that hard rules judge, so nothing can conclude it. Choose "
                    "another name, or write `:- not deal(...).` under `declare rules:`."
                )


def _misspelt(words: Vocabulary, has_issues: bool) -> Iterator[SpecError]:
    """A predicate that nothing supplies, though something supplies one that is nearly the same."""
    supplied = words.described
    if not (strangers := (words.asked | asked(words.properties)).keys() - supplied - DEALS):
        return
    alike: dict[str, set[Predicate]] = defaultdict(set)
    for known in supplied | (DEALS if words.hard or has_issues else set()):
        for key in likenesses(known.name):
            alike[key].add(known)
    for statement in words.knowledge + words.hard + words.properties:
        for predicate, (_, atom) in asked([statement]).items():
            keys = likenesses(predicate.name) if predicate in strangers else ()
            meant = words.meant(predicate, {known for key in keys for known in alike.get(key, ())})
            if meant is not None and not (
                predicate.name == "deal" and statement not in words.knowledge
            ):
                shown = meant if meant.name == predicate.name or meant not in DEALS else meant.name
                yield statement.error(
                    f"nothing supplies `{predicate}`, so this rule would not work. Did you mean "
                    f"`{shown}`? If not, add `#defined {predicate.name}/{predicate.arity}.`",
                    atom.at,
                    missing=predicate.name,
                )


def _mislabelled(statement: Statement) -> Iterator[SpecError]:
    """`rule(1): :- Body.`, which clingo reads as a rule that concludes `rule(1)`."""
    match statement.tree.head:
        case (Element(_, literal, ()) as label,) if literal is not None:
            yield statement.error(
                f"`{excerpt(written(literal))}` cannot name a constraint. Write one word, as in "
                "`margin_1: :- ...`.",
                label.at,
            )


def _missing_colon(words: Vocabulary) -> Iterator[SpecError]:
    """`margin :- Body.` where `margin: :- Body.` is meant, which would forbid nothing."""
    named = [
        (statement, head[0])
        for statement in words.hard + words.properties
        if len(head := statement.tree.head) == 1 and statement.tree.body
        if isinstance(head[0], Function) and not (head[0].arguments or head[0].negative)
    ]
    if not named:
        return
    rules = [
        s for s in words.spec.everywhere(*RULE_SECTIONS, "properties") if isinstance(s.tree, Rule)
    ]
    # A conclusion also forbids something if it can clash with its denial.
    denied = {signature(a) for rule in rules for a, _ in uses(rule.tree) if a.negative}
    meant = {*asked(rules), *denied, *words.announced}
    for statement, head in named:
        if signature(head) not in meant:
            yield statement.error(
                f"no rule asks for `{head}`, so this forbids nothing. For a constraint with a "
                f"name, write `{head}: :- ...`. If it is not one, add `#defined {head}/0.`",
                head.at,
                missing=head.name,
            )


def _unlabelled(words: Vocabulary) -> Iterator[SpecError]:
    """Errors under `reasons` and `properties`, such as a reason for no rule."""
    trees = (statement.tree for statement in words.spec.everywhere("rules", "commitments"))
    labels = [tree.label for tree in trees if getattr(tree, "label", None)]
    for statement in words.spec.section("reasons"):
        if (label := statement.tree.label) not in labels:
            hint = suggestion(label, labels) or f" Name one, as in `{label}: :- ...`."
            yield statement.error(f"no hard rule is named `{label}`.{hint}", missing=label)
    for statement in words.properties:
        if not (statement.tree.head or statement.tree.label):
            yield statement.error("a property has a name. Write `name: :- ...`.")
        elif not concluded([statement]).isdisjoint({*words.asked, *words.supplied}):
            yield statement.error(
                "a property never changes what the agent does. Conclude a new predicate."
            )
    if words.properties and not Outline(words.properties).is_definite:
        yield words.properties[0].error(
            "the rules under `properties` have no choice, denial or recursion."
        )


def _unmatched(words: Vocabulary, statements: list[Statement]) -> Iterator[SpecError]:
    """A condition that matches no fact but nearly matches one, as `budget(lpatop,B)` does."""
    wanted = [
        (statement, atom)
        for statement in statements
        for atom in statement.tree.body
        if isinstance(atom, Function) and atom.name != "deal" and matched(atom)
        if not all(isinstance(term, Variable) for term in atom.arguments)
    ]
    if not wanted:
        return
    facts: dict[Predicate, list[Function]] = defaultdict(list)
    names, rules = {atom.name for _, atom in wanted}, list(words.listed)
    for statement in words.knowledge + words.hard:
        if (fact := statement.tree.fact) is None:
            rules.append(statement)
        elif fact.name in names:
            facts[signature(fact)].append(fact)
    unsettled = concluded(rules)
    for statement, atom in wanted:
        own = signature(atom)
        if (
            own in unsettled
            or own in words.announced
            or any(may_match(atom, f) for f in facts[own])
        ):
            continue
        for fact in facts[own]:
            if all(map(_just_misses, atom.arguments, fact.arguments)):
                yield statement.error(
                    f"`{excerpt(str(atom))}` matches no fact, so this rule would not work. Is it "
                    f"meant for `{excerpt(str(fact))}`? "
                    f"If not, add `#defined {own.name}/{own.arity}.`",
                    atom.at,
                    missing=own.name,
                )
                break


def _just_misses(pattern: Term, value: Term) -> bool:
    """Whether a pattern would match a value, but for a typo or a difference in structure."""
    compounds = [term for term in (pattern, value) if isinstance(term, Function) and term.arguments]
    if may_match(pattern, value) or len(compounds) == 1:
        return True
    if compounds:
        pattern, value = (Function(term.name) for term in compounds)
        arities = {len(term.arguments) for term in compounds}
        if pattern == value:
            return len(arities) > 1 or all(map(_just_misses, *(t.arguments for t in compounds)))
    return meant_value(pattern, [value]) is not None


def _capitalised(statement: Statement, words: Vocabulary) -> Iterator[SpecError]:
    """A value that is written with a capital, and so is a variable that matches anything."""
    rule = statement.tree
    counts = Counter(variable.name for variable in variables(*terms_of(*rule.head, *rule.body)))
    # One letter is the usual name of a variable, whatever else is called so.
    long_names = (name for name in counts if len(name) > 1 and not name.startswith("_"))
    if not (lone := {name for name in long_names if counts[name] == 1}):
        return
    filling = [pair for use in uses(rule) for pair in filled(use.atom)]
    tests = (part for part in parts(*rule.body) if isinstance(part, Comparison))
    for left, _, right in (pair for test in tests for pair in test.pairs()):
        # What is compared with a term stands for a value of the same places.
        filling += [(p, right if t == left else left) for p, t in filling if t in (left, right)]
    for place, term in filling:
        if not (isinstance(term, Variable) and term.name in lone):
            continue
        if error := capitalised(statement, term, words.places.values(place)):
            yield error


def capitalised(
    statement: Statement, variable: Variable, known: Values | list[Term]
) -> SpecError | None:
    """The error for a variable that is used once, if a known value is spelt like it."""

    def letters(text: str) -> str:
        return text.casefold().replace("_", "")

    for value in known:
        if letters(unquoted(value)) == letters(variable.name):
            return statement.error(
                f"`{variable}` is a variable, which matches anything. Write `{spell(value)}`, or "
                "`_` if anything is meant.",
                variable.at,
            )
    return None


def _quoted_and_bare(values: Values) -> Iterator[SpecError]:
    """One name in two spellings, which never match, unless some place states both on purpose."""
    spellings: dict[Term, list[Term]] = defaultdict(list)
    for value in values:
        spellings[without_quotes(value)].append(value)
    for bare, (first, *others) in spellings.items():
        for second in others:
            stating = ({w.place for w in values[value] if w.stated} for value in (first, second))
            if not set.intersection(*stating):
                quoted, plain = (first, second) if second == bare else (second, first)
                here, there = values[quoted][0], values[plain][0]
                yield here.statement.error(
                    f"`{excerpt(spell(quoted))}` is quoted here, and is `{excerpt(spell(plain))}` "
                    f"on line {there.statement.line}. Rules compare the two, which never match. "
                    + AS_THERE,
                    here.at,
                )


def _by_fixed_tags(total: Aggregate) -> dict[tuple[Term, ...], list[Element]]:
    """The elements of a sum whose tags may not keep equal weights apart, grouped by those tags.

    They have no tags at all, or have only constants to tell the values of deals apart.
    """
    by_tags = defaultdict(list)
    for element in (element for element in total.elements if element.terms):
        weight, tags = element.terms[0], element.terms[1:]
        of_deals = any(getattr(part, "name", "") == "deal" for part in element.conditions)
        if not tags or (of_deals and names(weight) and not names(*tags)):
            by_tags[tags].append(element)
    return by_tags


def _collapsing_sums(statement: Statement) -> Iterator[SpecError]:
    """A `#sum` whose tuple is the weight alone, so that two equal amounts count once."""
    rule = statement.tree
    for total in parts(*rule.head, *rule.body):
        if not (isinstance(total, Aggregate) and total.function.startswith("#sum")):
            continue
        for tags, alike in _by_fixed_tags(total).items():
            weights = [element.terms[0] for element in alike]
            may_coincide = len(set(weights)) < len(weights) or (weights[1:] and names(*weights))
            for number, element in enumerate(alike, 1):
                deals = tuple(p for p in element.conditions if getattr(p, "name", "") == "deal")
                apart = _telling_apart(element, global_names(rule))
                if tags:
                    of_deal = Element(element.terms, None, deals)
                    apart = apart and _telling_apart(of_deal, global_names(rule))
                if apart or may_coincide:
                    longer = ",".join([*map(spell, element.terms), *(apart or [f"part{number}"])])
                    yield statement.error(
                        f"in `{excerpt(written(element))}`, equal amounts would be summed only "
                        f"once. Write the tuple as `{longer}`, "
                        "with whatever tells the amounts apart"
                        + (", and a name for each `_` and pool." if "Item" in apart else "."),
                        element.at,
                    )
                    break


def _telling_apart(element: Element, shared: set[str]) -> list[str]:
    """The variables of an element that can differ while its weight stays the same."""
    conditions = [*element.conditions, *filter(None, [element.literal])]
    atoms = [part for part in conditions if isinstance(part, Function | Pool)]
    weight = element.terms[0]
    fixed = shared | (names(weight) if len(variables(weight)) == 1 else set())
    for _ in conditions:
        for part in conditions:
            if isinstance(part, Function) and part.name == "deal" and part.arguments[1:]:
                *key, value = part.arguments  # An issue has one value.
                if all(
                    is_ground(term) or (isinstance(term, Variable) and term.name in fixed)
                    for term in key
                ):
                    fixed |= names(value)
            elif isinstance(part, Comparison) and part.signs == ("=",):
                for one, other in (part.terms, part.terms[::-1]):
                    if names(other) <= fixed and not has_several(other):
                        fixed |= names(one)
    tags = sorted(names(*terms_of(*conditions)) - fixed)
    return tags + ["Item"] * any(map(has_several, atoms))
