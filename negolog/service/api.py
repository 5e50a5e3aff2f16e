"""The desk's HTTP interface."""

import json
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import Annotated, Any

from fastapi import Body, Depends, FastAPI, Header, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from negolog.errors import NegologError, excerpt
from negolog.protocols.conversation import policy
from negolog.service.access import Access, GuardMiddleware, for_partner, owner_errors, unauthorised
from negolog.service.bodies import (
    ConversationView,
    Decision,
    InputValue,
    Opened,
    Opening,
    PartnerMessage,
    Problem,
    Reply,
)
from negolog.service.desk import Desk
from negolog.service.messages import fields_of, message_of, offer_named
from negolog.service.pages import pages
from negolog.service.store import Unavailable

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


def _bearer(
    given: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
) -> str:
    if given is None:
        raise unauthorised()
    return given.credentials


Token = Annotated[str, Depends(_bearer)]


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

    def is_owner(token: Token) -> None:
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

    app.add_middleware(GuardMiddleware, access=access)
    app.include_router(pages(desk, access, link_to), include_in_schema=False)

    @app.exception_handler(HTTPException)
    def _refused(_: Request, error: HTTPException) -> Response:
        return _json({"detail": error.detail}, error.status_code, error.headers)

    @app.exception_handler(Unavailable)
    def _unavailable(request: Request, error: Unavailable) -> Response:
        return _refused(request, for_partner(error, "the desk"))

    @app.exception_handler(RequestValidationError)
    def _malformed(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        return _json(
            {"detail": f"{excerpt('.'.join(map(str, first['loc'])))}: {first['msg']}"}, 422
        )

    @app.get("/health", responses={503: _refusals()[503]})
    def health() -> dict[str, str]:
        """Check that the desk reaches its database. Needs no token."""
        desk.check()
        return {"status": "ok"}

    @app.post("/conversations", **for_owner(409))
    def open_conversation(opening: Opening, request: Request) -> Opened:
        """Start a conversation with a new partner. Needs the owner's token."""
        with owner_errors():
            new = desk.open(opening.partner, opening.inputs, opening.rounds)
        return Opened(id=new.id, token=new.token, link=link_to(request, new.token))

    @app.post(
        "/conversations/{id}/messages", response_model=Reply, responses=_refusals(400, 409, 429)
    )
    def send_message(
        id: str,
        message: PartnerMessage,
        token: Token,
        idempotency_key: Annotated[str | None, Header()] = None,
    ) -> Response:
        """Send the partner's message and get the reply. Needs that conversation's token.

        A message that is repeated with the same `Idempotency-Key` gets the same reply, unless that
        was "wait".
        """
        with access.partner_message(row := access.by_token(token, id)):
            said = message_of(**message.model_dump())
            return _json(fields_of(desk.receive(row.partner, said, idempotency_key)))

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
    def learn(id: str, inputs: dict[str, InputValue | None]) -> None:
        """Change some inputs of one conversation. Needs the owner's token.

        `null` drops a stored input that the spec no longer has.
        """
        partner = access.by_id(id).partner
        with owner_errors():
            desk.learn(partner, without_paths(inputs))

    @app.post("/conversations/{id}/close", response_model=Reply, **for_owner(404))
    def close_conversation(id: str) -> Response:
        """Withdraw any offer, and end the conversation with no deal. Needs the owner's token."""
        partner = access.by_id(id).partner
        with owner_errors():
            return _json(fields_of(desk.close_conversation(partner)))

    @app.put("/inputs/{name}", status_code=204, **for_owner())
    def replace_input(name: str, value: Annotated[InputValue, Body()]) -> None:
        """Replace a table or other input of the whole desk. Needs the owner's token."""
        with owner_errors():
            desk.replace_inputs(without_paths({name: value}))

    return app


def _json(data: Any, status: int = 200, headers: Any = None) -> Response:
    """A response in ASCII-escaped JSON, which can carry any text, even a lone surrogate."""
    return Response(json.dumps(data), status, headers, "application/json")
