"""Authentication, rate limits and size limits for the desk's HTTP service."""

import hmac
import threading
import time
from base64 import urlsafe_b64encode
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from fastapi import HTTPException, Request, Response
from sqlalchemy import Row
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from negolog.errors import NegologError
from negolog.protocols.conversation.replies import BadMessage, Stale, Waiting
from negolog.service.desk import Desk
from negolog.service.history import digest
from negolog.service.ledger import Taken
from negolog.service.messages import public_words
from negolog.service.store import Unavailable

MOST_BYTES, MOST_A_MINUTE = 16_384, 120
_RETRY = {"Retry-After": "10"}
_HEADERS = {
    b"cache-control": b"no-store",
    b"referrer-policy": b"no-referrer",
    b"x-content-type-options": b"nosniff",
}


class Access:
    """Checks the owner's and the partners' tokens, and rate-limits each partner's messages."""

    def __init__(self, desk: Desk, token: str) -> None:
        self.desk, self._token = desk, digest(token)
        self.page_key = hmac.new(token.encode(), b"owner's page", "sha256").hexdigest()[:40]
        """The secret in the owner's page's URL, so that no browser history has the token."""
        self._minute, self._counts, self._busy = 0, Counter[str](), Counter[str]()
        self._lock = threading.Lock()

    def is_owner(self, token: str) -> bool:
        """Whether this is the owner's token."""
        return hmac.compare_digest(digest(token), self._token)

    def opens_pages(self, key: str) -> bool:
        """Whether this is the secret in the address of the owner's pages."""
        return hmac.compare_digest(key.encode(errors="replace"), self.page_key.encode())

    def token_from(self, nonce: str) -> str:
        """A partner's token that the owner's pages can show again, as long as they have a nonce."""
        secret = hmac.digest(self.page_key.encode(), nonce.encode(errors="replace"), "sha256")
        return urlsafe_b64encode(secret).decode().rstrip("=")

    def most_bytes(self, scope: Scope) -> int:
        """The limit on a request's body. The owner may send a table as large as its file may be."""
        scheme, _, token = Headers(scope=scope).get("authorization", "").partition(" ")
        key = scope["path"].partition("/owner/")[2].partition("/")[0]
        if (scheme.lower() == "bearer" and self.is_owner(token)) or self.opens_pages(key):
            return max(MOST_BYTES, int(self.desk.agent.limits.file_megabytes * 2**20))
        return MOST_BYTES

    def by_token(self, token: str, identity: str | None = None) -> Row[Any]:
        """The row of the conversation that a partner's token opens.

        Raises a 401 if there is none, or if `identity` is given and is not that conversation's id.
        """
        row = self.desk.find(token_hash=digest(token))
        if row is None or identity not in (None, row.id):
            raise unauthorised()
        return row

    def by_id(self, identity: str) -> Row[Any]:
        """The row of the conversation with this id, for the owner. Raises a 404 if none has it."""
        if (row := self.desk.find(id=identity)) is None:
            raise HTTPException(404, "there is no such conversation.")
        return row

    @contextmanager
    def partner_message(self, row: Row[Any], kind: str = "") -> Iterator[None]:
        """Apply the rate limits to one request of a partner's, and turn errors into responses.

        Each `kind` of request is counted apart.
        """
        sender = row.id + kind
        with self._lock:
            if (minute := int(time.monotonic() // 60)) != self._minute:
                self._minute, self._counts = minute, Counter()
            self._counts[sender] += 1
            if self._counts[sender] > MOST_A_MINUTE or self._busy[sender] >= 4:
                raise HTTPException(429, "Too many messages. Wait a minute.", {"Retry-After": "60"})
            self._busy[sender] += 1
        try:
            yield
        except NegologError as error:
            raise for_partner(error, f"conversation {row.id}") from None
        finally:
            with self._lock:
                self._busy -= Counter([sender])


@contextmanager
def owner_errors() -> Iterator[None]:
    """Turn a `NegologError` into a response with its full text, which only the owner may see."""
    try:
        yield
    except Unavailable as error:
        raise HTTPException(503, str(error), _RETRY) from None
    except NegologError as error:
        is_conflict = isinstance(error, Taken | Stale | Waiting)
        raise HTTPException(409 if is_conflict else 400, str(error)) from None


def for_partner(error: NegologError, place: str) -> HTTPException:
    """The response to an error, for someone who may not see the policy."""
    words = public_words(error, place)
    if isinstance(error, Unavailable | Waiting):
        return HTTPException(503, words, _RETRY)
    if isinstance(error, BadMessage):
        return HTTPException(409 if isinstance(error, Stale) else 400, words)
    return HTTPException(422, words)


def unauthorised() -> HTTPException:
    """The same 401 for a missing token, a wrong one, and a conversation that does not exist."""
    return HTTPException(401, "that token does not open this.", {"WWW-Authenticate": "Bearer"})


class GuardMiddleware:
    """ASGI middleware that limits the size of requests and adds security headers to responses.

    A body that is too long is refused as it arrives. The headers stop browsers from caching or
    framing a page, and from sending its secret link as a referrer.
    """

    def __init__(
        self, app: ASGIApp, access: Access, policy: str, refuse: Callable[[Request, Any], Response]
    ) -> None:
        """`policy` is the pages' content security policy, and `refuse` words an error."""
        self.app, self.access, self.refuse = app, access, refuse
        self.headers = [*_HEADERS.items(), (b"content-security-policy", policy.encode())]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        body, more, most = bytearray(), True, self.access.most_bytes(scope)
        while more and len(body) <= most:
            if (part := await receive())["type"] != "http.request":
                return None
            body += part.get("body", b"")
            more = part.get("more_body", False)
        unread = [{"type": "http.request", "body": bytes(body)}]

        async def replay_body() -> Message:
            return unread.pop() if unread else await receive()

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *self.headers]
            await send(message)

        app = self.app
        if len(body) > most:
            too_long = HTTPException(413, f"a request has at most {most} bytes.")
            app = self.refuse(Request(scope), too_long)
        return await app(scope, replay_body, send_with_headers)
