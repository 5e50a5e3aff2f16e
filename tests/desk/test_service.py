"""The desk over HTTP, in a browser and through MCP."""

import asyncio
import json
import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from random import Random
from types import SimpleNamespace

import httpx
import pytest
from fastapi.testclient import TestClient
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis_jsonschema import from_schema
from mcp import Client, StdioServerParameters

from negolog import Desk
from negolog.service.api import application
from tests.core.processes import PATIENCE
from tests.desk.conftest import HUGE, LOW, NEGOLOG, SPEC, TOKEN, bearer
from tests.report.test_browser import QUIET

SECRETS = (
    "policy.lp",
    "prices.csv",
    "Traceback",
    "discount",
    "margin",
    "smb",
    "2026-11-02",
    "38.0",
)


@pytest.fixture
def client(vendor, tmp_path):
    return TestClient(application(Desk(vendor, tmp_path / "desk.db"), TOKEN))


def invite(client, partner, **more):
    new = client.post("/conversations", json={"partner": partner, **more}, headers=bearer()).json()
    return f"/conversations/{new['id']}", new["token"]


def test_a_token_opens_its_own_conversation_and_nothing_else(client, tmp_path):
    (path, token), (_, other) = invite(client, "acme"), invite(client, "zenith")
    client.post(f"{path}/messages", json={"terms": HUGE}, headers=bearer(token))
    before = client.get(path, headers=bearer()).json()
    for headers in ({}, bearer("wrong"), bearer(other)):
        assert client.get(path, headers=headers).status_code == 401
        assert (
            client.post(f"{path}/messages", json={"act": "quit"}, headers=headers).status_code
            == 401
        )
    for headers in ({}, bearer(token)):
        for url, body in (
            (f"{path}/approvals", {"approve": True}),
            ("/conversations", {"partner": "x"}),
        ):
            assert client.post(url, json=body, headers=headers).status_code == 401
    for url in (f"/owner/{token}/", "/talk/wrong", f"/talk/{TOKEN}"):
        assert client.get(url).status_code == client.post(url).status_code == 401
    assert client.get(path, headers=bearer()).json() == before and "inputs" in before
    public = client.get(path, headers=bearer(token)).text + client.get(f"/talk/{token}").text
    assert not [word for word in SECRETS if word in public and word != "margin"]
    assert not any(token.encode() in file.read_bytes() for file in tmp_path.iterdir())
    reply = client.post(f"{path}/approvals", json={"approve": True}, headers=bearer()).json()
    assert (reply["act"], reply["terms"]) == ("accept", HUGE)


def test_size_nesting_and_rate_are_limited(client, monkeypatch):
    monkeypatch.setattr("negolog.service.access.time", SimpleNamespace(monotonic=lambda: 0))
    path, token = invite(client, "acme")

    def status(content):
        headers = bearer(token, **{"Content-Type": "application/json"})
        return client.post(f"{path}/messages", content=content, headers=headers).status_code

    assert status(b" " * 20_000) == status(iter([b" " * 9000] * 3)) == 413
    assert status(b"[" * 8000 + b"]" * 8000) in (400, 422)
    assert status(b'{"terms": {"price": NaN, "\\ud800": 1}}') in (400, 422)
    assert 429 in (status(b'{"act": "accept"}') for _ in range(250))


def test_no_request_from_the_description_is_a_server_error(client):
    description, names = client.get("/openapi.json").json(), count()
    values = st.sampled_from([*LOW.values(), -1, 1e300, "", "1e9999", "\x00", "<b>"])
    near = st.fixed_dictionaries({n: st.just(v) | values for n, v in LOW.items()})
    bodies = {
        path: from_schema(
            own["post"]["requestBody"]["content"]["application/json"]["schema"]
            | {"components": description["components"]}
        )
        for path, own in description["paths"].items()
        if "requestBody" in own.get("post", {})
    }
    assert len(bodies) == 3

    @settings(
        max_examples=60, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck)
    )
    @given(st.data())
    def fuzz(data):
        own, token = invite(client, f"p{next(names)}")
        for path, strategy in bodies.items():
            body, is_message = data.draw(strategy), path.endswith("messages")
            if is_message and data.draw(st.booleans()):
                body = {"terms": data.draw(near), "conditions": body.get("conditions", [])}
            url = path.replace("/conversations/{id}", own)
            answer = client.post(url, json=body, headers=bearer(token if is_message else TOKEN))
            assert answer.status_code < 500
            assert not (is_message and any(word in answer.text for word in SECRETS))

    fuzz()


def test_every_reply_that_was_seen_survives_a_kill(start):
    process, client = start()
    talks = [invite(client, f"p{n}", rounds=1000) for n in range(3)]
    seen, random = {path: [] for path, _ in talks}, Random(0)

    def say(path, token):
        """The next message, which is the last one again if that got no reply."""
        headers = bearer(token, **{"Idempotency-Key": str(len(seen[path]))})
        answer = client.post(f"{path}/messages", json={"terms": LOW}, headers=headers)
        seen[path].append(answer.json()["message"])

    def load(talk):
        with suppress(httpx.TransportError):
            for _ in range(100):
                say(*talk)

    for _ in range(3):
        say(*talks[0])
        with ThreadPoolExecutor() as pool:
            work = pool.map(load, talks)
            time.sleep(random.uniform(0.1, 0.4))
            process.kill()
            list(work)
        process, client = start()
    for path, token in talks:
        say(path, token)
        lines = client.get(path, headers=bearer(token)).json()["lines"]
        assert [text for who, text in lines if who == "desk"] == seen[path]
        assert len(lines) == 2 * len(seen[path])


def test_a_haggle_a_referral_and_a_deal_in_a_browser(start):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    address, name = start("--workers", "2")[1].base_url, "<i>Acme</i> & Co"

    def look(tab, title):
        assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")
        if folder := os.environ.get("NEGOLOG_SCREENSHOTS"):
            tab.screenshot(path=f"{folder}/{title}.png", full_page=True)

    def offer(terms):
        for issue in ("price", "seats"):
            partner.fill(f"[name='term:{issue}']", str(terms[issue]))
        for issue in ("term", "pay"):
            partner.select_option(f"[name='term:{issue}']", str(terms[issue]))
        partner.click("text=Send offer")

    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=chromium, args=QUIET, timeout=1000 * PATIENCE
        )
        owner = browser.new_page(viewport={"width": 760, "height": 600})
        partner = browser.new_page(viewport={"width": 375, "height": 600})
        for tab in (owner, partner):
            tab.set_default_timeout(1000 * PATIENCE)
        owner.goto(str(address.join("/owner")))
        owner.fill("[name=token]", TOKEN)
        owner.click("text=Enter")
        owner.fill("[name=partner]", name)
        owner.click("button:text('Open')")
        partner.goto(owner.get_attribute("#link", "href"))
        offer(LOW)
        assert "We can offer" in partner.inner_text("#latest")
        offer(LOW | {"price": "cheap"})
        assert "takes a number" in partner.inner_text("[role=alert]")
        look(partner, "partner")
        offer(HUGE)
        assert "needs an approval" in partner.inner_text("#latest")
        owner.goto(owner.url)
        look(owner, "owner")
        owner.get_by_role("link", name=name).click()
        assert "discount:" in owner.inner_text("main") and not owner.query_selector("i")
        look(owner, "follow")
        owner.fill("[name=by]", "finance")
        owner.click("button:text('Approve')")
        assert "cfo_approved from finance" in owner.inner_text(".agreed")
        partner.reload()
        assert partner.inner_text(".agreed") == "We have a deal."


def test_a_model_is_held_to_the_policy_through_mcp(tmp_path):
    arguments = ["mcp", *SPEC, "--store", str(tmp_path / "desk.db"), "--partner", "acme"]

    async def talk():
        async with Client(StdioServerParameters(command=NEGOLOG, args=arguments)) as client:
            names = {tool.name for tool in (await client.list_tools()).tools}
            assert names == {"status", "hear", "suggest", "send"}
            await client.call_tool("hear", {"terms": LOW})
            refused = await client.call_tool("send", {"act": "accept"})
            assert refused.is_error and "cannot be sent" in refused.content[0].text
            suggestion = (await client.call_tool("suggest")).structured_content
            sent = await client.call_tool("send", {"terms": suggestion["terms"]})
            assert sent.structured_content | {"valid_until": None} == suggestion
            acceptance = {"act": "accept", "terms": suggestion["terms"]}
            return (await client.call_tool("hear", acceptance)).structured_content

    status = asyncio.run(talk())
    assert status["status"] == "agreed"
    assert not any(word in json.dumps(status) for word in SECRETS)


def test_after_the_last_offer_the_page_takes_no_other(client):
    path, token = invite(client, "acme", rounds=2)
    for may_offer in (True, False):
        client.post(f"{path}/messages", json={"terms": LOW}, headers=bearer(token))
        page = client.get(f"/talk/{token}").text
        assert ("Send offer" in page, "Accept the desk" in page) == (may_offer, True)
