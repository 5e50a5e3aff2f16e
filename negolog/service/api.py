"""The desk's HTTP interface."""

import json
from typing import Annotated, Any, Literal

from fastapi import Depends, FastAPI, Header, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictFloat, StrictInt, StrictStr

from negolog.errors import excerpt
from negolog.service.access import Access, GuardMiddleware, owner_errors, unauthorised
from negolog.service.desk import Desk
from negolog.service.messages import fields_of, message_of
from negolog.service.pages import pages

Number = StrictInt | StrictFloat


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Opening(_Body):
    """A new conversation: the partner's name, the agent's inputs for it, and the most rounds."""

    partner: str = Field(max_length=200)
    inputs: dict[str, StrictStr | StrictBool | Number] = {}
    rounds: int = Field(10, ge=1, le=1000)


class Opened(BaseModel):
    """The conversation's id, the partner's token and the link to the partner's page.

    The token and the link are shown only once.
    """

    id: str
    token: str
    link: str


class PartnerMessage(_Body):
    """A partner's offer, acceptance or exit. Only "propose" takes the other fields.

    Write money as a string, such as "80.00", so that it stays exact.
    """

    act: Literal["propose", "accept", "quit"] = "propose"
    terms: dict[str, StrictStr | Number] = {}
    goals: list[str] = []
    assumptions: list[str] = []
    conditions: list[str] = []


class Reply(BaseModel):
    """The desk's reply: its act, its offer if any, its public reasons, and all that in words."""

    act: str
    terms: dict[str, str | int | float]
    goals: list[str]
    assumptions: list[str]
    conditions: list[str]
    reasons: list[str]
    message: str


class Decision(_Body):
    """The owner's decision on the offer that waits for approval.

    `approval` names the approval to give. Without it, all that the offer needs are given.
    """

    approve: StrictBool
    approval: str | None = None
    by: str = Field("owner", max_length=200)


def _bearer(
    given: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
) -> str:
    if given is None:
        raise unauthorised()
    return given.credentials


Token = Annotated[str, Depends(_bearer)]


def application(desk: Desk, token: str) -> FastAPI:
    """The FastAPI application for a desk. `token` is the owner's bearer token."""
    app = FastAPI(title="negolog desk", version="1", docs_url=None, redoc_url=None)
    access = Access(desk, token)
    app.add_middleware(GuardMiddleware)
    app.include_router(pages(desk, access), include_in_schema=False)

    def is_owner(token: Token) -> None:
        if not access.is_owner(token):
            raise unauthorised()

    @app.exception_handler(HTTPException)
    def _refused(_: Request, error: HTTPException) -> Response:
        return _json({"detail": error.detail}, error.status_code, error.headers)

    @app.exception_handler(RequestValidationError)
    def _malformed(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        return _json(
            {"detail": f"{excerpt('.'.join(map(str, first['loc'])))}: {first['msg']}"}, 422
        )

    @app.post("/conversations", dependencies=[Depends(is_owner)])
    def open_conversation(opening: Opening, request: Request) -> Opened:
        """Start a conversation with a new partner. Needs the owner's token."""
        with owner_errors():
            new = desk.open(opening.partner, opening.inputs, opening.rounds)
        return Opened(id=new.id, token=new.token, link=f"{request.base_url}talk/{new.token}")

    @app.post("/conversations/{id}/messages", response_model=Reply)
    def send_message(
        id: str,
        message: PartnerMessage,
        token: Token,
        idempotency_key: Annotated[str | None, Header()] = None,
    ) -> Response:
        """Send the partner's message and get the reply. Needs that conversation's token.

        A message that is repeated with the same `Idempotency-Key` gets the same reply.
        """
        with access.partner_message(row := access.by_token(token, id)):
            said = message_of(**message.model_dump())
            return _json(fields_of(desk.receive(row.partner, said, idempotency_key)))

    @app.get("/conversations/{id}", response_model=dict[str, Any])
    def read_conversation(id: str, token: Token) -> Response:
        """Get a conversation's status, lines and moves. Needs the partner's or the owner's token.

        The owner also gets the agent's private notes, its inputs and the record of the deal.
        """
        row = (
            access.by_id(id)
            if (for_owner := access.is_owner(token))
            else access.by_token(token, id)
        )
        state = json.loads(row.state)
        record = {"id": row.id, "partner": row.partner, "status": row.status, "lines": row.lines}
        record["moves"] = state["transcript"]["moves"]
        if for_owner:
            record |= {name: state[name] for name in ("notes", "inputs", "learnt")}
            record["deal"] = desk.record(row.partner)
        return _json(record)

    @app.post(
        "/conversations/{id}/approvals", response_model=Reply, dependencies=[Depends(is_owner)]
    )
    def decide(id: str, decision: Decision) -> Response:
        """Approve or decline the offer that waits for approval. Needs the owner's token."""
        partner = access.by_id(id).partner
        with owner_errors():
            if not decision.approve:
                return _json(fields_of(desk.decline(partner)))
            return _json(fields_of(desk.approve(partner, decision.approval, decision.by)))

    return app


def _json(data: Any, status: int = 200, headers: Any = None) -> Response:
    """A response in ASCII-escaped JSON, which can carry any text, even a lone surrogate."""
    return Response(json.dumps(data), status, headers, "application/json")
