"""Checking and classifying the literals that an agent's owner gives as `heard` with an offer.

They come from the owner, so each is a fact. One that the spec cannot use is an error, because the
owner would otherwise believe that it had switched a rule on.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import TYPE_CHECKING, NamedTuple

from negolog.errors import NegologError, excerpt
from negolog.language import (
    Function,
    Literal,
    Pool,
    Term,
    is_amount,
    literal,
    parse_literal,
    signature,
    spell,
    symbol,
    unquoted,
)
from negolog.spec import Spec, Statement
from negolog.spec.places import filled
from negolog.spec.slips import AS_THERE, meant_value, plainly, without_quotes
from negolog.spec.syntax import Rule, uses
from negolog.spec.vocabulary import DEALS, RULE_SECTIONS, Vocabulary, asked, concluded

if TYPE_CHECKING:
    from negolog.logic.abduction import Knowledge

Literals = frozenset[Literal]

CLAIMED = "_claimed"
"""`_claimed(L)` marks L as a claim of the other party that no hypothesis lists.

Such a claim can forbid a deal, but never allow one.
"""


class Told(NamedTuple):
    """Heard literals, grouped by how each is used."""

    goals: Literals
    """The goals of the deal under discussion."""
    answers: Literals
    """Hypotheses and their denials."""
    concluded: Literals
    """Literals that `pr` and `pa` can conclude. They are not added: a support must derive them."""
    further: Literals
    """Other facts that `pr` or `pa` use."""
    direct: Literals
    """Facts that only hard rules use."""
    claims: Literals
    """The other party's claims that no hypothesis lists."""


def classify_heard(heard: Literals, spec: Spec, knowledge: Knowledge | None) -> Told:
    """Group heard literals by how each is used. One that the spec cannot use is an error."""
    found: dict[str, set[Literal]] = {kind: set() for kind in Told._fields}
    for member in sorted(heard):
        tree = parse_literal(literal(member) if "." in member else member)
        claim = spell(tree.arguments[0]) if signature(tree) == (CLAIMED, 1) else ""
        if claim and can_only_hurt(claim, spec, knowledge):
            found["claims"].add(claim)
            continue
        try:
            if kind := _kind(tree, spec.vocabulary, knowledge):
                found[kind].add(member if kind in ("direct", "further") else str(tree))
        except NegologError as error:
            raise NegologError(
                f"`{excerpt(member)}` cannot be heard: {error.problem}", spec.path
            ) from None
    _require_one_spelling(found["direct"] | found["further"], spec)
    return Told(*map(frozenset, found.values()))


def can_only_hurt(claim: Literal, spec: Spec, knowledge: Knowledge | None) -> bool:
    """Whether a claim answers no hypothesis, and hard rules must hold with and without it."""
    is_unlisted = knowledge is not None and knowledge.declared.is_unlisted(claim)
    return is_unlisted or claim in spec.vocabulary.only_heard


def _require_one_spelling(facts: Iterable[Literal], spec: Spec) -> None:
    """Refuse a name that is heard both quoted and bare, in places that rules join."""
    seen: dict[tuple[object, Term], Term] = {}
    for place, value in (pair for fact in sorted(facts) for pair in filled(parse_literal(fact))):
        key = spec.vocabulary.places.group(place), without_quotes(value)
        if (other := seen.setdefault(key, value)) != value:
            raise NegologError(
                f"both `{spell(other)}` and `{spell(value)}` are heard, and rules compare the two, "
                f"which never match. {AS_THERE}",
                spec.path,
            )


def _kind(tree: Function, words: Vocabulary, knowledge: Knowledge | None) -> str | None:
    """The field of `Told` that a literal belongs in; None if it is for another partner."""
    member, own = str(tree), signature(tree)
    if own in words.given:
        if getattr(words.inputs[own.name].tree, "kind", "") == "approval":
            return "direct"
        raise NegologError(f"it is an input. Give it with `with_inputs({own.name}=...)`.")
    if knowledge is not None:
        declared = knowledge.declared
        if member in declared.answers:
            return "answers"
        if member in declared.goals:
            return "goals"
        if declared.is_disinformation(member):
            raise NegologError(
                "it is the agent's own lie or bs, which never reaches its rules. If it is "
                "true, move it to `pr`."
            )
        if member in knowledge.literals and own not in words.announced:
            return "concluded"
    return _kind_of_fact(tree, words, knowledge)


def _kind_of_fact(tree: Function, words: Vocabulary, knowledge: Knowledge | None) -> str | None:
    if (own := signature(tree)) in DEALS:
        raise NegologError("`deal` is the offer itself. Put this value in the offer.")
    used = own in words.asked or own in words.known or own in concluded(words.hard)
    if not used and own not in words.announced:
        elsewhere = words.spec.elsewhere(*RULE_SECTIONS, "hypotheses", "goal")
        if own in asked(elsewhere) or own in concluded(elsewhere):
            return None  # It is for dealings with another partner.
        meant = words.meant(own, {*words.asked, *words.supplied})
        hint = (
            f" Did you mean `{meant}`?" if meant else " Leave it out, or write a rule that uses it."
        )
        raise NegologError(f"no rule uses `{own}`.{hint}")
    is_question = knowledge is not None and own in knowledge.declared.questions
    if own not in words.announced and not is_question and (rule := _concluding(tree, words)):
        raise NegologError(
            f"it is a conclusion of the rule on line {rule.line}. Give its grounds instead or, "
            f"if it may also be heard, add `#defined {own.name}/{own.arity}.`"
        )
    for problem in _mistyped(tree, words):
        raise NegologError(problem)
    return "further" if own in words.known or own in asked(words.knowledge) else "direct"


def _concluding(tree: Function, words: Vocabulary) -> Statement | None:
    """A rule that concludes this signed predicate, if there is one.

    The facts under `pr` do not count, since the owner may add to them.
    """
    general = (
        statement
        for statement in words.spec.rules.pr
        if statement.tree.body or not _is_atom(statement.tree)
    )
    for statement in (*words.hard, *words.spec.rules.pa, *general):
        for found, role in uses(statement.tree):
            is_alike = signature(found) == signature(tree) and found.negative == tree.negative
            if role == "concludes" and is_alike:
                return statement
    return None


def _is_atom(rule: Rule) -> bool:
    return len(rule.head) == 1 and isinstance(rule.head[0], Function | Pool)


def _mistyped(tree: Function, words: Vocabulary) -> Iterator[str]:
    """A message for each argument whose type or quoting differs from what rules compare it with."""
    own = signature(tree)
    for place, value in filled(tree):
        known = words.places.values(place)
        if value in known:
            continue
        shapes = words.places.shapes(place)
        if isinstance(value, Function) and value.arguments and shapes:
            if (shape := signature(value)) not in shapes and (meant := words.meant(shape, shapes)):
                yield f"rules write `{meant}`, which `{spell(value)}` never matches."
        elif words.places.is_numeric(place) and not is_amount(value):
            yield f"rules need a number where it has `{spell(value)}`. Write one without quotes."
        elif same := [other for other in known if plainly(other) == plainly(value)]:
            yield (
                f"rules write `{spell(same[0])}`, which `{spell(value)}` never matches. {AS_THERE}"
            )
        elif words.meets_text_input(place) and value != (
            meant_text := words.text_term(unquoted(value), place)
        ):
            yield f"inputs have `{spell(meant_text)}`, which `{spell(value)}` never matches."
        elif own not in words.announced and (slip := _slip(value, known)):
            yield (
                f"rules write `{spell(slip)}`, which `{spell(value)}` never matches. If it is "
                f"another value, add `#defined {own.name}/{own.arity}.`"
            )
        elif known and not any(_is_like(value, other) for other in known):
            yield (
                f"rules have values such as `{spell(next(iter(known)))}` where it has "
                f"`{spell(value)}`. Write it in the same way."
            )


def _slip(value: Term, known: Iterable[Term]) -> Term | None:
    """The known value that this one is a typo for, if there is one.

    Letters may be swapped, added or left out, but not replaced: `iceland` is no typo for `ireland`.
    """
    text = unquoted(value)
    others = (v for v in known if len(unquoted(v)) != len(text) or set(unquoted(v)) == set(text))
    return meant_value(value, others)


def _is_like(value: Term, other: Term) -> bool:
    """Whether two values are of one type. Text that has to be quoted is like a name."""

    def kind(term: Term) -> object:
        if isinstance(term, Decimal):
            return int
        if isinstance(term, Function):
            return bool(term.arguments)
        return False if isinstance(term, str) and isinstance(symbol(term), str) else type(term)

    return kind(value) == kind(other) or (isinstance(value, str) and isinstance(other, str))


def refuse_ignored(heard: Literals, spec: Spec, knowledge: Knowledge) -> None:
    """Refuse a literal heard with a proposal that looks meant as a fact, but would be ignored.

    With a proposal, `heard` is the other party's word, which counts only for hypotheses.
    """
    words, declared = spec.vocabulary, knowledge.declared
    waited_for = (words.announced | asked(words.hard).keys()) - words.known - concluded(words.hard)
    for member in sorted(heard - declared.answers):
        if signature(member) in waited_for:
            raise NegologError(
                f"`{excerpt(member)}` would be no fact: with a proposal, `heard` is what the other "
                "party has said. List it under `hypotheses` or, if it is your own word, add it "
                'with `agent.updated("pr", add=...)`.',
                spec.path,
            )
