"""The partner's page and the owner's. Each link holds its secret, so no cookie can be misused."""

import hmac
import secrets
from collections.abc import Iterator
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from starlette.datastructures import FormData

from negolog.errors import NegologError
from negolog.jsonable import jsonable
from negolog.protocols.conversation import Conversation
from negolog.protocols.conversation.conversation import whole
from negolog.report.rendering import render
from negolog.service.access import Access, owner, unauthorised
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
        return talk_page(access.row(token), {})

    def talk_page(row: Any, typed: Any, error: HTTPException | None = None) -> Response:
        issues = desk.issues
        fields = {
            name: sorted(map(str, issue.table), key=_in_order) for name, issue in issues.items()
        }
        goals = sorted(agent.knowledge.declared.goals) if agent.spec.section("goal") else []
        return page(
            "talk.html",
            error,
            row=row,
            fields=fields,
            goals=goals,
            typed=typed or {f"term:{n}": str(v) for n, v in (row.terms or {}).items()},
            claims=bool(agent.spec.section("hypotheses")),
            key=secrets.token_hex(8),
        )

    @router.post("/talk/{token}")
    def say(token: str, form: Form) -> Response:
        row, act = access.row(token), str(form.get("act"))
        try:
            with access.partner(row):
                if form.get("revision") != str(row.revision) and act == "accept":
                    raise HTTPException(409, "the offer has changed. Please look again.")
                message = message_of(act) if act != "propose" else _offer(form)
                desk.receive(row.partner, message, f"page {form.get('key')} {act}")
        except HTTPException as error:
            return talk_page(access.row(token), form, error)
        return RedirectResponse(f"{token}#latest", 303)

    @router.get("/owner")
    def door() -> Response:
        return page("door.html", None)

    @router.post("/owner")
    def enter(form: Form) -> Response:
        if not access.is_owner(str(form.get("token")).strip()):
            return page("door.html", unauthorised())
        return RedirectResponse(f"owner/{access.page_key}/", 303)

    def is_owner(key: str) -> None:
        if not hmac.compare_digest(key.encode(errors="replace"), access.page_key.encode()):
            raise unauthorised()

    private = APIRouter(prefix="/owner/{key}", dependencies=[Depends(is_owner)])

    @private.get("/")
    def overview(skip: Annotated[int, Query(ge=0, le=10**9)] = 0) -> Response:
        return overview_page(skip)

    def overview_page(
        skip: int = 0, link: str = "", typed: Any = None, error: HTTPException | None = None
    ) -> Response:
        queues = {title: desk.latest(status, _LISTED, skip) for status, title in _QUEUES.items()}
        more = skip + _LISTED if _LISTED in map(len, queues.values()) else 0
        inputs = {name: (own, _choices(desk, own)) for name, own in desk.askable.items()}
        usual = {f"input:{n}": unquoted(v) for n, v in agent.inputs.values.items() if n in inputs}
        return page(
            "owner.html",
            error,
            queues=queues,
            more=more,
            inputs=inputs,
            link=link,
            typed=typed or usual,
        )

    @private.post("/")
    def invite(form: Form, request: Request) -> Response:
        try:
            with owner():
                new = desk.open(str(form.get("partner", "")).strip(), _named(form, "input:"))
        except HTTPException as error:
            return overview_page(typed=form, error=error)
        return overview_page(link=f"{request.base_url}talk/{new.token}")

    @private.get("/{identity}")
    def follow(identity: str) -> Response:
        return follow_page(access.found(identity))

    def follow_page(row: Any, error: HTTPException | None = None) -> Response:
        with owner():
            talk = desk.conversation(row.partner)
            values = {"awaited": talk.awaited, "moves": list(_explained(talk))}
        inputs = talk.agent.inputs.as_json(tables=False)
        return page("follow.html", error, row=row, inputs=inputs, **values)

    @private.post("/{identity}")
    def decide(identity: str, form: Form) -> Response:
        row = access.found(identity)
        try:
            with owner():
                if form.get("revision") != str(row.revision):
                    raise HTTPException(409, "this conversation has moved on. Please look again.")
                if form.get("act") == "approve":
                    desk.approve(row.partner, by=str(form.get("by") or "owner"))
                else:
                    desk.decline(row.partner)
        except HTTPException as error:
            return follow_page(access.found(identity), error)
        return RedirectResponse(identity, 303)

    router.include_router(private)
    return router


def _named(form: FormData, prefix: str) -> dict[str, str]:
    given = ((name, str(value).strip()) for name, value in form.items() if name.startswith(prefix))
    return {name.removeprefix(prefix): value for name, value in given if value}


def _offer(form: FormData) -> Any:
    claims = [claim for claim in str(form.get("claims", "")).split(";") if claim.strip()]
    goals = list(map(str, form.getlist("goal")))
    return message_of("propose", _named(form, "term:"), goals, (), claims)


def _in_order(value: str) -> tuple[int, str]:
    """Not the spec's own order, which may be that of preference."""
    return len(value) * value.isdigit(), value


def _choices(desk: Desk, declared: Input) -> list[str]:
    if declared.kind == "in":
        table = desk.agent.given.get(str(declared.values[0]))
        return [unquoted(value) for value in table.index(0)] if table else []
    if declared.kind == "boolean":
        return ["False", "True"]
    return [unquoted(value) for value in declared.values] * (declared.kind == "one of")


def _explained(talk: Conversation) -> Iterator[tuple[bool, str, str]]:
    """Each move: whether it is the partner's, its words, and the agent's reasons."""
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
        yield theirs, f"{move.act}: {whole(move.content)}" if move.content else move.act, why
