"""The `deal` atoms of hard rules: what they can match, and what their values are compared with."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from negolog.offers.slots import Slot
from negolog.policy.issues import Issue
from negolog.spec import Spec
from negolog.spec.kinds import Place, place_of
from negolog.spec.syntax import Comparison, Rule, parts, terms_of, uses
from negolog.spec.vocabulary import DEALS, Vocabulary
from negolog.terms import (
    Function,
    Operation,
    Term,
    Variable,
    alternatives,
    is_ground,
    signature,
    symbol,
    variables,
)

GOAL = "goal"
"""The issue under which hard rules see the goals of a deal: deal(Partner, goal, Goal)."""


def goal_issue(goals: Iterable[str]) -> Issue:
    """An agent's goals, as its hard rules see them."""
    return Issue(GOAL, "qualitative", table=dict.fromkeys(goals, 1.0))


def deal_atoms(rule: Rule) -> Iterator[Function]:
    """The atoms `deal(Issue, Value)` and `deal(Partner, Issue, Value)` of a rule."""
    return (atom for atom, _ in uses(rule) if atom.name == "deal" and len(atom.arguments) in (2, 3))


def passed_on(words: Vocabulary) -> dict[Place, set[tuple[Function, int]]]:
    """The arguments of helper predicates whose values all come from `deal` atoms.

    Each maps to those `deal` atoms, with the positions in them that its values come from.
    """
    heads: dict[Place, list[tuple[Term, Rule]]] = defaultdict(list)
    for rule in (statement.tree for statement in words.hard):
        for atom, role in uses(rule):
            if role == "concludes" and signature(atom) not in words.known | words.announced:
                for index, term in enumerate(atom.arguments):
                    heads[place_of(atom, index)].append((term, rule))
    found: dict[Place, set[tuple[Function, int]]] = {}

    def origins(term: Term, rule: Rule) -> set[tuple[Function, int]]:
        for atom in rule.body if isinstance(term, Variable) else ():
            if isinstance(atom, Function) and term in atom.arguments:
                index = atom.arguments.index(term)
                if signature(atom) in DEALS:
                    return {(atom, index)}
                if place_of(atom, index) in found:
                    return found[place_of(atom, index)]
        return set()

    while fresh := {
        place: set().union(*(origins(*head) for head in own))
        for place, own in heads.items()
        if place not in found and all(origins(*head) for head in own)
    }:
        found |= fresh
    return found


def asked_through(
    rule: Rule, helpers: Mapping[Place, set[tuple[Function, int]]]
) -> Iterator[list[Function]]:
    """For each helper argument in a rule's conditions, the `deal` atoms that it stands for.

    `helpers` is the result of `passed_on`.
    """
    for atom, role in uses(rule):
        for index, term in enumerate(atom.arguments if role != "concludes" else ()):
            alike = []
            for deal, position in sorted(helpers.get(place_of(atom, index), ()), key=str):
                terms = [t if is_ground(t) else Variable("_") for t in deal.arguments]
                terms[position] = term
                alike.append(Function("deal", tuple(terms), at=atom.at))
            if alike:
                yield alike


def sees_goals(spec: Spec, arity: int, alone: bool) -> bool:
    """Whether `deal` atoms of this arity match goals. `alone` means that the deal has no terms.

    They do if one of them names `goal`. Otherwise a variable for the issue reaches the goals only
    where these are all the deal has, and no rule takes the value for a number.
    """
    words = spec.vocabulary
    atoms = (
        atom
        for rule in words.hard
        for atom in deal_atoms(rule.tree)
        if len(atom.arguments) == arity
    )
    if any(Function(GOAL) in alternatives(atom.arguments[-2]) for atom in atoms):
        return True
    about_terms = arity == 2 and bool(spec.everywhere("issues"))
    return alone and not about_terms and not words.places.is_numeric(("deal", arity, arity - 1))


def is_open(term: Term) -> bool:
    """Whether only grounding can tell what a term is: a variable, a range or a calculation."""
    return isinstance(term, Variable | Operation)


def may_be(argument: Term, value: Term) -> bool:
    """Whether an argument, which may be a pool, can match a value."""
    return any(is_open(term) or term == value for term in alternatives(argument))


def span(term: Term) -> range | None:
    """The numbers of a fixed range."""
    match term:
        case Operation("..", (int(low), int(high))):
            return range(low, high + 1)
    return None


def may_take(slot: Slot, term: Term) -> bool:
    """Whether a term, which is no pool, can match a value of a slot."""
    if (numbers := span(term)) is None:
        return is_open(term) or slot.matches(term)
    if slot.symbols:
        return any(isinstance(value, int) and value in numbers for value in slot.symbols)
    low, high = (slot.number(end) or 0 for end in (slot.issue.low, slot.issue.high))
    return max(numbers.start, low) <= min(numbers.stop - 1, high)


def matching(atom: Function, slots: Iterable[Slot], partner: Term) -> Iterator[Slot]:
    """The slots that a `deal` atom can match, where the offer in hand is for `partner`."""
    *party, issue, value = atom.arguments
    for slot in slots:
        whose = partner if slot.partner is None else symbol(slot.partner)
        reached = may_be(party[0], whose) if party else slot.partner is None
        named = reached and may_be(issue, symbol(slot.issue.name))
        if named and any(may_take(slot, term) for term in alternatives(value)):
            yield slot


def occurrences(rule: Rule, variable: Term) -> int:
    """How often a variable occurs in a rule."""
    return variables(*terms_of(*rule.head, *rule.body)).count(variable)  # type: ignore[arg-type]


def tests(rule: Rule, variable: Term) -> Iterator[tuple[str, Term]]:
    """The terms with which a rule compares a bare variable, each with the comparison operator."""
    for part in parts(*rule.head, *rule.body) if isinstance(variable, Variable) else ():
        for left, sign, right in part.links() if isinstance(part, Comparison) else ():
            for one, other in ((left, right), (right, left)):
                if one == variable != Variable("_"):
                    yield from ((sign, term) for term in alternatives(other))
