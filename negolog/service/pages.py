"""The desk's two web pages: one on which a partner negotiates, and one for the owner.

The secret that opens a page is in its URL and there are no cookies, so another site cannot forge a
form.
"""

import hmac
import json
import secrets
from collections.abc import Iterator
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from starlette.datastructures import FormData

from negolog.errors import NegologError
from negolog.jsonable import jsonable
from negolog.protocols.conversation import Conversation
from negolog.protocols.conversation.conversation import as_proposal
from negolog.report.rendering import render
from negolog.service.access import Access, owner_errors, unauthorised
from negolog.service.desk import Desk
from negolog.service.messages import message_of
from negolog.spec.forms import Input
from negolog.terms import unquoted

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


def pages(desk: Desk, access: Access) -> APIRouter:
    """The routes of both pages."""
    router, agent = APIRouter(), desk.agent

    def page(name: str, error: HTTPException | None, **values: Any) -> Response:
        problem, status = (error.detail, error.status_code) if error else ("", 200)
        return HTMLResponse(render(name, seller=agent.name, problem=problem, **values), status)

    @router.get("/talk/{token}")
    def talk(token: str) -> Response:
        return talk_page(access.by_token(token), {})

    def talk_page(row: Any, typed: Any, error: HTTPException | None = None) -> Response:
        issues = desk.issues(row.partner)
        fields = {
            name: sorted(map(str, issue.table), key=_neutral_order)
            for name, issue in issues.items()
        }
        goals = sorted(agent.knowledge.declared.goals) if agent.spec.section("goal") else []
        state = json.loads(row.state)
        offers = sum(move["act"] == "propose" for move in state["transcript"]["moves"])
        return page(
            "talk.html",
            error,
            row=row,
            fields=fields,
            goals=goals,
            is_last=offers >= 2 * state["rounds"],
            typed=typed or {f"term:{n}": str(v) for n, v in (row.terms or {}).items()},
            claims=bool(agent.spec.section("hypotheses")),
            key=secrets.token_hex(8),
        )

    @router.post("/talk/{token}")
    def say(token: str, form: Form) -> Response:
        row, act = access.by_token(token), str(form.get("act"))
        try:
            with access.partner_message(row):
                if form.get("revision") != str(row.revision) and act == "accept":
                    raise HTTPException(409, "the offer has changed. Please look again.")
                message = message_of(act) if act != "propose" else _offer(form)
                desk.receive(row.partner, message, f"page {form.get('key')} {act}")
        except HTTPException as error:
            return talk_page(access.by_token(token), form, error)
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
        inputs = {
            name: (own, _choices(desk, own)) for name, own in desk.conversation_inputs.items()
        }
        defaults = {
            f"input:{n}": unquoted(v) for n, v in agent.inputs.values.items() if n in inputs
        }
        return page(
            "owner.html",
            error,
            queues=queues,
            more=more,
            inputs=inputs,
            link=link,
            typed=typed or defaults,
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
        return overview_page(link=f"{request.base_url}talk/{new.token}")

    @private.get("/{identity}")
    def follow(identity: str) -> Response:
        return follow_page(access.by_id(identity))

    def follow_page(row: Any, error: HTTPException | None = None) -> Response:
        with owner_errors():
            talk = desk.conversation(row.partner)
            values = {"awaited": talk.awaited, "moves": list(_explained(talk))}
        inputs = talk.agent.inputs.as_json(tables=False)
        edited = bool(row.deal) and row.deal.get("spec", desk.fingerprint) != desk.fingerprint
        return page("conversation.html", error, row=row, inputs=inputs, edited=edited, **values)

    @private.post("/{identity}")
    def decide(identity: str, form: Form) -> Response:
        row = access.by_id(identity)
        try:
            with owner_errors():
                if form.get("revision") != str(row.revision):
                    raise HTTPException(409, "this conversation has moved on. Please look again.")
                if form.get("act") == "approve":
                    desk.approve(row.partner, by=str(form.get("by") or "owner"))
                else:
                    desk.decline(row.partner)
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


def _choices(desk: Desk, declared: Input) -> list[str]:
    if declared.kind == "in":
        table = desk.agent.given.get(str(declared.values[0]))
        return [unquoted(value) for value in table.index(0)] if table else []
    if declared.kind == "boolean":
        return ["False", "True"]
    return [unquoted(value) for value in declared.values] * (declared.kind == "one of")


def _explained(talk: Conversation) -> Iterator[tuple[bool, str, str]]:
    """For each move: whether the partner made it, its text, and the agent's private reasons."""
    notes = {note.move: note.content for note in talk.state.notes}
    for index, move in enumerate(talk.state.moves):
        theirs, why = move.sender == talk.partner, ""
        if theirs and move.act == "propose":
            try:
                why = str(talk.agent.explain(move.content))
            except NegologError as error:
                why = str(error)
        elif note := notes.get(index):
            why = "; ".join(
                f"{name}: {round(value, 3) if isinstance(value, float) else jsonable(value)}"
                for name, value in note.items()
            )
        yield theirs, f"{move.act}: {as_proposal(move.content)}" if move.content else move.act, why
