"""A rule that cannot be evaluated, or that a slip would switch off, never counts as obeyed."""

import tomllib
from pathlib import Path

import pytest

import negolog
from negolog import NegologError, Proposal

CASES = tomllib.loads(Path(__file__).with_name("fail_closed.toml").read_text())["case"]


def verdict(spec, question):
    offer = question.get("offer") or Proposal(question["goals"], [], question.get("conditions", ()))
    agent, heard = negolog.parse_agent(spec), question.get("heard", ())
    found = agent.classify(offer, heard=heard)
    assert agent.explain(offer, heard=heard).verdict == found
    return found.kind


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_question_is_not_acceptable_and_its_twin_is(case):
    if case["right"] == "error":
        with pytest.raises(NegologError) as caught:
            verdict(case["spec"], case["ask"])
        assert not isinstance(caught.value, negolog.LimitError)
    else:
        assert verdict(case["spec"], case["ask"]) == case["right"]
    mended = case["spec"].replace(*case["mend"]) if "mend" in case else case["spec"]
    assert verdict(mended, case["fine"]) == "acceptable"


PRICE = "declare issues: price : integer 0..100, {}. "
SALE = "declare pa: sale. declare goal: sale. "


def test_an_accent_that_is_encoded_otherwise_is_named():
    rule = 'declare rules: :- deal(price,80), customer("M\u00fcller").'
    agent = negolog.parse_agent(PRICE.format("down") + rule)
    with pytest.raises(NegologError, match="accents"):
        agent.classify({"price": 80}, heard=['customer("Mu\u0308ller")'])


@pytest.mark.parametrize(
    ("rules", "partner", "heard"),
    [
        ("declare rules for acme: :- deal(price,P), P > 10.", "Acme", []),
        ('declare commitments: :- deal("acme",price,_).', "acme", []),
        ('declare commitments: with(P) :- deal(P,price,_). :- with("acme").', "acme", []),
        ("declare commitments: :- deal(P,price,_), banned(P).", "acme", ['banned("acme")']),
        ("declare commitments: :- deal(P,price,_), banned(P).", "Acme", ["banned(acme)"]),
    ],
)
def test_a_partner_in_other_quotes_or_capitals_is_refused(rules, partner, heard):
    agent = negolog.parse_agent(PRICE.format("down") + rules, "buyer")
    with pytest.raises(NegologError, match="acme"):
        agent.towards(partner).classify({"price": 80}, heard=heard)
    seller = negolog.parse_agent(PRICE.format("up"), partner)
    with pytest.raises(NegologError, match="acme"):
        negolog.bargain([agent, seller], heard={"buyer": heard})


def test_what_the_owner_tells_a_member_binds_its_pr():
    held = negolog.parse_agent(SALE + "declare pr: :- sale, hold.", "a")
    group = [held, *(negolog.parse_agent(SALE, name) for name in "bc")]
    assert negolog.convene(group).agreed
    assert not negolog.convene(group, heard={"a": ["hold"]}).agreed


def test_many_deal_breakers_do_not_put_off_a_clean_partner():
    names = [f"h{number}" for number in range(20)]
    spec = f"declare hypotheses: {'. '.join(names)}. declare rules: "
    wary = negolog.parse_agent(SALE + spec + " ".join(f":- sale, {h}." for h in names), "a")
    assert set(wary.explain(Proposal(["sale"])).unless) == set(names)
    assert negolog.negotiate(wary, negolog.parse_agent(SALE, "b")).agreed


@pytest.mark.parametrize("opens", [True, False])
def test_it_asks_what_its_rules_on_terms_will_need(opens):
    rules = "declare hypotheses: accident. declare rules: :- deal(price,P), P > 10, accident."
    buyer = negolog.parse_agent(SALE + PRICE.format("down") + rules, "buyer")
    dealer = negolog.parse_agent(SALE + PRICE.format("up") + "declare pr: accident.", "dealer")
    talks = negolog.negotiate(*((buyer, dealer) if opens else (dealer, buyer)))
    assert "accident" in talks.outcome.settled["buyer"]


def test_a_constant_that_doubles_is_refused():
    steps = " ".join(f"#const c{n + 1} = f(c{n},c{n})." for n in range(60))
    with pytest.raises(negolog.SpecError, match="parts"):
        negolog.parse_agent(f"{SALE}declare pr: #const c0 = 1. {steps} p(c60).")


@pytest.mark.parametrize(
    ("text", "way_out"),
    [
        ("declare properties: safe :- deal(price,0).", "write `safe: :- ...`"),
        ("declare rules: low: deal(price,P), P < 9.", "`:-`"),
        ("declare rules: c(5). :- deal(price,P), c(C), p < C.", "Did you mean `P`?"),
        ("declare rules: :- deal(price,P) and P < 9.", 'a comma for "and"'),
        ("paper : matte, gloss.", "Values go in braces"),
    ],
)
def test_a_newcomers_slip_is_told_its_way_out(text, way_out):
    with pytest.raises(negolog.SpecError) as caught:
        negolog.parse_agent(PRICE.format("up") + text)
    assert way_out in str(caught.value)


@pytest.mark.parametrize("more", ["-low.", "#defined low/0.", "declare properties: p: :- low."])
def test_a_conclusion_that_has_a_use_is_no_missing_colon(more):
    agent = negolog.parse_agent(PRICE.format("up") + "declare rules: low :- deal(price,0). " + more)
    assert agent.acceptable({"price": 0}) == (more != "-low.")
