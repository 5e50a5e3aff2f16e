"""The desk's HTTP interface."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from datetime import date
from typing import Annotated, Any, Literal

from fastapi import Body, Depends, FastAPI, Header, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection

from negolog.errors import NegologError, excerpt
from negolog.jsonable import jsonable
from negolog.protocols.conversation import policy
from negolog.service.access import Access, GuardMiddleware, for_partner, owner_errors, unauthorised
from negolog.service.bodies import (
    ConversationView,
    Decision,
    Events,
    InputValue,
    Listing,
    Name,
    Opened,
    Opening,
    PartnerMessage,
    Problem,
    Reply,
    Signed,
    Status,
)
from negolog.service.desk import Desk
from negolog.service.listing import MOST_LISTED
from negolog.service.messages import fields_of, message_of, offer_named
from negolog.service.pages import add_pages
from negolog.service.pages.rendering import POLICY, error_page, is_page
from negolog.service.records import POLL_SECONDS

_STATUSES = {
    400: "The request is malformed or out of turn, and has changed nothing.",
    401: "The token is missing, or does not open this.",
    404: "There is no such conversation. Only the owner is told so.",
    409: "The offer meant is not on the table, the name is taken, or the conversation waits.",
    413: "The body is too long.",
    422: "The body does not fit its schema, or the policy cannot answer the offer.",
    429: "The partner has sent too many messages.",
    503: "The desk cannot answer now. Send the same request again later.",
}


def _refusals(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """The description of the responses with these statuses, and of those that any request has."""
    listed = sorted({*statuses, 401, 413, 422, 503})
    return {status: {"model": Problem, "description": _STATUSES[status]} for status in listed}


class _Bearer(HTTPBearer):
    """Gives a request's token."""

    async def __call__(self, request: HTTPConnection) -> Any:
        if (given := await super().__call__(request)) is None:
            raise unauthorised()
        return given.credentials


async def _search(
    text: Annotated[str, Query(description="A part of the name or the summary.")] = "",
    since: Annotated[date | None, Query(description="The first day of the last change.")] = None,
    until: Annotated[date | None, Query(description="The last day of the last change.")] = None,
) -> dict[str, Any]:
    return {"text": text, "since": since, "until": until}


Token = Annotated[str, Depends(_Bearer(scheme_name="HTTPBearer", auto_error=False))]
Searched = Annotated[dict[str, Any], Depends(_search)]
Most = Annotated[int, Query(ge=1, le=MOST_LISTED)]
Signature = Annotated[Signed, Body(default_factory=Signed)]
_MOST_SECONDS = 30


def application(desk: Desk, token: str, public_url: str | None = None) -> FastAPI:
    """The FastAPI application for a desk.

    `token` is the owner's bearer token. Links begin with `public_url` or, without one, with the
    address that the request came to.
    """

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        desk.close()

    app = FastAPI(
        title="negolog desk",
        version="1",
        docs_url=None,
        redoc_url=None,
        servers=[{"url": public_url}] if public_url else None,
        lifespan=lifespan,
    )
    access = Access(desk, token)

    def link_to(request: Request, token: str) -> str:
        return f"{(public_url or str(request.base_url)).rstrip('/')}/talk/{token}"

    async def is_owner(token: Token) -> None:
        if not access.is_owner(token):
            raise unauthorised()

    def for_owner(*statuses: int) -> dict[str, Any]:
        return {"dependencies": [Depends(is_owner)], "responses": _refusals(400, *statuses)}

    def without_paths(inputs: Mapping[str, Any]) -> Mapping[str, Any]:
        """Text in place of a table's rows would be read as the path of a file on this machine."""
        for name, kind in policy.input_types(desk.agent).items():
            if kind == policy.TABLE and not isinstance(inputs.get(name, []), list):
                raise NegologError(f"`{name}` is a table. Send a list with an object for each row.")
        return inputs

    @app.exception_handler(HTTPException)
    def _refused(request: Request, error: HTTPException) -> Response:
        if is_page(request):
            return error_page(desk, request, error)
        return _json({"detail": error.detail}, error.status_code, error.headers)

    app.add_middleware(GuardMiddleware, access=access, policy=POLICY, refuse=_refused)

    @app.exception_handler(NegologError)
    def _unanswered(request: Request, error: NegologError) -> Response:
        return _refused(request, for_partner(error, "the desk"))

    @app.exception_handler(RequestValidationError)
    def _malformed(request: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        place = excerpt(".".join(map(str, first["loc"])))
        return _refused(request, HTTPException(422, f"{place}: {first['msg']}"))

    @app.get("/health", responses={503: _refusals()[503]})
    def health() -> dict[str, str]:
        """Check that the desk reaches its database. Needs no token."""
        desk.check()
        return {"status": "ok"}

    @app.post("/conversations", **for_owner(409))
    def open_conversation(opening: Opening, request: Request) -> Opened:
        """Start a conversation with a new partner. Needs the owner's token."""
        with owner_errors():
            inputs, by, again = without_paths(opening.inputs), opening.by, opening.again
            new = desk.open(opening.partner, inputs, opening.rounds, by=by, again=again)
        return Opened(id=new.id, token=new.token, link=link_to(request, new.token))

    def listed(after: str | None, most: int, **search: Any) -> Response:
        with owner_errors():
            page = desk.conversations(after, most, **search)
        entries = [entry._asdict() for entry in page.entries]
        for entry in entries:
            entry |= {n: v.isoformat() for n, v in entry.items() if isinstance(v, date)}
        return _json({"entries": jsonable(entries), "next": page.next})

    @app.get("/conversations", response_model=Listing, **for_owner())
    def list_conversations(
        search: Searched, status: Status | None = None, after: str | None = None, most: Most = 50
    ) -> Response:
        """List conversations in pages, the latest change first. Needs the owner's token."""
        return listed(after, most, status=status, **search)

    for_deals = for_owner()
    for_deals["responses"][200] = {"content": {"text/csv": {"schema": {"type": "string"}}}}

    @app.get("/deals", response_model=Listing, **for_deals)
    def list_deals(
        search: Searched,
        format: Literal["json", "csv"] = "json",
        after: str | None = None,
        most: Most = 50,
    ) -> Response:
        """List deals in pages, or all at once as CSV. Needs the owner's token."""
        if format == "json":
            return listed(after, most, status="agreed", **search)
        with owner_errors():
            return Response(desk.to_csv(status="agreed", **search), media_type="text/csv")

    @app.get("/events", response_model=Events, **for_owner())
    async def list_events(
        request: Request,
        after: Annotated[int, Query(ge=0, lt=2**31)] = 0,
        most: Most = 100,
        wait: Annotated[float, Query(ge=0, le=_MOST_SECONDS)] = 0,
    ) -> Response:
        """Get the events after a number, in order, with none missed. Needs the owner's token.

        If there is none yet, this waits up to `wait` seconds for one.
        """
        deadline = time.monotonic() + wait
        with owner_errors():
            while not (found := await run_in_threadpool(desk.events, after, most)):
                if time.monotonic() >= deadline or await request.is_disconnected():
                    break
                await asyncio.sleep(POLL_SECONDS)  # A follower that waits holds no thread.
        return _json({"events": found, "next": found[-1]["id"] if found else after})

    @app.post(
        "/conversations/{id}/messages",
        response_model=Reply,
        responses=_refusals(400, 404, 409, 429),
    )
    def send_message(
        id: str,
        message: PartnerMessage,
        token: Token,
        idempotency_key: Annotated[str | None, Header()] = None,
    ) -> Response:
        """Send the partner's message and get the reply. Needs that conversation's token.

        With the owner's token it relays a message, such as an e-mail, and the record says so.
        A message that is repeated with the same `Idempotency-Key` gets the same reply, unless that
        was "wait".
        """
        is_relayed = access.is_owner(token)
        row = access.by_id(id) if is_relayed else access.by_token(token, id)
        if message.by and not is_relayed:
            raise HTTPException(400, "only the owner relays a message. Leave out `by`.")
        by = (message.by or "owner") if is_relayed else None
        with owner_errors() if is_relayed else access.partner_message(row):
            said = message_of(**message.model_dump(exclude={"by"}))
            return _json(fields_of(desk.clerk.receive(row, said, idempotency_key, by)))

    @app.get("/conversations/{id}", response_model=ConversationView, responses=_refusals(404))
    def read_conversation(id: str, token: Token) -> Response:
        """Get a conversation. Needs the partner's or the owner's token."""
        is_private = access.is_owner(token)
        row = access.by_id(id) if is_private else access.by_token(token, id)
        state = json.loads(row.state)
        view = {"id": row.id, "partner": row.partner, "status": row.status, "lines": row.lines}
        view["moves"] = state["transcript"]["moves"]
        if is_private:
            view |= {name: state[name] for name in ("notes", "inputs", "learnt")}
            view["deal"] = row.deal if row.status == "agreed" else None
            view["waiting"] = desk.waiting(row.partner)
            view["history"] = desk.history(row.partner)
        return _json(view)

    @app.post("/conversations/{id}/approvals", response_model=Reply, **for_owner(404, 409))
    def decide(id: str, decision: Decision) -> Response:
        """Approve or decline the offer that waits for approval. Needs the owner's token."""
        partner = access.by_id(id).partner
        with owner_errors():
            terms = offer_named(**decision.model_dump(exclude={"approve", "approval", "by"}))
            if decision.approve:
                answer = desk.approve(partner, decision.approval, decision.by, terms=terms)
            else:
                answer = desk.decline(partner, decision.by, terms=terms)
        return _json(fields_of(answer))

    @app.patch("/conversations/{id}/inputs", status_code=204, **for_owner(404, 409))
    def learn(id: str, inputs: dict[str, InputValue | None], by: Name = "owner") -> None:
        """Change some inputs of one conversation. Needs the owner's token.

        `null` drops a stored input that the spec no longer has.
        """
        partner = access.by_id(id).partner
        with owner_errors():
            desk.correct(partner, without_paths(inputs), by)

    @app.post("/conversations/{id}/close", response_model=Reply, **for_owner(404))
    def close_conversation(id: str, signed: Signature) -> Response:
        """Withdraw any offer, and end the conversation with no deal. Needs the owner's token."""
        partner = access.by_id(id).partner
        with owner_errors():
            return _json(fields_of(desk.close_conversation(partner, signed.by)))

    @app.post("/conversations/{id}/link", **for_owner(404))
    def new_link(id: str, signed: Signature, request: Request) -> Opened:
        """Give the partner a new token and link, and end the old. Needs the owner's token."""
        with owner_errors():
            new = desk.new_link(access.by_id(id).partner, signed.by)
        return Opened(id=new.id, token=new.token, link=link_to(request, new.token))

    @app.post("/conversations/{id}/pause", status_code=204, **for_owner(404))
    def pause(id: str, signed: Signature) -> None:
        """Put the conversation on hold, so that nothing is signed. Needs the owner's token."""
        with owner_errors():
            desk.pause(access.by_id(id).partner, signed.by)

    @app.post("/conversations/{id}/unpause", status_code=204, **for_owner(404))
    def unpause(id: str, signed: Signature) -> None:
        """Take the conversation off hold. Needs the owner's token."""
        with owner_errors():
            desk.unpause(access.by_id(id).partner, signed.by)

    @app.put("/inputs/{name}", status_code=204, **for_owner())
    def replace_input(name: str, value: Annotated[InputValue, Body()], by: Name = "owner") -> None:
        """Replace a table or other input of the whole desk. Needs the owner's token."""
        with owner_errors():
            desk.replace_inputs(without_paths({name: value}), by)

    add_pages(app, desk, access, link_to)
    return app


def _json(data: Any, status: int = 200, headers: Any = None) -> Response:
    """A response in ASCII-escaped JSON, which can carry any text, even a lone surrogate."""
    return Response(json.dumps(data), status, headers, "application/json")
