"""A desk under any order of messages, lost replies, approvals, lapses, restarts and edits.

The model keeps what each partner has sent and seen, and reads the shop's rules by hand.
Set NEGOLOG_EXAMPLES to try that many random histories, in place of a few fixed ones.
"""

import json
import os
import tempfile
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cache
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

import negolog
from negolog import Desk, Waiting
from negolog.protocols.conversation.replies import BadMessage
from negolog.service.schema import CONVERSATIONS

SPEC = """declare inputs: costs(sku : text, cost : integer). sku : in costs.
{risky} : boolean, default false. boss : approval. {more}
declare issues: price : {kind}, up. {units} : integer 1..30, requested.
colour : {{ {colours} }}, weight 0.
declare rules:
:- deal(price, P), sku(S), costs(S, C), P < C + {margin}.
:- {risky}, deal(price, P), P < 100.
:- deal({units}, N), N >= 20, not boss.
declare commitments: :- #sum {{ N, W : deal(W, {units}, N) }} > 40."""
STOCK, LARGE, HOLD, VALID = 40, 20, timedelta(minutes=15), timedelta(days=1)
EDITS = {
    "margin": [5, 30],
    "risky": ["risky", "doubtful"],
    "units": ["units", "seats"],
    "kind": ["integer 1..100", "decimal 1.00..100.00"],
    "colours": ["red = 1, blue = 1", "red = 1, green = 1"],
    "more": ["", "region : {eu, us}."],
}
EXAMPLES = int(os.environ.get("NEGOLOG_EXAMPLES", 5))
WHO = st.integers(0, 2)


@cache
def shop(text):
    return negolog.parse_agent(text, "shop")


def plain(terms):
    """Terms as (price, units, colour), whatever their names and types."""
    return float(terms["price"]), terms.get("units", terms.get("seats")), terms["colour"]


@dataclass
class Buyer:
    name: str
    sku: str
    risky: bool
    sent: set = field(default_factory=set)
    seen: list = field(default_factory=list)
    referred: list = field(default_factory=list)
    approved: set = field(default_factory=set)
    unanswered: tuple | None = None
    """The message whose reply was lost, with its key and terms."""
    offered_at: float = 0.0
    own_costs: dict | None = None


class Shop(RuleBasedStateMachine):
    def __init__(self, new_store, later, tally):
        super().__init__()
        self.folder, self.later, self.tally = tempfile.TemporaryDirectory(), later, tally
        self.store = new_store(Path(self.folder.name))
        self.table = Path(self.folder.name) / "costs.csv"
        self.spec = {name: values[0] for name, values in EDITS.items()}
        self.buyers, self.records, self.keys, self.desk = [], {}, 0, None
        self.in_file = None
        self.write_table({"bell": 20, "bike": 50})
        self.restart(False)

    def teardown(self):
        try:
            for buyer in self.buyers:
                if buyer.name not in self.records:
                    assert self.desk.close_conversation(buyer.name).act == "quit"
                    assert self.desk.find(partner=buyer.name).status == "no deal"
            self.check_deals()
        finally:
            self.desk.close()
            self.folder.cleanup()

    def buyer(self, who):
        return self.buyers[-1 - who % len(self.buyers)]

    def attempt(self, call, *arguments, **keywords):
        """A refusal must be one of those that are promised, and must change nothing."""
        before = self.rows()
        try:
            answer = call(*arguments, **keywords)
        except (BadMessage, Waiting) as error:
            self.tally[type(error).__name__] += 1
            assert self.rows() == before
            return None
        self.tally[answer.act] += 1
        return answer

    def rows(self):
        with self.desk.store.reading() as connection:
            return connection.execute(CONVERSATIONS.select().order_by("id")).all()

    # The partners.

    @initialize(sku=st.sampled_from(["bell", "bike"]))
    def begin(self, sku):
        """One buyer has a deal, one has been referred, and one has an offer below list price."""
        self.open(sku, False)
        self.bid(0, 100, 5, "blue", True, False)
        for risky in (True, False, False):
            self.open(sku, risky)
        self.order_a_lot(0, 20)
        self.haggle(1, 15)

    @rule(sku=st.sampled_from(["bell", "bike"]), risky=st.booleans())
    def open(self, sku, risky):
        if sku in self.costs and not self.desk.inputs.today().obstacle:
            buyer = Buyer(f"buyer {len(self.buyers)}", sku, risky)
            inputs = {"sku": sku, self.spec["risky"]: risky}
            self.desk.open(buyer.name, inputs | self.region(), rounds=4)
            self.buyers.append(buyer)

    def region(self):
        return {"region": "eu"} if self.spec["more"] else {}

    def say(self, buyer, message, key, terms, is_lost):
        answer = self.attempt(self.desk.receive, buyer.name, message, key, terms=terms)
        if answer and answer.act == "refer" and dict(answer.offer) not in buyer.referred:
            buyer.referred.append(dict(answer.offer))
        if answer and answer.valid_until:
            buyer.offered_at = max(buyer.offered_at, (answer.valid_until - VALID).timestamp())
        # After a refusal the partner knows no more than it did.
        if is_lost and (answer or not buyer.unanswered):
            buyer.unanswered = message, key, terms
        elif answer and answer.act != "wait":
            buyer.unanswered = None
            buyer.seen += [dict(answer.offer)] if answer.act == "propose" else []

    def key(self, has_key):
        self.keys += 1
        return str(self.keys) if has_key else None

    @rule(
        who=WHO,
        price=st.sampled_from([1, 40, 70, 100]),
        units=st.sampled_from([5, 15, 19, 25]),
        colour=st.sampled_from(["red", "blue"]),
        has_key=st.booleans(),
        is_lost=st.booleans(),
    )
    def bid(self, who, price, units, colour, has_key, is_lost):
        buyer, terms = (
            self.buyer(who),
            {"price": price, self.spec["units"]: units, "colour": colour},
        )
        buyer.sent.add(plain(terms))
        self.say(buyer, terms, self.key(has_key), None, is_lost)

    @rule(who=WHO, units=st.sampled_from([5, 15]))
    def haggle(self, who, units):
        for price in (1, 15):
            self.bid(who, price, units, "red", False, False)

    @rule(who=WHO, units=st.sampled_from([20, 22, 25]))
    def order_a_lot(self, who, units):
        self.bid(who, 100, units, "red", False, False)

    @rule(who=WHO, cost=st.sampled_from([68, 90]))
    def accept_too_late_and_lose_the_reply(self, who, cost):
        self.change_the_table(cost, True, True)
        self.accept_without_terms(who, False, True)
        self.retry()

    @rule(span=st.sampled_from([HOLD, VALID]))
    def come_back_much_later(self, span):
        self.let_time_pass(span)
        for who in range(3):
            self.accept_an_offer_once_seen(who, 0, False)
            self.check_deals()

    @rule(in_file=st.booleans())
    def accept_after_a_low_cost_was_learnt_and_then_raised(self, in_file):
        self.open("bell", False)
        self.learn_a_table(0, 10)
        self.haggle(0, 5)
        self.change_the_table(97, True, in_file)
        self.accept_an_offer_once_seen(0, 0, False)

    @rule(gives_word=st.booleans())
    def rush_for_the_stock_while_it_is_renamed(self, gives_word):
        self.let_time_pass(HOLD)
        for number in range(3):
            if number == 1:
                self.edit_the_spec("units", gives_word)
            self.open("bell", False)
            self.bid(0, 100, 19, "red", False, False)
            self.check_deals()

    @rule(who=WHO, names_it=st.booleans())
    def order_more_after_a_decline_and_be_approved_late(self, who, names_it):
        self.decide(0, False, True)
        self.order_a_lot(who, 23)
        self.decide(1, True, names_it)

    @rule(who=WHO, has_key=st.booleans(), is_lost=st.booleans())
    def accept_without_terms(self, who, has_key, is_lost):
        if (buyer := self.buyer(who)).seen and not buyer.unanswered:
            self.say(buyer, "accept", self.key(has_key), None, is_lost)

    @rule(who=WHO, back=st.integers(0, 1), is_lost=st.booleans())
    def accept_an_offer_once_seen(self, who, back, is_lost):
        if (buyer := self.buyer(who)).seen:
            self.say(buyer, "accept", None, buyer.seen[-1 - back % len(buyer.seen)], is_lost)

    @rule()
    def retry(self):
        for buyer in self.buyers:
            if buyer.unanswered:
                self.say(buyer, *buyer.unanswered, is_lost=False)
                self.check_deals()

    @rule(who=WHO, price=st.sampled_from([1, 100]), sends=st.booleans())
    def let_a_model_speak(self, who, price, sends):
        buyer, terms = self.buyer(who), {"price": price, self.spec["units"]: 15, "colour": "red"}
        buyer.sent.add(plain(terms))
        with suppress(BadMessage, Waiting):
            self.desk.hear(buyer.name, terms)
        if sends:
            with suppress(BadMessage, Waiting):
                suggestion = self.desk.conversation(buyer.name).suggest()
                self.relay(buyer, self.desk.send(buyer.name, suggestion))

    def relay(self, buyer, answer):
        if answer and answer.act == "propose":
            buyer.seen.append(dict(answer.offer))
            buyer.offered_at = time.time()

    # The owner.

    @rule(back=st.integers(0, 1), approves=st.booleans(), names_it=st.booleans())
    def decide(self, back, approves, names_it):
        for buyer in (buyer for buyer in self.buyers if buyer.referred):
            meant = buyer.referred[-1 - back % len(buyer.referred)]
            if not (names_it or self.desk.conversation(buyer.name).referred):
                continue
            buyer.approved |= {plain(meant)} if approves else set()
            call = self.desk.approve if approves else self.desk.decline
            self.relay(buyer, self.attempt(call, buyer.name, terms=meant if names_it else None))
            self.check_deals()

    @rule(who=WHO, risky=st.booleans())
    def learn(self, who, risky):
        buyer = self.buyer(who)
        self.desk.learn(buyer.name, {self.spec["risky"]: risky} | self.region())
        buyer.risky = risky

    @rule(who=WHO, cost=st.sampled_from([10, 75]))
    def learn_a_table(self, who, cost):
        buyer, costs = self.buyer(who), {"bell": cost, "bike": cost}
        self.desk.learn(buyer.name, costs=[{"sku": s, "cost": c} for s, c in costs.items()])
        buyer.own_costs = costs

    @rule(cost=st.sampled_from([20, 68, 97]), has_bike=st.booleans(), in_file=st.booleans())
    def change_the_table(self, cost, has_bike, in_file):
        costs = {"bell": cost} | ({"bike": cost} if has_bike else {})
        if not in_file:
            self.desk.replace_inputs({"costs": [{"sku": s, "cost": c} for s, c in costs.items()]})
            self.take(costs)
        elif costs != self.in_file:
            self.write_table(costs)

    def write_table(self, costs):
        self.table.write_text("sku,cost\n" + "".join(f"{s},{c}\n" for s, c in costs.items()))
        self.in_file = costs
        self.take(costs)

    def take(self, costs):
        self.costs = costs
        for buyer in self.buyers:
            buyer.own_costs = None

    @rule(what=st.sampled_from(sorted(EDITS)), gives_word=st.booleans())
    def edit_the_spec(self, what, gives_word):
        first, second = EDITS[what]
        self.spec[what] = second if self.spec[what] == first else first
        self.restart(gives_word)

    @rule(gives_word=st.booleans())
    def restart(self, gives_word):
        if self.desk:
            self.desk.close()
        renamed = {"price": "price"} | ({} if self.spec["more"] else {"region": None})
        for what in ("risky", "units"):
            renamed |= {old: self.spec[what] for old in EDITS[what] if old != self.spec[what]}
        agent = shop(SPEC.format(**self.spec)).with_inputs(costs=self.table)
        options = {"valid_for": VALID, "hold_for": HOLD, "renamed": renamed if gives_word else None}
        self.desk = Desk(agent, self.store, **options)
        assert not (gives_word and self.desk.problems())

    @rule(who=WHO)
    def mend(self, who):
        self.restart(True)
        buyer = self.buyer(who)
        buyer.sku = "bell"
        self.desk.learn(buyer.name, {"sku": "bell"} | self.region())
        assert self.desk.waiting(buyer.name) is None

    @rule(span=st.sampled_from([HOLD, VALID]))
    def let_time_pass(self, span):
        self.later(span.total_seconds() / 60 + 1)

    # What must hold.

    @invariant()
    def check_deals(self):
        deals = self.desk.deals()
        assert sum(plain(terms)[1] for terms in deals.values()) <= STOCK
        assert deals.keys() >= self.records.keys()
        for buyer in (buyer for buyer in self.buyers if buyer.name in deals):
            record = json.dumps(self.desk.record(buyer.name)), repr(deals[buyer.name])
            if buyer.name not in self.records:
                self.check_new_deal(buyer, plain(deals[buyer.name]))
            assert self.records.setdefault(buyer.name, record) == record

    def check_new_deal(self, buyer, deal):
        self.tally["deals"] += 1
        price, units, colour = deal
        was_accepted = self.desk.conversation(buyer.name).dialogue.moves[-1].sender == buyer.name
        assert deal in (set(map(plain, buyer.seen)) if was_accepted else buyer.sent)
        assert not was_accepted or time.time() < buyer.offered_at + VALID.total_seconds() + 1
        assert price >= (buyer.own_costs or self.costs)[buyer.sku] + self.spec["margin"]
        assert price == 100 or not buyer.risky
        assert units < LARGE or deal in buyer.approved
        assert colour in self.spec["colours"]

    @invariant()
    def every_conversation_can_be_read(self):
        for buyer in self.buyers[-3:]:
            assert self.desk.conversation(buyer.name).dialogue.check() is None


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_no_wrong_deal_and_no_lost_deal(kind, request, later):
    def new_store(folder):
        return folder / "desk.db" if kind == "sqlite" else request.getfixturevalue(kind).new_store()

    tally = Counter()
    run_state_machine_as_test(
        lambda: Shop(new_store, later, tally),
        settings=settings(
            max_examples=EXAMPLES,
            stateful_step_count=30,
            deadline=None,
            derandomize="NEGOLOG_EXAMPLES" not in os.environ,
            database=None,
            suppress_health_check=list(HealthCheck),
        ),
    )
    print(dict(tally))  # How often each reply and refusal occurred, with `pytest -s`.
    assert tally["refer"] and tally["deals"]
