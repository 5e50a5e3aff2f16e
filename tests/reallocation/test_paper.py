"""The examples and tables of Hussain and Toni, and cases worked by hand."""

import pytest

from negolog import StrategyError, reallocate
from negolog.files import resource
from negolog.protocols.reallocation import Failure
from tests.reallocation.systems import everyone_needs_r, moves, system

SIZES = (2, 3, 4, 5, 10)
IN_TURN = pytest.mark.parametrize("schedule", ["sequential", "round-robin"])
BOTH = pytest.mark.parametrize("policy", ["simple", "reasons"])


def requests(agents, *options, seed=0):
    return reallocate(agents, *options, seed=seed, best=False).outcome.requests


@IN_TURN
def test_table_1(schedule):
    systems = [everyone_needs_r(size) for size in SIZES]
    assert [requests(agents, "simple", schedule) for agents in systems] == [2, 6, 12, 20, 90]
    assert [requests(agents, "reasons", schedule) for agents in systems] == [1, 3, 6, 10, 45]


@IN_TURN
def test_table_2(schedule):
    def ranges(policy):
        for size in SIZES:
            found = [requests(everyone_needs_r(size, n), policy, schedule) for n in range(size)]
            yield min(found), max(found)

    assert list(ranges("simple")) == [(1, 1), (4, 4), (9, 9), (16, 16), (81, 81)]
    assert list(ranges("reasons")) == [(1, 1), (2, 3), (3, 6), (4, 10), (9, 45)]


def test_crossing_requests_can_cost_the_whole_saving():
    def counts(agents):
        return {requests(agents, "reasons", "concurrent", seed=seed) for seed in range(25)}

    assert counts(everyone_needs_r(2)) == {1, 2}
    assert counts(everyone_needs_r(3)) <= {3, 4, 5, 6}
    assert counts(everyone_needs_r(3, holder=2)) <= {2, 3, 4}


def example_2():
    return system(
        ag1={"has": "r1", "needs": "r2"}, ag2={"has": "r2", "needs": "r3"}, ag3={"has": "r3"}
    )


EXAMPLE_3 = [
    "ag1 ag2 request r2",
    "ag2 ag1 request r3",
    "ag1 ag2 refuse r3",
    "ag2 ag1 accept r2",
    "ag2 ag3 request r3",
    "ag3 ag2 accept r3",
]


@BOTH
def test_example_3(policy):
    dialogue = reallocate(example_2(), policy)
    assert moves(dialogue) == [EXAMPLE_3[n] for n in (0, 3, 1, 2, 4, 5)]
    assert dialogue.outcome.holdings == {"ag1": {"r1", "r2"}, "ag2": {"r3"}, "ag3": set()}
    assert dialogue.outcome.satisfied == ("ag1", "ag2", "ag3")


@BOTH
def test_example_3_in_its_printed_order_is_a_concurrent_run(policy):
    agents = example_2()
    runs = (reallocate(agents, policy, "concurrent", seed=n, best=False) for n in range(500))
    assert EXAMPLE_3 in map(moves, runs)


@BOTH
def test_example_5(policy):
    agents = system(ag1={"needs": "r2 r3"}, ag2={"has": "r2"}, ag3={"has": "r3"})
    assert moves(reallocate(agents, policy)) == [
        "ag1 ag2 request r2",
        "ag2 ag1 accept r2",
        "ag1 ag2 request r3",
        "ag2 ag1 refuse r3",
        "ag1 ag3 request r3",
        "ag3 ag1 accept r3",
    ]


def example_6():
    keeper = {"has": "r2", "needs": "r2"}
    return system(ag1={"needs": "r2 r3"}, ag2=keeper, ag3={"has": "r3"}, ag4={}, ag5={})


def test_example_6():
    dialogue = reallocate(example_6(), "simple")
    assert moves(dialogue)[::2] == [f"ag1 ag{n} request r2" for n in (2, 3, 4, 5)]
    assert not any(move.content.reasons for move in dialogue.moves)
    assert dialogue.outcome.standings["ag1"].status == "exhausted"


def test_example_7():
    dialogue = reallocate(example_6(), "reasons")
    assert [list(map(str, move.content.reasons)) for move in dialogue.moves] == [
        ["needs(ag1,r2)", "not_has(ag1,r2)"],
        ["has(ag2,r2)", "needs(ag2,r2)"],
    ]
    assert [note.content["rules"] for note in dialogue.notes["ag1"]] == [["1", "1r"], ["7r"]]
    standing = dialogue.outcome.standings["ag1"]
    assert (standing.status, standing.missing) == ("unachievable", ("r2", "r3"))
    assert standing.failures == (Failure(0, "r2", keeper="ag2"),)


def knows_only_the_holder():
    return system(a1={"needs": "r"}, a2={"knows": "has(a3,r)"}, a3={"has": "r"})


def test_an_agent_that_knows_only_the_holder_still_answers():
    dialogue = reallocate(knows_only_the_holder())
    assert (dialogue.outcome.requests, dialogue.outcome.holdings["a1"]) == (2, {"r"})
    assert list(map(str, dialogue.moves[1].content.reasons)) == ["not_has(a2,r)"]


def test_the_printed_rules_leave_it_without_an_answer(tmp_path):
    paragraphs = resource("prolog", "policy_reasons.pl").read_text().split("\n\n")
    printed = tmp_path / "printed.pl"
    printed.write_text("\n".join(text for text in paragraphs if "rule('5r+'" not in text))
    with pytest.raises(StrategyError, match="no rule lets a2 take in a1's `request` of r"):
        reallocate(knows_only_the_holder(), printed)


def test_reasons_can_cost_more_and_satisfy_fewer_under_round_robin():
    agents = system(a1={"needs": "r1"}, a2={"needs": "r1 r2"}, a3={"has": "r1"})
    simple, reasons = (reallocate(agents, p, "round-robin").outcome for p in ("simple", "reasons"))
    assert (simple.requests, simple.satisfied) == (4, ("a1", "a3"))
    assert (reasons.requests, reasons.satisfied) == (5, ("a3",))


@BOTH
def test_a_failed_agent_blocks_another(policy):
    outcome = reallocate(
        system(a1={"has": "r1", "needs": "r1 r2"}, a2={"needs": "r1"}), policy
    ).outcome
    assert (outcome.requests, outcome.satisfied) == (2, ())
    assert outcome.best.holdings == {"a1": set(), "a2": {"r1"}}


@BOTH
def test_an_agent_stuck_on_one_resource_never_asks_for_the_next(policy):
    dialogue = reallocate(system(a1={"needs": "r1 r2"}, a2={"has": "r2"}), policy)
    assert moves(dialogue) == ["a1 a2 request r1", "a2 a1 refuse r1"]
    assert dialogue.outcome.standings["a1"].failures == (Failure(0, "r1"),)
