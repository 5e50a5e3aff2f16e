"""An offer binds only while it means what it did when it was made."""

import json

import pytest

import negolog
from negolog import Stale

SPEC = """declare inputs: fee : integer, default 0. boss : approval.
declare issues: price : decimal 0.01..100.00, up. seats : integer 1..100, requested.
plan : {basic = 0, plus = 0}, default basic.
declare hypotheses: exempt.
declare rules: :- deal(price, P), P < 60. :- deal(seats, N), N > 50, not boss.
tax(0) :- exempt. tax(100) :- not exempt.
total(P * N + F + T) :- deal(price, P), deal(seats, N), fee(F), tax(T)."""
LABELS = ['fee : "Fee", shown.', 'tax : "Tax", shown.']
WORDS = f"""declare quote: currency "USD". amount total. price : "Price", money.
plan(basic) : "With support". {" ".join(LABELS)}"""
LOW, LARGE = {"price": 10, "seats": 10}, {"price": 100, "seats": 60}


def quoted(spec=SPEC + WORDS, bid=LOW):
    talk = negolog.parse_agent(spec).conversation("kim")
    return talk, talk.receive(bid)


@pytest.mark.parametrize(
    "old, new, act",
    [
        ("USD", "GBP", "propose"),
        ('"USD".', '"AUD". locale "en_AU".', "propose"),
        ("With support", "No support", "propose"),
        ("tax(100)", "tax(101)", "propose"),
        (" ".join(LABELS), " ".join(LABELS[::-1]), "accept"),
        ("P < 60", "P < 61", "accept"),
    ],
)
def test_an_edit_withdraws_an_offer_only_if_it_changes_the_quote(old, new, act):
    talk, _ = quoted()
    edited = negolog.parse_agent((SPEC + WORDS).replace(old, new))
    assert edited.resume(talk.dumps()).receive("accept").act == act


@pytest.mark.parametrize("words", ["", WORDS])
def test_a_bid_is_not_approved_with_another_default(words):
    talk, reply = quoted(SPEC + words, LARGE)
    edited = negolog.parse_agent(SPEC.replace("default basic", "default plus") + words)
    assert reply.act == "refer"
    with pytest.raises(Stale, match="has changed"):
        edited.resume(talk.dumps()).approve("boss", terms=LARGE)


@pytest.mark.parametrize("way_on", ["bid", "seen"])
def test_an_acceptance_that_is_sent_twice_does_not_bind_the_new_total(way_on):
    talk, reply = quoted()
    talk.learn(fee=5000)
    assert talk.receive("accept", terms=reply.offer).offer == reply.offer
    talk = talk.base.resume(talk.dumps())
    with pytest.raises(Stale, match="different quotes"):
        talk.receive("accept", terms=reply.offer)
    if way_on == "bid":
        deal = talk.receive(reply.offer)
    else:
        deal = talk.receive("accept", terms=reply.offer, seen=True)
    assert (deal.act, deal.quotes[0].amount) == ("accept", "6000.00")  # 10 * 90 + 5000 + 100


@pytest.mark.parametrize("seen, act", [(False, "propose"), (True, "accept")])
def test_a_bid_that_crosses_with_a_change_binds_nobody(seen, act):
    talk, reply = quoted()
    talk.learn(fee=5000)
    assert talk.receive(reply.offer, seen=seen).act == act


@pytest.mark.parametrize("message", [LOW, "reject"])
def test_the_old_quote_is_not_accepted_after_the_reply_to_a_crossing_message_was_lost(message):
    talk, reply = quoted()
    talk.learn(fee=5000)
    assert talk.receive(message).offer == reply.offer
    with pytest.raises(Stale, match="different quotes"):
        talk.receive("accept", terms=reply.offer)


@pytest.mark.parametrize("strategy", ["reciprocal", "discreet"])
@pytest.mark.parametrize("message", ["accept", {"price": 100, "seats": 10}])
def test_a_change_after_the_last_offer_still_gets_a_fresh_one(strategy, message):
    talk = negolog.parse_agent(SPEC + WORDS).conversation("kim", rounds=1, strategy=strategy)
    assert talk.receive(LOW).is_last
    talk.learn(fee=5)
    fresh = talk.receive(message)
    talk = talk.base.resume(talk.dumps())
    assert fresh.act == "propose" and talk.receive(fresh.offer).act == "accept"


def test_the_last_offer_after_a_withdrawal_says_that_it_is():
    talk, _ = quoted()
    talk.learn(fee=5)
    replies = [talk.receive("accept")]
    while not talk.outcome:
        replies.append(talk.receive(LOW))
    assert [reply.is_last for reply in replies[-3:]] == [False, True, False]


def test_a_last_bid_that_is_declined_as_outdated_gets_a_fresh_offer():
    talk = negolog.parse_agent(SPEC + WORDS).conversation("kim", rounds=1)
    talk.receive(LOW)
    assert talk.receive(LARGE).act == "refer"
    talk.learn(fee=5)
    assert talk.decline().act == "propose"


def test_an_offer_that_has_gained_words_is_outdated_by_what_is_learnt_next():
    talk = negolog.parse_agent(SPEC + WORDS).resume(quoted(SPEC)[0].dumps())
    assert not talk.is_outdated
    talk.learn(fee=5)
    assert talk.is_outdated


def test_a_bid_of_version_1_is_not_approved_with_a_default_that_it_may_not_have_meant():
    stored = json.loads(quoted(SPEC, LARGE)[0].dumps()) | {"version": 1}
    del stored["shown"]
    with pytest.raises(Stale, match="has changed"):
        negolog.parse_agent(SPEC).resume(json.dumps(stored)).approve("boss")


def test_terms_that_were_declined_as_outdated_are_referred_again():
    talk, _ = quoted(bid=LARGE)
    talk.learn(fee=5)
    assert talk.decline().act == "propose" and talk.receive(LARGE).act == "refer"


def test_an_offer_is_not_said_to_stand_once_a_claim_has_changed_its_total():
    talk, _ = quoted()
    assert talk.receive(LOW).is_unchanged
    reply = talk.receive(negolog.Proposal(terms=LOW, conditions=["exempt"]))
    assert not reply.is_unchanged and "$900.00" in reply.message
