"""Full clingo rules in specs, with values worked out by hand."""

import subprocess
import sys

import pytest

import negolog
from negolog import Proposal, parse_agent


def honest_and_not(agent):
    found = {"honest": set(), "deceptive": set()}
    for support in agent.belief_sets():
        found[support.honesty].add(" ".join(sorted(support.literals)))
    return found["honest"], found["deceptive"]


def test_a_lie_never_lifts_a_constraint():
    agent = parse_agent(
        "declare pr: -safe. :- ship, -safe. "
        "declare pa: ship. declare lying: safe. declare goal: ship."
    )
    assert agent.rejectable(Proposal("ship"))
    assert list(agent.proposals()) == []
    other = parse_agent("declare pa: ship. declare goal: ship.", "other")
    for strategy in ("last-resort", "opportunist"):
        assert negolog.negotiate(other, agent, strategies={"agent": strategy}).agreed is False


@pytest.mark.parametrize(
    "head", ["-ok(1;2)", "-ok(1..2)", "-ok(X) :- X = 1..2", "-ok(X+1) :- X = 0..1"]
)
def test_a_lie_suspends_only_the_instance_that_denies_it(head):
    agent = parse_agent(f"declare pr: {head}. declare lying: ok(1).")
    assert honest_and_not(agent) == ({"-ok(1) -ok(2)"}, {"-ok(2) ok(1)"})


def test_a_lie_suspends_a_disjunction_whole():
    agent = parse_agent("declare pr: -ok. -ok; a. b; c. declare lying: ok.")
    assert honest_and_not(agent) == ({"-ok b", "-ok c"}, {"b ok", "c ok"})


def test_a_negative_lie_suspends_the_positive_fact():
    agent = parse_agent("declare pr: used. declare lying: -used.")
    assert honest_and_not(agent) == ({"used"}, {"-used"})


def test_a_rule_with_variables_is_one_abducible():
    agent = parse_agent("declare pr: n(1..2). declare pa: all: m(X) :- n(X).")
    assert honest_and_not(agent)[0] == {"n(1) n(2)", "m(1) m(2) n(1) n(2)"}


def test_aggregates_strings_conditions_and_constants():
    agent = parse_agent(
        """declare pr: #const most = 10. #show ok/0.
           cost("a. 5%",4). cost("b :- c",7).
           total(S) :- S = #sum { C,I : cost(I,C), want(I) }.
           declare pa: sure: ok :- total(S), 0 < S <= most; cost(I,_) : want(I).
           declare hypotheses: want("a. 5%"). want("b :- c").
           declare goal: ok."""
    )
    assert agent.acceptable(Proposal("ok", [], ['want("b :- c")']))
    assert agent.rejectable(Proposal("ok", [], ['want("a. 5%")', 'want( "b :- c" )']))


def test_pooled_preferences_count():
    agent = parse_agent("declare pr: prefer(c,(a;b)). :- not a, not b, not c. declare pa: a. b. c.")
    assert [support.abducibles for support in agent.most_preferred()] == [{"c"}]


def test_names_like_the_encodings_own_do_not_clash():
    agent = parse_agent(
        "declare pr: on(1). _heard(x). lie(a). declare pa: ok :- on(1). declare goal: ok."
    )
    assert next(agent.most_preferred()).literals == {"on(1)", "_heard(x)", "lie(a)"}


def test_listings_can_be_interleaved_with_other_queries(seller):
    first, second = seller.belief_sets(), seller.belief_sets()
    heads = [next(first), next(second)]
    assert seller.acceptable(Proposal("low_pr", [], "student"))
    assert {heads[0], *first} == {heads[1], *second}


def test_a_partners_sections_add_to_the_general_ones():
    shop = parse_agent("declare goal: ok. declare pa for friend: ok.", "shop")
    asker = parse_agent("declare pr: ok. declare goal: ok.")
    assert negolog.negotiate(asker.renamed("friend"), shop).agreed
    assert not negolog.negotiate(asker.renamed("stranger"), shop).agreed


def test_the_compiled_program_has_the_same_belief_sets_in_plain_clingo(cli, examples, seller):
    program = cli("compile", examples / "camera/seller.lp").stdout
    run = subprocess.run(
        [sys.executable, "-m", "clingo", "0", "-V0"], input=program, capture_output=True, text=True
    )
    assert run.stderr == ""
    answers = sorted(sorted(line.split()) for line in run.stdout.splitlines()[:-1])
    assert answers == sorted(sorted(support.literals) for support in seller.belief_sets())


def test_a_hard_search_is_a_limit_and_not_a_refusal():
    pigeons = """declare pr: 1 { in(P,1..13) } 1 :- P = 1..14, ok. :- in(P,H), in(Q,H), P < Q.
                 declare pa: ok. declare goal: ok."""
    agent = parse_agent(pigeons, limits=negolog.Limits(solving_seconds=0.2))
    with pytest.raises(negolog.LimitError, match="solving_seconds"):
        agent.classify(Proposal("ok"))
    dialogue = negolog.negotiate(parse_agent("declare pr: ok. declare goal: ok.", "easy"), agent)
    assert (dialogue.outcome.status, dialogue.agreed) == ("limit", None)
