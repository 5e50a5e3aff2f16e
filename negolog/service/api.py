"""The desk's HTTP interface."""

import json
from typing import Annotated, Any, Literal

from fastapi import Depends, FastAPI, Header, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictFloat, StrictInt, StrictStr

from negolog.errors import excerpt
from negolog.service.access import Access, Guarded, owner, unauthorised
from negolog.service.desk import Desk
from negolog.service.messages import fields_of, message_of
from negolog.service.pages import pages

Number = StrictInt | StrictFloat


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Opening(_Body):
    """A partner, and what the owner knows of it."""

    partner: str = Field(max_length=200)
    inputs: dict[str, StrictStr | StrictBool | Number] = {}
    rounds: int = Field(10, ge=1, le=1000)


class Opened(BaseModel):
    """The token and the link are shown only once."""

    id: str
    token: str
    link: str


class PartnerMessage(_Body):
    """What a partner says. Write money as a string."""

    act: Literal["propose", "accept", "quit"] = "propose"
    terms: dict[str, StrictStr | Number] = {}
    goals: list[str] = []
    assumptions: list[str] = []
    conditions: list[str] = []


class Reply(BaseModel):
    """What the desk says."""

    act: str
    terms: dict[str, str | int | float]
    goals: list[str]
    assumptions: list[str]
    conditions: list[str]
    reasons: list[str]
    message: str


class Decision(_Body):
    """The owner's word on the referred offer. Without a name, it is on every approval awaited."""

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
    """The service for a desk, whose owner has this bearer token."""
    app = FastAPI(title="negolog desk", version="1", docs_url=None, redoc_url=None)
    access = Access(desk, token)
    app.add_middleware(Guarded)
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
        """Start a conversation. For the owner."""
        with owner():
            new = desk.open(opening.partner, opening.inputs, opening.rounds)
        return Opened(id=new.id, token=new.token, link=f"{request.base_url}talk/{new.token}")

    @app.post("/conversations/{id}/messages", response_model=Reply)
    def send_message(
        id: str,
        message: PartnerMessage,
        token: Token,
        idempotency_key: Annotated[str | None, Header()] = None,
    ) -> Response:
        """Say something, and get the reply. For that conversation's partner."""
        with access.partner(row := access.row(token, id)):
            said = message_of(**message.model_dump())
            return _json(fields_of(desk.receive(row.partner, said, idempotency_key)))

    @app.get("/conversations/{id}", response_model=dict[str, Any])
    def read_conversation(id: str, token: Token) -> Response:
        """The public record. The owner also gets the notes, and what a deal rests on."""
        row = access.found(id) if (whole := access.is_owner(token)) else access.row(token, id)
        state = json.loads(row.state)
        record = {"id": row.id, "partner": row.partner, "status": row.status, "lines": row.lines}
        record["moves"] = state["transcript"]["moves"]
        if whole:
            record |= {name: state[name] for name in ("notes", "inputs", "learnt")}
            record["deal"] = desk.record(row.partner)
        return _json(record)

    @app.post(
        "/conversations/{id}/approvals", response_model=Reply, dependencies=[Depends(is_owner)]
    )
    def decide(id: str, decision: Decision) -> Response:
        """Approve or decline the referred offer. For the owner."""
        partner = access.found(id).partner
        with owner():
            if not decision.approve:
                return _json(fields_of(desk.decline(partner)))
            return _json(fields_of(desk.approve(partner, decision.approval, decision.by)))

    return app


def _json(data: Any, status: int = 200, headers: Any = None) -> Response:
    """In ASCII, which can carry any text that came in."""
    return Response(json.dumps(data), status, headers, "application/json")
