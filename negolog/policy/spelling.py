"""Finding misspelt partners, issues and values in the `deal` atoms of hard rules.

A rule whose `deal` atom can match nothing would never apply, and so would forbid nothing. That is
reported as an error.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from negolog.errors import NegologError, SpecError, excerpt, nearest, resembled, suggestion
from negolog.offers.slots import Slot, slots_of, units_of
from negolog.policy.deals import (
    GOAL,
    asked_through,
    deal_atoms,
    goal_issue,
    is_open,
    may_be,
    may_take,
    occurrences,
    passed_on,
    tests,
)
from negolog.policy.issues import Issue
from negolog.policy.profile import Profile
from negolog.policy.reading import declared_issue
from negolog.spec import Spec, Statement
from negolog.spec.kinds import Place, place_of
from negolog.spec.mistakes import capitalised
from negolog.spec.places import filled
from negolog.spec.slips import AS_THERE, meant_value, plainly, without_quotes
from negolog.spec.syntax import ORDERS, uses
from negolog.spec.vocabulary import Vocabulary
from negolog.terms import (
    Function,
    Term,
    Variable,
    alternatives,
    is_amount,
    is_ground,
    signature,
    spell,
    symbol,
    unquoted,
)

_MOST_COMPARED = 10_000
_FORMS = {2: "deal(Issue, Value)", 3: "deal(Partner, Issue, Value)"}


def misspelt_deals(spec: Spec, profile: Profile | None) -> Iterator[SpecError]:
    """The `deal` atoms of a spec that match none of its issues and goals."""
    units = units_of(spec.vocabulary.hard)
    slots = slots_of(
        _issues(spec, profile), {issue: places for issue, (places, _) in units.items()}
    )
    numeric = {symbol(slot.issue.name) for slot in slots if not slot.symbols}
    for issue, (_, statement) in units.items():
        if issue not in numeric:
            hint = suggestion(spell(issue), map(spell, numeric))
            problem = f"`{spell(issue)}` is not an integer or real issue, nor a decimal one.{hint}"
            yield statement.error(problem, missing=unquoted(issue))
    for statement in spec.vocabulary.knowledge:
        fact = statement.tree.fact
        if fact and signature(fact) == ("decimals", 2) and fact.arguments[0] in numeric:
            yield statement.error("`decimals` has no effect here. Move it under `declare rules:`.")
    own, helpers = [slot for slot in slots if slot.partner is None], passed_on(spec.vocabulary)
    for_rules = own if any(slot.issue.name != GOAL for slot in own) else slots
    for statements, arity, seen in (
        (spec.rules.rules, 2, for_rules),
        (spec.rules.commitments, 3, slots),
        (spec.rules.properties, 2, for_rules),
    ):
        for statement in statements:
            spelling = _Spelling(spec, statement, seen)
            yield from spelling.errors(arity)
            for alike in asked_through(statement.tree, helpers) if helpers else ():
                found = [list(_Spelling(spec, statement, slots).arguments(a)) for a in alike]
                yield from found[0] if all(found) else ()


def check_committed(spec: Spec, present: Collection[str], closed: bool) -> None:
    """Refuse a commitment that seems to misname one of the `present` parties.

    A name unlike any party's is taken for somebody absent, unless `closed` says that there are no
    other parties.
    """
    known = [symbol(name) for name in (*present, *spec.partners, *spec.absent)]
    helpers = passed_on(spec.vocabulary)
    for statement in spec.rules.commitments:
        spelling = _Spelling(spec, statement, [])
        through = (one for one, *more in asked_through(statement.tree, helpers) if not more)
        for atom in (a for a in (*deal_atoms(statement.tree), *through) if a.arguments[2:]):
            for error in spelling.variable_errors(atom, 0, known, known):
                raise error
            for term in spelling.named(atom.arguments[0]):
                alike = meant_value(term, known) or resembled(unquoted(term), present)
                if term not in known and (closed or alike):
                    raise spelling.unknown(atom, term, "a partner", known)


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


def check_facts(words: Vocabulary, facts: Iterable[Function], deals: Iterable[Function]) -> None:
    """Refuse a fact that would match a part of a deal, were it not for its quotes or capitals."""
    parts: dict[str, set[tuple[Place, Term]]] = defaultdict(set)
    for deal in deals:
        for index, term in enumerate(deal.arguments):
            for place in (place_of(deal, index), ("deal", len(deal.arguments), index)):
                parts[plainly(term)].add((place, term))
    values = {pair: fact for fact in facts for pair in filled(fact)}
    for (place, value), fact in values.items():
        meant = {t for p, t in parts.get(plainly(value), ()) if words.places.are_joined(p, place)}
        if meant and not any((place, term) in values for term in meant):
            raise NegologError(
                f"`{excerpt(str(fact))}` never matches a deal, which has "
                f"`{excerpt(min(map(spell, meant)))}`. {AS_THERE}",
                words.spec.path,
            )


def _issues(spec: Spec, profile: Profile | None) -> Mapping[str | None, list[Issue]]:
    """The agent's issues and goals: the general ones under None, and the others by partner."""
    found = {}
    for partner, sections in ((None, spec.sections), *spec.partners.items(), *spec.absent.items()):
        issues = list(filter(None, map(declared_issue, sections.get("issues", ()))))
        goals = [
            str(s.tree) for s in sections.get("goal", ()) if signature(s.tree) != ("prefer", 2)
        ]
        found[partner] = issues + [goal_issue(goals)] * bool(goals)
    found[None] += profile.issues if profile else ()
    return found


class _Spelling:
    """The check of one rule against the slots that it can see."""

    def __init__(self, spec: Spec, statement: Statement, slots: Sequence[Slot]) -> None:
        self.words, self.statement, self.slots = spec.vocabulary, statement, slots

    def errors(self, arity: int) -> Iterator[SpecError]:
        error, names = self.statement.error, {slot.issue.name for slot in self.slots}
        for atom, role in uses(self.statement.tree):
            if (
                len(atom.arguments) == 1
                and atom.name in names
                and signature(atom) not in self.words.supplied
            ):
                written = (
                    f"deal({'Partner, ' * (arity == 3)}{atom.name}, {spell(atom.arguments[0])})"
                )
                yield error(
                    f"nothing supplies `{atom.name}`. For the issue, write `{written}`.", atom.at
                )
            elif atom.name != "deal" or (
                not atom.arguments and signature(atom) in self.words.supplied
            ):
                continue
            elif role == "concludes" or atom.negative:
                yield error(
                    "rules judge a deal, and cannot assert or deny one. To forbid a value, write "
                    "`:- deal(...).`, and to demand it, `:- not deal(...).`",
                    atom.at,
                )
            elif len(atom.arguments) != arity:
                yield error(f"in this section, write `{_FORMS[arity]}`.", atom.at)
            else:
                yield from self.arguments(atom)

    def arguments(self, atom: Function) -> Iterator[SpecError]:
        *party, issue, value = atom.arguments
        slots = [
            s
            for s in self.slots
            if not (party and s.partner) or may_be(party[0], symbol(s.partner))
        ]
        known = list(dict.fromkeys(symbol(slot.issue.name) for slot in slots))
        everything = [
            term for slot in self.slots for term in (symbol(slot.issue.name), *slot.symbols)
        ]
        yield from self.variable_errors(atom, len(party), known, everything)
        # Commitments may be written before the issues are, which a scenario file can bring.
        lenient = bool(party) and all(slot.issue.name == GOAL for slot in self.slots)
        for term in self.named(issue):
            if term not in known and (not lenient or meant_value(term, known) is not None):
                yield self.unknown(atom, term, "an issue", known)
                return
        slots = [slot for slot in slots if may_be(issue, symbol(slot.issue.name))]
        if not slots or (lenient and is_open(issue)):
            return
        joined = self.words.places.values(place_of(atom, len(party) + 1))
        numbers = [without_quotes(term) for term in joined if isinstance(term, str)]
        values: list[Term] = [
            n for n in numbers if is_amount(n) and any(s.matches(n) for s in slots)
        ]
        values += [word for slot in slots for word in slot.symbols]
        yield from self.variable_errors(atom, len(party) + 1, values, everything)
        names = list(dict.fromkeys(slot.issue.name for slot in slots))
        what = f"a value of `{names[0]}`" if len(names) == 1 else "a value of any issue"
        for sign, term in [
            *(("=", term) for term in alternatives(value)),
            *tests(self.statement.tree, value),
        ]:
            if sign in ORDERS:
                yield from self._ranked(atom, term, slots)
            elif not any(may_take(slot, term) for slot in slots):
                spans = (list(map(spell, s.symbols)) or [s.span] for s in slots)
                yield self._unknown(atom, term, what, [w for span in spans for w in span])

    def named(self, argument: Term) -> list[Term]:
        """The fixed terms that an argument is, or is compared with by `=` or `!=`."""
        tested = (term for sign, term in tests(self.statement.tree, argument) if sign not in ORDERS)
        return [term for term in (*alternatives(argument), *tested) if not is_open(term)]

    def variable_errors(
        self, atom: Function, index: int, known: list[Term], others: Iterable[Term]
    ) -> Iterator[SpecError]:
        """The errors for an argument that is a variable.

        It may be a known name written with a capital, or be joined to a fact with a misspelt value.
        """
        variable, rule = atom.arguments[index], self.statement.tree
        if not isinstance(variable, Variable) or variable.name == "_":
            return
        if occurrences(rule, variable) == 1:
            # One letter is the usual name of a variable, whatever else is called so.
            alike = [term for term in known if variable.name[1:] or term == variable.name]
            yield from filter(None, [capitalised(self.statement, variable, alike)])
        values = self.words.places.values(place_of(atom, index))
        stated = {
            value: own[0]
            for value, found in values.items()
            if (own := [w for w in found if w.stated])
        }
        unlisted, strays = (
            [term for term in known if term not in stated],
            stated.keys() - set(others),
        )
        for stray in strays if len(strays) * len(unlisted) <= _MOST_COMPARED else ():
            if (meant := meant_value(stray, unlisted)) is not None:
                yield stated[stray].statement.error(
                    f"`{excerpt(spell(stray))}` is in no deal, so the rule on line "
                    f"{self.statement.line} can never use this fact. "
                    f"Did you mean `{spell(meant)}`?",
                    stated[stray].at,
                )

    def _ranked(self, atom: Function, term: Term, slots: list[Slot]) -> Iterator[SpecError]:
        """Refuse to order a word against a number, since clingo puts every word above."""
        values = (value for slot in slots for value in slot.symbols or [0])
        if is_ground(term) and not any(is_amount(v) == is_amount(term) for v in values):
            yield self.statement.error(
                f"`{atom.arguments[-1]}` cannot be ranked against `{excerpt(spell(term))}`, "
                f"because the values of `{slots[0].issue.name}` are "
                f"{'words' if is_amount(term) else 'numbers'}. Name the values, "
                "or give them sizes with facts such as `size(large, 3).`",
                atom.at,
            )

    def unknown(self, atom: Function, term: Term, what: str, known: list[Term]) -> SpecError:
        """The error for a term that is none of the known ones."""
        return self._unknown(atom, term, what, list(map(spell, known)))

    def _unknown(self, atom: Function, term: Term, what: str, known: list[str]) -> SpecError:
        # A suggestion looks past quotes, which would make short names seem unlike.
        bare = {written.strip('"'): written for written in known}
        meant = nearest(unquoted(term), bare)
        hint = (
            f"Did you mean `{bare[meant]}`?"
            if meant
            else f"Write one of: {excerpt(', '.join(dict.fromkeys(known)), 200)}."
        )
        problem = f"`{excerpt(spell(term))}` is not {what}, so this rule would never work. {hint}"
        return self.statement.error(problem, atom.at, missing=unquoted(term))
