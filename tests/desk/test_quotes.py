"""The `quote` section: words, money and figures, and that no secret is among them."""

import re
from decimal import Decimal

import pytest

import negolog
from negolog import Proposal
from negolog.quotes.words import words_of

SHOP = """
declare inputs:
prices(sku : text, list : decimal, cost : decimal).
sku : in prices.
most : integer, default 1500.
boss : approval.
declare issues:
price : decimal 0.01..list, up.
units : integer 1..9000, requested.
pay : {net30 = 0, upfront = 1}.
declare hypotheses: nonprofit.
declare rules:
list(L) :- sku(S), prices(S, L, _).
cost(C) :- sku(S), prices(S, Unused, C).
total(P * N) :- deal(price, P), deal(units, N).
gain(T - C * N) :- total(T), cost(C), deal(units, N).
share(1 - P / L) :- deal(price, P), list(L).
waived(1) :- boss.
waived(0) :- not boss.
margin: :- deal(price, P), cost(C), F = C * 2, P < F.
large:  :- deal(units, N), most(Max), N > Max, cost(C), C > 0.
"""
WORDS = """declare quote:
currency "USD". amount total.
sku : "Product", shown. prices(list) : "List", money, shown.
price : "Price", money, unit "each". units : "Units", unit "box", plural "boxes".
share : "Discount", percent, shown. pay(upfront) : "paid up front".
"""
BID = {"price": "76.00", "units": 1200, "pay": "upfront"}


def shop(more, cost="30"):
    rows = [{"sku": "crm", "list": "80.00", "cost": cost}]
    return negolog.parse_agent(SHOP + more, "shop").with_inputs(prices=rows, sku="crm")


def quote(agent, terms=BID):
    talk = agent.conversation("acme")
    return talk.quote(Proposal(terms=talk.agent.terms.normalised(terms)))


def test_an_offer_is_written_in_the_specs_words_and_money():
    found = quote(shop(WORDS + 'summary "{units} of {sku} at {price} = {total}".'))
    assert found.summary == "1,200 boxes of Crm at $76.00 each = $91,200.00, Pay: paid up front"
    assert (found.amount, found.currency) == ("91200.00", "USD")
    assert [item.text for item in found.about + found.figures] == ["Crm", "5%"]
    assert quote(shop(WORDS), BID | {"units": 1}).summary == (
        "Price: $76.00 each, 1 box, Pay: paid up front, Total: $76.00"
    )


def test_the_locale_decides_how_money_is_written_and_read():
    agent = shop(WORDS + 'currency eur. locale "de-DE". timezone "Europe/Berlin".')
    assert quote(agent).total.text == "91.200,00\xa0€"
    words = words_of(agent.spec)
    assert words.moment(86_399) == "2. Januar 1970, 00:59 CET"
    typed = ["1.000", "70,5 €", "70.5", "1e3", "nan"]
    assert list(map(words.read_number, typed)) == [1000, Decimal("70.5"), None, None, None]


def test_only_a_spec_with_words_has_them_in_its_messages():
    offer = BID | {"price": "80.00"}
    plain, worded = (shop(more).conversation("a", rounds=1).receive(offer) for more in ("", WORDS))
    assert plain.message == "Agreed: price = 80.00, units = 1200, pay = upfront."
    assert worded.message.endswith("1,200 boxes, Pay: paid up front, Total: $96,000.00.")
    assert quote(shop("")).summary == "Price: 76.00, Units: 1,200, Pay: Upfront"


@pytest.mark.parametrize(
    ("more", "problem"),
    [
        (WORDS + 'gain : "Gain", shown.', "private input `prices(cost)`"),
        (WORDS + "amount gain.", "private input `prices(cost)`"),
        (WORDS + 'waived : "Waived", shown.', "private input `boss`"),
        ('declare quote: list : "L", shown. prices(list) : "L", shown.', "private input `sku`"),
        (WORDS + 'summary "{cost}".', "nothing that is `shown`"),
        (WORDS + 'prices : "All", shown.', "name one column"),
        ('declare reasons: large: "At most {Max}".', "private input `most`"),
        (WORDS + 'declare reasons: margin: "At least {F}".', "private input `prices(cost)`"),
        (WORDS + 'declare reasons: large: "At most {Maxx}".', "Did you mean `Max`?"),
        (
            "declare commitments: sold(T) :- T = #sum { N, W : deal(W, units, N) }. :- sold(7).\n"
            'declare quote: sold : "Sold", shown.',
            "deals with other partners",
        ),
        (
            "declare pr: dear(1) :- nonprofit. :- most(M), M < 5, nonprofit.\n"
            'declare quote: dear : "Dear", shown.',
            "private input `most`",
        ),
        ('declare quote: prise : "Price".', "Did you mean `price`?"),
        ('declare quote: price : "Price", money.', "needs a currency"),
        ('declare quote: price : "Price", shwon.', "Did you mean `shown`?"),
        ('declare quote: currency "dollars".', "is no currency"),
        ('declare quote: locale "../x".', "is no locale"),
        ('declare quote: timezone "../x".', "is no timezone"),
    ],
)
def test_a_secret_or_a_slip_in_the_words_is_refused(more, problem):
    with pytest.raises(negolog.SpecError, match=re.escape(problem)):
        shop(more)


def test_a_public_reason_has_its_values():
    more = (
        'most : "Most", shown.\ndeclare reasons: large: "At most {Max}, not {N}". margin: "{P}?".'
    )
    agent, offer = shop(WORDS + more), BID | {"units": 2000, "price": "9.5"}
    told = ("$9.50?", "At most 1,500, not 2,000")
    assert agent.explain(offer).public == agent.conversation("a").receive(offer).reasons == told


def test_a_quote_is_the_same_whatever_the_private_inputs_are():
    """Also beyond a private bound, where a total that went missing would give the bound away."""
    spec = """declare inputs: cap : decimal. floor : decimal.
    declare issues: price : decimal 0.01..cap, up, limit floor.
    declare rules: total(P * 3) :- deal(price, P). :- total(T), T < 2.
    declare quote: currency "USD". amount total."""
    agents = [negolog.parse_agent(spec).with_inputs(cap=2 * n, floor=n) for n in (10, 50)]
    for price in (5, 15, 30, 70, 200):
        first, second = (quote(agent, {"price": price}) for agent in agents)
        assert first == second and first.total.text == f"${3 * price}.00"


def test_reports_use_the_words(tmp_path):
    seller = negolog.parse_agent(
        """declare issues: price : decimal 1.00..2000.00, up, limit 1500.
        declare quote: currency "USD". amount price. price : "Price".""",
        "seller",
    )
    buyer = negolog.parse_agent("declare issues: price : decimal 1.00..2000.00, down.", "buyer")
    negolog.write_report(seller, page := tmp_path / "page.html")
    assert "$1,500.00" in page.read_text() and "Price: $2,000.00" in page.read_text()
    negolog.write_report(negolog.bargain([seller, buyer], rounds=3), page, [seller])
    assert "Price: $1.00" in page.read_text()
