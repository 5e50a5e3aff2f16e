"""Messages and replies as JSON, in the one form that HTTP, MCP and the database share."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal
from logging import getLogger
from typing import Any

from negolog.errors import NegologError
from negolog.jsonable import jsonable
from negolog.lines import flattened
from negolog.logic.proposal import Proposal, terms_of
from negolog.protocols.conversation.messages import Acceptance, Named, act_of, read_message
from negolog.protocols.conversation.policy import Issue, declared_names
from negolog.protocols.conversation.replies import Answer, BadMessage, Waiting
from negolog.protocols.conversation.state import as_proposal
from negolog.quotes.quote import Quote
from negolog.service.history import digest
from negolog.service.store import Unavailable

Claims = Sequence[str] | None
_CLAIMS = ("goals", "assumptions", "conditions")
_TIMES = ("valid_until", "held_until")
_FLAGS = ("is_last", "is_firm", "is_unchanged")


def offer_named(
    terms: Mapping[str, Any] | None = None,
    goals: Claims = None,
    assumptions: Claims = None,
    conditions: Claims = None,
) -> Named | None:
    """The offer that some fields mean: all of it if they have a list of claims, or its terms."""
    if not (terms or goals or assumptions or conditions):
        return None
    if goals is assumptions is conditions is None:
        return terms
    try:
        return Proposal(goals or (), assumptions or (), conditions or (), terms)
    except NegologError as error:
        raise BadMessage(error.problem) from None


def message_of(
    act: str = "propose",
    terms: Mapping[str, Any] | None = None,
    goals: Claims = None,
    assumptions: Claims = None,
    conditions: Claims = None,
) -> Proposal | Acceptance | str:
    """Build a message from its fields. Only "propose" and "accept" take terms or claims."""
    offer = offer_named(terms, goals, assumptions, conditions)
    if act == "propose":
        if (proposal := as_proposal(offer)) is None:
            raise BadMessage("a proposal needs at least one goal, or some terms.")
        return proposal
    if offer is not None and act != "accept":
        raise BadMessage('only the acts "propose" and "accept" have terms or claims.')
    return act if offer is None else Acceptance(offer)


def public_words(error: NegologError, place: str) -> str:
    """What a partner, or a model that talks to one, is told of an error.

    That is the fault, if it is in the message. Any other could reveal the policy, and is logged.
    """
    if isinstance(error, BadMessage):
        return error.problem
    getLogger("negolog").warning("%s: %s", place, error)
    if isinstance(error, Waiting):
        return "this conversation is on hold. Send the same message again later."
    if isinstance(error, Unavailable):
        return "the desk cannot answer just now. Send the same message again in a moment."
    return "that cannot be answered. Try another offer."


def fields_of(answer: Answer) -> dict[str, Any]:
    """A reply as JSON fields, all of which are safe to show the partner."""
    fields = {"act": answer.act, **_offer_fields(answer.offer)}
    fields["alternatives"] = list(map(_offer_fields, answer.alternatives))
    fields |= {"changed": list(answer.changed), "rests_on": list(answer.rests_on)}
    for name in _TIMES:
        fields[name] = (moment := getattr(answer, name)) and moment.isoformat()
    quote = answer.quotes[0] if answer.quotes else Quote()
    fields |= {"amount": quote.amount, "currency": quote.amount and quote.currency}
    return fields | {"reasons": list(answer.reasons), "message": answer.message}


def _offer_fields(offer: Proposal | None) -> dict[str, Any]:
    claims = {name: sorted(getattr(offer, name, ())) for name in _CLAIMS}
    return {"terms": jsonable(offer.terms) if offer else {}, **claims}


def stored_reply(answer: Answer, message: object) -> dict[str, Any]:
    """A reply as the database keeps it, so that it can be given again under any later policy."""
    terms = flattened(answer.offer.terms) if answer.offer else {}
    return fields_of(answer) | {
        "after": answer.after,
        **{flag: getattr(answer, flag) for flag in _FLAGS},
        "retracted": list(answer.retracted),
        "quotes": jsonable(answer.quotes),
        "decimals": [name for name, value in terms.items() if isinstance(value, Decimal)],
        "dates": [name for name, value in terms.items() if isinstance(value, date)],
        "verbatim": digest(repr(message)),
    }


def answer_of(stored: Mapping[str, Any], issues: Mapping[str, Issue]) -> Answer:
    """Rebuild a reply from `stored_reply`. Today's `issues` type one that lists no decimals."""
    types = dict.fromkeys(flattened(stored["terms"]), "exact" if "decimals" in stored else None)
    types |= dict.fromkeys(stored.get("decimals", ()), "decimal")
    types |= dict.fromkeys(stored.get("dates", ()), "date")

    def offer_of(fields: Mapping[str, Any]) -> Proposal:
        goals, assumptions, conditions = (fields[name] for name in _CLAIMS)
        return Proposal(goals, assumptions, conditions, typed_terms(fields["terms"], types, issues))

    offer = offer_of(stored) if stored["terms"] or stored["goals"] else None
    times = (datetime.fromisoformat(text) if (text := stored.get(n)) else None for n in _TIMES)
    reasons, is_last = tuple(stored["reasons"]), stored.get("is_last", False)
    quotes = tuple(map(Quote.from_json, stored.get("quotes", ())))
    lapses, releases = times
    answer = Answer(stored["act"], offer, reasons, stored["after"], is_last, lapses, releases)
    return replace(
        answer,
        quotes=quotes,
        alternatives=tuple(map(offer_of, stored.get("alternatives", ()))),
        changed=tuple(stored.get("changed", ())),
        rests_on=tuple(stored.get("rests_on", ())),
        retracted=tuple(stored.get("retracted", ())),
        is_firm=stored.get("is_firm", False),
        is_unchanged=stored.get("is_unchanged", False),
    )


def typed_terms(
    terms: Mapping[str, Any], types: Mapping[str, str | None], issues: Mapping[str, Issue]
) -> dict[str, Any]:
    """Stored terms in the types that they had. Where that is unknown, today's `issues` say."""

    def typed(name: str, value: Any) -> Any:
        kind = types.get(name) or types.get(declared_names([name])[0])
        if kind is None and isinstance(value, str) and name in issues:
            return issues[name].normalised(value)
        if kind == "date":
            return date.fromisoformat(str(value))
        return Decimal(str(value)) if kind == "decimal" else value

    return {name: typed(name, value) for name, value in flattened(terms).items()}


def names_in(message: object) -> list[str]:
    """The issues and lines that a message from outside has values for."""
    offer = message.offer if isinstance(message, Answer) else message
    try:
        return list(flattened(terms_of(offer))) if isinstance(offer, Proposal | Mapping) else []
    except NegologError as error:
        raise BadMessage(error.problem) from None


def message_hash(message: object, issues: Mapping[str, Issue]) -> str:
    """A hash that is the same however an offer's values are written. It may raise `BadMessage`."""
    heard = read_message(message, issues or None)
    try:
        return digest(json.dumps(jsonable(heard), sort_keys=True))
    except TypeError:
        raise BadMessage("the terms are numbers and text.") from None


def heard_as(message: object, issues: Mapping[str, Issue]) -> tuple[str, Proposal | None]:
    """The act of a partner's message, and the offer that it makes."""
    if act := "accept" if isinstance(message, Acceptance) else act_of(message):
        return act, None
    heard = read_message(message, issues or None)
    return ("accept", None) if isinstance(heard, Acceptance) else ("propose", as_proposal(heard))
