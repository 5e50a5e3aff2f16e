"""The desk's two web pages: one on which a partner negotiates, and one for the owner.

The secret that opens a page is in its URL and there are no cookies, so another site cannot forge a
form.
"""

import hmac
import json
import secrets
import time
from collections.abc import Callable, Iterator
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from starlette.datastructures import FormData

from negolog.errors import NegologError
from negolog.jsonable import jsonable
from negolog.protocols.conversation import Conversation, policy, storing
from negolog.protocols.conversation.messages import Named, with_terms
from negolog.protocols.conversation.replies import WAIT, BadMessage
from negolog.protocols.conversation.state import as_proposal
from negolog.report.rendering import render
from negolog.service.access import Access, owner_errors, unauthorised
from negolog.service.desk import Desk
from negolog.service.history import fingerprint
from negolog.service.ledger import OPEN, has_commitments
from negolog.service.messages import message_of, offer_named

_LISTED = 25
_QUEUES = {
    "referred": "Waiting for you",
    "open": "Open",
    "agreed": "Deals",
    "no deal": "Ended with no deal",
}


async def _form(request: Request) -> FormData:
    return await request.form(max_files=0)


Form = Annotated[FormData, Depends(_form)]


def pages(desk: Desk, access: Access, link_to: Callable[[Request, str], str]) -> APIRouter:
    """The routes of both pages. `link_to` gives the address of a partner's page from its token."""
    router, agent = APIRouter(), desk.agent
    commits = has_commitments(agent)

    def page(name: str, error: HTTPException | None, **values: Any) -> Response:
        problem, status = (error.detail, error.status_code) if error else ("", 200)
        return HTMLResponse(render(name, seller=agent.name, problem=problem, **values), status)

    @router.get("/talk/{token}")
    def talk(token: str) -> Response:
        return talk_page(access.by_token(token), {})

    def talk_page(
        row: Any, typed: Any, error: HTTPException | None = None, notice: str = ""
    ) -> Response:
        issues = policy.issues_with(agent, row.partner)
        fields = {
            name: sorted(map(str, issue.table), key=_neutral_order)
            for name, issue in issues.items()
        }
        state = storing.loads(row.state)
        standing = as_proposal(state.moves[-1].content) if row.binds_until else None
        return page(
            "talk.html",
            error,
            row=row,
            fields=fields,
            goals=policy.goals(agent),
            is_last=state.offers_left <= 0,
            offer=json.dumps(jsonable(standing)),
            is_released=commits and (row.holds_until or 0) <= time.time(),
            notice=notice,
            typed=typed or {f"term:{n}": str(v) for n, v in (row.terms or {}).items()},
            claims=bool(agent.spec.section("hypotheses")),
            key=secrets.token_hex(8),
        )

    @router.post("/talk/{token}")
    def say(token: str, form: Form) -> Response:
        row, act = access.by_token(token), str(form.get("act"))
        try:
            with access.partner_message(row):
                message: object = _offer(form) if act == "propose" else act
                if act == "accept":
                    message = with_terms(act, _shown(form))
                key = f"page {form['key']} {act}" if form.get("key") else None
                answer = desk.receive(row.partner, message, key)
        except HTTPException as error:
            return talk_page(access.by_token(token), form, error)
        if answer.act == WAIT:
            return talk_page(access.by_token(token), form, notice=answer.message)
        return RedirectResponse(f"{token}#latest", 303)

    @router.get("/")
    def front() -> Response:
        return RedirectResponse("owner", 303)

    @router.get("/owner")
    def login_form() -> Response:
        return page("login.html", None)

    @router.post("/owner")
    def log_in(form: Form) -> Response:
        if not access.is_owner(str(form.get("token")).strip()):
            return page("login.html", unauthorised())
        return RedirectResponse(f"owner/{access.page_key}/", 303)

    def is_owner(key: str) -> None:
        if not hmac.compare_digest(key.encode(errors="replace"), access.page_key.encode()):
            raise HTTPException(
                401,
                "this link does not open the owner's page. Unless NEGOLOG_TOKEN is set, each start "
                "of the server prints a new one.",
            )

    private = APIRouter(prefix="/owner/{key}", dependencies=[Depends(is_owner)])

    @private.get("/")
    def overview(skip: Annotated[int, Query(ge=0, le=10**9)] = 0) -> Response:
        return overview_page(skip)

    def overview_page(
        skip: int = 0, link: str = "", typed: Any = None, error: HTTPException | None = None
    ) -> Response:
        queues = {title: desk.latest(status, _LISTED, skip) for status, title in _QUEUES.items()}
        more = skip + _LISTED if _LISTED in map(len, queues.values()) else 0
        today = desk.inputs.today()
        usual = policy.input_values(today.agent) | dict(today.singles)
        inputs = {
            name: (kind, policy.input_choices(today.agent, name), usual.get(name))
            for name, kind in policy.input_types(agent).items()
            if kind not in policy.NOT_SINGLE
        }
        listed = (row for rows in queues.values() for row in rows if row.status in OPEN)
        return page(
            "owner.html",
            error,
            queues=queues,
            more=more,
            inputs=inputs,
            link=link,
            typed=typed or {},
            problems=desk.problems(),
            waiting={row.id: desk.waiting(row.partner, alone=True) for row in listed},
        )

    @private.post("/")
    def invite(form: Form, request: Request) -> Response:
        try:
            with owner_errors():
                new = desk.open(
                    str(form.get("partner", "")).strip(), _prefixed_fields(form, "input:")
                )
        except HTTPException as error:
            return overview_page(typed=form, error=error)
        return overview_page(link=link_to(request, new.token))

    @private.get("/{identity}")
    def follow(identity: str) -> Response:
        return follow_page(access.by_id(identity))

    def follow_page(row: Any, error: HTTPException | None = None) -> Response:
        with owner_errors():
            talk = desk.conversation(row.partner)
            is_judged = talk.outcome is None and not talk.waiting
            record = row.deal if row.status == "agreed" else None
            singles = {n: v for n, v in talk.state.learnt.items() if not isinstance(v, list)}
            return page(
                "conversation.html",
                error,
                row=row,
                record=record,
                inputs=record["inputs"] if record else talk.state.inputs | singles,
                edited=record and record["spec"] != fingerprint(agent),
                waiting=talk.waiting,
                is_judged=is_judged,
                awaited=talk.awaited if is_judged else (),
                offer=json.dumps(jsonable(talk.referred)),
                moves=list(_explained(talk, is_judged)),
            )

    @private.post("/{identity}")
    def decide(identity: str, form: Form) -> Response:
        row = access.by_id(identity)
        try:
            with owner_errors():
                act, by = form.get("act"), str(form.get("by") or "owner")
                if act == "close":
                    desk.close_conversation(row.partner, by)
                elif act != "approve":
                    desk.decline(row.partner, by, terms=_shown(form))
                elif desk.approve(row.partner, by=by, terms=_shown(form)).act == WAIT:
                    raise HTTPException(
                        409, "Offers to others hold this just now. Try again later."
                    )
        except HTTPException as error:
            return follow_page(access.by_id(identity), error)
        return RedirectResponse(identity, 303)

    router.include_router(private)
    return router


def _prefixed_fields(form: FormData, prefix: str) -> dict[str, str]:
    given = ((name, str(value).strip()) for name, value in form.items() if name.startswith(prefix))
    return {name.removeprefix(prefix): value for name, value in given if value}


def _offer(form: FormData) -> Any:
    claims = [claim for claim in str(form.get("claims", "")).split(";") if claim.strip()]
    goals = list(map(str, form.getlist("goal")))
    return message_of("propose", _prefixed_fields(form, "term:"), goals, (), claims)


def _neutral_order(value: str) -> tuple[int, str]:
    """A sort key for an issue's values, whose order in the spec could reveal a preference."""
    return len(value) * value.isdigit(), value


def _shown(form: FormData) -> Named:
    """The offer that a page showed, which is all that its buttons can bind."""
    try:
        offer = offer_named(**json.loads(str(form.get("offer"))))
    except (TypeError, ValueError, RecursionError):
        offer = None
    if offer is None:
        raise BadMessage("this page is out of date. Please look again.")
    return offer


def _explained(talk: Conversation, is_judged: bool) -> Iterator[tuple[bool, str, str]]:
    """For each move: whether the partner made it, its text, and the agent's private reasons.

    Only if `is_judged` are the partner's offers put to today's policy.
    """
    notes = {note.move: note.content for note in talk.state.notes}
    for index, move in enumerate(talk.state.moves):
        theirs, why = move.sender == talk.partner, ""
        if theirs and move.act == "propose" and is_judged:
            try:
                offer, claims = move.content, talk.state.claims(talk.partner, before=index + 1)
                if claims and (whole := as_proposal(offer)):
                    offer = whole.having(conditions=claims)
                why = str(talk.agent.explain(offer))
            except NegologError as error:
                why = str(error)
        elif note := notes.get(index):
            why = "; ".join(
                f"{name}: {round(value, 3) if isinstance(value, float) else jsonable(value)}"
                for name, value in note.items()
            )
        yield theirs, f"{move.act}: {as_proposal(move.content)}" if move.content else move.act, why
