"""The promises of the default strategy, over random policies and partners."""

import json
from decimal import Decimal
from itertools import product
from math import ceil
from random import Random

import pytest

import negolog
from negolog import NegologError, Proposal, Refused, SpecError
from negolog.policy.gate import Gate

SEEDS = range(16)
TERMS, PAYS = (12, 24, 36), ("net30", "upfront")
POLICY = """
declare public:
declare inputs: boss : approval.
declare hypotheses: nonprofit.
declare issues:
price : decimal {low}..{high}, {way}{weight}.
seats : integer 1..2000, requested.
term : {terms}.
pay : {pays}.
{objective}
declare rules:
off(term, {term}) :- deal(term, T), T >= 24.
off(pay, {pay}) :- deal(pay, upfront).
off(charity, {charity}) :- nonprofit.
off(boss, {boss}) :- boss.
bound({listed} * (1 {sign} ({base} + X))) :- X = #sum {{ S, W : off(W, S) }}.
gain(({worth}) * N * T * K) :- deal(price, P), deal(seats, N), deal(term, T),
    deal(pay, W), keep(W, K).
keep(net30, 0.97).  keep(upfront, 1.0).
floor: :- deal(price, P), bound(B), P {beyond} B.
least: :- deal(seats, N), deal(term, T), N * T < {least}.
declare reasons: least: "That is too small".
declare tactics: first_concession({first}). give_back({back}). close_enough({close}).
"""
POSTED = {"first": "0.125", "back": 0, "close": 0}


class Policy:
    """A random seller or buyer, with its rules worked out by hand."""

    def __init__(self, seed, extra=0, more="", **pace):
        self.random = random = Random(seed)
        self.sign = -1 if seed % 8 in (2, 3, 7) else 1
        self.listed = random.choice([20, 80, 145, 990])
        names = ("term", "pay", "charity", "boss", "base")
        self.off = {name: Decimal(random.randint(6, 14)) / 100 for name in names}
        self.off["base"] += Decimal(extra)
        self.least = random.choice([1, 100, 500])
        sells, for_money = self.sign > 0, seed % 2
        self.for_money = for_money
        drawn = {
            "first": random.choice(["0", "0.05", "0.10", "0.30"]),
            "back": random.choice([0, 1, 2]),
            "close": random.choice(["0", "0.08"]),
        }
        text = POLICY.format(
            low="0.01" if sells else f"{self.listed}.00",
            high=f"{self.listed * (1 if sells else 2)}.00",
            way="up" if sells else "down",
            weight="" if for_money else ", weight 6",
            terms="{12, 24, 36}" if for_money else "{12 = 0, 24 = 0.2, 36 = 0.3}",
            pays="{net30, upfront}" if for_money else "{net30 = 0, upfront = 0.2}",
            objective="maximize gain." * for_money,
            sign="-" if sells else "+",
            worth="P" if sells else f"{3 * self.listed} - P",
            beyond="<" if sells else ">",
            listed=self.listed,
            least=self.least,
            **drawn | pace,
            **self.off,
        )
        self.agent = negolog.parse_agent(text + more, "us")

    def price(self, off):
        return (self.listed * (1 - self.sign * Decimal(off))).quantize(Decimal("0.01"))

    def off_of(self, offer):
        return self.sign * (1 - offer["price"] / self.listed)

    def most_off(self, offer, *also):
        names = ["base", *also, *["term"] * (offer["term"] > 12)]
        return sum(self.off[name] for name in names + ["pay"] * (offer["pay"] == "upfront"))

    def choices(self, seats=None):
        random = self.random
        seats = seats or random.randint(50, 2000)
        return {"seats": seats, "term": random.choice(TERMS), "pay": random.choice(PAYS)}

    def bids(self, count=5):
        """Bids that wander, mostly towards the agent, and sometimes change their choices."""
        off, choices, found = self.random.uniform(0.6, 0.8), self.choices(), []
        for _ in range(count):
            found.append({"price": self.price(off), **choices})
            off -= self.random.uniform(-0.03, 0.1)
            if self.random.random() < 0.3:
                choices = self.choices(choices["seats"])
        return found

    def talk(self, messages, rounds=10):
        talk, replies = self.agent.conversation("them", rounds=rounds), []
        for message in messages:
            replies.append(talk.receive(message))
            if replies[-1].act == "refer":
                replies[-1] = talk.decline()
            if talk.outcome:
                break
        return talk, replies


@pytest.fixture(params=SEEDS)
def policy(request):
    return Policy(request.param)


def choices_of(offer):
    return {name: offer[name] for name in ("seats", "term", "pay")}


def offers_of(reply):
    return [reply.offer, *reply.alternatives] if reply.act == "propose" else []


def test_it_answers_on_the_partners_terms_or_changes_the_least_and_says_which(policy):
    for seats in (1, 4, 9, 30, 777):
        bid = {"price": policy.price(0.7), **policy.choices(seats)}
        (reply,) = policy.talk([bid])[1]
        differ = tuple(name for name in choices_of(bid) if reply.offer[name] != bid[name])
        assert reply.changed == differ
        ways = [(max(seats, ceil(policy.least / term)), term) for term in TERMS]
        far = {(n, t): abs(n / seats - 1) + abs(t / bid["term"] - 1) for n, t in ways}
        assert far[reply.offer["seats"], reply.offer["term"]] <= min(far.values()) + 1e-9


def test_it_takes_the_list_price_at_once_and_gives_it_for_a_better_bid(policy):
    offer = {"price": policy.price(0), **policy.choices()}
    assert policy.talk([offer])[1][0].act == "accept"
    (reply,) = policy.talk([offer | {"price": policy.price(-0.2)}])[1]
    assert (reply.offer.terms, reply.alternatives) == (offer, ())


def test_alternatives_are_worth_as_much_and_any_can_be_accepted(policy):
    bid = {"price": policy.price(0.7), "seats": 100, "term": 12, "pay": "net30"}
    talk, (reply,) = policy.talk([bid])
    # Money is compared by bands, and those near 145 are wider than the 3% that `upfront` gains.
    is_coarse = policy.for_money and policy.listed == 145
    assert len(reply.alternatives) in ((1, 2) if is_coarse else (2,))
    for other in reply.alternatives:
        assert sum(other[name] != bid[name] for name in choices_of(bid)) == 1
        assert policy.off_of(reply.offer) < policy.off_of(other) <= policy.most_off(other)
        ours, theirs = (policy.agent.utility(one.terms) for one in (reply.offer, other))
        is_at_its_floor = policy.off_of(other) > policy.most_off(other) - Decimal("0.06")
        assert theirs >= ours - 1e-9 and (is_at_its_floor or theirs <= ours * 1.03)
        again = policy.agent.resume(talk.dumps())
        assert again.receive("accept", terms=other.terms).offer == other
        assert again.dialogue.agreed and again.dialogue.check() is None


def test_a_repeated_bid_gains_nothing_even_in_the_last_round(policy):
    choices = policy.choices()
    for off in (0.7, policy.most_off(choices) - Decimal("0.01")):
        _, (first, *later) = policy.talk([{"price": policy.price(off), **choices}] * 5, rounds=4)
        assert [reply.act for reply in later] in ([], ["propose"] * 3 + ["quit"])
        assert all(offers_of(reply) == offers_of(first) for reply in later[:3])


def test_it_never_takes_back_and_accepts_any_earlier_offer(policy):
    talk, replies = policy.talk(policy.bids())
    made = [offer for reply in replies for offer in offers_of(reply)]
    for at, later in enumerate(made):
        assert policy.off_of(later) <= policy.most_off(later)
        same = (offer for offer in made[:at] if choices_of(offer) == choices_of(later))
        assert all(policy.off_of(later) >= policy.off_of(earlier) for earlier in same)
    for offer in () if talk.outcome else set(made):
        assert policy.agent.resume(talk.dumps()).receive(offer.terms).act == "accept"


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("seats", [2, 900])
def test_no_better_bid_worsens_an_offer_on_changed_choices_or_with_a_mention(seed, seats):
    policy = Policy(seed, more="mention(nonprofit).")
    choices, best = policy.choices(seats), {}
    offs = (0.7, *(n / 100 for n in range(44, 0, -6)), -0.2)
    _, replies = policy.talk([{"price": policy.price(off), **choices} for off in offs])
    for offer in (offer for reply in replies for offer in offers_of(reply)):
        terms = (*choices_of(offer).values(), offer.assumptions)
        assert policy.off_of(offer) >= best.get(terms, 0)
        best[terms] = policy.off_of(offer)
    assert best


def test_a_mentioned_price_stays_when_the_bid_rises_past_it():
    spec = f"""{SHOP} declare public: declare hypotheses: student.
    declare rules: :- deal(price, P), P < 96, not student.  declare tactics: mention(student)."""
    talk = negolog.parse_agent(spec).conversation("them")
    replies = [talk.receive({"price": bid}) for bid in (50, 90)]
    # The floor is 4% off, and a mention gives another 10%.
    assert [[offer["price"] for offer in offers_of(reply)] for reply in replies] == [[96, 86]] * 2


def test_after_its_last_offer_it_takes_what_it_would_have_taken_before(policy):
    opening, taken = policy.bids(2), []
    for off in (0, 0.04, 0.1, 0.15, 0.25, 0.6):
        script = [*opening, opening[-1] | {"price": policy.price(off)}]
        late, early = (policy.talk(script, n)[1][-1].act == "accept" for n in (2, 3))
        assert late == early
        taken.append(late)
    assert taken[0] and not taken[-1]


def test_it_suggests_no_claim_and_a_claim_never_costs(policy):
    bids = policy.bids()
    claimed = [Proposal(terms=bid, conditions=["nonprofit"]) for bid in bids]
    without, with_it = (policy.talk(script, rounds=5)[1] for script in (bids, claimed))
    assert len(with_it) <= len(without)
    assert not any("nonprofit" in reply.message for reply in without)
    for plain, reply in zip(without, with_it, strict=False):
        assert reply.act == "accept" or policy.off_of(reply.offer) >= policy.off_of(plain.offer)
        for offer in filter(None, (reply.offer, *reply.alternatives)):
            if policy.off_of(offer) > policy.most_off(offer):
                assert "nonprofit" in (
                    reply.rests_on if reply.act == "accept" else offer.assumptions
                )


@pytest.mark.parametrize("seed", SEEDS[:8])
def test_it_asks_about_a_claim_that_would_rule_a_deal_out(seed):
    policy = Policy(seed, more="declare hypotheses: -barred. declare rules: :- barred.")
    bids = [*policy.bids(2), {"price": policy.price(0), **policy.choices()}]
    for script in (bids[:2], bids[2:]):
        offers = [offer for reply in policy.talk(script)[1] for offer in offers_of(reply)]
        assert offers and all(offer.assumptions == {"-barred"} for offer in offers)
    assert policy.talk([Proposal(terms=bids[2], conditions=["barred"])])[1][0].act == "quit"


def test_it_refers_in_the_round_in_which_an_approval_would_make_a_deal(policy):
    approved, choices = policy.agent.with_inputs(boss=True), policy.choices()
    for off in range(0, 50, 3):
        bid = {"price": policy.price(Decimal(off) / 100), **choices}
        acts = [agent.conversation("them").receive(bid).act for agent in (policy.agent, approved)]
        assert acts in (["accept"] * 2, ["refer", "accept"], ["propose"] * 2)


def test_no_bid_beats_a_price_that_it_calls_its_best(policy):
    choices = policy.choices()
    offs = [0.7 - 0.06 * step for step in range(5)]
    bids = [{"price": policy.price(off), **choices} for off in offs]
    talk, replies = policy.talk(bids)
    for reply in replies[-1:] if replies[-1].is_firm else ():
        for more in ("0.005", "0.02", "0.1"):
            bid = choices | {"price": policy.price(policy.off_of(reply.offer) + Decimal(more))}
            assert policy.agent.resume(talk.dumps()).receive(bid).offer == reply.offer


@pytest.mark.parametrize("seed", SEEDS[:8])
def test_a_posted_price_is_firm_at_once_unless_an_approval_would_better_it(seed):
    policy = Policy(seed, more="alternatives(0).", **POSTED)
    bid = {"price": policy.price(0.7), **policy.choices()}
    talk, (reply,) = policy.talk([bid])
    a_cent_more = bid | {"price": reply.offer["price"] - policy.sign * Decimal("0.01")}
    after = talk.receive(a_cent_more)
    approved = policy.agent.with_inputs(boss=True).conversation("them").receive(bid)
    assert reply.is_firm == (approved.offer["price"] == reply.offer["price"])
    assert not reply.is_firm or (after.offer, after.is_firm) == (reply.offer, True)


@pytest.mark.parametrize("seed", SEEDS[:8])
def test_it_keeps_a_bound_on_a_requested_issue_from_a_partner_who_asks_between_two(seed):
    edge = Random(seed).randrange(1000, 1900, 50)  # Bands are 50 seats wide here.
    rule = "declare rules: :- deal(seats, N), N " + "<>"[seed // 4] + " {}."
    first, second, other = (Policy(seed, more=rule.format(edge + n)) for n in (3, 47, 80))
    bids = [{"price": first.price(0), **first.choices(edge + n)} for n in (-20, 25, 50, 70, 120)]
    seen = [[one.talk([bid])[1] for bid in bids] for one in (first, second, other)]
    assert seen[0] == seen[1] != seen[2]


@pytest.mark.parametrize("seed", SEEDS[::3])
def test_it_keeps_its_secrets_from_a_partner_who_bids_between_two_floors(seed):
    first, second = Policy(seed, "0.0002"), Policy(seed, "0.0018")
    for _ in range(10):
        choices = first.choices()
        offs = (first.random.uniform(0.2, 0.7), first.most_off(choices) + Decimal("0.001"))
        bids = [{"price": first.price(off), **choices} for off in offs]
        assert first.talk(bids)[1] == second.talk(bids)[1]


def test_a_slip_costs_no_round(policy):
    talk, bid = policy.agent.conversation("them"), policy.bids(1)[0]
    before = talk.dumps()
    slips = {
        "needs a value for `term`": {name: bid[name] for name in bid if name != "term"},
        "`price` goes in steps of 0.01": bid | {"price": bid["price"] + Decimal("0.001")},
        "`seats` goes in whole numbers": bid | {"seats": 2.5},
        "`seats` is at most 2000": bid | {"seats": 2001},
        "`price` is at": bid | {"price": policy.price(1.5)},
    }
    for words, slip in slips.items():
        with pytest.raises(NegologError, match=words):
            talk.receive(slip)
    assert talk.dumps() == before


SECRETS = {
    "a floor": "price : decimal 0.01..1000.00, up. declare rules: :- deal(price, P), P < {}.",
    "a limit": "price : decimal 0.01..1000.00, up, limit {}.",
    "an end": "price : decimal x..1000.00, up. declare rules: x({}.00).",
    "a buyer's": "price : decimal 0.01..1000.00, down, limit {}.",
    "an approval": "price : decimal 0.01..1000.00, up. declare inputs: ok : approval. "
    "declare rules: :- deal(price, P), P < {}, not ok.",
    "a quantity": "n : integer 1..50000, requested. price : integer 1..9, up. "
    "declare rules: :- deal(n, N), N < {}.",
    "a stock": "n : integer 1..x, requested. price : integer 1..9, up. declare rules: x({}).",
}


@pytest.mark.parametrize("secret", SECRETS)
def test_ten_conversations_of_bisection_show_only_a_band(secret):
    def seen(bound):
        """All that a partner sees who bisects towards where the agent stops accepting."""
        text = f"declare issues: {SECRETS[secret].format(bound)} declare tactics: close_enough(1)."
        agent, (low, high), replies = negolog.parse_agent(text), (1, 1000), []
        for _ in range(10):
            middle = (low + high) // 2
            bid = {"n": middle, "price": 9} if "n :" in text else {"price": middle}
            replies.append(reply := agent.conversation("them").receive(bid))
            goes_down = (reply.act == "accept") != (secret in ("a buyer's", "a stock"))
            low, high = (low, middle) if goes_down else (middle, high)
        return [(reply.act, reply.message) for reply in replies]

    least = 631 if secret == "an end" else 621  # A narrower range has narrower bands.
    assert seen(least) == seen(633) == seen(639) != seen(701)


def test_a_bound_with_a_public_reason_costs_no_legal_bid():
    spec = "declare issues: " + SECRETS["a quantity"].replace(":- deal", "few: :- deal").format(633)
    agent = negolog.parse_agent(spec + ' declare reasons: few: "At least 633".')
    assert agent.conversation("them").receive({"n": 633, "price": 9}).act == "accept"
    assert agent.conversation("them").receive({"n": 5, "price": 9}).offer["n"] == 633


def test_goods_by_the_dozen_are_sold_by_any_dozen():
    rule = "declare rules: :- deal(n, N), N \\ 12 != 0."
    agent = negolog.parse_agent(
        f"declare issues: n : integer 1..999, requested. p : real 0..1, up. {rule}"
    )
    assert {agent.conversation("x").receive({"n": n, "p": 1}).act for n in (132, 588)} == {"accept"}


SHOP = (
    "declare inputs: off : decimal, default 0.2. declare issues: price : decimal 0.01..100.00, up."
)


def asks(spec, bids, **inputs):
    talk = negolog.parse_agent(spec).with_inputs(**inputs).conversation("them")
    return [talk.receive({"price": bid}).offer["price"] for bid in bids]


def test_the_default_pace_by_hand():
    # 10% off; twice the move of 2; nothing for a step back; 35% of the gap of 18, rounded up to
    # a multiple of 0.20; and 35% of 7.70 leaves 72 within 8.
    assert asks(SHOP, [50, 52, 51, 68, 72]) == [90, 86, 86, Decimal("79.80"), 72]


def test_small_concessions_are_saved_up_until_they_come_to_one_percent():
    assert (
        asks(SHOP, ["50.00", "50.20", "50.40", "50.60", "50.80"])
        == [90] * 3 + [Decimal("88.80")] * 2
    )


def test_a_bid_that_is_close_enough_but_under_the_floor_gets_the_floor_at_once():
    spec = SHOP + " declare rules: :- deal(price, P), P < 86."
    assert (asks(spec, [81]), asks(spec, [83])) == ([90], [86])


def test_a_buyer_starts_from_three_fifths_of_what_is_asked():
    buyer = "declare issues: price : decimal 0.01..500.00, down, limit 200."
    # 60 and 10; twice the move of 2; 35% of the gap of 16; and then 85 is within 8.
    assert [round(ask) for ask in asks(buyer, [100, 98, 90, 85])] == [70, 74, 80, 85]


SHIRTS = f"{SHOP} shirts : integer 1..1000, requested. declare rules: :- deal(shirts, N), N > 700."


def test_the_list_price_for_too_many_does_not_end_the_haggling_over_fewer():
    talk = negolog.parse_agent(SHIRTS).conversation("them")
    assert talk.receive({"price": 100, "shirts": 900}).offer["price"] == 100
    replies = [talk.receive({"price": bid, "shirts": 500}) for bid in (50, 52, 52, 80)]
    assert [reply.offer["price"] for reply in replies] == [90, 86, 86, 80]  # As by hand, above.


def test_what_a_partner_has_earned_carries_over_to_other_choices():
    talk = negolog.parse_agent(SHIRTS).conversation("them")
    bids = [(100, 900), (50, 500), (52, 500), (52, 9)]
    asked = [talk.receive({"price": p, "shirts": n}).offer["price"] for p, n in bids]
    assert asked == [100, 90, 86, 86]


def test_a_partner_cannot_start_again_from_nothing_by_changing_its_choices():
    talk = negolog.parse_agent(SHIRTS).conversation("them")
    bids = [(70, 10), (1, 11), (40, 11), (65, 11)]
    assert {talk.receive({"price": p, "shirts": n}).offer["price"] for p, n in bids} == {90}


def test_a_buyer_goes_by_the_first_price_asked_on_any_choices():
    spec = """declare issues: price : decimal 0.01..500.00, down. kilos : integer 1..999, requested.
    declare rules: :- deal(kilos, N), N > 500."""
    talk = negolog.parse_agent(spec).conversation("them")
    talk.receive({"price": 50, "kilos": 900})
    assert round(talk.receive({"price": 200, "kilos": 11}).offer["price"]) == 35  # 70% of 50


def test_a_posted_price_is_there_for_one_who_has_offered_more_for_too_many():
    posted = " declare tactics: first_concession(0.15). give_back(0). close_enough(0)."
    talk = negolog.parse_agent(SHIRTS + posted).conversation("them")
    assert not talk.receive({"price": 100, "shirts": 900}).is_firm
    assert talk.receive({"price": 85, "shirts": 700}).act == "accept"


def test_a_posted_price_is_not_the_best_where_an_alternative_would_beat_it():
    agent = negolog.parse_agent(f"""{SHOP} price : weight 4. term : {{12 = 0, 24 = 0.25}}.
    declare tactics: first_concession(0.15). give_back(0). close_enough(0).""")
    long, short = (agent.conversation("x").receive({"price": 50, "term": t}) for t in (24, 12))
    assert (long.offer["price"], short.alternatives[0]["price"]) == (85, Decimal("78.80"))
    assert (long.is_firm, short.is_firm) == (False, True)


def test_an_offer_that_stands_still_says_which_choice_is_in_the_way():
    talk = negolog.parse_agent(SHIRTS).conversation("them")
    talk.receive({"price": 100, "shirts": 900})
    reply = talk.receive({"price": 100, "shirts": 800})
    assert reply.is_unchanged and "We have changed the shirts. Our offer stands." in reply.message


def test_a_pace_may_name_an_input():
    spec = SHOP + " declare tactics: first_concession(off). give_back(0). close_enough(0)."
    assert asks(spec, [10, 60]) == [80, 80] and asks(spec, [10], off="0.3") == [70]
    with pytest.raises(SpecError, match="from 0 to 1, not 30"):
        asks(spec, [10], off=30)


@pytest.mark.parametrize(
    ("tactics", "words"),
    [
        ("first_concession(10).", "For 10%, write 0.10"),
        ("give_back(of).", "unknown input `of`"),
        ("alternatives(1.5).", "whole number"),
        ("strategy(discreet). give_back(1).", "`discreet` takes no `give_back`"),
        ("give_back(1). opening(realistic).", "`reciprocal` takes no `opening`"),
        ("threshold(0.1).", "`reciprocal` takes no `threshold`"),
        ("mention(student).", "not under `hypotheses`"),
    ],
)
def test_a_setting_that_would_do_nothing_is_an_error(tactics, words):
    with pytest.raises(SpecError, match=words):
        asks(f"{SHOP} declare tactics: {tactics}", [10])


def test_a_claim_is_mentioned_if_the_spec_says_so_and_a_threat_is_asked_about():
    spec = f"""{SHOP} declare public: declare hypotheses: student. -barred. declare rules:
    :- deal(price, P), P < 90, not student.  :- barred.  declare tactics: mention(student)."""
    reply = negolog.parse_agent(spec).conversation("them").receive({"price": 50})
    assert (reply.offer["price"], reply.offer.assumptions) == (90, {"-barred"})
    assert [(o["price"], o.assumptions) for o in reply.alternatives] == [
        (80, {"-barred", "student"})
    ]


def test_each_line_of_a_quote_stops_at_its_own_floor_and_the_total_at_its_own():
    agent = negolog.parse_agent("""
    declare inputs: order(sku : text, quantity : integer, least : integer).
    declare issues: price(S) : decimal 0.01..100.00, up :- order(S, _, _).  maximize revenue.
    declare rules: revenue(R) :- R = #sum { Q * P, S : order(S, Q, _), deal(price(S), P) }.
    :- deal(price(S), P), order(S, _, L), P < L.  :- revenue(R), R < 8300.""")
    rows = [{"sku": "a", "quantity": 90, "least": 10}, {"sku": "b", "quantity": 10, "least": 93}]
    talk = agent.with_inputs(order=rows).conversation("them")
    replies = [talk.receive({"price": {"a": bid, "b": bid}}) for bid in (30, 50)]
    quoted = [json.loads(json.dumps(reply.offer.as_json()))["terms"]["price"] for reply in replies]
    assert quoted == [{"a": "90.00", "b": "94.00"}, {"a": "82.00", "b": "94.00"}]
    assert talk.receive({"price": {"a": 99, "b": "93.50"}}).act == "propose"
    assert talk.receive({"price": {"a": 83, "b": 96}}).act == "accept"


@pytest.mark.parametrize("seed", SEEDS[:8])
def test_the_promises_hold_on_a_quote_of_several_lines(seed):
    random, sign, is_posted = Random(seed), (1, -1)[seed % 2], seed >= 4
    bounds = {sku: 100 - sign * random.randint(4, 30) for sku in "abc"}
    issue = "0.01..100.00, up" if sign > 0 else "100.00..200.00, down"
    agent = negolog.parse_agent(f"""
    declare inputs: order(sku : text, bound : integer).
    declare issues: price(S) : decimal {issue} :- order(S, _).
    declare rules: :- deal(price(S), P), order(S, B), P {"<" if sign > 0 else ">"} B.
    declare tactics: {"first_concession(0.2). give_back(0). close_enough(0)." * is_posted}
    """).with_inputs(order=[{"sku": sku, "bound": bound} for sku, bound in bounds.items()])

    def bid(off):
        return {"price": {sku: 100 - sign * (off + random.randint(0, 5)) for sku in bounds}}

    listed = {"price": dict.fromkeys(bounds, 100)}
    assert agent.conversation("them").receive(listed).act == "accept"
    talk, opening = agent.conversation("them"), bid(70)
    replies = [talk.receive(one) for one in (opening, opening, bid(62), bid(75), bid(50))]
    assert replies[0].offer == replies[1].offer and replies[2].offer == replies[3].offer
    for sku, bound in bounds.items():
        prices = [sign * reply.offer["price"][sku] for reply in replies]
        assert prices == sorted(prices, reverse=True) and prices[-1] >= sign * bound
        better = replies[-1].offer["price"] | {sku: replies[-1].offer["price"][sku] - sign}
        if replies[-1].is_firm:
            assert agent.resume(talk.dumps()).receive({"price": better}).act == "propose"
    assert replies[-1].is_firm or not is_posted
    for reply in replies:
        assert agent.resume(talk.dumps()).receive(reply.offer.terms).act == "accept"


STUDENTS = """
declare inputs: order(sku : text).  boss : approval.
declare hypotheses: student. -barred.  declare public:
declare issues: price(S) : decimal 0.01..100.00, up :- order(S).
declare rules: :- deal(price(S), P), P < 96, not student.  :- barred.
:- deal(price(S), P), P < 88, not boss.
"""


def test_a_bid_on_lines_may_carry_claims():
    agent = negolog.parse_agent(STUDENTS).with_inputs(order=[{"sku": "a"}, {"sku": "b"}])

    def bid(price, *claims):
        return Proposal(conditions=claims, terms={"price": {"a": price, "b": price}})

    talk = agent.conversation("them")
    offer = talk.receive(bid(50, "student")).offer
    assert (offer["price"], offer.assumptions) == ({"a": 90, "b": 90}, {"student", "-barred"})
    talk = agent.resume(talk.dumps())
    assert talk.receive(bid(84, "-barred")).act == "refer"
    assert talk.decline().offer["price"] == {"a": 88, "b": 88}
    assert talk.receive(bid(88, "student")).rests_on == ("student",)
    assert talk.dialogue.agreed and talk.dialogue.check() is None
    assert agent.conversation("them").receive(bid(100, "barred")).act == "quit"


def test_a_choice_that_no_price_allows_is_not_tried_line_by_line(monkeypatch):
    agent = negolog.parse_agent("""
    declare inputs: order(sku : text).
    declare issues: price(S) : decimal 0.01..100.00, up :- order(S).  days : {0, 60}.
    maximize revenue.
    declare rules: revenue(R - D) :- R = #sum { P, S : deal(price(S), P) }, deal(days, D).
    :- deal(days, 60).""")
    evaluated, calls = Gate.evaluated, []
    monkeypatch.setattr(Gate, "evaluated", lambda *a, **k: calls.append(1) or evaluated(*a, **k))

    def evaluations(lines):
        calls.clear()
        skus = [f"s{line}" for line in range(lines)]
        talk = agent.with_inputs(order=[{"sku": sku} for sku in skus]).conversation("them")
        talk.receive({"price": dict.fromkeys(skus, 50), "days": 0})
        return len(calls)

    assert evaluations(60) < 1.5 * evaluations(10)


def test_a_stored_conversation_keeps_the_strategy_that_it_began_with():
    agent = negolog.parse_agent(SHOP)
    new = agent.conversation("them").dumps()
    old = json.dumps(json.loads(new) | {"strategy": None})
    changed = negolog.parse_agent(SHOP + " declare tactics: strategy(hardliner).")
    assert changed.resume(new).receive({"price": 1}).offer["price"] == 90
    assert agent.resume(old).receive({"price": 1}).offer["price"] == 100


def test_the_guard_tests_each_alternative():
    policy = Policy(0)
    talk, bid = policy.agent.conversation("them"), policy.bids(1)[0]
    talk.hear(bid)
    dear = bid | {"price": policy.price(0), "term": 36, "pay": "upfront", "seats": 49}
    for draft in (bid, "accept"):
        with pytest.raises(Refused):
            talk.send(talk.suggest().offer, alternatives=[draft])
    assert [o.terms for o in talk.send(talk.suggest().offer, alternatives=[dear]).alternatives] == [
        dear
    ]
    assert talk.receive("accept", terms=dear).act == "accept"


def test_an_alternative_that_the_inputs_now_forbid_is_not_signed():
    agent = negolog.parse_agent(f"""{SHOP} term : {{12 = 0, 24 = 0.1}}.
    declare rules: :- deal(term, 24), off(X), X > 0.5.""")
    talk = agent.conversation("them")
    (other,) = talk.receive({"price": 50, "term": 12}).alternatives
    talk.learn(off="0.9")
    reply = talk.receive("accept", terms=other)
    assert (reply.act, reply.after, reply.alternatives) == ("propose", "withdraw", ())


def test_alternatives_of_equal_profit_do_not_give_away_the_cost():
    agent = negolog.parse_agent("""
    declare inputs: cost : decimal.
    declare issues: price : decimal 0.01..100.00, up. term : {12, 24, 36}. maximize profit.
    declare rules: profit((P - C) * N) :- deal(price, P), deal(term, N), cost(C).
    :- deal(price, P), cost(C), P < C * 1.05.""")

    def seen(cost):
        seller, replies = agent.with_inputs(cost=cost), []
        for move in range(1, 12):
            talk = seller.conversation("them")
            bids = (1, 1 + move / 2, 2 + move, 3 + 2 * move)
            replies += [talk.receive({"price": bid, "term": 12}) for bid in bids]
        return [offers_of(reply) for reply in replies]

    offers = seen("41.37")
    assert offers == seen("41.05") == seen("41.85")
    # 90 for 12 months earns as much as 65.69 for 24, or 57.58 for 36.
    assert [offer["price"] for offer in offers[0]] == [90, 66, 58]


@pytest.mark.parametrize("high", ["1000.00", "100000.00"])
@pytest.mark.parametrize("budget", [Decimal(100), Decimal("437.19")])
def test_a_buyer_of_two_lines_goes_to_within_two_bands_of_its_budget(high, budget):
    agent = negolog.parse_agent(f"""
    declare inputs: order(sku : text, quantity : integer).
    declare issues: price(S) : decimal 0.01..{high}, down :- order(S, _).
    minimize spend. reservation {budget}.
    declare rules: spend(T) :- T = #sum {{ P * N, S : deal(price(S), P), order(S, N) }}.""")
    buyer = agent.with_inputs(order=[{"sku": "a", "quantity": 2}, {"sku": "b", "quantity": 3}])
    talk = buyer.conversation("them")
    offers = [talk.receive({"price": {"a": ask, "b": ask}}).offer for ask in (900, 500, 100)]
    spends = [2 * offer["price"]["a"] + 3 * offer["price"]["b"] for offer in offers]
    assert budget / 2 < spends[0] < budget * Decimal("0.9") < spends[-1] <= budget
    assert talk.receive({"price": {"a": 1, "b": 1}}).act == "accept"


LINES = """
declare inputs: order(sku : text, units : integer, worth : integer).  budget : integer, default 1.
declare issues: price(S) : decimal 0.01..2000.00, down :- order(S, _, _).  {}
declare rules: spend(T) :- T = #sum {{ P * N, S : order(S, N, _), deal(price(S), P) }}.  {}
"""
CEILINGS = ":- deal(price(S), P), order(S, _, W), P > W."


def buyer_of_lines(issues, rules, worths=(106, 1447), **inputs):
    """A buyer of 50 of `a` and one of `b`."""
    rows = zip("ab", (50, 1), worths, strict=True)
    order = [{"sku": sku, "units": units, "worth": worth} for sku, units, worth in rows]
    return negolog.parse_agent(LINES.format(issues, rules)).with_inputs(order=order, **inputs)


def asking(a, b):
    return {"price": {"a": a, "b": b}}


@pytest.mark.parametrize("objective", ["", "minimize spend."])
@pytest.mark.parametrize(
    ("asked", "most"),
    [((100, 1200), (100, 1200)), ((400, 1000), (105, 1000)), ((2000, 2000), (105, 1400))],
)
def test_a_buyer_of_lines_offers_seven_tenths_of_each_ask_or_ceiling(objective, asked, most):
    buyer = buyer_of_lines(objective, CEILINGS)
    offered = buyer.conversation("them").receive(asking(*asked)).offer["price"]
    assert [float(price) for price in offered.values()] == pytest.approx(
        [0.7 * price for price in most], rel=0.005
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_a_buyer_of_lines_keeps_its_promises_and_closes_on_a_seller_who_gives_way(seed):
    random = Random(seed)
    worths = [random.randint(10, 150), random.randint(300, 1200)]
    buyer = buyer_of_lines("minimize spend." * (seed % 2), CEILINGS, worths)
    talk, made = buyer.conversation("them"), []
    asks = [worth * random.uniform(0.9, 1.6) for worth in worths]
    while (reply := talk.receive(asking(*map(round, asks)))).act == "propose":
        made.append(list(reply.offer["price"].values()))
        for price, first, ask, worth in zip(made[-1], made[0], asks, worths, strict=True):
            assert worth / 2 < first <= price <= worth
            assert price <= round(ask) or price in [own for one in made[:-1] for own in one]
        assert buyer.resume(talk.dumps()).receive(asking(*made[0])).act == "accept"
        asks = [ask * random.uniform(0.85, 0.95) for ask in asks]
    assert made and reply.act == "accept"
    assert all(price <= most for price, most in zip(map(round, asks), worths, strict=True))


def test_a_buyer_does_not_make_up_for_one_dear_line_by_overpaying_for_another():
    talk = buyer_of_lines("minimize spend.", CEILINGS).conversation("them")
    replies = [talk.receive(asking(*asks)) for asks in ((400, 1000), (200, 900), (190, 950))]
    assert [reply.offer["price"] for reply in replies[1:]] == [{"a": 105, "b": 900}] * 2


@pytest.mark.parametrize(
    ("issues", "rules"),
    [
        ("minimize spend. reservation {}.", ""),
        ("minimize spend. reservation budget.", ""),
        ("minimize spend.", ":- spend(T), budget(B), T > B."),
        ("", ":- spend(T), T > {}."),
        ("", ":- deal(price(a), A), deal(price(b), B), 50 * A + B > {}."),
    ],
)
def test_asks_in_any_proportions_show_only_the_band_of_a_buyers_budget(issues, rules):
    def seen(budget):
        buyer = buyer_of_lines(issues.format(budget), rules.format(budget), budget=budget)
        random, replies = Random(0), []
        for _ in range(20):
            talk, a, b = (
                buyer.conversation("them"),
                random.randint(90, 120),
                random.randint(1, 1900),
            )
            for times in (4, 1.5, 1):
                if not talk.outcome:
                    replies.append(talk.receive(asking(round(a * times), b)))
        return replies

    assert seen(6010) == seen(6100) == seen(6190) != seen(7000)


def test_a_buyer_of_lines_shows_only_the_band_of_each_ceiling():
    def seen(*worths):
        buyer = buyer_of_lines("minimize spend.", CEILINGS, worths)
        asks = product((100, 107, 108, 300), (1300, 1420, 1440, 1900))
        return [buyer.conversation("them").receive(asking(*ask)) for ask in asks]

    assert seen(106, 1447) == seen(109, 1405) != seen(111, 1447)


@pytest.mark.parametrize("issue", ["80.00..2000.00, down", "0.01..2000.00, down, aspiration 80"])
def test_a_buyer_with_a_wide_range_concedes_shares_of_the_price_asked(issue):
    # 80 and a tenth of 120; then twice the move of 2.
    assert asks(f"declare issues: price : decimal {issue}.", [120, 118]) == [92, 96]


def test_it_accepts_a_safe_bid_that_is_worth_more_than_its_own_next_offer():
    agent = negolog.parse_agent(
        "declare issues: p : integer 0..9, up. maximize v. declare rules: v(10 / P) :- deal(p, P)."
    )
    assert [agent.conversation("them").receive({"p": p}).act for p in (1, 0)] == [
        "accept",
        "propose",
    ]


def test_an_alternative_is_found_when_a_tenth_off_is_no_round_price():
    seller = negolog.parse_agent("""
    declare issues: price : integer 1..996, up. days : {30, 0}. maximize gain.
    declare tactics: haggle(price).
    declare rules: gain(P * (1 - D / 1500.0)) :- deal(price, P), deal(days, D).""")
    reply = seller.conversation("them").receive({"price": 500, "days": 30})
    # 896.4 is rounded up to a whole number, and 98% of that, 879.06, to an even one.
    assert [offer["price"] for offer in offers_of(reply)] == [897, 880]


def test_a_whole_percentage_off_is_exact():
    assert asks("declare issues: price : decimal 0.01..145.50, up.", [9]) == [Decimal("130.95")]


def test_a_buyer_with_a_wide_range_pays_more_for_longer_credit():
    buyer = negolog.parse_agent("""
    declare issues: price : decimal 0.01..5000.00, down. days : {0, 30, 60}. minimize spend.
    declare rules: spend(P * (1 - 0.002 * D)) :- deal(price, P), deal(days, D).""")
    reply = buyer.conversation("them").receive({"price": 150, "days": 0})
    # 105 now costs as much as 111.70 in 30 days, or 119.32 in 60, and prices go in halves.
    assert [(o["price"], o["days"]) for o in offers_of(reply)] == [(105, 0), (111.5, 30), (119, 60)]


def test_a_customer_cannot_collect_the_low_price_of_each_line_in_turn():
    spec = """declare inputs: item(sku : text).
    declare issues: price(S) : decimal 0.01..100.00, up :- item(S).
    declare rules: :- deal(price(S), P), P < 44."""
    agent = negolog.parse_agent(spec).with_inputs(item=[{"sku": "a"}, {"sku": "b"}])
    talk = agent.conversation("kim")
    for prices in [(50, 50), (70, 70), (101, 45), (45, 101), (45, 45)]:
        reply = talk.receive(asking(*prices))
        assert reply.act == "propose" and sum(reply.offer["price"].values()) >= 145


@pytest.mark.parametrize("budget", [130, 1000])
def test_a_buyer_who_mentions_a_claim_keeps_its_pace(budget):
    spec = f"""declare inputs: need(sku : text, most : decimal).
    declare issues: price(S) : decimal 0.01..2000.00, down :- need(S, _). minimize spend.
    declare hypotheses: certified.
    declare rules: spend(T) :- T = #sum {{ P, S : deal(price(S), P) }}. :- spend(T), T > {budget}.
    :- deal(price(S), P), need(S, M), P > M, not certified.
    :- deal(price(S), P), need(S, M), P > M * 1.2.
    declare tactics: mention(certified)."""
    need = [{"sku": "a", "most": 83}, {"sku": "b", "most": 47}]
    talk = negolog.parse_agent(spec).with_inputs(need=need).conversation("kim")
    first = talk.receive(asking(110, 67))
    for offer in (first.offer, *first.alternatives):  # 60%, and two concessions of 10%, of 130.
        assert sum(offer["price"].values()) <= 104
    assert talk.receive(asking(110, 67)).offer == first.offer


def test_a_draft_with_the_suggested_terms_still_says_what_they_rest_on():
    spec = """declare issues: price : decimal 0.01..100.00, up. declare hypotheses: member.
    declare rules: :- deal(price, P), P < 96, not member."""
    talk = negolog.parse_agent(spec).conversation("kim")
    talk.hear(negolog.Proposal(terms={"price": 50}, conditions=["member"]))
    assert talk.send({"price": 90}).offer.assumptions == {"member"}


@pytest.mark.parametrize("claims", [["member"], []])
def test_a_deal_rests_on_what_the_offer_that_the_partner_accepts_assumes(claims):
    spec = """declare issues: price : decimal 0.01..100.00, up. declare hypotheses: member.
    declare rules: :- deal(price, P), P < 96, not member. declare tactics: mention(member)."""
    talk = negolog.parse_agent(spec).conversation("kim")
    reply = talk.receive(negolog.Proposal(terms={"price": 50}, conditions=claims))
    reply = talk.receive("accept", terms=reply.offer if claims else reply.alternatives[0])
    assert reply.rests_on == ("member",) and reply.message.count("member") == 1


def test_a_claim_does_not_cost_the_price_of_an_alternative_that_it_displaced(examples):
    inputs = {"sku": "crm", "segment": "smb", "today": "2026-11-02"}
    vendor = negolog.load_agent(examples / "desk/policy.lp")
    vendor = vendor.with_inputs(price_list=examples / "desk/prices.csv", **inputs)
    bid, prices = {"price": 60, "seats": 6, "term": 24, "pay": "net60"}, []
    for claims in ([], ["nonprofit"]):
        talk = vendor.conversation("kim")
        first = talk.receive(Proposal(terms=bid, conditions=claims))
        assert any(offer["pay"] == "upfront" for offer in first.alternatives) == (not claims)
        prices.append(talk.receive(bid | {"pay": "upfront"}).offer["price"])
    assert prices[1] <= prices[0]


@pytest.mark.parametrize("claims", [[], ["member"]])
def test_a_claim_does_not_cost_what_a_bid_on_other_choices_has_earned(claims):
    spec = f"{SHIRTS} :- deal(price, P), P < 75, not member. declare hypotheses: member."
    talk = negolog.parse_agent(spec).conversation("kim")
    for price, shirts in ((100, 900), (70, 800), (78, 500)):
        reply = talk.receive(Proposal(terms={"price": price, "shirts": shirts}, conditions=claims))
    assert reply.act == "accept"  # 35% of the gap from 90 gives 85.80, and 78 is within 8 of it.


def test_a_price_that_was_only_mentioned_is_not_owed_without_the_claim():
    spec = """declare issues: price : decimal 0.01..100.00, up. declare hypotheses: member.
    declare rules: :- deal(price, P), P < 50. declare tactics: mention(member)."""
    talk = negolog.parse_agent(spec).conversation("kim")
    talk.hear({"price": 10})
    mentioned = negolog.Proposal(terms={"price": 60}, assumptions=["member"])
    talk.send({"price": 90}, paced=False, alternatives=[mentioned])
    assert talk.receive({"price": 10}).offer["price"] == 90
