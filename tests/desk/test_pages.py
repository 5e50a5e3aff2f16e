"""The pages' forms, sent as a browser with no script sends them."""

from decimal import Decimal

import pytest
from bs4 import BeautifulSoup
from fastapi.testclient import TestClient

import negolog
from negolog import Desk
from negolog.service.access import Access
from negolog.service.api import application
from tests.desk.conftest import EXAMPLE, HUGE, LOW, TOKEN
from tests.desk.test_changes import load_recorded

OFFICE = f"/owner/{Access(None, TOKEN).page_key}/"


class Tab:
    """A page as it was loaded, whose buttons can be pressed at any later time."""

    def __init__(self, client, answer):
        answer = client.get(answer) if isinstance(answer, str) else answer
        self.client, self.url, self.status = client, answer.url, answer.status_code
        assert answer.headers["content-type"].startswith("text/html")
        self.page = BeautifulSoup(answer.text, "html.parser")
        self.text = " ".join(self.page.main.get_text(" ").split())

    def values(self, form):
        found = {own["name"]: own.text for own in form.select("textarea")}
        for own in form.select("input"):
            if own.get("type") not in ("radio", "checkbox") or own.has_attr("checked"):
                found[own["name"]] = own.get("value", "")
        return found | {own.parent["name"]: own["value"] for own in form.select("option[selected]")}

    def press(self, words, terms=(), **typed):
        button = next(own for own in self.page.select("button") if words in own.text)
        form = button.find_parent("form")
        data = self.values(form) | {f"term:{n}": v for n, v in dict(terms).items()} | typed
        data |= {button["name"]: button["value"]} if button.has_attr("name") else {}
        url = self.url.join(form.get("action", ""))
        if form.get("method") == "post":
            return Tab(self.client, self.client.post(url, data=data))
        return Tab(self.client, self.client.get(url, params=data))

    def follow(self, words):
        link = next(own for own in self.page.select("a") if words in own.text)
        return Tab(self.client, str(self.url.join(link["href"])))


def visit(desk, name="acme", **options):
    client = TestClient(application(desk, TOKEN))
    return Tab(client, f"/talk/{desk.open(name, **options).token}")


def office(tab, desk, name="acme"):
    return Tab(tab.client, OFFICE + desk.find(partner=name).id)


def bids(desk, name="acme"):
    return desk.conversation(name).state.offers_by(name)


def test_the_form_keeps_the_partners_own_values(desk):
    page = visit(desk).press("Send", {"price": "$70", "seats": "1", "term": 12, "pay": "net60"})
    page.press("Send", {"price": "71", "seats": "1,000"})
    assert list(map(str, bids(desk)[-1].values())) == ["71.00", "1000", "12", "net60"]


def test_a_slip_uses_no_round_and_loses_nothing_typed(desk):
    first = visit(desk)
    slips = [("price", text) for text in ("", "0", "-5", "79.999", "70,5", "cheap")]
    for name, text in [*slips, ("seats", "1.000"), ("seats", "60000")]:
        page = first.press("Send", LOW | {name: text})
        marked = page.page.select_one("[aria-invalid]")
        assert (page.status, marked["name"], marked["value"]) == (400, f"term:{name}", text)
        assert page.values(page.page.select_one("#bid"))["term:term"] == "24"
    assert "$720,000.00" in first.press("Work out", LOW).text and not bids(desk)


def test_a_stale_tab_sends_nothing_even_after_the_last_offer(desk):
    stale = visit(desk, rounds=2).press("Send", LOW)
    last = stale.press("Send", LOW | {"seats": 700})
    assert "Our final offer" in last.text and "our offer above ends too" in last.text
    for page in (stale.press("Send", LOW | {"seats": 5}), stale.press("Accept")):
        assert page.status == 409 and "out of date" in page.text
    for _ in range(2):
        done = last.press("Accept")
        assert done.status == 200 and "700 seats" in done.text and "nothing" not in done.text


def test_an_acceptance_is_for_the_product_and_the_total_that_were_shown(desk):
    page = visit(desk).press("Send", LOW)
    rows = [{"sku": name, "list": "80.00", "cost": "38.00"} for name in ("crm", "lite")]
    desk.replace_inputs({"price_list": rows, "sku": "lite"})
    assert "Lite" in page.press("Accept").text and not desk.deals()


def test_a_change_to_another_product_does_not_stop_an_acceptance(desk):
    page = visit(desk).press("Send", LOW)
    rows = [{"sku": "crm", "list": "80.00", "cost": "38.00"}, {"sku": "x", "list": 9, "cost": 1}]
    desk.replace_inputs({"price_list": rows})
    assert page.press("Accept").status == 200 and list(desk.deals()) == ["acme"]


def test_a_bid_is_not_signed_under_inputs_that_came_while_its_form_was_read(desk, monkeypatch):
    page, usual = visit(desk), desk.clerk.receive

    def receive(*arguments, **options):
        rows = [{"sku": "lite", "list": "80.00", "cost": "38.00"}]
        desk.replace_inputs({"price_list": rows, "sku": "lite"})
        return usual(*arguments, **options)

    monkeypatch.setattr(desk.clerk, "receive", receive)
    assert page.press("Send", HUGE | {"seats": 100}).status == 409 and not desk.deals()


def test_a_claim_is_recorded_only_if_it_is_ticked_and_the_deal_says_so(desk):
    page = visit(desk).press("Send", LOW)
    desk.hear("acme", LOW | {"price": "51.00"})
    offer = negolog.Proposal(assumptions=["nonprofit"], terms=LOW | {"price": "60.00"})
    desk.send("acme", offer, paced=False)
    page = Tab(page.client, str(page.url))
    assert page.press("Accept").status == 400 and not desk.conversation("acme").claims
    done = page.press("Accept", confirmed="nonprofit")
    assert "rests on what you told us We are a registered nonprofit" in done.text


def test_a_bid_is_explained_with_the_claims_made_before_it(desk):
    page = visit(desk).press("Send", LOW | {"price": "10"}, claim="nonprofit")
    desk.hear("acme", LOW | {"price": "55.00"})
    shown = office(page, desk)
    assert "is acceptable" in shown.page.select(".timeline pre")[-1].text


def test_unticking_a_claim_takes_it_back(desk):
    page = visit(desk).press("Send", LOW | {"price": "10"}, claim="nonprofit")
    page.press("Send", claim="")
    assert desk.conversation("acme").claims == {"-nonprofit"}


def test_no_page_shows_a_partner_a_secret_or_a_name_from_the_logic(vendor, tmp_path):
    text = (EXAMPLE / "policy.lp").read_text().partition("% How an offer")[0]
    wordless = negolog.parse_agent(text, "vendor").having_inputs(vendor.given)
    for at, agent in enumerate((vendor, wordless)):
        desk = Desk(agent, tmp_path / f"{at}.db")
        pages = [first := visit(desk), first.press("Send", LOW | {"pay": "`x`"})]
        pages += [bid := first.press("Send", LOW, claim="nonprofit"), bid.follow("Walk away")]
        pages += [referred := bid.press("Send", HUGE), bid.press("Accept")]
        desk.replace_inputs({"price_list": [{"sku": "x", "list": 1, "cost": "38.00"}]})
        pages += [bid.press("Send", LOW), referred.follow("Walk away").press("Yes")]
        pages += [Tab(first.client, str(first.url)[:-3]), Tab(first.client, "/talk/a/b/c")]
        pages.append(Tab(first.client, first.client.post(first.url, data={"x": "y" * 20_000})))
        assert "on hold" in pages[6].text and "closed" in pages[7].text
        assert [page.status for page in pages[-3:]] == [401, 404, 413]
        for page in pages:
            secrets = ("38.", "smb", "Small business", "margin", "cfo", "CFO", "2026-11", ".lp")
            assert not [one for one in (*secrets, *"`{_", "net60", "sku") if one in page.text]


def test_a_haggle_over_goals_has_a_page_too(examples, tmp_path):
    seller = negolog.load_agent(examples / "camera/seller.lp").updated("public", add="cash")
    page = visit(desk := Desk(seller, tmp_path / "desk.db"))
    assert "Tick what you would like" in page.press("Send").text
    page = page.press("Send", goal="lowest_pr")
    assert "Lowest pr" in page.text and "_" not in page.text and bids(desk)


def test_an_approval_that_would_send_a_refusal_is_not_offered(desk):
    page = visit(desk).press("Send", HUGE)
    confirming = office(page, desk).press("Approve", by="ann")
    assert "Approve for $115,200,000.00" in confirming.text and not desk.deals()
    desk.replace_inputs({"price_list": [{"sku": "crm", "list": "80.00", "cost": "70.00"}]})
    refused = confirming.press("Approve for")
    assert refused.status == 409 and desk.find(partner="acme").status == "referred"
    assert "no approval would allow it" in refused.text and "Approve…" not in refused.text
    declined = refused.press("Decline", by="bea").press("Decline")
    assert "bea" in declined.text and "Declined to approve" in declined.text


def test_a_late_approval_binds_nothing_and_a_walk_away_is_the_partners(desk):
    page = visit(desk).press("Send", HUGE)
    confirming = office(page, desk).press("Approve")
    desk.decline("acme")
    desk.receive("acme", HUGE | {"seats": 50_000})
    assert confirming.press("Approve for").status == 409 and not desk.deals()
    Tab(page.client, str(page.url)).follow("Walk away").press("Yes")
    last = office(page, desk).page.select(".timeline li")[-1]
    assert (last.b.text, last.p.text.strip()) == ("acme", "Walked away.")


def test_the_owner_holds_corrects_relinks_closes_and_starts_again(desk):
    page = visit(desk).press("Send", LOW)
    held = office(page, desk).follow("Put on hold").press("Put on hold", by="ann")
    assert "on hold" in page.press("Accept").text and not desk.deals()
    assert "On hold" in Tab(page.client, OFFICE).text
    correcting = held.follow("Take off").press("Take off").follow("Correct")
    corrected = correcting.press("Save", **{"input:sku": "wiki"})
    assert desk.conversation("acme").state.learnt == {"sku": "wiki"}
    relinking = corrected.follow("Make a new link")
    links = {relinking.press("Make").page.select_one("#link").text for _ in range(2)}
    assert len(links) == 1 and Tab(page.client, str(page.url)).status == 401
    assert "Wiki" in Tab(page.client, links.pop()).text
    again = corrected.follow("Close").press("Close").follow("Start another").press("Create")
    assert [entry.partner for entry in desk.conversations().entries] == ["acme", "acme (1)"]
    assert "Wiki" in Tab(page.client, again.page.select_one("#link").text).text


def test_opening_twice_gives_one_link_and_freezes_none_of_the_desks_inputs(client, desk):
    form = Tab(client, OFFICE + "new")
    links = {form.press("Create", partner="acme").page.select_one("#link").text for _ in range(2)}
    assert len(links) == 1 and desk.find(partner="acme").inputs == {}
    taken = Tab(client, OFFICE + "new").press("Create", partner="acme")
    assert taken.status == 409 and taken.follow("Open the conversation").status == 200


def test_older_conversations_page_apart_from_the_approvals(client, desk):
    for number in range(30):
        desk.open(f"c{number:02}")
    desk.receive("c00", HUGE)
    older = Tab(client, OFFICE + "list?status=open").follow("Older")
    assert [link.text for link in older.page.select(".who")] == ["c04", "c03", "c02", "c01"]
    assert older.page.select_one("nav .badge").text == "1"
    assert Tab(client, OFFICE + "list?since=May").status == 400
    assert "Sign in" in Tab(client, "/owner/old/").follow("Sign in").text


HOLED = """declare inputs: tiers(low : integer, high : integer, floor : decimal).
declare issues: price : decimal 1.00..9.00, up. n : integer 1..100, requested.
declare rules: :- deal(n, N), tiers(Lo, Hi, F), Lo <= N, N <= Hi, deal(price, P), P < F."""


@pytest.mark.parametrize(("start", "has_hole"), [(51, False), (52, True)])
def test_the_policy_page_lists_the_holes(tmp_path, monkeypatch, start, has_hole):
    monkeypatch.setattr("negolog.service.pages.office._HOLES_SECONDS", None)
    rows = [{"low": 1, "high": 50, "floor": 5}, {"low": start, "high": 100, "floor": 4}]
    agent = negolog.parse_agent(HOLED).with_inputs(tiers=rows)
    desk = Desk(agent, tmp_path / "desk.db")
    page = Tab(TestClient(application(desk, TOKEN)), OFFICE + "policy")
    assert ("n = 51" in page.text, "There is none" in page.text) == (has_hole, not has_hole)


def test_serve_warns_of_a_hole_and_starts_all_the_same(start, tmp_path):
    (spec := tmp_path / "holed.lp").write_text(HOLED)
    (tiers := tmp_path / "tiers.csv").write_text("low,high,floor\n1,50,5\n52,100,4\n")
    process, client = start(spec=[spec, "--input", f"tiers={tiers}"])
    assert client.get("/health").status_code == 200
    assert "Warning:" in next(line for line in process.stdout if "owner" not in line)
    assert any("n = 51" in line for line in process.stdout)


def test_a_store_of_version_1_has_its_pages(vendor, tmp_path):
    load_recorded(store := tmp_path / "old.db")
    client = TestClient(application(desk := Desk(vendor, store), TOKEN))
    assert "Need approval 1 Open 1 Deals 1" in Tab(client, OFFICE).text
    names = ("signed", "waiting", "haggling")
    signed, _, haggling = (Tab(client, f"/talk/{desk.new_link(name).token}") for name in names)
    assert "40,000 seats" in signed.text and "40,000 seats" in office(signed, desk, "signed").text
    assert "We have a deal" in haggling.press("Accept").text
    assert "The deal" in office(signed, desk, "waiting").press("Approve").press("Approve").text


def test_each_option_has_a_card_whose_button_binds_it(desk):
    page = visit(desk).press("Send", LOW)
    last = desk.conversation("acme").alternatives[-1].terms
    total = f"${last['price'] * last['seats'] * last['term']:,.2f}"
    assert total in page.page.select(".offer")[-1].text and total in office(page, desk).text
    page.press(f"Accept for {total}")
    assert desk.deals() == {"acme": last}


def quote_page(spec, tmp_path, **options):
    desk = negolog.Desk(negolog.parse_agent(spec), tmp_path / "own.db")
    client = TestClient(application(desk, TOKEN))
    return desk, Tab(client, f"/talk/{desk.open('kim', **options).token}")


@pytest.mark.parametrize("typed, share", [("6.25", "0.0625"), ("0.5 %", "0.005"), ("10", "0.1")])
def test_a_percentage_is_typed_and_shown_as_it_binds(tmp_path, typed, share):
    spec = """declare issues: deposit : decimal 0.0000..0.5000, requested.
    price : decimal 1.00..9.00, up. declare quote: deposit : "Deposit", percent."""
    desk, page = quote_page(spec, tmp_path)
    assert "Enter 50% or less" in page.press("Send", {"deposit": "51", "price": "1"}).text
    page = page.press("Send", {"deposit": typed, "price": "1"})
    assert f"Deposit {typed.rstrip(' %')}%" in page.text
    page.press("Send", {"price": "9"})
    assert desk.deals()["kim"]["deposit"] == Decimal(share)


def test_a_figure_in_money_is_rounded_and_a_last_bid_is_answered(tmp_path):
    spec = """declare issues: price : decimal 1.00..100.00, up.
    declare rules: daily(P / 7) :- deal(price, P). :- deal(price, P), P < 100.
    declare quote: currency "USD". daily : "A day", money, shown."""
    page = quote_page(spec, tmp_path, rounds=1)[1].press("Send", {"price": "5"})
    assert "A day $14.29 " in page.text
    assert "We could not accept your last offer" in page.press("Send", {"price": "6"}).text


def test_a_share_that_is_only_a_figure_is_rounded(desk):
    desk.open("acme")
    quote = desk.conversation("acme").quote(negolog.Proposal(terms=LOW | {"price": "65.50"}))
    assert [item.text for item in quote.figures] == ["18.1%"]  # 1 - 65.50 / 80 = 0.18125


def test_a_goal_that_was_not_asked_for_is_marked(examples, tmp_path):
    spec = (examples / "camera/seller.lp").read_text() + "declare public:"
    page = quote_page(spec, tmp_path)[1].press("Send", goal="lowest_pr")
    assert [mark.text for mark in page.page.select(".offer mark")] == ["High pr"]
    assert "Instead of Lowest pr" in page.text


def test_a_page_says_when_haggling_is_over(desk):
    page = visit(desk).press("Send", LOW)
    assert "best price" not in page.text and "ours stands" not in page.text
    for price in range(51, 59):
        desk.receive("acme", LOW | {"price": price})
    page = Tab(page.client, str(page.url))
    assert "ours stands. This is our best price on these terms." in page.text


def test_the_owner_sees_every_offer_that_could_be_accepted(desk, later):
    page = visit(desk).press("Send", LOW)
    totals = [card["data-accepts"] for card in page.page.select(".offer")]
    standing = office(page, desk).page.select_one(".columns .card").text
    assert len(totals) > 1 and all(total in standing for total in totals)
    later(8 * 24 * 60)
    assert "may accept" not in office(page, desk).text
    assert len(Tab(page.client, str(page.url)).page.select(".offer")) == 1
