"""`negolog serve` and `negolog mcp`."""

import os
import secrets
from datetime import timedelta
from importlib.util import find_spec

import click

from negolog.agent import load_agent
from negolog.cli.inputs import input_options, with_inputs
from negolog.cli.options import agent_option, limit_option
from negolog.errors import missing_extra
from negolog.limits import Limits

store_option = click.option(
    "--store", default="desk.db", show_default=True, help="An SQLite file, or a PostgreSQL URL."
)
days_option = click.option(
    "--valid-for",
    "days",
    metavar="DAYS",
    type=click.FloatRange(0, 36_500, min_open=True),
    default=7,
    show_default=True,
    help="How long an offer stands.",
)


@click.command("serve")
@click.argument("spec")
@store_option
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", type=click.IntRange(0, 65535), default=8000, help="8000, or 0 for any.")
@click.option("--workers", type=click.IntRange(1), default=1, help="How many processes answer.")
@click.option("--demo", is_flag=True, help="Open a conversation, and print the partner's link.")
@days_option
@agent_option
@input_options
@limit_option
def serve_command(
    spec: str,
    store: str,
    host: str,
    port: int,
    workers: int,
    demo: bool,
    days: float,
    name: str | None,
    limits: Limits,
) -> None:
    """Run a deal desk: an HTTP service where partners negotiate with the agent in SPEC.

    The owner's token is read from NEGOLOG_TOKEN. If that is not set, one is generated and printed.
    """
    if not all(map(find_spec, ("fastapi", "uvicorn", "jinja2", "python_multipart"))):
        raise missing_extra("desk", "Serving a desk")
    from negolog.service import Desk
    from negolog.service.access import Access
    from negolog.service.serving import listen, serve

    (agent,) = with_inputs([load_agent(spec, name, limits=limits)])
    desk, listener = Desk(agent, store, valid_for=timedelta(days)), listen(host, port)
    if demo or any(table not in desk.conversation_inputs for table in agent.inputs.lacking):
        agent.inputs.require()
    address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
    click.echo(f"Serving {agent.name} at {address}, as {address}/openapi.json describes.")
    if token := os.environ.get("NEGOLOG_TOKEN"):  # Keep it, and the secret link, out of logs.
        click.echo(f"The owner's page: {address}/owner")
    else:
        click.echo(f"The owner's token: {(token := secrets.token_urlsafe(32))}")
        click.echo(f"The owner's page: {address}/owner/{Access(desk, token).page_key}/")
    if demo:
        guest = desk.open(f"guest-{secrets.token_hex(2)}")
        click.echo(f"A partner's page: {address}/talk/{guest.token}")
    serve(desk, token, listener, workers)


@click.command("mcp")
@click.argument("spec")
@click.option("--partner", required=True, metavar="NAME", help="Whom the model talks to.")
@store_option
@days_option
@agent_option
@input_options
@limit_option
def mcp_command(
    spec: str, partner: str, store: str, days: float, name: str | None, limits: Limits
) -> None:
    """Let a language model speak for the agent's owner to one partner.

    This runs a Model Context Protocol server for the agent in SPEC.
    """
    if not find_spec("mcp"):
        raise missing_extra("mcp", "An MCP server")
    from negolog.service import Desk
    from negolog.service.tools import server

    (agent,) = with_inputs([load_agent(spec, name, limits=limits)])
    desk = Desk(agent, store, valid_for=timedelta(days))
    if desk.find(partner=partner) is None:
        desk.open(partner)
    server(desk, partner).run()
