"""Strategies written in Prolog."""

import gc
import json
import pickle

import pytest

import negolog
from negolog import LimitError, Limits, PrologStrategy, Proposal, SpecError, StrategyError
from negolog.engines.prolog import OUT, Module
from tests.prolog.conftest import LOOP

GIVE_UP = "respond(_, _, [false, [], []])."


@pytest.fixture
def play(folder):
    """The seller opens, and the parties named play the strategy in this text."""

    def run(text, parties=("buyer",), limits=Limits(), **options):  # noqa: B008
        (folder / "mine.pl").write_text(text, encoding="utf-8")
        strategies = dict.fromkeys(parties, PrologStrategy("mine.pl", limits))
        agents = negolog.load_agents("seller.lp", "buyer.lp")
        return negolog.negotiate(*agents, strategies=strategies, **options)

    return run


def test_the_example_reaches_an_honest_deal_against_a_python_strategy(play, folder):
    dialogue = play((folder / "ladder.pl").read_text())
    assert dialogue.outcome.deal.goals == {"low_pr"}
    assert dialogue.outcome.deal.assumptions == {"cash"}
    assert negolog.audit(dialogue, negolog.load_agent("buyer.lp")) == []


def test_a_strategy_that_defers_to_a_builtin_plays_as_it_does(play):
    text = """opening(Me, Move) :- builtin_move(Me, honest, Move).
              respond(Me, _, Move) :- builtin_move(Me, honest, Move)."""
    agents = negolog.load_agents("seller.lp", "buyer.lp")
    expected = negolog.negotiate(*agents, strategies={"seller": "honest", "buyer": "honest"})
    assert len(expected.moves) > 2
    assert play(text, ("seller", "buyer")).moves == expected.moves


def test_queries_take_the_memory_into_account(play):
    dialogue = play(
        """opening(_, [[low_pr], [student], [productA]]).
           respond(Me, Offer, [false, [], []]) :-
               remembers(Me, received(Offer)), remembers(Me, sent([[low_pr], _, _])),
               remembers(Me, said(productA)), remembers(Me, heard(-student)),
               Me:(-student), \\+ proposal(Me, [_, [student], _]),
               forall(most_preferred(Me, M), M:(-student)).""",
        ["seller"],
    )
    assert dialogue.moves[0].content == Proposal("low_pr", "student", "productA")
    assert dialogue.outcome.status == "no deal"


def test_each_party_to_each_dialogue_has_its_own_copy(folder):
    (folder / "once.pl").write_text(f"""
        :- module(once, [respond/3]).
        :- dynamic fresh/0.
        fresh.
        respond(Me, _, Move) :- retract(fresh), builtin_move(Me, default, Move).
        {GIVE_UP}""")
    agents = negolog.load_agents("seller.lp", "buyer.lp")
    strategies = dict.fromkeys(["seller", "buyer"], PrologStrategy("once.pl"))
    for _ in range(2):
        moves = negolog.negotiate(*agents, strategies=strategies).moves
        assert [move.act for move in moves] == ["propose"] * 3 + ["reject"]


def test_a_dialogue_leaves_no_module_behind(play):
    def modules():
        play(f"respond(Me, _, _) :- most_preferred(Me, M), M:cash, fail.\n{GIVE_UP}")
        gc.collect()
        return Module("system").first("statistics", "modules", OUT)

    assert modules() == modules()


def test_random_choices_follow_the_seed(play):
    text = f"""opening(_, [[low_pr], [S], []]) :- random_member(S, [senior, student, cash]).
               {GIVE_UP}"""
    openings = [play(text, ["seller"], seed=seed).moves[0] for seed in [*range(5), *range(5)]]
    assert openings[:5] == openings[5:]
    assert len(set(openings)) > 1


def test_a_strategy_can_be_sent_to_another_process(folder):
    copy = pickle.loads(pickle.dumps(PrologStrategy("ladder.pl", Limits(prolog_seconds=3))))
    assert (copy.path, copy.limits.prolog_seconds) == (str(folder / "ladder.pl"), 3)


FAULTS = [
    ("respond(_, _, _) :- throw(oops).", "mine.pl: buyer's strategy failed: .* threw `oops`"),
    ("respond(_, _, _) :- halt.", "called `halt`"),
    ("respond(_, _, [false, [], []]) :- catch(halt(0), _, true).", "called `halt`"),
    ("respond(_, _, _) :- fail.", "respond/3 failed"),
    ("respond(_, _, _) :- missing.", "Unknown procedure: missing/0"),
    ("respond(_, _, _).", "must be ground"),
    ("respond(_, _, yes).", "three lists"),
    ("respond(_, _, [true, [], []]).", "its own rules do not allow"),
    ("respond(_, _, [[high_pr], [], []]).", "its own rules do not support"),
    ("respond(Me, _, _) :- Me:assert(high_pr).", "cannot change while it negotiates"),
]


@pytest.mark.parametrize(("text", "problem"), FAULTS)
def test_a_fault_in_a_move_is_an_error_that_keeps_the_dialogue(play, text, problem):
    with pytest.raises(StrategyError, match=problem) as caught:
        play(text)
    assert len(caught.value.dialogue.moves) == 1


def test_a_strategy_that_loops_reaches_a_limit(play, stopped_clock):
    brief = Limits(prolog_seconds=0.5)
    assert play(f"respond(_, _, _) :- {LOOP}.", limits=brief).outcome.status == "limit"
    with pytest.raises(LimitError, match=r"mine\.pl"):
        play(f":- {LOOP}.", limits=brief)


def test_a_file_that_is_no_strategy_is_refused_at_once(play):
    with pytest.raises(SpecError, match=r"mine\.pl:2: Syntax error"):
        play(f"{GIVE_UP}\nopening(_, [).")
    with pytest.raises(SpecError, match="must define respond"):
        play("respond(_, _).")


@pytest.mark.parametrize(
    ("text", "status", "message"),
    [
        (GIVE_UP, 0, ""),
        ("respond(", 2, "mine.pl:1: Syntax error"),
        (f":- halt.\n{GIVE_UP}", 2, "called `halt`"),
        ("respond(_, _, _) :- halt.", 2, "called `halt`"),
        ("respond(_, _, _) :- throw(oops).", 2, "threw `oops`"),
        (f"respond(_, _, _) :- {LOOP}.", 3, "mine.pl: buyer's strategy reached a limit"),
    ],
)
def test_the_command_gives_a_status_for_each_fault(
    cli, folder, stopped_clock, text, status, message
):
    (folder / "mine.pl").write_text(text)
    options = ["--strategy", "buyer=mine.pl", "--limit", "prolog_seconds=0.5"]
    result = cli("negotiate", "seller.lp", "buyer.lp", *options)
    assert result.exit_code == status
    assert message in result.stderr
    assert ("No deal" in result.stdout) == (status == 0)


@pytest.mark.parametrize("inside", [False, True])
def test_a_folder_may_have_any_name_in_the_c_locale(cli_process, folder, monkeypatch, inside):
    (home := folder / "prolog_Ü").mkdir()
    (home / "helper_é.pl").write_text(":- module(helper, [no/1]).\nno([false, [], []]).")
    text = ":- use_module('helper_é').\nrespond(_, _, Move) :- no(Move)."
    (home / "mine.pl").write_text(text, encoding="utf-8")
    monkeypatch.chdir(home if inside else folder)
    specs = folder / "seller.lp", folder / "buyer.lp"
    strategy = "mine.pl" if inside else "prolog_Ü/mine.pl"
    done = cli_process("negotiate", *specs, "--strategy", strategy, LC_ALL="C")
    assert (done.returncode, done.stderr) == (0, "")
    assert "No deal" in done.stdout


def test_what_a_strategy_prints_stays_out_of_the_json(cli_process, folder):
    (folder / "mine.pl").write_text("respond(_, _, [false, [], []]) :- writeln(thinking).")
    done = cli_process("negotiate", "seller.lp", "buyer.lp", "--strategy", "mine.pl", "--json")
    assert json.loads(done.stdout)["outcome"]["status"] == "no deal"
    assert done.stderr == "thinking\n"
