"""Validating a message from outside. No error here reveals a rule, a bound or an input."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from negolog.errors import NegologError, excerpt
from negolog.language import complements
from negolog.language.exact import as_decimal, given_number
from negolog.lines import flattened
from negolog.logic.proposal import Proposal, terms_of
from negolog.policy.issues import value_text
from negolog.protocols.conversation.policy import Issue, Value
from negolog.protocols.conversation.replies import Answer, BadMessage, Stale
from negolog.protocols.conversation.state import as_proposal

MOST_LITERALS, MOST_CHARACTERS, MOST_DIGITS = 100, 200, 40
_ACTS = ("accept", "reject", "quit")

Named = Proposal | Mapping[str, Any]
"""An offer that someone means: its terms alone, or the whole of it."""


@dataclass(frozen=True)
class Acceptance:
    """An acceptance of one offer, and of no other."""

    offer: Named


def with_terms(message: object, terms: Named | None) -> object:
    """A message together with the `terms` that came with it, which only an acceptance takes."""
    if terms is None:
        return message
    if act_of(message) != "accept":
        raise BadMessage('only "accept" comes with `terms`.')
    return Acceptance(terms)


def act_of(message: object) -> str | None:
    """The act of a message that is no offer, or else None."""
    word = message.act if isinstance(message, Answer) else message
    act = word.strip().casefold() if isinstance(word, str) else None
    return act if act in _ACTS else None


def read_message(message: object, issues: Mapping[str, Issue] | None) -> Any:
    """A message as an act, an `Acceptance`, terms or a proposal. On goals, `issues` is None."""
    if isinstance(message, Acceptance):
        return message
    if isinstance(message, Answer) and message.offer and message.act in ("accept", "propose"):
        if message.act == "accept":
            return Acceptance(message.offer)
        message = message.offer
    if act := act_of(message):
        return act
    if isinstance(message, Mapping) and issues is not None:
        return _terms(message, issues)
    if not isinstance(message, Proposal) or bool(message.terms) != (issues is not None):
        wanted = "a proposal on goals" if issues is None else "an offer with terms"
        raise BadMessage(f'a message is {wanted}, "accept" or "quit".')
    members = message.goals | message.assumptions | message.conditions
    if len(members) > MOST_LITERALS or any(len(member) > MOST_CHARACTERS for member in members):
        raise BadMessage(
            f"a message has at most {MOST_LITERALS} claims, of {MOST_CHARACTERS} characters each."
        )
    if both := members & complements(members):
        raise BadMessage(f"the message says both `{max(both)}` and its denial. Leave one out.")
    if issues is None:
        return message
    terms = _terms(message.terms, issues)
    return message.having(terms=terms) if members else terms


def require_whole(offer: Named, issues: Mapping[str, Issue], optional: Collection[str]) -> None:
    """Refuse an offer with a slip: an issue left out, or a number off its step or its range.

    An end of a range that an input sets may be a secret, so passing it is no slip. Nor is a bid
    that is too generous.
    """
    terms = terms_of(offer)
    needed = (n for n, issue in issues.items() if issue.default is None and n not in optional)
    if absent := [f"`{name}`" for name in needed if name not in terms]:
        raise BadMessage(f"the offer needs a value for {excerpt(', '.join(absent), 200)}.")
    for name, value in terms.items():
        issue = issues[name]
        if not issue.curve or issue.holds(value):
            continue
        if issue.step and (number := given_number(value)) is not None and number % issue.step:
            steps = f"steps of {issue.typed(issue.step)}" if issue.step < 1 else "whole numbers"
            raise BadMessage(f"`{name}` goes in {steps}.")
        end, words = ("low", "at least") if value < issue.low else ("high", "at most")
        is_generous = not issue.requested and issue.rising == (end == "high")
        if not issue.is_given(end) and not is_generous:
            raise BadMessage(f"`{name}` is {words} {value_text(getattr(issue, end))}.")


def singles_out(named: Named, offer: Proposal | None, earlier: Iterable[Proposal] = ()) -> bool:
    """Whether `named` can only mean `offer`, and none of the `earlier` offers that differ from it.

    >>> offer = Proposal(terms={"price": 80}, assumptions=["nonprofit"])
    >>> singles_out({"price": "80.00"}, offer), singles_out({"price": 70}, offer)
    (True, False)
    >>> singles_out({"price": 80}, offer, earlier=[Proposal(terms={"price": 80})])
    False
    """
    if not isinstance(named, Proposal | Mapping):
        raise BadMessage("`terms` maps issues to values, or is a `Proposal`.")
    if offer is None or not _describes(named, offer):
        return False
    return all(other == offer for other in earlier if _describes(named, other))


def require_named(named: Named, offer: Proposal | None, earlier: list[Any]) -> None:
    """Raise `Stale` unless `named` can only mean the offer on the table."""
    if not singles_out(named, offer):
        now = f"The offer is now {offer}." if offer else "There is none now."
        raise Stale(f"that offer is not on the table. {now}")
    if not singles_out(named, offer, filter(None, map(as_proposal, earlier))):
        raise Stale(
            "two offers have had those terms, with different claims. Name the whole offer, "
            "with its goals, assumptions and conditions."
        )


def _describes(named: Named, offer: Proposal) -> bool:
    if isinstance(named, Proposal):
        has_its_claims = named.having(terms=offer.terms or named.terms) == offer
    else:
        has_its_claims = bool(named)
    terms = flattened(terms_of(named))
    return has_its_claims and _is_same(terms, flattened(offer.terms))


def _is_same(given: Any, value: Any) -> bool:
    """Whether a value from outside is this one, however its number is written."""
    if isinstance(value, Mapping):
        has_its_keys = isinstance(given, Mapping) and given.keys() == value.keys()
        return has_its_keys and all(_is_same(given[name], value[name]) for name in value)
    if isinstance(value, str) or (number := given_number(value)) is None:
        return str(given) == str(value)
    return given_number(given) == number


def _terms(given: Mapping[Any, object], issues: Mapping[str, Issue]) -> dict[str, Value]:
    try:
        given = flattened(given)
    except NegologError as error:
        raise BadMessage(error.problem) from None
    for name in given:
        if name not in issues:
            raise BadMessage(
                f"`{excerpt(str(name))}` is not an issue. They are {', '.join(issues)}."
            )
    if not given:
        raise BadMessage(f"an offer has a value for each of {', '.join(issues)}.")
    return {name: _value(issue, given[name]) for name, issue in issues.items() if name in given}


def _value(issue: Issue, value: object) -> Value:
    if not issue.curve:
        try:
            return issue.checked(
                value if isinstance(value, str) or given_number(value) is not None else ""
            )
        except NegologError:
            # The order in the spec could show which values the agent prefers.
            listed = ", ".join(f"`{option}`" for option in sorted(map(str, issue.table)))
            raise BadMessage(f"`{issue.name}` takes one of {excerpt(listed, 200)}.") from None
    if issue.kind == "date":
        if issue.number(value) is None:
            raise BadMessage(f"`{issue.name}` takes a date, such as 2027-01-31.")
        return issue.normalised(value)
    number = given_number(value)
    sound = (
        number is not None
        and max(number.numerator, -number.numerator, number.denominator) < 10**MOST_DIGITS
    )
    if number is None or not sound or (digits := as_decimal(number, issue.places)) is None:
        raise BadMessage(f"`{issue.name}` takes a number, such as 12 or 71.50.")
    return issue.normalised(digits)
