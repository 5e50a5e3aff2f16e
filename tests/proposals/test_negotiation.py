import json

import pytest

import negolog
from negolog import ACCEPT, Proposal, parse_agent

ASKER = "declare pa: ok :- {0}. declare hypotheses: {0}. declare goal: ok."


@pytest.mark.parametrize(
    ("strategy", "takes_bs", "takes_lie"),
    [
        ("honest", False, False),
        ("bs-only", True, False),
        ("opportunist", True, True),
        (None, True, True),
    ],
)
def test_each_level_of_honesty_goes_as_far_as_it_says(strategy, takes_bs, takes_lie):
    shop = parse_agent(
        "declare pr: ok. -new. declare lying: new. declare bs: good. declare goal: ok.", "shop"
    )
    for claim, agreed in (("good", takes_bs), ("new", takes_lie)):
        asker = parse_agent(ASKER.format(claim))
        dialogue = negolog.negotiate(asker, shop, strategies={"shop": strategy})
        # The default owns up to what it knows is false, and so can no longer lie about it.
        assert dialogue.agreed is (agreed and (claim, strategy) != ("new", None))


def test_a_hypothesis_is_asked_about_in_order_to_hear_it_denied():
    shop = parse_agent(
        """declare pa: best :- member. fair :- -reseller. declare hypotheses: member. reseller.
           declare goal: best. fair.""",
        "shop",
    )
    client = parse_agent("declare pr: -reseller. declare pa: best. fair. declare goal: best. fair.")
    assert negolog.negotiate(shop, client).outcome.deal.goals == {"fair"}


def test_a_private_fact_cannot_be_probed():
    prober = parse_agent(ASKER.format("floor(17)"), "prober")
    replies = [
        negolog.negotiate(prober, parse_agent(f"declare pr: ok. {fact} declare goal: ok.")).moves
        for fact in ("floor(17).", "-floor(17).", "floor(18).")
    ]
    assert replies[0] == replies[1] == replies[2]


def test_a_private_fact_cannot_be_probed_by_denying_it():
    agent = parse_agent("declare pr: ok. floor(17). declare goal: ok.")
    assert all(agent.acceptable(Proposal("ok", [], f"-floor({n})")) for n in (16, 17))
    assert agent.updated("public", add="floor/1").rejectable(Proposal("ok", [], "-floor(17)"))


def test_a_changed_secret_leaves_the_other_view_and_the_minutes_identical(seller, buyer, tmp_path):
    informed = seller.updated("bs", remove="qualityA").updated("pr", add="qualityA. margin(40).")
    shop = parse_agent("declare pr: ok. declare bs: good. declare goal: ok.", "shop")
    honest_shop = parse_agent("declare pr: ok. good. declare goal: ok.", "shop")
    asker = parse_agent(ASKER.format("good"), "buyer")
    for pairs, strategies in [
        ([(asker, shop), (asker, honest_shop)], {"shop": "opportunist"}),
        ([(seller, buyer), (informed, buyer)], {"seller": "opportunist"}),
    ]:
        saved = []
        for pair in pairs:
            dialogue = negolog.negotiate(*pair, strategies=strategies)
            dialogue.save(tmp_path / "view.json", viewer="buyer")
            dialogue.save(tmp_path / "minutes.json")
            saved.append([(tmp_path / name).read_bytes() for name in ("view.json", "minutes.json")])
        if pairs[0][0] is asker:
            assert saved[0] == saved[1]
        for word in (b"honest", b"unreliable", b"verdict", b"margin", b".lp"):
            assert word not in saved[0][1] + saved[1][1]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (ACCEPT, "its own rules do not allow"),
        (Proposal("high_pr"), "its own rules do not support"),
        (None, "an offer, accept, reject"),
    ],
)
def test_no_strategy_can_break_its_agents_rules(reply, message, seller, buyer):
    class Careless(negolog.Strategy):
        def respond(self, seat, offer):
            return reply

    with pytest.raises(negolog.StrategyError, match=message) as caught:
        negolog.negotiate(seller, buyer, strategies={"buyer": Careless})
    assert len(caught.value.dialogue.moves) == 1


def test_a_strategy_that_raises_is_reported_with_its_line(seller, buyer):
    class Broken(negolog.Strategy):
        def respond(self, seat, offer):
            return 1 / 0

    with pytest.raises(
        negolog.StrategyError, match="buyer failed with ZeroDivisionError"
    ) as caught:
        negolog.negotiate(seller, buyer, strategies={"buyer": Broken()})
    assert caught.value.path == __file__


def test_a_hypothesis_that_both_claim_is_refused():
    first, second = (
        parse_agent(ASKER.format(h), name) for h, name in (("cash", "a"), ("-cash", "b"))
    )
    with pytest.raises(negolog.SpecError, match="`cash` is a hypothesis of both"):
        negolog.negotiate(first, second)


def test_another_programs_transcript_is_audited(tmp_path, seller, cli):
    def move(sender, to, act, **content):
        return {"sender": sender, "recipients": [to], "act": act, "content": content or None}

    moves = [
        move("seller", "buyer", "propose", goals=["high_pr"], conditions=["- qualityB"]),
        move("buyer", "seller", "propose", goals=["high_pr"], assumptions=["qualityB"]),
        move("seller", "buyer", "accept"),
    ]
    head = {"format": "negolog-transcript", "version": 1, "protocol": "proposals"}
    path = tmp_path / "theirs.json"
    path.write_text(json.dumps({**head, "parties": ["seller", "buyer"], "moves": moves}))
    dialogue = negolog.load_dialogue(path)
    assert [(f.move, f.literal, f.kind) for f in negolog.audit(dialogue, seller)] == [
        (2, "qualityB", "lie")
    ]
    assert [(f.move, f.kind, f.earlier) for f in negolog.audit(dialogue)] == [
        (2, "contradiction", 0)
    ]
    assert "having stated the opposite in move 1" in cli("audit", path).stdout

    for slip in ({"act": "Accept"}, {"sender": "Seller"}, {"recipients": []}):
        slipped = [*moves[:2], moves[2] | slip]
        path.write_text(json.dumps({**head, "parties": ["seller", "buyer"], "moves": slipped}))
        with pytest.raises(negolog.NegologError, match="move 3 cannot be audited"):
            negolog.audit(negolog.load_dialogue(path), seller)


@pytest.mark.parametrize("holds", ["", "trait(t150)."])
def test_the_moves_do_not_grow_with_the_number_of_hypotheses(holds):
    traits = " ".join(f"trait(t{n})." for n in range(200))
    shop = parse_agent(
        f"declare pa: ok :- trait(_). declare hypotheses: {traits} declare goal: ok."
    )
    client = parse_agent(f"declare pr: ok. {holds} declare goal: ok. declare public: trait/1.", "c")
    assert negolog.negotiate(shop, client, max_moves=20).agreed is bool(holds)


def test_commitments_bind_a_negotiation_between_two():
    spec = "declare pa: gold. silver. declare goal: gold. silver. prefer(gold,silver). "
    promises = "declare commitments: :- deal(b,goal,gold). :- deal(_,price,0)."
    bound = parse_agent(spec + promises, "a")
    free = parse_agent(spec, "b")
    for parties in ((free, bound), (bound, free)):
        assert negolog.negotiate(*parties).outcome.deal.goals == {"silver"}
