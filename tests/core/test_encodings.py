"""Each file of `asp/` under plain clingo, on a worked example. `aba.lp` is with its own tests."""

import json
from pathlib import Path
from random import Random

import clingo
import pytest
from click.testing import CliRunner

import negolog
from negolog import Proposal
from negolog.cli.compiling import compile_command
from negolog.files import resource
from negolog.standalone import legality_program, verdict_program
from tests.offers import test_against_clingo as against_clingo
from tests.proposals.randomness import question
from tests.proposals.test_properties import valid

CAMERA = json.loads((Path(__file__).parent.parent / "proposals/camera_cases.json").read_text())


def answers(text, *files):
    """Every answer set or, if the program optimises, ever better ones."""
    control = clingo.Control(["0", "--eq=0"], logger=lambda *_: None)
    for name in files:
        control.load(str(resource("asp", name)))
    control.add(text)
    control.ground()
    with control.solve(yield_=True) as models:
        return [set(map(str, model.symbols(shown=True))) for model in models]


def verdict(program):
    (found,) = answers(program)[-1]
    return found.removeprefix("verdict(").removesuffix(")")


def name(kind, needs_disinformation):
    return kind + "_with_disinformation" * bool(needs_disinformation)


@pytest.mark.parametrize("case", CAMERA, ids=lambda case: case["source"])
def test_compile_gives_the_papers_verdicts(case, examples, tmp_path):
    flags = {"goal": "G", "assume": "S", "condition": "R", "heard": "heard", "said": "said"}
    arguments = [f"--{flag}={member}" for flag, key in flags.items() for member in case[key]]
    spec = examples / f"camera/{case['agent']}.lp"
    if "spec" in case:
        (spec := tmp_path / "inline.lp").write_text(case["spec"])
    printed = CliRunner().invoke(compile_command, [str(spec), *arguments]).stdout
    assert verdict(printed) == name(case["verdict"], case.get("disinformation"))


@pytest.mark.parametrize("seed", range(12))
def test_plain_clingo_and_negolog_read_the_definitions_alike(seed):
    agent, _, random = valid(seed)
    for _ in range(5):
        *parts, heard, said = question(random)
        offer = Proposal(*parts)
        own = agent.classify(offer, heard=heard, said=said)
        program = verdict_program(agent.supports(heard, said), offer)
        assert verdict(program) == name(own.kind, own.needs_disinformation)


@pytest.mark.parametrize(
    ("rules", "conditions", "expected"),
    [
        (":- sale, not cash.", [], "negotiable"),
        (":- sale, not cash.", ["cash"], "acceptable"),
        (":- sale, not cash.", ["-cash"], "rejectable"),
        ("{ rush }. :- sale, not rush.", [], "acceptable"),
        ("rate(0). :- sale, rate(R), 9 / R > 1.", [], "rejectable"),
    ],
)
def test_hard_rules_are_in_the_program(rules, conditions, expected):
    text = f"declare pa: sale. declare goal: sale. declare hypotheses: cash. declare rules: {rules}"
    supports = negolog.parse_agent(text).supports()
    assert verdict(verdict_program(supports, Proposal(["sale"], [], conditions))) == expected


@pytest.mark.parametrize("seed", range(10))
def test_plain_clingo_gives_the_legal_offers(seed):
    rules = against_clingo.some_rules(Random(seed))
    terms = against_clingo.agent(rules).terms
    programs = {
        (p, q): legality_program(terms, {"p": p, "q": q}, frozenset())
        for p, q in [*against_clingo.OFFERS, (5, 0)]
    }
    assert {offer for offer in programs if answers(programs[offer])} == against_clingo.legal(rules)


def test_compile_takes_an_offer_unless_clingo_lacks_its_numbers(cli, tmp_path):
    text = "declare issues: p : integer 0..9, up. declare rules: :- deal(p,P), P < {}, not vip."
    (spec := tmp_path / "a.lp").write_text(text.format(5))
    assert not answers(cli("compile", spec, "--offer", "p=4").stdout)
    assert answers(cli("compile", spec, "--offer", "p=4", "--heard", "vip").stdout)
    spec.write_text(text.format(4.5))
    assert "cannot read `4.5`" in cli("compile", spec, "--offer", "p=4").stderr


def test_without_a_proposal_the_answer_sets_are_the_belief_sets(tmp_path):
    (spec := tmp_path / "a.lp").write_text("declare pa: p. declare goal: p. declare rules: :- p.")
    printed = CliRunner().invoke(compile_command, [str(spec)]).output
    assert sorted(answers(printed), key=len) == [set(), {"p"}]
    assert ":- p." in printed and "verdict(acceptable) :-" in printed


def test_the_buyers_bs_makes_a_support_dishonest():
    # Example 5: the buyer may claim to be on the mailing list, which it does not know.
    found = answers("__bs(mail_list). mail_list :- __given(mail_list).", "abduction.lp")
    assert {("mail_list" in model, "__dishonest" in model) for model in found} == {
        (False, False),
        (True, True),
    }


@pytest.mark.parametrize(
    ("first", "second", "better"),
    [("n1", "n2", True), ("n2", "n1", False), ("n2", "n3", False), ("n5", "qualityB", True)],
)
def test_the_sellers_preferences(first, second, better):
    # Examples 2 to 4: the high price comes first, the two discounts tie, and a lie comes last.
    seller = "tier((n1;n2;n3;n4;n5),0). tier(qualityB,2). prefer(n1,(n2;n3)). prefer((n2;n3),n5)."
    (model,) = answers(f"{seller} first({first}). second({second}).", "preference.lp")
    assert ("better" in model) == better


def test_the_seller_counters_a_request_for_the_lowest_price():
    # Rule n5 gives the lowest price for cash and the mailing list. Cash has been heard.
    seller = """option(0,lowest_pr). unheard(mail_list). hypothesis(mail_list).
        { holds(mail_list); heard(mail_list) }. holds(lowest_pr) :- holds(mail_list)."""
    assert "heard(mail_list)" in answers(seller, "counter_offers.lp")[-1]


@pytest.mark.parametrize(("buyer", "deal"), [("holds(2,cash).", True), ("holds(2,-cash).", False)])
def test_the_seller_can_rest_on_cash_only_if_the_buyer_has_it(buyer, deal):
    seller = """hypothesis(1,cash). holds(1,cash). { heard(1,(cash;-cash)) }.
        holds(1,X) :- heard(1,X). :- not open(cash)."""
    assert bool(answers(seller + buyer, "deals.lp")) == deal


def test_the_best_allocation_satisfies_the_two_agents_that_can_be():
    # Example 2 of Hussain and Toni: ag1 needs r2, which ag2 holds, and ag2 needs ag3's r3.
    system = """holds(ag1,r1). holds(ag2,r2). holds(ag3,r3).
        plan((ag1;ag2),0). uses(ag1,0,r2). uses(ag2,0,r3)."""
    assert answers(system, "allocation.lp")[-1] == {"follows(ag1,0)", "follows(ag2,0)"}
