"""An MCP server through which a language model speaks for the owner in one conversation."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import Tool, ToolAnnotations
from pydantic import BaseModel, Field

from negolog.errors import NegologError, excerpt
from negolog.jsonable import jsonable
from negolog.protocols.conversation import policy
from negolog.protocols.conversation.replies import REFER, BadMessage, Refused
from negolog.quotes.words import words_of
from negolog.service import bodies
from negolog.service.bodies import Reply
from negolog.service.desk import Desk
from negolog.service.messages import fields_of, message_of, public_words

Act = Literal["propose", "accept", "quit"]
Terms = bodies.Terms | None
Claims = list[str] | None
_INSTRUCTIONS = """You negotiate for an owner whose policy you cannot see. Pass each message of the
partner's to `hear`, ask `suggest` for a reply, and `send` that or a better one. Promise the partner
only the terms that `send` gives back."""
_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_MAY_BIND = ToolAnnotations(
    read_only_hint=False, destructive_hint=True, idempotent_hint=False, open_world_hint=False
)


class Status(BaseModel):
    """Where the conversation stands."""

    partner: str
    status: Literal["open", "referred", "agreed", "no deal"]
    lines: list[list[str]] = Field(description='Each is "partner" or "desk", and the words.')
    issues: dict[str, list[str | int] | str] = Field(description="The values of each issue.")
    labels: dict[str, str] = Field(description="What to call each issue.")
    about: dict[str, str] = Field(description="What is for sale, as the partner may see it.")
    order: list[dict[str, str]] = Field(description="The lines of the order, if there is one.")
    offer: dict[str, Any] | None = Field(description="The owner's standing offer, or the deal.")
    alternatives: list[dict[str, Any]] = Field(description="Offers that stand beside it.")


class _StrictServer(MCPServer):
    """Refuses an unknown argument, which the library would drop in silence."""

    async def list_tools(self) -> list[Tool]:
        tools = await super().list_tools()
        for tool in tools:
            tool.input_schema["additionalProperties"] = False
        return tools

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        for tool in (tool for tool in await self.list_tools() if tool.name == name):
            known = tool.input_schema.get("properties", {})
            if unknown := sorted(arguments.keys() - known):
                raise ToolError(
                    f"`{name}` has no argument `{excerpt(unknown[0])}`, so nothing was done. "
                    f"It takes {', '.join(known) or 'none'}."
                )
        return await super().call_tool(name, arguments, context)


def server(desk: Desk, partner: str) -> MCPServer:
    """An MCP server for one partner's conversation.

    None of its four tools reveals the policy, sets an input or gives an approval.
    """
    tools = _StrictServer("negolog", instructions=_INSTRUCTIONS, log_level="WARNING")

    @tools.tool(annotations=_READS)
    def status() -> Status:
        """Get the conversation's status, all that has been said, and each issue's values."""
        with _public_errors():
            row, talk = desk.find(partner=partner), desk.conversation(partner)
        assert row is not None
        sale, words = talk.quote(None), words_of(desk.agent.spec)
        lines = [cell.name for line in sale.lines for cell in line[1:]]
        known = policy.issues_with(desk.agent, partner, lines)
        issues = [(name, issue) for name, issue in known.items() if not issue.arity]
        return Status(
            partner=partner,
            status=row.status,
            lines=row.lines,
            issues={name: _values(issue) for name, issue in issues},
            labels={name: words.label(issue.declared_name) for name, issue in issues},
            about={item.label: item.text for item in sale.about},
            order=[{cell.label: cell.text for cell in line if cell.text} for line in sale.lines],
            offer=None if talk.has_lapsed else jsonable(talk.binding),
            alternatives=[] if talk.has_lapsed else jsonable(talk.alternatives),
        )

    @tools.tool(annotations=_MAY_BIND)
    def hear(
        act: Act = "propose",
        terms: Terms = None,
        goals: Claims = None,
        assumptions: Claims = None,
        conditions: Claims = None,
    ) -> Status:
        """Record the partner's message, and get the conversation's status.

        `terms` gives each issue a value, and `goals` are what the deal is for. `conditions` are the
        partner's claims about itself, and `assumptions` are what it assumes about the owner.

        With "accept", give all the terms or goals that the partner means. If the partner has
        changed any of them, the act is "propose".
        """
        with _public_errors():
            if (said := message_of(act, terms, goals, assumptions, conditions)) == "accept":
                raise BadMessage("give the `terms` or `goals` that the partner accepts.")
            desk.hear(partner, said)
        return status()

    @tools.tool(annotations=_READS)
    def suggest() -> Reply:
        """Get the reply that the owner's policy would send. This sends nothing."""
        with _public_errors():
            return Reply(**fields_of(desk.conversation(partner).suggest()))

    @tools.tool(annotations=_MAY_BIND)
    def send(
        act: Literal[Act, "reject", "refer", "wait"] = "propose",
        terms: Terms = None,
        goals: Claims = None,
        assumptions: Claims = None,
        conditions: Claims = None,
        alternatives: list[Terms] | None = None,
    ) -> Reply:
        """Send a reply to the partner.

        It is refused unless the owner's policy allows it, and it is at least as good for the owner
        as the reply from `suggest`. With "accept", any terms must be the partner's.

        `alternatives` has the terms of up to two further offers, under the same tests. Without it,
        the offer from `suggest` goes out with its own alternatives, and any other with none.
        """
        with _public_errors():
            fields = (terms, goals, assumptions, conditions)
            draft = act if act == REFER else message_of(act, *fields)  # A referral binds nobody.
            return Reply(**fields_of(desk.send(partner, draft, alternatives=alternatives)))

    return tools


def _values(issue: policy.Issue) -> list[str | int] | str:
    return sorted(issue.table, key=str) or ("a date" if issue.kind == "date" else "a number")


@contextmanager
def _public_errors() -> Iterator[None]:
    """Turn errors into tool errors that reveal nothing of the policy. Private ones are logged."""
    try:
        yield
    except Refused as refused:
        raise ToolError(f"{refused.message} You may send: {refused.instead.message}") from None
    except NegologError as error:
        raise ToolError(public_words(error, "MCP")) from None
