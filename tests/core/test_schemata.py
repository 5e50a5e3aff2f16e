"""A spec with variables and pools equals its twin that is written out by hand."""

from itertools import product
from random import Random

import pytest

from negolog import (
    Proposal,
    SpecError,
    inquire,
    load_dialogue,
    negotiate,
    parse_agent,
    parse_agents,
)

PARTS = ("hypotheses", "bs", "lies", "goals", "goal_preferences")


def random_twins(random):
    """A seller of some horses, once with schemata and once with each instance listed."""
    horses = random.sample(["duke", "bella", "ace"], random.randint(1, 3))
    ages = {horse: random.randint(2, 9) for horse in horses}
    prices = random.sample(["reduced", "full", "top"], 2)
    young = [horse for horse in horses if ages[horse] < 6]
    common = f"""
        declare pr: {" ".join(f"age({horse},{age})." for horse, age in ages.items())}
        horse(H) :- age(H,_).  old(H) :- age(H,A), A >= 6.  -calm(H) :- horse(H).
        sale(H,{prices[0]}) :- paid(H), calm(H).  sale(H,{prices[1]}) :- paid(H), fast(H).
        declare public: calm/1. fast/1.
    """
    schemata = f"""
        declare pr: prefer(fast(H), calm(H)) :- horse(H), not old(H).
        declare hypotheses: paid(H) :- horse(H).
        declare bs: fast(H) :- age(H,A), A < 6.
        declare lying: calm(H) :- -calm(H).
        declare goal: sale(H, ({"; ".join(prices)})) :- horse(H).
                      prefer(sale(H,{prices[1]}), sale(H,{prices[0]})) :- horse(H).
    """
    listed = f"""
        declare pr: {" ".join(f"prefer(fast({h}),calm({h}))." for h in young)}
        declare hypotheses: {" ".join(f"paid({h})." for h in horses)}
        declare bs: {" ".join(f"fast({h})." for h in young)}
        declare lying: {" ".join(f"calm({h})." for h in horses)}
        declare goal: {" ".join(f"sale({h},{p})." for h, p in product(horses, prices))}
        {" ".join(f"prefer(sale({h},{prices[1]}),sale({h},{prices[0]}))." for h in horses)}
    """
    return parse_agent(common + schemata, "seller"), parse_agent(common + listed, "seller")


@pytest.mark.parametrize("seed", range(12))
def test_an_agent_equals_its_twin(seed):
    agent, twin = random_twins(Random(seed))
    for part in PARTS:
        assert list(getattr(agent.knowledge.declared, part)) == list(
            getattr(twin.knowledge.declared, part)
        ), part
    assert agent.knowledge.preference.rank() == twin.knowledge.preference.rank()
    for goal in twin.knowledge.declared.goals:
        offer = Proposal([goal], [], list(twin.knowledge.declared.hypotheses))
        assert agent.classify(offer) == twin.classify(offer)
    buyer = parse_agent(
        """declare pr: horse(ace; bella; duke). paid(H) :- horse(H).
        sale(H, (full; top; reduced)) :- calm(H).
        declare hypotheses: calm(H) :- horse(H).  declare public: paid/1.
        declare goal: sale(H, (reduced; full; top)) :- horse(H).""",
        "buyer",
    )
    assert negotiate(agent, buyer).moves == negotiate(twin, buyer).moves


@pytest.mark.parametrize("seed", range(12))
def test_a_theory_equals_its_twin(seed):
    random, values = Random(seed), ["t", "f", "0.5~0", "1/3~1"]
    people = random.sample(["ann", "bob", "cy"], random.randint(1, 3))
    facts = [f"{random.choice('pq')}({x}) : {random.choice(values)}." for x in people * 2]
    rules = [
        f"{random.choice('pqr')}(X) : {random.choice(values)} :- "
        f"{random.choice('pqr')}({random.choice('XY')}) : {random.choice(values)}"
        for _ in range(4)
    ]
    schemata = [f"{rule}, who(X), who(Y), X <= Y." for rule in rules]
    pairs = [(x, y) for x, y in product(people, repeat=2) if x <= y]
    listed = [rule.replace("X", x).replace("Y", y) + "." for rule in rules for x, y in pairs]
    agent = parse_agent(
        f"declare pr: who({';'.join(people)}). declare evidence: {' '.join(facts + schemata)}"
    )
    twin = parse_agent(f"declare evidence: {' '.join(facts + listed)}")
    assert set(agent.evidence.theory.statements) == set(twin.evidence.theory.statements)
    assert agent.evidence.theory.closure() == twin.evidence.theory.closure()


def hypotheses(text, **inputs):
    return list(parse_agent(text).with_inputs(**inputs).knowledge.hypotheses)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("declare hypotheses: s(b; a). -n(9..11).", "s(b) s(a) -n(9) -n(10) -n(11)"),
        ("declare pr: #const most = 2. declare hypotheses: n(X) :- X = 1..most.", "n(1) n(2)"),
        ("declare pr: p(a,1.50; b,3). declare hypotheses: s(X,P) :- p(X,P), P < 2.5.", "s(a,1.5)"),
        ("declare pr: h(a). h(b) ; h(c). :- h(c). declare hypotheses: s(H) :- h(H).", "s(a) s(b)"),
        ("declare pr: h(a). declare pa: h(b). declare hypotheses: s(H) :- h(H).", "s(a)"),
        (
            "declare pr: h(a). h(b) :- not rich. declare hypotheses: rich. s(H) :- h(H).",
            "rich s(a)",
        ),
    ],
)
def test_only_what_is_certain_gives_values(text, expected):
    assert hypotheses(text) == expected.split()


def test_inputs_give_values_and_each_copy_has_its_own():
    text = """
        declare inputs: stable(name : text, age : integer).
        declare pr: sale(bella) :- sound(bella).
        declare hypotheses: sound(H) :- stable(H, A), A < 9.
        declare goal: sale(H) :- stable(H, _).
    """
    rows = [{"name": "bella", "age": 4}, {"name": "duke", "age": 12}]
    assert hypotheses(text, stable=rows) == ["sound(bella)"]
    assert hypotheses(text, stable=rows[1:]) == []
    offer = Proposal(["sale(bella)"], [], ["sound(bella)"])
    assert parse_agent(text).with_inputs(stable=rows).acceptable(offer)
    with pytest.raises(SpecError, match="needs the input `stable`"):
        parse_agent(text).classify(offer)


@pytest.mark.parametrize("source", ["pr: horse(bella).", "inputs: horse : {bella, duke}."])
def test_a_hard_rule_on_an_instance_binds_and_a_misspelt_one_is_refused(source):
    def accepts(goal):
        agent = parse_agent(f"""
            declare {source}
            declare pr: sale(H) :- horse(H).  declare goal: sale(H) :- horse(H).
            declare rules: :- deal(goal, "{goal}").
        """)
        agent = agent.with_inputs(horse="bella") if "inputs" in source else agent
        return agent.acceptable(Proposal("sale(bella)"))

    assert not accepts("sale(bella)")
    with pytest.raises(SpecError, match="is not a value of `goal`"):
        accepts("sale(bela)")


def test_text_inputs_meet_the_names_in_evidence():
    agent = parse_agent("""
        declare inputs: horse(name : text).
        declare evidence: limps(bella) : t.  lame(H) : 0.5~0 :- limps(H) : t, horse(H).
    """).with_inputs(horse=[{"name": "bella"}])
    assert str(agent.evidence.theory.value("lame(bella)")) == "0.5~0"


def test_an_expertise_may_be_a_whole_predicate(tmp_path):
    dialogue = inquire(
        parse_agents("""
        declare agent buyer:
        declare pr: horse(bella; f("a,(", b)).
        declare desires: limps(H) : t :- horse(H).  limps(bella, left) : t.  limps : t.
        declare agent vet:
        declare evidence: limps(bella; f("a,(", b)) : t.  limps(bella, left) : t.  limps : t.
        declare expertise: limps/1.
        """)
    )
    assert set(dialogue.outcome.beliefs["buyer"]) == {"limps(bella)", 'limps(f("a,(",b))'}
    dialogue.save(tmp_path / "inquiry.json")
    assert load_dialogue(tmp_path / "inquiry.json").moves == dialogue.moves


def test_a_doubt_may_be_on_an_instance():
    text = "declare pr: h(a). declare hypotheses: s(H) :- h(H). declare doubt: s({})."
    assert parse_agent(text.format("a")).evidence.doubt_on("-s(a)")
    with pytest.raises(SpecError, match="matches none of the agent's hypotheses"):
        parse_agent(text.format("b"))


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("hypotheses: sound(H).", "`H` is a variable, and gets no value"),
        ("goal: sale(H, P) :- horse(H).", "`P` is a variable, and gets no value"),
        ("bs: fast(H) :- not horse(H).", "H is unsafe"),
        ("hypotheses: sound(H) :- hors(H).", r"supplies `hors/1`. Did you mean `horse/1`\?"),
        ("hypotheses: sound(a). declare goal: sale(H) :- sound(H).", "never hold for certain"),
        ("goal: sale(H) :- horse(H), H > 2.", "compares a number with text by size"),
        ("evidence: old(H + 1) : t :- horse(H).", "calculates with what is not a number"),
        ("lying: a; b.", "one literal before any"),
        ("evidence: lame(H) : t :- limps(H) : t.", "`H` is a variable, and gets no value"),
        ("evidence: lame(H) : t :- limps(H), horse(H).", r"give it a value: `limps\(H\) : t`"),
        ("evidence: lame(H) : t :- not limps(H) : t, horse(H).", "have no `not`"),
        ("desires: lame(H) : t.", "gets no value"),
        ("desires: lame(H) : t :- horse(H) : t.", "out of place"),
    ],
)
def test_a_mistake_gets_its_line_and_a_way_out(text, problem):
    with pytest.raises(SpecError, match=problem) as caught:
        parse_agent(f"declare pr: horse(bella).\ndeclare {text}")
    assert caught.value.line == 2


def test_equal_numbers_name_one_atom_of_evidence():
    evidence = parse_agent("""
        declare pr: size(1.50).
        declare hypotheses: safe(2.50).
        declare evidence: fits(S) : 0.5~0 :- size(S).  fits(1.50) : f.  odd : t :- fits(1.500) : f.
        declare doubt: safe(2.50).
    """).evidence
    assert list(map(str, evidence.theory.closure())) == ["fits(1.5) : 0.5~1", "odd : t"]
    assert evidence.doubt_on("safe(2.5)")


@pytest.mark.parametrize(
    ("source", "goal", "status"),
    [
        ("pr: horse(bella).", "bella", 0),
        ("pr: horse(bella).", "bela", 2),
        ("inputs: horse : {bella, duke}.", "bella", 0),
    ],
)
def test_a_property_may_name_an_instance_of_a_goal(cli, tmp_path, source, goal, status):
    (path := tmp_path / "stable.lp").write_text(f"""
        declare {source}
        declare pr: sale(H) :- horse(H).  declare goal: sale(H) :- horse(H).
        declare properties: kept: :- deal(goal, "sale({goal})").
    """)
    assert cli("check", path).exit_code == status
