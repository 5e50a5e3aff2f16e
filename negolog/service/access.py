"""Who may ask what over HTTP, and how much."""

import hmac
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from logging import getLogger
from typing import Any

from fastapi import HTTPException
from fastapi.responses import JSONResponse
from sqlalchemy import Row
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from negolog.errors import NegologError
from negolog.protocols.conversation.replies import BadMessage
from negolog.service.desk import Desk, Taken, digest

MOST_BYTES, MOST_A_MINUTE = 16_384, 120
_HEADERS = {
    b"cache-control": b"no-store",
    b"referrer-policy": b"no-referrer",
    b"x-content-type-options": b"nosniff",
    b"content-security-policy": b"default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
    b"form-action 'self'; frame-ancestors 'none'",
}


class Access:
    """The owner's token, and each partner's share of the server."""

    def __init__(self, desk: Desk, token: str) -> None:
        self.desk, self._token = desk, digest(token)
        self.page_key = hmac.new(token.encode(), b"owner's page", "sha256").hexdigest()[:40]
        """What opens the owner's page. So a browser's history never has the token itself."""
        self._minute, self._counts, self._busy = 0, Counter[str](), Counter[str]()
        self._lock = threading.Lock()

    def is_owner(self, token: str) -> bool:
        """Whether this is the owner's token."""
        return hmac.compare_digest(digest(token), self._token)

    def row(self, token: str, identity: str | None = None) -> Row[Any]:
        """The conversation that a partner's token opens."""
        row = self.desk.find(token_hash=digest(token))
        if row is None or identity not in (None, row.id):
            raise unauthorised()
        return row

    def found(self, identity: str) -> Row[Any]:
        """The conversation that the owner asks for."""
        if (row := self.desk.find(id=identity)) is None:
            raise HTTPException(404, "there is no such conversation.")
        return row

    @contextmanager
    def partner(self, row: Row[Any]) -> Iterator[None]:
        """Count a partner's message, and tell it of no error but its own."""
        with self._lock:
            if (minute := int(time.monotonic() // 60)) != self._minute:
                self._minute, self._counts = minute, Counter()
            self._counts[row.id] += 1
            if self._counts[row.id] > MOST_A_MINUTE or self._busy[row.id] >= 4:
                raise HTTPException(429, "Too many messages. Wait a minute.", {"Retry-After": "60"})
            self._busy[row.id] += 1
        try:
            yield
        except BadMessage as error:
            raise HTTPException(400, error.problem) from None
        except NegologError as error:
            getLogger("negolog").warning("conversation %s: %s", row.id, error)
            raise HTTPException(422, "that cannot be answered. Try another offer.") from None
        finally:
            with self._lock:
                self._busy -= Counter([row.id])


@contextmanager
def owner() -> Iterator[None]:
    """Tell the owner of any error."""
    try:
        yield
    except NegologError as error:
        raise HTTPException(409 if isinstance(error, Taken) else 400, str(error)) from None


def unauthorised() -> HTTPException:
    """The one answer to a missing token, a wrong one, and a conversation that does not exist."""
    return HTTPException(401, "that token does not open this.", {"WWW-Authenticate": "Bearer"})


class Guarded:
    """Refuses a long request as it arrives, and keeps browsers from passing on a page or its
    link.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        body, more = b"", True
        while more and len(body) <= MOST_BYTES:
            if (part := await receive())["type"] != "http.request":
                return None
            body, more = body + part.get("body", b""), part.get("more_body", False)
        unread = [{"type": "http.request", "body": body}]

        async def again() -> Message:
            return unread.pop() if unread else await receive()

        async def headed(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS.items()]
            await send(message)

        too_long = JSONResponse({"detail": f"a request has at most {MOST_BYTES} bytes."}, 413)
        return await (too_long if len(body) > MOST_BYTES else self.app)(scope, again, headed)
