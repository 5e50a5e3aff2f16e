"""The partner's page: what is for sale, the offers that stand, a form to bid in, and the deal.

Nothing here shows an error's own text, since that may have a name from the logic in it.
"""

import json
import time
from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import PlainTextResponse, RedirectResponse
from sqlalchemy import Row
from starlette.datastructures import FormData

from negolog.jsonable import jsonable
from negolog.logic.proposal import Proposal
from negolog.protocols.conversation.messages import Acceptance
from negolog.protocols.conversation.replies import WAIT
from negolog.protocols.conversation.state import RECIPROCAL
from negolog.quotes.quote import Quote, quote_of
from negolog.quotes.words import words_of
from negolog.service.access import Access
from negolog.service.desk import Desk
from negolog.service.history import digest, fingerprint
from negolog.service.ledger import OPEN, has_commitments
from negolog.service.pages.bids import BidForm, last_bid
from negolog.service.pages.rendering import Form, page
from negolog.service.turns import Basis, resumed

_STALE = "This page was out of date, so nothing was sent. Here is where things stand now."
_RESERVED = "That is reserved for others just now. Try again later: you have lost no round."
_REFUSALS = {
    409: _STALE,
    429: "That was too many requests at once, so nothing was sent. Please wait a minute.",
    503: "We cannot answer just now, so nothing was sent. Please try again later.",
}
_UNANSWERED = "We cannot answer that, so nothing was sent. Please try other terms."


@dataclass
class NotSent(Exception):
    """A form that is shown again, with some words on why, and nothing recorded."""

    words: str = ""
    status: int = 400
    asks_again: bool = False


class Visit:
    """A conversation as its partner sees it at one moment."""

    def __init__(self, desk: Desk, row: Row[Any]) -> None:
        talk = resumed(row, inputs := desk.inputs.today(), None, desk.strategy, to_show=True)
        self.basis, self._spec = Basis.of(row, inputs), fingerprint(desk.agent)
        self.row, self.talk, now = row, talk, time.time()
        self.words = words_of(desk.agent.towards(talk.partner).spec)
        self.is_open = row.status in OPEN
        self.is_unserved = talk.waiting is not None
        self.is_on_hold = self.is_unserved or bool(row.paused)
        self.offers: list[Proposal] = [talk.standing, *talk.alternatives] if talk.standing else []
        self.has_lapsed = talk.has_lapsed
        self.is_limited = has_commitments(desk.agent)
        self.is_held = (row.holds_until or 0) > now
        self.rounds_left = (talk.state.offers_left + 1) // 2
        self.cards = [talk.quote(offer) for offer in self.offers]
        self.bid = talk.quote(bid) if self.is_open and (bid := last_bid(talk)) else None
        self.deal = deal_of(desk, row)
        self.for_sale = self.deal or (talk.quote(None) if self.is_open else Quote())
        has_bids = self.rounds_left > 0 or talk.strategy == RECIPROCAL  # It hears a closing bid.
        may_bid = row.status == "open" and not self.is_on_hold and has_bids
        self.form = BidForm.of(talk) if may_bid else None
        self.bid_typed: Quote | None = None
        """The offer in the form, if that has been filled in since the partner last sent one."""

    @property
    def seen(self) -> str:
        """A hash of the offers that stand, and then of all that the total of a bid depends on."""
        return self._offers_seen + _hash([self.basis, self._spec])

    @property
    def _offers_seen(self) -> str:
        stage = [self.row.revision, self.has_lapsed, self.is_on_hold]
        return _hash([stage, jsonable([self.for_sale, *self.cards])])

    def read(self, form: FormData) -> Proposal | None:
        """Keep what was typed, if it was the bid's form that was sent, and give the bid."""
        if self.form is None or form.get("act") not in ("propose", "again", "total"):
            return None
        if (bid := self.form.read(form)) is not None:
            self.bid_typed = self.talk.quote(bid)
        return bid

    def message(self, form: FormData) -> Any:
        """The message that a form sends, or else raise `NotSent`."""
        act = form.get("act")
        if self.is_on_hold and act != "quit":
            raise NotSent("Nothing was sent.", 409)
        bid = self.read(form)
        if not str(form.get("seen")).startswith(self._offers_seen if bid is None else self.seen):
            raise NotSent(_STALE, 409)
        if act == "quit":
            return act
        if act == "renew" and self.has_lapsed:  # A lapsed offer is withdrawn, and never signed.
            return Acceptance(self.offers[0])
        for at, offer in enumerate(self.offers):
            if act == f"accept {at}":
                if not offer.assumptions <= set(form.getlist("confirmed")):
                    raise NotSent("To accept that offer, please confirm what it rests on.")
                return Acceptance(offer)
        if bid is None:
            raise NotSent("Nothing was sent. Please correct what is marked below.")
        if act == "total":
            raise NotSent(status=200)
        last = last_bid(self.talk)
        if act == "propose" and last and not self.has_lapsed and self._repeats(bid, last):
            raise NotSent("You have sent this offer already, and our answer is here.", 409, True)
        return bid

    def _repeats(self, bid: Proposal, last: Proposal) -> bool:
        is_same = (bid.terms, bid.goals) == (last.terms, last.goals)
        return is_same and bid.conditions <= self.talk.claims

    def shown(self, refusal: NotSent | None = None, leaving: bool = False) -> Response:
        """The page."""
        status = refusal.status if refusal else 200
        return page("talk.html", status, visit=self, refusal=refusal, leaving=leaving)

    @property
    def draft(self) -> Quote | None:
        """The offer that the form makes as it stands, if it is complete."""
        return None if self.form is None or self.form.has_problems else self.bid_typed or self.bid


def _hash(data: object) -> str:
    return digest(json.dumps(data, sort_keys=True))[:20]


def deal_of(desk: Desk, row: Row[Any]) -> Quote | None:
    """A deal as it was quoted. One from before records had a quote gets today's labels."""
    if row.status != "agreed":
        return None
    if kept := row.deal.get("quote"):
        return Quote.from_json(kept)
    return quote_of(desk.agent.spec, None, Proposal(**row.deal["offer"]))


def routes(desk: Desk, access: Access) -> APIRouter:
    """The partner's page, and the two questions that its script asks."""
    router = APIRouter()

    @router.get("/talk/{token}")
    def show(token: str, leave: str = "") -> Response:
        return Visit(desk, access.by_token(token)).shown(leaving=bool(leave))

    @router.post("/talk/{token}")
    def say(token: str, form: Form) -> Response:
        row = access.by_token(token)
        key = "page " + digest(repr(sorted(map(repr, form.multi_items()))))
        if desk.clerk.stored_reply(row, key):  # A second tap, or a form that was sent again.
            return RedirectResponse(token, 303)
        visit = Visit(desk, row)
        try:
            with access.partner_message(row):
                answer = desk.clerk.receive(row, visit.message(form), key, seen=visit.basis)
        except NotSent as refusal:
            return visit.shown(refusal)
        except HTTPException as error:
            visit, status = Visit(desk, access.by_token(token)), error.status_code
            visit.read(form)
            return visit.shown(NotSent(_REFUSALS.get(status, _UNANSWERED), status))
        if answer.act == WAIT:
            return visit.shown(NotSent(_RESERVED, 200))
        return RedirectResponse(token, 303)

    @router.get("/talk/{token}/seen")
    def seen(token: str) -> Response:
        with access.partner_message(row := access.by_token(token), "seen"):
            return PlainTextResponse(Visit(desk, row).seen)

    @router.get("/talk/{token}/total")
    def total(token: str, request: Request) -> Response:
        with access.partner_message(row := access.by_token(token), "total"):
            visit = Visit(desk, row)
            bid = visit.form and visit.form.read(request.query_params)
            amount = bid and visit.talk.quote(bid).total
            return PlainTextResponse(amount.text if amount else "")

    return router
