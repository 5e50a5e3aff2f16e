"""Nobody is bound to what they did not see, and a conversation outlives its policy."""

import json

import pytest

import negolog
from negolog import NegologError, Proposal, Stale, Waiting

SHOP = """declare inputs: costs(sku : text, cost : integer). sku : in costs.
credit_hold : boolean, default false. boss : approval.
declare issues: price : integer 1..100, up. units : integer 1..1000, requested.
colour : {red = 1, blue = 1}, weight 0, default red.
declare hypotheses: nonprofit.
declare rules: :- deal(price, P), sku(S), costs(S, C), P < C, not nonprofit.
:- credit_hold. :- deal(units, N), N >= 200, not boss."""
LOW = {"price": 1, "units": 10, "colour": "red"}


def costs(**rows):
    return [{"sku": sku, "cost": cost} for sku, cost in rows.items()]


def shop(*edit, **inputs):
    agent = negolog.parse_agent(SHOP.replace(*edit) if edit else SHOP, "shop")
    return agent.with_inputs(**{"costs": costs(bell=20, bike=50)} | inputs)


def quoted(price=60, **inputs):
    """A conversation in which the shop has offered 10 bells."""
    talk = shop(sku="bell", **inputs).conversation("kim")
    talk.hear(LOW)
    talk.send(LOW | {"price": price}, paced=False)
    return talk


def test_a_retried_acceptance_does_not_sign_the_offer_that_replaced_a_withdrawn_one():
    talk = quoted()
    talk.learn(costs=costs(bell=70))
    unseen = talk.receive("accept")
    assert unseen.offer["price"] >= 70
    talk = shop(sku="bell").resume(before := talk.dumps())
    for terms in (None, LOW | {"price": 60}):
        with pytest.raises(Stale):
            talk.receive("accept", terms=terms)
    assert talk.dumps() == before
    seen = talk.receive(LOW)
    assert talk.receive("accept").offer == seen.offer


@pytest.mark.parametrize(
    "terms",
    [
        LOW | {"price": 59},
        {"price": 60},
        LOW | {"price": 60, "term": 12},
        LOW | {"price": None},
        {},
        Proposal(terms=LOW | {"price": 60}, assumptions=["nonprofit"]),
    ],
)
def test_an_acceptance_of_other_terms_binds_nothing(terms):
    talk = quoted()
    with pytest.raises(Stale):
        talk.receive("accept", terms=terms)
    assert talk.outcome is None


def test_an_acceptance_with_its_terms_can_be_repeated():
    talk, terms = quoted(), {"units": "10", "price": 60.0, "colour": "red"}
    first = talk.receive("accept", terms=terms)
    assert first.act == "accept" and talk.receive("accept", terms=terms) == first
    with pytest.raises(Stale):
        talk.receive("accept", terms=LOW)


def test_the_same_terms_on_a_new_assumption_are_another_offer():
    talk, terms = quoted(), LOW | {"price": 60}
    talk.learn(costs=costs(bell=70))
    talk.hear("accept", terms=terms)
    again = talk.send(Proposal(terms=terms, assumptions=["nonprofit"]), paced=False)
    with pytest.raises(Stale, match="different claims"):
        talk.receive("accept", terms=terms)
    assert talk.receive("accept", terms=again.offer).act == "accept"


def test_a_late_approval_of_200_does_not_sign_900():
    talk = shop(sku="bell").conversation("kim")
    small, large = (LOW | {"price": 100, "units": units} for units in (200, 900))
    assert talk.receive(small).act == "refer" and talk.decline().act == "propose"
    assert talk.receive(large).act == "refer"
    talk = shop(sku="bell").resume(talk.dumps())
    for late in (None, small):
        with pytest.raises(Stale):
            talk.approve("boss", terms=late)
    with pytest.raises(Stale):
        talk.decline(terms=small)
    assert talk.approve("boss", terms=large).offer["units"] == 900


def test_a_message_that_contradicts_itself_changes_nothing():
    talk = quoted()
    before = talk.dumps()
    with pytest.raises(NegologError, match="both `nonprofit` and its denial"):
        talk.receive(Proposal(terms=LOW, conditions=["nonprofit", "-nonprofit"]))
    with pytest.raises(NegologError, match='only "accept"'):
        talk.receive("quit", terms=LOW)
    assert talk.dumps() == before


@pytest.mark.parametrize("resumes", [False, True])
@pytest.mark.parametrize("claims", [("nonprofit", "-nonprofit"), ("-nonprofit", "nonprofit")])
def test_a_later_claim_replaces_an_earlier_one(claims, resumes):
    talk, below_cost = shop(sku="bike").conversation("kim"), LOW | {"price": 30}
    talk.receive(Proposal(terms=LOW, conditions=claims[:1]))
    talk.hear(Proposal(terms=below_cost, conditions=claims[1:]))
    talk = shop(sku="bike").resume(talk.dumps()) if resumes else talk
    assert talk.claims == {claims[1]}
    if claims[1] == "nonprofit":
        assert talk.send("accept", paced=False).act == "accept"
        assert talk.outcome.claims["kim"] == set(claims)
    else:
        with pytest.raises(negolog.Refused):
            talk.send("accept", paced=False)
        assert talk.send(talk.suggest()).offer["price"] >= 50


def test_a_later_claim_replaces_an_earlier_one_on_goals():
    text = "declare pa: sale :- adult. declare hypotheses: adult. declare goal: sale."
    talk = negolog.parse_agent(text, "shop").conversation("kim")
    talk.hear(Proposal("sale", conditions=["adult"]))
    talk.send(Proposal("sale"), paced=False)
    assert talk.receive(Proposal("sale", conditions=["-adult"])).act != "accept"


@pytest.mark.parametrize(("cost", "act"), [(20, "accept"), (65, "propose")])
def test_a_learnt_table_stands_until_the_agent_has_a_newer_one(cost, act):
    talk = quoted(price=60, costs=costs(bell=20))
    talk.learn(costs=costs(bell=55))
    later = shop(sku="bell", costs=costs(bell=cost)).resume(talk.dumps())
    assert later.agent.acceptable(LOW | {"price": 54}) is False
    assert later.receive("accept").act == act


def test_a_renamed_input_is_not_taken_for_its_default():
    talk = quoted()
    talk.learn(credit_hold=True)
    talk = shop("credit_hold", "on_hold").resume(talk.dumps())
    assert "no longer has the stored input `credit_hold`" in talk.waiting
    with pytest.raises(Waiting):
        talk.receive("accept")
    talk.rename({"credit_hold": "on_hold"})
    assert talk.waiting is None and talk.receive("accept").act == "quit"


def test_an_input_that_is_gone_is_dropped_only_on_the_owners_word():
    talk = shop("credit_hold", "other").resume(quoted(credit_hold=False).dumps())
    talk.learn(other=False)
    assert "credit_hold" in json.loads(talk.dumps())["inputs"] and talk.waiting
    talk.learn(credit_hold=None)
    assert talk.receive("accept").act == "accept"


@pytest.mark.parametrize(
    ("agent", "cause", "mend"),
    [
        (lambda: shop(costs=costs(bike=50)), "not in `costs`", {"sku": "bike"}),
        (
            lambda: shop("boss :", "zone : {eu, us}. boss :"),
            "needs the input `zone`",
            {"zone": "eu"},
        ),
    ],
)
def test_a_conversation_that_waits_can_be_read_mended_left_or_closed(agent, cause, mend):
    agent, text = agent(), quoted().dumps()
    mended, left, closed = (agent.resume(text) for _ in range(3))
    assert cause in mended.waiting and mended.standing["price"] == 60
    with pytest.raises(Waiting, match=cause):
        mended.receive("accept")
    mended.learn(**mend)
    assert agent.resume(mended.dumps()).receive("accept").act == "accept"
    assert left.receive("quit").act == closed.close().act == "quit"
    assert [move.act for move in closed.dialogue.moves[2:]] == ["withdraw", "quit"]
    assert closed.dialogue.check() is left.dialogue.check() is None


def test_an_offer_with_an_issue_that_is_gone_is_never_signed():
    agent = shop("colour : {red = 1, blue = 1}, weight 0, default red.", "")
    accepting, referred = agent.resume(quoted().dumps()), shop(sku="bell").conversation("kim")
    referred.receive(LOW | {"price": 100, "units": 200})
    referred = agent.resume(referred.dumps())
    for talk in (accepting, referred):
        talk.rename({"colour": None})
    for reply in (accepting.receive("accept"), referred.approve("boss")):
        assert reply.act == "propose" and "colour" not in reply.offer.terms


@pytest.mark.parametrize(
    ("word", "problem"),
    [
        ({"hold": "on_hodl"}, "no input or issue"),
        ({"sku": None}, "still has `sku`"),
        ({"a": "sku", "b": "sku"}, "cannot both"),
    ],
)
def test_a_word_that_the_spec_contradicts_is_refused(word, problem):
    with pytest.raises(NegologError, match=problem):
        quoted().rename(word)


@pytest.mark.parametrize(
    ("now", "act"),
    [
        ("default red.", "accept"),
        ("default blue.", "propose"),
        ("default red. fee : integer 0..500, up, weight 0, default 500.", "propose"),
    ],
)
def test_a_resumed_offer_is_signed_only_with_the_defaults_that_it_was_made_with(now, act):
    talk = shop(sku="bell").conversation("kim")
    talk.hear(LOW)
    talk.send({"price": 60, "units": 10}, paced=False)
    later = shop("default red.", now, sku="bell").resume(talk.dumps())
    assert later.receive("accept").act == act


def test_an_acceptance_on_goals_names_the_claims_that_it_rests_on():
    shop = negolog.parse_agent(
        "declare pa: discount :- student. declare hypotheses: student. local.\n"
        "declare goal: discount. declare public:"
    )
    talk = shop.conversation("kim")
    reply = talk.receive(negolog.Proposal("discount", conditions=["student", "local", "tall"]))
    assert (reply.act, reply.rests_on) == ("accept", ("student",))
    assert "This rests on your word" in reply.message and "student" in reply.message


def test_a_quote_takes_terms_as_a_mapping():
    shop = negolog.parse_agent("declare issues: price : decimal 0.01..100.00, up.")
    talk = shop.conversation("kim")
    assert [(item.name, item.text) for item in talk.quote({"price": 5}).terms] == [
        ("price", "5.00")
    ]
    for wrong, problem in (({"prise": 5}, "is not an issue"), ("accept", "maps issues to values")):
        with pytest.raises(negolog.NegologError, match=problem):
            talk.quote(wrong)
