"""Rules that clingo would take, and that would then be switched off in silence.

These checks are for agents that have goals or issues. A plain program keeps clingo's meaning.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator

from negolog.errors import SpecError, excerpt
from negolog.spec.binding import global_names, names
from negolog.spec.places import Values, filled
from negolog.spec.slips import without_quotes
from negolog.spec.statement import Statement
from negolog.spec.syntax import Aggregate, Comparison, Element, parts, terms_of, uses, written
from negolog.spec.vocabulary import DEALS, Vocabulary, asked, concluded
from negolog.terms import (
    Function,
    Operation,
    Pool,
    Term,
    Variable,
    is_ground,
    spell,
    subterms,
    unquoted,
    variables,
)


def mistakes(words: Vocabulary, has_issues: bool) -> Iterator[SpecError]:
    """Every such mistake in a spec."""
    yield from _misplaced(words, has_issues)
    yield from _misspelt(words)
    statements = [s for s in words.knowledge + words.hard if not s.tree.plain]
    for statement in statements:
        yield from _capitalised(statement, words)
        yield from _summed_once(statement)
    texts = (s.text for s in (*statements, *words.listed, *words.spec.section("goal")))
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


def _misspelt(words: Vocabulary) -> Iterator[SpecError]:
    """A predicate that nothing supplies, though something supplies one that is nearly the same."""
    candidates = words.supplied | (DEALS if words.hard else set())
    for predicate in words.asked.keys() - words.supplied - DEALS:
        statement, atom = words.asked[predicate]
        meant = words.meant(predicate, candidates)
        if meant is not None and not (predicate.name == "deal" and meant in DEALS):
            shown = meant if meant.name == predicate.name or meant not in DEALS else meant.name
            yield statement.error(
                f"nothing supplies `{predicate}`, so this rule would not work. Did you mean "
                f"`{shown}`? If not, add `#defined {predicate.name}/{predicate.arity}.`",
                atom.at,
                missing=predicate.name,
            )


def _capitalised(statement: Statement, words: Vocabulary) -> Iterator[SpecError]:
    """A value that is written with a capital, and so is a variable that matches anything."""
    rule = statement.tree
    counts = Counter(variable.name for variable in variables(*terms_of(*rule.head, *rule.body)))
    # One letter is the usual name of a variable, whatever else is called so.
    if lone := {
        name for name, count in counts.items() if count == 1 and name[1:] and name[0] != "_"
    }:
        for place, term in (pair for use in uses(rule) for pair in filled(use.atom)):
            if isinstance(term, Variable) and term.name in lone:
                yield from filter(None, [capitalised(statement, term, words.places.values(place))])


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
                    f"`{excerpt(spell(quoted))}` is quoted here, and is "
                    f"`{excerpt(spell(plain))}` on "
                    f"line {there.statement.line}. Rules compare the two, which never match. Write "
                    "both in the same way.",
                    here.at,
                )


def _summed_once(statement: Statement) -> Iterator[SpecError]:
    """A `#sum` whose tuple is the weight alone, so that two equal amounts count once."""
    rule = statement.tree
    for total in parts(*rule.head, *rule.body):
        if not (isinstance(total, Aggregate) and total.function.startswith("#sum")):
            continue
        alone = [element for element in total.elements if len(element.terms) == 1]
        weights = [element.terms[0] for element in alone]
        may_coincide = len(set(weights)) < len(weights) or (weights[1:] and names(*weights))
        for number, element in enumerate(alone, 1):
            tags = _telling_apart(element, global_names(rule))
            if tags or may_coincide:
                longer = ",".join([spell(element.terms[0]), *(tags or [f"part{number}"])])
                yield statement.error(
                    f"in `{excerpt(written(element))}`, equal amounts would be summed only once. "
                    f"Write the tuple as `{longer}`, with whatever tells the amounts apart"
                    + (", and a name for each `_` and pool." if "Item" in tags else "."),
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
                    if names(other) <= fixed and not _has_several(other):
                        fixed |= names(one)
    tags = sorted(names(*terms_of(*conditions)) - fixed)
    return tags + ["Item"] * any(map(_has_several, atoms))


def _has_several(term: Term) -> bool:
    """Whether a term has a pool, a range or `_`."""
    return any(
        isinstance(part, Pool)
        or part == Variable("_")
        or (isinstance(part, Operation) and part.operator == "..")
        for part in subterms(term)
    )
