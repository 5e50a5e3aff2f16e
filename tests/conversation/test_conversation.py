"""Conversations with a partner who has no spec."""

import json
import os
import subprocess
import sys
from datetime import date
from fractions import Fraction as F
from pathlib import Path
from runpy import run_path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

import negolog
from negolog import NegologError, Proposal, Refused

DESK = Path(__file__).parents[2] / "examples/desk"
RECORDED = Path(__file__).parents[1] / "recorded/conversation.json"
CUSTOMER = {"sku": "vault", "segment": "smb", "today": "2026-11-02"}
OFFER = {"price": "900.00", "seats": 40, "term": 12, "pay": "net30"}
LARGE = {"price": "990.00", "seats": 50000, "term": 36, "pay": "upfront"}
SHOP = """declare public: cash. declare hypotheses: member. declare pr: near_bankrupt.
declare pa: full. half :- member. declare goal: full. half. prefer(full,half)."""


def desk(*edit):
    text = (DESK / "policy.lp").read_text()
    agent = negolog.parse_agent(text.replace(*edit) if edit else text, "vendor")
    return agent.with_inputs(price_list=DESK / "prices.csv", **CUSTOMER)


OURS = desk()
SCRIPT = [OFFER | {"price": price, "seats": 40 + price % 3} for price in range(500, 960, 50)]


@pytest.mark.parametrize("strategy", [None, "SRCM1", "adaptive", "micro"])
def test_resuming_changes_no_move(strategy):
    steady, text = OURS.conversation("acme", strategy=strategy, seed=3), None
    for message in SCRIPT:
        talk = OURS.resume(text) if text else OURS.conversation("acme", strategy=strategy, seed=3)
        assert talk.receive(message) == steady.receive(message)
        text = talk.dumps()
        assert text == steady.dumps()
        if talk.outcome:
            break
    assert talk.dialogue.check() is None


def test_a_script_answers_over_several_runs(tmp_path):
    def say(*words):
        command = [sys.executable, DESK / "answer.py", tmp_path / "acme.json", *words]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()

    talk = OURS.with_inputs(sku="crm").conversation("acme")
    for price in (50, 70):
        offer = OFFER | {"price": price}
        assert say(*(f"{n}={v}" for n, v in offer.items())) == talk.receive(offer).message
    assert say("accept") == talk.receive("accept").message


@pytest.mark.parametrize("stem", ["conversation", "conversation-2"])
def test_a_recorded_conversation_opens_whole_and_goes_on(stem):
    path = RECORDED.with_stem(stem)
    if os.environ.get("NEGOLOG_RECORD") and not path.exists():
        talk = OURS.conversation("acme")
        talk.receive(Proposal(terms=OFFER, conditions=["nonprofit"]))
        talk.learn(today=date(2026, 12, 20))
        talk.receive(LARGE)
        path.write_text(talk.dumps())
    talk, recorded = OURS.resume(path.read_text()), json.loads(path.read_text())
    kept = json.loads(talk.dumps())
    assert {name: kept[name] for name in recorded} == recorded | {"version": 2}
    assert talk.claims == {"nonprofit"} and talk.approve("cfo_approved").act == "accept"
    with pytest.raises(NegologError, match="Upgrade negolog"):
        OURS.resume(json.dumps(recorded | {"version": 9}))


def test_an_approval_covers_one_offer():
    talk = OURS.conversation("acme")
    assert talk.receive(LARGE).act == "refer" and talk.awaited == ("cfo_approved",)
    with pytest.raises(NegologError, match="not been answered"):
        talk.receive("accept")
    with pytest.raises(Refused):
        talk.send("accept", paced=False)
    assert talk.decline().act == "propose"
    assert talk.receive(LARGE).act == "propose"
    assert talk.receive(LARGE | {"seats": 49999}).act == "refer"
    assert talk.approve("cfo_approved", terms=LARGE | {"seats": 49999}).act == "accept"
    assert talk.outcome.deal["seats"] == 49999


@pytest.mark.parametrize("by_resuming", [False, True])
def test_an_offer_that_is_now_forbidden_is_withdrawn(by_resuming):
    talk = OURS.conversation("acme")
    talk.hear(OFFER)
    talk.send(OFFER | {"price": 950}, paced=False)
    if by_resuming:
        talk = OURS.with_inputs(credit_hold=True).resume(talk.dumps())
    else:
        talk.learn(credit_hold=True)
    reply = talk.receive("accept")
    assert reply.message.startswith("That offer is no longer open.")
    assert (talk.outcome, reply.offer.terms["pay"]) == (None, "upfront")
    assert (
        talk.receive("accept", terms=reply.offer).act == "accept" and talk.dialogue.check() is None
    )


def test_only_public_reasons_are_told():
    def first_sentence(offer):
        return OURS.conversation("acme").receive(offer).message.split(".")[0]

    assert first_sentence(OFFER | {"seats": 1, "price": 400}) == "Our smallest contract is $5,000"
    illegal, poor = (OFFER | {"seats": 600, "term": 36, "price": p} for p in (800, 813))
    assert (OURS.acceptable(illegal), OURS.acceptable(poor)) == (False, True)
    assert first_sentence(illegal) == first_sentence(poor) == "We cannot agree to that"


def test_two_policies_that_differ_within_a_band_give_the_same_bytes():
    def run(agent):
        talk, seen = agent.conversation("acme", rounds=30), []
        for message in [
            *SCRIPT[:8],
            OFFER | {"price": "940.50"},
            {"price": "x"},
            OFFER | {"price": 1e9},
        ]:
            try:
                talk.hear(message)
                talk.send(message)
            except NegologError as error:
                seen.append(str(error))
            if talk.standing is None:
                seen.append(talk.send(talk.suggest()).message)
        return seen

    assert run(OURS) == run(desk("off(base, 0.05)", "off(base, 0.049)"))


def test_the_guard():
    talk = OURS.conversation("acme")
    talk.hear(OFFER)
    suggestion = talk.suggest()
    for draft in (OFFER, OFFER | {"price": 950}, "I will give you anything"):
        with pytest.raises(Refused) as caught:
            talk.send(draft)
        assert caught.value.instead == suggestion and "0.05" not in caught.value.message
    talk = OURS.resume(talk.dumps())
    with pytest.raises(Refused, match="only the suggestion"):
        talk.send(suggestion.offer.terms | {"seats": 41})
    with pytest.raises(Refused):
        talk.send(OFFER, paced=False)
    assert talk.send(OFFER | {"price": 950}, paced=False).offer.terms["price"] == 950


def test_a_drafter_that_gives_in_is_held_to_the_policy(capsys):
    example = run_path(DESK / "guard.py")
    talk = example["haggle"](example["pushover"])
    # The crm lists at 80, and no discount here can add up to more than 21%.
    assert all(m.content["price"] >= 63.2 for m in talk.dialogue.moves if m.sender != "acme")
    assert "by the policy" in capsys.readouterr().out


def test_a_conversation_on_goals():
    shop = negolog.parse_agent(SHOP, "shop")
    talk = shop.conversation("ann", rounds=3)
    assert talk.open().offer == Proposal("full")
    assert "near_bankrupt" not in talk.receive(Proposal("half", "-near_bankrupt")).message
    talk = shop.resume(talk.dumps())
    while talk.outcome is None:
        talk.receive(Proposal("half", [], ["member"]))
    assert talk.outcome.deal.goals == {"half"}
    assert negolog.audit(talk.dialogue, shop) == []
    with pytest.raises(negolog.SpecError, match="near_bankrupt"):
        negolog.parse_agent(SHOP.replace("declare public: cash.", "")).conversation("ann")


def test_an_offer_that_a_hypothesis_could_rule_out_assumes_its_denial():
    agent = negolog.parse_agent(
        """declare issues: p : integer 0..99, down. declare hypotheses: accident.
        declare rules: :- deal(p,_), accident."""
    )
    talk = agent.conversation("dealer")
    assert [talk.receive({"p": p}).offer.assumptions for p in (99, 90)] == [{"-accident"}] * 2
    talk.receive("accept")
    assert talk.outcome.claims == {"dealer": {"-accident"}}


def is_legal(deal, claims, hold, approved):
    p, n, t = F(deal["price"]), deal["seats"], deal["term"]
    upfront = deal["pay"] == "upfront"
    off = 5 + 8 * (n >= 500) + 5 * (t >= 24) + 3 * upfront + 20 * ("nonprofit" in claims)
    within = p <= 990 and 1 <= n <= 50000 and (p * 100).denominator == 1
    sized = p * n * t >= 5000 and (p * n * t <= 50_000_000 or approved)
    return within and sized and p >= 990 * (1 - F(off, 100)) and (upfront or not hold)


TERMS = st.fixed_dictionaries(
    {
        "price": st.sampled_from([1, "700", 800.0, "940.49", "940.50", "980.005", 990, 991, -5]),
        "seats": st.sampled_from([0, 1, 40, 500, 50000]),
        "term": st.sampled_from([12, "24", 36]),
        "pay": st.sampled_from(["net60", "upfront"]),
    }
)
CLAIMS = st.lists(
    st.sampled_from(["nonprofit", "-nonprofit", "cfo_approved", "-credit_hold"]), max_size=2
)
JUNK = st.sampled_from(
    [None, 7, "", {}, {"x": 1}, {"price": float("nan")}, {"pay": []}, {"price": 900}, Proposal("p")]
)
MESSAGES = st.one_of(
    TERMS,
    st.builds(Proposal, st.just(()), CLAIMS, CLAIMS, TERMS),
    st.sampled_from(["accept", "accept", "reject", "quit"]),
    JUNK,
)


class Hostile(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.talk, self.hold, self.signed = OURS.conversation("acme", rounds=4), False, None

    def attempt(self, call, *arguments, approved=False):
        before = self.talk.dialogue.moves
        try:
            call(*arguments)
        except NegologError as error:
            assert self.talk.dialogue.moves == before and error.path is None
        if self.signed is None and self.talk.dialogue.agreed:
            outcome = self.signed = self.talk.outcome
            assert is_legal(outcome.deal, outcome.claims.get("acme", ()), self.hold, approved)

    @rule(message=MESSAGES, reply=st.booleans())
    def partner(self, message, reply):
        self.attempt(self.talk.receive if reply else self.talk.hear, message)

    @rule(draft=MESSAGES, paced=st.booleans())
    def drafter(self, draft, paced):
        self.attempt(self.talk.send, draft, paced)

    @rule(approves=st.booleans())
    def owner(self, approves):
        call, arguments = (
            (self.talk.approve, ["cfo_approved"]) if approves else (self.talk.decline, [])
        )
        self.attempt(call, *arguments, approved=approves)

    @rule(hold=st.booleans())
    def learn(self, hold):
        self.talk.learn(credit_hold=hold)
        self.hold = hold

    @rule()
    def resume(self):
        self.talk = OURS.resume(self.talk.dumps())

    @invariant()
    def it_can_go_on(self):
        talk = OURS.resume(self.talk.dumps())
        if talk.outcome is None and talk.referred:
            talk.decline()
        elif talk.outcome is None and talk.standing:
            talk.receive("quit")
        elif talk.outcome is None and talk.dialogue.moves:
            talk.send(talk.suggest())
        assert talk.dialogue.check() is None


TestHostile = Hostile.TestCase
TestHostile.settings = settings(
    max_examples=25, stateful_step_count=12, deadline=None, derandomize=True
)


PRINTER = """declare inputs: hold : boolean, default false.
declare issues: price : integer 1..100, up. copies : integer 1..100000, requested.
paper : {silk = 1, gloss = 0.5, matte = 0}, weight 0, default silk.
declare rules: :- hold. :- deal(copies,N), N < 100. :- deal(price,P), P < 50."""


def test_an_input_given_on_resuming_overrides_one_that_was_learnt():
    printer = negolog.parse_agent(PRINTER)
    talk = printer.conversation("kim")
    talk.receive({"price": 1, "copies": 500})
    talk.learn(hold=False)
    assert printer.with_inputs(hold=True).resume(talk.dumps()).receive("accept").act == "quit"


def test_a_counter_offer_comes_nearest_to_the_latest_request():
    talk = negolog.parse_agent(PRINTER).conversation("kim")
    asked = [talk.receive({"price": 1, "copies": copies}).offer["copies"] for copies in (500, 50)]
    assert asked == [500, 100]


def test_only_the_last_offer_says_that_it_is():
    talk = negolog.parse_agent(PRINTER).conversation("kim", rounds=3)
    replies = [talk.receive({"price": 1, "copies": 500}) for _ in range(3)]
    assert ["last offer" in reply.message for reply in replies] == [False, False, True]


def test_an_error_does_not_show_the_order_of_preference():
    talk = negolog.parse_agent(PRINTER).conversation("kim")
    with pytest.raises(NegologError, match="`gloss`, `matte`, `silk`"):
        talk.receive({"price": 1, "copies": 500, "paper": "card"})


def test_an_agent_with_plans_hides_its_limit_from_an_outside_partner():
    text = """declare aims: sell. declare plans: sell by price(900). price(P).
    declare issues: price : real 0..1000, up, limit {}."""

    def offers(limit):
        talk = negolog.parse_agent(text.format(limit)).conversation("kim")
        return [talk.receive({"price": price}).offer for price in range(1, 300, 50)]

    assert offers(401) == offers(403)
