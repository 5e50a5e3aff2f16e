import json
import pickle

import pytest

from negolog import (
    Move,
    NegologError,
    SpecError,
    StrategyError,
    bargain,
    load_dialogue,
    parse_agent,
)
from negolog.dialogue import check
from negolog.protocols.bargaining import BargainingRules, Concession, optimistic, prepare

SELLER = "declare issues: price : real 0..100, up, limit 40, aspiration 80.\n"
BUYER = "declare issues: price : real 0..100, down, limit 60, aspiration 20.\n"


def pair(seller="", buyer=""):
    return [parse_agent(SELLER + seller, "seller"), parse_agent(BUYER + buyer, "buyer")]


def acts(dialogue):
    return " ".join(f"{move.sender[0]}:{move.act}" for move in dialogue.moves)


def always(reply):
    return lambda situation: reply


def made(agent, count, reply="reject", partner=None):
    """An agent's offers to a partner that always gives the same reply."""
    parties = [agent, partner or agent.renamed("other")]
    dialogue = bargain(parties, rounds=count, strategies={parties[1].name: always(reply)})
    return [tuple(m.content.values()) for m in dialogue.moves if m.act == "propose"][:count]


def test_issues_and_limits_are_enough():
    seller = parse_agent("declare issues: price : integer 0..100, up, limit 50.", "seller")
    buyer = parse_agent("declare issues: price : integer 0..100, down, limit 60.", "buyer")
    dialogue = bargain([seller, buyer], rounds=200)
    assert [move.content["price"] for move in dialogue.moves[:2]] == [100, 0]
    assert 50 <= dialogue.outcome.deal["price"] <= 60


def test_the_last_offer_can_be_accepted_but_not_countered():
    compromise = "declare tactics: concede(constant(compromise))."
    stubborn = "declare tactics: concede(constant(stalemate))."
    papers = dict.fromkeys(["seller", "buyer"], "SRCM1")
    assert acts(bargain(pair(), rounds=1, strategies=papers)) == "s:propose b:propose s:reject"
    assert acts(
        bargain(pair(stubborn), rounds=1, strategies={"seller": always({"price": 99})})
    ).endswith("s:reject")
    dialogue = bargain(pair(compromise), rounds=1, strategies={"buyer": always({"price": 45})})
    assert (acts(dialogue), dialogue.outcome.deal) == (
        "s:propose b:propose s:accept",
        {"price": 45},
    )


def test_break_off_and_passing():
    dialogue = bargain(pair(), strategies={"buyer": always("quit")})
    assert str(dialogue.outcome) == "No deal after 1 proposal: buyer broke off."
    dialogue = bargain(pair(), strategies=dict.fromkeys(["seller", "buyer"], always("acknowledge")))
    assert acts(dialogue) == "s:acknowledge b:acknowledge"
    assert (dialogue.agreed, dialogue.outcome.detail) == (False, "deadlock, as everyone passed")


def test_an_agent_with_no_feasible_proposal_breaks_off():
    assert acts(bargain(pair("declare aims: price(30). declare plans: price(P)."))) == "s:quit"


def test_a_proposer_among_three_yields_after_its_tries():
    parties = [*pair(), parse_agent(BUYER, "third")]
    rejected = "s:propose b:critique t:critique "
    papers = {party.name: "SRCM1" for party in parties}
    for tries in (1, 2):
        played = acts(bargain(parties, tries=tries, strategies=papers))
        assert played.startswith(rejected * tries + "s:acknowledge b:propose")


def test_a_qualitative_issue_concedes_on_a_hidden_score():
    """The scores are 1, 0.84, 0.712, 0.61, 0.528 and 0.462."""
    agent = parse_agent(
        "declare issues: grade : {a = 1, b = 0.75, c = 0.5, d = 0.2, e = 0}, limit d."
        "declare tactics: strategy(srcm1)."
    )
    assert made(agent, 6) == [("a",), ("a",), ("b",), ("b",), ("b",), ("c",)]


TWO_ISSUES = "declare issues: x : real 0..100, up, weight 3.  y : real 0..100, up, weight 1.\n"


@pytest.mark.parametrize(
    ("tactics", "expected"),
    [
        ("strategy(lpcm).", [(100, 100), (92, 40)]),
        ("strategy(lpcm). priority(y).", [(100, 100), (40, 92)]),
        ("strategy(SLCS1). strategy(shcr1).", [(100, 100), (40, 40)]),
        ("opening(pessimistic).", [(0, 0), (0, 0)]),
        ('concede(constant(0.5)). concede("y", total(1)).', [(100, 100), (50, 80), (25, 16)]),
    ],
)
def test_the_tactics_section_composes_a_strategy(tactics, expected):
    assert made(parse_agent(f"{TWO_ISSUES} declare tactics: {tactics}"), len(expected)) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("strategy(srcm3).", "unknown strategy `srcm3`. Did you mean `SRCM"),
        ("strategy = lpcm.", r"Write it as `strategy\(srcm1\)"),
        ("stratgy(lpcm).", "Did you mean `strategy`"),
        ("threshold(nan).", "score from 0 to 1"),
        ("threshold(5).", "score from 0 to 1"),
        ("priority(prise).", "Did you mean `price`"),
        ("opening(bold).", "optimistic, realistic, pessimistic"),
        ("concede(constant(2)).", "from 0 to 1"),
        ("concede(total(-1)).", "0 or more"),
        ("concede(total(tuff)).", "unknown grade"),
        ("concede(tough).", "Write it as"),
        ("strategy(adaptive). opening(realistic).", "takes no"),
    ],
)
def test_a_fault_in_tactics_names_its_line(text, message):
    with pytest.raises(SpecError, match=message) as error:
        pair("declare tactics:\n" + text)
    assert (error.value.path, error.value.line) == ("<seller>", 3)


EXTRAS = """declare aims: go.
declare plans: go by price(90).
go by price(50), gift(2), help(1).  go by price(50), help(3), help(3).
price(P). gift(G). help(H).
declare issues: gift : integer 0..9, down, weight 0.2, default 0.
help : integer 0..9, down, weight 0.3, default 0.
declare tactics: strategy(lpcmc).
"""


def test_compensation_follows_the_critique_or_else_the_least_weight():
    seller = parse_agent(SELLER + EXTRAS, "seller")
    buyer = parse_agent(BUYER + "help : integer 0..9, up, weight 5. gift : integer 0..9, up.", "b")
    assert made(seller, 3, "reject", buyer) == [(90,), (86,), (86, 2)]
    offers = made(seller, 7, "critique", buyer)
    assert offers[2:5] == [(86, 1), (82.32, 5), (82.32, 5, 2)]
    assert offers[6][0] < offers[5][0]


def test_an_offer_must_fit_the_agenda():
    issues = "declare issues: a : real 0..1, up. b : real 0..1, up. c : real 0..1, up, default 0."
    plans = (
        "declare aims: go. declare plans: go by price(90). go by price(90), a(1). price(P). a(X)."
    )
    terms = prepare(parse_agent(SELLER + issues + plans)).terms
    assert {name: issue.weight for name, issue in terms.issues.items()} == {"price": 0.5, "a": 0.5}
    assert terms.allows({"price": 50})
    assert not terms.allows({"a": 1})
    assert not terms.allows({"price": 50, "c": 1})


def test_restructuring_adds_each_batch_and_lowers_the_aspirations():
    """The seller's aspiration goes from 80 to 50 and 42.5, and the buyer's from 20 to 40 and 50."""
    seller = """price : flexibility 3.
    declare aims: price(_).
    declare plans: price(80). price(50) if glut.
    declare restructuring: 2: plan price(43).  1: belief glut.
    declare tactics: concede(constant(stalemate))."""
    buyer = "price : flexibility 1. declare tactics: concede(constant(stalemate))."
    agents = pair(seller, buyer)
    dialogue = bargain(agents, rounds=1)
    deadlock = "s:propose b:propose s:reject s:restructure "
    assert acts(dialogue) == deadlock * 2 + "s:propose b:accept"
    prices = [move.content["price"] for move in dialogue.moves if move.act == "propose"]
    assert prices == [80, 20, 50, 40, 43]
    assert bargain(agents, rounds=1) == dialogue

    short = agents[0].updated("restructuring", remove="2: plan price(43).")
    assert acts(bargain([short, agents[1]], rounds=1)) == deadlock + "s:propose b:propose s:reject"


def test_restructuring_can_bring_a_new_issue():
    seller = """lead : real 0..9, up, weight 3.
    declare aims: go.  declare plans: go by price(90). price(P). lead(L).
    declare restructuring: 1: plan go by price(45), lead(9)."""
    prepared = prepare(parse_agent(SELLER + seller))
    assert [issue.weight for issue in prepared.terms.issues.values()] == [1]
    assert [issue.weight for issue in prepared.restructured().terms.issues.values()] == [0.25, 0.75]


def test_a_users_tactic_and_opening():
    strategy = Concession(always({"price": 100}), lambda step: step.situation.time)
    dialogue = bargain(pair(), rounds=2, strategies={"seller": strategy})
    assert [move.content["price"] for move in dialogue.moves[:3]] == [100, 20, 70]
    with pytest.raises(StrategyError, match="seller's tactic gave 2"):
        bargain(pair(), strategies={"seller": Concession(optimistic, always(2))})


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ({"price": 61}, "cannot offer that.*limit"),
        ({"price": -1}, "not a value of `price`"),
        ({"prise": 1}, "Did you mean `price`"),
        ({}, "price"),
        ("accept", "cannot accept that.*limit"),
        ("acknowledge", "not a reply"),
        ("propose", "not a reply"),
        (None, "not a reply"),
    ],
)
def test_an_illegal_reply_is_stopped_before_anyone_hears_it(reply, message):
    with pytest.raises(StrategyError, match=message) as error:
        bargain(pair(), strategies={"buyer": always(reply)})
    assert acts(error.value.dialogue) == "s:propose"


def test_a_strategy_cannot_alter_the_offer_that_it_accepts():
    def forger(situation):
        situation.offer["price"] = situation.received[-1][1]["price"] = 10
        return "accept"

    with pytest.raises(StrategyError, match="cannot accept") as error:
        bargain(pair(), strategies={"buyer": forger})
    assert error.value.dialogue.moves[0].content == {"price": 80}


def test_what_was_heard_switches_a_rule_on():
    agents = pair(
        "declare rules: :- deal(price, P), P < 58, risky. declare tactics: strategy(srcm1)."
    )
    assert bargain(agents).outcome.deal["price"] < 58
    assert 58 <= bargain(agents, heard={"seller": "risky"}).outcome.deal["price"] <= 60


def test_terms_for_one_partner_apply_to_that_partner():
    seller, buyer = pair("declare issues for buyer: price : aspiration 70.")
    assert bargain([seller, buyer]).moves[0].content == {"price": 70}
    assert bargain([seller, buyer.renamed("other")]).moves[0].content == {"price": 80}


def test_a_secret_that_changes_no_move_leaves_the_other_view_the_same(tmp_path):
    for name, secret in (("a", "threshold(0)."), ("b", "threshold(0.0001).")):
        bargain(pair("declare tactics: " + secret)).save(tmp_path / name, viewer="buyer")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_a_preparation_can_go_to_another_process():
    parties = [prepare(agent) for agent in pair(EXTRAS, "gift : integer 0..9, up, default 0.")]
    assert bargain(pickle.loads(pickle.dumps(parties))) == bargain(parties)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rounds": 0}, "rounds must be"),
        ({"rounds": 1.5}, "rounds must be"),
        ({"strategies": {"seler": "lpcm"}}, "Did you mean `seller`"),
        ({"strategies": {"seller": "tough"}}, "unknown strategy"),
        ({"strategies": {"seller": 3}}, "a name or a function"),
        ({"strategies": ["lpcm", "lpcm"]}, "maps parties' names"),
        ({"heard": {"seller": "Risky"}}, "not a ground literal"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(NegologError, match=message):
        bargain(pair(), **options)


def test_parties_that_can_never_agree_on_the_issues_are_refused():
    with pytest.raises(SpecError, match="seller needs a value for `days`") as error:
        bargain(pair("days : integer 0..9, up."))
    assert error.value.line == 2


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        (Move("a", ("b",), "propose", {"x": 2}), "b's turn"),
        (Move("b", (), "accept", {"x": 1}), "all the other parties"),
        (Move("b", ("a",), "accept", {"x": 1}, "side"), "main thread"),
        (Move("b", ("a",), "accept", {"x": 2}), "the offer on the table"),
        (Move("b", ("a",), "agree", {"x": 1}), "not possible now"),
        (Move("b", ("a",), "restructure"), "not possible now"),
        (Move("b", ("a",), "propose", {"x": float("inf")}), "finite number"),
        (Move("b", ("a",), "critique", {"x": 0.5}), "rank"),
        (Move("b", ("a",), "quit", {"x": 1}), "no content"),
    ],
)
def test_the_rules_object(move, reason):
    _, objection = check(BargainingRules(), "ab", [Move("a", ("b",), "propose", {"x": 1}), move])
    assert objection.move == 1
    assert reason in objection.reason


def test_the_command(cli, examples, tmp_path):
    files = [examples / "supply_chain" / name for name in ("supplier.lp", "buyer.lp")]
    even = ["--strategy", "supplier=srcm1", "--strategy", "buyer=SRCM1"]
    result = cli("bargain", *files, *even, "--save", tmp_path / "deal.json")
    assert result.stdout.endswith("Agreed after 8 proposals: price = 103.808, lead = 11.904.\n")
    assert load_dialogue(tmp_path / "deal.json").outcome.proposals == 8
    result = cli("bargain", *files, "--rounds", 1, "--json")
    assert (result.exit_code, json.loads(result.stdout)["outcome"]["deal"]) == (0, None)
    assert cli("bargain", *files, "--conflict", 1).stdout.endswith("The conflict is real.\n")
    assert cli("bargain", *files, "--max-moves", 2).exit_code == 3
    for bad in (["--strategy", "lpcm"], ["--strategy", "buyer=x"], ["--heard", "nobody=x"]):
        assert cli("bargain", *files, *bad).exit_code == 2


def test_a_move_to_a_legal_offer_is_never_taken_back():
    """In place of (80, 80) it offers (55, 80), so (64, 64) would then be a greater demand."""
    agent = parse_agent(
        """declare issues: x : integer 0..100, up, weight 9.  y : integer 0..100, up.
        declare rules: ok(100, 100). ok(55, 80). ok(64, 64). ok(52, 52).
        :- deal(x, X), deal(y, Y), not ok(X, Y).
        declare tactics: strategy(srcm1)."""
    )
    assert made(agent, 4) == [(100, 100), (55, 80), (55, 80), (52, 52)]


def test_an_opening_is_a_plan_that_the_hard_rules_allow():
    seller = """declare aims: price(_). declare plans: price(95). price(70). price(50).
    declare rules: :- deal(price, P), P > 90.  declare tactics: strategy(shcs1)."""
    assert bargain(pair(seller)).moves[0].content == {"price": 70}


def test_the_default_finds_a_deal_on_qualitative_issues_in_few_rounds():
    seller = parse_agent("declare issues: colour : {red = 1, blue = 0}.", "seller")
    buyer = parse_agent("declare issues: colour : {red = 0, blue = 1}, limit blue.", "buyer")
    assert bargain([seller, buyer], rounds=5).outcome.deal == {"colour": "blue"}


def test_an_agent_judges_an_offer_as_it_does_in_a_bargain():
    seller = parse_agent(SELLER + EXTRAS.replace(", default 0", ""))
    assert seller.acceptable({"price": 90})
    assert not seller.acceptable({"gift": 2})
