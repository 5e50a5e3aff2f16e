"""The owner's back office: what waits, lists with search and totals, a new quote, the policy."""

import secrets
from contextlib import suppress
from datetime import date
from typing import Any
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, HTTPException, Response
from fastapi.responses import RedirectResponse
from starlette.datastructures import FormData

from negolog.errors import NegologError
from negolog.protocols.conversation.policy import TABLE
from negolog.quotes.words import words_of
from negolog.service.access import Access, owner_errors, unauthorised
from negolog.service.desk import Desk
from negolog.service.history import digest
from negolog.service.holes import search_for_holes
from negolog.service.ledger import OPEN
from negolog.service.listing import Entry
from negolog.service.pages.inputs import changed_values, fields_of
from negolog.service.pages.rendering import Form, page

_LISTED, _RECENT, _HOLES_SECONDS = 25, 10, 5


class Office:
    """What all of the owner's pages share."""

    def __init__(self, desk: Desk, access: Access) -> None:
        self.desk, self.access, self.words = desk, access, words_of(desk.agent.spec)
        self._had_problems = True

    def router(self) -> APIRouter:
        """A router whose pages open only with the owner's secret."""

        async def is_owner(key: str) -> None:
            if not self.access.opens_pages(key):
                raise unauthorised()

        return APIRouter(prefix="/owner/{key}", dependencies=[Depends(is_owner)])

    def page(self, name: str, error: HTTPException | None = None, **values: Any) -> Response:
        """A page with the back office's navigation, and with any error at its top."""
        values |= {"words": self.words, "totals": self.desk.totals(), "error": error}
        return page(name, error.status_code if error else 200, **values)

    def problems(self) -> list[str]:
        """The desk's problems. A stored name misfits only from the start, so once none does, that
        is not checked again: the check reads every open conversation.
        """
        if not (self._had_problems or self.desk.inputs.today().obstacle):
            return []
        self._had_problems = bool(found := self.desk.problems())
        return found

    def causes(self, *lists: list[Entry]) -> dict[str, str | None]:
        """By id, why each of the listed conversations that are open cannot be served."""
        live = {entry.id: entry.partner for own in lists for entry in own if entry.status in OPEN}
        return {identity: self.desk.waiting(name, alone=True) for identity, name in live.items()}


def signer(form: FormData) -> str:
    """Who sent one of the owner's forms."""
    return "".join(filter(str.isprintable, str(form.get("by", "")))).strip()[:200] or "owner"


def nonce_of(form: FormData) -> str:
    """What a form's link is made from, so that sending it twice gives the same link."""
    return str(form.get("nonce") or secrets.token_hex(16))


def entrance(desk: Desk, access: Access) -> APIRouter:
    """The page that takes the owner's token, and leads to the back office."""
    router, words = APIRouter(), words_of(desk.agent.spec)

    @router.get("/")
    def front() -> Response:
        return RedirectResponse("owner", 303)

    @router.get("/owner")
    def login_form() -> Response:
        return page("login.html", words=words, is_wrong=False)

    @router.post("/owner")
    def log_in(form: Form) -> Response:
        if not access.is_owner(str(form.get("token")).strip()):
            return page("login.html", 401, words=words, is_wrong=True)
        return RedirectResponse(f"owner/{access.page_key}/", 303)

    return router


def routes(office: Office) -> APIRouter:
    """The pages that are about the whole desk."""
    router, desk = office.router(), office.desk

    @router.get("/")
    def home() -> Response:
        with owner_errors():
            referred = desk.conversations(None, _RECENT, status="referred")
            paused = desk.conversations(None, _RECENT, paused=True)
            recent = desk.conversations(None, _RECENT)
            causes = office.causes(referred.entries, paused.entries, recent.entries)
            lists: Any = {"referred": referred, "paused": paused, "recent": recent}
            return office.page("home.html", problems=office.problems(), causes=causes, **lists)

    def search(status: str = "", text: str = "", since: str = "", until: str = "") -> Any:
        return {"status": status, "text": text, "since": since, "until": until}

    def checked(typed: dict[str, str]) -> dict[str, Any]:
        found: dict[str, Any] = {name: text for name, text in typed.items() if text}
        if found.get("status") == "paused":
            found |= {"status": None, "paused": True}
        try:
            return found | {
                n: date.fromisoformat(found[n]) for n in found.keys() & {"since", "until"}
            }
        except ValueError:
            raise NegologError("write a date as 2027-01-31.") from None

    @router.get("/list")
    def listed(after: str = "", typed: Any = Depends(search)) -> Response:  # noqa: B008
        with owner_errors():
            found = desk.conversations(after, _LISTED, **checked(typed))
            matching = desk.totals(**checked(typed))
            return office.page(
                "list.html",
                found=found,
                typed=typed,
                query=urlencode({name: text for name, text in typed.items() if text}),
                is_first=not after,
                matching=[
                    own for n, own in matching.items() if typed["status"] in (n, "", "paused")
                ],
                deals=matching["agreed"] if typed["status"] in ("", "agreed") else None,
                causes=office.causes(found.entries),
            )

    @router.get("/export.csv")
    def export(typed: Any = Depends(search)) -> Response:  # noqa: B008
        with owner_errors():
            text = "\ufeff" + desk.to_csv(**checked(typed))  # Excel needs the mark to read UTF-8.
        headers = {"Content-Disposition": 'attachment; filename="conversations.csv"'}
        return Response(text.encode(errors="replace"), headers=headers, media_type="text/csv")

    @router.get("/new")
    def new_form(after: str = "") -> Response:
        if not after:
            return new_page({}, {})
        row = office.access.by_id(after)
        state = desk.conversation(row.partner).state
        return new_page({"partner": state.partner, "again": "yes"}, row.inputs | state.learnt)

    def new_page(typed: Any, own: Any, error: HTTPException | None = None) -> Response:
        return office.page(
            "new.html",
            error,
            typed=typed,
            fields=fields_of(desk.inputs.today(), own),
            nonce=secrets.token_hex(16),
            existing=desk.find(partner=typed.get("partner", "").strip()) if error else None,
        )

    @router.post("/new")
    def invite(form: Form) -> Response:
        token = office.access.token_from(nonce := nonce_of(form))
        try:
            with owner_errors():
                desk.open(
                    str(form.get("partner", "")).strip(),
                    changed_values(desk.inputs.today().agent, form),
                    by=signer(form),
                    again=bool(form.get("again")),
                    token=token,
                )
        except HTTPException as error:
            if desk.find(token_hash=digest(token)) is None:  # Otherwise it was a second click.
                return new_page(form, {}, error)
        opened = office.access.by_token(token)
        return RedirectResponse(f"{opened.id}?{urlencode({'link': nonce})}", 303)

    @router.get("/policy")
    def policy() -> Response:
        today, holes, failure = desk.inputs.today(), None, None
        with suppress(TimeoutError):
            try:
                holes = search_for_holes(today.agent).result(_HOLES_SECONDS)
            except NegologError as error:
                failure = str(error)
        spec = today.agent.spec
        return office.page(
            "policy.html",
            problems=office.problems(),
            holes=holes,
            lacking=[own.name for own in fields_of(today, {}) if own.kind == TABLE],
            failure=failure,
            fields=[own for own in fields_of(today, {}) if own.usual is not None],
            tables={name: len(table.rows) for name, table in today.agent.given.items()},
            spec=spec,
            sections={name: spec.everywhere(name) for name in ("issues", "rules", "commitments")},
        )

    return router
