"""Messages and replies as JSON, in the one form that HTTP, MCP and the database share."""

from collections.abc import Mapping, Sequence
from typing import Any

from negolog.errors import NegologError
from negolog.jsonable import jsonable
from negolog.logic.proposal import Proposal
from negolog.offers import Issue
from negolog.protocols.conversation.replies import Answer, BadMessage

_CLAIMS = ("goals", "assumptions", "conditions")


def message_of(
    act: str = "propose",
    terms: Mapping[str, Any] | None = None,
    goals: Sequence[str] = (),
    assumptions: Sequence[str] = (),
    conditions: Sequence[str] = (),
) -> Proposal | str:
    """Build a message from its fields: a `Proposal` for "propose", and otherwise the bare act.

    Raises `BadMessage` if the proposal is malformed, or if another act comes with terms or claims.
    """
    if act != "propose":
        if terms or goals or assumptions or conditions:
            raise BadMessage('only the act "propose" has terms or claims.')
        return act
    try:
        return Proposal(goals, assumptions, conditions, terms)
    except NegologError as error:
        raise BadMessage(error.problem) from None


def fields_of(answer: Answer) -> dict[str, Any]:
    """A reply as JSON fields, all of which are safe to show the partner."""
    offer = answer.offer
    fields = {"act": answer.act, "terms": jsonable(offer.terms) if offer else {}}
    fields |= {name: sorted(getattr(offer, name, ())) for name in _CLAIMS}
    return fields | {"reasons": list(answer.reasons), "message": answer.message}


def stored_terms(terms: Mapping[str, Any], issues: Mapping[str, Issue]) -> dict[str, Any]:
    """Terms from the database, in their Python types. They stand even if the spec has changed."""
    return {name: issues[name].normalised(v) if name in issues else v for name, v in terms.items()}


def answer_of(fields: Mapping[str, Any], issues: Mapping[str, Issue]) -> Answer:
    """Rebuild a stored reply from the result of `fields_of`, plus `after` and `is_last`."""
    terms = stored_terms(fields["terms"], issues) or None
    claims = [fields[name] for name in _CLAIMS]
    offer = Proposal(claims[0], claims[1], claims[2], terms) if terms or claims[0] else None
    reasons, is_last = tuple(fields["reasons"]), fields.get("is_last", False)
    return Answer(fields["act"], offer, reasons, fields["after"], is_last)
