"""A person plays one side, on a real pseudo-terminal."""

import json
import sys

import pytest

import negolog
from negolog import NegologError, Proposal
from negolog.cli.play_proposals import read_proposal
from tests.core.processes import PATIENCE

pexpect = pytest.importorskip("pexpect")

MARKET = """
declare agent seller:  declare issues: price : real 0..100, up, limit 40.
                       declare tactics: strategy(shcs1).
declare agent buyer:   declare issues: price : real 0..100, down, limit 70.
"""


@pytest.fixture
def market(tmp_path):
    (tmp_path / "market.lp").write_text(MARKET)
    return tmp_path / "market.lp"


@pytest.fixture
def camera(examples):
    return examples / "camera/seller.lp", examples / "camera/buyer.lp"


def terminal(*arguments):
    command = ["-m", "negolog", *map(str, arguments)]
    return pexpect.spawn(sys.executable, command, encoding="utf-8", timeout=PATIENCE)


def answer(child, prompt, line):
    """Type a line at the next prompt, and give what was shown before it."""
    child.expect_exact(prompt)
    child.sendline(line)
    return child.before


def test_proposals_with_a_typo_and_illegal_moves(camera, tmp_path):
    saved = tmp_path / "deal.json"
    with terminal("negotiate", *camera, "--play", "buyer", "--save", saved) as child:
        shown = answer(child, "buyer> ", "acept")
        assert "proposes high_pr" in shown and "rejectable" in shown and "Suggested: low" in shown
        assert "Did you mean `accept`?" in answer(child, "buyer> ", "accept")
        assert "you cannot accept" in answer(child, "buyer> ", "low_pr stating student")
        assert "do not support" in answer(child, "buyer> ", "?")
        typed = "low_pr if makerC, productA, qualityA stating cash"
        assert "GOAL if" in answer(child, "buyer> ", typed)
        while child.expect_exact(["buyer> ", pexpect.EOF]) == 0:
            child.sendline("")
    assert child.exitstatus == 0
    mine = Proposal("low_pr", ["makerC", "productA", "qualityA"], "cash")
    assert negolog.load_dialogue(saved).moves[1].content == mine


def test_bargaining_keeps_a_person_within_limits_and_off_the_clock(market):
    with terminal("bargain", market, "--play", "buyer", "--max-seconds", "1e-9") as child:
        shown = answer(child, "buyer> ", "accept")
        assert "seller proposes price = 100" in shown and "Suggested: price = " in shown
        assert "past the limit of 70" in answer(child, "buyer> ", "prize=50")
        assert "Did you mean `price`?" in answer(child, "buyer> ", "price=500")
        assert "from 0 to 100" in answer(child, "buyer> ", "price = 50")
        answer(child, "buyer> ", "quit")
        child.expect(pexpect.EOF)
    assert "buyer: I propose price = 50." in child.before and "buyer broke off" in child.before
    assert child.exitstatus == 0


@pytest.mark.parametrize("key", ["c", "d"])
def test_leaving_saves_the_moves_and_is_no_verdict(market, tmp_path, key):
    with terminal("bargain", market, "--play", "buyer", "--save", tmp_path / "left.json") as child:
        child.expect_exact("buyer> ")
        child.sendcontrol(key)
        child.expect(pexpect.EOF)
    assert "buyer left" in child.before and "Traceback" not in child.before
    dialogue = negolog.load_dialogue(tmp_path / "left.json")
    assert (len(dialogue.moves), dialogue.agreed) == (1, None)


@pytest.mark.parametrize("side", ["seller", "buyer"])
@pytest.mark.parametrize("command", ["negotiate", "bargain"])
def test_taking_every_suggestion_is_the_agents_own_play(cli, camera, market, command, side):
    arguments = [command, *(camera if command == "negotiate" else [market]), "--json"]
    played = cli(*arguments, "--play", side, input="\n" * 200)
    assert json.loads(played.stdout) == json.loads(cli(*arguments).stdout)


def test_an_unknown_side_is_refused(cli, camera):
    result = cli("negotiate", *camera, "--play", "byer")
    assert result.exit_code == 2 and "Did you mean `buyer`?" in result.stderr


def test_a_proposal_can_be_typed_as_it_is_printed():
    offer = Proposal(["p(1,-2)", "q"], ['name("if, and (")', "-r(f(a))"], ["-s", "t"])
    assert read_proposal(str(offer)) == offer


@pytest.mark.parametrize("line", ["", "if a", "p(", "p)", "(", "-", "P", "p(a b)", "é"])
def test_a_malformed_proposal_is_an_error(line):
    with pytest.raises(NegologError):
        read_proposal(line)


def test_a_person_is_told_what_the_witnesses_did_not_bear_out(cli, examples):
    buyer, seller, reviewer = (
        examples / f"doubt/{n}.lp" for n in ("careful", "seller", "reviewer")
    )
    typed = "productB if qualityB\n" * 2 + "\n" * 10
    result = cli("negotiate", buyer, seller, "--witness", reviewer, "--play", "buyer", input=typed)
    first, second, third, *_ = result.stderr.split("buyer> ")
    assert "bear out" not in first and "did not bear out qualityB, so no deal" in second
    assert third == "Try again: the evidence did not bear out qualityB.\n"
    assert "The other side proposes" not in result.stderr  # It sees claims as it admitted them.
    assert result.stdout.endswith("Agreed on productA.\n")
