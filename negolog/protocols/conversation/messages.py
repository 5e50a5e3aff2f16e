"""Validating a message from outside. No error here reveals a rule, a bound or an input."""

from collections.abc import Mapping
from typing import Any

from negolog.errors import NegologError, excerpt
from negolog.logic.proposal import Proposal
from negolog.offers import Issue, Value
from negolog.protocols.conversation.replies import Answer, BadMessage
from negolog.terms.exact import as_decimal, given_number

MOST_LITERALS, MOST_CHARACTERS, MOST_DIGITS = 100, 200, 40
_ACTS = ("accept", "reject", "quit")


def read_message(message: object, issues: Mapping[str, Issue] | None) -> Any:
    """A message as an act, terms or a proposal. `issues` is None in a conversation on goals."""
    if isinstance(message, Answer):
        message = message.offer if message.act == "propose" else message.act
    if isinstance(message, str) and (act := message.strip().casefold()) in _ACTS:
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
    if issues is None:
        return message
    terms = _terms(message.terms, issues)
    return message.having(terms=terms) if members else terms


def _terms(given: Mapping[Any, object], issues: Mapping[str, Issue]) -> dict[str, Value]:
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
    number = given_number(value)
    sound = (
        number is not None
        and max(number.numerator, -number.numerator, number.denominator) < 10**MOST_DIGITS
    )
    if number is None or not sound or (digits := as_decimal(number, issue.places)) is None:
        raise BadMessage(f"`{issue.name}` takes a number, such as 12 or 71.50.")
    return issue.normalised(digits)
