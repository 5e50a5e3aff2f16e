"""The JSON bodies of the desk's requests and responses. MCP's tools give the same replies."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictFloat, StrictInt, StrictStr

Number = StrictInt | StrictFloat
Single = StrictStr | StrictBool | Number
InputValue = Single | list[dict[str, Single | None]]
"""A single value, or the rows of a table."""
Terms = dict[str, str | int | float | dict[str, Any]]
_LINES = 'The lines of an order nest, as in {"price": {"crm": "71.50"}}.'
Name = Annotated[str, Field(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f]*$")]
Status = Literal["open", "referred", "agreed", "no deal"]


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Signed(_Body):
    """Who does this, for the history."""

    by: Name = "owner"


class Opening(Signed):
    """A new conversation: the partner's name, the agent's inputs for it, and the most rounds."""

    partner: str = Field(max_length=200)
    inputs: dict[str, InputValue] = {}
    rounds: int = Field(10, ge=1, le=1000)
    again: StrictBool = Field(False, description="Reuse the name of a conversation that has ended.")


class _Offer(_Body):
    terms: dict[str, StrictStr | Number | dict[str, Any]] = Field({}, description=_LINES)
    goals: list[str] | None = None
    assumptions: list[str] | None = None
    conditions: list[str] | None = None


class PartnerMessage(_Offer):
    """A partner's offer, acceptance or exit.

    With "accept", the other fields name the offer that is meant, and no other is bound. Write money
    as a string, such as "80.00", so that it stays exact.
    """

    act: Literal["propose", "accept", "quit"] = "propose"
    by: Name | None = Field(None, description="With the owner's token: who relays the message.")


class Decision(_Offer):
    """The owner's decision on the offer that waits for approval.

    `terms` name the offer that is meant, and are required once a second offer has been referred.
    `approval` names the approval to give. Without it, all that the offer needs are given.
    """

    approve: StrictBool
    approval: str | None = None
    by: Name = "owner"


class Opened(BaseModel):
    """The conversation's id, the partner's token and the link to the partner's page.

    The token and the link are shown only once.
    """

    id: str
    token: str
    link: str


class Alternative(BaseModel):
    """A further offer, which the partner accepts by naming its terms."""

    terms: Terms
    goals: list[str]
    assumptions: list[str]
    conditions: list[str]


class Reply(BaseModel):
    """The desk's reply: its act, its offer if any, its public reasons, and all that in words."""

    act: Literal["propose", "accept", "refer", "wait", "quit", "reject"]
    terms: Terms
    goals: list[str]
    assumptions: list[str]
    conditions: list[str]
    alternatives: list[Alternative] = Field(description="Any may be accepted in the offer's place.")
    changed: list[str] = Field(description="The partner's choices that the offer could not keep.")
    rests_on: list[str] = Field(description="The partner's claims that an acceptance rests on.")
    valid_until: str | None = Field(description="When the offer lapses, in ISO 8601.")
    held_until: str | None = Field(description="After this, it is subject to availability.")
    amount: str | None = Field(description="What the offer comes to, if the spec names an amount.")
    currency: str | None
    reasons: list[str]
    message: str


class ConversationView(BaseModel):
    """A conversation. The fields after `moves` are for the owner alone."""

    id: str
    partner: str
    status: Status
    lines: list[list[str]] = Field(description='Each is "partner" or "desk", and the words.')
    moves: list[dict[str, Any]]
    notes: list[dict[str, Any]] | None = None
    inputs: dict[str, Any] | None = None
    learnt: dict[str, Any] | None = None
    deal: dict[str, Any] | None = Field(None, description="The record of the deal.")
    waiting: str | None = Field(None, description="Why today's policy cannot serve it.")
    history: list[dict[str, Any]] | None = None


class Listed(BaseModel):
    """A conversation in a list. `summary` and `amount` are those of its latest offer."""

    id: str
    partner: str
    status: Status
    opened: datetime | None
    changed: datetime
    paused: bool
    valid_until: datetime | None
    terms: dict[str, Any] | None = Field(description="The deal, or the desk's standing offer.")
    summary: str | None
    amount: str | None
    currency: str | None


class Listing(BaseModel):
    """A page of conversations, the latest change first."""

    entries: list[Listed]
    next: str | None = Field(description="Give this as `after` for the next page.")


class Event(BaseModel):
    """Something that happened. docs/desk.md lists each `kind` with its `data`."""

    id: int
    kind: str
    time: float = Field(description="In Unix seconds.")
    conversation: str | None
    partner: str | None
    data: dict[str, Any]


class Events(BaseModel):
    """Events in the order in which they were committed."""

    events: list[Event]
    next: int = Field(description="Give this as `after` for the events that follow.")


class Problem(BaseModel):
    """Why a request was refused."""

    detail: str
