"""The desk's web pages: a quote for each partner, and a back office for the owner.

The secret that opens a page is in its URL and there are no cookies, so another site cannot forge a
form. Every link is relative, so the pages work behind a proxy with a prefix.
"""

from collections.abc import Callable

from fastapi import FastAPI, Request

from negolog.service.access import Access
from negolog.service.desk import Desk
from negolog.service.pages import dossier, office, partner


def add_pages(
    app: FastAPI, desk: Desk, access: Access, link_to: Callable[[Request, str], str]
) -> None:
    """Add the routes of all pages. `link_to` gives the address of a partner's page."""
    owner = office.Office(desk, access)
    for router in (
        partner.routes(desk, access),
        office.entrance(desk, access),
        office.routes(owner),
        dossier.routes(owner, link_to),
    ):
        app.include_router(router, include_in_schema=False)
