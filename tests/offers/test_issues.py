"""The `issues` section, and scores worked out by hand."""

import pickle

import pytest

import negolog
from negolog import NegologError, SpecError

SUPPLIER = """declare issues:
price    : real 80..120,  up,   weight 6, limit 90, aspiration 108.
lead     : integer 5..25, up,   weight 3, limit 8,  aspiration 18, flexibility 2.
warranty : real 0..24,    down, weight 1, limit 12, aspiration 6, default 0.
"""


@pytest.fixture(scope="module")
def supplier():
    return negolog.parse_agent(SUPPLIER)


def test_weights_are_normalised_and_scores_add_up(supplier):
    offer = {"price": 118, "lead": 22, "warranty": 9}
    shares = {"price": 0.57, "lead": 0.255, "warranty": 0.0625}
    assert supplier.terms.breakdown(offer) == pytest.approx(shares)
    assert supplier.utility(offer) == pytest.approx(0.8875)


def test_an_absent_issue_scores_its_default_or_nothing(supplier):
    assert supplier.utility({"price": 115, "lead": 20}) == pytest.approx(0.85)
    assert supplier.utility({"price": 115}) == pytest.approx(0.625)


def test_only_an_issue_with_a_default_or_an_optional_one_may_be_absent(supplier):
    terms = supplier.terms
    assert terms.allows({"price": 115, "lead": 20})
    assert not terms.allows({"price": 115})
    assert terms.with_issues(terms.issues.values(), ["lead"]).allows({"price": 115})
    strict = supplier.updated("issues", add="warranty : default 20")
    assert strict.explain({"price": 115, "lead": 20}).counter["warranty"] == 12


def test_limits_are_exact(supplier):
    terms = supplier.terms
    assert terms.within_limits({"price": 90, "warranty": 12})
    assert not terms.within_limits({"price": 90 - 1e-10})
    assert not terms.within_limits({"warranty": 12 + 1e-10})


@pytest.mark.parametrize(
    "value", [float("nan"), float("inf"), 121, "many", None, True, [], 10**400]
)
def test_a_value_outside_the_domain_is_never_allowed(supplier, value):
    offer = {"price": value, "lead": 20}
    why = supplier.explain(offer)
    assert (why.verdict.kind, why.breaches[0].kind) == ("negotiable", "domain")
    assert supplier.acceptable(why.counter)
    with pytest.raises(NegologError, match="takes a number from 80 to 120"):
        supplier.utility(offer)


def test_an_explanation_cites_the_limit_and_gives_the_nearest_offer(supplier):
    why = supplier.explain({"price": 85.5, "lead": 20, "prize": 1})
    assert [(reason.line, reason.role) for reason in why.reasons] == [(2, "limit")]
    assert why.counter == {"price": 90, "lead": 20}
    assert why.changed == ("price", "prize")
    assert "Did you mean `price`?" in str(why)
    assert "price = 85.5 is past the limit of 90." in str(why)


def test_the_nearest_offer_reaches_the_reservation_value_exactly():
    agent = negolog.parse_agent("declare issues: price : real 0..1000, up. reservation 0.3217.")
    assert agent.explain({"price": 100}).counter == {"price": pytest.approx(321.7)}


def test_the_discount_applies_to_a_deal_and_to_none():
    agent = negolog.parse_agent(
        "declare issues: discount : integer 0..10, up. discount 0.25. reservation 0.4."
    )
    assert agent.utility({"discount": 8}, time=0.5) == pytest.approx(0.4)
    assert agent.utility(None, time=0.5) == pytest.approx(0.2)
    with pytest.raises(NegologError, match="from 0 to 1"):
        agent.utility({"discount": 8}, time=50)


def test_a_partners_section_amends_an_issue():
    agent = negolog.parse_agent(SUPPLIER + "declare issues for bob: price : limit 100.")
    offer = {"price": 95, "lead": 20}
    assert agent.acceptable(offer)
    assert not agent.towards("bob").acceptable(offer)


@pytest.mark.parametrize(
    "typed",
    [
        "Size of disk=60, film=good, bad & ugly, n=3",
        ' "Size of disk" = 60 ;film="good, bad & ugly"; n=3.0',
        ["Size of disk=60", "film=good, bad & ugly", "n=3"],
    ],
)
def test_a_typed_offer(typed):
    agent = negolog.parse_agent(
        'declare issues: "Size of disk" : {60 = 1, 80 = 0}. film : {"good, bad & ugly" = 1}.'
        "n : integer 0..5, up."
    )
    offer = agent.terms.read_offer(typed)
    assert offer == {"Size of disk": 60, "film": "good, bad & ugly", "n": 3}
    assert agent.acceptable({**offer, "Size of disk": "60"})


@pytest.mark.parametrize(
    ("typed", "problem"),
    [
        ("price", "ISSUE=VALUE"),
        ("prize=100", "Did you mean `price`"),
        ("price=nan", "not a value"),
        ("price=1,000", "not a value"),
        ("lead=7.5", "whole number"),
        ("price=100, price=101", "twice"),
    ],
)
def test_a_mistyped_offer(supplier, typed, problem):
    with pytest.raises(NegologError, match=problem):
        supplier.terms.read_offer(typed)


@pytest.mark.parametrize(
    ("statement", "problem"),
    [
        ("p : real 0..9, up, limit 10.", "limit is outside the domain"),
        ("p : {a = 1}, default b.", "default is outside the domain"),
        ("p : real 0..9, up, limit 5, aspiration 4.", "beyond its limit"),
        ("p : real 0..9, down, limit 5, aspiration 6.", "beyond its limit"),
        ("p : {a = 1, b = 0}, limit a, aspiration b.", "beyond its limit"),
        ("p : real 0..9, up, weight Nan.", "must be a number"),
        ("p : real 0..9, up, limit NaN.", "outside the domain"),
        ("p : real 0..1e999, up.", "must be a number"),
        ("p : {a = nan}.", "must be a number"),
        ("p : {a = 3}.", "from 0 to 1"),
        ("p : {a = 1, a = 0}.", "listed twice"),
        ("p : real 0..9, up, weight -1.", "negative"),
        ("p : real 0..9.", "add `up`"),
        ("p : 0..9, up.", "write `real 0..9`"),
        ("p : real 9..0, up.", "lower number"),
        ("p : integer 0..9.5, up.", "whole ends"),
        ("p : real 0..9, up, wieght 1.", "Did you mean `weight`"),
        ("p : real 0..9, up, down.", "twice"),
        ("p : real 0..9, up, limit.", "takes a value"),
        ("p : real 0..9, up, flexibility 0.5.", "whole number"),
        ("p : real 0..9, up, weight 0,5.", "cannot read"),
        ("p : limit 3.", "no domain"),
        ("q : real 0..9, up.", "has a domain already"),
        ("q : weight 0.", "every weight is 0"),
        ("reservation 30.", "from 0 to 1"),
        ("discount 0.", "above 0"),
        ("reservaton 0.3.", "Did you mean `reservation`"),
    ],
)
def test_a_bad_issue_is_refused_on_its_line(statement, problem):
    with pytest.raises(SpecError, match=problem) as caught:
        negolog.parse_agent(f"declare issues:\nq : real 0..1, up.\n{statement}", "a")
    assert (caught.value.path, caught.value.line) == ("<a>", 3)


def test_an_agent_with_rules_crosses_to_another_process(examples):
    caterer = negolog.load_domain(examples / "scenario")[0]
    offer = {"venue": "riverboat", "menu": "barbecue", "music": "none", "fee": 60}
    assert pickle.loads(pickle.dumps(caterer)).negotiable(offer)
