"""Whole visits by a customer on a phone and by an owner, in Chromium."""

import threading
import time

import pytest
import uvicorn

from negolog.service.api import application
from negolog.service.serving import listen
from tests.core.processes import PATIENCE
from tests.desk.conftest import HUGE, LOW, TOKEN
from tests.report.test_browser import browser  # noqa: F401

NAME = "<i>Zusammenarbeitsdienstleistungsverwaltungsgesellschaft</i> & Co"
LINES = "cell => { const text = new Range(); text.selectNodeContents(cell); "
LINES += "return text.getClientRects().length }"


@pytest.fixture
def address(desk):
    listener = listen("127.0.0.1", 0)
    server = uvicorn.Server(uvicorn.Config(application(desk, TOKEN), log_config=None))
    (thread := threading.Thread(target=server.run, args=([listener],))).start()
    yield f"http://127.0.0.1:{listener.getsockname()[1]}"
    server.should_exit = True
    thread.join()


@pytest.fixture
def tab(browser, address):  # noqa: F811
    context, errors = browser.new_context(), []
    context.set_default_timeout(1000 * PATIENCE)

    def new_tab(url, width=375):
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.set_viewport_size({"width": width, "height": 600})
        page.goto(url)
        return page

    yield new_tab
    context.close()
    assert not errors


def fill(page, terms):
    for name, value in terms.items():
        if name in ("term", "pay"):
            page.check(f"[name='term:{name}'][value='{value}']")
        else:
            page.fill(f"[name='term:{name}']", str(value))


def press(page, words):
    with page.expect_navigation():
        page.locator("button, a", has_text=words).first.click()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    return page.inner_text("main")


def test_a_customers_visit(desk, address, tab, monkeypatch):
    link = f"{address}/talk/{desk.open(NAME).token}"
    page = tab(link)

    def bids():
        return len(desk.conversation(NAME).state.offers_by(NAME))

    fill(page, LOW)
    page.wait_for_selector("#total:text('$720,000.00')")
    assert "You offered $50.00" in press(page, "Send offer")

    page.reload()
    page.go_back()
    fill(page, LOW)
    assert "sent this offer already" in press(page, "Send offer") or "out of date" in page.content()
    assert bids() == 1

    fill(page, {"price": "79.999"})
    press(page, "Send offer")
    page.wait_for_function(
        "() => { const box = document.querySelector('small.problem').getBoundingClientRect();"
        "return box.top > 0 && box.bottom < innerHeight }"
    )

    stale, asked = tab(link), []
    page.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    page.locator("text=Accept for").first.click()
    assert "not sent it" in asked[0] and not desk.deals()

    clock = time.time
    monkeypatch.setattr(time, "time", lambda: clock() + 8 * 86_400)
    page.goto(link)
    assert "expired on" in page.inner_text("main") and "Accept for" not in page.inner_text("main")
    assert "fresh one" in press(page, "Ask for a fresh quote") and not desk.deals()
    fill(stale, {"price": "80.00"})
    assert "out of date" in press(stale, "Send offer") and bids() == 1

    slow, receive = threading.Event(), desk.receive
    monkeypatch.setattr(desk, "receive", lambda *a, **k: slow.wait(PATIENCE) and receive(*a, **k))
    total = page.locator(".offer .total dd").first.inner_text()
    with page.expect_navigation():
        double_tap = "b => { b.click(); b.click(); return b.getAttribute('aria-busy') }"
        is_busy = page.eval_on_selector(".offer button", double_tap)
        slow.set()
    assert is_busy and page.inner_text("h1") == "We have a deal"
    assert page.inner_text(".total dd") == total and not page.query_selector("[role=alert], i")


def test_an_owners_visit_while_the_customer_waits(desk, address, tab):
    owner = tab(address, width=1200)
    owner.fill("[name=token]", TOKEN)
    press(owner, "Sign in")
    press(owner, "New quote")
    owner.fill("[name=partner]", NAME)
    press(owner, "Create the link")
    owner.reload()
    customer = tab(owner.get_attribute("#link", "href"))
    fill(customer, HUGE)
    assert "Waiting for approval" in press(customer, "Send offer")

    press(owner, "Home")
    assert owner.eval_on_selector("td.sum", LINES) == 1

    owner.set_viewport_size({"width": 375, "height": 600})
    assert "$115,200,000.00" in press(owner, "Home")
    brand, button = (owner.locator(part).bounding_box() for part in (".brand", ".top .button"))
    assert button["y"] < brand["y"] + brand["height"]
    assert "The CFO's approval" in press(owner, "Zusammen")
    owner.fill("[name=by]", "Finance")
    with owner.expect_navigation():
        owner.press("[name=by]", "Enter")
    assert not desk.deals()
    assert "from Finance" in press(owner, "Approve for") and not owner.query_selector("i")
    customer.wait_for_selector("h1:text('We have a deal')")

    owner.go_back()
    assert "Approve for" not in owner.reload().text()
    assert "1 deal worth $115,200,000.00" in press(owner, "Deals")
    with owner.expect_download() as download:
        owner.click("text=Export CSV")
    assert "115200000.00" in download.value.path().read_text()
