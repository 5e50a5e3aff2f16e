"""`deal` atoms that match nothing, for reasons that types do not show: forms, ranges, partners."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from decimal import Decimal

from negolog.errors import NegologError, SpecError, excerpt, nearest, resembled, suggestion
from negolog.language import (
    Function,
    Literal,
    Operation,
    Term,
    Variable,
    alternatives,
    parse_literal,
    signature,
    spell,
    symbol,
    unquoted,
)
from negolog.language.exact import number_of, written
from negolog.policy.deals import (
    GOAL,
    deal_atoms,
    is_open,
    issues_everywhere,
    occurrences,
    tests,
    units_of,
)
from negolog.policy.issues import Issue
from negolog.policy.profile import Profile
from negolog.spec import Spec, Statement
from negolog.spec.mistakes import capitalised
from negolog.spec.places import filled
from negolog.spec.slips import AS_THERE, meant_value, plainly
from negolog.spec.syntax import ORDERS, uses
from negolog.spec.types import Place

_FORMS = {2: "deal(Issue, Value)", 3: "deal(Partner, Issue, Value)"}


def misspelt_deals(spec: Spec, profile: Profile | None) -> Iterator[SpecError]:
    """The `deal` atoms that have the wrong form, or a number that their issue never has."""
    words, issues = spec.vocabulary, defaultdict[Term, list[Issue]](list)
    for issue in (one for own in issues_everywhere(spec, profile).values() for one in own):
        issues[symbol(issue.name)].append(issue)
    numeric = {name: own for name, own in issues.items() if all(map(_is_number, own))}
    units = units_of(words.hard)
    for name, (_, statement) in units.items():
        if name not in numeric:
            hint = suggestion(spell(name), map(spell, numeric))
            problem = f"`{spell(name)}` is not an integer or real issue, nor a decimal one.{hint}"
            yield statement.error(problem, missing=unquoted(name))
    for statement in words.knowledge:
        fact = statement.tree.fact
        if fact and signature(fact) == ("decimals", 2) and fact.arguments[0] in numeric:
            yield statement.error("`decimals` has no effect here. Move it under `declare rules:`.")
    rules = spec.rules
    for statements, arity in ((rules.rules, 2), (rules.commitments, 3), (rules.properties, 2)):
        for statement in statements:
            yield from _wrong_forms(statement, arity, issues, spec)
            for atom in deal_atoms(statement.tree):
                if (name := atom.arguments[-2]) in numeric:
                    places = units[name][0] if name in units else 0
                    yield from _out_of_range(statement, atom, numeric[name], places)


def _is_number(issue: Issue) -> bool:
    return issue.kind not in ("qualitative", "date")


def _wrong_forms(
    statement: Statement, arity: int, issues: Collection[Term], spec: Spec
) -> Iterator[SpecError]:
    for atom, role in uses(statement.tree):
        is_supplied = signature(atom) in spec.vocabulary.described
        if len(atom.arguments) == 1 and Function(atom.name) in issues and not is_supplied:
            meant = f"deal({'Partner, ' * (arity == 3)}{atom.name}, {spell(atom.arguments[0])})"
            problem = f"nothing supplies `{atom.name}`. For the issue, write `{meant}`."
        elif atom.name != "deal" or (not atom.arguments and is_supplied):
            continue
        elif role == "concludes" or atom.negative:
            problem = (
                "rules judge a deal, and cannot assert or deny one. To forbid a value, write "
                "`:- deal(...).`, and to demand it, `:- not deal(...).`"
            )
        elif len(atom.arguments) != arity:
            problem = f"in this section, write `{_FORMS[arity]}`."
        else:
            continue
        yield statement.error(problem, atom.at)


def _out_of_range(
    statement: Statement, atom: Function, issues: list[Issue], places: int
) -> Iterator[SpecError]:
    scale, value = number_of(Decimal(10) ** places), atom.arguments[-1]
    low = number_of(min(issue.low for issue in issues)) * scale
    high = number_of(max(issue.high for issue in issues)) * scale
    equated = (term for sign, term in tests(statement.tree, value) if sign not in ORDERS)
    for term in (*alternatives(value), *equated):
        match term:
            case int() | Decimal():
                is_met = any(
                    i.holds(number_of(term) * number_of(Decimal(10) ** -places)) for i in issues
                )
            case Operation("..", (int(first), int(last))):
                is_met = max(first, low) <= min(last, high)
            case _:
                continue
        if not is_met:
            yield statement.error(
                f"`{spell(term)}` is not a value of `{issues[0].name}`, so this rule would never "
                f"work. Write one of: {written(low)}..{written(high)}.",
                atom.at,
                missing=spell(term),
            )


def check_committed(spec: Spec, present: Collection[str], closed: bool) -> None:
    """Refuse a commitment that seems to misname one of the `present` parties.

    A name unlike any party's is taken for somebody absent, unless `closed` says that there are no
    other parties.
    """
    if not spec.rules.commitments:
        return
    known = [symbol(name) for name in (*present, *spec.partners, *spec.absent)]
    for statement in spec.rules.commitments:
        for party in (a.arguments[0] for a in deal_atoms(statement.tree) if a.arguments[2:]):
            is_lone = isinstance(party, Variable) and occurrences(statement.tree, party) == 1
            if isinstance(party, Variable) and is_lone and party.name[1:]:
                for error in filter(None, [capitalised(statement, party, known)]):
                    raise error
    named = spec.vocabulary.places.values(("deal", 3, 0))
    unnamed = [name for name in known if name not in named]
    for term, places in ((t, own) for t, own in named.items() if t not in known and not is_open(t)):
        asked = [place for place in places if not place.stated]
        is_alike = meant_value(term, known if asked else unnamed) is not None
        if is_alike or (asked and (closed or resembled(unquoted(term), present))):
            names = {unquoted(name): spell(name) for name in known}
            meant = nearest(unquoted(term), names)
            hint = f"Write one of: {excerpt(', '.join(names.values()), 200)}."
            raise (asked or places)[0].statement.error(
                f"`{excerpt(spell(term))}` is not a partner, so this rule would never work. "
                + (f"Did you mean `{names[meant]}`?" if meant else hint),
                (asked or places)[0].at,
                missing=unquoted(term),
            )


def check_addressed(spec: Spec, partners: Collection[str]) -> None:
    """Refuse a partner's name that the spec has with other quotes or capitals."""
    places = spec.vocabulary.places.values(("deal", 3, 0)) if spec.rules.commitments else {}
    known = [*map(symbol, spec.partners), *places]
    for name in map(symbol, partners):
        for other in known if name not in known else ():
            if plainly(other) == plainly(name):
                raise (places[other][0].statement if other in places else spec).error(
                    f"the partner is `{excerpt(spell(name))}`, and the spec has "
                    f"`{excerpt(spell(other))}`, which never matches it. {AS_THERE}"
                )


def check_heard(
    spec: Spec,
    issues: Mapping[str, Issue],
    partner: str | None,
    heard: Iterable[Literal],
    goals: Iterable[Literal],
) -> None:
    """Refuse a fact that would match a part of a deal, were it not for its quotes or capitals."""
    parts: list[tuple[Place, Term]] = [(("deal", 3, 0), symbol(partner))] if partner else []
    parts += [(("deal", Function(GOAL)), spec.vocabulary.goal_term(goal)) for goal in goals]
    for name, issue in issues.items():
        parts += [(("deal", arity, arity - 2), symbol(name)) for arity in _FORMS]
        places: list[Place] = [("deal", symbol(name)), ("deal", 2, 1), ("deal", 3, 2)]
        parts += [(place, symbol(str(value))) for place in places for value in issue.table]
    values = {pair: fact for fact in map(parse_literal, heard) for pair in filled(fact)}
    for (place, value), fact in values.items():
        joined = (term for own, term in parts if spec.vocabulary.places.are_joined(own, place))
        meant = {term for term in joined if plainly(term) == plainly(value)}
        if meant and not any((place, term) in values for term in meant):
            raise NegologError(
                f"`{excerpt(str(fact))}` never matches a deal, which has "
                f"`{excerpt(min(map(spell, meant)))}`. {AS_THERE}",
                spec.path,
            )
