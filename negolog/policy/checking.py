"""Type errors: conditions that could never match, or that would not mean what they seem to.

A guess at a misspelling only improves a message.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import Any

from negolog.engines.caching import cached_property
from negolog.errors import SpecError, excerpt, nearest
from negolog.language import (
    Function,
    Operation,
    Pool,
    Term,
    Variable,
    alternatives,
    is_ground,
    may_match,
    signature,
    spell,
    subterms,
    symbol,
    unquoted,
    variables,
)
from negolog.logic.conclusions import weighed_predicates
from negolog.policy.deals import GOAL, issues_everywhere, tests
from negolog.policy.declared_types import any_line, declared_types
from negolog.policy.profile import Profile
from negolog.spec import Spec, Statement
from negolog.spec.binding import global_names
from negolog.spec.mistakes import capitalised
from negolog.spec.outline import signed
from negolog.spec.slips import meant_value
from negolog.spec.statement import Derived
from negolog.spec.syntax import (
    ORDERS,
    Aggregate,
    Comparison,
    Part,
    Rule,
    atoms_of,
    own_terms,
    terms_of,
    uses,
)
from negolog.spec.types import (
    DATE,
    DECIMAL,
    EXTREME,
    TEXT,
    WHOLE,
    Listed,
    Place,
    Scope,
    Span,
    Type,
    Typing,
    common,
    described,
    kinds,
    place_of,
    type_of,
)
from negolog.spec.vocabulary import DEALS, LISTED_SECTIONS, RULE_SECTIONS, as_rule, asked, concluded

_ANYTHING = frozenset([WHOLE, DECIMAL, DATE, TEXT])
_NUMERALS = frozenset([TEXT, WHOLE])
_MOST_COMPARED = 10_000


def faulty_rules(spec: Spec, profile: Profile | None) -> Iterator[SpecError]:
    """The type errors of the hard rules, and of what `pr` and `pa` do with inputs."""
    words, checker = spec.vocabulary, _Checker(spec, profile)
    for statement in words.hard:
        yield from checker.errors(statement)
    for statement in words.knowledge if words.known_inputs else ():
        yield from checker.mismatches(statement)
    for statement in words.properties:
        yield from checker.mismatches(statement, only_deals=True)
    yield from _quoted_for_bare(spec)


def _quoted_for_bare(spec: Spec) -> Iterator[SpecError]:
    """Quoted text, where an input's text is a bare name or a number since a deal has it so."""
    words = spec.vocabulary
    for place in filter(words.meets_text_input, words.joined_inputs):
        for value, (first, *_) in words.places.values(place).items():
            if isinstance(value, str) and (bare := words.text_term(value, place)) != value:
                yield first.statement.error(
                    f"`{excerpt(spell(value))}` never matches here, since a deal has this text "
                    f"without quotes. Write `{excerpt(spell(bare))}`.",
                    first.at,
                )


def faulty_properties(spec: Spec, profile: Profile | None) -> Iterator[SpecError]:
    """The errors of the properties. They keep no agent from signing, so only a proof asks."""
    words, checker = spec.vocabulary, _Checker(spec, profile)
    for statement in words.properties:
        yield from checker.errors(statement)
    for own, (statement, atom) in asked(words.properties).items():
        if own not in words.described | DEALS and (own.arity or own not in words.asked):
            yield statement.error(
                f"nothing supplies `{own}`, so this property would hold for no good reason. "
                "Declare it under `inputs`, or conclude it.",
                atom.at,
                missing=own.name,
            )


class _Checker:
    def __init__(self, spec: Spec, profile: Profile | None) -> None:
        self.spec, self.words = spec, spec.vocabulary
        words, declared = self.words, defaultdict(set, declared_types(spec, profile))
        for own in words.announced | (words.asked.keys() - words.supplied - DEALS):
            for index in range(own.arity):  # Anything may be heard.
                declared[own.name, own.arity, index] |= _ANYTHING
        everywhere = issues_everywhere(spec, profile).values()
        self.issues = {issue.name for issues in everywhere for issue in issues}
        if self.issues <= {GOAL}:  # Commitments may come before the issues of a scenario file.
            for place in (("deal", 3, 1), ("deal", 3, 2)):
                declared[place] |= _ANYTHING
        others = (s.tree for s in spec.elsewhere(*RULE_SECTIONS) if isinstance(s.tree, Rule))
        rules = [*(s.tree for s in (*words.knowledge, *words.hard, *words.properties)), *others]
        listed = [as_rule(statement).tree for statement in spec.everywhere(*LISTED_SECTIONS)]
        self.typing = Typing([*rules, *listed], declared)
        heads = (a for rule in (*rules, *listed) for a, role in uses(rule) if role == "concludes")
        self._denials = {signature(atom) for atom in heads if atom.negative}
        # Evidence supplies an atom in either sign, whichever way it happens to point.
        derived = concluded(s for s in words.knowledge if isinstance(s, Derived))
        self._denials |= derived & weighed_predicates(spec)

    def errors(self, statement: Statement) -> Iterator[SpecError]:
        if statement.tree.plain and not statement.tree.body:
            return
        yield from self.mismatches(statement)
        yield from self._denials_of_nothing(statement)
        yield from self._outside_sets(statement)
        for part, scope in self.typing.scoped(statement.tree):
            yield from self._names_by_size(statement, part, scope)
            yield from _lost_quotients(statement, part, scope)

    # Conditions that never match.

    def mismatches(self, statement: Statement, only_deals: bool = False) -> Iterator[SpecError]:
        rule = statement.tree
        conditions = {id(use.atom) for use in uses(rule) if use.role != "concludes"}
        shared, joined = global_names(rule), defaultdict[Any, list[tuple[Function, int]]](list)
        for part, scope in self.typing.scoped(rule) if conditions or rule.body else ():
            for atom in atoms_of(part) if isinstance(part, Function | Pool) else ():
                is_checked = id(atom) in conditions and (atom.name == "deal" or not only_deals)
                for index, term in enumerate(atom.arguments if is_checked else ()):
                    own = self.typing.at(atom, index)
                    yield from self._unmatched(statement, term, own, atom.at, {})
                    if isinstance(term, Variable) and term.name != "_":
                        joined[term.name, term.name in shared or id(scope)].append((atom, index))
                        yield from self._slips(statement, atom, index, own)
            for left, sign, right in part.pairs() if isinstance(part, Comparison) else ():
                for one, other in ((left, right), (right, left)) if sign not in ORDERS else ():
                    if not is_ground(one):
                        own = type_of(one, scope)
                        yield from self._unmatched(
                            statement, other, own, getattr(part, "at", 0), scope
                        )
        for (name, _), places in joined.items():
            for (first, at), (second, other_at) in combinations(places, 2):
                types = self.typing.at(first, at), self.typing.at(second, other_at)
                if all(types) and not _can_match(*types):
                    yield statement.error(
                        f"`{name}` is {described(types[0])} in `{first.name}` and "
                        f"{described(types[1])} in `{second.name}`, and the two never match. "
                        "Give both one type, and write numbers without quotes.",
                        second.at,
                    )

    def _unmatched(
        self, statement: Statement, term: Term, own: Type, at: int, scope: Scope
    ) -> Iterator[SpecError]:
        """An error for each alternative of a term that no value of a type can equal."""
        for one in alternatives(term):
            is_value = isinstance(one, int | str) or (
                isinstance(one, Function) and one.name[:1] != "#"
            )
            written = {Listed(one, "")} if is_value else type_of(one, scope)
            listed = [member for member in own if isinstance(member, Listed)]
            if not (own and written) or written == {EXTREME}:
                continue
            if isinstance(one, Function) and _is_line(one, own):
                yield from _quoted_keys(statement, one, at)
            elif is_value and any(may_match(one, member.value) for member in listed):
                continue
            elif not _can_match(written, own):
                yield statement.error(
                    self._never(one, written, own, listed), at, missing=unquoted(one)
                )
            elif self.issues <= {GOAL} and is_value and _just_misses(one, listed):
                yield statement.error(self._never(one, written, own, listed), at)

    def _declared_order(self, member: Listed) -> tuple[str, int]:
        texts = (statement.text for statement in self.spec.everywhere("issues", "inputs", "goal"))
        return member.of, " ".join(texts).find(unquoted(member.value))

    def _never(self, term: Term, written: Type, own: Type, listed: Sequence[Listed]) -> str:
        shown, owners = f"`{excerpt(spell(term))}`", {member.of for member in listed}
        if not listed or (not is_ground(term) and not isinstance(term, Function)):
            what = f"{shown} is {described(kinds(written))}, where {described(own)} stands"
            return f"{what}, and the two never match. Write dates and numbers without quotes."
        what = (
            "not a value of any issue" if owners <= self.issues else "not a value that stands here"
        )
        if len(owners) == 1:
            (owner,) = owners
            what = f"{'not a' if owner in self.issues else 'no'} value of `{owner}`"
            what = "not an issue" if owner == "deal" else what
        # A suggestion looks past quotes, which would make short names seem unlike.
        bare = {unquoted(m.value): spell(m.value) for m in sorted(listed, key=self._declared_order)}
        meant = nearest(unquoted(term), bare)
        known = excerpt(", ".join(bare.values()), 200)
        hint = f"Did you mean `{bare[meant]}`?" if meant else f"Write one of: {known}."
        return f"{shown} is {what}, so this rule would never work. {hint}"

    def _slips(
        self, statement: Statement, atom: Function, index: int, own: Type
    ) -> Iterator[SpecError]:
        """A variable that is a listed value with a capital, or meets a misspelt one in a fact."""
        variable, rule = atom.arguments[index], statement.tree
        assert isinstance(variable, Variable)
        if not (values := [member.value for member in own if isinstance(member, Listed)]):
            return
        if Counter(variables(*terms_of(*rule.head, *rule.body)))[variable] == 1:
            # One letter is the usual name of a variable, whatever else is called so.
            alike = [value for value in values if variable.name[1:] or value == variable.name]
            yield from filter(None, [capitalised(statement, variable, alike)])
        written = self.words.places.values(place_of(atom, index)).items()
        stated = {value: w for value, found in written for w in reversed(found) if w.stated}
        unlisted, strays = [v for v in values if v not in stated], stated.keys() - set(values)
        for stray in strays if len(strays) * len(unlisted) <= _MOST_COMPARED else ():
            if (meant := meant_value(stray, unlisted)) is not None:
                yield stated[stray].statement.error(
                    f"`{excerpt(spell(stray))}` never matches `{atom.name}`, so the rule on line "
                    f"{statement.line} can never use this fact. Did you mean `{spell(meant)}`?",
                    stated[stray].at,
                )

    @cached_property
    def _sets(self) -> dict[Place, list[Term]]:
        """The names in each place that only the heads of hard rules fill, and with names alone."""
        words, found = self.words, defaultdict[Place, list[Term]](list)
        rules = [*words.hard, *words.properties, *self.spec.elsewhere(*RULE_SECTIONS)]
        rules = [rule for rule in rules if isinstance(rule.tree, Rule)]
        derived = concluded(rule for rule in rules if rule.tree.body)
        derived -= words.known | words.announced | words.given
        for atom, role in (use for rule in rules for use in uses(rule.tree)):
            if role == "concludes" and signature(atom) in derived:
                for index, term in enumerate(atom.arguments):
                    found[place_of(atom, index)] += alternatives(term)
        return {place: own for place, own in found.items() if all(map(_is_name, own))}

    def _outside_sets(self, statement: Statement) -> Iterator[SpecError]:
        """A name that is asked of a predicate whose rules never conclude it."""
        for atom in (use.atom for use in uses(statement.tree) if use.role != "concludes"):
            for index, term in enumerate(atom.arguments):
                own = self._sets.get(place_of(atom, index), [])
                equated = (
                    other for sign, other in tests(statement.tree, term) if sign not in ORDERS
                )
                for one in (*alternatives(term), *equated) if own else ():
                    if _is_name(one) and one not in own:
                        listed = [Listed(value, atom.name) for value in own]
                        yield statement.error(self._never(one, {TEXT}, {TEXT}, listed), atom.at)

    def _denials_of_nothing(self, statement: Statement) -> Iterator[SpecError]:
        words = self.words
        deniable = self._denials | words.given | words.announced | DEALS
        deniable |= concluded(self.spec.everywhere("hypotheses"))
        for atom, role in uses(statement.tree):
            own = signature(atom)
            if atom.negative and role != "concludes" and own in words.described - deniable:
                meant = f"`not {atom.name}`"
                if role != "needs":
                    meant = f"`{atom.name}` in place of `not -{atom.name}`"
                yield statement.error(
                    f"nothing concludes `{signed(atom)}`, which means that it is known to be "
                    f"false. Write {meant} or, if it may be heard, add "
                    f"`#defined {own.name}/{own.arity}.`",
                    atom.at,
                )

    # Comparisons by size.

    def _names_by_size(self, statement: Statement, part: Part, scope: Scope) -> Iterator[SpecError]:
        sides: list[tuple[Any, Type, Term]] = []
        if isinstance(part, Comparison):
            sides = [(a, type_of(a, scope), b) for a, sign, b in part.pairs() if sign in ORDERS]
        elif isinstance(part, Aggregate) and part.function in ("#min", "#max"):
            total = self.typing.total(part, scope) - {EXTREME}
            weights = (term for element in part.elements for term in element.terms[:1])
            sides = [
                (w, total, bound) for w in weights for sign, bound in part.guards if sign in ORDERS
            ]
        for left, own, right in sides:
            first, second = kinds(own) - {EXTREME}, kinds(type_of(right, scope)) - {EXTREME}
            are_names = first == second == {TEXT} and not _are_alike(statement.tree, left, right)
            is_fixed = is_ground(left) or is_ground(right)
            is_mixed = (
                is_fixed and first and second and {TEXT} in (first, second) and not first & second
            )
            if are_names or is_mixed:
                yield statement.error(
                    f"`{excerpt(spell(left))}` cannot be ranked against `{excerpt(spell(right))}`, "
                    "because names and text have no size. Write numbers and dates without quotes, "
                    "or give the names sizes with facts such as `size(large, 3).`",
                    getattr(part, "at", 0),
                )


def _can_match(first: Type, second: Type) -> bool:
    """Whether two types share a value. Text may spell a whole number, but not a decimal."""
    is_text_and_decimal = {frozenset(first), frozenset(second)} == {_NUMERALS, frozenset([DECIMAL])}
    return bool(common(first, second)) and not is_text_and_decimal


def _is_name(term: Term) -> bool:
    return isinstance(term, str) or (isinstance(term, Function) and not term.arguments)


def _is_line(term: Function, own: Type) -> bool:
    return Listed(any_line(term.name, len(term.arguments)), "deal") in own and bool(term.arguments)


def _quoted_keys(statement: Statement, line: Function, at: int) -> Iterator[SpecError]:
    for key in (one for argument in line.arguments for one in alternatives(argument)):
        if isinstance(key, str) and symbol(key) != key:
            yield statement.error(f"`{spell(key)}` names no line. Write it without quotes.", at)


def _just_misses(term: Term, listed: Sequence[Listed]) -> bool:
    values = [member.value for member in listed]
    return term not in values and meant_value(term, values) is not None


def _are_alike(rule: Rule, first: Term, second: Term) -> bool:
    """Whether two terms both come from one argument of one predicate."""

    def places(term: Term) -> set[object]:
        atoms = (atom for atom, role in uses(rule) if role == "needs")
        return {place_of(a, n) for a in atoms for n, own in enumerate(a.arguments) if own == term}

    return bool(places(first) & places(second))


def _lost_quotients(statement: Statement, part: Part, scope: Scope) -> Iterator[SpecError]:
    """Divisions of whole numbers whose dividends are always smaller than their divisors."""
    for term in subterms(*own_terms(part)):
        if isinstance(term, Operation) and term.operator == "/":
            dividends, divisors = (_sizes(operand, scope) for operand in term.arguments)
            if dividends and divisors and 0 < dividends.most < divisors.least:
                dividend, divisor = term.arguments
                exact = (
                    f"{term}.0"
                    if isinstance(divisor, int)
                    else f"{spell(dividend)} * 1.0 / {divisor}"
                )
                yield statement.error(
                    f"`{term}` is always 0, since it divides whole numbers and drops the "
                    f"remainder. Write `{exact}` to divide exactly.",
                    term.at,
                )


def _sizes(term: Term, scope: Scope) -> Span | None:
    """Bounds on the absolute value of a term, if it is a whole number with known bounds."""
    if isinstance(term, int):
        return Span(abs(term), abs(term))
    members: Iterable[Any] = type_of(term, scope)
    spans: list[Any] = [_sizes(m.value, {}) if isinstance(m, Listed) else m for m in members]
    if not spans or not all(isinstance(span, Span) for span in spans):
        return None
    return Span(min(span.least for span in spans), max(span.most for span in spans))
