"""Saving, checking and showing reallocations."""

import json

import pytest

from negolog import Move, NegologError, SpecError, load_agents, load_dialogue, reallocate
from negolog.dialogue import check
from negolog.protocols.reallocation import SCHEDULES, Message, ReallocationRules
from tests.reallocation.systems import system


@pytest.mark.parametrize("schedule", SCHEDULES)
def test_a_transcript_loads_again(examples, tmp_path, schedule):
    agents = load_agents(examples / "reallocation/fallbacks.lp")
    dialogue = reallocate(agents, schedule=schedule, seed=3)
    dialogue.save(tmp_path / "t.json")
    loaded = load_dialogue(tmp_path / "t.json")
    assert loaded.moves == dialogue.moves == reallocate(agents, schedule=schedule, seed=3).moves
    assert loaded.check() is None
    assert loaded.outcome.transfers == dialogue.outcome.transfers
    assert "  van: from ann to bob" in str(loaded)


@pytest.mark.parametrize("viewer", [None, "a1"])
def test_secrets_that_change_no_move_change_no_transcript(tmp_path, viewer):
    def saved(**secrets):
        agents = system(a1={"needs": "r"}, a2={"has": "r", **secrets})
        reallocate(agents).save(tmp_path / "t.json", viewer)
        return (tmp_path / "t.json").read_bytes()

    assert saved() == saved(has="r gold", needs="gold", fallbacks="silver", knows="needs(a1,r)")


@pytest.mark.parametrize("name", ["before", "holdings", "standings", "satisfied", "best"])
def test_what_a_transcript_does_not_keep_is_no_answer(tmp_path, name):
    reallocate(system(a1={"needs": "r"}, a2={"has": "r"})).save(path := tmp_path / "t.json")
    assert name not in json.loads(path.read_text())["outcome"]
    with pytest.raises(NegologError, match=f"`{name}` is private"):
        getattr(load_dialogue(path).outcome, name)


def test_malformed_content_is_refused(tmp_path):
    path = tmp_path / "t.json"
    reallocate(system(a1={"needs": "r"}, a2={}), best=False).save(path)
    path.write_text(path.read_text().replace('["a1", "r"]', "[1]"))
    with pytest.raises(SpecError, match="move 1: `arguments` must be a list of strings"):
        load_dialogue(path)


@pytest.mark.parametrize(
    ("schedule", "script", "reason"),
    [
        ("sequential", "a b offer", "a move is one of"),
        ("sequential", "a a request", "one other agent"),
        ("sequential", "a bc request", "one other agent"),
        ("sequential", "a - request", "one other agent"),
        ("sequential", "a b withdraw", "all the other agents"),
        ("sequential", "a b accept", "b is not waiting"),
        ("sequential", "a b request; c a refuse", "a is not waiting for c"),
        ("round-robin", "a b request; c a request", "answered at once"),
        ("concurrent", "a b request; a c request", "still waiting"),
        ("concurrent", "a b request; b a refuse; b a refuse", "a is not waiting"),
        ("concurrent", "a b request; c b request; b a accept; b c accept", "which a holds"),
    ],
)
def test_the_last_move_is_illegal(schedule, script, reason):
    moves = [
        Move(sender, tuple(recipients.strip("-")), act, Message("r"))
        for sender, recipients, act in map(str.split, script.split(";"))
    ]
    objection = check(ReallocationRules("simple", schedule), "abc", moves)[1]
    assert objection.move == len(moves) - 1 and reason in objection.reason


def test_the_command(cli, examples, tmp_path):
    street = examples / "reallocation/street.lp"
    result = json.loads(cli("reallocate", street, "--json", "--save", tmp_path / "t.json").stdout)
    assert result["outcome"]["holdings"] == {"ann": [], "bob": ["drill", "ladder"], "cat": ["saw"]}
    assert "saw" not in (tmp_path / "t.json").read_text()
    assert "saw" not in cli("reallocate", street, "--viewer", "ann").stdout
    simple = cli("reallocate", street, "--policy", "simple", "--no-best").stdout
    assert "after 5 requests" in simple and simple.endswith("Satisfied: 1 of 3.\n")
    assert cli("reallocate", street, "--max-moves", 2).exit_code == 3
    assert cli("reallocate", street, street).exit_code == 2
