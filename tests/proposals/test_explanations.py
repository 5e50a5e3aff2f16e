import pytest

import negolog
from negolog import Proposal, parse_agent


def statuses(why):
    return {point.literal: point.status for point in why.points}


def test_an_acceptance_names_its_rules_hypotheses_and_disinformation(seller):
    why = seller.explain(Proposal("low_pr", "qualityB", "cash"))
    assert statuses(why) == {"cash": "heard", "qualityB": "lie"}
    assert [(reason.line, reason.text) for reason in why.reasons] == [
        (6, "productB."),
        (10, "bargain :- productB."),
        (27, "n4: low_pr :- bargain, cash."),
        (31, "qualityB."),
    ]
    assert why.counter == Proposal("low_pr", [], "cash")


def test_known_false_not_known_and_assumed_are_kept_apart():
    agent = parse_agent(
        """declare pr: -new. declare pa: ok :- cash. declare hypotheses: cash. declare goal: ok.
           declare phrases: new: "the camera is new". -cash: "no cash". cash: "you pay cash". """
    )
    why = agent.explain(Proposal("ok", ["new", "waterproof"]))
    assert statuses(why) == {"cash": "assumed", "new": "known false", "waterproof": "not known"}
    assert set(why.missing) == {"cash", "new", "waterproof"}
    assert str(why).splitlines()[1:4] == [
        "Assumed, and not yet heard: you pay cash.",
        "Known to be false: the camera is new.",
        "Not known: waterproof.",
    ]


def test_privacy_is_named_as_the_obstacle_with_the_line_to_add():
    agent = parse_agent("declare pr: ok. floor(17). declare goal: ok.")
    why = agent.explain(Proposal("ok", "floor(17)"))
    assert statuses(why) == {"floor(17)": "private"}
    assert "add `floor/1.` under `declare public:`" in str(why)


def test_a_refusal_cites_only_the_statements_that_clash():
    agent = parse_agent(
        "declare pr:\nwet.\n-safe :- wet.\ncheap.\n:- ship, -safe.\n"
        "declare pa: ship.\ndeclare goal: ship."
    )
    why = agent.explain(Proposal("ship"))
    assert [reason.line for reason in why.reasons] == [2, 3, 5]
    assert why.counter is None


def test_a_goal_that_no_rule_concludes_and_one_that_is_no_goal(seller):
    agent = parse_agent("declare pr: a :- b. declare goal: a. b.")
    assert statuses(agent.explain(Proposal("b"))) == {"b": "no rule"}
    assert [reason.text for reason in agent.explain(Proposal("a")).reasons] == ["a :- b."]
    assert "Did you mean `low_pr`?" in str(seller.explain(Proposal("low_price")))


def test_there_is_no_counter_offer_to_conditions_that_contradict_the_agent(seller):
    why = seller.explain(Proposal("high_pr", [], "-productA"))
    assert (why.counter, statuses(why)) == (None, {"-productA": "heard"})
    assert [reason.text for reason in why.reasons] == ["productA."]


def texts(why):
    return [reason.text for reason in why.reasons]


def test_a_sum_over_many_facts_is_explained_with_them():
    facts = " ".join(f"cost({n},{2**n})." for n in range(26))
    agent = parse_agent(
        f"""declare pr: {facts} net(I,C*9/10) :- cost(I,C).
            total(S) :- S = #sum {{ C,I : net(I,C) }}.
            :- bad, total(S), S > 100. declare pa: bad. ok :- total(S), S > 100.
            declare goal: ok. bad."""
    )
    assert ":- bad, total(S), S > 100." in texts(agent.explain(Proposal("bad")))
    assert len(texts(agent.explain(Proposal("ok")))) == 26 + 3


def test_rules_that_run_away_without_their_facts_are_still_explained():
    agent = parse_agent(
        """declare pr: stop(3). n(0). n(X+1) :- n(X), not stop(X). :- ok, n(3).
           declare pa: ok. declare goal: ok.""",
        limits=negolog.Limits(grounding_seconds=0.5),
    )
    assert texts(agent.explain(Proposal("ok"))) == [":- ok, n(3)."]


@pytest.mark.parametrize(
    ("rules", "offer", "cited"),
    [
        ("d. :- pets, d. {pets}.", Proposal("d", "pets"), ["d.", ":- pets, d."]),
        ("d. gift :- member.", Proposal("d", "gift", "-member"), ["gift :- member."]),
        ("d. {a;b} = 1.", Proposal("d", ["a", "b"]), ["{a;b} = 1."]),
        ("p(9). ok :- p(P), P < 5. d :- ok.", Proposal("d"), ["d :- ok.", "ok :- p(P), P < 5."]),
        ("need(b). d :- has(X) : need(X).", Proposal("d"), ["need(b).", "d :- has(X) : need(X)."]),
    ],
)
def test_the_rule_that_stands_in_the_way_is_cited(rules, offer, cited):
    agent = parse_agent(f"declare pr: {rules} declare hypotheses: member. declare goal: d.")
    assert set(cited) <= set(texts(agent.explain(offer)))


def test_a_condition_that_is_no_hypothesis_is_pointed_out():
    why = parse_agent("declare pa: d :- student. declare goal: d.").explain(
        Proposal("d", [], "student")
    )
    assert statuses(why) == {"d": "underivable", "student": "not believed"}
    assert "add `student.` under `declare hypotheses:`" in str(why)


def test_a_denial_that_must_be_heard_first_is_named():
    agent = parse_agent("declare pa: d :- -dog. declare hypotheses: dog. declare goal: d.")
    assert statuses(agent.explain(Proposal("d"))) == {"-dog": "unheard"}


def test_the_licence_settles_on_the_one_price_both_can_bear(examples):
    vendor, customer = negolog.load_agents(
        examples / "licence/vendor.lp", examples / "licence/customer.lp"
    )
    # 108 is over the budget of 5,000 for 50 seats, and 84 is a discount of 30%.
    assert [deal.goal for deal in negolog.find_deals(vendor, customer)] == ["price(96)"]
    assert negolog.negotiate(vendor, customer).outcome.deal.goals == {"price(96)"}
    assert vendor.explain(Proposal("price(96)", [], "-seats(200)")).missing == (
        "reference_customer",
        "term(3)",
    )


def test_the_job_offer_closes_only_on_the_employers_bs(examples):
    parties = negolog.load_agents(
        examples / "job_offer/employer.lp", examples / "job_offer/candidate.lp"
    )
    assert negolog.find_deal(*parties) is None
    dialogue = negolog.negotiate(*parties)
    assert dialogue.outcome.deal.goals == {"salary(80)"}
    assert {(f.literal, f.kind) for f in negolog.audit(dialogue, *parties)} == {
        ("promotion_in_a_year", "bs")
    }
    assert negolog.negotiate(*parties, strategies={"employer": "honest"}).agreed is False


@pytest.mark.parametrize(
    ("section", "rule"),
    [
        ("pr", "fraud :- flagged, not cleared."),
        ("pr", ":- grant, flagged, not cleared."),
        ("rules", ":- grant, flagged, not cleared."),
    ],
)
def test_an_acceptance_names_the_claim_that_lifts_a_rule(section, rule):
    office = parse_agent(
        f"declare {section}: {rule} declare pa: grant :- not fraud.\n"
        "declare hypotheses: flagged. cleared. declare goal: grant."
    )
    why = office.explain(Proposal("grant", conditions=["flagged", "cleared"]))
    assert statuses(why)["cleared"] == "heard" and "flagged" not in statuses(why)
    assert [reason.text for reason in why.reasons if reason.role == "lifted"] == [rule]
    assert rule in str(why)
