"""Filling in the desk's templates."""

import hashlib
import re
import time
from base64 import b64encode
from pathlib import Path
from typing import Annotated, Any

import jinja2
from fastapi import Depends, Request, Response
from fastapi.responses import HTMLResponse
from markupsafe import Markup, escape
from starlette.datastructures import FormData
from starlette.exceptions import HTTPException

from negolog.quotes.words import words_of
from negolog.report.wording import count, listing, printable
from negolog.service.desk import Desk

_FOLDER = Path(__file__).with_name("templates")
_SCRIPT = (_FOLDER / "desk.js").read_text(encoding="utf-8")
_SCRIPT_HASH = b64encode(hashlib.sha256(_SCRIPT.encode()).digest()).decode()
POLICY = (
    f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{_SCRIPT_HASH}'; "
    "connect-src 'self'; img-src data:; form-action 'self'; frame-ancestors 'none'"
)
"""The content security policy, which lets only the pages' own script run."""
_MOST_FIELDS = 20_000


async def _form(request: Request) -> FormData:
    return await request.form(max_files=0, max_fields=_MOST_FIELDS)


Form = Annotated[FormData, Depends(_form)]


def _coded(text: str) -> Markup:
    """A message for the owner as a sentence, with what is in backticks set as code."""
    return Markup(re.sub(r"`([^`]*)`", r"<code>\1</code>", str(escape(sentence(text)))))


def _capital(text: str) -> str:
    """Text with a capital, if it starts with a plain word, and not with "iPhone" or a path."""
    return text[:1].upper() + text[1:] if re.match(r"[^\W\dA-Z]+(\s|$)", text) else text


def sentence(text: str) -> str:
    """Text with a capital and a full stop."""
    return _capital(text) + "." * (not text.endswith((".", "?", "!")))


_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_FOLDER),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_ENVIRONMENT.filters.update(coded=_coded, capital=_capital, sentence=sentence)
_ENVIRONMENT.globals.update(
    count=count, listing=listing, now=lambda: time.time(), script=Markup(_SCRIPT)
)


def page(name: str, status: int = 200, **values: Any) -> Response:
    """A page from a template. Markup in a value is escaped, and control characters spelt out."""
    return HTMLResponse(printable(_ENVIRONMENT.get_template(name).render(values)), status)


def is_page(request: Request) -> bool:
    """Whether a request comes from a person's browser, who should never be shown JSON."""
    path = request.url.path.removeprefix(request.scope.get("root_path", ""))
    return path.startswith(("/talk", "/owner")) or "text/html" in request.headers.get("accept", "")


def error_page(desk: Desk, request: Request, error: HTTPException) -> Response:
    """The page for a link that opens nothing, or for a request that cannot be served."""
    is_owners = "/owner/" in request.url.path
    below_owner = request.url.path.partition("/owner/")[2].count("/")
    return page(
        "error.html",
        error.status_code,
        words=words_of(desk.agent.spec),
        error=error,
        entrance="../" * (below_owner + 1) + "owner" if is_owners else None,
    )
