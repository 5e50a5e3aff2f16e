"""The desk over HTTP and through MCP."""

import asyncio
import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import count
from random import Random
from types import SimpleNamespace

import httpx
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis_jsonschema import from_schema
from mcp import Client, StdioServerParameters

import negolog
from negolog import Desk
from negolog.service.access import Access
from negolog.service.tools import server
from tests.desk.conftest import HUGE, LOW, NEGOLOG, SPEC, TOKEN, bearer, invite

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
    for url in (f"/owner/{token}/new", "/talk/wrong", f"/talk/{TOKEN}"):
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


def fitting(schema, description):
    """Values that fit a schema. `from_schema` would rebuild an object's strategy at each draw."""
    if schema is True:
        return from_schema({})
    inner = partial(fitting, description=description)
    if "$ref" in schema:
        return inner(description["components"]["schemas"][schema["$ref"].split("/")[-1]])
    if "anyOf" in schema:
        return st.one_of(*map(inner, schema["anyOf"]))
    if "properties" in schema:
        optional = {name: inner(own) for name, own in schema["properties"].items()}
        required = {name: optional.pop(name) for name in schema.get("required", ())}
        return st.fixed_dictionaries(required, optional=optional)
    if "additionalProperties" in schema:
        return st.dictionaries(st.text(), inner(schema["additionalProperties"]), max_size=4)
    if "items" in schema:
        return st.lists(inner(schema["items"]), max_size=4)
    return from_schema(schema)


def test_no_request_from_the_description_is_a_server_error(client):
    description, names = client.get("/openapi.json").json(), count()
    values = st.sampled_from([*LOW.values(), -1, 1e300, "", "1e9999", "\x00", "<b>"])
    near = st.fixed_dictionaries({n: st.just(v) | values for n, v in LOW.items()})
    bodies = {
        path: fitting(body["content"]["application/json"]["schema"], description)
        for path, own in description["paths"].items()
        if (body := own.get("post", {}).get("requestBody"))
    }
    assert len(bodies) == 7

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
            assert sent.structured_content["message"].startswith(suggestion["message"])
            assert f"= ${float(suggestion['amount']):,.2f}" in suggestion["message"]
            acceptance = {"act": "accept", "terms": suggestion["terms"]}
            return (await client.call_tool("hear", acceptance)).structured_content

    status = asyncio.run(talk())
    assert status["status"] == "agreed"
    assert not any(word in json.dumps(status) for word in SECRETS)


def say(client, path, token, key=None, **body):
    headers = bearer(token) | ({} if key is None else {"Idempotency-Key": key})
    return client.post(f"{path}/messages", json=body, headers=headers)


def test_only_the_terms_that_are_meant_are_bound_over_http(client):
    path, token = invite(client, "acme")
    seen = say(client, path, token, terms=LOW).json()
    assert seen["valid_until"] and seen["held_until"] is None
    rows = [{"sku": "crm", "list": "120.00", "cost": "70.00"}]
    assert client.put("/inputs/price_list", json=rows, headers=bearer()).status_code == 204
    unseen = say(client, path, token, act="accept").json()
    assert unseen["act"] == "propose" and unseen["terms"] != seen["terms"]
    for terms in ({}, seen["terms"]):
        assert say(client, path, token, act="accept", terms=terms).status_code == 409
    assert say(client, path, token, act="quit", terms=seen["terms"]).status_code == 400
    assert say(client, path, token, act="accept", terms=unseen["terms"]).json()["act"] == "accept"


def test_a_late_approval_binds_nothing_over_http(client):
    (path, token), larger = invite(client, "acme"), HUGE | {"seats": 50_000}
    page = path.replace("/conversations", f"/owner/{Access(None, TOKEN).page_key}")

    def decide(**body):
        return client.post(f"{path}/approvals", json=body, headers=bearer())

    say(client, path, token, terms=HUGE)
    decide(approve=False, terms=HUGE, by="ann")
    assert say(client, path, token, terms=larger).json()["act"] == "refer"
    assert decide(approve=True).status_code == decide(approve=True, terms=HUGE).status_code == 409
    assert decide(approve=True, terms=larger).json()["terms"] == larger
    rows = [{"sku": "wiki", "list": "25.00", "cost": "9.00"}]
    client.put("/inputs/price_list", json=rows, headers=bearer())
    shown = client.get(page).text
    assert "Declined to approve" in shown and "<td>38.0" in shown and "breaks" not in shown


def test_a_conversation_that_waits_is_marked_mended_and_closed_over_http(client):
    (path, token), (other, _) = (invite(client, name, inputs={"sku": "chat"}) for name in "ab")
    rows = [{"sku": f"s{n}", "list": "80.00", "cost": "38.00"} for n in range(1000)]
    assert client.put("/inputs/price_list", json=rows, headers=bearer(token)).status_code == 413
    assert client.put("/inputs/price_list", json=rows, headers=bearer()).status_code == 204
    refused = say(client, path, token, terms=LOW)
    assert refused.status_code == 503 and "on hold" in refused.text and "chat" not in refused.text
    assert "not in `price_list`" in client.get(path, headers=bearer()).json()["waiting"]
    assert "waiting" not in client.get(path, headers=bearer(token)).json()
    assert (
        "<code>sku</code> is <code>chat</code>"
        in client.get(f"/owner/{Access(None, TOKEN).page_key}/").text
    )
    assert client.patch(f"{path}/inputs", json={"sku": "s1"}, headers=bearer()).status_code == 204
    assert say(client, path, token, terms=LOW).json()["act"] == "propose"
    assert client.post(f"{other}/close", headers=bearer()).json()["act"] == "quit"


def test_inputs_need_the_owners_token_and_never_name_a_file(client, examples):
    (path, token), file = invite(client, "acme"), str(examples / "desk/prices.csv")
    for status, headers in ((401, bearer(token)), (400, bearer())):
        put = client.put("/inputs/price_list", json=file, headers=headers)
        patch = client.patch(f"{path}/inputs", json={"price_list": file}, headers=headers)
        approval = client.put("/inputs/cfo_approved", json=True, headers=headers)
        assert put.status_code == patch.status_code == approval.status_code == status
    assert client.post(f"{path}/close", headers=bearer(token)).status_code == 401


def test_an_empty_key_is_no_key(client):
    path, token = invite(client, "acme")
    for seats in (600, 700):
        reply = say(client, path, token, key="", terms=LOW | {"seats": seats})
        assert reply.json()["terms"]["seats"] == seats


def test_a_partner_is_told_to_retry_when_the_desk_is_too_busy(client, monkeypatch):
    path, token = invite(client, "acme")
    monkeypatch.setattr("negolog.service.clerk._MOST_TRIES", 0)
    refused = say(client, path, token, terms=LOW)
    assert refused.status_code == 503 and "same message again" in refused.text


def test_the_description_has_the_refusals_that_are_sent(client):
    path, token = invite(client, "acme")
    description = client.get("/openapi.json").json()
    listed = description["paths"]["/conversations/{id}/messages"]["post"]["responses"]
    assert listed.keys() == {"200", "400", "401", "404", "409", "413", "422", "429", "503"}
    assert "HTTPValidationError" not in json.dumps(description)
    assert listed["422"]["content"]["application/json"]["schema"]["$ref"].endswith("/Problem")
    assert type(say(client, path, token, price=70).json()["detail"]) is str


def test_links_begin_with_the_public_url(start):
    process, client = start("--public-url", "https://shop.example/desk/")
    assert "https://shop.example/desk/owner" in process.stdout.readline()
    new = client.post("/conversations", json={"partner": "acme"}, headers=bearer()).json()
    assert new["link"] == f"https://shop.example/desk/talk/{new['token']}"
    form = f"/owner/{Access(None, TOKEN).page_key}/new"
    page = client.post(form, data={"partner": "zenith"}, follow_redirects=True)
    assert 'href="https://shop.example/desk/talk/' in page.text


def test_mcp_refuses_what_it_would_otherwise_drop(tmp_path):
    spec = "declare issues: price : decimal 0.01..80.00, up."
    (desk := Desk(negolog.parse_agent(spec), tmp_path / "desk.db")).open("acme")
    desk.receive("acme", {"price": 1})

    async def talk():
        async with Client(server(desk, "acme")) as client:
            for tool in (await client.list_tools()).tools:
                assert (
                    tool.output_schema["required"] and not tool.input_schema["additionalProperties"]
                )
                assert tool.annotations.read_only_hint == (tool.name in ("status", "suggest"))
            for arguments, problem in (
                ({"act": "accept", "price": "70.00"}, "no argument `price`"),
                ({"terms": {"price": 80}, "claims": ["nonprofit"]}, "no argument `claims`"),
                ({"act": "accept"}, "give the `terms`"),
                ({"act": "accept", "terms": {"price": "70.00"}}, "not on the table"),
            ):
                refused = await client.call_tool("hear", arguments)
                assert refused.is_error and problem in refused.content[0].text

    asyncio.run(talk())
    assert len(desk.conversation("acme").dialogue.moves) == 2
