"""Proofs about random policies, against a plain reading of each rule; and the desk's, by hand."""

import json
import os
import shlex
from datetime import date
from decimal import Decimal
from fractions import Fraction as F
from itertools import product
from pathlib import Path
from random import Random

import pytest

import negolog
from negolog import LimitError, NegologError, Proposal
from tests.offers.test_exact import DOMAINS, ISSUES, comparison, rule, values

HOPES = [(), ("g",), ("h",), ("g", "h")]
DEALS = list(product(product(*DOMAINS.values()), HOPES))
DESK = Path(__file__).parents[2] / "examples" / "desk" / "policy.lp"


def some_rules(random):
    return [rule(random, i) for i in range(random.randint(1, 3))]


def policy(rules, more=""):
    text = "\n".join(text for text, _ in rules)
    return negolog.parse_agent(f"{ISSUES} declare rules: {text} {more}")


def signed(rules):
    return {(o, h) for o, h in DEALS if not any(forbids(o, h) for _, forbids in rules)}


def deal(witness):
    return values(witness.terms), tuple(sorted(witness.conditions))


@pytest.mark.parametrize("seed", range(40))
def test_properties_and_extremes(seed):
    random = Random(seed)
    rules, (body, applies) = some_rules(random), comparison(random)
    agent, legal = policy(rules, f"declare properties: safe: :- {body}."), signed(rules)
    (found,) = negolog.prove(agent)
    bad = {(o, h) for o, h in legal if applies(*o) is not False}
    assert found.holds == (not bad)
    assert found.holds or deal(found.witness) in bad
    assert found.vacuous == all(applies(*o) is False for o, _ in DEALS)
    for claims in (True, False):
        open_to = [o for o, h in legal if claims or not h]
        low = negolog.extreme(agent, lowest="p", claims=claims)
        high = negolog.extreme(agent, highest="n", claims=claims)
        assert (low and low.value) == min((o[0] for o in open_to), default=None)
        assert (high and high.value) == max((o[1] for o in open_to), default=None)
        assert low is None or deal(low) in legal


def assert_differ(old, new, before, after):
    found = negolog.diff(old, new)
    for witness, expected in ((found.gained, after - before), (found.lost, before - after)):
        assert deal(witness) in expected if witness else not expected


@pytest.mark.parametrize("seed", range(40))
def test_diff_of_two_policies(seed):
    random = Random(seed)
    old = some_rules(random)
    new = [*old[:-1], rule(random, 200)] if seed % 2 else old[:-1] or old
    assert_differ(policy(old), policy(new), signed(old), signed(new))


def faulty(floor="1.2", sign="<", plus="+", most="3"):
    text = f"""{{ c }}. :- c, deal(p,P), P {sign} {floor}.
    :- not c, deal(n,N), deal(k,K), N {plus} K > {most}. :- deal(p,P), P > 1.9, not h."""
    compare = {"<": F.__lt__, "<=": F.__le__, ">": F.__gt__}[sign]

    def forbids(o, heard):
        total = o[1] + o[2] if plus == "+" else o[1] - o[2]
        both = compare(o[0], F(floor)) and total > int(most)
        return both or (o[0] > F("1.9") and "h" not in heard)

    return [(text, forbids)]


@pytest.mark.parametrize(
    "fault",
    [
        {"floor": "1.3"},
        {"floor": "1.15"},
        {"floor": "1.1"},
        {"sign": "<="},
        {"sign": ">"},
        {"plus": "-"},
        {"most": "4"},
    ],
    ids=str,
)
def test_a_seeded_fault_is_found_unless_it_changes_nothing(fault):
    old, new = faulty(), faulty(**fault)
    assert_differ(policy(old), policy(new), signed(old), signed(new))


def with_goals(random):
    """A spec, and the (goal, claims) that its rules allow."""
    needs = {goal: random.choice(["", "x", "y", "not x", "not y"]) for goal in "ab"}
    goal, claim = random.choice("ab"), random.choice("xy")
    text = "declare hypotheses: x. y. declare goal: a. b. declare pa: "
    text += " ".join(f"{g} :- {need}." if need else f"{g}." for g, need in needs.items())
    return f"{text} declare pr: :- {goal}, {claim}."


@pytest.mark.parametrize("seed", range(25))
def test_diff_on_goals_agrees_with_every_verdict(seed):
    random = Random(seed)
    old, new = (negolog.parse_agent(with_goals(random)) for _ in range(2))
    offers = [
        Proposal(list(goals), [], list(claims))
        for goals in ("a", "b", "ab")
        for claims in ("", "x", "y", "xy")
    ]
    found = negolog.diff(old, new)
    for witness, signer, other in ((found.gained, new, old), (found.lost, old, new)):
        expected = [o for o in offers if signer.acceptable(o) and not other.acceptable(o)]
        if witness:
            assert signer.acceptable(witness.offer) and not other.acceptable(witness.offer)
        else:
            assert not expected


def test_a_property_of_goals():
    agent = negolog.parse_agent(
        """declare hypotheses: student. reseller. declare goal: full. discount.
        declare pa: full. discount :- student.
        declare properties: students_only: :- discount, not student.
        no_resellers: :- discount, reseller."""
    )
    holds, fails = negolog.prove(agent)
    assert holds.holds and not fails.holds
    assert (fails.witness.goals, fails.witness.conditions) == (
        {"discount"},
        {"student", "reseller"},
    )


def test_deep_check_finds_each_kind_of_flaw(cli, tmp_path):
    (spec := tmp_path / "shop.lp").write_text(
        """declare inputs: cost : integer 1..120. declare issues: p : integer 1..100, up.
        declare rules:
        floor: :- deal(p,P), cost(C), P < C.
        weaker: :- deal(p,P), cost(C), P < C - 5.
        idle: :- deal(p,P), P * 2 > 300."""
    )
    from negolog.proofs.deep import flaws

    weaker, idle, dead = flaws(negolog.load_agent(spec))
    assert (weaker.kind, weaker.rule.label, weaker.others[0].label) == (
        "needless",
        "weaker",
        "floor",
    )
    assert (idle.kind, idle.rule.label) == ("never applies", "idle")
    assert dead.kind == "no deal" and dead.inputs["cost"] > 100
    assert "weaker" in cli("check", "--deep", spec).output


def test_a_limit_is_never_holds_or_the_same():
    text = (
        f"{ISSUES} declare rules: :- deal(p,P), P < 1. declare properties: a: :- deal(p,P), P < 1."
    )
    hasty = negolog.parse_agent(text, limits=negolog.Limits(solving_seconds=1e-9))
    for ask in (negolog.prove, lambda agent: negolog.diff(agent, agent)):
        with pytest.raises(LimitError):
            ask(hasty)


def test_a_proof_needs_the_tables():
    with pytest.raises(NegologError, match="needs the table `price_list`"):
        negolog.prove(negolog.load_agent(DESK))


@pytest.fixture
def prices():
    path = Path(os.environ.get("NEGOLOG_TEST_DATA", "")) / "desk" / "prices.csv"
    if not path.exists():
        pytest.skip("NEGOLOG_TEST_DATA has no price list")
    return path


def test_the_desk_and_the_command_of_its_witness(cli, prices):
    result = cli("prove", DESK, "--input", f"price_list={prices}", "--json")
    found = json.loads(result.stdout)["properties"]
    assert result.exit_code == 1
    (failing,) = (one for one in found if not one["holds"])
    witness = failing["witness"]
    assert failing["name"] == "small_firms_pay"
    assert (
        date(2026, 12, 17) <= date.fromisoformat(witness["inputs"]["today"]) <= date(2026, 12, 31)
    )
    assert witness["terms"]["pay"] == "upfront" and witness["terms"]["term"] >= 24
    assert "acceptable" in cli(*shlex.split(witness["command"])[1:]).stdout


def test_the_desks_extremes_and_edits(prices):
    def edited(old="", new=""):
        text = DESK.read_text().replace(old, new)
        return negolog.parse_agent(text).with_inputs(price_list=prices)

    desk = edited()
    assert negolog.extreme(desk, lowest="price").value == Decimal("3.79")
    assert negolog.extreme(desk, highest="share_off").value == F(1, 2)
    assert negolog.extreme(desk, highest="share_off", claims=False).value == F(3, 10)
    stricter = negolog.diff(desk, edited("N >= 500", "N > 500"))
    assert stricter.gained is None and stricter.lost.terms["seats"] == 500
    same = negolog.diff(desk, edited("P < C * 1.25", "P * 4 < C * 5"))
    assert same.gained is same.lost is None


@pytest.mark.parametrize("choice", ["", "{ spare }."])
def test_a_fact_that_both_a_claim_and_a_hard_rule_can_supply(choice):
    text = """declare issues: price : integer 0..100, up. count : integer 1..20, requested.
    declare hypotheses: student. declare pr: discounted :- student.
    declare rules: :- deal(price,P), P < 80, not discounted. {} {}
    declare properties: only_students: :- deal(price,P), P < 80, not student."""
    old = negolog.parse_agent(text.format("", choice))
    new = negolog.parse_agent(text.format("discounted :- deal(count,N), N >= 10.", choice))
    assert negolog.prove(old)[0].holds
    assert negolog.prove(new)[0].witness.terms["count"] >= 10
    assert negolog.extreme(new, lowest="price", claims=False).value == 0
    change = negolog.diff(old, new)
    assert change.gained.terms["count"] >= 10 and change.lost is None


@pytest.mark.parametrize("given", [{}, {"list": "7.5"}])
@pytest.mark.parametrize("way", ["up", "down"])
def test_the_reservation_value_counts_where_a_range_names_an_input(given, way):
    text = f"""declare inputs: list : decimal 5.0..8.0.
    declare issues: price : integer 0..list, {way}. reservation {{}}."""
    old, new = (negolog.parse_agent(text.format(r)).with_inputs(**given) for r in (0.8, 0.1))
    tops = [7] if given else range(5, 9)
    shares = [(p, F(p if way == "up" else top - p, top)) for top in tops for p in range(top + 1)]
    legal = [price for price, share in shares if share >= F(4, 5)]
    assert negolog.extreme(old, lowest="price").value == min(legal)
    assert negolog.extreme(old, highest="price").value == max(legal)
    change = negolog.diff(old, new)
    assert change.gained and change.lost is None
    assert negolog.diff(old, old) == negolog.proofs.Difference(None, None)


def test_diff_sees_a_changed_default():
    text = """declare inputs: hold : boolean, default {}.
    declare issues: price : integer 0..100, up. declare rules: :- hold."""
    old, new = (negolog.parse_agent(text.format(value)) for value in ("true", "false"))
    change = negolog.diff(old, new)
    assert change.lost is None and change.gained.inputs == {}
    assert new.acceptable(change.gained.terms) and not old.acceptable(change.gained.terms)


def test_diff_never_says_the_same_if_an_unlisted_claim_could_tell_them_apart():
    text = """declare issues: price : integer 0..100, up. declare hypotheses: age(30).
    declare pr: minor :- age(A), A < 18. declare rules: :- deal(price,P), {}. {}"""
    old, reworded, new = (
        negolog.parse_agent(text.format(*parts))
        for parts in (("P < 1", ":- minor."), ("P <= 0", ":- minor."), ("P < 1", ""))
    )
    child = Proposal(terms={"price": 100}, conditions=["age(12)"])
    assert new.acceptable(child) and not old.acceptable(child)
    with pytest.raises(LimitError, match="cannot cover"):
        negolog.diff(old, new)
    assert negolog.diff(old, reworded) == negolog.proofs.Difference(None, None)


def test_a_long_chain_of_rules():
    steps = "".join(f"step_{n + 1} :- step_{n}, not deal(count,{n % 19 + 2}). " for n in range(600))
    agent = negolog.parse_agent(
        f"""declare issues: price : integer 0..100, up. count : integer 1..20, requested.
        declare rules: step_0 :- deal(price,P), P < 10. {steps} :- step_600.
        declare properties: single: :- deal(price,P), P < 10, deal(count,1).
        any: :- deal(price,P), P < 10."""
    )
    assert [found.holds for found in negolog.prove(agent)] == [True, False]
