"""Arguments and evidence reach an agent's verdicts, counter-offers, hard rules and proofs."""

from fractions import Fraction
from itertools import product
from random import Random

import pytest

import negolog
from negolog import Proposal, SpecError, parse_agent
from negolog.protocols.argue import Statements
from tests.argumentation.oracle import Oracle, random_parts

PETS = """
declare arguments:
assumption(tame(X)).
contrary(tame(X), bites(X)).
safe(X) :- pet(X), tame(X).
pet(rex; tom).
declare hypotheses: bites(rex). bites(tom).
"""
PRICED = "declare issues: price : integer 0..100, up.\n"


def believed(agent, heard=()):
    """The literals of the one support that assumes nothing."""
    supports = agent.knowledge.belief_sets(heard)
    (only,) = (one for one in supports if not one.abducibles)
    return only.literals


def grounded(assumptions, rules, contraries):
    oracle, chosen = Oracle(assumptions, rules, contraries), frozenset()
    while (more := frozenset(a for a in assumptions if oracle.defends(chosen, a))) != chosen:
        chosen = more
    return oracle.derives[chosen]


@pytest.mark.parametrize("seed", range(40))
def test_rules_and_proofs_see_the_grounded_extension_of_what_was_heard(seed):
    random = Random(seed)
    assumptions, rules, contraries = random_parts(random)
    rules += [(random.choice(rules)[0], ["h", *random.sample(assumptions, 1)])]
    contraries[assumptions[0]] += ["h"] * (seed % 2)
    pairs = tuple((a, c) for a, own in contraries.items() for c in own)
    said = Statements(tuple((h, tuple(b)) for h, b in rules), tuple(assumptions), pairs)
    watched = random.choice([*assumptions, *(head for head, _ in rules)])
    agent = parse_agent(
        f"declare arguments: {said}\ndeclare hypotheses: h.\n{PRICED}"
        f"declare rules: :- deal(price,P), P < 50, not {watched}.\n"
        "declare properties: floor: :- deal(price,P), P < 50."
    )
    allowed = []
    for heard in ([], ["h"]):
        expected = grounded(assumptions, rules + [(h, []) for h in heard], contraries)
        assert believed(agent, heard) == expected
        allowed.append(watched in expected)
        assert agent.acceptable({"price": 10}, heard=heard) == allowed[-1]
    assert negolog.prove(agent)[0].holds == (not any(allowed))


@pytest.mark.parametrize(
    "schemata",
    [
        "contrary(a(X), b(X)). contrary(b(X), c(X)). c(X) :- a(X), odd(X). p(X) :- n(X), a(X).",
        "contrary(a(X), c(X)). c(Y) :- edge(X,Y), a(X). p(X) :- n(X), a(X). q(X) :- n(X), b(X).",
        "contrary(a(X), h(X)). contrary(b(X), p(X)). p(X) :- n(X), a(X). q(X) :- n(X), b(X).",
    ],
)
def test_schemata_reach_the_rules_as_their_instances_do(schemata):
    edges = "edge(1,2). edge(2,3). edge(3,4). edge(4,5). edge(5,6). edge(7,8). edge(8,7)."
    text = f"declare arguments: assumption(a(X); b(X)). n(1..8). odd(1;3). {edges} {schemata}"
    agent = parse_agent(f"{text}\ndeclare hypotheses: h(2).\ndeclare pr: x.")
    for heard in ([], ["h(2)"]):
        framework = parse_agent(text + "".join(f" {h}." for h in heard)).framework
        expected = {s for s in framework.sentences if framework.credulous(s, "grounded")}
        assert believed(agent, heard) == expected | {"x", *heard}


def test_a_claim_defeats_an_assumption_and_changes_the_verdict():
    agent = parse_agent(PETS + "declare pa: n1: board :- safe(rex).\ndeclare goal: board.")
    assert agent.classify(Proposal("board")) == "acceptable"
    assert agent.classify(Proposal("board", [], ["bites(tom)"])) == "acceptable"
    why = agent.explain(Proposal("board", [], ["bites(rex)"]))
    assert why.verdict == "rejectable"
    assert "contrary(tame(X), bites(X))." in str(why) and "__" not in str(why)


@pytest.mark.parametrize("section", ["arguments for bob: bad.", "evidence for bob: risky : t."])
def test_what_holds_for_one_partner_reaches_the_rules_for_that_partner(section):
    agent = parse_agent(
        f"{PRICED}declare arguments: assumption(ok). contrary(ok,bad). declare {section}\n"
        "declare rules: :- deal(price,P), P < 50, not ok. :- deal(price,P), P < 50, risky."
    )
    assert [agent.towards(n).acceptable({"price": 10}) for n in ("ann", "bob")] == [True, False]


def test_a_counter_offer_asks_for_the_exception():
    text = "declare pa: n1: muzzle :- not safe(rex).\ndeclare goal: muzzle."
    why = parse_agent(PETS + text).explain(Proposal("muzzle"))
    assert (why.verdict, why.counter) == ("negotiable", Proposal("muzzle", [], ["bites(rex)"]))


def test_a_proof_covers_an_open_input_that_arguments_read():
    def proof(limit):
        return negolog.prove(
            parse_agent(
                f"{PRICED}declare inputs: days : integer 0..400.\n"
                f"declare arguments: assumption(loyal). contrary(loyal, late).\n"
                f"late :- days(D), D > {limit}.\n"
                "declare rules: :- deal(price,P), P < 50, not loyal.\n"
                "declare properties: prompt: :- deal(price,P), P < 50, days(D), D > 30."
            )
        )

    assert proof(30)[0].holds and not proof(31)[0].holds


@pytest.mark.parametrize("seed", range(20))
def test_true_evidence_is_a_fact_and_false_evidence_a_denial(seed):
    random, degrees = Random(seed), [0, 0, Fraction(1, 2), 1, 1]

    def sentence():
        sides = [random.choice(degrees[2:]), random.choice([0, 0, 0, *degrees])]
        return random.choice("pqrs"), *random.sample(sides, 2)

    theory = [[sentence() for _ in range(random.choice([1, 1, 2, 3]))] for _ in range(6)]
    values = dict.fromkeys("pqrs", (0, 0))
    for _, ((atom, *value), *premises) in product(theory, theory):
        if all(values[a][0] >= pro and values[a][1] >= con for a, pro, con in premises):
            values[atom] = tuple(map(max, values[atom], value))
    written = ([f"{a} : {pro}~{con}" for a, pro, con in rule] for rule in theory)
    text = " ".join(head + (" :- " + ", ".join(body)) * bool(body) + "." for head, *body in written)
    expected = {"-" * v[1] + a for a, v in values.items() if v in ((1, 0), (0, 1))}
    assert believed(parse_agent(f"declare evidence: {text}\ndeclare pr: x.")) == expected | {"x"}


def test_evidence_gives_way_to_a_hypothesis_or_a_rule():
    agent = parse_agent(
        "declare evidence: ok(a;b;c) : t. lame(H) : t :- ok(H) : t, horse(H). wet : f.\n"
        "declare hypotheses: ok(a).\ndeclare pr: horse(a). -ok(b). wet."
    )
    assert believed(agent) == {"ok(c)", "lame(a)", "horse(a)", "-ok(b)", "wet"}


def test_a_proof_sees_only_the_instances_of_evidence_that_the_gate_sees():
    """`old(b)` is not certain, so the schema has no instance for b, whatever is heard."""
    agent = parse_agent(
        f"{PRICED}declare pr: old(a). old(b) :- worn. declare hypotheses: worn.\n"
        "declare evidence: risky(X) : t :- old(X).\n"
        "declare rules: :- deal(price,P), P < 50, risky(b).\n"
        "declare properties: careful: :- deal(price,P), P < 50, worn."
    )
    assert agent.acceptable({"price": 10}, heard="worn")
    assert not negolog.prove(agent)[0].holds


@pytest.mark.parametrize(
    ("premises", "problem"),
    [
        ("deal(price,P), P < 50", "only hard rules see `deal`"),
        ("late", "only facts of `evidence` supply `late`"),
        ("owes(ann)", "only facts of `evidence` supply `owes/1`"),
    ],
)
def test_a_premise_that_arguments_cannot_see_does_not_switch_a_hard_rule_off(premises, problem):
    with pytest.raises(SpecError, match=f":2: {problem}"):
        parse_agent(
            f"{PRICED}declare arguments: risky :- {premises}.\n"
            "declare evidence: late : t. owes(ann; bob) : t :- late : t.\n"
            "declare rules: :- deal(price,P), P < 50, risky."
        )


def test_a_missing_public_section_is_reported_in_the_authors_own_words():
    with pytest.raises(SpecError, match="could ask shop about careless, risky"):
        text = f"{PRICED}declare arguments: risky :- careless. assumption(careless)."
        negolog.Conversation(parse_agent(text, "shop"), "bob")


def test_evidence_reaches_a_hard_rule_with_no_pr():
    text = PRICED + "declare rules: :- deal(price,P), P < 50, risky.\ndeclare evidence: risky : "
    assert not parse_agent(text + "t.").acceptable({"price": 10})
    assert parse_agent(text + "0.9~0.").acceptable({"price": 10})


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ("assumption(a;b). p :- a.\nprefer(a,b).", "with preferences"),
        ("assumption(a;b). p :- a.\na :- b.", "concludes an assumption"),
        ("assumption(a). p :- h.\nh :- a.", "cannot also conclude it"),
        ("assumption(a). p :- a.\ncontrary(a,q).", "only rules supply `q`"),
        ("assumption(a). p :- a.\ncontrary(a,h(1)).", "Did you mean `h`"),
    ],
)
def test_what_rules_cannot_read_is_refused_with_its_line(arguments, problem):
    with pytest.raises(SpecError, match=f":2: .*{problem}"):
        parse_agent(f"declare arguments: {arguments}\ndeclare pr: q :- p.\ndeclare hypotheses: h.")
