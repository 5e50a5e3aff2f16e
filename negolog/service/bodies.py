"""The JSON bodies of the desk's requests and responses. MCP's tools give the same replies."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictFloat, StrictInt, StrictStr

Number = StrictInt | StrictFloat
Single = StrictStr | StrictBool | Number
InputValue = Single | list[dict[str, Single | None]]
"""A single value, or the rows of a table."""


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Opening(_Body):
    """A new conversation: the partner's name, the agent's inputs for it, and the most rounds."""

    partner: str = Field(max_length=200)
    inputs: dict[str, Single] = {}
    rounds: int = Field(10, ge=1, le=1000)


class _Offer(_Body):
    terms: dict[str, StrictStr | Number] = {}
    goals: list[str] | None = None
    assumptions: list[str] | None = None
    conditions: list[str] | None = None


class PartnerMessage(_Offer):
    """A partner's offer, acceptance or exit.

    With "accept", the other fields name the offer that is meant, and no other is bound. Write money
    as a string, such as "80.00", so that it stays exact.
    """

    act: Literal["propose", "accept", "quit"] = "propose"


class Decision(_Offer):
    """The owner's decision on the offer that waits for approval.

    `terms` name the offer that is meant, and are required once a second offer has been referred.
    `approval` names the approval to give. Without it, all that the offer needs are given.
    """

    approve: StrictBool
    approval: str | None = None
    by: str = Field("owner", max_length=200)


class Opened(BaseModel):
    """The conversation's id, the partner's token and the link to the partner's page.

    The token and the link are shown only once.
    """

    id: str
    token: str
    link: str


class Reply(BaseModel):
    """The desk's reply: its act, its offer if any, its public reasons, and all that in words."""

    act: Literal["propose", "accept", "refer", "wait", "quit", "reject"]
    terms: dict[str, str | int | float]
    goals: list[str]
    assumptions: list[str]
    conditions: list[str]
    valid_until: str | None = Field(description="When the offer lapses, in ISO 8601.")
    held_until: str | None = Field(description="After this, it is subject to availability.")
    reasons: list[str]
    message: str


class ConversationView(BaseModel):
    """A conversation. The fields after `moves` are for the owner alone."""

    id: str
    partner: str
    status: Literal["open", "referred", "agreed", "no deal"]
    lines: list[list[str]] = Field(description='Each is "partner" or "desk", and the words.')
    moves: list[dict[str, Any]]
    notes: list[dict[str, Any]] | None = None
    inputs: dict[str, Any] | None = None
    learnt: dict[str, Any] | None = None
    deal: dict[str, Any] | None = Field(None, description="The record of the deal.")
    waiting: str | None = Field(None, description="Why today's policy cannot serve it.")
    history: list[dict[str, Any]] | None = None


class Problem(BaseModel):
    """Why a request was refused."""

    detail: str
