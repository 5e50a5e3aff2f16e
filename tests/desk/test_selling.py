"""Alternatives and a strategy of one's own, on a desk."""

import asyncio
from decimal import Decimal

import pytest
from fastapi.testclient import TestClient
from mcp import Client

import negolog
from negolog import Desk, Waiting
from negolog.service.api import application
from negolog.service.tools import server
from tests.desk.conftest import bearer, invite

SHOP = negolog.parse_agent(
    "declare issues: price : decimal 0.01..100.00, up, weight 4.  term : {12 = 0, 24 = 0.25}."
)
BID = {"price": "50.00", "term": 12}


def firm(situation):
    situation.offer_also({"price": 95, "term": 24}, {"price": 101, "term": 24})
    return {"price": 99, "term": 12}


def test_an_alternative_is_repeated_by_its_key_and_accepted_over_http(tmp_path):
    desk = Desk(SHOP, tmp_path / "desk.db")
    opened, client = desk.open("acme"), TestClient(application(desk, "owner" * 8))
    path, headers = (
        f"/conversations/{opened.id}/messages",
        {"Authorization": f"Bearer {opened.token}"},
    )
    keyed = headers | {"Idempotency-Key": "1"}
    first, again = (client.post(path, json={"terms": BID}, headers=keyed).json() for _ in range(2))
    # The longer term is worth 0.05, as are 6.25 of the price.
    assert [one["terms"] for one in first["alternatives"]] == [{"price": "83.80", "term": 24}]
    assert again == first
    body = {"act": "accept", "terms": first["alternatives"][0]["terms"]}
    assert client.post(path, json=body, headers=headers).json()["act"] == "accept"
    assert desk.deals() == {"acme": {"price": Decimal("83.80"), "term": 24}}


def test_each_conversation_keeps_its_strategy_and_waits_if_that_is_missing(tmp_path):
    store = tmp_path / "desk.db"
    Desk(SHOP, store).open("before")
    desk = Desk(SHOP, store, strategy=firm)
    desk.open("after")
    assert desk.receive("before", BID).offer["price"] == 90
    reply = desk.receive("after", BID)
    assert [one["price"] for one in (reply.offer, *reply.alternatives)] == [99, 95]
    with pytest.raises(Waiting, match="strategy of your own"):
        Desk(SHOP, store).receive("after", BID)
    assert Desk(SHOP, store).close_conversation("after").act == "quit"


def test_a_model_may_send_alternatives_through_mcp_unless_they_give_more_away(tmp_path):
    (desk := Desk(SHOP, tmp_path / "desk.db")).open("acme")
    main, cheap, dear = ({"price": p, "term": t} for p, t in ((90, 12), (70, 24), (88, 24)))

    async def talk():
        async with Client(server(desk, "acme")) as client:
            await client.call_tool("hear", {"terms": BID})
            refused = await client.call_tool("send", {"terms": main, "alternatives": [cheap]})
            assert refused.is_error
            sent = await client.call_tool("send", {"terms": main, "alternatives": [dear]})
            (other,) = sent.structured_content["alternatives"]
            assert other["terms"] == {"price": "88.00", "term": 24}
            await client.call_tool("hear", {"act": "accept", "terms": dear})

    asyncio.run(talk())
    assert desk.deals() == {"acme": dear}


def test_serve_plays_a_strategy_from_a_file(tmp_path, start):
    (tmp_path / "shop.lp").write_text("declare issues: price : decimal 0.01..100.00, up.")
    (tmp_path / "mine.py").write_text("def firm(situation):\n    return {'price': 97}\n")
    _, client = start("--strategy", f"{tmp_path / 'mine.py'}:firm", spec=[tmp_path / "shop.lp"])
    path, token = invite(client, "acme")
    reply = client.post(f"{path}/messages", json={"terms": {"price": 50}}, headers=bearer(token))
    assert reply.json()["terms"] == {"price": "97.00"}
