"""The owner's page for one conversation: where it stands, what can be done, and its history."""

import secrets
from collections.abc import Callable
from fractions import Fraction
from typing import Any
from urllib.parse import urlencode

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import RedirectResponse
from sqlalchemy import Row
from starlette.datastructures import FormData

from negolog.protocols.conversation import Conversation, Stale
from negolog.protocols.conversation.replies import WAIT
from negolog.quotes.words import Words
from negolog.service.access import owner_errors
from negolog.service.desk import Desk
from negolog.service.history import digest, fingerprint, objective_of
from negolog.service.ledger import OPEN
from negolog.service.pages.bids import last_bid
from negolog.service.pages.inputs import changed_values, fields_of
from negolog.service.pages.office import Office, nonce_of, signer
from negolog.service.pages.partner import deal_of
from negolog.service.pages.rendering import Form
from negolog.service.pages.timeline import explained, input_text, timeline
from negolog.service.turns import resumed


def routes(office: Office, link_to: Callable[[Request, str], str]) -> APIRouter:
    """The page, and the form that acts on the conversation. `do` opens an action's own form."""
    router, desk, access = office.router(), office.desk, office.access

    @router.get("/{identity}")
    def show(identity: str, request: Request, do: str = "", link: str = "") -> Response:
        row, token = access.by_id(identity), access.token_from(link)
        address = link_to(request, token) if link and digest(token) == row.token_hash else None
        return shown(row, do, request.query_params, link=address)

    def shown(
        row: Row[Any], do: str, typed: Any, error: HTTPException | None = None, link: Any = None
    ) -> Response:
        values: dict[str, Any] = {"row": row, "do": do, "typed": typed, "link": link}
        with owner_errors():
            values |= _dossier(desk, office.words, row)
        return office.page("dossier.html", error, nonce=secrets.token_hex(16), **values)

    @router.post("/{identity}")
    def act(identity: str, form: Form) -> Response:
        row, do = access.by_id(identity), str(form.get("act"))
        try:
            with owner_errors():
                if do == "link":
                    token = access.token_from(nonce := nonce_of(form))
                    if digest(token) != row.token_hash:
                        desk.new_link(row.partner, signer(form), token=token)
                    return RedirectResponse(f"{identity}?{urlencode({'link': nonce})}", 303)
                _act(desk, row, do, form)
        except HTTPException as error:
            row = access.by_id(identity)
            if not _is_done(desk, row, do, signer(form), form.get("revision")):
                return shown(row, do if do == "correct" else "", form, error)
        return RedirectResponse(identity, 303)

    return router


def _act(desk: Desk, row: Row[Any], act: str, form: FormData) -> None:
    partner, by = row.partner, signer(form)
    if act == "correct":
        if values := changed_values(desk.inputs.today().agent, form):
            desk.correct(partner, values, by)
    elif act in ("pause", "unpause"):
        getattr(desk, act)(partner, by)
    elif form.get("revision") != str(row.revision):
        raise Stale("nothing was done, since the conversation had moved on. Here it is now.")
    elif act == "close":
        desk.close_conversation(partner, by)
    elif act == "decline":
        desk.decline(partner, by, terms=desk.conversation(partner).referred, revision=row.revision)
    elif act == "approve":
        if not _may_approve(talk := desk.conversation(partner)):
            raise Stale("nothing was sent: no approval makes the policy take this offer now.")
        if desk.approve(partner, by=by, terms=talk.referred, revision=row.revision).act == WAIT:
            raise Stale("offers to others hold this just now. Try again later.")


def _is_done(desk: Desk, row: Row[Any], act: str, by: str, revision: Any) -> bool:
    """Whether a form's action is the one change since its page, as after a second click."""
    kind = {"approve": "approved", "decline": "declined", "close": "closed"}.get(act)
    if revision != str(row.revision - 1):
        return False
    by_owner = [event for event in desk.history(row.partner) if "by" in event][-1:]
    spoke = max((one.get("time", 0) for one in row.said if one["who"] == "partner"), default=0)
    return any((e["kind"], e["by"]) == (kind, by) and e["time"] > spoke for e in by_owner)


def _may_approve(talk: Conversation) -> bool:
    """Whether approving would make a deal, and not send a refusal."""
    if (offer := talk.referred) is None or talk.waiting or talk.is_outdated:
        return False
    whole = offer.having(conditions=talk.claims)
    return bool(talk.awaited) or talk.agent.acceptable(whole, heard=talk.state.approved)


def _dossier(desk: Desk, words: Words, row: Row[Any]) -> dict[str, Any]:
    """What the page shows. A deal comes from its record, and never from today's policy."""
    talk = resumed(row, desk.inputs.today(), None, desk.strategy, to_show=True)
    record, waiting = row.deal if row.status == "agreed" else None, desk.waiting(row.partner)
    is_served = row.status in OPEN and not talk.waiting
    offer = talk.referred or talk.standing
    objective = record.get("objective") if record else None
    if offer and is_served:
        objective = objective_of(talk, offer)
    inputs = record["inputs"] if record else talk.state.inputs | talk.state.learnt
    bid = last_bid(talk) if talk.standing else None
    is_decided = not waiting and talk.referred is not None
    if is_decided:  # Whether it can be approved depends on the other deals too.
        talk = desk.conversation(row.partner)
    return {
        "talk": talk,
        "waiting": waiting,
        "record": record,
        "quote": deal_of(desk, row) or (talk.quote(offer) if offer else None),
        "bid": bid and talk.quote(bid),
        "objective": objective and _objective(words, **objective),
        "has_lapsed": talk.has_lapsed,
        "alternatives": [] if talk.has_lapsed else list(map(talk.quote, talk.alternatives)),
        "may_approve": is_decided and _may_approve(talk),
        "awaited": talk.awaited if is_decided else (),
        "why": explained(talk, len(talk.state.moves) - 1) if is_decided else "",
        "inputs": inputs,
        "input_text": input_text,
        "fields": fields_of(desk.inputs.today(), inputs) if row.status in OPEN else [],
        "is_edited": record and record["spec"] != fingerprint(desk.agent),
        "timeline": timeline(words, talk, row.said, desk.history(row.partner), is_served),
    }


def _objective(words: Words, name: str, value: str) -> tuple[str, str]:
    return words.label(name), words.money(Fraction(value))
