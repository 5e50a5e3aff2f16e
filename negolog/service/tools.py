"""An MCP server through which a language model speaks for the owner in one conversation."""

from collections.abc import Iterator
from contextlib import contextmanager
from logging import getLogger
from typing import Any, Literal

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

from negolog.errors import NegologError
from negolog.protocols.conversation.replies import BadMessage, Refused
from negolog.service.desk import Desk
from negolog.service.messages import fields_of, message_of

Act = Literal["propose", "accept", "quit"]
Terms = dict[str, str | int | float] | None
Claims = list[str] | None
_INSTRUCTIONS = """You negotiate for an owner whose policy you cannot see. Pass each message of the
partner's to `hear`, ask `suggest` for a reply, and `send` that or a better one. Promise the partner
only the terms that `send` gives back."""


def server(desk: Desk, partner: str) -> MCPServer:
    """An MCP server for one partner's conversation.

    None of its four tools reveals the policy, sets an input or gives an approval.
    """
    tools = MCPServer("negolog", instructions=_INSTRUCTIONS, log_level="WARNING")

    @tools.tool()
    def status() -> dict[str, Any]:
        """Get the conversation's status, all that has been said, and each issue's values."""
        row, issues = desk.find(partner=partner), desk.issues(partner)
        assert row is not None
        values = {n: sorted(issue.table, key=str) or "a number" for n, issue in issues.items()}
        return {"partner": partner, "status": row.status, "lines": row.lines, "issues": values}

    @tools.tool()
    def hear(
        act: Act = "propose",
        terms: Terms = None,
        goals: Claims = None,
        assumptions: Claims = None,
        conditions: Claims = None,
    ) -> dict[str, Any]:
        """Record the partner's message, and get the conversation's status.

        `terms` gives each issue a value, and `goals` are what the deal is for. `conditions` are the
        partner's claims about itself, and `assumptions` are what it assumes about the owner.
        """
        with _public_errors():
            said = message_of(act, terms, goals or (), assumptions or (), conditions or ())
            desk.hear(partner, said)
        return dict(status())

    @tools.tool()
    def suggest() -> dict[str, Any]:
        """Get the reply that the owner's policy would send. This sends nothing."""
        with _public_errors():
            return fields_of(desk.conversation(partner).suggest())

    @tools.tool()
    def send(
        act: Literal[Act, "reject", "refer"] = "propose",
        terms: Terms = None,
        goals: Claims = None,
        assumptions: Claims = None,
        conditions: Claims = None,
    ) -> dict[str, Any]:
        """Send a reply to the partner.

        It is refused unless the owner's policy allows it, and it is at least as good for the owner
        as the reply from `suggest`.
        """
        with _public_errors():
            draft = message_of(act, terms, goals or (), assumptions or (), conditions or ())
            return fields_of(desk.send(partner, draft))

    return tools


@contextmanager
def _public_errors() -> Iterator[None]:
    """Turn errors into tool errors that reveal nothing of the policy. Private ones are logged."""
    try:
        yield
    except Refused as refused:
        raise ToolError(f"{refused.message} You may send: {refused.instead.message}") from None
    except BadMessage as error:
        raise ToolError(error.problem) from None
    except NegologError as error:
        getLogger("negolog").warning("%s", error)
        raise ToolError("that cannot be answered. Try another offer.") from None
