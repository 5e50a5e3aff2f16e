"""Pages in a real browser, at the widths of a desktop and a phone, and in print."""

import shutil
from itertools import combinations

import pytest

import negolog
from tests.core.processes import PATIENCE
from tests.report.conftest import MARKUP

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
KINDS = ["proposals", "bargaining", "reallocation", "inquiry", "majority", "long", "markup"]
LABELS = """pictures => pictures.map(svg => [...svg.querySelectorAll('text')]
    .filter(text => text.textContent.trim())
    .map(text => ({text: text.textContent, ...text.getBoundingClientRect().toJSON()})))"""
MIDDLES = """all => all.map(one => one.getBoundingClientRect()).map(box => box.x + box.width / 2)"""


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=QUIET, timeout=1000 * PATIENCE)


@pytest.fixture(scope="module")
def tab(browser):
    """One tab for all the pages, since each new one starts a process."""
    page = browser.new_page(offline=True)
    page.set_default_timeout(1000 * PATIENCE)
    return page


@pytest.fixture
def opened(tab, tmp_path):
    """Open a report, and check what must hold of all."""
    complaints, requests = [], []
    listeners = dict.fromkeys(
        ["console", "pageerror", "dialog"], lambda one: complaints.append(one)
    )
    listeners["request"] = lambda request: requests.append(request.url)
    for event, listener in listeners.items():
        tab.on(event, listener)

    def open_report(subject, agents=()):
        negolog.write_report(subject, path := tmp_path / "page.html", agents)
        tab.goto(path.as_uri())
        for width, media in ((680, "print"), (360, "screen"), (1200, "screen")):
            tab.set_viewport_size({"width": width, "height": 800})
            tab.emulate_media(media=media)
            assert tab.evaluate("document.documentElement.scrollWidth") <= width
        for labels in tab.locator("svg").evaluate_all(LABELS):
            assert not [
                (a["text"], b["text"])
                for a, b in combinations(labels, 2)
                if min(a["right"], b["right"]) - max(a["left"], b["left"]) > 2
                and min(a["bottom"], b["bottom"]) - max(a["top"], b["top"]) > 2
            ]
        assert (complaints, requests) == ([], [path.as_uri()])
        assert tab.locator("svg").count() and not tab.locator("script, img").count()
        return tab

    yield open_report
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)


@pytest.mark.parametrize("kind", KINDS)
def test_a_dialogue_opens_offline_with_every_move(opened, played, kind):
    dialogue, agents = played(kind)
    tab = opened(dialogue, agents)
    assert tab.locator("tr.move").count() == len(dialogue.moves) >= 1000 * (kind == "long")
    if kind == "markup":
        assert MARKUP.replace("\x1b", "\\x1b") in tab.locator("h1").inner_text()


def test_each_arrow_ends_on_its_recipients_lifeline(opened, played):
    dialogue, _ = played("inquiry")
    tab = opened(dialogue)
    lifelines = (tab.locator(f"th span[title={name}]") for name in dialogue.parties)
    middles = [middle for line in lifelines for middle in line.evaluate_all(MIDDLES)]
    lines = dict(zip(dialogue.parties, middles, strict=True))
    ends = [lines[move.recipients[0]] for move in dialogue.moves]
    assert tab.locator("tr.move u").evaluate_all(MIDDLES) == pytest.approx(ends, abs=4)


def test_a_framework_opens(opened, examples):
    tab = opened(negolog.load_framework(examples / "aba/picnic.pl"))
    assert "park_open" in tab.locator("svg").text_content()


def test_plans_open(opened, examples):
    tab = opened(negolog.load_agent(examples / "supply_chain/supplier.lp"))
    adopted, every = (svg.text_content() for svg in tab.locator("svg").all())
    assert "price(115)" in adopted and "price(85)" not in adopted and "price(85)" in every
