"""`negolog serve` and `negolog mcp`."""

import os
import re
import secrets
from collections.abc import Callable
from datetime import timedelta
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import click

from negolog.agent import load_agent
from negolog.cli.importing import named_or_imported
from negolog.cli.inputs import input_options, with_inputs
from negolog.cli.options import agent_option, limit_option
from negolog.errors import missing_extra
from negolog.limits import Limits

if TYPE_CHECKING:
    from concurrent.futures import Future

    from negolog.service import Desk

_DESK_OPTIONS = [
    click.option(
        "--store",
        default="desk.db",
        show_default=True,
        help="An SQLite file, or a PostgreSQL URL or connection string.",
    ),
    click.option(
        "--valid-for",
        "days",
        metavar="DAYS",
        type=click.FloatRange(0, 36_500, min_open=True),
        default=7,
        show_default=True,
        help="How long an offer stands.",
    ),
    click.option(
        "--hold-for",
        "minutes",
        metavar="MINUTES",
        type=click.FloatRange(0, 36_500 * 24 * 60),
        default=15,
        show_default=True,
        help="How long an offer holds its share of a stock or budget.",
    ),
    click.option(
        "--renamed",
        metavar="OLD=NEW",
        multiple=True,
        help="A stored input or issue has a new name or, with OLD=OLD, a new type. Repeatable.",
    ),
    click.option(
        "--dropped",
        metavar="NAME",
        multiple=True,
        help="A stored input or issue is gone for good. Repeatable.",
    ),
    click.option(
        "--strategy",
        metavar="NAME",
        help="For new conversations: a built-in strategy, or your own as FILE.py:FUNCTION.",
    ),
    agent_option,
    input_options,
    limit_option,
]


def desk_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that `open_desk` takes."""
    for option in reversed(_DESK_OPTIONS):
        command = option(command)
    return command


def open_desk(
    spec: str,
    store: str,
    days: float,
    minutes: float,
    renamed: tuple[str, ...],
    dropped: tuple[str, ...],
    strategy: str | None,
    name: str | None,
    limits: Limits,
) -> "Desk":
    """The desk that a command line describes."""
    from negolog.service import Desk

    names: dict[str, str | None] = dict.fromkeys(dropped)
    for item in renamed:
        old, _, new = (part.strip() for part in item.partition("="))
        if not (old and new) or old in names:
            raise click.BadParameter("write OLD=NEW, once for each name.", param_hint="--renamed")
        names[old] = new
    (agent,) = with_inputs([load_agent(spec, name, limits=limits)])
    valid_for, hold_for = timedelta(days=days), timedelta(minutes=minutes)
    chosen = strategy and named_or_imported(strategy)
    return Desk(
        agent, store, valid_for=valid_for, hold_for=hold_for, renamed=names, strategy=chosen
    )


def _web_address(_: click.Context, __: click.Parameter, url: str | None) -> str | None:
    if url is not None and not re.fullmatch(r"https?://[^\s/?#]+[^\s?#]*", url):
        raise click.BadParameter("write it as https://example.com/desk.")
    return url and url.rstrip("/")


@click.command("serve")
@click.argument("spec")
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", type=click.IntRange(0, 65535), default=8000, help="8000, or 0 for any.")
@click.option(
    "--public-url",
    metavar="URL",
    callback=_web_address,
    help="The address in links, if the desk is behind a proxy.",
)
@click.option("--workers", type=click.IntRange(1), default=1, help="How many processes answer.")
@click.option("--demo", is_flag=True, help="Open a conversation, and print the partner's link.")
@desk_options
def serve_command(
    host: str, port: int, public_url: str | None, workers: int, demo: bool, **options: Any
) -> None:
    """Run a deal desk: an HTTP service where partners negotiate with the agent in SPEC.

    The owner's token is read from NEGOLOG_TOKEN. If that is not set, one is generated and printed.
    """
    if not all(map(find_spec, ("fastapi", "uvicorn", "jinja2", "python_multipart"))):
        raise missing_extra("desk", "Serving a desk")
    from negolog.protocols.conversation import policy
    from negolog.quotes.words import words_of
    from negolog.report.wording import printable
    from negolog.service.access import Access
    from negolog.service.holes import search_for_holes
    from negolog.service.serving import listen, serve

    # The port comes first: a desk that cannot serve must not change the inputs of one that does.
    listener = click.get_current_context().with_resource(listen(host, port))
    desk = open_desk(**options)
    agent = desk.inputs.today().agent
    if demo:
        policy.require_tables(agent)
    guest = desk.open(f"Guest {secrets.token_hex(2).upper()}") if demo else None
    local = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
    address, vendor = public_url or local, printable(words_of(agent.spec).vendor)
    click.echo(f"Serving {vendor} at {local}, as {address}/openapi.json describes.")
    if token := os.environ.get("NEGOLOG_TOKEN"):  # Keep it, and the secret link, out of logs.
        click.echo(f"The owner's page: {address}/owner")
    else:
        click.echo(f"The owner's token: {(token := secrets.token_urlsafe(32))}")
        click.echo(f"The owner's page: {address}/owner/{Access(desk, token).page_key}/")
    if guest:
        click.echo(f"A partner's page: {address}/talk/{guest.token}")
    for name, kind in policy.input_types(agent).items():
        if kind == policy.TABLE and name not in agent.given:
            click.echo(
                f"The desk has no table `{name}`, so each conversation must be opened with its "
                f"own. To give one to all, start it with `--input {name}=FILE`.",
                err=True,
            )
    search_for_holes(agent).add_done_callback(_warn_of_holes)
    serve(desk, token, listener, workers, public_url)


def _warn_of_holes(search: "Future[list[str]]") -> None:
    for hole in () if search.exception() else search.result():
        click.echo(f"Warning: {hole}", err=True)


@click.command("mcp")
@click.argument("spec")
@click.option("--partner", required=True, metavar="NAME", help="Whom the model talks to.")
@desk_options
def mcp_command(partner: str, **options: Any) -> None:
    """Let a language model speak for the agent's owner to one partner.

    This runs a Model Context Protocol server for the agent in SPEC.
    """
    if not find_spec("mcp"):
        raise missing_extra("mcp", "An MCP server")
    from negolog.service.tools import server

    desk = open_desk(**options)
    if desk.find(partner=partner) is None:
        desk.open(partner)
    server(desk, partner).run()
