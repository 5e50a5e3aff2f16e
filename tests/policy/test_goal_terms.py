"""Hard rules and proofs on goals that have arguments."""

import pytest

import negolog
from negolog import Proposal

STABLE = """declare pr: horse({}). sale(H) :- sound(H).
declare hypotheses: sound(H) :- horse(H). declare goal: sale(H) :- horse(H). """


def stable(more="", horses="a; b"):
    return negolog.parse_agent(STABLE.format(horses) + more)


@pytest.mark.parametrize(
    "rules",
    [
        ':- deal(goal, "sale(a)").',
        ":- deal(goal, sale(a)).",
        "lame(a). :- deal(goal, sale(H)), lame(H).",
        "banned(sale(a)). :- deal(goal, G), banned(G).",
        "lame(a). banned(sale(H)) :- lame(H). :- deal(goal, G), banned(G).",
    ],
)
def test_a_rule_names_a_goal_as_a_term_or_as_text(rules):
    agent = stable(f"declare rules: {rules} declare properties: x: :- deal(goal, G), sound(a).")
    offers = (Proposal([f"sale({name})"], [], [f"sound({name})"]) for name in "ab")
    assert list(map(agent.acceptable, offers)) == [False, True]


@pytest.mark.parametrize("goal", ["sale(c)", "sael(H)"])
def test_a_goal_that_there_is_not(goal):
    with pytest.raises(negolog.SpecError, match="not a value of `goal`"):
        stable(f"declare rules: :- deal(goal, {goal}).")


@pytest.mark.parametrize("goal", ['"sale(b)"', "sale(b)"])
def test_a_property_of_one_instance(goal):
    (found,) = negolog.prove(stable(f"declare properties: x: :- deal(goal, {goal})."))
    assert not found.holds and "sale(b)" in found.witness.goals


def test_another_horse_loses_no_deal():
    difference = negolog.diff(stable(), stable(horses="a; b; c"))
    assert difference.lost is None and "sale(c)" in difference.gained.goals


def test_a_heard_fact_that_spells_a_goal_otherwise_is_refused():
    rules = "declare rules: #defined banned/1. :- deal(goal, G), banned(G)."
    agent = stable("declare issues: p : integer 0..9, up. " + rules)
    offer = Proposal(["sale(a)"], [], ["sound(a)"], {"p": 1})
    assert agent.acceptable(offer) and not agent.acceptable(offer, heard=['banned("sale(a)")'])
    with pytest.raises(negolog.NegologError, match="never matches"):
        agent.acceptable(offer, heard=["banned(sale(a))"])
