"""A desk on which each conversation has an order of several lines, a date and an objective."""

import asyncio
from datetime import date
from decimal import Decimal

import pytest
from fastapi.testclient import TestClient
from mcp import Client

import negolog
from negolog.service.api import application
from negolog.service.tools import server
from tests.desk.conftest import TOKEN, bearer, invite
from tests.desk.test_pages import OFFICE, Tab, office

ORDER = [{"sku": "fork", "units": 10}, {"sku": "lamp", "units": 4}]
AT_LIST = {"price": {"fork": "142.00", "lamp": "24.50"}, "days": 0}
AT_LIST["delivery"] = "2027-02-01"
LARGER = [ORDER[0] | {"units": 100}, ORDER[1]]


@pytest.fixture
def desk(examples, tmp_path):
    agent = negolog.load_agent(examples / "wholesale/policy.lp")
    agent = agent.with_inputs(catalogue=examples / "wholesale/catalogue.csv", today="2027-01-04")
    return negolog.Desk(agent, tmp_path / "desk.db")


def test_an_order_over_http(desk, client):
    path, token = invite(client, "acme", inputs={"order": ORDER}, rounds=1)
    body, headers = {"terms": AT_LIST}, bearer(token, **{"Idempotency-Key": "1"})
    first, again = (client.post(f"{path}/messages", json=body, headers=headers) for _ in range(2))
    assert first.json() == again.json() and first.json()["terms"] == AT_LIST
    assert first.json()["amount"] == "1518.00"  # 10 * 142 + 4 * 24.50
    assert desk.deals()["acme"]["price"]["lamp"] == Decimal("24.50")
    assert desk.deals()["acme"]["delivery"] == date(2027, 2, 1)
    # The goods cost 10 * 96.50 + 4 * 12.80, and freight 25.
    assert desk.record("acme")["objective"] == {"name": "profit", "value": "476.80"}
    assert not desk.problems() and "fork" in desk.to_csv()


def test_an_order_is_pasted_haggled_over_and_signed_on_the_pages(desk, client):
    form = Tab(client, OFFICE + "new")
    refused = form.press("Create", partner="acme", **{"input:order": "sku,units\nfork,x"})
    assert "line 2" in refused.text and "fork,x" in refused.page.textarea.text
    pasted = "sku\tunits\r\nfork\t10\r\nlamp\t4"
    opened = form.press("Create", partner="acme", **{"input:order": pasted})
    page = Tab(client, opened.page.select_one("#link").text)
    assert page.values(page.page.select_one("#bid"))["term:price.fork"] == "142.00"
    bid = {"price.fork": "70", "days": 30, "delivery": "2027-02-01"}
    assert "$798.00" in page.press("Work out", bid).text
    offered = page.press("Send", bid)
    assert "You offered $70.00" in offered.text and "96.5" not in offered.text
    assert "Profit Private" in office(page, desk).text
    desk.learn("acme", order=LARGER)
    changed = offered.press("Accept")
    assert changed.status == 409 and not desk.deals()
    assert "February 1, 2027" in changed.press("fresh quote").press("Accept").text


def test_an_order_that_grows_while_on_hold_is_quoted_again(desk):
    desk.open("acme", {"order": ORDER})
    offer = desk.receive("acme", AT_LIST | {"price": {"fork": "70", "lamp": "10"}}).offer
    desk.pause("acme"), desk.learn("acme", order=LARGER), desk.unpause("acme")
    assert desk.receive("acme", "accept", terms=offer).after == "withdraw" and not desk.deals()


def test_a_bid_is_not_approved_for_an_order_that_has_grown_since(examples, tmp_path):
    spec = (examples / "wholesale/policy.lp").read_text().replace("L * 0.82", "L + 1")
    agent = negolog.parse_agent(spec).with_inputs(catalogue=examples / "wholesale/catalogue.csv")
    desk = negolog.Desk(agent.with_inputs(today="2027-01-04"), tmp_path / "strict.db")
    link = f"/talk/{desk.open('acme', {'order': ORDER}).token}"
    assert desk.receive("acme", AT_LIST).act == "refer"
    desk.learn("acme", order=LARGER)
    with pytest.raises(negolog.Stale, match="quote has changed"):
        desk.approve("acme", terms=AT_LIST)
    page = office(Tab(TestClient(application(desk, TOKEN)), link), desk)
    assert "have not offered" in page.text and "Approve" not in page.text
    assert desk.decline("acme").act == "quit"  # No offer of its own is legal without a manager.


def test_a_bid_is_not_accepted_for_an_order_that_has_grown_since(desk):
    desk.open("acme", {"order": ORDER}), desk.hear("acme", AT_LIST)
    desk.learn("acme", order=LARGER)
    with pytest.raises(negolog.Refused) as refusal:
        desk.send("acme", "accept", paced=False)
    assert desk.send("acme", refusal.value.instead).act == "propose"
    assert desk.receive("acme", "accept").act == "accept"


@pytest.mark.parametrize("fee, cost, act", [(490, 1, "propose"), (0, 2, "accept")])
def test_an_offer_binds_only_the_total_that_it_showed(tmp_path, fee, cost, act):
    spec = """declare inputs: fee : integer. cost : integer.
    declare issues: price : integer 1..100, up.
    declare rules: total(P + F) :- deal(price, P), fee(F). :- deal(price, P), cost(C), P < C.
    declare quote: currency "USD". amount total. fee : "Fee", shown."""
    agent = negolog.parse_agent(spec).with_inputs(fee=0, cost=1)
    (talk := agent.conversation("kim")).open()
    assert agent.with_inputs(fee=fee, cost=cost).resume(talk.dumps()).receive("accept").act == act

    client = TestClient(application(desk := negolog.Desk(agent, tmp_path / "desk.db"), TOKEN))
    link = f"/talk/{desk.open('kim').token}"
    desk.receive("kim", {"price": 1}), desk.replace_inputs({"fee": fee, "cost": cost})
    assert ("fresh quote" in Tab(client, link).text) == (act == "propose")
    assert desk.receive("kim", "accept").act == act


def test_the_form_sends_no_bid_whose_total_an_edit_has_changed(tmp_path):
    def visit(fee):
        spec = f"""declare issues: price : integer 1..100, up.
        declare rules: total(P + {fee}) :- deal(price, P).
        declare quote: currency "USD". amount total."""
        desk = negolog.Desk(negolog.parse_agent(spec), tmp_path / "desk.db")
        return desk, TestClient(application(desk, TOKEN))

    desk, client = visit(0)
    page = Tab(client, f"/talk/{desk.open('kim').token}")
    desk, page.client = visit(5000)
    assert page.press("Send", {"price": "100"}).status == 409 and not desk.deals()


def test_the_form_does_not_check_a_bound_that_comes_from_a_private_column(tmp_path):
    spec = """declare inputs: costs(sku : text, cost : decimal).
    declare issues: price(S) : decimal C..100.00, up :- costs(S, C).
    declare rules: total(T) :- T = #sum { P, S : deal(price(S), P) }. :- total(7).
    declare quote: currency "USD". amount total."""
    agent = negolog.parse_agent(spec).with_inputs(costs=[{"sku": "a", "cost": "40.00"}])
    client = TestClient(application(desk := negolog.Desk(agent, tmp_path / "desk.db"), TOKEN))
    link = f"/talk/{desk.open('acme').token}"
    assert client.get(f"{link}/total", params={"term:price.a": "39"}).text == "$39.00"
    assert "40.00" not in Tab(client, link).press("Work out", {"price.a": "39"}).text


def test_a_model_sees_the_order(desk):
    desk.open("acme", {"order": ORDER})

    async def talk():
        async with Client(server(desk, "acme")) as client:
            return (await client.call_tool("hear", {"terms": AT_LIST})).structured_content

    status = asyncio.run(talk())
    assert status["order"][0] == {"Item": "fork", "Quantity": "10", "List price": "$142.00"}
    assert status["issues"]["delivery"] == "a date"
    assert status["labels"]["price.fork"] == "Unit price"


def test_a_stock_counts_the_lines_of_other_orders(tmp_path):
    spec = """declare inputs: order(sku : text).
    declare issues: n(S) : integer 1..9, up :- order(S).
    declare commitments: :- #sum { N, W : deal(W, n(desk), N) } > 12."""
    desk = negolog.Desk(negolog.parse_agent(spec), tmp_path / "desk.db")
    desk.open("ann", {"order": [{"sku": "lamp"}, {"sku": "desk"}]})
    assert desk.receive("ann", {"n": {"lamp": 9, "desk": 9}}).act == "accept"
    desk.open("bea", {"order": [{"sku": "desk"}]})
    assert desk.receive("bea", {"n": {"desk": 9}}).act == "propose"
    desk.receive("bea", "accept")
    assert desk.deals()["bea"]["n"]["desk"] <= 3
