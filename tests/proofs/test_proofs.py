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
    """Rules that need no list of a number's values, which a proof would refuse."""
    drawn = (rule(random, i) for i in range(99))
    usable = (one for one in drawn if "1..N" not in one[0])
    return [next(usable) for _ in range(random.randint(1, 3))]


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
    new = old if "1..N" in new[-1][0] else new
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
