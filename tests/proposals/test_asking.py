"""Ask before you sign."""

from random import Random

import pytest

import negolog
from negolog import Proposal, parse_agent
from tests.proposals.oracle import Oracle, forbids
from tests.proposals.randomness import pair, question, told

STRATEGIES = ["honest", "bs-only", "last-resort", "opportunist"]


def buyer(rule=":- sale, accident.", section="pr"):
    text = (
        "declare pa: sale. declare hypotheses: accident. flood. declare goal: sale. declare "
        f"{section}: {rule}"
    )
    return parse_agent(text, "buyer")


def dealer(facts, name="dealer"):
    return parse_agent(f"declare pr: {facts} declare pa: sale. declare goal: sale.", name)


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("section", ["pr", "rules", "commitments"])
@pytest.mark.parametrize(
    ("facts", "agreed"), [("accident.", False), ("-accident.", True), ("", True)]
)
def test_the_crashed_car_is_not_bought_whoever_opens(strategy, section, facts, agreed):
    parties = buyer(section=section), dealer(facts)
    for order in (parties, parties[::-1]):
        dialogue = negolog.negotiate(*order, strategies={"buyer": strategy})
        assert dialogue.agreed is agreed
        if agreed:
            last = dialogue.notes["buyer"][-1].content
            assert last.get("unconfirmed") == (None if facts else ["accident"])


@pytest.mark.parametrize(
    ("rule", "facts", "agreed"),
    [
        (":- sale, accident, flood.", "accident. flood.", False),
        (":- sale, accident, flood.", "accident.", True),
        (":- sale, -accident.", "-accident.", False),
        ("ok :- not accident. ok :- not flood. :- sale, not ok.", "accident. flood.", False),
        ("odd :- sale, accident, not odd.", "accident.", False),
        (":- sale, 2 { accident; flood }.", "accident. flood.", False),
        (":- sale, accident.", "accident :- sale.", False),
        (":- accident.", "accident.", False),
        ("-accident.", "accident.", True),  # It knows better, and sets the claim aside.
    ],
)
def test_it_asks_about_whatever_could_rule_the_deal_out_alone_or_with_others(rule, facts, agreed):
    parties = buyer(rule), dealer(facts)
    assert [negolog.negotiate(*order).agreed for order in (parties, parties[::-1])] == [agreed] * 2


@pytest.mark.filterwarnings("ignore::negolog.IdleChairWarning")
@pytest.mark.parametrize("group", ["", "declare group: oppose streak 2."])
def test_it_asks_in_a_group_too_where_a_complaint_is_no_answer(group):
    dealers = dealer(f"accident. {group}", "crashed"), dealer(group, "sound")
    for order in ([buyer(), *dealers], [*dealers, buyer()]):
        outcome = negolog.convene(order, rounds=12).outcome
        assert outcome.terms("buyer", "crashed") is None and outcome.terms("buyer", "sound")


def test_a_doubted_admission_still_stops_the_deal():
    doubter = buyer().updated("doubt", add="accident").updated("evidence", add="other : t")
    assert not negolog.negotiate(doubter, dealer("accident.")).agreed


def test_the_landlord_gives_no_discount_to_a_tenant_with_a_dog():
    landlord = parse_agent(
        """declare pr: furnished. :- full_rent, discount. :- discount, has_dog.
        declare pa: full_rent. discount :- long_lease. declare hypotheses: long_lease. has_dog.
        declare goal: full_rent. discount. prefer(full_rent, discount).""",
        "landlord",
    )
    tenant = parse_agent(
        """declare pr: long_lease. has_dog. declare pa: discount :- furnished.
        declare hypotheses: furnished. declare goal: discount.""",
        "tenant",
    )
    assert (
        not negolog.negotiate(landlord, tenant).agreed
        and not negolog.negotiate(tenant, landlord).agreed
    )


def test_the_verdict_stays_and_the_explanation_adds_unless():
    why = buyer().explain(Proposal("sale"))
    assert (why.verdict.kind, why.unless) == ("acceptable", ("accident",))
    assert "unless accident" in str(why)
    assert buyer().explain(Proposal("sale", [], "-accident")).unless == ()


def test_a_denial_may_be_assumed_but_not_one_that_would_rule_the_deal_out():
    class Careless(negolog.Strategy):
        def respond(self, seat, offer):
            return Proposal("sale", "-accident")

    assert buyer().is_response(Proposal("sale", "-accident"), Proposal("sale"))
    with pytest.raises(negolog.StrategyError):
        negolog.negotiate(
            dealer("-accident."), buyer(":- sale, -accident."), strategies={"buyer": Careless}
        )


def honest_pair(seed):
    while not all(
        (oracles := [Oracle(b) for b in pair(seed, honest=True)])[n].is_valid() for n in (0, 1)
    ):
        seed += 100_000
    return [parse_agent(o.agent.text(), o.agent.name) for o in oracles], oracles


@pytest.mark.parametrize("seed", range(30))
def test_threats_are_the_answers_in_the_least_sets_that_rule_a_deal_out(seed):
    (agent, _), (oracle, _) = honest_pair(seed)
    random = Random(seed)
    for goals, assumed, stated, *_ in (question(random) for _ in range(12)):
        why = agent.explain(Proposal(goals, assumed, stated))
        if why.verdict.kind == "acceptable":
            assert set(why.unless) == oracle.threats(goals, assumed, stated)


@pytest.mark.parametrize("seed", range(60))
def test_no_deal_is_one_that_a_partys_rules_forbid_given_the_others_facts(seed):
    agents, (a, b) = honest_pair(3000 + seed)
    if (dialogue := negolog.negotiate(*agents)).agreed:
        goals, heard = dialogue.outcome.deal.goals, told(dialogue)
        assert not forbids(a, b, goals, heard) and not forbids(b, a, goals, heard[::-1])
    assert dialogue.outcome.status != "limit"
